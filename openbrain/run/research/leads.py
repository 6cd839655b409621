"""Finds the stored passages that may answer a question, with no model.

Search names the items. Each of their sentences, alone and with the next, is then weighed by the
question's rare words, by meaning, and by whether it holds the sort of thing that is asked for.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from openbrain.access.audience import OWNER
from openbrain.access.trust import Trust, TrustBook
from openbrain.archive.items import Stored
from openbrain.checker.case import evidence_from
from openbrain.run.research.expected import FRAMING, could_answer, names_in
from openbrain.run.research.voices import ANSWERED, Voice, voices_in
from openbrain.search import search
from openbrain.search.closeness import cosines, rarities
from openbrain.text.clean import one_line, shorten
from openbrain.text.sentences import split
from openbrain.text.words import keywords, likeness
from openbrain.wiki.entries import Entry, Evidence, is_entry_id
from openbrain.workspace import Workspace

MOST_LEADS = 3
SEARCHED = 15
"""Hits for one query."""
WEIGHED = 40
"""The passages whose meaning is compared."""
LONGEST_LEAD = 450
SHORTEST_TRACED = 20
LONGEST_READ = 200_000
IN_HEADER, NEARBY, ELSEWHERE = 0.75, 0.6, 0.35
"""What a word of the question counts if it is not in the passage itself."""
MEANING = 0.5
"""The share of the score, where there is an encoder."""
ENOUGH, WORTH_SHOWING = 0.5, 0.3
"""The scores that make a lead, and that a model is asked about."""
RUNNER_UP = 0.8


@dataclass(frozen=True)
class PossibleLead:
    """One or two sentences of an item."""

    stored: Stored
    trust: Trust
    text: str
    voice: Voice
    score: float
    fits: bool
    """It holds the sort of thing asked for, and its item has the question's names."""

    @property
    def quoted(self) -> bool:
        return bool(self.voice.quoted_from)

    @property
    def evidence(self) -> Evidence:
        return self.citing(self.text)

    def citing(self, text: str) -> Evidence:
        """The evidence for other words of the same voice."""
        cited = evidence_from(self.stored.ref, self.stored.item, self.trust, text)
        source = shorten(self.voice.quoted_from, 60).replace('"', "'")
        return replace(cited, author=f"{source} (via {cited.author})") if source else cited


class LeadFinder:
    def __init__(self, workspace: Workspace, book: TrustBook) -> None:
        self._workspace, self._book = workspace, book

    def excerpts(self, question: Entry, query: str = "", after: int = 0) -> list[PossibleLead]:
        """The best passage of each item that `query` finds, best first.

        `after` is the id of the last item that need not be looked at again.
        """
        query = query or question.text
        items = [stored for stored in self._items(query) if stored.id > after]
        return self.best_of(items, question, query)

    def best_of(
        self, items: Iterable[Stored], question: Entry, query: str, *, every: bool = False
    ) -> list[PossibleLead]:
        """With `every`, an item gives a passage even if it has none of the query's words."""
        trusted = [(s, t) for s in items if (t := self._book.of(s.item)) is not Trust.IMPOSTOR]
        if not trusted:
            return []
        weights = rarities(self._workspace, query)
        weights = {term: w for term, w in weights.items() if term not in FRAMING} or weights
        found = [
            excerpt
            for stored, trust in trusted
            for excerpt in _best_by_words(stored, trust, question, weights)
            if every or excerpt.score
        ]
        found = sorted(found, key=_rank)[:WEIGHED]
        texts = [_in_context(excerpt) for excerpt in found]
        if meanings := cosines(self._workspace, query, texts):
            found = [
                replace(excerpt, score=(1 - MEANING) * excerpt.score + MEANING * meaning)
                for excerpt, meaning in zip(found, meanings, strict=True)
            ]
        best, taken = dict[str, PossibleLead](), set[str]()
        for excerpt in sorted(found, key=_rank):
            if excerpt.stored.ref not in taken:
                taken.add(excerpt.stored.ref)
                first_hand = self._original(excerpt, [stored for stored, _ in trusted])
                best.setdefault(first_hand.stored.ref, first_hand)
        return list(best.values())

    def _original(self, excerpt: PossibleLead, others: list[Stored]) -> PossibleLead:
        """The same words in the item that a quotation is of, if that is stored."""
        if not excerpt.quoted or len(excerpt.text) < SHORTEST_TRACED:
            return excerpt
        thread = self._workspace.archive.find.in_thread(excerpt.stored.thread, 40)
        for stored in chain(others, thread):
            item = stored.item
            earlier = item.at < excerpt.stored.item.at and not stored.trashed
            same = earlier and excerpt.text in one_line(item.text[:20_000])
            if same and (trust := self._book.of(item)) is not Trust.IMPOSTOR:
                return replace(excerpt, stored=stored, trust=trust, voice=voices_in(item)[0])
        return excerpt

    def _items(self, query: str) -> list[Stored]:
        """The items that match, and those behind the wiki's entries that match."""
        draft, refs = self._workspace.wiki.read(), list[str]()
        for hit in search(self._workspace, query, OWNER, top_k=SEARCHED):
            entry = draft.get(hit.ref) if is_entry_id(hit.ref) else None
            refs += [cited.ref for cited in entry.evidence] if entry else [hit.ref]
        found = map(self._workspace.archive.items.get, dict.fromkeys(refs))
        return [stored for stored in found if stored and stored.current and not stored.trashed]


def leads_among(excerpts: list[PossibleLead]) -> list[PossibleLead]:
    """The few that are good enough to show the owner, without copies of one passage."""
    fitting = [excerpt for excerpt in excerpts if excerpt.fits and excerpt.score >= ENOUGH]
    leads: list[PossibleLead] = []
    for excerpt in sorted(fitting, key=_rank):
        close = not leads or excerpt.score >= RUNNER_UP * leads[0].score
        twin = next((lead for lead in leads if likeness(lead.text, excerpt.text) > 0.5), None)
        if twin and twin.quoted and not excerpt.quoted:
            leads[leads.index(twin)] = excerpt
        elif close and not twin:
            leads.append(excerpt)
    return leads[:MOST_LEADS]


def _in_context(excerpt: PossibleLead) -> str:
    """The passage under its subject. A short reply also needs what it answers."""
    voice = excerpt.voice
    answering = voice.answering if len(voice.text) < ANSWERED else ""
    return "\n".join([excerpt.stored.item.title, excerpt.text, answering[:120]])


def _rank(excerpt: PossibleLead) -> tuple[bool, float, float]:
    return not excerpt.fits, -round(excerpt.score, 3), -excerpt.stored.item.at.timestamp()


def _best_by_words(
    stored: Stored, trust: Trust, question: Entry, weights: dict[str, float]
) -> list[PossibleLead]:
    item, total = stored.item, sum(weights.values()) or 1
    voices = [(voice, split(voice.text[:LONGEST_READ])) for voice in voices_in(item)]
    anywhere = frozenset[str]().union(
        *(keywords(text) for voice, sentences in voices for text in (voice.header, *sentences)),
        *(keywords(person.name) for person in item.to),
    )
    names = names_in(question.text)
    named = len(names - anywhere) <= len(names) // 3
    asking = {cited.quote for cited in question.evidence}

    def excerpt(text: str, around: frozenset[str], voice: Voice) -> PossibleLead:
        header = keywords(voice.header)
        places = ((keywords(text), 1), (header, IN_HEADER), (around, NEARBY), (anywhere, ELSEWHERE))
        score = sum(
            weight * next((share for words, share in places if term in words), 0)
            for term, weight in weights.items()
        )
        # Of two that say as much, the shorter is the better, and the original beats a quotation.
        score *= (1 - len(text) / 10_000) * (0.93 if voice.quoted_from else 1) / total
        fits = named and could_answer(question.text, text)
        return PossibleLead(stored, trust, text, voice, score, fits)

    found = [
        excerpt(text, around | keywords(voice.answering if place < 3 else ""), voice)
        for voice, sentences in voices
        for place, text, around in _windows(sentences, one_line(voice.text[:LONGEST_READ]), asking)
    ]
    return sorted(found, key=_rank)[:5]


def _windows(
    sentences: list[str], whole: str, asking: set[str]
) -> Iterator[tuple[int, str, frozenset[str]]]:
    """Each run of statements that is short enough to quote, with its place and neighbours."""
    for start in range(len(sentences)):
        for end in range(start + 1, min(start + 4, len(sentences)) + 1):
            last, text = sentences[end - 1], " ".join(sentences[start:end])
            too_long = len(text) > (LONGEST_LEAD if end == start + 2 else LONGEST_LEAD // 3)
            if last.endswith("?") or last in asking:
                break
            if end > start + 1 and (too_long or text not in whole):
                break
            around = sentences[max(0, start - 1) : end + 1]
            yield start, text, frozenset[str]().union(*map(keywords, around))
