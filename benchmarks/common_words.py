"""Write `openbrain/views/common_words.txt`: the stems that any office writes in lower case.

python -m benchmarks.common_words ../shared/data/mail-enron-training
"""

import re
import sys
from collections import Counter
from pathlib import Path
from textwrap import fill

from openbrain.text.words import STOP_WORDS, stem

HELD_OUT = ("corman-s", "germany-c", "heard-m", "kitchen-l", "sager-e", "watson-k")
LEAST_MAILBOXES = 8
TARGET = Path(__file__).parents[1] / "openbrain" / "views" / "common_words.txt"
HEADING = """\
# Stems found in lower case in at least 8 of 22 mailboxes of the Enron corpus, a public record with
# no licence of its own. Written by benchmarks/common_words.py.
"""

_WORD = re.compile(r"(?<= )[a-z]{3,20}(?=[ ,]|\. )")


def stems_in(mailbox: Path) -> set[str]:
    bodies = (file.read_text("latin-1").partition("\n\n")[2] for file in mailbox.rglob("*.eml"))
    return {stem(word) for body in bodies for word in set(_WORD.findall(body[:20000])) - STOP_WORDS}


def main(folder: Path) -> None:
    mailboxes = [each for each in folder.iterdir() if each.is_dir() and each.name not in HELD_OUT]
    counts = Counter(word for mailbox in mailboxes for word in stems_in(mailbox))
    common = sorted(word for word, count in counts.items() if count >= LEAST_MAILBOXES)
    TARGET.write_text(f"{HEADING}{fill(' '.join(common), 100)}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
