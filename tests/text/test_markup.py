"""Markdown shown as plain words."""

import pytest

from openbrain.text.markup import unmarked


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("## Plan\n- [ ] Ask **Tom**\n  - [x] `Ship` it", "Plan\n☐ Ask Tom\n☑ Ship it"),
        ("* [[Tom Okafor|Tom]] has [the *plan*](https://a.example/p)", "• Tom has the plan"),
        ("> [!note] See [[Atlas]]", "See Atlas"),
        ("2 * 3 * 4, a_b_c, __init__, #12 and a == b == c", None),
    ],
)
def test_marks_go_and_what_only_looks_like_one_stays(text, plain):
    assert unmarked(text) == (plain or text)
