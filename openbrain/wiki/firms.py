"""Which firm is which. A page in `firms/` lists one firm's mail `domains` in its front matter."""

from openbrain.text.digest import digest
from openbrain.text.words import words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.front_matter import meta_of, texts, title_of

FOLDER = "firms/"


class Firms:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.domains = {
            path: _domains(texts(meta_of(draft.page(path)).get("domains")))
            for path in draft.paths
            if path.startswith(FOLDER) and not layout.is_listing(path)
        }
        """By page."""

    def page_of(self, domain: str) -> str:
        return next((page for page, listed in self.domains.items() if domain in listed), "")

    def title(self, page: str) -> str:
        return title_of(self._draft.page(page))

    def ensure_page(self, domain: str, name: str) -> str:
        """Return its page, made if need be. One that the owner deleted stays away."""
        draft = self._draft
        if page := self.page_of(domain):
            return page
        typed = (p for p, listed in self.domains.items() if not listed)
        page = next((p for p in typed if words(self.title(p)) == words(name)), "")
        page = page or layout.page_for("firms", domain.partition(".")[0])
        if draft.ledger.deleted(page) or draft.ledger.forgotten(page) or page in draft.problems:
            return ""
        if self.domains.get(page) and words(self.title(page)) != words(name):
            page = layout.page_for("firms", f"{domain[:40]} {digest(domain, length=4)}")
        self.domains[page] = [*self.domains.get(page, ()), domain]
        draft.page(page, name).set_meta(domains=self.domains[page])
        return page


def _domains(typed: list[str]) -> list[str]:
    return [part.lstrip("@") for text in typed for part in text.lower().replace(",", " ").split()]
