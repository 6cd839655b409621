"""Where everything lies in the home folder."""

import os
from pathlib import Path


class Home:
    """The folder given, else `OPENBRAIN_HOME`, else `~/.openbrain`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = path or os.environ.get("OPENBRAIN_HOME") or "~/.openbrain"
        self.path = Path(chosen).expanduser().absolute()
        self.settings = self.path / "onboarding.json"
        self.brief = self.path / "INSTRUCTIONS.md"
        self.wiki = self.path / "wiki"
        self.archive = self.path / "archive.db"
        self.index = self.path / "index"
        self.logs = self.path / "logs"
        self.backups = self.path / "backups"
        self.secrets = self.path / "secrets"
        self.locks = self.path / "locks"
        self.purging = self.path / "purging"
        """There while a purge is unfinished."""

    def create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self.path.chmod(0o700)
