"""What a person and the owner mostly write about: a line of work, and words of their subjects."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from openbrain.archive.items import Stored
from openbrain.sources.item import Item, Origin
from openbrain.text.words import stem, words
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
LEAST_SHARE = 0.25
"""Of their conversations, a subject comes up in this many: in two, or in two words."""

_FIELDS = {
    field: frozenset(listed.split())
    for field, listed in {
        "legal matters": """legal attorney attorneys counsel lawyer lawyers litigation clause
            redline redlined indemnity executed signatory lawsuit arbitration amendment nda
            agreement agreements provision provisions""",
        "credit": """credit collateral exposure creditworthiness guaranty downgrade financials
            rating""",
        "finance": "finance financing budget forecast treasury loan margin accrual funding",
        "accounting": """accounting invoice invoices billing receivable payable ledger reconcile
            payment payments""",
        "regulatory matters": """regulatory regulator regulators tariff docket rulemaking
            legislation legislative compliance filing filings""",
        "hiring and HR": """hr hiring hire recruiting recruiter candidate interview interviews
            onboarding payroll shortlist reqs""",
        "engineering": """engineering engineer engineers deploy api latency database bug postmortem
            runbook compressor pressure staging""",
        "product": "roadmap changelog backlog",
        "pricing and trading": """pricing price prices quote quotes bid trader traders trading hedge
            curve curves swap indicative""",
        "scheduling and logistics": """logistics scheduling scheduler shipment shipments shipper
            shippers allocation allocations nomination nominations freight""",
        "marketing": "campaign advertising newsletter webinar",
        "admin and travel": """calendar itinerary reservation reserved reschedule timesheet rsvp
            vacation expense expenses flight""",
    }.items()
}


def is_between(item: Item, addresses: Collection[str]) -> bool:
    """Tell whether they wrote it, or the owner wrote it to them and not merely in copy."""
    parties = item.to if item.origin is Origin.OWNER else [item.author]
    return any(each.address in addresses for each in parties)


def usual_subjects(read: Sequence[Stored], names: frozenset[str]) -> list[tuple[str, str]]:
    """List each with the ref of the latest message that shows it. `names` are no subjects."""
    threads, latest = defaultdict[str, set[frozenset[str]]](set), dict[str, tuple[str, str]]()
    used = defaultdict[str, set[str]](set)
    for stored in read:
        title = subject_of(stored.item.title)
        said = set(words(f"{title}\n{stored.item.text[:OPENING]}"))
        for field, usual in _FIELDS.items():
            used[field].update(map(stem, usual & said))
        touched = [(field, field) for field, usual in _FIELDS.items() if usual & said]
        for key, spelling in (*touched, *_phrases(title, names)):
            threads[key].add(keys_of(title))
            latest.setdefault(key, (spelling, stored.ref))
    conversations = len({keys_of(subject_of(stored.item.title)) for stored in read})
    counts = {
        key: len(seen)
        for key, seen in threads.items()
        if len(seen) >= LEAST_SHARE * conversations and (len(seen) > 1 or len(used[key]) > 1)
    }
    ranked = sorted(counts, key=lambda key: (-counts[key], -len(used[key]), -len(key), key))
    chosen = [key for key in ranked if key in _FIELDS][:2]
    covered = keys_of(" ".join(word for field in chosen for word in _FIELDS[field]))
    for key in ranked:
        if key not in _FIELDS and covered.isdisjoint(key.split()):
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
