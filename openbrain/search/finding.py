"""A search, from the question to its hits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

from openbrain.access.audience import Audience
from openbrain.errors import UsageError
from openbrain.search import contents, vectors
from openbrain.search.document import Document, facet_term
from openbrain.search.index import Index
from openbrain.search.indexing import follow, shelve_wiki
from openbrain.search.item_text import WARNING
from openbrain.search.models import NoEncoder
from openbrain.search.opening import with_index
from openbrain.search.past import wiki_on
from openbrain.search.question import Asked, understand
from openbrain.search.sieve import Sieve
from openbrain.text.clean import one_line
from openbrain.text.words import keywords
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.search.encoders import Encoder
    from openbrain.search.preferences import Filter
    from openbrain.search.ranking import Ranking

QUERY_CHARACTERS = 4000
CATCH_UP_SECONDS = 10
"""How long a search encodes what a run has left, before it answers."""

_NO_TOPIC = "show find list new latest happened came arrived received heard send sent said wrote"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hit:
    ref: str
    title: str
    path: str | None
    """The source's file, or the wiki's page."""
    snippet: str
    score: float
    day: date | None
    """An item's own, or that of an entry's latest evidence."""


def search(
    workspace: Workspace,
    query: str,
    audience: Audience,
    *,
    top_k: int = 5,
    source: str | None = None,
    person: str | None = None,
    since: date | None = None,
    until: date | None = None,
    as_of: date | None = None,
    keywords_only: bool = False,
) -> list[Hit]:
    """The best documents, one hit for each conversation, or none if nothing is relevant."""
    from openbrain.search.preferences import Filter

    if top_k < 1:
        raise UsageError(f"The number of hits must be at least 1, not {top_k}.")
    if since and until and since > until:
        raise UsageError(f"The period starts on {since}, after its end on {until}.")
    query, today = one_line(query[:QUERY_CHARACTERS]), workspace.settings.today()
    only = Filter(_facets(workspace, source, person, audience), since, until, as_of)
    sieve = Sieve(workspace, audience)

    def find(index: Index, encoder: "Encoder | None") -> list[Hit]:
        past = as_of is not None and as_of < today
        with _as_of(workspace, index, encoder, as_of) if as_of and past else index.reading():
            for asked, ranking in _readings(index, query, as_of or today, encoder, only):
                shown = islice(sieve.shown(ranking, asked) if ranking else (), top_k)
                if hits := [_hit(workspace, *match) for match in shown]:
                    return hits
            return []

    def work(index: Index) -> list[Hit]:
        follow(workspace, index)
        if not keywords_only and workspace.settings.search.encoder != "none":
            try:
                return find(index, _ready_encoder(workspace, index))
            except NoEncoder as error:
                log.warning("Searching by keywords only. %s", error)
        return find(index, None)

    return with_index(workspace, work)


def _readings(
    index: Index, query: str, today: date, encoder: "Encoder | None", only: "Filter"
) -> Iterator[tuple[Asked, "Ranking | None"]]:
    """The matches of the query's period and sender, then of its words, then its topic.

    Each is for when those before have none: "what is due this week" names no day of writing.
    """
    from openbrain.search.preferences import Filter
    from openbrain.search.ranking import newest_first, rank

    def is_sender(name: str) -> bool:
        return bool(index.postings(facet_term(contents.sender_facet(name))))

    asked = understand(query, today, is_sender)
    if asked.period or asked.sender:
        senders = [[contents.sender_facet(asked.sender)]] if asked.sender else []
        filters = [only, Filter(senders, *(asked.period or ()))]
        if keywords(asked.topic) - keywords(_NO_TOPIC):
            yield asked, rank(index, asked, encoder, filters)
        else:
            yield replace(asked, topic="", wants_latest=True), newest_first(index, filters)
        literal = replace(asked, topic=query)
        yield literal, rank(index, literal, encoder, [only])
    yield asked, rank(index, asked, encoder, [only])


def _facets(
    workspace: Workspace, source: str | None, person: str | None, audience: Audience
) -> list[list[str]]:
    """The limits that the index can apply by itself."""
    groups = [[contents.person_facet(person)]] if person else []
    if audience.wiki_only:
        groups.append([contents.WIKI])
    if audience.sources is not None:
        groups.append([contents.WIKI, *map(contents.source_facet, audience.sources)])
    if source:
        groups.append([_source_facet(workspace, source)])
    return groups


def _source_facet(workspace: Workspace, name: str) -> str:
    """A source that was removed is still known by its items."""
    try:
        return contents.source_facet(workspace.settings.source(name).name)
    except UsageError:
        if name.casefold() == contents.WIKI:
            return contents.WIKI
        if workspace.archive.sources.has_items(one_line(name)):
            return contents.source_facet(name)
        raise


def _ready_encoder(workspace: Workspace, index: Index) -> "Encoder":
    encoder = vectors.load_encoder(workspace, index, log.warning)
    vectors.encode_waiting(workspace, index, seconds=CATCH_UP_SECONDS)
    if waiting := index.count_unencoded():
        log.warning("Until the next run, %d documents are found by keywords only.", waiting)
    return encoder


@contextmanager
def _as_of(
    workspace: Workspace, index: Index, encoder: "Encoder | None", day: date
) -> Iterator[None]:
    """Hold the wiki of that day in the index, for this connection alone."""
    draft = wiki_on(workspace, day, workspace.wiki.read())
    pages = {path: list(contents.page_documents(draft.page(path), day)) for path in draft.paths}
    new = [document for page in pages.values() for document in page if not index.holds(document)]
    packed = vectors.encode(encoder, new) if encoder and new else []
    with index.supposing():
        shelve_wiki(index, draft, pages.__getitem__)
        for document, rows in zip(new, packed, strict=False):
            index.put_vectors(document, rows)
        yield


def _hit(workspace: Workspace, document: Document, chunk: int, score: float) -> Hit:
    in_wiki = contents.WIKI in document.facets
    path = str(workspace.wiki.folder / document.path) if in_wiki else document.path
    title, snippet = document.title, document.snippet(chunk)
    if workspace.archive.queue.is_from_impostor(document.ref):
        title = f"[{WARNING}] {title}".strip()
    return Hit(document.ref, title, path or None, snippet, score, document.day)
