"""One request, as a page's function sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from starlette.responses import HTMLResponse, RedirectResponse, Response

from openbrain.errors import UsageError
from openbrain.web import templating
from openbrain.workspace import Workspace


@dataclass
class Visit:
    workspace: Workspace
    path: str
    values: Mapping[str, str]
    """From the query, the body and the path."""
    version: str
    """Of the brain, taken before anything was read."""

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

    def render(self, template: str, status: int = 200, /, **context: object) -> Response:
        now = self.workspace.settings.now()
        html = templating.render(template, visit=self, here=quote(self.path), now=now, **context)
        return HTMLResponse(html, status)


def redirect(path: str, **query: str) -> Response:
    """To a page of our own, whatever `path` holds."""
    return RedirectResponse(
        f"/{quote(path.lstrip('/'))}?{urlencode(query)}".removesuffix("?"), status_code=303
    )
