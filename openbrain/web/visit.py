"""One request, as a page's function sees it."""

from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import HTMLResponse, RedirectResponse, Response

from openbrain.errors import UsageError
from openbrain.text.digest import digest
from openbrain.web import templating
from openbrain.workspace import Workspace

Values = ImmutableMultiDict[str, str]


@dataclass
class Visit:
    workspace: Workspace
    path: str = "/"
    """Below `root`."""
    values: Values = field(default_factory=Values)
    """From the query, the body and the path."""
    version: str = ""
    """Of the brain, taken before anything was read."""
    root: str = ""
    """The path under which this visitor's pages lie."""
    came_from: str = "/"
    """The page that sent the request, below `root` and with its query."""
    scripted: bool = False
    """The page's own script sent it, and wants JSON in place of a redirect."""

    def __getitem__(self, name: str) -> str:
        if name not in self.values:
            raise UsageError(f"The request has no `{name}`.", "Nothing was changed.")
        return self.values[name]

    def get(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def number(self, name: str, default: int) -> int:
        given = self.get(name, str(default))
        if not (given.isdecimal() and len(given) < 16):
            raise UsageError(f"`{name}` is not a whole number.")
        return int(given)

    def flag(self, name: str) -> bool:
        return self.get(name, "false").lower() not in ("false", "0")

    def link_to(self, ref: str) -> str:
        """Return the address at which a page, an item or an entry is shown."""
        return self.root + place_of(ref)

    def render(self, template: str, status: int = 200, /, **context: object) -> Response:
        html = templating.render(
            template,
            visit=self,
            root=self.root,
            here=quote(self.path),
            brain=digest(str(self.workspace.home.path)),
            now=self.workspace.settings.now(),
            **context,
        )
        return HTMLResponse(html, status)

    def address(self, place: str, **query: str) -> str:
        """Return an address of our own, whatever the quoted path `place` holds."""
        tail = urlencode({name: value for name, value in query.items() if value})
        joint = "" if not tail else "&" if "?" in place else "?"
        return f"{self.root}/{quote(place.lstrip('/'), safe='/?&=%+:')}{joint}{tail}"

    def redirect(self, place: str, **query: str) -> Response:
        return RedirectResponse(self.address(place, **query), 303)


def place_of(ref: str) -> str:
    if ref.endswith(".md"):
        return f"/wiki/{quote(ref)}"
    name = quote(ref, safe=":")
    return f"/item/{name}#{name}" if ":" in ref else f"/entry/{name}"
