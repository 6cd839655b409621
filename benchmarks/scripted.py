"""Reads labelled mailboxes with a loopback model that proposes exactly what the labels say.

    python -m benchmarks.scripted MAILBOX... [--context 128000] [--errors]

It measures what the product adds to a perfect reader: the tokens sent, the right proposals that the
checker refuses, and the closures that it never gets to make. Tokens are bytes divided by four.
"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from datetime import datetime
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from pathlib import Path

from openbrain import Brain
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import Limits, Model, Owner, Search, Settings, Source
from openbrain.text.words import likeness
from openbrain.workspace import open_workspace
from tests.loopback import serve
from tests.services.model import ScriptedModel


class Oracle:
    """Proposes each labelled loop when its sentence is shown, and its end if the loop is too."""

    def __init__(self, folder):
        self.gold = json.loads((folder / "gold.json").read_text())
        self.labels = [c for c in self.gold["commitments"] if c.get("title")]
        for label in self.labels:
            if label.get("closed_by"):
                header = message_from_bytes((folder / label["closed_by"]).read_bytes())["Date"]
                label["closed_at"] = parsedate_to_datetime(header).isoformat()
        self.proposed = Counter()

    def __call__(self, prompt):
        if prompt.turn or "\n# Items" not in prompt.text:
            return None
        shown, minute, again = [], "", False
        for line in prompt.text.splitlines():
            if header := re.match(r"### \w+ (\S+ \S+)", line):
                minute, again = header[1], "second look" in line
            elif numbered := re.match(r"\[(\d+)\] (?!\(signature)(.*)", line):
                shown.append((minute, again, int(numbered[1]), numbered[2]))
        reply = {"commitments": [], "updates": []}
        for number, label in enumerate(self.labels):
            name = ""
            if cite := _cite([row for row in shown if not row[1]], label["at"], label["quote"]):
                name, about = (
                    f"n{number}",
                    {"text": label["title"], "direction": label["direction"]},
                )
                reply["commitments"].append({"id": name, "cite": cite, **about})
            elif listed := re.search(rf"(?mi)^(c-\w+) {re.escape(label['title'])}", prompt.text):
                name = listed[1]
            if name and label.get("closed_at") and label.get("status") in ("done", "dropped"):
                cite = _cite(shown, label["closed_at"], label.get("closing_quote") or "")
                reply["updates"] += [{"id": name, "cite": cite, "change": label["status"]}][
                    : len(cite)
                ]
        self.proposed.update({field: len(found) for field, found in reply.items()})
        return reply


def _cite(shown, at, quote):
    """The item's sentence that is most like the quote. A header may be in another time zone."""
    at = datetime.fromisoformat(at)
    rows = [
        (text == quote, likeness(text, quote), number)
        for minute, _, number, text in shown
        if (datetime.fromisoformat(minute) - at.replace(tzinfo=None, second=0)).total_seconds()
        in range(-36000, 36001, 3600)
    ]
    same, alike, number = max(rows, default=(False, 0, 0))
    return [number] if same or alike > 0.5 else []


def measure(folder, context, errors):
    oracle = Oracle(folder)
    model, gold = ScriptedModel(oracle), oracle.gold
    os.environ["OPENBRAIN_NOW"] = gold["now"]
    with tempfile.TemporaryDirectory() as scratch, serve(model) as server:
        home = Home(Path(scratch, "home"))
        settings = Settings(
            owner=Owner(**gold["owner"] | {"emails": tuple(gold["owner"]["emails"])}),
            model=Model(name="openai:oracle", base_url=f"{server.url}/v1", context_tokens=context),
            limits=Limits(run_tokens=10**7),
            sources=(Source(name="mail", kind="mail", options={"path": str(folder)}),),
            search=Search(encoder="none"),
        )
        create(home, settings)
        report = Brain(home.path).run()
        assert report.ok, (report.errors, report.sources)
        loops = {c.text.lower(): c for c in Brain(home.path).commitments(all=True)}
        with open_workspace(home.path) as workspace:
            runs = workspace.archive.runs
            refused = runs.refusals(runs.recent(1)[0].id)
    # An update of a refused loop, or one that repeats another, is not refused on its own merits.
    refused = [each for each in refused if not re.search("already|no commitment", each.reason)]
    for each in refused if errors else ():
        print(each.ref, each.proposal, each.reason)
    sizes = [len("".join(prompt.messages).encode()) / 4 for prompt in model.prompts]
    schema = len(json.dumps(model.prompts[0].body["response_format"])) / 4
    ended = [
        loops[label["title"].lower()]
        for label in oracle.labels
        if label.get("closed_at") and label["title"].lower() in loops
    ]
    return Counter(
        mails=len(gold["messages"]),
        calls=len(sizes),
        sent=round(sum(sizes) + schema * len(sizes)),
        proposed=oracle.proposed.total(),
        refused=len(refused),
        ended=len(ended),
        closed=sum(loop.status != "open" for loop in ended),
        probably_done=sum(bool(loop.probably_done) for loop in ended),
    ), round(len(model.prompts[0].messages[0].encode()) / 4 + schema)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mailboxes", nargs="+", type=Path)
    parser.add_argument("--context", type=int, default=128_000)
    parser.add_argument("--errors", action="store_true")
    options, total = parser.parse_args(), Counter()
    for folder in options.mailboxes:
        counts, fixed = measure(folder, options.context, options.errors)
        print(folder.name, dict(counts))
        total += counts
    print(f"{total['sent'] / total['mails']:.0f} tokens sent a mail, {fixed} fixed in each request")
    print(f"{total['refused']} of {total['proposed']} right proposals refused")
    print(f"{total['closed']} of {total['ended']} closed, {total['probably_done']} probably done")


if __name__ == "__main__":
    main()
