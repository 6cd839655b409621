"""The reader that needs no model, no key and no network.

`reader` takes each passage through these steps. The rules are written in `notation`.

    clauses     cuts it up, and asks `audience` who is addressed, `acts` what is promised or asked
                (by `frames`, less `courtesies`) and `signals` what is said to have happened
    updates     moves and closes the open `loops`: `reference` says which one is meant, and
                `replies` and `aftermath` notice an end that nobody announces
    openings    makes a `draft` of each act that is left, and of the `jottings` in notes, and
                words it with `titles` and `pronouns`

`tickets`, `logistics`, `facts` and `questions` each find one other kind of entry. `unwanted` and
`wishes` say what to leave out. `english` and `wording` hold what the rest share.
"""

from openbrain.readers.builtin.reader import BuiltinReader

__all__ = ["BuiltinReader"]
