"""Finds the entries that already say or cite what a proposal does."""

from collections import defaultdict
from collections.abc import Iterator

from openbrain.text.negation import is_negated
from openbrain.text.words import keywords, likeness
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind

_VERBS = keywords("send give provide share email forward deliver submit prepare complete finish")


class EntryIndex:
    """Every entry by its words and its evidence, with `archive/`, which remembers deletions."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._citing = defaultdict[tuple[str, str], list[str]](list)
        self._saying = defaultdict[tuple[str, str], dict[str, str]](dict)
        for entry in draft.entries(archived=True):
            self.note(entry)
            for evidence in entry.evidence:
                self._citing[evidence.ref, evidence.quote].append(entry.id)

    def note(self, entry: Entry) -> None:
        for word in keywords(entry.text):
            self._saying[entry.id[0], word][entry.id] = entry.text

    def citing(self, kind: Kind, evidence: tuple[Evidence, ...]) -> list[Entry]:
        """The entries that cited any of these sentences before this batch."""
        ids = (name for cited in evidence for name in self._citing[cited.ref, cited.quote])
        return [e for name in dict.fromkeys(ids) if (e := self._draft.get(name)) and e.kind is kind]

    def like(self, kind: Kind, text: str, least: float) -> Iterator[Entry]:
        """Entries in much the same words, the closest first."""
        own = keywords(text)
        # Whatever is alike enough shares one of the rarest words, so the common ones are not read.
        rarest = sorted(own, key=lambda word: len(self._saying[kind, word]))
        candidates: dict[str, str] = {}
        for word in rarest[: int(len(own) * (1 - least)) + 1]:
            candidates |= self._saying[kind, word]
        scored = ((likeness(text, other), name) for name, other in candidates.items())
        for _, name in sorted((row for row in scored if row[0] >= least), reverse=True):
            if entry := self._draft.get(name):
                yield entry

    def restating(self, kind: Kind, text: str, least: float) -> Iterator[Entry]:
        return (entry for entry in self.like(kind, text, least) if restates(text, entry.text))


def restates(a: str, b: str) -> bool:
    """True if one says all that the other does: "the Berlin plan" is not "the Munich plan"."""
    ours, theirs = keywords(a) - _VERBS, keywords(b) - _VERBS
    return (ours <= theirs or theirs <= ours) and is_negated(a) == is_negated(b)
