"""The wiki does not depend on the order in which mail arrives, or on the size of batches."""

import random
import re

import pytest

from openbrain.run import recovery
from tests.rig import MAYA, PRIYA, TOM

THINGS = ["audit report", "harbour lease", "travel budget", "vendor list"]
ENDINGS = {
    "same thread": ("done", False),
    "other thread": ("done", False),
    "third person": ("open", True),
    "never": ("open", False),
}


def close_reader(prompt):
    """Proposes what the sentences in view say, about the loops in view."""
    reply, known = {"commitments": [], "updates": []}, {}
    for thing in THINGS:
        if listed := re.search(rf"(?m)^(c-\w+) Send the {thing}", prompt.text):
            known[thing] = listed[1]
        elif cite := prompt.cite(f"Please send the {thing}"):
            known[thing] = f"n{cite[0]}"
            loop = {"direction": "i_owe", "text": f"send the {thing}"}
            reply["commitments"].append(loop | {"id": known[thing], "cite": cite})
        if thing in known and (cite := prompt.cite(f"The {thing} is delivered")):
            reply["updates"].append({"id": known[thing], "cite": cite, "change": "done"})
    return reply


@pytest.mark.parametrize("seed", range(5))
def test_loops_end_the_same_way_in_any_order_and_batch_size(maya, model, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(recovery, "MOST_ITEMS", chance.choice([1, 2, 1000]))
    endings = dict(zip(THINGS, chance.sample(list(ENDINGS), len(THINGS)), strict=True))
    for thing, ending in endings.items():
        asked, ended = (f"2026-03-02 {hour:02}:00" for hour in sorted(chance.sample(range(24), 2)))
        ask = maya.mail(PRIYA, f"Please send the {thing}.", subject=thing, at=asked)
        if ending != "never":
            thread = {"reply_to": ask} if ending == "same thread" else {"subject": f"Note {ended}"}
            sender = TOM if ending == "third person" else MAYA
            maya.mail(sender, f"The {thing} is delivered.", at=ended, **thread)
    files = [(file, file.read_bytes()) for file in sorted(maya.mailbox.rglob("*.eml"))]
    chance.shuffle(files)
    for file, _ in files:
        file.unlink()
    model.script, cut = close_reader, chance.randrange(len(files))
    for night in (files[:cut], files[cut:]):
        for file, content in night:
            file.write_bytes(content)
        maya.run()
    found = {c.text: (c.status, bool(c.probably_done)) for c in maya.brain.commitments(all=True)}
    assert found == {f"Send the {thing}": ENDINGS[ending] for thing, ending in endings.items()}


def test_a_request_that_comes_again_after_it_was_met_is_a_new_loop(maya, model):
    maya.mail(PRIYA, "Please send the rota.", subject="One", at="2026-03-02 08:00")
    maya.mail(MAYA, "Here is the rota.", subject="Two", at="2026-03-02 09:00")
    maya.mail(PRIYA, "Please send the rota.", subject="Three", at="2026-03-02 10:00")
    loop = {"direction": "i_owe", "text": "send the rota"}
    model.script = lambda prompt: {
        "commitments": [loop | {"id": f"n{n}", "cite": [n]} for n in (1, 3)],
        "updates": [{"id": "n1", "cite": [2], "change": "done"}],
    }
    maya.run()
    assert sorted(c.status for c in maya.brain.commitments(all=True)) == ["done", "open"]
