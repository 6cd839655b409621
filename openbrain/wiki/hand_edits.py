"""Understanding what the owner did to the files since OpenBrain last saw them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time
from itertools import count

from openbrain.text.words import likeness
from openbrain.wiki import candidates, layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Evidence, Kind, Status, answer_id, entry_id
from openbrain.wiki.lines import ID, read_evidence
from openbrain.wiki.merge import merged
from openbrain.wiki.page import WikiPage
from openbrain.wiki.party_edits import on_persons_page, with_party_meant
from openbrain.wiki.region_edits import heading_above, take_edits

Entries = Mapping[str, Entry]

_DUE_IN_WORDS = re.compile(r"(?i)\bdue:? (.{1,40})$")


def adopt(
    draft: Draft,
    committed: Mapping[str, WikiPage],
    opened: Mapping[str, WikiPage],
    unreadable: str = "",
) -> None:
    """File the owner's edits in `draft`, which holds the files as they are now.

    `committed` has the last committed version of each page that differs. `opened` has the version
    that the editor started from, which is an older one if it saved a stale copy. `unreadable` is
    the text of pages that cannot be parsed, to which an entry may have moved.
    """
    present = [path for path in opened if draft.has_page(path)]
    for path in opened.keys() - present:
        draft.ledger.delete_page(path)
    for path in present:
        _remove_headless_questions(draft, opened[path])
    typed = _entries(draft.page(path) for path in present)
    for path in present:
        _restore_ids(draft, opened[path].entries, draft.page(path).entries)
    _return_strays(draft, _entries(opened.values()), present)
    for path in present:
        if opened[path] is not committed[path]:
            _merge_stale(draft, opened[path].entries, committed[path].entries)
    latest = _entries(committed.values())
    for name, was in latest.items():
        now = draft.get(name)
        if now and now != was:
            amend(draft, was, _dated(with_party_meant(draft, was, now), was, draft.today))
        elif not now and ID.search(was.written[0]) and not was.archived and name not in unreadable:
            _drop(draft, was)
    for path in opened.keys() - present:
        draft.pass_on_mark(committed[path])
    for name in sorted(typed.keys() - latest.keys()):
        _adopt_new(draft, name)
    _adopt_regions(draft, [opened[path] for path in present])


def amend(draft: Draft, before: Entry, after: Entry) -> None:
    """Apply an edit of the owner's, whether typed or given as a command."""
    if after.answer != before.answer and after.kind is Kind.QUESTION:
        after = layout.restored(after)
        _record_answer(draft, after)
    if after.status is not Status.OPEN:
        after = replace(after, probably_done="")
    if after.kind is Kind.CANDIDATE and after.status is Status.DONE:
        candidates.accept(draft, after)
    else:
        draft.amend(before, after)


def _adopt_new(draft: Draft, name: str) -> None:
    """All that a typed line says is the owner's. On a pasted entry, only a tick or an answer is.

    One in `archive/` stays there: it seems new only because the history was lost, or it was copied.
    """
    if (entry := draft.get(name)) and not entry.archived:
        unset = replace(entry, answer="", status=Status.OPEN)
        if not entry.evidence:
            unset = replace(unset, text="", due=None, wording="", on=None)
            if entry.two_sided:
                entry = on_persons_page(draft, entry, heading_above(draft.page(entry.page), entry))
        amend(draft, unset, _dated(entry, unset, draft.today))


def _dated(entry: Entry, before: Entry, today: date) -> Entry:
    """A newly typed "due Friday" gets its date written down: next week it means another day."""
    if entry.kind is not Kind.COMMITMENT or entry.due:
        return entry
    from openbrain.text.deadlines import resolve

    typed = _DUE_IN_WORDS.search(entry.text) if entry.text != before.text else None
    wording = entry.wording if entry.wording != before.wording else typed[1] if typed else ""
    day = resolve(wording, datetime.combine(today, time(), UTC))
    return replace(entry, due=day, wording="") if day else entry


def _record_answer(draft: Draft, question: Entry) -> None:
    name = answer_id(question.id)
    if not question.answer:
        draft.remove(name)
        return
    fact = Entry(
        id=name,
        text=f"{question.text} {question.answer}",
        page=layout.PROFILE,
        section="Your answers",
        on=draft.today,
    )
    draft.put(fact)
    draft.ledger.set("edited", f"{name}:text", draft.today.isoformat())


def _drop(draft: Draft, entry: Entry) -> None:
    """A deleted line is kept in the archive, which stops it from being learnt again."""
    if entry.status is Status.OPEN:
        entry = replace(entry, status=Status.DROPPED)
        draft.ledger.set("edited", f"{entry.id}:status", draft.today.isoformat())
    draft.note_origin(entry)
    draft.put(layout.archived(entry, draft.today))


def _remove_headless_questions(draft: Draft, opened: WikiPage) -> None:
    """When only a question's heading is deleted, the rest must not join the question above."""
    for was in opened.entries.values():
        if was.kind is Kind.QUESTION and was.evidence and not draft.get(was.id):
            rest = r"\s*".join(re.escape(line.strip()) for line in was.written[1:] if line.strip())
            text = draft.page(opened.path).text
            if found := re.search(rf"(?m)^{rest}[ \t]*\r?$\n?", text):
                above = text[: found.start()].rstrip().rpartition("\n")[2]
                if not above.startswith("###"):  # or else the heading was retyped
                    draft.reload(opened.path, text[: found.start()] + text[found.end() :])


def _restore_ids(draft: Draft, before: Entries, now: Entries) -> None:
    """A line that was retyped above its evidence, without its id, is still the same entry."""
    lost = {e.evidence: e for e in before.values() if e.evidence and not draft.get(e.id)}
    for entry in [entry for entry in now.values() if entry.id not in before]:
        was = lost.get(entry.evidence)
        if was and not ID.search(entry.written[0]) and likeness(was.text, entry.text) > 0.15:
            draft.remove(entry.id)
            draft.put(replace(entry, id=was.id, party=entry.party or was.party))


def _return_strays(draft: Draft, before: Entries, paths: Iterable[str]) -> None:
    """Evidence stays with its entry when only the first line is deleted, moved or cut off."""
    parted = {
        cited
        for name, was in before.items()
        for cited in was.evidence
        if cited not in (now.evidence if (now := draft.get(name)) else ())
    }
    strays: set[Evidence] = set()
    for page in [draft.page(path) for path in paths if parted]:
        for entry in list(page.entries.values()):
            own = before[entry.id].evidence if entry.id in before else ()
            if found := parted.intersection(entry.evidence).difference(own):
                strays |= found
                kept = tuple(cited for cited in entry.evidence if cited not in found)
                draft.put(replace(entry, evidence=kept))
        loose = {b: read_evidence(b) for b in page.blocks if isinstance(b, str)}
        strays |= parted.intersection(loose.values())
        page.blocks[:] = [b for b in page.blocks if not (isinstance(b, str) and loose[b] in parted)]
    for name, was in before.items():
        if (back := [e for e in was.evidence if e in strays]) and (now := draft.get(name)):
            draft.put(replace(now, evidence=tuple(dict.fromkeys((*back, *now.evidence)))))


def _merge_stale(draft: Draft, opened: Entries, committed: Entries) -> None:
    """Put back what was committed to the page after the editor had opened it."""
    for name in sorted(opened.keys() | committed.keys()):
        was, latest = opened.get(name), committed.get(name)
        if was == latest:
            continue
        if was and not latest:  # it has since moved to another page, or been removed
            stale = draft.page(was.page).entries.get(name)
            draft.page(was.page).remove(name)
            elsewhere = draft.get(name)
            if stale and stale != was and (kept := merged(was, stale, elsewhere)):
                amend(draft, elsewhere or was, kept)
        elif entry := merged(was, draft.get(name), latest):
            draft.put(entry)


def _adopt_regions(draft: Draft, opened: Sequence[WikiPage]) -> None:
    """Send what was done in generated parts to the real entries."""
    edits = [take_edits(draft, page) for page in opened]
    for shown, edited in (pair for edit in edits for pair in edit.changed):
        _forward(draft, shown, edited)
    pasted = {_add_loop(draft, loop) for edit in edits for loop in edit.added}
    for name in sorted({name for edit in edits for name in edit.deleted} - pasted):
        if (real := draft.get(name)) and real.live:
            _drop(draft, real)


def _forward(draft: Draft, shown: Entry, edited: Entry) -> None:
    if edited != shown and (real := draft.get(shown.id)):
        base, ours = (replace(e, page=real.page, section=real.section) for e in (shown, edited))
        if after := merged(base, ours, real):
            after = with_party_meant(draft, real, replace(after, written=real.written))
            amend(draft, real, _dated(after, real, draft.today))


def _add_loop(draft: Draft, typed: Entry) -> str:
    """File a line from under a heading of a person's loops, and return its id."""
    real = draft.get(typed.id) if ID.search(typed.written[0]) else None
    loop = on_persons_page(draft, replace(typed, party=None) if real else typed, typed.section)
    if real:
        amend(draft, real, replace(real, party=loop.party, direction=loop.direction))
        return real.id
    names = (entry_id(Kind.COMMITMENT, "typed", loop.page, loop.text, str(n)) for n in count())
    # One that is open already is this very line, saved a second time.
    unspent = (n for n in names if not (known := draft.get(n)) or known.live)
    name = next(n for n in unspent if not draft.ledger.forgotten(n))
    blank = Entry(id=name, text="", page=layout.COMMITMENTS)
    loop = replace(loop, id=name, page=blank.page, section="", written=())
    if not draft.get(name):
        amend(draft, blank, _dated(loop, blank, draft.today))
    return name


def _entries(pages: Iterable[WikiPage]) -> dict[str, Entry]:
    return {name: entry for page in pages for name, entry in page.entries.items()}
