"""People's pages, their links, and which addresses are one person."""

import pytest

from openbrain.sources import Person
from openbrain.wiki.entries import Party, Status
from openbrain.wiki.people import People
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.views.furnish import PRIYA_PAGE, broken_links, fact, get, loop, put, region

LOOK_ALIKE = "Priya Raman <p.raman@post.example>"


@pytest.fixture
def priya(maya, model):
    """Priya has a page, and a loop each way."""
    maya.mail(PRIYA, "Hello.", at="2026-02-27 09:00")
    maya.mail(MAYA, "Hello to you.", at="2026-03-01 09:00")
    loops = put(maya, loop("Send the plan"), loop("Share the deck", theirs=True))
    maya.run()
    return loops


def people(maya):
    return [path for path in maya.pages() if path.startswith("people/") and "index" not in path]


def was_read(model, words):
    return any(words in prompt.text for prompt in model.prompts)


def test_only_those_whom_the_owner_deals_with_get_a_page(maya, model):
    for number in range(3):
        maya.mail(STRANGER, f"Buy {number}.")
        maya.mail(TOM, f"Notice {number} to all staff.")
        maya.mail(MAYA, f"Minutes {number}.", to="team@fernway.example")
        maya.mail(MAYA, f"Hello {number}.", to=PRIYA)
    maya.run()
    assert people(maya) == [PRIYA_PAGE]
    assert "(priya-raman.md): Colleague at Fernway" in maya.page("people/index.md")


def test_the_page_has_the_last_contact_and_loops_that_can_be_ticked(maya, priya):
    contact = region(maya, PRIYA_PAGE, "contact")
    assert "you wrote on 2026-03-01" in contact and "they wrote on 2026-02-27" in contact
    mine, theirs = region(maya, PRIYA_PAGE, "loops").split("## They owe me")
    assert "Send the plan" in mine and "Share the deck" in theirs
    assert get(maya, priya[0].id).party.page == PRIYA_PAGE
    maya.edit("[ ] Share", "[x] Share", PRIYA_PAGE)
    ticked = get(maya, priya[1].id)
    assert (ticked.status, ticked.party.page) == (Status.DONE, PRIYA_PAGE)


def test_a_line_that_the_owner_edited_is_not_linked(maya, model):
    maya.mail(PRIYA, "Hello.")
    put(maya, loop("Send the plan"))
    maya.edit("Send the plan ·", "Send my plan ·")
    before = maya.page().partition("# Commitments")[2]
    maya.run()
    assert people(maya) == [PRIYA_PAGE]
    assert maya.page().partition("# Commitments")[2] == before


def test_links_follow_a_renamed_page_and_a_deleted_one_stays_gone(maya, priya):
    maya.brain.done(priya[0].id)
    maya.at("2026-03-25")
    maya.run()
    assert get(maya, priya[0].id).archived
    (maya.wiki / PRIYA_PAGE).rename(maya.wiki / "people/My boss.md")
    maya.run()
    assert people(maya) == ["people/My boss.md"] and broken_links(maya) == []
    assert {get(maya, each.id).party.page for each in priya} == {"people/My boss.md"}

    (maya.wiki / "people/My boss.md").unlink()
    maya.mail(MAYA, "Hello again.", at="2026-03-24 09:00")
    maya.run()
    assert people(maya) == [] and broken_links(maya) == []
    assert get(maya, priya[1].id).live


def test_a_forgotten_person_gets_no_page(maya, model):
    for number in range(3):
        maya.mail(MAYA, f"Hello {number}.")
    with maya.open() as workspace, workspace.wiki.edit("Forget") as draft:
        draft.ledger.forget("priya@fernway.example")
    maya.run()
    assert people(maya) == []


def test_a_known_name_from_a_new_address_is_asked_about_and_a_yes_lets_it_in(maya, model, priya):
    maya.mail(LOOK_ALIKE, "This is my new address, p.raman@post.example. Wombat.", subject="Wombat")
    maya.run()
    [asked] = maya.brain.questions()
    assert asked.text == "Is p.raman@post.example also Priya Raman (priya@fernway.example)?"
    assert "Wombat" not in "".join(maya.pages().values()) and not was_read(model, "Wombat")
    assert "p.raman" not in maya.page(PRIYA_PAGE)

    maya.edit("Answer:", "Answer: Yes, that's her.", "today.md")
    maya.run()
    assert '["priya@fernway.example", "p.raman@post.example"]' in maya.page(PRIYA_PAGE)
    assert was_read(model, "Wombat")
    calls, pages = len(model.prompts), maya.pages()
    maya.run()
    assert (len(model.prompts), maya.pages()) == (calls, pages)


def test_only_a_plain_yes_from_the_owner_joins_and_undo_parts_again(maya, model, priya):
    maya.mail(LOOK_ALIKE, "Wombat.")
    maya.run()
    [asked] = maya.brain.questions()
    maya.mail(TOM, "Yes, that is her.")
    model.script = lambda p: {"answers": [{"cite": p.cite("Yes"), "id": asked.id, "text": "yes"}]}
    maya.run()
    assert maya.brain.questions() == [asked]
    for answer in ("no", "Yes? Not sure", "yesterday she said otherwise", "it is a scam"):
        maya.brain.answer(asked.id, answer)
        assert "p.raman" not in maya.page(PRIYA_PAGE)
    maya.brain.answer(asked.id, "y")
    assert "p.raman" in maya.page(PRIYA_PAGE)
    maya.brain.undo()
    assert "p.raman" not in maya.page(PRIYA_PAGE)


@pytest.mark.parametrize(
    ("said", "joined"),
    [
        ("My personal address is p.raman@post.example.", True),
        ("My personal address is not p.raman@post.example.", False),
        ("My personal address is p.raman@post.example.org.", False),
    ],
)
def test_the_known_persons_own_word_is_evidence(maya, priya, said, joined):
    maya.mail(PRIYA, said)
    maya.mail(LOOK_ALIKE, "Wombat.")
    maya.run()
    assert ("p.raman@post.example" in maya.page(PRIYA_PAGE)) is joined
    assert len(maya.brain.questions()) == (not joined)


def test_a_flood_of_look_alikes_raises_three_questions(maya, priya):
    for number in range(8):
        maya.mail(f"Priya Raman <p{number}@post.example>", "Hello.")
    maya.run()
    assert len(maya.brain.questions()) == 3


def test_an_address_typed_on_a_page_has_its_mail_read(maya, model, priya):
    maya.mail(LOOK_ALIKE, "Wombat.")
    maya.run()
    typed = "addresses: priya@fernway.example; Priya <P.Raman@post.example>"
    maya.edit('addresses: ["priya@fernway.example"]', typed, PRIYA_PAGE)
    maya.run()
    assert was_read(model, "Wombat") and typed in maya.page(PRIYA_PAGE)
    assert maya.brain.questions() == []


def test_a_strangers_loop_is_confirmed_once_the_owner_writes_to_them(maya, model):
    maya.mail(STRANGER, "Could you send me the lease?")
    opening = {"cite": [1], "direction": "i_owe", "text": "send the lease"}
    model.script = lambda p: {"commitments": [opening]} if p.cite("lease") else None
    maya.run()
    assert maya.brain.commitments()[0].unconfirmed and people(maya) == []
    maya.mail(MAYA, "Good to hear from you.", to=STRANGER, at="2026-03-02 11:00")
    maya.run()
    assert not maya.brain.commitments()[0].unconfirmed
    assert people(maya) == ["people/sam-vale.md"]


def test_a_page_that_the_owner_made_is_taken_up(maya, model):
    maya.write("people/Priya Raman.md", "Likes tea.\n\n- [ ] Buy her tea\n")
    maya.mail(PRIYA, "Hello.")
    put(maya, loop("Send the plan"))
    maya.run()
    assert people(maya) == ["people/Priya Raman.md"] and broken_links(maya) == []
    page = maya.page("people/Priya Raman.md")
    assert "Likes tea." in page and "Send the plan" in page and page.count("Buy her tea") == 1


def test_a_yes_merges_two_pages_and_their_duplicate_loops(maya, priya):
    other = Party("Priya Raman", "p.raman@post.example")
    maya.mail(MAYA, "Hello at home.", to=LOOK_ALIKE, at="2026-02-20 09:00")
    put(maya, loop("Send the plan", party=other, heard="2026-03-03"))
    with maya.open() as workspace, workspace.wiki.edit("Note a fact") as draft:
        second = People(draft).ensure_page(Person(other.address, other.name))
        draft.put(fact("Priya moved to Lisbon", second))
    maya.run()
    [asked] = maya.brain.questions()
    maya.brain.answer(asked.id, "yes")
    maya.run()
    [page] = people(maya)
    assert "Lisbon" in maya.page(page) and broken_links(maya) == []
    assert len(maya.brain.commitments()) == 2


def test_a_hedged_yes_is_asked_again_and_a_yes_with_a_remark_joins(maya, priya):
    maya.mail(LOOK_ALIKE, "Wombat.")
    maya.run()
    [asked] = maya.brain.questions()
    maya.brain.answer(asked.id, "Yes, maybe")
    assert "no plain yes or no" in maya.brain.questions()[0].why
    maya.brain.answer(asked.id, "Yes, but she has left")
    assert "p.raman" in maya.page(PRIYA_PAGE)
