"""What the index holds, and how its text is cut into chunks and terms."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec import Struct, structs

from openbrain.text.clean import one_line, shorten
from openbrain.text.digest import digest
from openbrain.text.markup import unmarked
from openbrain.text.words import STOP_WORDS, fold, stem, words

CHUNK = 250
"""Characters. Short chunks keep a small encoder's vectors sharp."""
ENCODED_CHUNKS = 1000
"""Past these, a document is found by keywords alone."""
QUERY_TERMS = 64

_HEADING = 80
_LONGEST_TERM = 40
_SENTENCE_END = re.compile(r"(?<=[.!?;]) |(?<=[。！？])")
_PART = re.compile(rf"\S.{{0,{CHUNK}}}(?= |$)|\S{{1,{CHUNK}}}")
_MARKED_SCRIPT = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+)"  # Thai, Lao, Burmese and Khmer
    "|([\u0900-\u0963\u0966-\u0dff]+)"  # the scripts of India and Sri Lanka
)
_POINTS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u064b-\u0652]")
"""The vowel points that Hebrew and Arabic may write or leave out."""
_WORDLIKE = re.compile(r"[^\W_]")


class Document(Struct, frozen=True, kw_only=True, array_like=True):
    ref: str
    text: str
    title: str = ""
    path: str = ""
    author: str = ""
    context: str = ""
    """What it answers or forwards. It is encoded, but counts for less than its own words."""
    extra: str = ""
    """Found by keywords alone, since all quoted history would cost the encoder most of its time."""
    unshown: str = ""
    """Like `extra`, but never a snippet: a list of recipients says nothing about a mail."""
    facets: tuple[str, ...] = ()
    """Exact values to filter by, such as `source:work`."""
    day: date | None = None
    weight: float = 1.0
    """Scales the score."""
    whole: str = ""
    """The same for the parts of one text, such as a meeting's notes and each of its turns."""

    def chunks(self, joint: str = " ") -> tuple[list[str], int]:
        """Every chunk, and how many of the first ones are of `text`. `joint` parts its lines."""
        own = list(_packed(self.text, joint)) or [one_line(self.title)]
        others = (self.context, self.extra, self.unshown)
        return [*own, *(chunk for text in others for chunk in _packed(text, joint))], len(own)

    def passages(self) -> list[str]:
        """What the encoder reads."""
        chunks, own = self.chunks()
        title = one_line(self.title)[:_HEADING].removesuffix("…")
        first = chunks[0] if title in chunks[0] else f"{title}\n{chunks[0]}"
        encoded = own + sum(1 for _ in _packed(self.context))
        return [first or ".", *chunks[1 : min(encoded, ENCODED_CHUNKS)]]

    def snippet(self, chunk: int) -> str:
        """A chunk, or the first in place of an unshown one, and what follows if it is short."""
        chunks, own = structs.replace(self, unshown="").chunks("\n")
        chunk = chunk if chunk < len(chunks) else 0
        text = one_line(unmarked(chunks[chunk]))
        if len(text) < CHUNK // 2 and chunk + 1 < own:
            text = shorten(f"{text} {unmarked(chunks[chunk + 1])}", CHUNK)
        return text

    def head(self) -> set[str]:
        """The terms that hold for the whole document, a short opening line's among them."""
        opening = self.text.lstrip().partition("\n")[0]
        heading = opening if len(opening) <= _HEADING else ""
        return terms(f"{self.title}\n{self.author}\n{heading}") | set(map(facet_term, self.facets))


def tokens(text: str) -> list[str]:
    """As `words`, and also for the scripts that write vowels as marks or leave out spaces."""
    if text.isascii():
        return words(text)
    plain, *parts = _MARKED_SCRIPT.split(_POINTS.sub("", text))
    found = words(plain)
    for unspaced, spaced, plain in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        run = fold(unspaced or spaced)
        pairs = (run[at : at + 2] for at in range(max(1, len(run) - 1)))
        found += [*(pairs if unspaced else [run]), *words(plain)]
    return found


def terms(text: str) -> set[str]:
    """The stems in `text`. Each CJK character counts too, since one can be a whole word."""
    found = set(tokens(text))
    singles = {char for word in found if _is_cjk(word) for char in word}
    return {term(word) for word in found} | singles


def query_terms(query: str) -> list[str]:
    """The terms to look up. Stop words count only in a query that has nothing else."""
    found = tokens(query)
    telling = [word for word in found if word not in STOP_WORDS] or found
    return list(dict.fromkeys(map(term, telling)))[:QUERY_TERMS]


def term(word: str) -> str:
    return stem(word[:_LONGEST_TERM])


def facet_term(facet: str) -> str:
    """A token that no word can be."""
    return f"§{digest(fold(facet))}"


def _is_cjk(word: str) -> bool:
    return "\u3040" <= word[0] <= "\ud7af"


def _packed(text: str, joint: str = " ") -> Iterator[str]:
    chunk = ""
    for piece in _pieces(text):
        if chunk and len(chunk) + len(piece) >= CHUNK:
            yield chunk
            chunk = ""
        chunk = f"{chunk}{joint}{piece}" if chunk else piece
    if chunk:
        yield chunk


def _pieces(text: str) -> Iterator[str]:
    """Lines, or the sentences of a long line, or the parts of a long sentence."""
    for line in map(one_line, filter(_WORDLIKE.search, text.splitlines())):
        for sentence in [line] if len(line) <= 2 * CHUNK else _SENTENCE_END.split(line):
            if len(sentence) > 2 * CHUNK:
                yield from _PART.findall(sentence)
            elif sentence:
                yield sentence
