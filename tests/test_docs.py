"""The manual stays true. Run as a module, this rewrites the command reference."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest
import typer.main

from openbrain import Brain, cli
from openbrain.cli import commands, menu
from openbrain.sources import registry

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "commands.md"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
INTRO = """# Commands

`openbrain COMMAND --help` explains each flag. The exit status is 0 when all went well, 1 for a
failure, with cause and remedy on stderr, and 2 for wrong usage. `--json` prints one JSON value and
nothing else. Only a terminal is ever prompted.
"""


def leaves(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "list_commands"):
            yield from leaves(command, (*path, name))
        elif not command.hidden:
            yield " ".join((*path, name)), command


COMMANDS = dict(leaves(typer.main.get_command(cli.app)))


def flags(command):
    for option in command.params:
        if option.param_type_name == "option" and not option.hidden:
            yield [*option.opts, *option.secondary_opts], option


def summary(name, command):
    """One line: its usage with every flag, and the first sentence of its help."""
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    words = [(p.metavar or p.name.upper(), p.required) for p in arguments]
    usage = [word if required or "[" in word else f"[{word}]" for word, required in words]
    for names, option in flags(command):
        usage += ["/".join(n for n in names if n.startswith("--")) or names[0], option.metavar]
    sentence = re.split(r"(?<=\.) ", " ".join(command.help.split()))[0]
    return f"- `{' '.join(filter(None, [name, *usage]))}`: {sentence}"


def reference():
    lines = [INTRO]
    for heading, part in menu.MENU.items():
        own = [name for name in COMMANDS if name.split()[0] in " ".join(part).split()]
        lines += [f"## {heading}\n", *(summary(name, COMMANDS[name]) for name in own), ""]
    return "\n".join(lines)


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), "run `python -m tests.test_docs`"


def test_every_command_is_on_the_menu_and_every_flag_has_help():
    modules = (module.name for module in pkgutil.iter_modules(commands.__path__))
    defined = {name for module in modules for name in menu.commands_in(module)}
    assert defined == set(typer.main.get_command(cli.app).list_commands(None))
    assert [names for c in COMMANDS.values() for names, o in flags(c) if not o.help] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_flags_in_the_manual_exist(page):
    text = page.read_text(encoding="utf-8")
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", text)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
    for typed in re.findall(r"(?m)(?:`|^ *|\| )openbrain ([a-z][^`\n#|]*)", text):
        named = [name for name in COMMANDS if f"{typed} ".startswith(f"{name} ")]
        assert named or typed.split()[0] in ("source", "schedule", "client", "hook"), typed
        known = {flag for name in named for names, _ in flags(COMMANDS[name]) for flag in names}
        used = set(re.findall(r"(?<!\S)--[a-z-]+", re.sub(r'"[^"]*"', "", typed)))
        assert not named or used <= known | {"--help"}, typed


def test_every_kind_of_source_and_every_method_is_documented():
    listing = (ROOT / "docs" / "sources" / "README.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`(\w+)`", listing)) >= set(registry.kinds())
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for name, method in inspect.getmembers(Brain, inspect.isfunction):
        if not name.startswith("_"):
            [shown] = re.findall(rf"`{name}\(([^`]*)\)`", text)
            assert (
                re.findall(r"(?<![=\w])[a-z_]+", shown)
                == list(inspect.signature(method).parameters)[1:]
            )


def test_the_readme_shows_the_demos_real_output(maya, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    blocks = (ROOT / "README.md").read_text(encoding="utf-8").split("```")[1::2]
    nights, page = (
        block.partition("\n")[2] for block in blocks if block.startswith(("text", "markdown"))
    )
    printed = maya.cli("demo").out
    varying = re.compile(r"note:\w+|\^c-\w+")  # a note's ref depends on its folder
    assert printed.startswith(nights) and varying.sub("", page) in varying.sub("", printed)


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
