"""The wizard's questions. Enter takes the default, Esc steps back, and answers are saved."""

import shutil
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

import questionary
from msgspec.structs import replace
from prompt_toolkit.key_binding import KeyBindings, merge_key_bindings

from openbrain.cli.wizard.flags import Flags
from openbrain.config.home import Home
from openbrain.config.settings import Settings, load_settings, update_settings
from openbrain.errors import OpenBrainError
from openbrain.sources import Dialogue
from openbrain.text.clean import one_line, printable, shorten

T = TypeVar("T")

ESCAPE_SECONDS = 0.05
"""How long Esc waits to see whether it begins an arrow key."""
TYPED = 16
"""Columns left free for a typed answer."""


class Back(Exception):
    """The owner pressed Esc."""


@dataclass
class Interview:
    home: Home
    flags: Flags
    dialogue: Dialogue
    progress: Callable[[], AbstractContextManager[Callable[[str], None]]]
    answered: int = 0

    @property
    def settings(self) -> Settings:
        return load_settings(self.home)

    def save(self, **sections: object) -> None:
        update_settings(self.home, lambda settings: replace(settings, **sections))

    def change(self, section: str, **fields: object) -> None:
        update_settings(
            self.home, lambda s: replace(s, **{section: replace(getattr(s, section), **fields)})
        )

    def say(self, text: str) -> None:
        self.dialogue.say(_wrapped(text))

    def attempt(self, doing: str, action: Callable[[], str]) -> bool:
        """Tell the outcome or the failure, and whether it worked."""
        try:
            with self.progress() as show:
                show(doing)
                outcome = action()
        except OpenBrainError as error:
            self.say(f"Failed: {error}")
            return False
        self.say(outcome)
        return True

    def value(self, question: str, default: object, parse: Callable[[str], T]) -> T:
        """Asks again until `parse` accepts the answer."""
        shown = "" if default is None else one_line(str(default))
        while True:
            hint = f"[{shown}]" if shown else ""
            asked = questionary.text(_fitted(question, len(hint) + TYPED), instruction=hint)
            try:
                return parse(self._ask(asked).strip() or shown)
            except OpenBrainError as error:
                self.say(str(error))

    def text(self, question: str, default: str = "") -> str:
        return self.value(question, default, str)

    def secret(self, question: str) -> str:
        return str(self._ask(questionary.password(_fitted(question, TYPED)))).strip()

    def confirm(self, question: str, default: bool) -> bool:
        # Waiting for Enter keeps "y" and Enter from answering two questions.
        asked = questionary.confirm(_fitted(question, len("(y/N) Yes")), default, auto_enter=False)
        return bool(self._ask(asked))

    def choose(self, question: str, titles: Mapping[str, str], default: str | None = None) -> str:
        shown = {key: shorten(title, _width() - len(" » ")) for key, title in titles.items()}
        # A title that was cut is given in full below the menu, while it is pointed at.
        whole = {key: one_line(title) for key, title in titles.items() if title != shown[key]}
        choices = [
            questionary.Choice(title, key, description=whole.get(key))
            for key, title in shown.items()
        ]
        asked = _fitted(question, max(map(len, shown.values())))
        return str(self._ask(questionary.select(asked, choices, default)))

    def tick(self, question: str, titles: Sequence[str], *, ticked: bool = False) -> list[str]:
        choices = [questionary.Choice(printable(title), title, checked=ticked) for title in titles]
        hint = "(Space ticks, Enter goes on)"
        asked = questionary.checkbox(_fitted(question, len(hint)), choices, instruction=hint)
        return list(self._ask(asked))

    def _ask(self, question: questionary.Question) -> Any:
        application, keys = question.application, KeyBindings()
        keys.add("escape", eager=True)(lambda event: event.app.exit(exception=Back()))
        own = [application.key_bindings] if application.key_bindings else []
        application.key_bindings = merge_key_bindings([*own, keys])
        application.ttimeoutlen = ESCAPE_SECONDS
        answer = question.unsafe_ask()
        self.answered += 1
        return answer


def walk(interview: Interview, steps: Sequence[Callable[[Interview], None]]) -> None:
    """Esc restarts a step, or at its first question returns to the last step that asked one."""
    place = 0
    trail: list[int] = []
    while place < len(steps):
        before = interview.answered
        try:
            steps[place](interview)
        except Back:
            if interview.answered == before and trail:
                place = trail.pop()
        else:
            trail += [place] if interview.answered > before else []
            place += 1


def _width() -> int:
    return max(shutil.get_terminal_size().columns - 1, 40)


def _wrapped(text: str) -> str:
    """A terminal would break a line in the middle of a word. Paths and addresses stay whole."""
    wrapper = textwrap.TextWrapper(_width(), break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.split("\n")))


def _fitted(question: str, answer: int) -> str:
    """Wrapped, and ending in a new line unless `answer` more columns fit beside it."""
    lines = textwrap.wrap(question, _width() - len("? "))
    beside = len(f"? {lines[-1]} ") + answer <= _width()
    return "\n  ".join(lines) + ("" if beside else "\n ")
