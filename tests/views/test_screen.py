"""Whatever is open, the morning fits its screen and accounts for every loop."""

import io
import re
from contextlib import redirect_stdout
from dataclasses import replace
from datetime import date, timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from openbrain.cli.commands.today import _show
from openbrain.views.agenda import agenda
from openbrain.views.screen import LINES, screen
from openbrain.wiki.entries import Basis, Kind
from tests.views.furnish import entry, loop

DAYS = st.integers(-40, 20).map(lambda ahead: str(date(2026, 3, 3) + timedelta(ahead)))
LOOPS = st.fixed_dictionaries(
    {"theirs": st.booleans(), "basis": st.sampled_from(Basis), "doubted": st.booleans()},
    optional={"due": DAYS, "snoozed": DAYS, "heard": DAYS},
)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(LOOPS, min_size=5, max_size=70), st.integers(0, 4))
def test_it_fits_and_counts_what_it_leaves_out(maya, loops, questions):
    with maya.open() as workspace:
        draft = workspace.wiki.read()
        for number, values in enumerate(loops):
            doubted, made = values.pop("doubted"), loop(f"Loop {number}", **values)
            draft.put(replace(made, probably_done=made.evidence[0].ref * doubted))
        for number in range(questions):
            asked = entry(Kind.QUESTION, f"Who {number}?", "open-questions.md", on="2026-03-02")
            draft.put(replace(asked, why="It matters.", leads=asked.evidence))
        found = agenda(workspace, draft)
    with redirect_stdout(out := io.StringIO()):
        _show(found)
    counted = sum(map(int, re.findall(r"\d+", screen(found).left_out)))
    assert out.getvalue().count("\n") <= LINES
    assert out.getvalue().count("  c-") + counted == len(loops)
