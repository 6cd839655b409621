"""Recall on the LoCoMo conversations (Maharana et al., 2024), beside plain BM25.

    python -m benchmarks.recall LOCOMO.json [--conversations 4-5]

Each conversation gets a brain with one note for each session. A question is an any-hit when the
first five results hold a note with its evidence, and counts for all-evidence when they hold all.
"""

import argparse
import json
import re
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from openbrain.access.audience import OWNER
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Settings, save_settings
from openbrain.search import search, update
from openbrain.sources.item import Item
from openbrain.text.words import STOP_WORDS, words
from openbrain.workspace import open_workspace

TOP = 5
UNANSWERABLE = 5


def notes_of(conversation: dict[str, Any]) -> dict[str, str]:
    return {
        name: "\n".join(
            [
                f"{conversation[f'{name}_date_time']}\n",
                *(f"{turn['speaker']}: {' '.join(turn['text'].split())}" for turn in turns),
            ]
        )
        for name, turns in conversation.items()
        if re.fullmatch(r"session_\d+", name)
    }


def questions_of(sample: dict[str, Any]) -> Iterator[tuple[str, set[str]]]:
    for qa in sample["qa"]:
        sessions = re.findall(r"D:?(\d+):", " ".join(qa["evidence"]))
        if sessions and qa["category"] != UNANSWERABLE:
            yield qa["question"], {f"session_{number}" for number in sessions}


def bm25(db: sqlite3.Connection, question: str) -> set[str]:
    """FTS5 over whole notes, with stemming, without stop words, joined by OR."""
    match = " OR ".join(f'"{word}"' for word in words(question) if word not in STOP_WORDS)
    sql = "SELECT name FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?"
    return {name for (name,) in db.execute(sql, [match or '""', TOP])}


def outcomes(sample: dict[str, Any], home: Home) -> Iterator[tuple[str, set[str], set[str]]]:
    """The method, what was wanted and what it found."""
    notes = notes_of(sample["conversation"])
    save_settings(home, Settings(owner=Owner(name="Owner")))
    home.wiki.mkdir()
    with open_workspace(home.path) as workspace, closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE notes USING fts5(name UNINDEXED, text, tokenize=porter)")
        db.executemany("INSERT INTO notes VALUES (?, ?)", notes.items())
        now = workspace.settings.now()
        for name, text in notes.items():
            note = Item(kind="note", key=name, title=name, at=now, text=text)
            workspace.archive.items.add("notes", note, now)
        update(workspace)
        for question, wanted in questions_of(sample):
            yield "plain BM25", wanted, bm25(db, question)
            for method, keywords_only in (("keywords only", True), ("hybrid", False)):
                hits = search(workspace, question, OWNER, top_k=TOP, keywords_only=keywords_only)
                yield method, wanted, {hit.title for hit in hits}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--conversations", default="1-99", help="N or N-M, counted from 1")
    options = parser.parse_args()
    first, _, last = options.conversations.partition("-")
    samples = json.loads(options.locomo.read_bytes())[int(first) - 1 : int(last or first)]
    results = defaultdict(list)
    for sample in samples:
        with tempfile.TemporaryDirectory() as scratch:
            for method, wanted, found in outcomes(sample, Home(scratch)):
                results[method].append((bool(wanted & found), wanted <= found))
    for method, rows in results.items():
        any_hit, everything = map(fmean, zip(*rows, strict=True))
        print(f"{method:14} any-hit {any_hit:.3f}  all-evidence {everything:.3f}  of {len(rows)}")


if __name__ == "__main__":
    main()
