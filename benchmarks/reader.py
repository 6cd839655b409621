"""The built-in reader's speed, and how its sentence rules compare with people's labels.

    python -m benchmarks.reader DATA

DATA holds `sentences/bc3.jsonl`, `sentences/parakweet.jsonl` and mailboxes with a `gold.json`.
Both sentence sets mark more than commitments (any suggestion counts), so recall on them is low by
design. The figure to watch is precision.
"""

import argparse
import json
import time
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.readers.builtin import BuiltinReader, acts
from openbrain.readers.builtin.english import plain
from openbrain.sources.item import Item, Origin
from openbrain.sources.mail.message import parse_message
from openbrain.text.sentences import split


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def agreement(name: str, labelled: list[tuple[str, bool]], *, promise: bool) -> None:
    hits = [
        label
        for text, label in labelled
        if any(a.promise is promise and a.weight >= acts.CLEAR for a in acts.find(plain(text)))
    ]
    precision, recall = sum(hits) / len(hits), sum(hits) / sum(label for _, label in labelled)
    print(f"{name}: precision {precision:.2f}, recall {recall:.2f}, {len(hits)} found")


def passages(folder: Path, names: list[str], owner: Owner) -> Iterator[Passage]:
    numbers = count(1)
    parsed = (
        parse_message((folder / n).read_bytes(), owner=owner, sent=None, where=n) for n in names
    )
    items = sorted((item for item in parsed if isinstance(item, Item)), key=lambda item: item.at)
    for thread, item in enumerate(items):
        trust = Trust.OWNER if item.origin is Origin.OWNER else Trust.KNOWN
        sentences = tuple(Sentence(next(numbers), text) for text in split(item.text))
        yield Passage(ref=item.key, item=item, trust=trust, thread=thread, sentences=sentences)


def speed(gold: Path) -> None:
    mailbox = json.loads(gold.read_text(encoding="utf-8"))
    owner = Owner(name=mailbox["owner"]["name"], emails=tuple(mailbox["owner"]["emails"]))
    mails = tuple(passages(gold.parent, mailbox["messages"], owner))
    batch = Batch(owner=owner, brief="", goal="", today=date.max, passages=mails)
    start = time.process_time()
    BuiltinReader().read(batch)
    print(f"{gold.parent.name}: {(time.process_time() - start) * 1000 / len(mails):.1f} ms a mail")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    bc3 = rows(data / "sentences" / "bc3.jsonl")
    parakweet = [r for r in rows(data / "sentences" / "parakweet.jsonl") if r["split"] == "test"]
    agreement("BC3 promises", [(r["text"], bool(r["commit_any"])) for r in bc3], promise=True)
    agreement("BC3 requests", [(r["text"], any(r["votes"]["req"])) for r in bc3], promise=False)
    agreement(
        "Parakweet requests", [(r["text"], bool(r["label"])) for r in parakweet], promise=False
    )
    for gold in sorted(data.glob("*/gold.json")):
        speed(gold)


if __name__ == "__main__":
    main()
