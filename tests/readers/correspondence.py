"""Invented mail for the built-in reader, and what it makes of it."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.readers.builtin import BuiltinReader
from openbrain.sources.item import Genre, Item, Person
from openbrain.text import deadlines, sentences
from openbrain.wiki.entries import Basis, Direction, Entry, Evidence, Party, Status

OWNER = Owner(name="Robin Okafor", emails=("robin@mill.example",))
ME = Person("robin@mill.example", "Robin Okafor")
ANA = Person("ana@mill.example", "Ana Duarte")
TOM = Person("tom@mill.example", "Hale, Tom")
STRANGER = Person("kim@elsewhere.example", "Kim Lund")
MONDAY = datetime.fromisoformat("2026-06-01T09:00:00+01:00")


def mail(author, text, *, to=None, thread=1, title="Next steps", day=0, **fields):
    to = to if to is not None else [ANA if author == ME else ME]
    at = MONDAY + timedelta(days=day)
    fields = {"kind": "mail", **fields}
    item = Item(key=text, at=at, text=text, title=title, author=author, to=tuple(to), **fields)
    trust = Trust.OWNER if author == ME else Trust.KNOWN if author in (ANA, TOM) else Trust.STRANGER
    return Passage(ref=f"mail:{day}:{text}", item=item, trust=trust, thread=thread, sentences=())


def note(text, *, title="Journal", day=0):
    return mail(ME, text, to=[], thread=99, title=title, day=day, genre=Genre.DOCUMENT)


def notice(sender, title, text, **fields):
    author = Person(f"no-reply@{sender.lower()}.example", sender)
    return mail(author, text, title=title, genre=Genre.BULK, **fields)


def batch(*passages, entries=(), brief="", goal=""):
    numbers = count(1)
    numbered = tuple(
        replace(
            p, sentences=tuple(Sentence(next(numbers), s) for s in sentences.split(p.item.text))
        )
        for p in passages
    )
    return Batch(
        owner=OWNER,
        brief=brief,
        goal=goal,
        today=MONDAY.date(),
        passages=numbered,
        entries=tuple(entries),
    )


def read(*passages, **context):
    return BuiltinReader().read(batch(*passages, **context))


def track(passages, *, nightly):
    """The commitments after the passages, read in one batch or in a batch each."""
    entries, threads = {}, {}
    for night in [[passage] for passage in passages] if nightly else [passages]:
        night = [replace(p, related=tuple(threads.get(p.thread, ()))) for p in night]
        shown = batch(*night, entries=[entry for entry in entries.values() if entry.live])
        found = BuiltinReader().read(shown)
        source = {s.number: p for p in shown.passages for s in p.sentences}
        said = {s.number: s.text for p in shown.passages for s in p.sentences}
        openings = [opening for opening in found.commitments if not opening.weak]
        ids = {opening.id: f"c-{len(entries) + n}" for n, opening in enumerate(openings)}
        for opening in openings:
            entries[ids[opening.id]] = _opened(ids[opening.id], opening, source[opening.cite[0]])
        for proposal in (*openings, *found.updates):
            id, passage = ids.get(proposal.id, proposal.id), source[proposal.cite[0]]
            if id in entries:
                entries[id] = _changed(entries[id], proposal, passage, said[proposal.cite[0]])
                threads.setdefault(passage.thread, []).append(id)
    return list(entries.values())


def _opened(id, opening, passage):
    who = next(
        (p for p in passage.item.people if p.address == opening.who), Person(name=opening.who)
    )
    promised = (opening.direction == "i_owe") == (passage.trust is Trust.OWNER)
    return Entry(
        id=id,
        text=opening.text,
        page="commitments.md",
        direction=Direction(opening.direction),
        basis=Basis.PROMISED if promised else Basis.ASKED,
        party=Party(who.name, who.address)
        if opening.who
        else Party(passage.item.author.name, passage.item.author.address),
    )


def _changed(entry, proposal, passage, quote):
    change = getattr(proposal, "change", "")
    return replace(
        entry,
        status=Status(change) if change in ("done", "dropped") else entry.status,
        probably_done=passage.ref if change == "probably_done" else "",
        basis=Basis.PROMISED if change == "accepted" else entry.basis,
        due=deadlines.resolve(proposal.due, passage.item.at) or entry.due,
        evidence=(*entry.evidence, Evidence(passage.item.at.date(), "", quote, passage.ref)),
    )
