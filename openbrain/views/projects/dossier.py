"""What a project's items say, as the sections of its page. Every line ends in a receipt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import partial

from openbrain.access.trust import Trust, TrustBook
from openbrain.archive.items import Stored
from openbrain.archive.sketches import Member
from openbrain.sources.item import Genre, Item, Person
from openbrain.text.clean import shorten
from openbrain.text.plural import count
from openbrain.text.words import fold
from openbrain.views.people.names import full_name, is_person, tidy
from openbrain.views.projects import quotes
from openbrain.views.projects.definitions import Project
from openbrain.views.projects.page import ALIKE, DECISIONS, FIGURES, PEOPLE
from openbrain.views.projects.quotes import Quote
from openbrain.views.sketches import CROWD, OPENING, QUOTED
from openbrain.views.terms import EVERYDAY, keys_of, subject_of
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Evidence
from openbrain.wiki.escape import escape, escape_inline, link
from openbrain.wiki.forgotten import names_of_quote
from openbrain.wiki.lines import write_evidence
from openbrain.wiki.people import OWNER, People, name_of
from openbrain.workspace import Workspace

STANDING = "Where it stands"
DOCUMENTS, OUTSIDE, TIMELINE = "Documents", "From outside", "Timeline"

MOST_READ = 80
"""A page quotes from this many of its latest items."""
LEAST_WORTH = 2.0
WORTH_A_STEP = 0.3
"""What a sentence loses for each later item, in telling where things stand."""
STILL_NEWS = timedelta(days=30)
"""Before the newest sentence on where things stand."""

_ATTACHED = re.compile(
    r"(?i)(?:<<|attached file:) ?(?:File: )?([^<>\n]{3,80}\.(?:docx?|xlsx?|pptx?|pdf))"
)
_NO_DOCUMENT = re.compile(r"(?i).*\.(?:png|jpe?g|gif|ics|vcf|p7s|asc|dat|html?)|[^.]*")


class Dossier:
    def __init__(
        self, workspace: Workspace, draft: Draft, project: Project, members: Sequence[Member]
    ) -> None:
        self._project, self._members = project, members
        self._struck = partial(draft.ledger.struck, project.path)
        self._forgotten = draft.ledger.forgotten
        facts = draft.page(project.path).entries.values()
        self._noted = {cited.quote for fact in facts for cited in fact.evidence}
        self._owner, self._people = workspace.settings.owner, People(draft)
        book = TrustBook(self._owner, workspace.archive.items, self._people)
        read = filter(None, (workspace.archive.items.by_id(m.id) for m in members[:MOST_READ]))
        judged = [(stored, book.of(stored.item)) for stored in read]
        self._trusted = [
            stored
            for stored, trust in judged
            if trust in (Trust.OWNER, Trust.KNOWN) and stored.item.genre is not Genre.FEED
        ]
        self._own = {stored.id for stored, trust in judged if trust is Trust.OWNER}
        inside = {stored.id for stored in self._trusted}
        self._outside = [s for s, t in judged if s.id not in inside and t is not Trust.IMPOSTOR]
        self.forged = {stored.id for stored, trust in judged if trust is Trust.IMPOSTOR}
        longest = Counter(member.thread for member in members).most_common(1)[0][0]
        moved = filter(None, map(workspace.archive.items.thread_of, project.includes))
        named = {*moved, *(s.thread for s in self._trusted if self._names_it(s.item))}
        self._sure = named or {longest}
        """The threads that name it or that the owner put here. The rest are only like these."""
        self.left_out = {stored.id for stored, _ in judged} - inside

    def sections(self) -> dict[str, list[str]]:
        """Return each section's lines, less those that the owner has deleted."""
        found = [q for q in self._quotes() if not self._struck(write_evidence(q.evidence))]
        steps = {stored.ref: step for step, stored in enumerate(self._trusted)}
        telling = [quote for quote in found if quote.worth >= LEAST_WORTH]
        newest = max((quote.evidence.day for quote in found), default=date.min)

        def weeks(quote: Quote) -> float:
            return (newest - quote.evidence.day).days / 7

        few = len(self._trusted) < 10  # then there is little to choose from
        news = [q for q in found if few and quotes.is_news(q.evidence.quote, self._project.names)]
        standing = quotes.best(
            (quote for quote in found if quote.worth >= LEAST_WORTH - (quote in news)),
            3,
            lambda q: q.worth - WORTH_A_STEP * (1 + few) * steps[q.evidence.ref] - weeks(q),
        )
        standing = [q for q in standing if standing[0].evidence.day - q.evidence.day <= STILL_NEWS]
        decided = quotes.best(
            (q for q in telling if q.is_decision and q.evidence.quote not in self._noted),
            4,
            lambda q: q.worth,
            standing,
        )
        figures = [q for q in found if q.has_figure and q.worth >= LEAST_WORTH - 1]
        current = [quote for quote in figures if not quotes.replacement(quote, figures)]
        priced = quotes.best(current, 4, lambda q: -steps[q.evidence.ref], [*standing, *decided])
        old = [q for q in found if q not in standing[:1] and quotes.replacement(q, found)]
        standing, decided = ([q for q in part if q not in old] for part in (standing, decided))
        sections = {
            STANDING: _written(standing),
            PEOPLE: list(self._who()),
            DECISIONS: _written(decided),
            FIGURES: _written(priced),
            DOCUMENTS: list(self._documents()),
            OUTSIDE: list(self._from_outside()),
            TIMELINE: list(self._timeline(sure=True)),
            ALIKE: list(self._timeline(sure=False)),
        }
        room = {PEOPLE: 8, DOCUMENTS: 6, OUTSIDE: 6, ALIKE: 6}
        return {
            name: [line for line in lines if not self._struck(line)][: room.get(name, 12)]
            for name, lines in sections.items()
        }

    def _quotes(self) -> Iterator[Quote]:
        names = self._project.names
        texts = (f"{s.item.title}\n{s.item.text[:OPENING]}" for s in self._trusted)
        counts = Counter(key for text in texts for key in keys_of(text))
        people = keys_of(" ".join(stored.item.author.name for stored in self._trusted))
        least = max(2, len(self._trusted) / 6)
        usual = frozenset(key for key in counts if counts[key] >= least) - people
        for stored in self._trusted:
            item = stored.item
            # Notes that have another title may be about other things as well.
            titled = quotes.mentions(item.title, names)
            mixed = item.genre is not Genre.MESSAGE and not titled
            sure = stored.thread in self._sure
            if len(item.to) + len(item.cc) > CROWD:  # news that is sent round
                titled = sure = False
            for said in quotes.statements(item.text) if item.genre is not Genre.RECORD else ():
                if self._forgotten(*names_of_quote(stored.ref, said)):
                    continue
                if not mixed or quotes.mentions(said, names):
                    cited = Evidence(self._day(item.at), self._author(stored), said, stored.ref)
                    yield Quote(
                        cited,
                        quotes.worth(said, names, usual) + (0.5 if titled else 0 if sure else -1.5),
                    )

    def _names_it(self, item: Item) -> bool:
        names, domains = self._project.names, " ".join(p.address for p in item.people[:CROWD])
        spelt = any("".join(name) in domains for name in names if len("".join(name)) > 3)
        said = f"{item.title}\n{item.text[: quotes.REACH]}\n{item.quoted[:QUOTED]}"
        return spelt or quotes.mentions(said, names)

    def _who(self) -> Iterator[str]:
        """Those who write count most. Someone who is only copied in takes no part."""
        weights, latest = Counter[str](), dict[str, tuple[Person, Stored]]()
        for stored in self._trusted:
            item = stored.item
            addressed = item.to if stored.id in self._own and len(item.to) <= CROWD // 3 else ()
            for person in (item.author, *addressed):
                if person.address and not self._owner.has_address(person.address):
                    key = self._people.page_of(person.address) or fold(name_of(person))
                    weights[key] += 2 if stored.thread in self._sure else 1
                    latest.setdefault(key, (person, stored))
        least = 2 if len(self._trusted) < 20 else 3
        for key, weight in weights.most_common():
            person, stored = latest[key]
            name = full_name([person.name], person.address)
            if weight < least:
                break
            if page := self._people.page_of(person.address):
                who = link(self._people.title(page), page, self._project.path)
            elif is_person(Person(person.address, name), wrote=False) and not self._people.unwanted(
                person
            ):
                who = escape(shorten(name, 60))
            else:
                continue
            yield f"- {who} `{stored.ref}`"

    def _documents(self) -> Iterator[str]:
        seen = set[str]()
        for stored in self._trusted:
            for name in _documents_in(stored.item):
                if fold(name) not in seen:
                    seen.add(fold(name))
                    yield self._line(stored, self._author(stored), name)

    def _from_outside(self) -> Iterator[str]:
        """Posts, pages and strangers' mail, by title alone. Each kind of source gets a turn."""
        turns, ranked = Counter[str](), []
        seen: set[str | int] = {stored.thread for stored in self._trusted}  # in the timeline
        seen.update(_subject(stored.item.title) for stored in self._trusted)
        for stored in self._outside:
            places = {stored.item.url or stored.thread}
            if stored.item.genre is Genre.MESSAGE:
                places.add(_subject(stored.item.title))
            if seen.isdisjoint(places):
                seen.update(places)
                turns[stored.item.kind] += 1
                ranked.append((turns[stored.item.kind], stored))
        for _, stored in sorted(ranked, key=lambda pair: pair[0]):
            item = stored.item
            yield self._line(stored, f"{item.kind}, unconfirmed", item.title or item.text)

    def _timeline(self, *, sure: bool) -> Iterator[str]:
        """One line for each subject that is `sure` to belong or not, on the day that it came up."""
        subjects = defaultdict[str, list[Member]](list)
        trusted = {stored.thread for stored in self._trusted}
        for member in self._members:
            if member.thread in trusted and member.id not in self.left_out:
                subjects[_subject(member.title)].append(member)
        names = self._project.names
        worded = (group for subject, group in subjects.items() if keys_of(subject) - EVERYDAY)
        worded = (g for g in worded if any(m.thread in self._sure for m in g) == sure)
        longest = sorted(worded, key=lambda g: -len(g) - quotes.mentions(g[0].title, names))[:12]
        for group in sorted(longest, key=lambda group: self._members.index(group[-1])):
            first = group[-1]
            title = escape_inline(shorten(subject_of(first.title), 90))
            more = f" ({count(len(group), 'item')})" if len(group) > 1 else ""
            day = self._day(datetime.fromisoformat(first.written))
            yield f"- {day}: {title}{more} `{first.ref}`"

    def _line(self, stored: Stored, author: str, text: str) -> str:
        day = self._day(stored.item.at)
        return write_evidence(Evidence(day, author, shorten(text, 140), stored.ref))

    def _author(self, stored: Stored) -> str:
        author = stored.item.author
        if stored.id in self._own:
            return OWNER
        page = self._people.page_of(author.address)
        return shorten(
            self._people.title(page) if page else tidy(name_of(author)) or name_of(author), 60
        )

    def _day(self, at: datetime) -> date:
        return at.astimezone(self._owner.zone).date()


def _subject(title: str) -> str:
    return fold(subject_of(title).strip())


def _written(chosen: list[Quote]) -> list[str]:
    return [write_evidence(quote.evidence) for quote in chosen]


def _documents_in(item: Item) -> list[str]:
    if item.genre is Genre.DOCUMENT:
        return [item.title] if item.title else []
    names = (*item.attachments, *_ATTACHED.findall(item.text[: quotes.REACH]))
    return [name.strip() for name in names if not _NO_DOCUMENT.fullmatch(name)]
