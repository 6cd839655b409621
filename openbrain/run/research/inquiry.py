"""What a model has been shown about one question, and the read-only tools that add to it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from pydantic import BaseModel, ConfigDict

from openbrain.archive.items import Stored
from openbrain.llm.budget import estimate_tokens
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.readers.proposals import Answer
from openbrain.readers.rendering import header
from openbrain.run.explore import guiding
from openbrain.run.research.leads import LONGEST_READ, LeadFinder, PossibleLead
from openbrain.run.research.public import PublicSearch
from openbrain.run.research.voices import voices_in
from openbrain.text.clean import shorten
from openbrain.text.sentences import split
from openbrain.text.words import words
from openbrain.wiki.entries import Entry, Evidence
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

ITEMS_A_TOOL = 5
SENTENCES_AROUND, STRETCH = 3, 10
LONGEST_SHOWN = 8000
"""Characters of one voice, when its thread is read."""

Stretch = tuple[PossibleLead, list[str]]
"""Some sentences of one voice in an item."""


class ResearchStep(BaseModel):
    """One reply of the model. With every list empty, it gives up."""

    model_config = ConfigDict(extra="forbid")

    answers: list[Answer] = []
    search: list[str] = []
    threads: list[int] = []
    people: list[str] = []
    web: list[str] = []


class Inquiry:
    """One question's numbered lines."""

    def __init__(
        self, workspace: Workspace, question: Entry, finder: LeadFinder, web: PublicSearch
    ) -> None:
        self._workspace, self._question, self._finder = workspace, question, finder
        self._web = web
        self._own_words = guiding([question], public=True) if web.indexes else []
        self._passages: list[Passage] = []
        self._lines: dict[int, tuple[PossibleLead, str]] = {}

    def opening(self) -> str:
        settings, question = self._workspace.settings, self._question
        [text] = guiding([question], public=False)
        lines = [
            f"OWNER is {settings.owner.name}. Today is {settings.today():%a %Y-%m-%d}.",
            f"Write in {settings.language or 'the language of the question'}.",
            "The web is open, for queries in the question's own words." if self._own_words else "",
            f"{question.id} {shorten(text, 600)}",
        ]
        return "\n".join(filter(None, lines))

    def show(self, stretches: Iterable[Stretch], room: int) -> str:
        """Number the sentences that are new, as far as `room` tokens allow."""
        shown = []
        for excerpt, sentences in stretches:
            seen = {text for _, text in self._lines.values() if len(text) > 40}
            seen |= {t for e, t in self._lines.values() if e.stored.ref == excerpt.stored.ref}
            said = [text for text in sentences if text not in seen]
            cost = 50 + estimate_tokens("[000] ".join([*said, excerpt.voice.answering[:200]]))
            if said and cost <= room:
                room -= cost
                shown.append(self._add(excerpt, said))
        return "\n".join(shown) or "Nothing new was found."

    def use_tools(self, step: ResearchStep) -> list[Stretch]:
        """What the step's tools find, with the best of each first."""
        finder, question = self._finder, self._question
        found = [finder.excerpts(question, q[:200]) for q in step.search[:3] if words(q)]
        groups = [self._messages_with(name) for name in step.people[:2] if words(name)]
        queries = [query for query in step.web[:2] if words(query) and self._own_words]
        groups += (self._web.search(query, self._own_words) for query in queries)
        found += (finder.best_of(group, question, question.text, every=True) for group in groups)
        lists = [list(map(around, each[:ITEMS_A_TOOL])) for each in found]
        lists += (self._thread(self._lines[n][0]) for n in step.threads[:2] if n in self._lines)
        return [stretch for rank in zip_longest(*lists) for stretch in rank if stretch]

    def batch(self) -> Batch:
        """All the authors' own sentences that were shown, for the checker."""
        settings = self._workspace.settings
        return Batch(
            owner=settings.owner,
            brief="",
            goal="",
            today=settings.today(),
            passages=tuple(self._passages),
            entries=(self._question,),
            language=settings.language,
        )

    def cited(self, numbers: Sequence[int]) -> list[Evidence]:
        lines = (self._lines[number] for number in numbers if number in self._lines)
        return [excerpt.citing(text) for excerpt, text in lines]

    def is_quoted(self, numbers: Sequence[int]) -> bool:
        return any(self._lines[number][0].quoted for number in numbers if number in self._lines)

    def _add(self, excerpt: PossibleLead, said: list[str]) -> str:
        stored, voice = excerpt.stored, excerpt.voice
        sentences = tuple(Sentence(n, text) for n, text in enumerate(said, len(self._lines) + 1))
        self._lines |= {sentence.number: (excerpt, sentence.text) for sentence in sentences}
        passage = Passage(
            ref=stored.ref,
            item=stored.item,
            trust=excerpt.trust,
            thread=stored.thread,
            sentences=sentences,
        )
        if not excerpt.quoted:
            self._passages.append(passage)
        lines = [
            f"## {shorten(stored.item.title, 120) or 'No title'}",
            header(passage, self._workspace.settings.owner),
            f"Quoted from {shorten(voice.quoted_from, 60)}:" if excerpt.quoted else "",
            *(f"[{sentence.number}] {sentence.text}" for sentence in sentences),
            f"> answering: {shorten(voice.answering, 200)}" if voice.answering else "",
        ]
        return "\n".join(filter(None, lines))

    def _thread(self, shown: PossibleLead) -> list[Stretch]:
        """Each message's best passage, in turn with all the rest, starting at the shown item."""
        question, find = self._question, self._workspace.archive.find
        items = find.in_thread(shown.stored.thread, 40)
        best = self._finder.best_of(items, question, question.text, every=True)
        rest = (
            (replace(excerpt, voice=voice), sentences[start : start + STRETCH])
            for excerpt in (shown, *best)
            for voice in voices_in(excerpt.stored.item)
            for sentences in [split(voice.text[:LONGEST_SHOWN])]
            for start in range(0, len(sentences), STRETCH)
        )
        return [each for pair in zip_longest(map(around, best), rest) for each in pair if each]

    def _messages_with(self, name: str) -> list[Stored]:
        archive, wanted = self._workspace.archive, set(words(name))
        people = People(self._workspace.wiki.read())
        shown = [p for excerpt, _ in self._lines.values() for p in excerpt.stored.item.people]
        for person in (*shown, *archive.people.contacts()):
            if person.address and wanted <= set(words(f"{person.name} {person.address}")):
                addresses = people.aliases(person.address)
                return [stored for a in addresses for stored in archive.find.messages_with(a, 30)]
        return []


def around(excerpt: PossibleLead) -> Stretch:
    sentences = split(excerpt.voice.text[:LONGEST_READ])
    starts = (n for n, sentence in enumerate(sentences) if excerpt.text.startswith(sentence))
    at = max(starts, key=lambda n: len(sentences[n]), default=0)
    return excerpt, sentences[max(0, at - SENTENCES_AROUND) : at + SENTENCES_AROUND + 2]
