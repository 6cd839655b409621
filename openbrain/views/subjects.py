"""Projects and topics: a summary and the open loops above the facts, and a timeline below."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache

from openbrain.text.clean import shorten
from openbrain.text.digest import digest
from openbrain.text.words import keywords
from openbrain.views.agenda import by_date, public_view
from openbrain.views.ages import last_heard
from openbrain.views.mirrors import and_more, mirrored, under
from openbrain.views.projects import page as project_page
from openbrain.views.projects.definitions import FOLDER, Project
from openbrain.views.projects.quotes import mentions
from openbrain.views.sketches import CROWD
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind, Status, entry_id
from openbrain.wiki.escape import escape, escape_inline
from openbrain.wiki.lines import read_evidence
from openbrain.wiki.page import WikiPage
from openbrain.wiki.regions import lines_in, show
from openbrain.workspace import Workspace

SUMMARY = "summary"
"""The region, and the ledger's record of each `SubjectPage.basis` that a model has summarised."""
MOST_SENTENCES = 3
MOST_LOOPS = MOST_EVENTS = 8


@dataclass(frozen=True)
class SubjectPage:
    page: WikiPage
    title: str
    facts: list[Entry]
    """What a summary may say: current, cited, undisputed and not private. Newest first."""
    history: list[Entry]
    """Its cited facts that are not private, with those that they replaced."""
    quotes: list[Entry]
    """The sentences that a project's page has chosen from its items, private ones too."""

    @property
    def basis(self) -> str:
        """Changes when the evidence does, and only then."""
        parts = (f"{fact.id} {fact.text} {fact.evidence[0].ref}" for fact in self.facts)
        return digest(*sorted(parts), *sorted(quote.id for quote in self.quotes))


def subject_pages(draft: Draft) -> list[str]:
    folders = ("projects/", "topics/")
    return [p for p in draft.paths if p.startswith(folders) and not layout.is_listing(p)]


def subjects(workspace: Workspace, draft: Draft) -> list[SubjectPage]:
    paths = [path for path in subject_pages(draft) if path not in draft.problems]
    if not paths:
        return []
    visible, found = cache(lambda: public_view(workspace, draft)), []
    for page in map(draft.page, paths):
        cited = (entry for entry in _with_replaced(page, draft) if entry.evidence)
        history = [entry for entry in cited if visible().allows_entry(entry)]
        history.sort(key=lambda fact: (last_heard(fact), fact.id), reverse=True)
        facts = [e for e in history if e.live and not (e.contests or e.unconfirmed)]
        name = page.path.rpartition("/")[2].removesuffix(".md").replace("-", " ")
        title = str(page.meta.get("title") or name)
        found.append(SubjectPage(page, title, facts, history, _quotes(page)))
    return found


def to_summarise(workspace: Workspace, draft: Draft) -> list[tuple[SubjectPage, list[Entry]]]:
    """Pair each page whose evidence has changed with what a model may see of it, newest first."""
    written, visible, found = draft.ledger.all(SUMMARY), public_view(workspace, draft), []
    for subject in subjects(workspace, draft):
        dormant = subject.quotes and project_page.is_dormant(subject.page, draft.today)
        if subject.basis not in written and not dormant and visible.allows_page(subject.page.path):
            quotes = (
                quote
                for quote in subject.quotes
                if visible.allows_cited(quote.evidence[0].ref)
                and _is_about(workspace, subject.page, quote.evidence[0])
            )
            shown = sorted([*subject.facts, *quotes], key=_last_day, reverse=True)
            found += [(subject, shown)] * (len(shown) > 1)  # one fact is its own summary
    return sorted(found, key=lambda pair: _last_day(pair[1][0]), reverse=True)


def _is_about(workspace: Workspace, page: WikiPage, cited: Evidence) -> bool:
    """True if the quote or its subject line names the project. News that is sent round is not."""
    stored = workspace.archive.items.get(cited.ref)
    if not stored or len(stored.item.to) + len(stored.item.cc) > CROWD:
        return False
    return any(mentions(text, Project.on(page).names) for text in (cited.quote, stored.item.title))


def _last_day(fact: Entry) -> date:
    return last_heard(fact) or date.min


def _quotes(page: WikiPage) -> list[Entry]:
    """Each in the form of a fact, so that a summary cites both alike."""
    lines = lines_in(page, project_page.LATEST)
    for heading in (project_page.DECISIONS, project_page.FIGURES):
        lines += lines_in(page, project_page.DETAILS, heading)
    return [
        Entry(
            id=entry_id(Kind.FACT, cited.ref, cited.quote),
            text=f"{cited.author} wrote: {cited.quote}",
            page=page.path,
            evidence=(cited,),
        )
        for cited in filter(None, map(read_evidence, lines))
    ]


def sentence(text: str, facts: Iterable[Entry]) -> str:
    """One line of a summary, with its receipts."""
    refs = " ".join(dict.fromkeys(f"`{fact.evidence[0].ref}`" for fact in facts))
    return f"{escape(text)}{'' if text.endswith(tuple('.!?…。')) else '.'} {refs}"


def composed(subject: SubjectPage) -> list[str]:
    """The summary when no model has written one: the latest decision, then the latest facts.

    A project that quotes its items needs none.
    """
    if subject.quotes:
        return []
    decision = [fact for fact in subject.facts if fact.section == "Decisions"][:1]
    chosen = [*decision, *(fact for fact in subject.facts if fact not in decision)]
    return [sentence(fact.text, [fact]) for fact in chosen[:MOST_SENTENCES]]


def refresh(workspace: Workspace, draft: Draft) -> None:
    found, written = subjects(workspace, draft), draft.ledger.all(SUMMARY)
    loops = sorted((e for e in draft.entries(Kind.COMMITMENT) if e.live), key=by_date)
    for subject in found:
        page, name = subject.page, keywords(subject.title) - keywords("project")
        if subject.basis not in written or SUMMARY not in page.regions:
            show(page, SUMMARY, composed(subject), project_page.REGIONS)
        if page.path.startswith(FOLDER):  # its loops and the rest are written from its items
            unfiled = not lines_in(page, project_page.DETAILS)
            _show(page, "timeline", _timeline(subject) if unfiled else [], section="Timeline")
            continue
        related = [e for e in loops if name and name <= keywords(e.text) and e.page != page.path]
        mirrors = [line for entry in related[:MOST_LOOPS] for line in mirrored(entry, page.path)]
        if len(related) > MOST_LOOPS:
            mirrors.append(and_more(len(related) - MOST_LOOPS, layout.COMMITMENTS, page.path))
        _show(page, "loops", under("Open loops", mirrors)[1:])
        _show(page, "timeline", _timeline(subject), section="Timeline")
    if not draft.problems:
        for basis in written.keys() - {subject.basis for subject in found}:
            draft.ledger.remove(SUMMARY, basis)


def _show(page: WikiPage, region: str, lines: list[str], section: str = "") -> None:
    if lines or region in page.regions:
        page.set_region(region, lines, section=section)


def _with_replaced(page: WikiPage, draft: Draft) -> Iterator[Entry]:
    seen = set[str]()
    for entry in page.entries.values():
        fact: Entry | None = entry
        while fact and fact.kind is Kind.FACT and fact.id not in seen:
            seen.add(fact.id)
            if fact.status is Status.OPEN:
                yield fact
            fact = draft.get(fact.replaces) if fact.replaces else None


def _timeline(subject: SubjectPage) -> list[str]:
    """Newest first. Facts of a single day make none."""
    events = [(fact.evidence[0].day, fact) for fact in subject.history]
    events.sort(key=lambda event: event[0], reverse=True)
    if len({day for day, _ in events}) < 2:
        return []
    return [_event(day, fact) for day, fact in events[:MOST_EVENTS]]


def _event(day: date, fact: Entry) -> str:
    state = f" (held until {fact.until})" if fact.until else " (contested)" * bool(fact.contests)
    return f"- {day}: {escape_inline(shorten(fact.text, 100))}{state} `{fact.evidence[0].ref}`"
