"""Whether a line that a model wrote says only what its evidence says."""

import re

from openbrain.checker.figures import has_figure, missing_figures, other_spellings
from openbrain.text.language import Language, named, written_in
from openbrain.text.words import STOP_WORDS, fold, keywords, stem

LEAST_SUPPORT = 1 / 3
"""The share of a line's keywords that must stand in the evidence."""
ROOT = 5
"""Only English is stemmed. In other languages, words that share so many first letters are one."""

_ADDRESS = re.compile(
    r"(?<![\w.@-])[\w.-]+(?:@[\w.-]*\w|\.(?:com|net|org|io|example)\b)|https?://\S*\w"
)
_SUM = re.compile(r"[$€£¥₹] ?\d")
_WORD = re.compile(r"[^\W_]+")
_AS_A_NAME = re.compile(r"\w+(?:['’]s| (?:will|is|has|owes|needs|wants|and))\b")
# A capital at the start of a sentence hides whether the word is a name. These are not.
_OPENERS = keywords(
    """accept add agree agreed answer apply appointment approve arrange arrive ask attend became
    bill book bring build buy call cancel change check choose chose circulate clarify close
    collect comment complete confirm contact cover create deadline decide decision deliver
    determine discuss draft drop due email expect explain file fill find finish fix flight
    follow forward gave give go hand handle help hire hold hotel inform introduce investigate
    invite invoice join keep know lead learn leave left like live look made mail make mark
    meet message move need new next note notify offer order organise organize owe owner pay
    payment pick plan prefer prepare present print process produce promise propose provide
    publish purchase put rate reach read receive record redo refund register remind remove
    renew renewal rent repair replace reply report request research reserve resolve respond
    return review revise rework rewrite run say scan schedule send sent set settle several
    share ship show sign sort speak start study submit summarise summarize supply support take
    talk tell test took track train transfer travel trip update upload use verify visit wait
    want went work write yes

    according across against along although among around based between currently despite
    during each either every including instead later meanwhile near pending per regarding
    since still unless upon usually via whether within without"""
)


def unsupported(
    text: str, evidence: str, *, language: str = "", freely: bool = False, action: bool = False
) -> str:
    """Why `text` is not borne out by `evidence`, or nothing if it is.

    A line written `freely`, or translated into `language`, may choose its own ordinary words.
    An `action` starts with a verb, which may be any.
    """
    source = written_in(evidence)
    target = named(language) if language else source
    english = source is target is Language.ENGLISH
    translated = bool(language) and not english
    folded = fold(evidence)
    evidence += f"\n{other_spellings(evidence, translated=translated)}"
    stems = keywords(evidence)
    first = _WORD.match(text)
    verb = first[0] if first and action and not _AS_A_NAME.match(text) else ""
    verb = verb if verb[1:].islower() else ""
    missing = [
        *(found for found in _ADDRESS.findall(text) if fold(found) not in folded),
        *missing_figures(text, evidence),
        *(name for name in _names(text, target) if name != verb and not _has_name(name, stems)),
    ]
    if missing:
        return f'"{missing[0]}" is not in the cited item'
    worded = {word for word in keywords(text) if not word[0].isdigit()}
    # A common verb counts where the evidence has it, and is excused where it has not.
    excused = (_OPENERS | keywords(verb)) - stems
    own = worded - excused or (set() if has_figure(text) else worded)
    if not english:
        own, stems = {word[:ROOT] for word in own}, frozenset(word[:ROOT] for word in stems)
    sums = len(_SUM.findall(text))  # each was found above, and tells as much as a word
    if not (freely or translated) and len(own & stems) + sums < (len(own) + sums) * LEAST_SUPPORT:
        return "too few of its words are in the cited item"
    return ""


def telling_words(text: str) -> frozenset[str]:
    """The keywords of a line, without the verbs that any line might start with."""
    return keywords(text) - _OPENERS


def _has_name(name: str, stems: frozenset[str]) -> bool:
    """True also for a name that is only run into a mail address, as Nemec is into gnemec."""
    if re.fullmatch(r"(?i)[a-z]|[qh][1-4]|[ap]m|mm", name):
        return True  # an initial, or a unit whose number is checked as a figure
    if re.fullmatch(r"[A-Z]{2,}s?", name):
        short = fold(name.removesuffix("s"))  # the stemmer leaves the plural of "RSVP" alone
        if not stems.isdisjoint((short, f"{short}s")):
            return True
    return keywords(name) <= stems or (
        len(name) > 4 and any(stem(fold(name)) == word[1:] for word in stems)
    )


def _names(text: str, language: Language) -> list[str]:
    """The words whose capital marks them as names."""
    found, last_end = [], -2
    for match in _WORD.finditer(text):
        word = match[0]
        if not word[0].isupper() or fold(word) in STOP_WORDS or fold(word) == "owner":
            continue
        opening = text[: match.start()].rstrip()[-1:] in ("", ".", "?", "!", ":")
        if opening and (language is not Language.ENGLISH or stem(fold(word)) in _OPENERS):
            continue
        # German gives every noun a capital, so only two in a row are taken for a name.
        if language is not Language.GERMAN or match.start() == last_end + 1:
            found.append(word)
        last_end = match.end()
    return found
