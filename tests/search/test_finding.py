from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from openbrain.errors import UsageError
from openbrain.wiki.entries import Kind, Status
from tests.search.conftest import DANA


def test_one_hit_a_document_with_the_passage_that_matched(brain):
    filler = "Nothing happens in this line of the minutes.\n" * 40
    ref = brain.mail(f"{filler}The zeppelin lands at noon.\n{filler}A zeppelin.", path="/m/1.eml")
    [hit] = brain.hits("zeppelins landing")
    assert (hit.ref, hit.path) == (ref, "/m/1.eml")
    assert "zeppelin lands at noon" in hit.snippet
    assert len(hit.snippet) <= 500


def test_nothing_relevant_gives_nothing(brain, endpoint):
    assert brain.refs("budget") == []
    brain.mail("The budget is due on Friday.")
    assert brain.refs("penguins of the Antarctic") == []
    assert brain.refs("  ?! ") == []


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("내일 예산 회의는 세 시입니다", ["회의", "예산", "예산 회의"]),
        ("我们明天在北京讨论预算，带上猫", ["预算", "北京", "猫"]),
        ("来週の東京出張のホテルを予約しました", ["出張", "ホテル", "東京"]),
        ("Réunion à Zürich, Straße 5", ["reunion", "ZURICH", "strasse"]),
        ("Встреча в пятницу", ["встреча"]),
        ("Ask IT about INV-20394", ["IT", "inv-20394"]),
    ],
)
def test_words_of_any_script_are_found(brain, text, queries):
    ref = brain.mail(text)
    brain.mail("점심 메뉴 午饭 Lunch")
    assert [brain.refs(query) for query in queries] == [[ref]] * len(queries)


def test_a_query_is_never_syntax(brain):
    ref = brain.mail("The budget is due.")
    syntax = ['"', "*", "NEAR(", " NOT ", " OR ", "words:", "^", "-", ")", "{", "\0", "\ud800", "§"]

    @settings(max_examples=25)
    @given(st.lists(st.sampled_from(syntax), max_size=3).map(" ".join))
    def check(noise):
        assert brain.refs(f"{noise} budget {noise}") == [ref]

    check()


def test_a_message_outranks_the_reply_that_quotes_it(brain):
    first = brain.mail("The zeppelin lands at noon.")
    reply = brain.mail("Fine.", quoted="The zeppelin lands at noon.", day="2026-03-03")
    assert brain.refs("zeppelin") == [first, reply]


def test_a_mail_found_by_its_recipient_shows_its_text(brain):
    brain.mail("The zeppelin lands at noon.", to=(DANA,))
    assert [hit.snippet for hit in brain.hits("Dana Wu")] == ["The zeppelin lands at noon."]


def test_a_heading_is_found_but_is_no_snippet(brain):
    brain.write("notes/boat.md", "# Boat\n\n## Mooring\n\n## Sails\n\nBoth are torn.\n")
    for query in ("boat", "mooring", "sails"):
        assert [hit.snippet for hit in brain.hits(query)] == ["Sails Both are torn."]


def test_filters(brain):
    work = brain.mail("Budget for hiring", day="2026-03-01")
    family = brain.mail("Budget for the holiday", source="family", author=DANA, day="2026-03-05")
    fact = brain.note("The budget is frozen")
    assert set(brain.refs("budget")) == {work, family, fact}
    assert brain.refs("budget", source="WORK") == [work]
    assert brain.refs("budget", source="wiki") == [fact]
    for name in ("dana", "Dana  Wu", "DANA@clinic.example", "wu"):
        assert brain.refs("budget", person=name) == [family]
    assert brain.refs("budget", since=date(2026, 3, 5)) == [family]
    assert brain.refs("budget", until=date(2026, 3, 1)) == [work]
    assert len(brain.refs("budget", top_k=2)) == 2


@pytest.mark.parametrize(
    "options",
    [{"source": "wrok"}, {"top_k": 0}, {"since": date(2026, 2, 1), "until": date(2026, 1, 1)}],
)
def test_a_filter_that_cannot_be_meant_is_refused(brain, options):
    with pytest.raises(UsageError):
        brain.hits("budget", **options)


@pytest.mark.parametrize(
    "ended",
    [
        {"until": date(2026, 3, 1)},
        {"until": date(2026, 3, 9), "kind": Kind.MEMORY},
        {"status": Status.DROPPED},
        {"page": "archive/2026-01.md"},
    ],
)
def test_what_no_longer_holds_ranks_below_a_weaker_current_match(brain, ended):
    old = brain.note("The office address is in Berlin", **ended)
    new = brain.note("The office moved to Lisbon, at a new address")
    assert brain.refs("office address") == [new, old]


def test_a_working_note_sinks_on_the_day_after_it_expires(brain, monkeypatch):
    brain.note("Freeze deploys", kind=Kind.MEMORY, until=date(2026, 3, 10))
    [before] = brain.hits("freeze")
    monkeypatch.setenv("OPENBRAIN_NOW", "2026-03-11T09:00:00+00:00")
    assert brain.hits("freeze")[0].score < before.score


def test_importance_breaks_a_tie_but_not_a_better_match(brain):
    low = brain.note("Likes green tea", kind=Kind.MEMORY, importance=0.1)
    high = brain.note("Likes black tea", kind=Kind.MEMORY, importance=0.9)
    assert brain.refs("tea") == [high, low]
    assert brain.refs("green tea")[0] == low


def test_a_fact_is_found_by_the_person_whose_page_it_is_on(brain):
    brain.write("people/dana-wu.md", "# Dana Wu\n\n- Prefers mornings\n")
    brain.write("people/li-na.md", "# Li Na\n\n- Prefers evenings\n")
    hit = brain.hits("what does Dana prefer")[0]
    assert hit.snippet == "Dana Wu: Prefers mornings"
    assert hit.path == str(brain.home.wiki / "people/dana-wu.md")


def test_as_of_answers_from_the_wiki_of_that_day(brain, endpoint, monkeypatch):
    old = brain.note("Drives a red car")
    early = brain.mail("The car is ready", day="2026-03-10")
    monkeypatch.setenv("OPENBRAIN_NOW", "2026-04-01T09:00:00+00:00")
    with brain.edit() as draft:
        draft.put(replace(draft.get(old), text="Drives a blue van"))
    brain.note("Sold the car")
    brain.mail("The car is sold", day="2026-04-01")
    present = brain.hits("automobile drives")

    then = {hit.ref: hit.snippet for hit in brain.hits("automobile", as_of=date(2026, 3, 10))}
    assert then == {old: "Drives a red car", early: "The car is ready"}
    assert brain.refs("car", as_of=date(2026, 3, 9)) == []
    assert brain.hits("automobile drives") == present


def test_as_of_does_not_bring_back_what_was_forgotten(brain, monkeypatch):
    mail = brain.mail("The diagnosis came", author=DANA)
    gone = brain.note("Has a diagnosis", page="people/dana-wu.md", cites=mail)
    memory = brain.note("Tell nobody the diagnosis", kind=Kind.MEMORY)
    assert {gone, memory} < set(brain.refs("diagnosis"))
    monkeypatch.setenv("OPENBRAIN_NOW", "2026-04-01T09:00:00+00:00")
    with brain.open() as workspace, workspace.wiki.edit("Forget") as draft:
        draft.delete_page("people/dana-wu.md")
        draft.remove(memory)
        workspace.archive.items.delete([workspace.archive.items.get(mail).id])
    assert brain.refs("diagnosis dana", as_of=date(2026, 3, 20)) == []
