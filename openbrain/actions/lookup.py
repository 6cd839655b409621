"""Finding the one page that a typed name means."""

from collections.abc import Mapping, Sequence

from openbrain.errors import OpenBrainError, UsageError
from openbrain.search.reading import NotFound
from openbrain.text.clean import shorten
from openbrain.text.words import bare_words, fold


class NoSuchName(NotFound):
    def __init__(self, typed: str, listing: str) -> None:
        cause = f"No page is named {shorten(typed, 200)!r}."
        OpenBrainError.__init__(self, cause, f"See `openbrain {listing}`.")
        self.refused = False


def page_named(typed: str, names: Mapping[str, Sequence[str]], listing: str) -> str:
    """Choose among pages, each given with its names: by path, a whole name, words, or their starts.

    Case and accents do not count. `listing` is the command that shows what there is.
    """
    text, wanted = fold(typed.strip()), set(bare_words(typed))
    spelt = {path: [set(bare_words(name)) for name in each] for path, each in names.items()}
    tests = (
        lambda path: text in (fold(path), fold(path)[:-3], *map(fold, names[path][:1])),
        lambda path: text in map(fold, names[path]) or wanted in spelt[path],
        lambda path: any(wanted <= name for name in spelt[path][:1]),
        lambda path: any(wanted <= name for name in spelt[path]),
        lambda path: any(_starts(wanted, name) for name in spelt[path][:1]),
    )
    for test in tests[: 2 if "@" in text else None] if wanted else ():
        if len(found := list(filter(test, names))) == 1:
            return found[0]
        if found:
            choice = shorten(", ".join(f"{names[path][0]} ({path})" for path in found), 300)
            raise UsageError(f"More than one page is named {typed!r}.", f"Choose from {choice}.")
    raise NoSuchName(typed, listing)


def _starts(typed: set[str], name: set[str]) -> bool:
    fitting = all(any(word.startswith(start) for word in name) for start in typed)
    return fitting and len("".join(typed)) > 1
