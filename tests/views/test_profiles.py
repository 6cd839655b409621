"""Who people are: roles, firms, relations, and how they change."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.access.audience import PUBLIC
from openbrain.actions import people
from openbrain.actions.ties import relations_around, ties_of
from openbrain.sources import Item, Person
from openbrain.views.people.names import firm_domain, full_name, is_person, spells
from openbrain.views.people.signatures import signed
from openbrain.views.people.traits import traits_of
from openbrain.wiki.entries import Kind, Party
from openbrain.wiki.people import People
from tests.connectors.contract import NOW
from tests.rig import MAYA, PRIYA, STRANGER, TOM
from tests.views.furnish import PRIYA_PAGE, broken_links, entry, fact, get, put, region

LUKASZ = "Łukasz Wójcik <lw@nwfreight.example>"
PAGE = "people/łukasz-wojcik.md"


def sign(role):
    return (
        f"\n\nBest,\nŁukasz Wójcik\n{role} | North West Freight\n+48 22 555 0147\nFax: 22 555 0148"
    )


def know(maya, who):
    for day in (10, 11, 12):
        maya.mail(MAYA, f"Hello, {who.split()[0]}.", f"Hello {day}", f"2026-02-{day} 09:00", who)


def cards(maya):
    return {card["name"]: card for card in maya.cli("people", "--json").json}


@pytest.fixture
def lukasz(maya):
    know(maya, LUKASZ)
    said = "The customs papers are approved for the Gdansk route."
    maya.mail(LUKASZ, said + sign("Logistics Manager"), "Customs", "2026-02-13 09:00")
    maya.mail(LUKASZ, "Done." + sign("Director of Logistics"), "Pallets", "2026-02-27 09:00")
    maya.run()
    return maya


def test_a_signature_gives_role_firm_and_phone_and_the_firm_gets_a_page(lukasz):
    card = cards(lukasz)["Łukasz Wójcik"]
    assert card["about"] == "Director of Logistics at North West Freight"
    assert (card["addresses"], card["last_contact"]) == (["lw@nwfreight.example"], "2026-02-27")
    profile = region(lukasz, PAGE, "profile")
    assert "Phone: +48 22 555 0147" in profile
    assert all(line.endswith("`") for line in profile.splitlines())
    assert "customs papers are approved" in region(lukasz, PAGE, "discussed")
    firm = lukasz.page("firms/nwfreight.md")
    assert "# North West Freight" in firm and "Director of Logistics" in firm
    assert broken_links(lukasz) == []


def test_a_new_role_replaces_the_old_and_as_of_gives_the_old(lukasz):
    assert "Earlier role: Logistics Manager, until 2026-02-27" in lukasz.page(PAGE)
    then = lukasz.cli("people", "wojcik", "--as-of", "2026-02-20", "--json").json
    assert then["card"]["role"] == "Logistics Manager" and "Director" not in then["text"]


@pytest.mark.parametrize("typed", ["WOJCIK", "lukasz wojcik", "Wójcik, Ł", "LW@nwfreight.example"])
def test_a_surname_or_a_name_without_accents_finds_the_page(lukasz, typed):
    assert lukasz.cli("people", typed, "--json").json["card"]["page"] == PAGE


def test_what_the_owner_types_outranks_the_signature(lukasz):
    lukasz.edit("Role: Director of Logistics", "Role: Head of Customs", PAGE)
    lukasz.mail(LUKASZ, "Again." + sign("Director of Logistics"))
    lukasz.run()
    assert cards(lukasz)["Łukasz Wójcik"]["role"] == "Head of Customs"
    assert "Role: Director" not in lukasz.page(PAGE)
    lukasz.edit('description: "lw@nwfreight.example"', "description: My old friend", PAGE)
    assert cards(lukasz)["Łukasz Wójcik"]["about"] == "My old friend"


def test_a_private_message_gives_an_agent_nothing(lukasz):
    ref = lukasz.cli("sql", "SELECT ref FROM items WHERE title = 'Pallets'", "--json").json[0][
        "ref"
    ]
    assert lukasz.cli("private", ref).code == 0
    with lukasz.open() as workspace:
        shown = repr((people.people(workspace, PUBLIC), people.person(workspace, "wojcik", PUBLIC)))
    assert "customs papers" in shown and "Director" not in shown and "Pallets" not in shown


def test_the_last_contact_goes_by_the_time_of_day(maya):
    know(maya, PRIYA)
    for hour in range(10, 16):
        maya.mail(PRIYA, f"At {hour}.", f"Note {hour}", f"2026-03-02 {hour}:00")
    maya.run()
    last = maya.cli("sql", "SELECT ref FROM items ORDER BY at DESC LIMIT 1", "--json").json[0]
    assert f"they wrote on 2026-03-02 `{last['ref']}`" in region(maya, PRIYA_PAGE, "contact")


def test_lists_roles_and_the_owner_get_no_page_and_a_bare_address_gets_its_name(maya):
    nobody = ("credit <.x@fernway.example>", "Maya Lind <maya@home.example>", "jobs@corp.example")
    for who in (*nobody, "Platform Team <platform@fernway.example>", "kbauer@corp.example"):
        know(maya, who)
    maya.mail("kbauer@corp.example", "Hello.")
    maya.mail("jobs@corp.example", "Hello.")
    maya.run()
    assert list(cards(maya)) == ["kbauer@corp.example"]
    maya.mail("kbauer@corp.example", "Here it is.\n\nKatrin Bauer\nCounsel")
    maya.run()
    assert cards(maya)["Katrin Bauer"]["page"] == "people/katrin-bauer.md"
    assert len(cards(maya)) == 1 and broken_links(maya) == []


def test_a_page_under_a_first_name_joins_the_full_one(maya):
    know(maya, PRIYA)
    with maya.open() as workspace, workspace.wiki.edit("Note a fact") as draft:
        page = People(draft).ensure_page(Person(name="Priya"))
    put(maya, fact("Priya moved to Lisbon", page))
    maya.run()
    assert list(cards(maya)) == ["Priya Raman"] and "Lisbon" in maya.page(PRIYA_PAGE)


def test_relations_show_in_pages_sql_and_the_graph_and_a_stranger_states_none(maya):
    know(maya, PRIYA)
    know(maya, TOM)
    maya.mail(PRIYA, "From April on, Tom Okafor will report to me.")
    maya.mail(STRANGER, "Priya Raman reports to Sam Vale. Priya Raman is now our janitor lead.")
    maya.run()
    maya.write("projects/atlas.md", "# Atlas\n\nPart of [[Fernway]]\n")
    query = "SELECT subject, type, object FROM relations ORDER BY 1, 2"
    assert [tuple(row.values()) for row in maya.cli("sql", query, "--json").json] == [
        (PRIYA_PAGE, "works at", "firms/fernway.md"),
        ("people/tom-okafor.md", "reports to", PRIYA_PAGE),
        ("people/tom-okafor.md", "works at", "firms/fernway.md"),
        ("projects/atlas.md", "part of", "firms/fernway.md"),
    ]
    assert "janitor" not in maya.page(PRIYA_PAGE)
    with maya.open() as workspace:
        assert relations_around(workspace, PRIYA_PAGE)["people/tom-okafor.md"] == "reports to them"
        assert all(ties_of(workspace).values())


@pytest.mark.parametrize(
    ("block", "found"),
    [
        ("Ada Lund\nVP, Sales\nAcme Corp.", {"role": "VP, Sales", "firm": "Acme Corp."}),
        ("Ada Lund, CFO at Acme", {"role": "CFO", "firm": "Acme"}),
        ("Ada\nTalent | Acme", {"team": "Talent", "firm": "Acme"}),
        ("A. Lund\nAssistant to the Director", {"role": "Assistant to the Director"}),
        ("Ada Lund\n12 Main Street\nSpringfield, IL\n(217) 555-0134", {"phone": "(217) 555-0134"}),
        ("Ada\nPlease ask the manager.", {}),
        ("Bo Berg\nDirector", {}),
    ],
)
def test_what_a_signature_says(block, found):
    assert dict(signed(f"See you.\n\n{block}", "Ada Lund", "acme.example")) == found


@pytest.mark.parametrize(
    ("address", "domain", "name"),
    [
        ("a@mail.acme.co.uk", "acme.co.uk", "Acme"),
        ("a@ci.lakeside.ca.us", "lakeside.ca.us", "Lakeside"),
        ("a@blpnet.com", "blpnet.com", "Blue Lake Power"),
        ("a@cityofaurora.org", "cityofaurora.org", "City of Aurora"),
    ],
)
def test_a_domain_and_the_name_that_spells_it(address, domain, name):
    assert firm_domain(address) == domain and spells(name, domain, loosely=False)
    assert not spells("Other Firm", domain, loosely=True) and not firm_domain("a@gmail.com")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Priya, the contractor numbers were wrong, so I need more time.", []),
        ("Hi Priya,\nour lawyer needs the file.", []),
        ("Thanks, Priya, the designer for the site is late.", []),
        ("Priya, my manager wants a word.", []),
        ("Priya, our lawyer, needs the file.", ["lawyer"]),
        ("Priya, the controller at Blue Lake, agrees.", ["controller"]),
        ("Priya Raman, our lawyer needs no introduction.", ["lawyer"]),
        ("Please meet Priya, our new designer.", ["designer"]),
        ("Priya is my manager.", ["manager"]),
    ],
)
def test_whoever_is_spoken_to_is_not_what_the_sentence_goes_on_about(text, values):
    item = Item(kind="slack", key="1", at=NOW, text=text, author=Person("ada@acme.example"))
    assert [trait.value for trait in traits_of(item)] == values


@given(st.text(), st.text(max_size=30))
def test_any_text_gives_traits_of_one_line(text, name):
    author = Person("ada@acme.example", name)
    item = Item(kind="mail", key="1", at=NOW, text=f"{name}\n{text}", quoted=text, author=author)
    assert all("\n" not in trait.value for trait in traits_of(item))
    assert "@" not in full_name([name], author.address)


def test_a_managers_surname_is_not_taken_for_an_initial(maya):
    maya.mail(MAYA, "I will send you the plan by Friday.")
    maya.mail(PRIYA, "I report to Noor Haddad.")
    maya.run()
    assert "Reports to: Noor Haddad" in maya.page(PRIYA_PAGE)


@pytest.mark.parametrize(
    ("address", "name", "human"),
    [
        ("ticketsystem@fernway.example", "", False),
        ("40fernway@fernway.example", "", False),
        ("cb@fernway.example", "Corporate Benefits", False),
        ("tom42@fernway.example", "", True),
        ("3ds@fernway.example", "Dee Smith", True),
    ],
)
def test_a_machine_or_a_department_is_no_person(address, name, human):
    assert is_person(Person(address, name), wrote=True) is human


def test_the_label_of_a_phone_number_is_no_team():
    assert dict(signed("Tom Okafor\nHome\n+49 30 5550 1470", "Tom Okafor", "")) == {
        "phone": "+49 30 5550 1470"
    }


def test_a_firm_is_not_named_in_capitals_and_one_word_is_no_line_of_work(maya):
    elena = "Elena Marsh <elena@brightlane.example>"
    know(maya, elena)
    said = "Here at BRIGHTLANE the price is as the other prices."
    maya.mail(elena, said, "Hello 12", "2026-02-13 09:00")
    maya.run()
    assert cards(maya)["Elena Marsh"]["firm"] == "Brightlane"
    assert "pricing" not in maya.page("people/elena-marsh.md")


def test_someone_with_no_role_is_known_by_what_was_last_discussed_with_them(maya):
    know(maya, TOM)
    maya.mail(TOM, "It leaks again.", "Roof of the annex", "2026-02-13 09:00")
    maya.mail(MAYA, "Here it is.", "Canteen menu", "2026-02-14 09:00", PRIYA, Cc=TOM)
    maya.run()
    about = "Colleague at Fernway; last discussed “Roof of the annex”"
    assert cards(maya)["Tom Okafor"]["about"] == about
    assert "Canteen" not in maya.page("people/tom-okafor.md") + maya.cli("prep", "tom").out
    assert "(fernway.md): Tom Okafor" in maya.page("firms/index.md")


def test_one_private_mail_that_names_the_firm_does_not_hide_where_colleagues_work(maya):
    know(maya, TOM)
    know(maya, PRIYA)
    maya.mail(PRIYA, "We at Fernway have news.", "News", "2026-02-13 09:00")
    maya.run()
    [row] = maya.cli("sql", "SELECT ref FROM items WHERE title = 'News'", "--json").json
    assert maya.cli("private", row["ref"]).code == 0
    with maya.open() as workspace:
        assert people.person(workspace, "tom", PUBLIC).card.firm == "Fernway"


def test_an_awaited_reply_gets_its_persons_name_and_stands_on_their_page(lukasz):
    bare = Party("", "lw@nwfreight.example")
    [asked] = put(lukasz, entry(Kind.REPLY, "Which port?", "replies.md", party=bare))
    lukasz.run()
    assert get(lukasz, asked.id).party.name == "Łukasz Wójcik"
    assert "No loop is open" not in lukasz.page(PAGE) and broken_links(lukasz) == []
    lukasz.edit("[ ] Which port?", "[x] Which port?", PAGE)
    assert lukasz.brain.replies() == []
