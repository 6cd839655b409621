"""Runs, hand edits, commands, undo, forgetting and crashes, in any order."""

import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from openbrain import OpenBrainError
from tests.rig import MAYA, PRIYA, Rig

THINGS = ["walrus", "quince", "zeppelin", "marimba", "obelisk", "tundra", "gazebo", "kumquat"]
choice = st.integers(0, 99)


class Crash(BaseException):
    pass


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
        self.rig = Rig(Path(self.folder.name), self.patch)
        self.asks, self.typed, self.forgotten, self.count = {}, set(), set(), 0

    def teardown(self):
        self.patch.undo()
        self.folder.cleanup()

    def pick(self, number):
        cited = [c for c in self.rig.brain.commitments(all=True) if c.evidence]
        return cited[number % len(cited)] if cited else None

    def head_of(self, commitment):
        lines = self.rig.page().splitlines(keepends=True) if commitment else []
        return next((line for line in lines if commitment.id in line), "")

    @initialize()
    def first_night(self):
        self.ask()
        self.ask()
        self.rig.run()

    @precondition(lambda self: len(self.asks) < len(THINGS))
    @rule()
    def ask(self):
        thing = THINGS[len(self.asks)]
        self.asks[thing] = self.rig.mail(
            PRIYA, f"Please send me the {thing} report by Friday.", thing
        )

    @rule(number=choice)
    def deliver(self, number):
        self.count += 1
        ask = list(self.asks.values())[number % len(self.asks)]
        if ask["Subject"] not in self.forgotten:
            self.rig.mail(
                MAYA, "Here it is, attached.", at=f"2026-03-02 15:{self.count:02}", reply_to=ask
            )

    @rule(reread=st.booleans())
    def run(self, reread):
        self.rig.run(reread=reread)

    @rule(
        where=st.sampled_from(
            ["store.write_atomically", "git.WikiGit.commit", "git.WikiGit.follow_head"]
        )
    )
    def crash(self, where):
        with mock.patch(f"openbrain.wiki.{where}", side_effect=Crash), suppress(Crash):
            self.rig.brain.run()
        self.type_a_line(boxed=False)  # before anything has had the chance to recover

    @rule(boxed=st.booleans())
    def type_a_line(self, boxed):
        self.count += 1
        line = f"- [ ] Errand  number {self.count} " if boxed else f"Thought *{self.count}*  "
        self.rig.edit("## Waiting on\n", f"## Waiting on\n{line}\n")
        self.typed.add(line)

    @rule(
        number=choice,
        old_and_new=st.sampled_from([("[ ]", "[x]"), ("[x]", "[ ]"), ("Send", "Post"), None]),
    )
    def edit_a_line(self, number, old_and_new):
        if head := self.head_of(self.pick(number)):
            self.rig.edit(head, head.replace(*old_and_new) if old_and_new else "")

    @rule()
    def save_a_stale_copy(self):
        copy = self.rig.page()
        self.rig.run()
        self.rig.write("commitments.md", copy)

    @rule(number=choice, command=st.sampled_from(["done", "drop"]))
    def command(self, number, command):
        if commitment := self.pick(number):
            assert self.rig.cli(command, commitment.id).code == 0

    @rule()
    def undo(self):
        with suppress(OpenBrainError):
            self.rig.brain.undo()

    @rule(number=choice, purge=st.booleans())
    def forget(self, number, purge):
        if commitment := self.pick(number):
            receipt = commitment.evidence[0]
            assert self.rig.cli("forget", receipt.item, "--yes", *["--purge"] * purge).code == 0
            self.forgotten.update(thing for thing in THINGS if thing in receipt.quote)

    @invariant()
    def the_promises_hold(self):
        with self.rig.open() as workspace:
            entries = workspace.wiki.read().entries(archived=True)
            for evidence in (cited for entry in entries for cited in entry.evidence):
                assert evidence.quote in workspace.archive.items.get(evidence.ref).item.text
        assert self.typed <= set(self.rig.page().splitlines())
        opening = [entry.evidence[0].quote for entry in entries if entry.evidence]
        assert len(opening) == len(set(opening))
        assert not any(thing in str(self.rig.pages()) for thing in self.forgotten)


TestLife = Life.TestCase
TestLife.settings = settings(max_examples=8, stateful_step_count=15)
