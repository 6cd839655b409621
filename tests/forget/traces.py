"""Looking for planted words in every file under a home, in every backup and in every git object."""

import subprocess
import tempfile
from pathlib import Path

from openbrain import backup
from openbrain.backup import blocks


def git_objects(repository):
    command = ["git", "-C", repository, "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, check=True, capture_output=True).stdout.lower()


def traces(home, *words):
    """The places that hold any of the words."""
    contents = {"git objects": git_objects(home.wiki), **_files(home.path)}
    for made in backup.listed(home):
        with tempfile.TemporaryDirectory() as folder:
            blocks.unpack(made, Path(folder))
            clone = ["git", "clone", "--quiet", "--bare", blocks.HISTORY, "clone"]
            subprocess.run(clone, cwd=folder, check=True)
            inside = {"git objects": git_objects(Path(folder, "clone")), **_files(Path(folder))}
        contents |= {f"{made.name}/{name}": content for name, content in inside.items()}
    return [name for name, held in contents.items() if any(w.encode() in held for w in words)]


def on_pages(rig, *words):
    return [path for path, text in rig.pages().items() if any(w in text.lower() for w in words)]


def _files(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(f.relative_to(folder)): (bytes(f) + f.read_bytes()).lower() for f in files}
