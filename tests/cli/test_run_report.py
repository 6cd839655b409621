"""A run's report in words."""

from openbrain.cli.run_report import REASONS_SHOWN, tell
from openbrain.run.report import RunReport, SourceReport


def test_skipped_items_take_a_line_for_each_reason(capsys):
    forged = [f"mail:{n}: the sender is forged" for n in range(9)]
    large = [f"{n}.eml: it has {n} parts: too many" for n in range(REASONS_SHOWN)]
    tell(RunReport(sources=[SourceReport("mail", skipped=[*forged, *large])]))
    summary, first, second, *_, last = capsys.readouterr().out.splitlines()
    assert summary == "mail: 14 skipped"
    assert first == "  skipped  mail:0 and 8 more: the sender is forged"
    assert second == "  skipped  0.eml: it has 0 parts: too many"
    assert "openbrain status" in last
