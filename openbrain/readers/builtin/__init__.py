"""The reader that needs no provider, no key and no network.

A small encoder (`classifier`) names what each of a passage's `clauses` does. Fitted `decisions`
weigh that with the context, and `commitments` acts on them:

    reference, endings, updates   which of the open `loops` is meant, and whether it moves or ends
    openings, notes, repeats      whether a promise or request is a new commitment (a `candidate`)
    replies                       whether a question wants an answer
    verdicts                      what the owner's yes and no change

Rules, written in `notation`, do what is a matter of English or of format: `addressees` finds who
is spoken to, `formulas` knows set phrases, and `tasks`, `titles`, `subjects` and `pronouns` word an
entry. `tickets`, `logistics`, `facts` and `questions` each find one other kind. `noise` and
`ignored` leave out.
"""

from openbrain.readers.builtin.reader import BuiltinReader

__all__ = ["BuiltinReader"]
