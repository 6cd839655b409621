import json
import subprocess
import sys
from pathlib import Path

from tests.rig import PRIYA


def test_a_killed_run_ends_with_the_same_wiki():
    command = [sys.executable, "-m", "tests.faults.killing", "16"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert result["kills"].keys() == {"file", "git", "migration", "sql"}
    assert result["differences"] == []


def test_runs_started_together_read_each_item_once(maya):
    for number in range(5):
        maya.mail(PRIYA, f"Please approve invoice {number} by Friday.", subject=f"Invoice {number}")
    command = [sys.executable, "-m", "openbrain", "run", "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    reports = [json.loads(run.communicate()[0]) for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert sum(source["read"] for report in reports for source in report["sources"]) == 5
    assert len(maya.brain.commitments()) == 5


def test_a_killed_sync_or_purge_is_finished_by_doing_it_again():
    command = [sys.executable, "-m", "tests.faults.killing_commands", "4"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "4\n"), done.stderr
