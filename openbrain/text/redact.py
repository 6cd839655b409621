"""Taking secrets out of text before a model or the wiki sees it."""

import re
from collections.abc import Callable
from functools import cache

REDACTED = "[redacted]"

_PRIVATE_KEY = (
    r"(?P<secret>-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?s:.){0,16000}?(?:-----END [A-Z ]{0,32}-----|(?=-----BEGIN))|(?:\s+[\w+/=]{16,})*))"
)
_VENDOR_KEY = (
    r"(?<![\w-])(?P<secret>(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|hf_"
    r"|xox[a-z]-|xapp-|AIza|GOCSPX-|ya29\.|npm_|pypi-|tvly-|ntn_|secret_|lsv2_|gsk_|xai-|SG\."
    r"|[AI]Q\.|nvapi-|pplx-|lin_api_|shpat_|dop_v1_|1//0)"
    r"[\w-]{16,}(?:\.[\w-]{16,})*|A[KS]IA[A-Z0-9]{16}\b|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})"
)
_AUTHORIZATION = r"\b(?:Bearer|(?i:authorization): (?:Basic|[Tt]oken)) (?P<secret>[\w.~+/=-]{12,})"
_URL_PASSWORD = r"://[^\s/:@]{0,100}:(?P<secret>[^\s/@]{1,200})@"
_URL_PARAMETER = (
    r"(?i)[?&#;](?:[\w-]{0,20}(?:token|secret|password|signature|api_?key|credential)"
    r"|key|sig|otp|pwd|auth|jwt|magic|(?:oob|auth_?|reset_?)?code)=(?P<secret>[\w.~%+/=-]{7,}[\w=])"
)
_URL_PATH = (
    r"(?i)/(?:[a-z_-]{0,20}(?:reset|magic|verif|confirm|activat|log-?in|sign[_-]?in|invit)"
    r"[a-z_-]{0,20}|auth|token|services/T\w{8,12}|webhooks)"
    r"/(?:[\w-]{1,20}/){0,2}(?P<secret>[\w=%-]{16,})"
)
_WHOSE = r"(?: ?\([^()\n]{1,40}\)(?= ?[:=]| is\b))?"
_LABEL_END = rf"[\"'*`]{{0,2}}(?P<of> (?:for|to|on|of)(?: [\w.@'-]{{1,40}}){{1,4}}?)?{_WHOSE}"
_PASSWORD_LABEL = (
    r"(?i)(?<![a-z])(?:pass ?(?:word|phrase|code)|passwd|passwort|pwd?|mot de passe|contraseña)"
)
_VALUE = r"(?P<secret>\"[^\"\n]{1,100}\"|'[^'\n]{1,100}'|\S{0,200}[^\s.,;)])"
_FILLER = r"(?: (?:now|also|still|just|simply|always|currently|again|too|either)){0,2}"
_PASSWORD_FIELD = (
    rf"{_PASSWORD_LABEL}{_LABEL_END} ?[:=]\**[ \t]{{0,20}}"
    r"(?P<secret>\S{1,200}(?: [a-z]{2,12}){0,5})(?=[ \t]{0,20}\r?$)"
)
_PASSWORD_IN_PROSE = (
    rf"{_PASSWORD_LABEL}(?:{_LABEL_END}"
    rf"(?: ?[:=]\**| (?:(?:has been \w+|is \w+) to|is|was|ist|est|es|to){_FILLER}:?))?"
    rf"(?:\s{{1,20}}|(?<=[:=])){_VALUE}"
)
_PASSWORD_LATER = (
    rf"{_PASSWORD_LABEL} (?:[^\n.!?]|\.(?=\w)){{1,80}}?[\n.]? ?"
    r"\b(?:(?:it|which|the new one) is(?: now)?|is now|(?:changed|reset|set) to)"
    rf"(?::\s{{0,20}}|\s{{1,20}}){_VALUE}"
)
_BARE_ANSWER = (
    r"\A(?:\s{0,20}\S{1,40}(?=\s)){0,8}?\s{0,20}(?<!\S)"
    r"(?P<secret>(?=\S{0,40}\d)(?=\S{0,40}[A-Za-z]{3})[^\s./:]{6,40})\.?[ \t]{0,20}\r?$"
)
_ASKS_FOR_PASSWORD = re.compile(
    r"(?i)\b(?:send|mail|give|tell|need|what(?:'s| is))\b[^.?!]{0,60}\bpass ?(?:word|phrase|code)"
)
_KEY_FIELD = (
    r"(?i)(?<![a-z])(?:(?:api|access|secret|private|licen[sc]e|recovery)[ _-]?key|token|secret)"
    rf"{_LABEL_END}(?: ?[:=]| is:?)\s{{0,20}}[\"'`]?(?P<secret>[\w.~+/=-]{{11,}}[\w=])"
)
_CODE_NAME = (
    r"(?:(?:verification|security|log-?in|sign[- ]?in|one[- ]time|access"
    r"|auth(?:entication|orization)?|2fa|mfa|two-factor|reset|recovery|backup|door|gate|alarm|your"
    r"|this|following|participant|host|leader|moderator|conference) (?:code|pin)"
    r"|pass ?code|one[- ]time password|otp|pin|cv[vc]"
    r"|(?:bestätigungs|sicherheits)code|code de vérification|código de verificación)"
)
_CODE = (
    r"(?P<secret>\d{3}[ -]\d{3}|(?:G-)?\d{3,10}"
    r"|(?-i:(?=[A-Z-]{0,8}\d)[A-Z\d]{3,4}-?[A-Z\d]{3,4}))"
    r"(?![\w-]|[.,:/]\d)"
)
_CODE_AFTER_NAME = (
    rf"(?i)\b{_CODE_NAME}(?: (?:for|to)(?: [a-z.'-]{{1,30}}){{1,6}}?(?= is|:))?{_WHOSE}"
    rf"(?: is| ist| lautet| est| es| below)?(?: [-–#])?[\s:=*`]{{1,20}}{_CODE}"
)
_CODE_BEFORE_NAME = (
    rf"(?i)(?<![\w-]){_CODE}(?= is your (?:[\w-]{{1,30}} ){{0,3}}(?:code|pin|otp|passcode)\b)"
)
_CODE_TO_ENTER = (
    rf"(?i)(?:^|\b(?:use|enter|type|code):?\s){_CODE}(?= to (?:verify|sign in|log in)\b)"
)
_CARD = (
    r"(?<![\w#/=.-])(?P<secret>(?:4\d|5[1-5]|2[2-7]|6[025]|35)\d\d([ -]?)\d{4}\2\d{4}\2\d{4}"
    r"|3[47]\d\d([ -]?)\d{6}\3\d{5})(?![\w-])"
)
_OTHER_NUMBER = re.compile(r"(?i)\b(?:order|tracking|invoice|reference|id)\b[^\d\n]{0,14}$")
_CLAUSE_END = re.compile(r"[.,;)\r\n]|$| (?:and\b|[(/|–—-])")
_CHANGED = re.compile(r"(?i)\b(?:changed?|changing|(?:re)?set|updated?)\b[^.!?]*$")
_ACCOUNT_NAME_END = re.compile(r"\s{1,20}(?:has been|was|will|expires|and it|is now)\b")
_NO_PASSWORD = re.compile(
    r"(?i)(?:\w+ed|none|same|n/a|reset|yes|no|string|str|wrong|(?:in)?correct|(?:in)?valid"
    r"|weak|strong|easy|hard|short|long|simple|important|mandatory|necessary|gone|lost|forgotten"
    r"|missing|empty|blank|below|above|fine|right|safe|secure|different|new|old|case-sensitive"
    r"|quick|fast|optional|set|known|unknown|working|here|there|https?:.*"
    r"|(?:the|see|same|your|in|as) .*)[.!?]?"
)


def redact(text: str) -> str:
    """`text` with each key, token, password, one-time code and card number replaced."""
    lowered = text.lower()
    for source, is_secret, cues in _RULES:
        if not any(cue in lowered for cue in cues):
            continue
        pattern = _compiled(source)
        pieces, start, at = [], 0, 0
        while match := pattern.search(text, at):
            at = match.start() + 1  # a match that is no secret may hold the label of one
            if REDACTED not in match["secret"] and is_secret(match):
                pieces += [text[start : match.start("secret")], REDACTED]
                start = at = match.end("secret")
        text = "".join(pieces) + text[start:]
    return text


def _always(match: re.Match[str]) -> bool:
    return True


def _looks_random(match: re.Match[str]) -> bool:
    """Unlike words joined by hyphens, a key has a long run with a digit or changes of case."""
    runs = re.findall(r"[A-Za-z0-9]{4,}", match["secret"])
    return any(re.search(r"\d[A-Za-z]|[A-Za-z]\d|\d{8}|[a-z][A-Z]{2}", run) for run in runs)


def _is_filled_in(match: re.Match[str]) -> bool:
    return not _NO_PASSWORD.fullmatch(match["secret"])


def _is_no_word(match: re.Match[str]) -> bool:
    """In "the password is wrong", the last word is prose."""
    value = match["secret"]
    odd = re.search(r"^[\"'`“]|\d|\w[!@#$%^&*_+]+\w|[a-z][A-Z]", value)
    stated = match[0].removesuffix(value).rstrip().endswith((" is", ":", "="))
    last = value.endswith("]") or _CLAUSE_END.match(match.string, match.end())
    return len(value) >= 4 and bool(odd or (stated and last)) and _is_filled_in(match)


def _is_password_in_prose(match: re.Match[str]) -> bool:
    """Not whom it is sent to, nor the account in "the password for login:ann4 has been reset"."""
    if match["of"] and _ACCOUNT_NAME_END.match(match.string, match.end()):
        return False
    label = match[0].removesuffix(match["secret"]).rstrip()
    sentence = match.string[max(0, match.start() - 40) : match.start()] + label
    return _is_no_word(match) and not (label.endswith(" to") and not _CHANGED.search(sentence))


def _is_new_password(match: re.Match[str]) -> bool:
    """So far from its label, it must look like one: in "it is now mandatory", that is prose."""
    value = match["secret"]
    unlike_words = re.search(r"^[\"'`“]|\d{5}|[A-Za-z]\d|\w[!#$%^&*_+]+\w", value)
    return len(value) >= 4 and bool(unlike_words) and _is_filled_in(match)


def _answers_a_request(match: re.Match[str]) -> bool:
    """A reply of a few words, above a quoted request for a password, needs no label."""
    return bool(_ASKS_FOR_PASSWORD.search(match.string, match.end(), match.end() + 2000))


def _is_card(match: re.Match[str]) -> bool:
    digits = [int(digit) for digit in reversed(match["secret"]) if digit.isdigit()]
    luhn = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    before = match.string[max(0, match.start() - 30) : match.start()]
    return luhn % 10 == 0 and ("card" in before.lower() or not _OTHER_NUMBER.search(before))


@cache
def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(source, re.MULTILINE)


_PASSWORD_CUES = ("pass", "pw", "contraseña")
_RULES: list[tuple[str, Callable[[re.Match[str]], bool], tuple[str, ...]]] = [
    (_PRIVATE_KEY, _always, ("-----begin",)),
    (_VENDOR_KEY, _looks_random, ("",)),
    (_AUTHORIZATION, _looks_random, ("bearer", "authorization")),
    (_URL_PASSWORD, _always, ("://",)),
    (_URL_PARAMETER, _looks_random, ("=",)),
    (_URL_PATH, _looks_random, ("/",)),
    (_CARD, _is_card, ("",)),
    (_CODE_AFTER_NAME, _always, ("code", "código", "pin", "otp", "cv", "password")),
    (_CODE_BEFORE_NAME, _always, (" is your ",)),
    (_CODE_TO_ENTER, _always, (" to verify", " to sign", " to log")),
    (_PASSWORD_FIELD, _is_filled_in, _PASSWORD_CUES),
    (_PASSWORD_LATER, _is_new_password, _PASSWORD_CUES),
    (_PASSWORD_IN_PROSE, _is_password_in_prose, _PASSWORD_CUES),
    (_BARE_ANSWER, _answers_a_request, ("pass",)),
    (_KEY_FIELD, _looks_random, ("key", "token", "secret")),
]
"""A pattern, the test of its match, and the words of which a match holds one.

Without any of those the pattern is neither compiled nor tried, which most texts spare.
"""
