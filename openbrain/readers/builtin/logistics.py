"""Bills, trips, bookings, renewals and appointments, from the mail that confirms them."""

import re
from dataclasses import dataclass
from datetime import date

from openbrain.access.trust import Trust
from openbrain.readers.batch import Batch, Passage, Sentence
from openbrain.readers.builtin import own_plans
from openbrain.readers.builtin.english import topic
from openbrain.readers.builtin.notation import pattern, phrases
from openbrain.readers.proposals import Logistics
from openbrain.sources.item import Genre
from openbrain.text import deadlines
from openbrain.text.clean import shorten
from openbrain.text.subject_line import bare_subject
from openbrain.wiki.entries import Kind

_BILL = phrases(
    r"""(amount|payment|balance|total) due, due date, pay (_ ){0,3}by,
    (bill|invoice|payment|rent|premium|items?) (\S+ ){0,5}(is|are) due"""
)
_OWED = phrases("amount due, (dues|rent|premium|tuition) (is|are) due")
_OWED_THING = phrases("bill, invoice, payment, rent, premium, items?, statement, balance")
_RENEWAL = phrases(
    r"""(will|to) [automatically |auto-]renew, renews, renewal date, will be (charged|billed),
    your ...(subscription|membership|policy|domain|passport|licen.e|trial|lease) ...(expires?|ends)
    """
)
_BOOKING = phrases(
    r"""your (_ ){0,2}(appointment|reservation|booking|flight|trip|stay|table|train|visit|tickets?),
    appointment (reminder|confirm\w+|with|on|for), itinerary, record locator, e[-]ticket,
    (booking|reservation|flight) [is ](confirm|cancel)\w+, confirmation (code|number),
    booking (reference|number)"""
)
_CONFIRMED = phrases(
    r"confirm\w*, booked, [re]scheduled, reminder, cancel[l]ed, moved, changed, delayed, due"
)
_OFFER = phrases(r"\d+% off, sale, deals?, book (now|your), save (up to|\W\d+), early.bird")
_CHANGED = phrases("rescheduled, change[d], update[d], moved, delayed, new (time|date), revised")
_CANCELLED = phrases(r"^(?!if)[...(been|was|is|we've) ]cancel[l]ed, cancellation confirm\w+")
_SMALL_PRINT = phrases(
    r"""cancel\w* (by|until|before), free cancellation, (statement|invoice|order|issue) date,
    booked on"""
)
_FORMERLY = pattern(r"\b(originally|previously|was)\b...(?=,|\b(is|has|now)\b|$)")
_AMOUNT = re.compile(r"[$€£¥] ?\d[\d,.]*\d|(?<![\d,.])\d[\d,.]*\d ?(?:€|EUR|USD|GBP)")
_OWING = phrases("due, balance, total, amount, renew[s], charge[d]")
_REFERENCE = re.compile(
    r"(?i:(?:confirmation|booking|reservation|reference|locator|invoice)"
    r"(?: (?:code|number|no\.?|reference|id))?(?: is)?)[:# ]{1,3}"
    r"((?=[A-Z-]{0,19}\d|[A-Z]{6}\b)[A-Z0-9-]{4,20})\b"
)


@dataclass(frozen=True)
class _Plan:
    """An entry of the wiki, or a proposal that this batch has made."""

    text: str
    sender: str
    day: date | None
    threads: frozenset[int]
    id: str = ""
    proposal: Logistics | None = None


class Plans:
    def __init__(self, batch: Batch) -> None:
        self._plans = [
            _Plan(
                entry.text,
                entry.evidence[0].author if entry.evidence else "",
                entry.on,
                frozenset(p.thread for p in batch.passages if entry.id in p.related),
                entry.id,
            )
            for entry in batch.entries
            if entry.kind is Kind.LOGISTICS and entry.live
        ]

    @property
    def proposals(self) -> list[Logistics]:
        return [plan.proposal for plan in self._plans if plan.proposal]

    def add(self, new: Logistics, passage: Passage) -> None:
        """A change takes the place of what it changes, and a reminder adds nothing."""
        item = passage.item
        day = deadlines.resolve(new.when, item.at, start=True)
        earlier = self._changed_by(new, day, passage)
        if earlier and earlier.day == day and not (new.cancelled or _is_change(passage)):
            return
        if earlier:
            self._plans.remove(earlier)
        replaces = earlier.id if earlier else ""
        if replaces or not new.cancelled:
            proposal = new.model_copy(update={"replaces": replaces})
            sender = item.author.name or item.author.address
            threads = frozenset({passage.thread})
            self._plans.append(_Plan(new.text, sender, day, threads, replaces, proposal))

    def _changed_by(self, new: Logistics, day: date | None, passage: Passage) -> _Plan | None:
        item = passage.item
        reference = _REFERENCE.search(f"{item.title}\n{item.text}")
        sender = item.author.name or item.author.address
        changes = new.cancelled or _is_change(passage)
        alike = []
        for plan in reversed(self._plans):
            if reference and reference[1] in plan.text:
                return plan
            if reference and "(ref " in plan.text:
                continue
            same_source = passage.thread in plan.threads or plan.sender == sender
            ahead = plan.day is None or plan.day >= item.at.date()
            if same_source and ahead and topic(plan.text) & topic(new.text):
                alike.append(plan)
        same_day = [plan for plan in alike if plan.day == day]
        return same_day[0] if same_day else alike[0] if changes and len(alike) == 1 else None


def find(passage: Passage) -> Logistics | None:
    item = passage.item
    if item.events or not passage.sentences or _OFFER.search(item.title):
        return None
    if passage.trust is Trust.OWNER:
        return own_plans.find(passage)
    cues = (_BILL, _RENEWAL, _BOOKING)
    telling = [s for s in passage.sentences if any(cue.search(s.text) for cue in cues)]
    # Not every booking system marks its mail as automatic.
    if item.genre is Genre.BULK or (_CONFIRMED.search(item.title) and _REFERENCE.search(item.text)):
        whole = f"{item.title}\n{item.text}"
        booked = _BOOKING.search(whole) and (_CONFIRMED.search(whole) or _REFERENCE.search(whole))
        owed = _OWED_THING.search(" ".join([item.title, *(s.text for s in telling)]))
        billed = _BILL.search(whole) and (owed or _AMOUNT.search(whole))
        fits = bool(booked or billed or _RENEWAL.search(whole))
    else:
        # People mention trips and bills in passing, so it must be a plain confirmation.
        billed = _OWED.search(item.text) and _AMOUNT.search(item.text)
        plain = [s for s in telling if _CONFIRMED.search(s.text) and "your" in s.text.lower()]
        telling = plain or [s for s in telling if billed and _BILL.search(s.text)]
        fits = any(_when(s, passage) or _CANCELLED.search(s.text) for s in telling)
    if not fits:
        return None
    cancelled = [s for s in passage.sentences if _CANCELLED.search(s.text)]
    dated = next((s for s in (*telling, *passage.sentences) if _when(s, passage)), None)
    main = next(iter(cancelled), dated)
    if main is None:
        return None
    owing = [s for s in passage.sentences if _AMOUNT.search(s.text) and _OWING.search(s.text)]
    price = owing[:1] if _BILL.search(item.text) or _RENEWAL.search(item.text) else []
    text = _describe(passage, main, price)
    return Logistics(
        cite=sorted({s.number for s in (main, dated or main, *price)}),
        text=text,
        when=_when(dated, passage) if dated else "",
        cancelled=bool(cancelled),
    )


def _is_change(passage: Passage) -> bool:
    opening = " ".join(sentence.text for sentence in passage.sentences[:3])
    return bool(_CHANGED.search(f"{passage.item.title} {opening}"))


def _when(sentence: Sentence, passage: Passage) -> str:
    """Its date, if that lies ahead."""
    when = deadlines.find(_FORMERLY.sub("", sentence.text))
    day = deadlines.resolve(when, passage.item.at)
    ahead = day is None or day >= passage.item.at.date()
    return (
        when if ahead and when in sentence.text and not _SMALL_PRINT.search(sentence.text) else ""
    )


def _describe(passage: Passage, main: Sentence, price: list[Sentence]) -> str:
    item = passage.item
    is_whole = (
        len(main.text.split()) >= 6 and main.text.endswith(".") and not _BILL.search(main.text)
    )
    text = shorten(
        main.text.rstrip(".") if is_whole else bare_subject(item.title) or main.text, 120
    )
    if price and (amount := _AMOUNT.search(price[0].text)) and amount[0] not in text:
        text += f", {amount[0]}"
    sender = item.author.name or item.author.address.rpartition("@")[2]
    if sender.casefold() not in text.casefold():
        text = f"{sender}: {text}"
    reference = _REFERENCE.search(f"{item.title}\n{item.text}")
    return f"{text} (ref {reference[1]})" if reference and reference[1] not in text else text
