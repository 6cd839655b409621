import pytest

from openbrain.readers.builtin.notation import CAPITAL, phrases


@pytest.mark.parametrize(
    ("listing", "found", "not_found"),
    [
        ("on it, will do", "OK, WILL DO", "upon it"),
        ("never[ ]mind", "nevermind", "never minded"),
        ("leave _ with me", "leave Ann's with me", "leave it all with me"),
        ("not ... yet", "not quite ready yet", f"not {'very ' * 20}ready yet"),
        ("I'll pass$", "I will pass!", "I'll pass it on"),
        ("I (can't|don't)", "I cannot", "I can"),
        (f"call {CAPITAL}_", "call Ann", "call back"),
        (r"\(ref\)", "a (ref) b", "a ref b"),
    ],
)
def test_each_mark_means_what_the_module_says(listing, found, not_found):
    assert phrases(listing).search(found)
    assert not phrases(listing).search(not_found)
