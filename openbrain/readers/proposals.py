"""What a reader may ask for. Nothing here reaches the wiki until the checker has passed it.

`cite` holds the numbers of sentences in the batch. `due` and `when` hold wording copied from the
item, never a computed date. `prompts/read.md` explains the fields to a model.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    cite: list[int]


class Opening(Proposal):
    """A new commitment. Its `id`, such as `n1`, lets updates in the same reply refer to it."""

    id: str = ""
    direction: Literal["i_owe", "owed_to_me"]
    who: str = ""
    text: str
    due: str = ""
    private: bool = False
    weak: bool = False


class Reply(Proposal):
    """A question in a message that wants an answer. An update with `done` clears it."""

    id: str = ""
    direction: Literal["i_owe", "owed_to_me"]
    who: str = ""
    text: str


class Update(Proposal):
    """Later evidence about a commitment or a reply."""

    id: str
    change: Literal["accepted", "moved", "done", "probably_done", "dropped", "chased"]
    due: str = ""


class Fact(Proposal):
    about: Literal["me", "person", "project", "topic"]
    subject: str = ""
    text: str
    decision: bool = False
    replaces: str = ""
    contradicts: str = ""
    private: bool = False


class Logistics(Proposal):
    """A trip, booking, bill, renewal or appointment."""

    text: str
    when: str = ""
    replaces: str = ""
    cancelled: bool = False
    private: bool = False


class Question(Proposal):
    text: str
    why: str = ""


class Answer(Proposal):
    id: str
    text: str


class Find(Proposal):
    """A post or search result that is worth the owner's time."""

    why: str


class Summary(Proposal):
    """One sentence about what the source brought."""

    text: str


class Proposals(BaseModel):
    """One reply of a reader. Empty lists mean that nothing was found."""

    model_config = ConfigDict(extra="forbid")

    look_up: list[str] = []
    commitments: list[Opening] = []
    replies: list[Reply] = []
    updates: list[Update] = []
    facts: list[Fact] = []
    logistics: list[Logistics] = []
    questions: list[Question] = []
    answers: list[Answer] = []
    finds: list[Find] = []
    summary: list[Summary] = []
