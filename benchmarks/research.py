"""Types questions into the wiki of a mailbox that was read long ago, and scores the leads.

    python -m benchmarks.research DATA [--errors]

`research_questions.json` has model-written questions by mailbox. So that it holds none of the mail,
an answer is only the fingerprint of a few words that the right passage has. `--fingerprint WORDS`
makes one. A question without any has no answer in its mailbox.
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from openbrain import Brain
from openbrain.access.audience import OWNER
from openbrain.actions import loops
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Settings, Source
from openbrain.text.digest import digest
from openbrain.text.words import words
from openbrain.workspace import open_workspace

QUESTIONS = Path(__file__).with_name("research_questions.json")
LONGEST_KEY = 4


def fingerprint(text):
    return digest(*words(text), length=8)


def holds(passage, keys):
    said = words(passage)
    runs = (said[n : n + size] for n in range(len(said)) for size in range(1, LONGEST_KEY + 1))
    return any(fingerprint(" ".join(run)) in keys for run in runs)


def researched(folder, questions):
    gold = json.loads((folder / "gold.json").read_text())
    os.environ["OPENBRAIN_NOW"] = gold["now"]
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch, "home"))
        owner = Owner(**gold["owner"] | {"emails": tuple(gold["owner"]["emails"])})
        source = Source(name="mail", kind="mail", options={"path": str(folder)})
        create(home, Settings(owner=owner, sources=(source,)))
        assert Brain(home.path).run().ok
        page, typed = home.wiki / "open-questions.md", "".join(f"\n### {q}\n" for q in questions)
        page.write_text(page.read_text().replace("## Active\n", f"## Active\n{typed}", 1))
        assert Brain(home.path).run().ok
        with open_workspace(home.path) as workspace:
            return [q for q in loops.questions(workspace, OWNER, all=True) if q.text in questions]


def score(found, questions, errors):
    counts = Counter()
    for question in found:
        keys = questions[question.text]
        right = [holds(lead.quote, keys) for lead in question.leads]
        if keys:
            counts.update(answerable=1, right=any(right), right_first=any(right[:1]))
        else:
            counts.update(unanswerable=1, led_astray=bool(right), answered=bool(question.answer))
        if errors and (not any(right[:1]) if keys else right):
            print(question.text, *(f"\n    {lead.quote}" for lead in question.leads))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--fingerprint", metavar="WORDS")
    options = parser.parse_args()
    if options.fingerprint:
        return print(fingerprint(options.fingerprint))
    for name, questions in json.loads(QUESTIONS.read_text()).items():
        counts = score(researched(options.data / name, questions), questions, options.errors)
        print(
            f"{name}: a right lead for {counts['right']} of {counts['answerable']} questions "
            f"({counts['right_first']} first); of {counts['unanswerable']} with no answer, "
            f"{counts['answered']} answered and {counts['led_astray']} given a lead"
        )
    return None


if __name__ == "__main__":
    main()
