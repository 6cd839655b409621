"""Speed and size of search, on generated mail.

    python -m benchmarks.search [cold] [warm] [size]

It needs the encoder in the cache. The brains get random vectors, which cost the same to store and
to scan. Times are the least of several tries.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import accumulate, count, islice
from statistics import fmean

import numpy as np

from openbrain.access.audience import OWNER
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Settings, save_settings
from openbrain.search import indexing, search, vectors
from openbrain.search.contents import item_document
from openbrain.search.corpus import pack
from openbrain.search.index import Index
from openbrain.search.models import MODELS
from openbrain.search.opening import with_index
from openbrain.sources.item import Item, Person
from openbrain.text.words import STOP_WORDS
from openbrain.workspace import Workspace, open_workspace

MODEL = MODELS["english"]
QUERIES = ("budget meeting next week", "who signed the contract", "flight hotel booking")


def mails(sentences: int) -> Iterator[Item]:
    """Words of the encoder's vocabulary, as frequent as their rank would make them."""
    from tokenizers import Tokenizer

    ranks = Tokenizer.from_file(MODEL.folder / "tokenizer.json").compile().get_vocab()
    words = [w for w in sorted(ranks, key=ranks.get) if w.isascii() and w.isalpha() and w[1:]]
    weights = list(accumulate(1 / (rank + 3) for rank in range(len(words))))
    chance = random.Random(1)

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=length))

    people = [Person(f"p{number}@example.com", phrase(2).title()) for number in range(300)]
    for number in count():
        yield Item(
            kind="mail",
            key=str(number),
            at=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number),
            title=phrase(4),
            text="\n".join(f"{phrase(12)}." for _ in range(sentences)),
            author=chance.choice(people),
            to=(chance.choice(people),),
        )


def add(workspace: Workspace, items: Iterator[Item], number: int) -> None:
    with workspace.archive.transaction():
        for item in islice(items, number):
            workspace.archive.items.add("mail", item, item.at)


@contextmanager
def brain(items: Iterator[Item], number: int) -> Iterator[Workspace]:
    def fill(index: Index) -> None:
        indexing.follow(workspace, index)
        index.use_encoder(vectors.encoder_name(workspace))
        generator = np.random.default_rng(1)
        while documents := index.unencoded(500):
            with index.writing():
                for document in documents:
                    shape = (len(document.passages()), MODEL.dimensions)
                    noise = generator.standard_normal(shape, np.float32) / MODEL.dimensions**0.5
                    index.put_vectors(document, pack(noise))

    with tempfile.TemporaryDirectory() as scratch:
        home = Home(scratch)
        save_settings(home, Settings(owner=Owner(name="Owner")))
        home.wiki.mkdir()
        with open_workspace(scratch) as workspace:
            add(workspace, items, number)
            with_index(workspace, fill)
            yield workspace


def passages(workspace: Workspace) -> Iterator[str]:
    for stored in workspace.archive.items.all():
        yield from item_document(workspace, stored.ref).passages()


def seconds(work: Callable[[], object], tries: int = 7) -> float:
    return min(timeit.repeat(work, number=1, repeat=tries))


def python(workspace: Workspace, *arguments: str) -> None:
    environment = os.environ | {"OPENBRAIN_HOME": str(workspace.home.path)}
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)


def cold() -> None:
    with brain(mails(8), 5000) as workspace:
        unit = seconds(lambda: python(workspace, "-c", "import typer"))
        taken = seconds(lambda: python(workspace, "-m", "openbrain", "search", QUERIES[0]))
    print(f"cold search, 5,000 mails: {taken * 1000:.0f} ms, {taken / unit:.1f} x import typer")


def warm() -> None:
    with brain(mails(12), 25_000) as workspace, closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE chunks USING fts5(text, tokenize=porter)")
        rows = ((text,) for text in passages(workspace))
        chunks = db.executemany("INSERT INTO chunks VALUES (?)", rows).rowcount
        matrix = np.random.default_rng(1).random((chunks, MODEL.dimensions), np.float32)

        def bare(query: str) -> None:
            np.argpartition(matrix @ matrix[0], -5)
            match = " OR ".join(word for word in query.split() if word not in STOP_WORDS)
            sql = "SELECT rowid FROM chunks WHERE chunks MATCH ? ORDER BY rank LIMIT 5"
            db.execute(sql, [match]).fetchall()

        ours = fmean(seconds(partial(search, workspace, query, OWNER)) for query in QUERIES)
        floor = fmean(seconds(partial(bare, query)) for query in QUERIES)
    print(f"warm search, {chunks:,} chunks: {ours * 1000:.1f} ms, {ours / floor:.2f} x bare")


def size() -> None:
    with brain(mails(2), 20_000) as workspace:
        text = sum(len(one.item.title + one.item.text) for one in workspace.archive.items.all())
        index = sum(file.stat().st_size for file in workspace.home.index.iterdir())
    print(f"20,000 short messages: {text / 1e6:.1f} MB of text, {index / 1e6:.1f} MB of index")


if __name__ == "__main__":
    figures = {figure.__name__: figure for figure in (cold, warm, size)}
    for name in sys.argv[1:] or figures:
        figures[name]()
