"""Chosen pages as a folder of HTML that needs no server and no script."""

from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from openbrain.actions.site import publishable
from openbrain.errors import OpenBrainError, UsageError
from openbrain.web import templating
from openbrain.web.markup import Typesetter
from openbrain.wiki.escape import relative
from openbrain.workspace import Workspace

MANIFEST = ".openbrain-site"
"""Lists what an export wrote, so that the next leaves behind no page that is no longer chosen."""


def write(
    workspace: Workspace, folder: Path, pages: Sequence[str], *, with_quotes: bool
) -> list[Path]:
    """Write these pages or folders of the wiki, or all of it, and return the files.

    What is private stays out. So do quotes from anything but public feeds, unless `with_quotes`.
    """
    if folder.resolve().is_relative_to(workspace.home.wiki.resolve()):
        raise UsageError(f"{folder} is inside the wiki.", "Choose a folder elsewhere.")
    shown, targets = publishable(workspace, pages, with_quotes=with_quotes)
    titles = {_html(path): card.title for path, card in shown.items()}

    def address(page: str, ref: str) -> str | None:
        return relative(_html(ref), page) if ref in shown else None

    render = partial(templating.render, "static.html", now=workspace.settings.now())
    texts = {
        "index.html": render(title="Contents", root=".", contents=titles),
        "style.css": (files("openbrain.web") / "static" / "style.css").read_text(encoding="utf-8"),
    }
    typesetter = Typesetter(targets, address)
    for path, card in shown.items():
        parts = list(typesetter.parts(card.page))
        texts[_html(path)] = render(title=card.title, root=relative("", path), parts=parts)
    return _replace(folder, texts)


def _html(path: str) -> str:
    return path.removesuffix(".md") + ".html"


def _replace(folder: Path, texts: dict[str, str]) -> list[Path]:
    manifest = folder / MANIFEST
    ours = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    if taken := next((n for n in texts if n not in ours and (folder / n).exists()), None):
        raise OpenBrainError(
            f"{folder / taken} exists, and no export wrote it.", "Choose an empty folder."
        )
    for name in ours - texts.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(texts), encoding="utf-8")
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in texts]
