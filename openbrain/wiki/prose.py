"""The three-way merge of lines, with both versions kept where git would put conflict markers."""

import subprocess
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from openbrain.errors import OpenBrainError

Lines = Sequence[str]

PLACEHOLDER = "\n"
"""Starts a line that stands for something which is merged elsewhere. No real line can."""

_MOST_CONFLICTS = 127


def merge_lines(base: Lines, ours: Lines, theirs: Lines) -> tuple[list[str], Lines]:
    """The merged lines, and those of theirs that rewrite a line which we rewrote differently."""
    if base == ours or ours == theirs:
        return list(theirs), []
    if base == theirs:
        return list(ours), []
    # Numbers stand in for the lines, so that no text can be mistaken for a marker.
    known = list(dict.fromkeys((*base, *ours, *theirs)))
    numbers = {line: f"{number}\n" for number, line in enumerate(known)}
    versions = ("".join(numbers[line] for line in lines) for lines in (ours, base, theirs))
    merged: list[str] = []
    rivals: list[str] = []
    hunk: list[list[str]] = []
    for line in _merge_file(list(versions)):
        if line.isdigit():
            (hunk[-1] if hunk else merged).append(known[int(line)])
        elif line.startswith(">"):
            merged += _both(*hunk)
            rivals += _rivals(*hunk)
            hunk = []
        else:
            hunk.append([])
    return merged, rivals


def common_lines(ours: Lines, theirs: Lines) -> list[str]:
    """A base for two texts that have none, from which each has only added."""
    blocks = SequenceMatcher(None, ours, theirs).get_matching_blocks()
    return [line for at, _, size in blocks for line in ours[at : at + size]]


def _merge_file(versions: Sequence[str]) -> list[str]:
    with TemporaryDirectory() as folder:
        names = ["ours", "base", "theirs"]
        for name, version in zip(names, versions, strict=True):
            Path(folder, name).write_bytes(version.encode())
        command = ["git", "merge-file", "--stdout", "--diff3", *names]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not 0 <= done.returncode <= _MOST_CONFLICTS:
        raise OpenBrainError(f"git merge-file failed: {done.stderr.strip()}", "Nothing is lost.")
    return done.stdout.splitlines()


def _both(ours: Lines, base: Lines, theirs: Lines) -> list[str]:
    """Take our lines less those they deleted, and put each of theirs where it stood for them."""
    rewritten = {
        start: [line for line in base[first:last] if line.strip()]
        for _, first, last, start, _ in SequenceMatcher(None, base, theirs).get_opcodes()
    }
    lines = list(ours)
    at = len(lines) if not base else 0
    for number, line in enumerate(theirs):
        if line.strip() and line in lines:
            at = lines.index(line) + 1
        elif line not in base or not (line.strip() or lines[at - 1 : at + 1].count(line)):
            at = next((lines.index(old) for old in rewritten.get(number, ()) if old in lines), at)
            lines.insert(at, line)
            at += 1
    return [line for line in lines if line in theirs or line not in base]


def _rivals(ours: Lines, base: Lines, theirs: Lines) -> Lines:
    def only_in(lines: Lines, *others: Lines) -> list[str]:
        prose = (line for line in lines if line.strip() and not line.startswith(PLACEHOLDER))
        return [line for line in prose if not any(line in other for other in others)]

    rewritten = only_in(base, ours, theirs) and only_in(ours, base, theirs)
    return only_in(theirs, base, ours) if rewritten else []
