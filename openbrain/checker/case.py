"""One batch before the checker: its evidence, and the rules that every proposal must meet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from openbrain.access.trust import Trust
from openbrain.archive.items import Stored, identity_of
from openbrain.checker.abbreviations import other_forms
from openbrain.checker.duplicates import EntryIndex
from openbrain.checker.figures import without_day
from openbrain.checker.grounding import unsupported
from openbrain.checker.nicknames import names_for
from openbrain.checker.support import Support
from openbrain.readers.batch import Batch, Passage, PieceKind, Sentence
from openbrain.sources.item import Genre, Item, Person
from openbrain.text import deadlines
from openbrain.text.clean import one_line, shorten
from openbrain.text.redact import redact
from openbrain.text.words import words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind, Status, entry_id
from openbrain.wiki.forgotten import names_of_quote
from openbrain.wiki.people import OWNER, People, name_of

MOST_CITED = 4
LONGEST_TEXT = 300


class Refuse(Exception):
    """Why a proposal may not reach the wiki. It is `repairable` if other words might pass."""

    def __init__(self, reason: str, *, repairable: bool = True) -> None:
        super().__init__(reason)
        self.repairable = repairable


class Redundant(Refuse):
    """The proposal is not wrong, but there is nothing left for it to change."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, repairable=False)


@dataclass(frozen=True)
class Cited:
    """The sentences that a proposal cites, oldest first."""

    passages: tuple[Passage, ...]
    evidence: tuple[Evidence, ...]

    @property
    def first(self) -> Passage:
        return self.passages[0]

    @property
    def quoted(self) -> str:
        return " ".join(evidence.quote for evidence in self.evidence)

    @property
    def stranger(self) -> bool:
        return any(passage.trust is Trust.STRANGER for passage in self.passages)

    def name(self, kind: Kind, *more: str) -> str:
        """An id that comes out the same whenever this sentence is read again."""
        item = self.first.item
        return entry_id(kind, identity_of(item.kind, item.key), self.evidence[0].quote, *more)


def evidence_from(ref: str, item: Item, trust: Trust, quote: str) -> Evidence:
    author = OWNER if trust is Trust.OWNER else shorten(name_of(item.author), 80)
    return Evidence(item.at.date(), author.replace('"', "'"), quote, ref)


class Case:
    def __init__(
        self, batch: Batch, source: str, draft: Draft, fetch: Callable[[str], Stored | None]
    ) -> None:
        """`fetch` gives the stored item behind a ref."""
        self.batch, self.source, self.draft, self.fetch = batch, source, draft, fetch
        self.people = People(draft)
        self.labels: dict[str, str] = {}
        """The entry behind each id, such as n1, that the reader gave to a new commitment."""
        self.confirmed: set[str] = set()
        """The entries that this batch proposed, whether or not they were new."""
        self.support = Support(batch)
        self._sentences = {s.number: (p, s) for p in batch.passages for s in p.sentences}
        self._signatures = {
            piece.number: (p, Sentence(piece.number, piece.text))
            for p in batch.passages
            for piece in p.context
            if piece.number
        }
        self._sentences |= self._signatures

    @cached_property
    def index(self) -> EntryIndex:
        return EntryIndex(self.draft)

    def position(self, numbers: Sequence[int]) -> tuple[float, int]:
        known = (n for n in numbers if n in self._sentences)
        return min(((self._sentences[n][0].item.at.timestamp(), n) for n in known), default=(0, 0))

    def cite(
        self,
        numbers: Sequence[int],
        *,
        new: bool = True,
        feed: bool = False,
        signature: bool = False,
    ) -> Cited:
        """The evidence for an entry that is `new`, or else for a change to one."""
        if not numbers:
            raise Refuse("it cites no sentence")
        if unknown := [number for number in numbers if number not in self._sentences]:
            raise Refuse(f"there is no sentence {unknown[0]}")
        if not (numbers := [n for n in numbers if signature or n not in self._signatures]):
            raise Refuse("a signature can only prove a fact")
        ordered = sorted(set(numbers), key=lambda number: self.position([number]))[:MOST_CITED]
        pairs = [self._sentences[number] for number in ordered]
        if new and pairs[0][0].second_look:
            raise Redundant("its item was read before")
        if not feed and any(passage.item.genre is Genre.FEED for passage, _ in pairs):
            raise Refuse("a public post can only be a find", repairable=False)
        evidence = tuple(evidence_from(p.ref, p.item, p.trust, s.text) for p, s in pairs)
        if any(self.draft.ledger.forgotten(*names_of_quote(e.ref, e.quote)) for e in evidence):
            raise Refuse("the owner had it forgotten", repairable=False)
        return Cited(tuple(passage for passage, _ in pairs), evidence)

    def line(
        self,
        text: str,
        cited: Cited,
        *,
        also: str = "",
        freely: bool = False,
        naming: bool = False,
        action: bool = False,
    ) -> str:
        """A reader's words as they will stand in the wiki, if the evidence bears them out.

        A line that is `naming` a thing, as an `action` does, may take words from all the context.
        """
        line = redact(one_line(text[: LONGEST_TEXT * 10]))
        if not words(line):
            raise Refuse("its text is empty")
        if len(line) > LONGEST_TEXT:
            raise Refuse(f"its text is longer than {LONGEST_TEXT} characters")
        first = line.partition(" ")[0].rstrip(",:")
        shown = line[0].upper() + line[1:] if first.islower() and first.isalpha() else line
        # With its capital, an unknown first word is taken for a name, however the model spelt it.
        claim, language = line if freely else shown, self.batch.language
        own = "\n".join([self.batch.owner.name, also, *map(self.support.own, cited.passages)])
        if unsupported(claim, own, language=language, freely=freely, action=action):
            if action and not cited.first.item.undated:
                claim = without_day(claim, cited.first.item.at.date())
            around = self.support.words_for(cited.passages, naming=naming or action)
            people = (person for p in cited.passages for person in p.item.people[:10])
            forms = other_forms(claim, around, self.support.seen), names_for(claim, people)
            evidence = "\n".join([around, also, *forms])
            if why := unsupported(claim, evidence, language=language, freely=freely, action=action):
                raise Refuse(why)
        return shown

    def with_context(self, entry: Entry, cited: Cited) -> Entry:
        """The new entry, marked with what it took from context.

        It cites the earlier message that names it, so it is private or forgotten when that is. If
        only a stranger's words name it, it is unconfirmed.
        """
        borrowed = self.support.borrowed(entry.text, cited.passages)
        if borrowed.from_stranger:
            entry = replace(entry, unconfirmed=True)
        if borrowed.earlier and (stored := self.fetch(borrowed.earlier[0].ref)):
            piece, quote = borrowed.earlier
            if self.draft.ledger.forgotten(*names_of_quote(piece.ref, quote)):
                raise Refuse("the owner had it forgotten", repairable=False)
            entry = self.supported(
                entry, [evidence_from(piece.ref, stored.item, piece.trust, quote)]
            )
        return entry

    def day(self, wording: str, cited: Cited, *, start: bool = False) -> tuple[date | None, str]:
        """The date that the wording meant when it was written, or else the wording itself."""
        wanted = " ".join(words(wording))
        if not wanted:
            return None, ""
        newest = cited.passages[::-1]
        places = [
            *((p.item.at, e.quote) for p, e in zip(newest, cited.evidence[::-1], strict=True)),
            *((p.item.at, f"{p.item.title} {_text(p)}") for p in newest),
            *(
                (piece.at or p.item.at, f"{piece.title} {piece.text}")
                for p in newest
                for piece in reversed(p.context)
                if piece.kind is not PieceKind.SIGNATURE
            ),
        ]
        for at, text in places:
            if f" {wanted} " in f" {' '.join(words(text))} ":
                day = deadlines.resolve(wording, at, start=start)
                if any(p.item.undated and p.item.at == at for p in newest):
                    earlier = deadlines.resolve(wording, at - timedelta(days=40), start=start)
                    day = day if day == earlier else None  # it hangs on a day that is not known
                return day, "" if day else shorten(wording, 80)
        raise Refuse(
            f'the wording "{shorten(wording, 80)}" is not in the cited item; copy it exactly'
        )

    def person(self, who: str, cited: Cited) -> Person | None:
        """The one person among the items' senders and recipients whom `who` names."""
        wanted = set(words(who))
        others = [
            person
            for passage in cited.passages
            for person in passage.item.people
            if (person.address or person.name) and not self.is_owner(person)
        ]
        for matches in (
            [p for p in others if p.address and p.address in who.lower()],
            [p for p in others if wanted and wanted <= set(words(f"{p.name} {p.address}"))],
        ):
            if matches:
                return matches[0]
        return None

    def is_owner(self, person: Person) -> bool:
        owner = self.batch.owner
        return owner.has_address(person.address) or (
            not person.address and person.name == owner.name
        )

    def existing(self, name: str, kind: Kind) -> Entry:
        name = self.labels.get(name.strip(), name.strip("^`[] "))
        entry = self.draft.get(name) if name else None
        if entry is None or entry.kind is not kind:
            raise Refuse(f'there is no {kind.name.lower()} "{shorten(name, 40)}"')
        return entry

    def when(self, evidence: Evidence) -> datetime:
        stored = self.fetch(evidence.ref)
        return stored.item.at if stored else datetime.combine(evidence.day, time(), UTC)

    def supported(self, entry: Entry, evidence: Sequence[Evidence]) -> Entry:
        """The entry with this evidence too, in the order of time."""
        merged = dict.fromkeys((*entry.evidence, *evidence))
        return replace(entry, evidence=tuple(sorted(merged, key=self.when)))

    def revised(self, entry: Entry, **values: Any) -> Entry:
        """The entry with these values, apart from those that the owner has set."""
        edited = self.draft.ledger.edited
        return replace(entry, **{key: v for key, v in values.items() if not edited(entry.id, key)})

    def keep(self, entry: Entry) -> None:
        if self.draft.ledger.forgotten(entry.id):
            raise Refuse("the owner had it forgotten", repairable=False)
        coming = entry.kind is Kind.LOGISTICS and entry.on and entry.on >= self.batch.today
        if coming and entry.archived and entry.status is Status.OPEN:
            entry = replace(entry, page=layout.LOGISTICS, section="")
        self.index.note(entry)
        self.confirmed.add(entry.id)
        self.draft.put(layout.filed(entry))

    def earlier(self, kind: Kind, cited: Cited, *more: str) -> list[Entry]:
        """What an earlier reading made from these sentences, even if its quote was since edited."""
        named = self.draft.get(cited.name(kind, *more, "0"))
        change = self.draft.changes.get(named.id) if named else None
        old = [named] if named and not (change and change.before is None) else []
        return self.index.citing(kind, cited.evidence) + old

    def repeats(self, kind: Kind, cited: Cited) -> bool:
        """Whether an earlier reading already made such an entry from these sentences."""
        earlier = self.earlier(kind, cited)
        self.confirmed.update(entry.id for entry in earlier)
        return bool(earlier)

    def unused(self, cited: Cited, kind: Kind, *more: str) -> str:
        """An id for a new entry. One sentence may hold several."""
        names = (cited.name(kind, *more, str(n)) for n in range(len(self.confirmed) + 100))
        return next(name for name in names if self.draft.get(name) is None)


def _text(passage: Passage) -> str:
    return " ".join(sentence.text for sentence in passage.sentences)
