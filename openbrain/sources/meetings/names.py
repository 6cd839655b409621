"""What the label before a spoken turn says about its speaker."""

import re

from openbrain.text.clean import one_line
from openbrain.text.words import STOP_WORDS, words

_ASIDE = re.compile(r" ?\([^()]*\)| ?\[[^\[\]]*\]| [|/@–-] .*")
_NAMELESS = re.compile(
    r"(?:(?:unknown|unidentified|unnamed|anonymous|other|remote|zoom|call-in) ?)?(?:speaker"
    r"|participant|guest|user|caller|person|voice|attendee|spk|s|sprecher(?:in)?|intervenant"
    r"|locuteur|orador|hablante|falante|relatore|spreker|話者|スピーカー|화자|참석자|说话人|发言人)?"
    r"[ _#-]*(?:\d+|\b[a-z]|\b(?:one|two|three|four|five))?|them|they|others?|host|moderator"
    r"|interview(?:er|ee)|audience|everyone|all|system(?: audio)?|speakers?|multiple speakers"
    r"|assistant|chatgpt|claude|.*\b(?:room|boardroom|iphone|ipad|notetaker|presentation)\b.*",
    re.I,
)
_FIELDS = frozenset(
    """absent action actions agenda answer apologies attendees author cc chair con cons context date
    decision decisions description done due duration example from goal goals guests idea important
    invited issue item items link location meeting next note notes outcome owner participants place
    plan present priority pro problem project pros ps q question reason recording result risk
    solution source status step steps subject summary tags task time title to todo topic transcript
    type update warning what when where who why monday tuesday wednesday thursday friday saturday
    sunday january february march september october november december""".split()  # noqa: SIM905
)
_PARTICLES = frozenset("al bin da de del della der di du el la le van von y speaker user".split())  # noqa: SIM905
_SELF = (["me"], ["you"], ["myself"], ["microphone"], ["ich"], ["moi"], ["yo"], ["나"], ["自分"])
_TITLE = re.compile(r"^(?:Dr|Prof|Mr|Mrs|Ms)\.? |,? (?:PhD|Ph\.D\.|MD|MBA|CPA|Esq\.?)$")


def is_owners_label(speaker: str, owner_name: str) -> bool:
    """Whether a speaker is the owner: as "Me", by full name, or by first name and an initial."""
    said, name = words(speaker), words(owner_name)
    short = (name[:1], name[:1] + name[-1:], name[:1] + [word[0] for word in name[-1:]])
    longer = len(name) > 1 and said[:1] + said[-1:] == name
    return said in _SELF or (
        bool(said) and (sorted(said) == sorted(name) or said in short or longer)
    )


def is_label(text: str) -> bool:
    """Whether it plainly stands for a speaker, unlike "Date" or half a sentence."""
    parts = _ASIDE.sub("", text).replace(",", " ").split()
    if not 0 < len(parts) <= 5 or not _FIELDS.isdisjoint(words(" ".join(parts))):
        return False
    return len(parts) == 1 or not any(p.islower() and p not in _PARTICLES for p in parts)


def may_be_label(text: str) -> bool:
    """Whether it could be a name as somebody typed it, such as "tom okafor" or "Eve March"."""
    said = words(_ASIDE.sub("", text))
    if _NAMELESS.fullmatch(text):
        return True
    return 1 < len(said) <= 4 and STOP_WORDS.isdisjoint(said[1:]) and said[-1] != "title"


def speaker_name(label: str) -> str:
    """The name as "First Last", without title, pronouns or firm. Empty for "Speaker 2"."""
    name = _TITLE.sub("", one_line(_ASIDE.sub("", label)))
    if _NAMELESS.fullmatch(name) or not any(map(str.isalpha, name)):
        return ""
    last, comma, first = name.partition(", ")
    name = f"{first} {last}" if comma else name
    return name.title() if (name.islower() or name.isupper()) and " " in name else name
