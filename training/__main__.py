"""Train the built-in reader, and write its weights into the package.

    pip install -c constraints.txt -e ".[train]"
    python -m training DATA

DATA holds `mail-enron-training/`, `mail-manager/` and `sentences/acts.jsonl`. It takes up to an
hour on one core.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

from openbrain.readers.builtin import clauses
from openbrain.readers.builtin.classifier import WEIGHTS, Classifier
from training import decisions, encoder, examples, mailboxes, stories
from training.mailboxes import SET_ASIDE, Mailbox

OWN = Path(__file__).with_name("data")
EPOCHS = 3
STRIDES = (1, 2)
"""The data is halved in two ways. One training varies by chance, and a mean of four less so."""
TOLD = ("conversations", "hard_conversations")
WORTH = {"mail-manager": 2.0, "conversations": 2.0, "hard_conversations": 0.6}
"""Modern mail is scarce, and is what users bring. The hard cases are rarer in life than here."""
T = TypeVar("T")


@dataclass(frozen=True)
class TrainingSet:
    data: Path
    mail: list[Mailbox]
    told: dict[str, list[str]]

    def half(self, which: int, stride: int) -> "TrainingSet":
        """Every other run of `stride` mailboxes and stories."""

        def kept(whole: list[T]) -> list[T]:
            return [each for place, each in enumerate(whole) if place // stride % 2 == which]

        told = {name: kept(some) for name, some in self.told.items()}
        return TrainingSet(self.data, kept(self.mail), told)


def load(data: Path) -> TrainingSet:
    golds = sorted((data / "mail-enron-training").glob("*/gold.json"))
    folders = [gold.parent for gold in golds if gold.parent.name not in SET_ASIDE]
    mail = [mailboxes.load(folder) for folder in (*folders, data / "mail-manager")]
    return TrainingSet(data, mail, {name: stories.read(OWN / f"{name}.txt") for name in TOLD})


def train_encoder(
    corpus: TrainingSet, folder: Path, start: Sequence[encoder.State] = ()
) -> encoder.State:
    own = [
        *examples.from_list(OWN / "sentences.txt"),
        *examples.from_stories(chain(*corpus.told.values())),
        *examples.from_acts_file(corpus.data / "sentences" / "acts.jsonl"),
    ]
    mail = [example for mailbox in corpus.mail for example in examples.from_mailbox(mailbox)]
    return encoder.train(examples.epochs(mail, own, 1 if start else EPOCHS), folder, start)


def unseen_rows(half: TrainingSet, folder: Path) -> list[decisions.Row]:
    """One half of the mail, as read by the encoder in `folder`, which learnt from the other.

    An encoder is too sure of its own examples, and decisions fitted on those would overrate it.
    """
    for name, told in half.told.items():
        stories.write(told, folder / name)
    rows: list[decisions.Row] = []
    with patch.object(clauses, "classify", cache(Classifier(folder))):
        for mailbox in (*half.mail, *(mailboxes.load(folder / name) for name in half.told)):
            scale = WORTH.get(mailbox.name, 1) / len(STRIDES)
            rows += (r._replace(weight=r.weight * scale) for r in decisions.Replay(mailbox).rows())
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the package's own")
    options = parser.parse_args()
    if not (options.data / "mail-enron-training").is_dir():
        parser.error(f"{options.data} has no folder mail-enron-training")
    corpus = load(options.data)
    states, rows = [], []
    with tempfile.TemporaryDirectory() as work:
        for stride, which in product(STRIDES, (0, 1)):
            folder = Path(work, f"half-{stride}-{which}")
            states.append(train_encoder(corpus.half(which, stride), folder))
            rows += unseen_rows(corpus.half(1 - which, stride), folder)
    train_encoder(corpus, options.out, states)
    fitted = json.dumps(decisions.fit(rows), indent=1, sort_keys=True)
    (options.out / "decisions.json").write_text(f"{fitted}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
