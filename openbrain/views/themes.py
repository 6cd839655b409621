"""`themes.md`: what keeps coming up, counted by conversation, sender and source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from openbrain.text.digest import digest
from openbrain.text.plural import count
from openbrain.text.words import keywords
from openbrain.views.ages import recorded
from openbrain.views.mentions import Mention, Recent, recent
from openbrain.views.subjects import subject_pages
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.escape import escape, link
from openbrain.workspace import Workspace

PAGE = "themes.md"
REGION = "themes"
FIRST_SEEN = "theme"
"""The ledger's record of when each listed theme was first seen, which outlasts the window."""
LEAST_CONVERSATIONS = 3
MOST_THEMES = 12


@dataclass(frozen=True)
class Theme:
    key: tuple[str, ...]
    mentions: list[Mention]
    """Newest first."""
    conversations: set[int | str]
    senders: int
    sources: int
    """Only one source counts for each conversation."""

    @classmethod
    def of(cls, key: tuple[str, ...], mentions: list[Mention]) -> "Theme":
        sources = {mention.conversation: mention.source for mention in mentions}
        senders = {mention.sender for mention in mentions}
        return cls(key, mentions, set(sources), len(senders), len(set(sources.values())))

    @property
    def trusted(self) -> bool:
        return any(mention.trusted for mention in self.mentions)

    @property
    def name(self) -> str:
        spellings = Counter(m.in_text[self.key] for m in self.mentions if self.key in m.in_text)
        usual = spellings.most_common(1)[0][0]
        return usual[0].upper() + usual[1:] if usual.split()[0].islower() else usual


def refresh(workspace: Workspace, draft: Draft, private: list[Entry]) -> None:
    if PAGE in draft.problems:
        return
    if not draft.has_page(PAGE):
        draft.page(PAGE, "Themes", "What keeps coming up across your sources.")
        draft.page(PAGE).set_meta(type="themes")
    page, archive = draft.page(PAGE), workspace.archive
    subjects = subject_pages(draft)

    def state() -> str:
        inputs = (
            archive.items.revision(),
            workspace.settings.private,
            subjects,
            page.regions.get(REGION),
        )
        return digest(repr(inputs), *(f"{entry.id} {entry.text}" for entry in private))

    if REGION in page.regions and (
        archive.items.never_held_any() or archive.note(REGION) == state()
    ):
        return
    found = Recent() if archive.items.never_held_any() else recent(workspace, draft, private)
    # The name of the owner's own firm is in everything, and so says nothing.
    domains = (own.rpartition("@")[2].rpartition(".")[0] for own in workspace.settings.owner.emails)
    firms = {word for domain in domains for word in keywords(domain)}
    page.set_region(REGION, _lines(draft, _best(found, firms, private), found.mentions))
    archive.set_note(REGION, state())


def _best(found: Recent, firms: set[str], private: list[Entry]) -> list[Theme]:
    by_key = defaultdict[tuple[str, ...], list[Mention]](list)
    for mention in found.mentions:
        for key in mention.in_title | mention.in_text.keys():
            by_key[key].append(mention)
    candidates = (
        Theme.of(key, mentions)
        for key, mentions in by_key.items()
        if len(mentions) >= LEAST_CONVERSATIONS and firms.isdisjoint(key)
    )
    titled = {word for mention in found.mentions for key in mention.in_title for word in key}
    ranked = sorted(
        (theme for theme in candidates if _recurs(theme, titled) and _is_subject(theme, found)),
        key=lambda theme: (not theme.trusted, -_weight(theme), theme.key),
    )
    hidden = [keywords(" ".join([e.text, *(cited.quote for cited in e.evidence)])) for e in private]
    best: list[Theme] = []
    for theme in ranked:
        secret = any(words.issuperset(theme.key) for words in hidden)
        if len(best) < MOST_THEMES and not secret and not any(_same(theme, t) for t in best):
            best.append(theme)
    return best


def _is_subject(theme: Theme, found: Recent) -> bool:
    """Neither a person, nor an ordinary word that some write with a capital."""
    if theme.name.istitle() and theme.key[-1] in found.names:
        return False
    return len(theme.key) > 1 or theme.key[0] not in found.ordinary


def _recurs(theme: Theme, titled: set[str]) -> bool:
    """One sender's habit is no theme, nor is a turn of phrase that no title or other source has."""
    in_texts = {mention.conversation for mention in theme.mentions if theme.key in mention.in_text}
    if len(theme.conversations) < LEAST_CONVERSATIONS or len(in_texts) < 2:
        return False
    if theme.sources > 1:
        return True
    in_title = any(theme.key in mention.in_title for mention in theme.mentions)
    named = in_title or (len(theme.key) == 1 and theme.key[0] in titled)
    return named and theme.trusted and theme.senders > 1


def _weight(theme: Theme) -> float:
    """Two words say more than one."""
    return (len(theme.conversations) + theme.senders) * (theme.sources + 1) * (1 + len(theme.key))


def _same(a: Theme, b: Theme) -> bool:
    shared = len(a.conversations & b.conversations) / len(a.conversations)
    alike = len(a.conversations & b.conversations) / len(a.conversations | b.conversations)
    return alike > 0.7 or (shared > 0.5 and not set(a.key).isdisjoint(b.key))


def _trend(theme: Theme, mentions: Sequence[Mention]) -> str:
    """Its mentions in the latest third of the period, against what an even spread would give."""
    first, last = mentions[-1].day, mentions[0].day
    start = last - max((last - first) / 3, timedelta(days=3))
    lately = sum(mention.day > start for mention in theme.mentions)
    expected = (
        len(theme.mentions) * sum(mention.day > start for mention in mentions) / len(mentions)
    )
    if lately >= max(3, expected * 1.5):
        return "rising"
    silent = last - theme.mentions[0].day > timedelta(days=14)
    return "fading" if silent or (expected >= 3 and lately <= expected * 0.4) else "steady"


def _lines(draft: Draft, themes: list[Theme], mentions: list[Mention]) -> list[str]:
    earlier = {name: recorded(draft, FIRST_SEEN, name) for name in draft.ledger.all(FIRST_SEEN)}
    for name in earlier:
        draft.ledger.remove(FIRST_SEEN, name)
    if not themes:
        return ["Nothing has come up in three conversations yet."]
    lines = [f"From {count(len(mentions), 'item')}, {mentions[-1].day} to {mentions[0].day}.", ""]
    for theme in themes:
        newest, name = theme.mentions[0], digest(*theme.key)
        before = earlier.get(name)
        first = before if before and before < mentions[-1].day else theme.mentions[-1].day
        draft.ledger.set(FIRST_SEEN, name, first.isoformat())
        pages = (layout.page_for(folder, theme.name) for folder in ("projects", "topics"))
        page = next(filter(draft.has_page, pages), "")
        parts = [
            f"**{link(theme.name, page, PAGE) if page else escape(theme.name)}**",
            _trend(theme, mentions),
            f"{count(len(theme.conversations), 'conversation')}, "
            f"{count(theme.senders, 'sender')}, {count(theme.sources, 'source')}",
            f"first seen {first}, last seen {newest.day} `{newest.ref}`",
        ]
        lines.append("- " + " · ".join(parts if theme.trusted else [*parts, "unconfirmed"]))
    return lines
