"""Another program's settings file, changed so that it keeps the look its owner gave it."""

import json
import re
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any, TypeVar

import tomlkit

from openbrain.config.files import write_atomically
from openbrain.errors import OpenBrainError

Table = MutableMapping[str, Any]
T = TypeVar("T", dict[str, Any], list[Any])

_MARK = "\ufeff"


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            saved = path.read_bytes().decode() if path.exists() else ""
        except UnicodeDecodeError:
            raise self._unreadable("it is not saved as UTF-8") from None
        self._mark = _MARK if saved.startswith(_MARK) else ""
        self._line_end = "\r\n" if "\r\n" in saved else "\n"
        self.text = saved.removeprefix(_MARK).replace("\r\n", "\n")

    def load(self) -> Table:
        parse = tomlkit.parse if self.path.suffix == ".toml" else json.loads
        try:
            settings = parse(self.text) if self.text.strip() else self._empty()
        except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
            raise self._unreadable(str(error)) from None
        if not isinstance(settings, dict):
            raise self._unreadable("it holds no object")
        return settings

    def child(self, table: Table, key: str, kind: type[T]) -> T:
        """The object or list under `key`, which is added if it is missing."""
        if table.get(key) is None:
            table[key] = kind()
        if not isinstance(value := table[key], kind):
            raise self._unreadable(f"`{key}` is not {'a list' if kind is list else 'an object'}")
        return value

    def edited(self, change: Callable[[Table], None]) -> str:
        """The text after `change`, or the very same text if that changed no setting."""
        settings = self.load()
        change(settings)
        if settings == self.load():
            return self.text
        if isinstance(settings, tomlkit.TOMLDocument):
            text = tomlkit.dumps(settings).rstrip("\n")
            # After dotted keys, tomlkit opens a table that swallows the keys below them.
            if tomlkit.parse(text).unwrap() != settings.unwrap():
                raise self._unreadable("its servers are dotted keys, not [mcp_servers.NAME] tables")
        else:
            indent = re.search(r"\n([ \t]+)\S", self.text)
            text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
            text = text if settings else ""
        ending = self.text[len(self.text.rstrip("\n")) :] if self.text.strip() else "\n"
        return text and text + ending

    def write(self, text: str) -> None:
        """A link into a folder of dotfiles stays a link. A file with nothing left is removed."""
        if not text and not self.path.is_symlink():
            self.path.unlink()
            return
        text = text or ("{}\n" if self.path.suffix == ".json" else "")
        saved = self._mark + text.replace("\n", self._line_end)
        # JSON may hold half a surrogate pair, which only an escape can spell.
        write_atomically(self.path.resolve(), saved.encode(errors="backslashreplace"))

    def _empty(self) -> Table:
        return tomlkit.document() if self.path.suffix == ".toml" else {}

    def _unreadable(self, cause: str) -> OpenBrainError:
        return OpenBrainError(
            f"{self.path} cannot be understood: {cause.rstrip('.')}.",
            "Correct it, then try again. Nothing was changed.",
        )
