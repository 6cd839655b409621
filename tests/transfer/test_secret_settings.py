import pytest

from openbrain.config.settings import Model, Owner, Settings, Source
from openbrain.transfer.secret_settings import without_secrets


def exported(kind, key, value):
    source = Source(name="s", kind=kind, options={key: value})
    return (
        without_secrets(Settings(owner=Owner(name="M"), sources=(source,))).sources[0].options[key]
    )


@pytest.mark.parametrize(
    ("kind", "key", "value"),
    [
        ("calendar", "url", "https://calendar.example/ical/maya/private-wombat/basic.ics"),
        ("calendar", "url", "webcal://p01.example/published/2/wombat"),
        ("feed", "url", "https://news.example/feed?auth=wombat&page=2"),
        ("feed", "url", "https://news.example/private/wombat1234abcd.rss"),
        ("feed", "url", "https://maya:wombat@news.example/feed"),
        ("mcp", "url", "https://mcp.example/s/Zwombat9kQ2mXv81Lp/mcp"),
        ("mcp", "command", "server --api-key wombat --verbose"),
        ("mcp", "command", "env NOTION_TOKEN=wombat server"),
        ("mcp", "command", "server --header 'Authorization: Bearer wombat'"),
        ("mcp", "command", "server postgres://maya:wombat@db.example/main"),
    ],
)
def test_a_secret_in_an_option_is_left_out(kind, key, value):
    assert "wombat" not in exported(kind, key, value)


@pytest.mark.parametrize(
    "value", ["https://blog.example/2026/feed.xml", "/home/maya/Mail/token-ring", "npx -y server"]
)
def test_an_ordinary_option_stays(value):
    assert exported("feed", "url", value) == exported("mcp", "command", value) == value


def test_a_key_in_the_models_address_is_left_out():
    model = Model(name="openai:x", base_url="https://models.example/v1?key=wombat")
    assert "wombat" not in str(without_secrets(Settings(owner=Owner(name="M"), model=model)))
