"""Whether a line that a model wrote says only what its evidence says."""

import re

from openbrain.text.calendar_words import MONTHS, WEEKDAYS
from openbrain.text.language import Language, named, written_in
from openbrain.text.words import STOP_WORDS, fold, keywords, stem, words

LEAST_SUPPORT = 1 / 3
"""The share of a line's keywords that must stand in the evidence."""
ROOT = 5
"""Only English is stemmed. In other languages, words that share so many first letters are one."""

_NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
_CURRENCY = r"[$€£¥₹]|\b(?:usd|eur|gbp|chf|dollars?|euros?|pounds?)\b"
_AMOUNT = re.compile(
    rf"(?:{_CURRENCY}) ?({_NUMBER.pattern})|(?<![\d,.])({_NUMBER.pattern})k? ?(?:{_CURRENCY})", re.I
)
_ADDRESS = re.compile(
    r"(?<![\w.@-])[\w.-]+(?:@[\w.-]*\w|\.(?:com|net|org|io|example)\b)|https?://\S*\w"
)
_WORD = re.compile(r"[^\W_]+")
_SPELLED = words("two three four five six seven eight nine ten eleven twelve")
_SMALL = {word: value for value, word in enumerate(_SPELLED, start=2)}
_EXACT = frozenset(
    """thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty
    seventy eighty ninety hundred thousand million billion monday tuesday wednesday thursday friday
    saturday sunday january february april june july august september october november
    december""".split()  # noqa: SIM905
)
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


def unsupported(text: str, evidence: str, *, language: str = "", freely: bool = False) -> str:
    """Why `text` is not borne out by `evidence`, or nothing if it is.

    A line written `freely`, or translated into `language`, may choose its own ordinary words.
    """
    source = written_in(evidence)
    target = named(language) if language else source
    english = source is target is Language.ENGLISH
    if language and not english:
        evidence += f"\n{_days_translated(evidence)}"
    known, stems, folded = set(words(evidence)), keywords(evidence), fold(evidence)
    numbers = _numbers(evidence)
    missing = [
        *(found for found in _ADDRESS.findall(text) if fold(found) not in folded),
        *sorted(_amounts(text) - _amounts(evidence)),
        *sorted(_numbers(text) - numbers),
        *(
            word
            for word in words(text)
            if word in _EXACT and word not in known and word[:3] not in known
        ),
        *(name for name in _names(text, target) if not keywords(name) <= stems),
    ]
    if missing:
        return f'"{missing[0]}" is not in the cited item'
    worded = {word for word in keywords(text) if not word.isdigit()}
    # A common verb counts where the evidence has it, and is excused where it has not.
    own = worded - (_OPENERS - stems) or (set() if _numbers(text) else worded)
    if not english:
        own, stems = {word[:ROOT] for word in own}, frozenset(word[:ROOT] for word in stems)
    translated = language and not english
    if not (freely or translated) and len(own & stems) < len(own) * LEAST_SUPPORT:
        return "too few of its words are in the cited item"
    return ""


def _days_translated(text: str) -> str:
    """Every spelling of the months and weekdays in `text`. Short forms are often other words."""
    said = {word for word in _WORD.findall(text.lower()) if len(word) > 3 or word == "mai"}
    return " ".join(
        name
        for names in (MONTHS, WEEKDAYS)
        for number in {names[word] for word in said & names.keys()}
        for name in names
        if names[name] == number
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


def _numbers(text: str) -> set[str]:
    spelled = {str(_SMALL[word]) for word in words(text) if word in _SMALL}
    return spelled | {_plain(number) for number in _NUMBER.findall(text)}


def _amounts(text: str) -> set[str]:
    return {_plain(before or after) for before, after in _AMOUNT.findall(text)}


def _plain(number: str) -> str:
    """1,200.00 and 1200 are one number."""
    whole = re.sub(r"[,.](?=\d{3}(?!\d))", "", re.sub(r"[,.]00$", "", number))
    return whole.replace(",", ".").lstrip("0") or "0"
