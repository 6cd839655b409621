import json
from pathlib import Path

from platformdirs import user_config_path

from openbrain.install.discovery import places


def touch(*names):
    for name in names:
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).touch()


def test_mail_vaults_and_calendars_are_found_once_and_the_wiki_is_not(maya):
    touch(
        "Library/Mail/V10/x.emlx",
        "Library/Calendars/Calendar Cache",
        ".thunderbird/a1.default/ImapMail/host/INBOX",
        "Documents/Notes/.obsidian/app.json",
        "Graph/logseq/config.edn",
        ".calendars/work/a.ics",
    )
    listed = [Path.home() / "Documents/Notes", Path.home() / "Gone", maya.wiki]
    listing = user_config_path("obsidian", ensure_exists=True) / "obsidian.json"
    listing.write_text(json.dumps({"vaults": {str(p): {"path": str(p)} for p in listed}}))
    assert [str(place) for place in places(maya.home)] == [
        "Apple Mail in ~/Library/Mail",
        "Thunderbird in ~/.thunderbird/a1.default/ImapMail",
        "Obsidian in ~/Documents/Notes",
        "Logseq in ~/Graph",
        "Calendar in ~/.calendars",
    ]


def test_zooms_folder_is_offered_as_meetings(maya):
    touch("Documents/Zoom/2026-03-02 10.00.00 Weekly/meeting_saved_closed_caption.txt")
    [place] = places(maya.home)
    assert (place.kind, str(place)) == ("meetings", "Zoom transcripts in ~/Documents/Zoom")


def test_a_damaged_list_of_vaults_finds_nothing(maya):
    (user_config_path("obsidian", ensure_exists=True) / "obsidian.json").write_bytes(b"\xff{")
    assert places(maya.home) == []
