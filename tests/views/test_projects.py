"""Finding projects, their pages, and the owner's say over them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.access.audience import OWNER, PUBLIC
from openbrain.actions import projects
from openbrain.archive.items import Items
from openbrain.config.settings import Private
from openbrain.search.reading import NotFound
from openbrain.views.terms import BREAK, terms
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.views.furnish import broken_links, region

ELENA = "Elena Marsh <elena@brightlane.example>"
PROMISE = "I will send the rollback plan by 20 March."
ATLAS, BRIGHTLANE = "projects/atlas.md", "projects/brightlane-support-contract.md"


def at(day):
    return f"2026-02-{day} 09:00"


@pytest.fixture
def two(maya):
    """Atlas, in three threads with Tom, and a contract with Brightlane, in one."""
    asked = maya.mail(MAYA, "Is there a place for the load test?", "Atlas load test", at(16), TOM)
    maya.mail(TOM, "The staging cluster for Atlas is ready now.", at=at(17), reply_to=asked)
    maya.mail(TOM, "The Atlas cluster costs $900 a month on staging.", "Atlas cluster", at(18))
    plan = maya.mail(
        MAYA, "We decided to launch Atlas in Germany first.", "Atlas rollout", at(23), TOM
    )
    maya.mail(
        TOM,
        f"The Atlas cluster now costs $1,200 a month on staging. {PROMISE}",
        at=at(25),
        reply_to=plan,
    )
    first = maya.mail(
        MAYA, "Could you send the draft?", "Brightlane support contract", at(16), ELENA
    )
    for day, sender in ((18, ELENA), (20, MAYA), (24, ELENA)):
        said = f"The wording of clause {day} is agreed on our side."
        maya.mail(sender, said, at=at(day), to=ELENA if sender == MAYA else MAYA, reply_to=first)
    for day in range(16, 22):
        maya.mail(PRIYA, f"Nothing new in room {day}.", f"Update {day}", at(day))
        maya.mail(STRANGER, "Zorblax makes teams faster.", f"Zorblax offer {day}", at(day))
    assert maya.run().notices == []
    return maya


def listed(maya):
    return {each["title"]: each for each in maya.cli("projects", "--all", "--json").json}


def subjects(maya, name):
    return {each["subject"] for each in maya.cli("project", "threads", name, "--json").json}


def ref_of(maya, subject):
    query = f"SELECT ref FROM items WHERE title = '{subject}'"
    return maya.cli("sql", query, "--json").json[0]["ref"]


def test_the_owners_matters_get_pages_and_everyday_words_and_adverts_do_not(two):
    found = listed(two)
    assert {title: len(each["items"]) for title, each in found.items()} == {
        "Atlas": 5,
        "Brightlane support contract": 4,
    }
    assert found["Atlas"]["items"][0]["at"] == "2026-02-25T09:00:00+01:00"
    page = two.page(ATLAS)
    assert "launch Atlas in Germany first" in page and "[Tom Okafor](../people/" in page
    assert "Send the rollback plan" in region(two, ATLAS, "loops").partition("## Next step")[2]
    generated = [region(two, ATLAS, name) for name in ("status", "latest", "details")]
    lines = [line for line in "".join(generated).splitlines() if line[:1] not in ("", "#")]
    assert len(lines) > 6 and all(line.endswith("`") for line in lines)
    assert broken_links(two) == [] and not any(path.startswith("topics/") for path in two.pages())


def test_a_new_price_replaces_the_old_and_as_of_gives_the_old(two):
    assert "$1,200" in two.page(ATLAS) and "$900" not in two.page(ATLAS)
    then = two.cli("projects", "atlas", "--as-of", "2026-02-20").out
    assert "$900" in then and "$1,200" not in then and "Germany" not in then


def test_a_page_is_stable_goes_dormant_and_wakes(two):
    before = two.page(ATLAS)
    two.mail(PRIYA, "Lunch?", "Other things")
    two.run()
    assert two.page(ATLAS) == before
    two.at("2026-04-10")
    two.run()
    assert two.cli("projects", "--json").json == [] and listed(two)["Atlas"]["dormant"]
    two.mail(TOM, "Atlas is live in Germany since this morning.", "Atlas news", "2026-04-09 09:00")
    two.run()
    assert [each.title for each in two.brain.projects()] == ["Atlas"]
    assert "live in Germany" in region(two, ATLAS, "latest")


def test_a_night_reads_no_item_of_a_page_that_has_no_news(two, monkeypatch):
    two.mail(ELENA, "Clause 9 is signed off as well.", "Brightlane support contract")
    read, by_id = set(), Items.by_id

    def spy(items, number):
        stored = by_id(items, number)
        read.add(stored.item.title)
        return stored

    monkeypatch.setattr(Items, "by_id", spy)
    two.run()
    assert read and not any("Atlas" in title for title in read)


def test_a_new_title_holds_and_the_old_one_still_finds_it(two):
    assert two.cli("project", "rename", "atlas", "German launch").code == 0
    two.mail(TOM, "The Atlas rollback is tested.", "Atlas rollback")
    two.run()
    assert len(listed(two)["German launch"]["items"]) == 6 and len(listed(two)) == 2
    assert "# German launch" in two.cli("projects", "Atlas").out


def test_a_title_typed_by_hand_holds_too(two):
    two.edit("# Atlas\n", "# German launch\n\nMy own view.\n", ATLAS)
    two.run()
    assert len(listed(two)["German launch"]["items"]) == 5 and "My own view." in two.page(ATLAS)


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_dismissed_project_stays_away(two, by_hand):
    if by_hand:
        (two.wiki / ATLAS).unlink()
    else:
        two.edit("# Atlas\n", "# Atlas\n\nMy own view.\n", ATLAS)
        two.cli("project", "dismiss", "atlas")
        assert "My own view." in two.page("notes/atlas.md")
    for day in (26, 27, 28):
        two.mail(
            MAYA, "I'll send the Atlas cluster plan tomorrow.", f"Atlas part {day}", at(day), TOM
        )
    two.run()
    assert list(listed(two)) == ["Brightlane support contract"] and broken_links(two) == []


def test_a_merge_keeps_items_and_notes_and_holds(two):
    two.edit("contract\n\n", "contract\n\nAsk about the notice period.\n\n", BRIGHTLANE)
    assert two.cli("project", "merge", "brightlane", "atlas").code == 0
    two.mail(ELENA, "Here is the final wording.", "Brightlane signature")
    two.run()
    assert {title: len(each["items"]) for title, each in listed(two).items()} == {"Atlas": 10}
    assert "notice period" in two.page(ATLAS) and broken_links(two) == []


def test_a_split_and_a_move_hold_when_the_thread_goes_on(two):
    assert two.cli("project", "split", "atlas", "Rollout").code == 0
    assert two.cli("project", "move", ref_of(two, "Atlas cluster"), "brightlane").code == 0
    assert two.cli("project", "move", ref_of(two, "Brightlane support contract")).code == 0
    two.mail(TOM, "More on the cluster.", "Re: Atlas cluster", In_Reply_To="<3@mail.example>")
    two.run()
    assert subjects(two, "atlas") == {"Atlas load test"}
    assert subjects(two, "rollout") == {"Atlas rollout"}
    assert subjects(two, "brightlane") == {"Atlas cluster"}
    assert len(listed(two)["Brightlane support contract"]["items"]) == 2


def test_a_created_project_gathers_what_goes_by_its_names(two):
    two.mail(PRIYA, "The movers come on Monday.", "Movers")
    two.run()
    assert two.cli("project", "create", "New office", "--alias", "movers").code == 0
    assert subjects(two, "new office") == {"Movers"}


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("create", "one two three four five six seven"), 2, "one to 6 words"),
        (("create", "ATLAS"), 2, "has that title"),
        (("rename", "nothing", "Else"), 1, "projects --all"),
        (("merge", "atlas", "Atlas"), 2, "Name two"),
        (("split", "atlas", "Wombat"), 2, "No thread goes by"),
        (("move", ATLAS), 2, "is no item"),
    ],
)
def test_a_wrong_request_says_why_and_changes_nothing(two, arguments, code, said):
    before, result = two.pages(), two.cli("project", *arguments)
    assert (result.code, said in result.err, two.pages()) == (code, True, before)


def test_a_line_that_the_owner_deletes_or_rewords_is_not_written_again(two):
    [line] = [x for x in region(two, ATLAS, "latest").splitlines() if "is ready now" in x]
    two.edit(line, "- Staging was never ready.", ATLAS)
    two.mail(TOM, "Fine.", "Atlas again")
    two.run()
    assert "is ready now" not in two.page(ATLAS) and "never ready" in two.page(ATLAS)


def test_a_stranger_is_listed_by_title_alone(two):
    two.mail(STRANGER, "We decided to cancel the Atlas cluster on staging.", "Atlas cluster news")
    two.run()
    assert 'unconfirmed: "Atlas cluster news"' in two.page(ATLAS)
    assert "cancel" not in two.page(ATLAS) and "last news 2026-02-25" in two.page(ATLAS)


def test_what_is_private_reaches_no_agent(two):
    two.mail(PRIYA, "Wombat has agreed to fund the Atlas cluster.", "Atlas and Wombat")
    two.run()
    two.configure(private=Private(people=("priya@fernway.example", "elena@brightlane.example")))
    with two.open() as workspace:
        assert "Wombat" in projects.project(workspace, "atlas", OWNER).text
        shown = projects.projects(workspace, PUBLIC, dormant=True, items=True)
        page = projects.project(workspace, "atlas", PUBLIC)
        threads = projects.threads(workspace, "atlas", PUBLIC)
        with pytest.raises(NotFound):
            projects.project(workspace, "brightlane", PUBLIC)
    assert [(card.title, len(card.items)) for card in shown] == [("Atlas", 5)]
    assert "Germany" in page.text and "Wombat" not in repr((shown, page, threads))
    assert page.card.last_news == date(2026, 2, 25)


def test_forgetting_takes_the_pages_that_were_named_after_what_goes(two):
    assert two.cli("forget", "--person", "elena@brightlane.example", "--purge", "--yes").code == 0
    assert list(listed(two)) == ["Atlas"]
    assert "brightlane" not in two.git("log", "--all", "--patch").lower()


def test_a_model_writes_where_it_stands_once_and_never_sees_what_is_private(two, model):
    def script(prompt):
        if "Subject: Atlas\n" in prompt.text and prompt.cite("wrote: We decided"):
            said = "Atlas will launch in Germany first."
            return {"sentences": [{"cite": prompt.cite("wrote: We decided"), "text": said}]}
        return None

    model.script = script
    two.configure(private=Private(people=("elena@brightlane.example",)))
    two.mail(TOM, "Fine.", "Atlas again")
    two.run()
    assert listed(two)["Atlas"]["standing"][0]["text"] == "Atlas will launch in Germany first."
    assert not any("wording of clause" in prompt.text for prompt in model.prompts)
    calls = len(model.prompts)
    two.run()
    assert len(model.prompts) == calls and "will launch" in region(two, ATLAS, "summary")


@given(st.text())
def test_a_term_holds_nothing_that_parts_a_sketch(text):
    assert all(t.key == BREAK or not set(t.key) & set(" |+@\n") for t in terms(text))
