import pytest

from openbrain.access import audit
from openbrain.config.home import Home


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path)
    for number in range(4):
        audit.record(home, "codex", "remember", f"m-aaaaaaaaa{number}")
    return home


@pytest.mark.parametrize(
    "tamper",
    [
        lambda lines: lines[1:],
        lambda lines: lines[:-1],
        lambda lines: [lines[0], *lines[2:]],
        lambda lines: [lines[0], lines[2], lines[1], lines[3]],
        lambda lines: [*lines[:-1], lines[-1].replace(b"codex", b"other")],
        lambda lines: [*lines, b"\xff\n"],
        lambda lines: [],
    ],
)
def test_tampering_shows_even_after_more_is_written(home, tamper):
    assert audit.problems(home) == []
    log = home.path / "audit/log.jsonl"
    log.write_bytes(b"".join(tamper(log.read_bytes().splitlines(keepends=True))))
    assert len(audit.problems(home)) == 1
    audit.record(home, "codex", "remember")
    assert len(audit.problems(home)) == 1


def test_a_crash_before_the_head_is_written_is_no_tampering(home):
    head = (home.path / "audit/head").read_bytes()
    audit.record(home, "codex", "remember")
    (home.path / "audit/head").write_bytes(head)
    assert audit.problems(home) == []
    audit.record(home, "codex", "remember")
    assert audit.problems(home) == []


def test_the_log_is_bounded_and_names_no_page(home, monkeypatch):
    monkeypatch.setattr(audit, "FILE_BYTES", 600)
    for _ in range(20):
        audit.record(home, "codex", "read", "people/dana-weiss.md", refused=True)
        assert audit.problems(home) == []
    kept = b"".join(file.read_bytes() for file in (home.path / "audit").iterdir())
    assert len(kept) < 2000
    assert b"dana" not in kept
