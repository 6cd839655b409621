"""How well the built-in reader does on labelled mail that it was not fitted on.

    python -m benchmarks.accuracy [--errors] [MAILBOX]...

A mailbox is a folder with a `gold.json`, or a file of conversations as `training/stories.py`
describes them. With none named, it takes those in `benchmarks/data`, and the mailboxes in
`../shared/data` that training sets aside. Each is replayed night by night through the real run.
"""

import argparse
import json
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from itertools import product
from pathlib import Path
from statistics import fmean
from zoneinfo import ZoneInfo

from openbrain import Brain
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Search, Settings, Source
from training import stories
from training.mailboxes import SET_ASIDE, Record, overlap

FIGURES = (
    *("precision", "recall", "titled", "due", "closed", "wrongly closed", "settled"),
    *("wrongly settled", "replies precision", "replies recall"),
)
Outcome = tuple[str, bool, str]
"""A figure, whether one case counts towards it, and the case."""


def replay(folder: Path, gold: Record, work: Path) -> Brain:
    """A brain that has read each day's mail at two the next morning."""
    who, nights = gold["owner"], defaultdict[date, list[str]](list)
    zone = ZoneInfo(who["timezone"])
    for name in gold["messages"]:
        sent = parsedate_to_datetime(message_from_bytes((folder / name).read_bytes())["Date"])
        nights[sent.astimezone(zone).date() + timedelta(days=1)].append(name)
    (work / "mail").mkdir()
    settings = Settings(
        owner=Owner(name=who["name"], emails=tuple(who["emails"]), timezone=who["timezone"]),
        sources=(Source(name="mail", kind="mail", options={"path": str(work / "mail")}),),
        search=Search(encoder="none"),
    )
    os.environ["OPENBRAIN_NOW"] = datetime.combine(min(nights), time(1), zone).isoformat()
    create(Home(work / "home"), settings)
    brain = Brain(work / "home")
    for night, names in sorted(nights.items()):
        for name in names:
            (work / "mail" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, work / "mail" / name)
        os.environ["OPENBRAIN_NOW"] = datetime.combine(night, time(2), zone).isoformat()
        brain.run(since=date(1990, 1, 1))
    os.environ["OPENBRAIN_NOW"] = gold["now"]
    return brain


def matches(found: Sequence[Record], labels: Sequence[Record]) -> dict[int, Record]:
    """Each label goes to one entry of its direction that cites it, required labels first."""
    fits = sorted(
        (label["optional"], -overlap(cited["quote"], marked["quote"]), ours, theirs)
        for (ours, entry), (theirs, label) in product(enumerate(found), enumerate(labels))
        if entry["direction"] == label["direction"]
        for cited, marked in product(entry["evidence"], (label, *label.get("also", ())))
        if cited["at"] == datetime.fromisoformat(marked["at"])
    )
    paired: dict[int, int] = {}
    for _, fit, ours, theirs in fits:
        if -fit >= 0.4 and ours not in paired and theirs not in paired.values():
            paired[ours] = theirs
    return {ours: labels[theirs] for ours, theirs in paired.items()}


def commitment_outcomes(found: Sequence[Record], labels: Sequence[Record]) -> Iterator[Outcome]:
    """An optional label counts neither as a hit nor as a miss."""
    paired = matches(found, labels)
    for label in labels:
        if not label["optional"]:
            yield "recall", label in paired.values(), label["quote"]
    for index, entry in enumerate(found):
        label, text = paired.get(index, {}), entry["text"]
        if not label.get("optional"):
            yield "precision", bool(label), text
        if label and not label["optional"]:
            due = entry["due"] and entry["due"].isoformat()
            if "due" in label:
                yield "due", due == label["due"], f"{text}: {due} for {label['due']}"
            if names := "|".join(map(re.escape, label.get("names", ()))):
                yield "titled", bool(re.search(rf"(?<!\w)({names})", text.casefold())), text
        settled = entry["status"] != "open" or bool(entry["probably_done"])
        if label.get("status") == "open":
            yield "wrongly closed", entry["status"] != "open", text
            yield "wrongly settled", settled, text
        elif "status" in label:
            yield "closed", entry["status"] == label["status"], text
            yield "settled", settled, text


def reply_outcomes(
    replies: Sequence[Record], commitments: Sequence[Record], gold: Record
) -> Iterator[Outcome]:
    """A question that is listed as a commitment is found, and the other way round is no error."""
    listed = [*replies, *(entry for entry in commitments if entry["status"] == "open")]
    paired, as_commitments = matches(listed, gold["replies"]), matches(replies, gold["commitments"])
    for label in gold["replies"]:
        if not (label["answered"] or label["optional"]):
            yield "replies recall", label in paired.values(), label["quote"]
    for index, entry in enumerate(replies):
        if index in paired or index not in as_commitments:
            waits = index in paired and not paired[index]["answered"]
            yield "replies precision", waits, entry["text"]


def outcomes(mailbox: Path) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as work:
        if mailbox.is_file():
            stories.write(stories.read(mailbox), mailbox := Path(work, "written"))
        gold = json.loads((mailbox / "gold.json").read_text(encoding="utf-8"))
        brain = replay(mailbox, gold, Path(work))
        commitments = [asdict(entry) for entry in brain.commitments(all=True)]
        replies = [asdict(entry) for entry in brain.replies()]
    found = list(commitment_outcomes(commitments, gold["commitments"]))
    return [*found, *reply_outcomes(replies, commitments, gold)] if "replies" in gold else found


def row(name: str, found: Sequence[Outcome]) -> str:
    """Each figure, with the number of cases that it rests on."""
    cases = ([counts for of, counts, _ in found if of == figure] for figure in FIGURES)
    return " | ".join((name, *(f"{fmean(c):.2f} ({len(c)})" if c else "" for c in cases)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mailboxes", nargs="*", type=Path)
    parser.add_argument("--errors", action="store_true", help="list them, which spoils a test set")
    options = parser.parse_args()
    shared = Path("../shared/data")
    real = [shared / "mail-enron-sales", *(shared / "mail-enron-training" / n for n in SET_ASIDE)]
    modern = sorted(Path(__file__).with_name("data").glob("*.txt"))
    groups = [options.mailboxes] if options.mailboxes else [modern, filter(Path.is_dir, real)]
    print("mailbox", *FIGURES, sep=" | ")
    for group in groups:
        pooled: list[Outcome] = []
        for mailbox in group:
            pooled += (found := outcomes(mailbox))
            print(row(mailbox.stem, found), flush=True)
        for figure, counts, case in sorted(pooled) if options.errors else ():
            if counts == figure.startswith("wrongly"):
                print(f"  {figure}: {case}")
        print(row("together", pooled) if pooled else f"{shared} is missing, so no real mail.")


if __name__ == "__main__":
    main()
