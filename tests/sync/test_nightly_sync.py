from tests.sync.test_sync import bare, cli, second_machine


def test_a_run_exchanges_notes_with_the_other_machine_and_a_dry_run_does_not(maya, tmp_path):
    shared, laptop = bare(tmp_path / "shared.git"), second_machine(maya, tmp_path / "laptop")
    cli(maya, "sync", shared)
    laptop.brain.remember("Likes oolong")
    cli(laptop, "sync", shared)
    maya.brain.remember("Flies from Tegel")

    maya.run(dry_run=True)
    assert maya.brain.recall("oolong") == []

    maya.run()
    cli(laptop, "sync")
    assert maya.brain.recall("oolong") and laptop.brain.recall("Tegel")


def test_a_sync_that_fails_at_night_is_told_until_one_works(maya, host):
    assert maya.cli("sync", host).code == 0
    host.rename(away := host.with_name("away"))
    maya.run()
    assert "sync failed" in maya.cli("status").err
    away.rename(host)
    maya.run()
    assert maya.cli("status").code == 0
