"""The graph of people, projects and themes.

Hundreds of names cannot be read at once. So it shows the best connected, or one and its
neighbours, on two arcs where each name has a line to itself.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from openbrain.actions.pages import NotFound
from openbrain.actions.ties import Node, relations_around, ties_of
from openbrain.web.visit import Visit

MOST_NODES = 44
TIES_PER_NODE = 2
"""Only each node's strongest ties are drawn until it is pointed at."""
RADIUS, ROW = 270, 27
"""In pixels."""


class Point(NamedTuple):
    x: int
    y: int


def graph(visit: Visit) -> Response:
    ties = ties_of(visit.workspace)
    path, name = visit.get("page"), visit.get("name")
    centre = next((s for s in ties if s.path == path and name in ("", s.title)), None)
    if path and not centre:
        raise NotFound(name or path, refused=False)
    weights = ties[centre] if centre else Counter({s: near.total() for s, near in ties.items()})
    ring = sorted(_chosen(weights))
    row = min(ROW * MOST_NODES // max(len(ring), 1), 4 * ROW)
    points = dict(zip(ring, _on_arcs(len(ring), row), strict=True))
    near = {s: [other for other, _ in ties[s].most_common() if other in points] for s in ring}
    lines = {(min(s, other), max(s, other)) for s in ring for other in near[s][:TIES_PER_NODE]}
    return visit.render(
        "graph.html",
        centre=centre,
        related=relations_around(visit.workspace, centre.path) if centre else {},
        around_owner=not centre and len(ring) <= MOST_NODES / 4,
        points=points,
        tie=_curve,
        address=partial(_address, visit),
        near=near,
        lines=sorted(lines),
        among=len(weights),
        total=len(ties),
        everyone=sorted(ties) if visit.get("all") else [],
        height=(math.ceil(len(ring) / 2) + 1) * row,
    )


def _chosen(weights: Counter[Node]) -> list[Node]:
    """The heaviest of each kind in turn, so that people do not crowd out the rest."""
    taken, turns = Counter[str](), {}
    for subject, _ in weights.most_common():
        taken[subject.kind] += 1
        turns[subject] = taken[subject.kind] / (2 if subject.kind == "person" else 1)
    return sorted(turns, key=turns.__getitem__)[:MOST_NODES]


def _address(visit: Visit, subject: Node) -> str:
    return visit.address("/graph", page=subject.path, name=subject.title)


def _curve(a: Point, b: Point) -> str:
    """An SVG path that bends towards the centre."""
    return f"M{a.x} {a.y}Q{(a.x + b.x) // 4} {(a.y + b.y) // 4} {b.x} {b.y}"


def _on_arcs(count: int, row: int) -> Iterator[Point]:
    """Down the left arc, then down the right."""
    half = math.ceil(count / 2)
    for side, places in ((-1, half), (1, count - half)):
        for place in range(places):
            offset = place - (places - 1) / 2
            x = side * RADIUS * math.sqrt(1 - (offset / (half * 0.56)) ** 2)
            yield Point(round(x), round(offset * row))
