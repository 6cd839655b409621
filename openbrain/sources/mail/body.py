"""Sorting a message's text into its author's own words and all the rest."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from openbrain.config.settings import Owner
from openbrain.sources.item import Person
from openbrain.sources.mail.genres import personal_lines
from openbrain.sources.mail.history import split_history
from openbrain.sources.mail.mime import MailContent
from openbrain.sources.mail.parts import attachment_heading
from openbrain.sources.mail.signatures import split_signature
from openbrain.text.clean import printable

_BLANK_LINES = re.compile(r"\n{3,}")
_MAX_ANSWERS = 50


class MailWords(NamedTuple):
    text: str
    signature: str
    history: str
    quoted: str
    """The signature, the history, the attached messages and the other attachments, in order."""
    answers: tuple[tuple[int, int], ...]
    is_form: bool
    """Whether it is an invitation in which only the calendar speaks."""


def split_words(content: MailContent, author: Person, owner: Owner) -> MailWords:
    own, history = split_history(_without_armour(printable(content.body)))
    kept, signature = split_signature(own, author)
    is_form = False
    if content.is_invitation:
        personal, form = personal_lines(kept, owner)
        if not (is_form := not personal):
            kept, signature = personal, [*signature, "", *form]
    attached = [f"{attachment_heading(name)}\n{text}" for name, text in content.texts]
    enclosed = printable("\n\n".join([*content.enclosed, *attached]))
    text, quoted = _tidy(kept), _tidy([*signature, "", *history, "", *enclosed.split("\n")])
    answers = _answers(own, history, text, quoted)
    return MailWords(text, _tidy(signature), _tidy(history), quoted, answers, is_form)


def _without_armour(body: str) -> str:
    """The text inside an inline PGP signature (RFC 4880, section 7), which is not checked."""
    if not body.lstrip().startswith("-----BEGIN PGP SIGNED MESSAGE-----"):
        return body
    text, _, signature = body.lstrip().partition("\n\n")[2].partition("\n-----BEGIN PGP SIGNATURE")
    return text.replace("\n- ", "\n") + signature.partition("-----END PGP SIGNATURE-----")[2]


def _answers(
    own: list[str], history: list[str], text: str, quoted: str
) -> tuple[tuple[int, int], ...]:
    """Pair each paragraph that follows a `>` quotation with it, by their numbers."""
    lines = [(mine, theirs) for mine, theirs in zip(own, history, strict=True) if mine or theirs]
    lines = [pair for pair in lines if "".join(pair).strip()]
    runs = [list(run) for _, run in groupby(lines, key=lambda pair: bool(pair[0]))]
    paragraphs, quotes = text.split("\n\n"), quoted.split("\n\n")
    pairs: list[tuple[int, int]] = []
    answer = quote = -1
    for above, below in list(pairwise(runs))[: 2 * _MAX_ANSWERS]:
        first, last = _tidy([below[0][0]]), _tidy([above[-1][1]])
        if not last.startswith(">"):
            continue
        later = range(answer + 1, len(paragraphs)), range(quote + 1, len(quotes))
        answer = next((n for n in later[0] if paragraphs[n].lstrip().startswith(first)), -1)
        quote = next((n for n in later[1] if quotes[n].endswith(last)), -1)
        if answer < 0 or quote < 0:
            break
        pairs.append((answer, quote))
    return tuple(pairs)


def _tidy(lines: list[str]) -> str:
    text = "\n".join(line.replace("\xa0", " ").rstrip() for line in lines)
    return _BLANK_LINES.sub("\n\n", text).strip()
