"""A figure or date is the same however it is spelt, and a title may start with any verb."""

import pytest

from openbrain.checker.grounding import unsupported


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("send the August invoice", "Send the Aug invoice."),
        ("send the Sept invoice", "Send the September invoice."),
        ("send the August 15 invoice", "Send the 8/15 invoice."),
        ("send the Tuesday invoice", "Send the Tues. invoice."),
        ("raise the guaranty to $5 million", "Raise the guaranty to $5.00MM."),
        ("raise the guaranty to $2.5M", "Raise the guaranty to $2,500,000."),
        ("raise the guaranty to 1.2 billion", "Raise the guaranty to 1.2bn."),
        ("pay the $40,000 deposit", "Pay the 40k deposit."),
        ("send the Q2 plan", "Send the second quarter plan."),
        ("join the 2:00 pm call", "Join the 2pm call."),
        ("order thirty chairs", "Order 30 chairs."),
        ("Hear back on the proposal", "I will get back to you on the proposal."),
        ("Reconcile the ledger", "The ledger needs a look."),
    ],
)
def test_another_spelling_is_borne_out(text, evidence):
    assert unsupported(text, evidence, action=True) == ""


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        ("send the July invoice", "Send the Aug invoice."),
        ("raise the guaranty to $5 billion", "Raise the guaranty to $5MM."),
        ("raise the guaranty to $5 million", "Raise the guaranty to $5."),
        ("raise the guaranty to $5", "Raise the guaranty to $5MM."),
        ("pay the $400 deposit", "Pay the $40.00 deposit."),
        ("send the Q3 plan", "Send the second quarter plan."),
        ("order forty chairs", "Order 30 chairs."),
        ("Zebulon's plan", "Send the plan."),
        ("Zebulon will send the plan", "Send the plan."),
    ],
)
def test_another_value_is_not(text, evidence):
    assert "is not in the cited item" in unsupported(text, evidence, action=True)
