"""Every command, by the heading under which `--help` lists it and the module that holds it."""

import importlib
from functools import cache
from typing import Any

import typer.main
from typer.core import TyperGroup

MENU = {
    "Set up": {
        "demo": "demo",
        "init": "init",
        "address": "address",
        "source": "source",
        "schedule daemon": "schedule",
        "doctor": "doctor",
        "uninstall": "uninstall",
    },
    "Nights": {"run": "run", "log undo": "history", "status": "status"},
    "Mornings": {
        "today": "today",
        "review confirm": "review",
        "web": "web",
        "commitments": "commitments",
        "replies draft": "replies",
        "prep": "prep",
        "add edit": "compose",
        "done drop snooze wake keep dismiss reopen": "settle",
        "questions answer accept": "questions",
    },
    "Memory": {
        "projects project": "projects",
        "people": "people",
        "search": "search",
        "show": "show",
        "sql": "sql",
        "reindex": "search",
        "remember": "remember",
        "ask chat": "ask",
    },
    "Agents": {"connect context mcp hook": "agents", "private": "private", "client": "client"},
    "Your data": {
        "forget": "forget",
        "backup restore": "backup",
        "sync": "sync",
        "import export": "transfer",
    },
}
_MODULES = {
    name: module
    for part in MENU.values()
    for names, module in part.items()
    for name in names.split()
}


@cache
def commands_in(module: str) -> dict[str, Any]:
    app = importlib.import_module(f"openbrain.cli.commands.{module}").app
    app.rich_markup_mode = None
    return dict(typer.main.get_group(app).commands)


class Menu(TyperGroup):
    """Builds only the command that was asked for, since hooks call this at every agent's start."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULES:
            self.commands = {name: self.get_command(ctx, name) for name in _MODULES}  # for hints
            return None
        return commands_in(_MODULES[cmd_name])[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, part in MENU.items():
            named = ((name, self.get_command(ctx, name)) for name in " ".join(part).split())
            rows = [(f"{n:<11}", c.get_short_help_str(200)) for n, c in named if not c.hidden]
            with formatter.section(heading):
                formatter.write_dl(rows)
