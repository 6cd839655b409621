"""What of a page reaches agents and a published site. ZZ stands in every part that must not."""

import pytest

from openbrain.access.audience import PUBLIC
from openbrain.actions.search import show
from tests.rig import PRIYA

KEY = "-----{} PRIVATE KEY-----"
HIDDEN = [
    f"{KEY.format('BEGIN')}\nZZa1B2c3D4a1B2c3D4\nZZa1B2c3D4a1B2c3D4\n{KEY.format('END')}",
    "Your verification code is\n\nZZ7-2XD",
    "<!-- ZZ\n\nZZ -->",
    "%% ZZ\n\n- ZZ\n%%",
    "Seen <!-- ZZ --> and %%ZZ%% seen.",
    "- ZZ · private\n  - ZZ\n\n    ZZ\n  - [ ] ZZ",
    "- ZZ is wrapped\nZZ by an editor #private\n\t- ZZ",
    "- Seen\n  - ZZ #private\n    - ZZ",
    "1. ZZ #private\n   ```\n   ZZ\n   ```",
    "ZZ starts it,\nand ZZ ends it. #private",
    "> [!note] ZZ #private\n> ZZ\n>\n> ZZ",
    "## ZZ #private\n\n```\n# ZZ\nZZ\n```\n\n### ZZ\n\n- ZZ",
    "ZZ #private\n---\n\nZZ",
    "| a | b |\n|---|---|\n| ZZ | #private |\n| c | d |",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_nothing_hidden_is_read_or_published(maya, tmp_path, line_end):
    for number, part in enumerate(HIDDEN):
        text = f"# Page\n\n- A line that is\n  wrapped\n\n{part}\n\n## Last\n\nThe end.\n"
        maya.write(f"notes/{number}.md", text.replace("\n", line_end))
    assert maya.cli("export", "--html", tmp_path / "site").code == 0
    with maya.open() as workspace:
        for number, part in enumerate(HIDDEN):
            read = show(workspace, f"notes/{number}.md", PUBLIC).text
            for text in (read, (tmp_path / f"site/notes/{number}.html").read_text()):
                assert "ZZ" not in text and "wrapped" in text and "The end." in text, part


def test_a_wrapped_quote_is_not_published(maya, tmp_path):
    maya.mail(PRIYA, "The zeppelin is late, so could you send me the plan by Friday?")
    maya.run()
    maya.edit("late, so could", "late,\n    so could")
    assert maya.cli("export", "--html", tmp_path / "site").code == 0
    site = (tmp_path / "site/commitments.html").read_text()
    assert "the plan" in site and "zeppelin" not in site
