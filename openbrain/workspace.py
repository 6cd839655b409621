"""An open brain: its home, settings, archive and wiki. Every feature works on one of these."""

import math
import os
import re
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from openbrain.archive import Archive
from openbrain.config.home import Home
from openbrain.config.settings import Settings, Source, load_settings
from openbrain.errors import OpenBrainError
from openbrain.sources import Connector, Secret
from openbrain.wiki.store import Wiki

_PROMPTS = Path(import_module("openbrain.prompts").__path__[0])


@dataclass(frozen=True)
class Workspace:
    home: Home
    settings: Settings
    archive: Archive
    wiki: Wiki

    def brief(self) -> str:
        """The owner's `INSTRUCTIONS.md`, without its comments."""
        try:
            text = self.home.brief.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError:
            raise OpenBrainError(f"{self.home.brief} is not UTF-8.", "Save it as UTF-8.") from None
        return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?s)<!--.*?(-->|\Z)", "", text)).strip()

    def secret(self, source: Source) -> Secret:
        from openbrain.config.secrets import StoredSecret

        return StoredSecret(self.home, f"source:{source.name}")

    def connector(self, source: Source, deadline: float) -> Connector:
        """`deadline` is the `time.monotonic()` by which it should be done."""
        from openbrain.sources import Context, registry

        context = Context(
            name=source.name,
            owner=self.settings.owner,
            now=self.settings.now(),
            secret=self.secret(source),
            home=self.home.path,
            deadline=deadline,
            dollars_left=self._dollars_left(),
            secrets_of=self._secrets_of,
        )
        return registry.build(source.kind, source.options, context)

    def _dollars_left(self) -> float:
        cap = self.settings.limits.monthly_spend
        spent = self.archive.runs.spent_in_month
        return math.inf if cap is None else cap - spent(self.settings.now())

    def _secrets_of(self, kinds: Sequence[str]) -> Iterator[str]:
        stored = (self.secret(each).get() for each in self.settings.sources if each.kind in kinds)
        return filter(None, stored)


@contextmanager
def open_workspace(path: str | os.PathLike[str] | None = None) -> Iterator[Workspace]:
    """Open the brain in `path`, or in the usual home. Not to be shared between threads."""
    home = Home(path)
    with storage_errors(home):
        settings = load_settings(home)
        if not home.archive.exists():
            shutil.rmtree(home.index, ignore_errors=True)  # it followed the archive that is gone
        refuse_emptied_archive(home)
        with closing(Archive(home.archive, lambda: _back_up(home))) as archive:
            wiki = Wiki(home.wiki, home.locks / "wiki", archive, settings)
            workspace = Workspace(home, settings, archive, wiki)
            if home.purging.exists():
                from openbrain.purge import resume

                resume(workspace)
                workspace = Workspace(home, load_settings(home), archive, wiki)
            yield workspace


@contextmanager
def storage_errors(home: Home) -> Iterator[None]:
    """Give a failure of the disk or of SQLite its cause and remedy."""
    check = "Check free space and permissions, then try again. Nothing is lost."
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise OpenBrainError(
                f"{home.archive} is damaged: {error}.",
                "Run `openbrain restore`. The wiki is not affected.",
            ) from error
        raise OpenBrainError(f"{home.archive} cannot be used: {error}.", check) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        place = error.filename or home.path
        raise OpenBrainError(
            f"{place} cannot be used: {error.strerror or error}.", check
        ) from error


def refuse_emptied_archive(home: Home) -> None:
    """SQLite takes an empty file for a new archive, which it is not once a night has backed up."""
    emptied = home.archive.exists() and not home.archive.stat().st_size
    if emptied and any(home.backups.glob("2*")):
        raise OpenBrainError(
            f"{home.archive} is damaged: it is empty.",
            "Run `openbrain restore`, or delete the file to fetch everything afresh.",
        )


def _back_up(home: Home) -> None:
    from openbrain import backup

    backup.make(home)


def prompt(name: str) -> str:
    """A file of `prompts/`, named without its `.md`."""
    return (_PROMPTS / f"{name}.md").read_text(encoding="utf-8").strip()


def goal_of(source: Source) -> str:
    """The source's own goal, or the default of its kind."""
    own_default = (_PROMPTS / "goals" / f"{source.kind}.md").is_file()
    return source.goal or prompt(f"goals/{source.kind if own_default else 'default'}")
