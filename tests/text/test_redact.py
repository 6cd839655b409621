import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.text.redact import redact

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "a1B2c3D4" * 4
KEY_BLOCK = "-----{0} RSA PRIVATE KEY-----"

SECRETS = [
    ("Use {} for the API.", f"sk-proj-{RANDOM}"),
    ("token {}", f"ghp_{RANDOM}"),
    ("Gemini takes {}, I think.", f"AQ.Ab8{RANDOM}_-x"),
    ("{} is the bot's", f"xoxb-123456789012-{RANDOM}"),
    ("id {}", "AKIA" + "ABCDEFGH12345678"),
    ("Cookie: {}", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"),
    ("Authorization: Bearer {}", RANDOM),
    ("export AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/+x"),
    ('"api_key": "{}"', RANDOM),
    ("Key:\n{}\nBye", f"{KEY_BLOCK.format('BEGIN')}\n{RANDOM}\n{KEY_BLOCK.format('END')}"),
    ("Cut off:\n{}\nBye", f"{KEY_BLOCK.format('BEGIN')}\n{RANDOM}"),
    ("postgres://app:{}@db.example/main", "s3cret"),
    ("Password: {}\nUser: ann", "sunshine"),
    ("Password: {}", "correct horse battery staple"),
    ("DB_PASSWORD={}", "hunter2"),
    ("The wifi password is {}.", "sunshine"),
    ("The password for the shared drive is {}, don't share it.", "Tr0ub4dor&3"),
    ("Sign in (password: {}) at the desk.", "sunshine"),
    ("Sign in [password: {} at the desk.", "sunshine]"),
    ("The password is {}; the user is ann.", "sunshine"),
    ("The password is {} and the user is ann.", "sunshine"),
    ("Guest wifi, password: {} (all lower case), on floor 2.", "sunshine"),
    ("User: ann | Password: {} | Port: 22", "sunshine"),
    ("Your verification code is {}.", "482913"),
    ("Your verification code is {}.", "K7Q-2XD"),
    ("Your sign-in code:\n\n{}\n", "482 913"),
    ("{} is your Acme login code", "482913"),
    ("Passcode: {}", "56871"),
    ("Passcode - {}", "56871"),
    ("The pass code is {}.", "5687"),
    ("Participant Code: {}#", "568712"),
    ("Moderator PIN (for Ann only): {}.", "5687123"),
    ("Wifi password (guests): {}", "sunshine"),
    ("Give your name and password (password: {}) at the desk.", "sunshine"),
    ("I reset the password of user:ann042 and it is now:{}", "56871234"),
    ("The password for your account: ann042 has been reset to {}.", "Sun5hine"),
    ("Your password had expired. It is now {}", "Sun5hine"),
    ("I changed the password to {} today.", "Sun5hine"),
    ("My work password is also {}.", "sun4shine"),
    ("The password is still just {}", "sunShine"),
    ("alind {}\n\n> Please send me your user name and password today.", "sun18shine"),
    ("Hi Tom,\n\n{}\n\nMaya\n\nTom wrote:\n> What is the wifi password?", "Sun5hine!"),
    ("Enter {} to verify your address.", "482913"),
    ("Card {} exp 04/28", "4111 1111 1111 1111"),
    ("Amex {}", "378282246310005"),
    ("https://app.example/reset?user=7&token={}&lang=en", RANDOM),
    ("https://app.example/password-reset/{}", RANDOM),
]
ORDINARY = [
    "The password is wrong, so I asked for a password reset.",
    "The password is expired.",
    "We will never ask for your password by email.",
    "Password: required",
    "The password is still wrong.",
    "Ask tom4@fernway.example\n\n> What is the wifi password?",
    "See ticket ABC1234\n\nThe password page is broken.",
    "Mail the password to ben4@shop.example or text the password to 5550199.",
    "Pull up order 77120 to verify the sum, or ring 555-0199 to verify it.",
    "A password has 12 characters, and it is now mandatory.",
    "The password is wrong and I am locked out (password: forgotten) of the portal.",
    "Changing your password is quick and easy.",
    "Order 4111111111111111 has shipped, tracking 1Z999AA10123456784.",
    "Order 112-4567890-1234567 came to $1,014.60 on the card ending 4410.",
    "Confirmation code KQ7WLM",
    "Your confirmation code is 884213.",
    "Call +1 212 555 0142 about ACC-2291, zip code 97201, error code 5003.",
    "Your code is fine, and the secret is patience.",
    "Commit 9d2c230a1b2c3d4e5f60718293a4b5c6d7e8f901 uses sk-learn-compatible-estimators.",
    "https://docs.example/d/1a2b3c4d5e6f7a8b9c0d/edit?page=2",
    "https://blog.example/login/how-we-rebuilt-our-sign-in-page",
]


@pytest.mark.parametrize(("context", "secret"), SECRETS)
def test_only_the_secret_goes(context, secret):
    assert redact(context.format(secret)) == context.format("[redacted]")


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@given(
    st.lists(
        st.sampled_from([*(c.format(s) for c, s in SECRETS), *ORDINARY]) | st.text(max_size=5)
    ),
    st.sampled_from([" ", "\n", ""]),
)
def test_redacting_twice_changes_nothing(parts, joint):
    once = redact(joint.join(parts))
    assert redact(once) == once
