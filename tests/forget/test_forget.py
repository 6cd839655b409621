"""What is forgotten goes everywhere and stays gone."""

import shutil
import sys
import threading
from dataclasses import replace
from datetime import date
from functools import partial

import pytest

from openbrain import backup, purge
from openbrain.actions.editing import editing
from openbrain.archive.runs import RefusalRecord
from openbrain.config.files import PARTIAL
from openbrain.config.settings import Private, Source, load_settings
from openbrain.forget.request import Request, forget
from openbrain.purge import rewrite
from openbrain.wiki.entries import Entry, Evidence
from openbrain.wiki.forgotten import text_left
from openbrain.wiki.ledger import Ledger
from openbrain.wiki.tombstones import version_left
from tests.forget.traces import on_pages, traces
from tests.rig import MAYA, PRIYA, STRANGER, TOM

SECRET = "Could you send me the zanzibar dossier by Friday?"
OTHER = "Could you send me the travel budget by Friday?"
PERSON = ("--person", "priya@fernway.example")


@pytest.fixture
def secret(maya):
    """Priya's request, read beside one from Tom that must stay."""
    message = maya.mail(PRIYA, SECRET, subject="Quokka")
    maya.mail(TOM, OTHER, subject="Budget")
    maya.run()
    assert on_pages(maya, "zanzibar")
    return message


def loop(maya, word="zanzibar"):
    return next(c for c in maya.cli("commitments", "--all", "--json").json if word in c["text"])


def ref(maya, word="zanzibar"):
    return loop(maya, word)["evidence"][0]["item"]


def forgets(maya, *arguments):
    result = maya.cli("forget", *arguments, "--yes")
    assert result.code == 0, result.err
    return result


def put(maya, *entries):
    with maya.open() as workspace, editing(workspace, "Add") as draft:
        for entry in entries:
            draft.put(entry)


def test_without_a_terminal_it_shows_what_would_go_and_changes_nothing(maya, secret):
    before = maya.pages(), maya.git("rev-parse", "HEAD")
    result = maya.cli("forget", ref(maya), "--purge")
    assert (result.code, "--yes" in result.err) == (1, True)
    assert "Quokka" in result.out and loop(maya)["id"] in result.out
    assert (maya.pages(), maya.git("rev-parse", "HEAD")) == before


@pytest.mark.parametrize(("typed", "stays"), [("n\n", True), ("y\n", False)])
def test_a_terminal_is_asked(maya, secret, monkeypatch, typed, stays):
    monkeypatch.setattr(sys.modules["openbrain.cli.commands.forget"], "interactive", lambda: True)
    assert maya.cli("forget", ref(maya), stdin=typed).code == 0
    assert bool(on_pages(maya, "zanzibar")) is stays


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ((), 2),
        (("index.md",), 2),
        (("mail:x", *PERSON), 2),
        (("--person", "Priya"), 2),
        (("--person", "MAYA@fernway.example"), 2),
        (("--source", "nowhere"), 2),
        (("mail:nothing",), 1),
    ],
)
def test_a_wrong_request_is_refused(maya, arguments, code):
    assert maya.cli("forget", *arguments, "--yes").code == code


def test_an_item_is_not_learnt_again_or_shown_by_any_way_back(maya, secret):
    name = ref(maya)
    forgets(maya, name[:10])
    maya.add_source("mail", "again", path=maya.mailbox)
    maya.run(reread=True)
    assert maya.cli("show", name).code == 1
    assert len(maya.brain.commitments()) == 1
    for command in ("search dossier", "search dossier --as-of 2026-03-03", "log", "undo", "undo"):
        assert "zanzibar" not in maya.cli(*command.split()).out, command
    assert not on_pages(maya, "zanzibar", "quokka")
    assert "priya" not in maya.page(".openbrain/ledger")


def test_undo_does_not_restore_an_entry_that_a_command_had_removed(maya, secret):
    name, entry = ref(maya), loop(maya)["id"]
    with maya.open() as workspace, editing(workspace, "Remove") as draft:
        draft.remove(entry)
    forgets(maya, name)
    maya.cli("undo")
    maya.cli("undo")
    assert not on_pages(maya, "zanzibar")


def test_an_entry_goes_and_its_item_stays(maya, secret):
    name = ref(maya)
    forgets(maya, loop(maya)["id"])
    maya.run(reread=True)
    assert not on_pages(maya, "zanzibar")
    assert SECRET in maya.cli("show", name).out


def test_later_evidence_goes_and_the_entry_stays(maya, secret):
    maya.mail(MAYA, "Here is the dossier, wombat.", at="2026-03-03 09:00", reply_to=secret)
    maya.at("2026-03-04")
    maya.run()
    result = forgets(maya, loop(maya)["evidence"][1]["item"], "--purge")
    assert "1 line of evidence" in result.out
    assert [cited["quote"] for cited in loop(maya)["evidence"]] == [SECRET]
    assert traces(maya.home, "wombat") == []


def test_every_version_of_a_note_goes_with_its_name(maya):
    maya.note("quokka.md", "- [ ] Call the zanzibar clinic\n")
    maya.note("other.md", "- [ ] Water the plants\n")
    maya.run()
    maya.note("quokka.md", "- [ ] Call the zanzibar clinic\n\nwombat\n", at="2026-03-02 13:00")
    maya.run()
    forgets(maya, ref(maya), "--purge")
    assert traces(maya.home, "zanzibar", "wombat", "quokka") == []


def test_a_purge_of_a_person_leaves_no_byte_and_keeps_the_rest_of_the_history(maya, secret):
    quoting = f"Noted.\n\nOn Monday, {PRIYA} wrote:\n> {SECRET}"
    maya.mail(TOM, quoting, at="2026-03-02 11:00", reply_to=secret)
    maya.mail(TOM, "Her address is priya@fernway.example now.", subject="Address")
    maya.mail(MAYA, "I will send you the wombat file on Thursday.", subject="File")
    maya.run()
    maya.write("people/priya-raman.md", "---\naddresses: priya@fernway.example\n---\nLikes yaks.\n")
    maya.write("notes/mine.md", "Ask [Priya](../people/priya-raman.md) about lunch.\n")
    maya.brain.done(loop(maya, "budget")["id"])
    maya.cli("search", "zanzibar")
    backup.make(maya.home)
    assert maya.cli("restore").code == 0
    maya.cli("search", "zanzibar")
    (maya.home.logs / "job.log").write_text(SECRET)
    log = ("log", "--reverse", "--format=%an %ae %aI %cn %cI %B")
    history = maya.git(*log)

    forgets(maya, *PERSON, "--purge")

    assert traces(maya.home, "zanzibar", "quokka", "wombat", "yaks", "priya") == []
    assert maya.git(*log).startswith(history) and "Maya Lind" in history
    assert maya.git("status", "--porcelain") == maya.git("fsck", "--unreachable") == ""
    assert "Ask (forgotten) about lunch." in maya.page("notes/mine.md")
    assert maya.page(".openbrain/ledger").count("purge ") == 1
    assert [maya.cli("undo").code for _ in range(2)] == [1, 0]  # the first one meets the forget
    assert loop(maya, "budget")["status"] == "open"


@pytest.mark.parametrize("suffixes", [(".pack",), (".pack", ".idx")])
def test_a_purge_removes_the_pack_that_a_killed_git_left(maya, secret, suffixes):
    """Git 2.39 removes it unasked, but 2.56 does not."""
    packs = maya.wiki / ".git/objects/pack"
    maya.git("repack", "-a", "-d")
    for file in [file for file in packs.iterdir() if file.suffix in suffixes]:
        leave = file.rename if ".idx" in suffixes else partial(shutil.copy, file)
        leave(packs / f".tmp-1-{file.name}")

    forgets(maya, *PERSON, "--purge")

    assert list(packs.glob(".tmp-*")) == []
    assert maya.git("fsck", "--unreachable") == ""


def test_a_purge_reaches_every_spelling_and_every_file_in_the_home(maya, secret):
    address = "priya@fernway.example"
    spellings = (
        f"_{address}_, 请联系{address}谢谢 or https://a.example/?q=to%3Apriya%40fernway.example"
    )
    maya.mail(f'"{address} via Team" <team@fernway.example>', spellings, subject="List")
    maya.run()
    maya.run(dry_run=True)
    maya.home.brief.write_bytes(f"Mail from {address} matters.\r\n".encode())
    (maya.home.path / purge.IMPORTED_BRIEF).write_text(SECRET)
    (maya.wiki / f".commitments.md{PARTIAL}").write_text(SECRET)
    maya.configure(private=Private(people=(address, "tom@fernway.example")))
    maya.cli("source", "edit", "mail", "--exclude", address, "--goal", f"Watch {address}")
    maya.brain.remember(f"Lunch with {address}")

    forgets(maya, *PERSON, "--purge")
    maya.run()

    assert traces(maya.home, "zanzibar", "quokka", "priya") == []
    assert maya.home.brief.read_bytes() == b"Mail from (forgotten) matters.\r\n"
    assert load_settings(maya.home).private.people == ("tom@fernway.example",)


def test_a_purge_names_the_option_that_only_the_owner_can_change(maya, secret):
    query, excluded = "-from:Priya@fernway.example", "Priya <priya@fernway.example>"
    options = {"query": query, "labels": "inbox"}
    work = Source(name="work", kind="gmail", options=options, exclude=(excluded, "x:42", "Health"))
    maya.configure(sources=(*load_settings(maya.home).sources, work))
    forgets(maya, "--person", "x:42")

    [warning] = forgets(maya, *PERSON, "--purge").err.splitlines()

    assert "source edit work --set query=" in warning
    left = load_settings(maya.home).source("work")
    assert (left.options, left.exclude) == (options, ("Health",))
    assert maya.cli("source", "edit", "work", "--set", "query=is:starred").code == 0
    assert forgets(maya, "--purge").err == ""
    assert traces(maya.home, "priya") == []


def test_a_longer_address_and_the_words_around_one_stay():
    ledger = Ledger()
    ledger.forget("al@a.example")
    others = "sal@a.example, jo.al@a.example, al@a.example.org"
    assert (
        text_left(f"请联系AL@a.example谢谢 {others}", ledger) == f"请联系(forgotten)谢谢 {others}"
    )


def test_what_arrives_later_from_or_about_a_person_is_not_kept(maya, secret):
    forgets(maya, *PERSON, "--purge")
    maya.mail(PRIYA, "Could you book the wombat room by Friday?", subject="Room")
    maya.mail(TOM, f"Noted.\n\n> {SECRET}", at="2026-03-02 11:00", reply_to=secret)
    maya.run()
    assert maya.brain.status().sources[0].items == 2
    assert traces(maya.home, "zanzibar", "quokka", "wombat", "priya") == []


def test_a_forwarded_copy_goes_and_a_retyped_one_is_named(maya, secret):
    maya.mail(TOM, "See below.\n\n> Could you send me the\n> zanzibar dossier by Friday?", "Fw")
    maya.note("mine.md", f"She said: {SECRET}")
    maya.run()
    result = forgets(maya, ref(maya))
    [hit] = maya.cli("search", "zanzibar", "--json").json
    assert hit["path"].endswith("mine.md") and hit["ref"] in result.out


def test_an_answer_goes_with_its_question_and_a_project_with_its_last_fact(maya, secret):
    cited = (Evidence(date(2026, 3, 2), "Priya", SECRET, ref(maya)),)
    fact = Entry(id="f-aaaaaaaaaa", text="It is due", page="projects/quokka.md", evidence=cited)
    put(maya, fact, replace(fact, id="q-aaaaaaaaaa", text="Which?", page="open-questions.md"))
    maya.brain.answer("q-aaaaaaaaaa", "The wombat one")
    assert "wombat" in maya.page("profile.md")
    forgets(maya, ref(maya), "--purge")
    assert traces(maya.home, "wombat", "quokka", "zanzibar") == []


def test_a_page_goes_each_time_that_it_is_forgotten_and_not_otherwise(maya, secret):
    for word in ("wombat", "numbat"):
        maya.write('notes/my "día".md', f"About the {word}.\n")
        forgets(maya, ref(maya) if word == "wombat" else ref(maya, "budget"))
        assert word in maya.page('notes/my "día".md')
        forgets(maya, 'notes/my "día".md', "--purge")
        assert traces(maya.home, word, "día") == []


def test_a_source_goes_except_for_what_another_brought_too(maya, secret, tmp_path):
    (tmp_path / "all.mbox").write_bytes(b"From x Mon Mar  2 09:00:00 2026\n" + bytes(secret))
    maya.add_source("mail", "takeout", path=tmp_path / "all.mbox")
    maya.run()
    forgets(maya, "--source", "MAIL", "--purge")
    assert [source.items for source in maya.brain.status().sources] == [0, 1]
    assert traces(maya.home, "budget") == [] and loop(maya)
    maya.cli("source", "remove", "takeout")
    forgets(maya, "--source", "takeout", "--purge")
    assert traces(maya.home, "zanzibar") == [] and "sources/takeout.md" not in maya.pages()


@pytest.mark.parametrize("flags", [(), ("--purge",)])
def test_an_editor_that_saves_an_old_copy_brings_nothing_back(maya, secret, flags):
    maya.write("people/priya-raman.md", "---\naddresses: priya@fernway.example\n---\nLikes yaks.\n")
    maya.run()
    opened = maya.pages()
    forgets(maya, *PERSON, *flags)
    for path in ("commitments.md", "today.md", "people/priya-raman.md"):
        maya.write(path, opened[path])
    maya.edit("## I owe\n", "## I owe\n\n- [ ] Buy stamps\n")
    maya.run()
    assert not on_pages(maya, "zanzibar", "yaks")
    assert len(maya.brain.commitments()) == 2
    assert not flags or traces(maya.home, "zanzibar", "yaks") == []


@pytest.mark.parametrize("step", [(rewrite, "rewrite"), (rewrite, "prune"), (purge, "scrub")])
def test_a_killed_purge_is_finished_by_the_next_command(maya, secret, step):
    name = ref(maya)
    backup.make(maya.home)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*step, lambda *_: sys.exit(137))
        assert maya.cli("forget", name, "--purge", "--yes").code == 137
    assert traces(maya.home, "zanzibar")
    assert maya.cli("questions").code == 0
    assert traces(maya.home, "zanzibar") == [] and loop(maya, "budget")


def test_a_purge_alone_erases_what_was_forgotten_before(maya, secret):
    forgets(maya, ref(maya))
    assert "git objects" in traces(maya.home, "zanzibar")
    forgets(maya, "--purge")
    assert traces(maya.home, "zanzibar") == []


def test_it_waits_for_a_run_and_then_forgets_what_that_brought(maya, monkeypatch):
    waiting = threading.Event()
    monkeypatch.setattr("openbrain.actions.waiting.log.warning", lambda _: waiting.set())

    def forget_priya():
        with maya.open() as workspace:
            forget(workspace, Request(person=PERSON[1]))

    maya.mail(PRIYA, SECRET)
    thread = threading.Thread(target=forget_priya)

    def start_once(_):
        if not thread.ident:
            thread.start()
            waiting.wait()

    assert maya.run(progress=start_once).changes
    thread.join()
    assert maya.brain.commitments() == [] and maya.brain.status().sources[0].items == 0


def test_an_excluded_sender_domain_or_label_is_never_stored(maya):
    maya.cli("source", "remove", "mail")
    excluded = ("--exclude", "PRIYA@fernway.example", "--exclude", "elsewhere.example")
    path = f"path={maya.mailbox}"
    assert (
        maya.cli("source", "add", "mail", "--set", path, *excluded, "--exclude", "health").code == 0
    )
    maya.mail(PRIYA, SECRET)
    maya.mail(STRANGER, "About the wombat.")
    maya.mail("Ida <ida@mail.elsewhere.example>", "About the numbat.")
    maya.mail(TOM, "About the quokka.", X_Gmail_Labels="Inbox,Health")
    maya.mail("Al <al@notelsewhere.example>", "This one stays.")
    maya.run()
    assert maya.brain.status().sources[0].items == 1
    assert traces(maya.home, "zanzibar", "wombat", "numbat", "quokka") == []


def test_only_the_refusals_that_may_repeat_it_go(maya, secret):
    proposals = {
        "Send the travel budget": "budget",
        "Budget for Zanzibar": "budget",
        "X": "zanzibar",
    }
    refs = {text: ref(maya, word) for text, word in proposals.items()}
    with maya.open() as workspace:
        run = workspace.archive.runs.last().id
        for text, cited in refs.items():
            workspace.archive.runs.refuse(run, RefusalRecord("mail", cited, text, "it is vague"))
    forgets(maya, ref(maya))
    with maya.open() as workspace:
        assert [r.proposal for r in workspace.archive.runs.refusals(run)] == [
            "Send the travel budget"
        ]


@pytest.mark.parametrize("whole", [True, False])
def test_a_note_that_is_renamed_brings_back_nothing(maya, whole):
    maya.note("todo.md", "- [ ] Call the zanzibar lawyer\n- [ ] Book the venue\n")
    maya.run()
    forgets(maya, ref(maya) if whole else loop(maya)["id"])
    (maya.notes / "todo.md").rename(maya.notes / "old.md")
    maya.run()
    assert not on_pages(maya, "zanzibar") and bool(on_pages(maya, "venue")) != whole


def test_no_old_version_of_any_page_shows_a_forgotten_person(maya, secret):
    maya.mail(MAYA, "I'll send you the zanzibar maps by Monday.", subject="Maps")
    maya.run()
    forgets(maya, *PERSON)
    present, shown = Ledger(maya.page(".openbrain/ledger")), ""
    for commit in maya.git("rev-list", "HEAD").split():
        then = maya.git("show", f"{commit}:.openbrain/ledger")
        for path in maya.git("ls-tree", "-r", "--name-only", commit).split():
            text = maya.git("show", f"{commit}:{path}")
            shown += version_left(path, text, then, present) or ""
    assert "budget" in shown and "priya" not in shown.lower() and "zanzibar" not in shown
