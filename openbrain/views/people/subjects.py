"""What a person and the owner mostly write about: a line of work, and words of their subjects."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from openbrain.archive.items import Stored
from openbrain.text.words import words
from openbrain.views.terms import (
    BREAK,
    EVERYDAY,
    GENERAL,
    Term,
    is_common,
    keys_of,
    subject_of,
    terms,
)

OPENING = 800
MOST = 3
LEAST_SHARE = 0.3
"""Of their conversations, a subject comes up in this many, and in two at least."""

_FIELDS = {
    field: frozenset(listed.split())
    for field, listed in {
        "legal matters": """legal attorney attorneys counsel lawyer lawyers litigation clause
            redline redlined indemnity executed signatory lawsuit arbitration amendment nda""",
        "credit": "credit collateral exposure creditworthiness guaranty downgrade",
        "finance": "finance financing budget forecast treasury loan margin accrual funding",
        "accounting": "accounting invoice invoices billing receivable payable ledger reconcile",
        "regulatory matters": """regulatory regulator regulators tariff docket rulemaking
            legislation legislative compliance filing""",
        "hiring and HR": """hr hiring hire recruiting recruiter candidate interview interviews
            onboarding payroll shortlist reqs""",
        "engineering": """engineering engineer engineers deploy api latency database bug postmortem
            runbook compressor pressure staging""",
        "product": "roadmap changelog backlog",
        "pricing and trading": "pricing quote quotes bid trader traders trading hedge curves swap",
        "marketing": "campaign advertising newsletter webinar",
        "scheduling and admin": "calendar itinerary reservation reschedule timesheet rsvp vacation",
    }.items()
}


def usual_subjects(read: Sequence[Stored], names: frozenset[str]) -> list[tuple[str, str]]:
    """List each with the ref of the latest message that shows it. `names` are no subjects."""
    threads, latest = defaultdict[str, set[frozenset[str]]](set), dict[str, tuple[str, str]]()
    for stored in read:
        title = subject_of(stored.item.title)
        subject, said = keys_of(title), words(f"{title}\n{stored.item.text[:OPENING]}")
        fields = [(field, field) for field, usual in _FIELDS.items() if not usual.isdisjoint(said)]
        titled = _phrases(title, names)
        for key, spelling in (*fields, *titled):
            threads[key].add(subject)
            latest.setdefault(key, (spelling, stored.ref))
    conversations = len({keys_of(subject_of(stored.item.title)) for stored in read})
    least = max(2, LEAST_SHARE * conversations)
    counts = Counter({key: len(seen) for key, seen in threads.items() if len(seen) >= least})
    fields = [key for key, _ in counts.most_common() if key in _FIELDS][:2]
    chosen, covered = fields, keys_of(" ".join(w for field in fields for w in _FIELDS[field]))
    for key in sorted(counts.keys() - _FIELDS.keys(), key=lambda k: (-counts[k], -len(k), k)):
        if covered.isdisjoint(key.split()):
            chosen, covered = [*chosen, key], covered.union(key.split())
    return [latest[key] for key in chosen[:MOST]]


def _phrases(title: str, names: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Yield the key and spelling of each pair of telling words, and of a rare one that is alone."""
    edge = Term(BREAK, "", opens=False)
    found = [edge, *terms(title), edge]
    for before, term, after in zip(found, found[1:], found[2:], strict=False):
        if _tells(term.key, names) and _tells(after.key, names):
            yield f"{term.key} {after.key}", f"{term.spelling} {after.spelling}"
        alone = not (_tells(before.key, names) or _tells(after.key, names))
        named = term.spelling.isupper() or (alone and term.spelling[0].isupper())
        if named and len(term.key) > 2 and _tells(term.key, names) and not is_common(term.key):
            yield term.key, term.spelling


def _tells(key: str, names: frozenset[str]) -> bool:
    return (
        key != BREAK
        and not key.isdigit()
        and not (key in EVERYDAY or key in GENERAL or key in names)
    )
