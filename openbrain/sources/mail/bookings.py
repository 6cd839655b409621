"""Reservations, orders, invoices and events that a mail carries as schema.org data."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from openbrain.sources.html import feed
from openbrain.sources.item import Event, Person
from openbrain.text.clean import shorten
from openbrain.text.digest import digest

_MAX_EVENTS = 20
_MAX_NESTING = 4

Thing = dict[str, Any]


class _Shape(NamedTuple):
    """Where a type keeps its facts, as dotted paths. `|` separates alternatives."""

    label: str
    when: str
    details: tuple[str, ...]
    number: str = "reservationNumber|reservationId"
    stops: tuple[str, ...] = ()
    """The start and end of a journey, which tell apart the legs of one reservation."""


def _journey(label: str, stop: str, *details: str) -> _Shape:
    ends = (f"reservationFor.{end}{stop}" for end in ("departure", "arrival"))
    stops = tuple(f"{end}.iataCode|{end}" for end in ends)
    return _Shape(label, "reservationFor.departureTime", details, stops=stops)


_FOR = ("reservationFor",)
_TOTAL = "totalPaymentDue.price|totalPaymentDue.value|totalPaymentDue|minimumPaymentDue.price"
_SHAPES = {
    "FlightReservation": _journey(
        "Flight",
        "Airport",
        "reservationFor.airline|reservationFor.airline.iataCode|reservationFor.provider",
        "reservationFor.flightNumber",
    ),
    "TrainReservation": _journey("Train", "Station", "reservationFor.trainNumber"),
    "BusReservation": _journey("Bus", "BusStop", "reservationFor.busNumber"),
    "LodgingReservation": _Shape("Stay at", "checkinTime|checkinDate", _FOR),
    "FoodEstablishmentReservation": _Shape("Table at", "startTime", _FOR),
    "RentalCarReservation": _Shape("Rental car", "pickupTime", (*_FOR, "pickupLocation")),
    "Reservation": _Shape(
        "Booking for",
        "reservationFor.startDate|startTime|pickupTime",
        (*_FOR, "reservationFor.location"),
    ),
    "Order": _Shape(
        "Order",
        "orderDelivery.expectedArrivalUntil|orderDate",
        ("merchant|seller", "acceptedOffer.itemOffered|orderedItem", "price", "priceCurrency"),
        "orderNumber",
    ),
    "ParcelDelivery": _Shape(
        "Delivery",
        "expectedArrivalUntil|expectedArrivalFrom",
        ("partOfOrder.merchant|carrier", "itemShipped"),
        "partOfOrder.orderNumber|trackingNumber",
    ),
    "Invoice": _Shape(
        "Invoice",
        "paymentDueDate|paymentDue|scheduledPaymentDate",
        ("provider", _TOTAL, "totalPaymentDue.priceCurrency|totalPaymentDue.currency"),
        "confirmationNumber|identifier|referencesOrder.orderNumber",
    ),
    "Event": _Shape("Event", "startDate", ("name", "location"), "identifier"),
}


def bookings(pages: list[str], sender: Person, today: date) -> tuple[Event, ...]:
    """The events in the pages. Keys hold the sender's domain, so nobody else can cancel one."""
    events: dict[str, Event] = {}
    for page in pages:
        if "schema.org" in page:
            data = _Data()
            feed(page, data)
            for thing in _things(data.found, _MAX_NESTING):
                event = _event(thing, sender.address.rpartition("@")[2], today)
                if event and len(events) < _MAX_EVENTS:
                    events.setdefault(event.key, event)
    return tuple(events.values())


def _things(data: object, depth: int) -> Iterator[Thing]:
    if depth and isinstance(data, list):
        for value in data:
            yield from _things(value, depth - 1)
    elif isinstance(data, dict):
        yield data
        yield from _things(data.get("@graph") or data.get("subReservation"), depth)


def _event(thing: Thing, domain: str, today: date) -> Event | None:
    kind = _get(thing, "@type").rpartition("/")[2]
    general = next((name for name in ("Reservation", "Event") if kind.endswith(name)), "")
    if not (shape := _SHAPES.get(kind) or _SHAPES.get(general)):
        return None
    status = _get(thing, "reservationStatus|orderStatus|eventStatus|paymentStatus").lower()
    cancelled = "cancel" in status
    when, number = _get(thing, shape.when), _get(thing, shape.number)
    try:
        day = date.fromisoformat(when[:10])
    except ValueError:
        if not number or not (cancelled or kind == "Order"):
            return None
        day, when = today, ""
    route = " to ".join(filter(None, (_get(thing, stop) for stop in shape.stops)))
    details = " ".join(filter(None, (shape.label, *(_get(thing, path) for path in shape.details))))
    time = when[:16].replace("T", " ")
    facts = (details, route, time and f"due {time}" if kind == "Invoice" else time)
    text = ", ".join(filter(None, (*facts, number and f"reference {number}")))
    prefix = "Cancelled: " if cancelled else "Paid: " if status.endswith("complete") else ""
    identity = (number, route) if number else (details, route, str(day))
    return Event(key=digest(domain, *identity), text=prefix + text, day=day, cancelled=cancelled)


def _get(thing: Thing, paths: str) -> str:
    """The first of `paths` that has a value. A list stands for its first, a thing for its name."""
    for path in paths.split("|"):
        value: object = thing
        for step in (*path.split("."), "name"):
            value = value[0] if isinstance(value, list) and value else value
            if isinstance(value, dict):
                value = value.get(step)
            elif step != "name":
                value = None
        if isinstance(value, str | int | float) and (text := shorten(str(value), 80)):
            return text
    return ""


class _Data:
    """A parser target that collects JSON-LD scripts and microdata, in the shape of JSON-LD."""

    def __init__(self) -> None:
        self.found: list[object] = []
        self.open: list[tuple[Thing | None, str, int]] = [(None, "", 0)]
        """For each open element: the thing around it, the property its text fills, and where."""
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        thing, name = self.open[-1][0], attributes.get("itemprop", "")
        if tag == "script" and "ld+json" in attributes.get("type", "").lower():
            name = "@json"
        elif "itemscope" in attributes:
            outer, thing = thing, {"@type": attributes.get("itemtype", "")}
            if outer is not None and name:
                outer.setdefault(name, thing)
            else:
                self.found.append(thing)
            name = ""
        elif thing is not None and name:
            for attribute in {"content", "datetime", "href"}.intersection(attributes):
                thing.setdefault(name, attributes[attribute])
        self.open.append((thing, name, len(self._text)))

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        thing, name, start = self.open.pop()
        if name == "@json":
            with suppress(ValueError, RecursionError):  # the visible text is still read
                self.found.append(json.loads("".join(self._text[start:]), strict=False))
        elif thing is not None and name:
            thing.setdefault(name, "".join(self._text[start : start + 20])[:200])

    def close(self) -> None:
        pass
