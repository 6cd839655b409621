"""The sentences that the encoder learns from, each with what is known of its acts."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from openbrain.access.trust import Trust
from openbrain.readers.batch import Passage, Sentence
from openbrain.readers.builtin.addressees import CROWD, Address, Addressees
from openbrain.readers.builtin.classifier import Acts
from openbrain.readers.builtin.english import plain
from training import stories
from training.mailboxes import Label, Mailbox

Known = dict[str, tuple[float, float]]
"""For each act, its target and how much that is to be trusted."""

_OPENS = ("promise", "request", "firm", "question", "wanted")
_FOLLOWS = tuple(act for act in Acts._fields if act not in _OPENS)
_UNKNOWN = (0.0, 0.0)
_ARGUABLE = (0.45, 0.5)
_HARD_SHARE, _EASY_SHARE = 0.16, 0.12


@dataclass(frozen=True)
class Example:
    text: str
    known: Known

    @property
    def positive(self) -> bool:
        return any(target for target, _ in self.known.values())


def written(text: str, acts: Iterable[str]) -> Example:
    """A sentence whose acts are all given. Those that often come with them stay unknown."""
    given = set(acts)
    known: Known = {act: (float(act in given), 1.0) for act in Acts._fields}
    implied = {
        "accept": ("promise", "firm"),
        "postpone": ("promise", "request", "firm", "question", "wanted", "pending", "accept"),
        "chase": ("request", "firm", "question", "wanted", "pending"),
        "promise": ("accept",),
        "decline": ("closes",),
        "cancel": ("closes",),
        "answer": _FOLLOWS,
    }
    known |= {other: _UNKNOWN for act in given for other in implied.get(act, ())}
    if "unsure" in given:
        known["wanted" if "question" in given else "firm"] = (0.25, 1.0)
    return Example(text, known)


def from_list(path: Path) -> Iterator[Example]:
    acts: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            acts = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield written(line, acts)


def from_stories(told: Iterable[str]) -> Iterator[Example]:
    return (_with_one_act(text, act) for story in told for text, act in stories.sentences(story))


def from_acts_file(path: Path) -> Iterator[Example]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    for row in rows:
        example = _with_one_act(row["text"], row["act"])
        if row["act"] == "none":  # The file has no name for these.
            unnamed = ("question", "wanted", "pending", "chase", "receive", "closes")
            example.known.update(dict.fromkeys(unnamed, _UNKNOWN))
        yield example


def _with_one_act(text: str, act: str) -> Example:
    more = {"promise": "firm", "request": "firm", "question": "wanted"}
    return written(text, (act, "closes" if act in ("deliver", "receive") else more.get(act, act)))


def from_mailbox(mailbox: Mailbox) -> Iterator[Example]:
    labels = {n: x for x in (*mailbox.questions, *mailbox.commitments) for n in x.sentences}
    endings = {label.ending for label in mailbox.commitments if label.status == "done"}
    asked = {n for label in mailbox.questions for n in label.sentences}
    for passage in mailbox.passages:
        addressees = Addressees(passage, mailbox.owner)
        has_question = any(sentence.number in asked for sentence in passage.sentences)
        for sentence in labelled_part(passage):
            trusted = _trust_in_silence(passage, addressees.hear(plain(sentence.text)))
            # Only an act that bears on a labelled commitment is marked, so silence says little.
            known: Known = dict.fromkeys(_OPENS, (0.0, trusted))
            known |= dict.fromkeys(_FOLLOWS, (0.0, 0.1)) | {
                "deliver": (0, 0.03),
                "closes": (0, 0.3),
            }
            if has_question and sentence.text.endswith("?"):  # A message has one label at most.
                known |= {"question": _UNKNOWN, "wanted": _UNKNOWN}
            if label := labels.get(sentence.number):
                known |= _of_label(label, sentence.number, passage)
            if sentence.number in endings:
                known |= {"closes": (1.0, 1.0), "deliver": _UNKNOWN, "receive": _UNKNOWN}
            example = Example(plain(sentence.text), known)
            if trusted or example.positive:
                yield example


def labelled_part(passage: Passage) -> Sequence[Sentence]:
    """The sentences that the labelling model was shown."""
    if passage.wordless:
        return ()
    return passage.sentences[: 6 if len(passage.item.people) > 26 else 18]


def _trust_in_silence(passage: Passage, address: Address) -> float:
    """A request made of others, or of a crowd, has no label, though it reads like any other."""
    readers = 1 if address.by_name else len(passage.item.to)
    if passage.trust is Trust.STRANGER:
        return 1.0 if readers == 1 and address.binds else 0.3
    if not address.binds or readers >= CROWD:
        return 0.0
    return 1.0 if readers == 1 else 0.5 if passage.trust is Trust.OWNER else 0.15


def _of_label(label: Label, number: int, passage: Passage) -> Known:
    by_debtor = label.mine == (passage.trust is Trust.OWNER)
    act, strength = ("promise" if by_debtor else "request"), "firm"
    if "answered" in label.record:
        act, strength = "question", "wanted"
    if number != label.sentences[0]:
        restated = dict.fromkeys(("accept", "postpone", "pending", "chase", *_OPENS), _UNKNOWN)
        return restated | {act: (1.0, 0.5)}
    return {act: (1.0, 1.0), strength: _ARGUABLE if label.optional else (1.0, 1.5)}


def epochs(mail: list[Example], own: list[Example], count: int) -> list[list[Example]]:
    """Nine sentences in ten do nothing. Keep those that fool a linear model, and a few others."""
    mail = list({e.text: e for e in sorted(mail, key=lambda e: e.positive)}.values())
    counts = TfidfVectorizer(ngram_range=(1, 2), min_df=3, token_pattern=r"[\w']+|\?")
    rows = counts.fit_transform(example.text for example in mail)
    scores = LogisticRegression().fit(rows, [e.positive for e in mail]).decision_function(rows)
    ranked = [mail[index] for index in (-scores).argsort() if not mail[index].positive]
    hard = round(len(ranked) * _HARD_SHARE)
    always = [example for example in mail if example.positive] + ranked[:hard] + own
    rng = random.Random(0)
    easy = round(len(ranked) * _EASY_SHARE)
    return [always + rng.sample(ranked[hard:], easy) for _ in range(count)]
