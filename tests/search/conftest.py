import zlib
from contextlib import contextmanager
from datetime import date, datetime

import msgspec
import pytest

from openbrain.access.audience import OWNER
from openbrain.archive.items import ref_of
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Search, Settings, Source, load_settings, save_settings
from openbrain.search import search
from openbrain.search.models import MODELS
from openbrain.sources.item import Item, Person
from openbrain.text.words import keywords
from openbrain.wiki.entries import Entry, Evidence, Kind, entry_id
from openbrain.workspace import open_workspace
from tests.loopback import serve

PRIYA = Person("priya@example.com", "Priya Raman")
DANA = Person("dana@clinic.example", "Dana Wu")
SYNONYMS = {"automobil": "car", "physician": "doctor"}

# Found at import, before each test is given an empty cache.
MODEL_FOLDER = MODELS["english"].folder
needs_encoder = pytest.mark.skipif(
    not MODELS["english"].cached, reason="the encoder is not cached: run `openbrain reindex` once"
)


class Brain:
    """A home that a test fills through the real archive and wiki."""

    def __init__(self, path):
        self.home = Home(path)
        sources = (Source(name="work", kind="mail"), Source(name="family", kind="mail"))
        owner = Owner(name="Sam", emails=("sam@example.com",))
        save_settings(
            self.home, Settings(owner=owner, sources=sources, search=Search(encoder="none"))
        )
        self.home.wiki.mkdir()

    def open(self):
        return open_workspace(self.home.path)

    def configure(self, **changes):
        save_settings(self.home, msgspec.structs.replace(load_settings(self.home), **changes))

    def mail(self, text, *, source="work", day="2026-03-02", **fields):
        at = datetime.fromisoformat(f"{day}T09:00:00+00:00")
        item = Item(**{"kind": "mail", "key": text, "author": PRIYA, **fields}, at=at, text=text)
        with self.open() as workspace:
            workspace.archive.items.add(source, item, at)
        return ref_of(item)

    def note(self, text, *, kind=Kind.FACT, page="profile.md", cites=None, **fields):
        evidence = (Evidence(date(2026, 3, 2), "Priya", text, cites),) if cites else ()
        name = fields.pop("id", entry_id(kind, text))
        with self.edit() as draft:
            draft.put(Entry(id=name, text=text, page=page, evidence=evidence, **fields))
        return name

    @contextmanager
    def edit(self):
        with self.open() as workspace, workspace.wiki.edit("Edit") as draft:
            yield draft

    def write(self, path, text):
        file = self.home.wiki / path
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")

    def do(self, action, *arguments, **options):
        with self.open() as workspace:
            return action(workspace, *arguments, **options)

    def hits(self, query, audience=OWNER, **options):
        return self.do(search, query, audience, **options)

    def refs(self, query, **options):
        return [hit.ref for hit in self.hits(query, **options)]


def embedding(text, shared=0.0):
    """A bag of words that knows two synonyms. `shared` makes all texts alike."""
    vector = [shared] + [0.0] * 509
    words = keywords(text)
    for word in words:
        vector[1 + zlib.crc32(SYNONYMS.get(word, word).encode()) % 509] += len(words) ** -0.5
    return vector


def embeddings(request, shared=0.0):
    rows = [
        {"index": number, "embedding": embedding(text, shared)}
        for number, text in enumerate(request.json["input"])
    ]
    return {"data": rows[::-1]}


@contextmanager
def embedding_server(brain, answer=embeddings, model="tiny"):
    with serve(answer) as server:
        brain.configure(search=Search(encoder=f"openai:{model}", base_url=f"{server.url}/v1"))
        yield server


def sent(server):
    return [text for request in server.requests for text in request.json["input"]]


@pytest.fixture
def brain(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBRAIN_NOW", "2026-03-10T09:00:00+00:00")
    monkeypatch.setenv("OPENBRAIN_HOME", str(tmp_path / "home"))
    return Brain(tmp_path / "home")


@pytest.fixture
def endpoint(brain):
    with embedding_server(brain) as server:
        yield server
