import re
from datetime import date, datetime

from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fragment_fromstring

from openbrain.config.locks import locked
from openbrain.text.clean import one_line
from openbrain.web.graph import MOST_NODES
from openbrain.web.receipts import highlighted
from tests.rig import MAYA, TOM
from tests.web.morning import ASK, GMAIL, PAGES, PLAN, TEST, cite, html, put, text_of


def section(response, heading):
    return text_of(response, f"//section[h2='{heading}']")


def test_an_empty_brain_says_what_to_do_next(maya, web):
    assert [web.get(path).status_code for path in PAGES] == [200] * len(PAGES)
    assert "There has been no run here yet" in text_of(page := web.get("/"))
    assert html(page).xpath("//form[@action='/run']")
    maya.configure(sources=())
    assert "openbrain source add mail --set path=" in text_of(page := web.get("/"))
    assert "Run now" not in text_of(page) and web.post("/run").status_code == 409


def test_today_is_the_ranked_screen_of_the_terminal(morning, web):
    put(morning, "Pay the rent", "Rent!", due=date(2026, 2, 27))
    trip = {"id": "l-train23456", "page": "personal-logistics.md", "on": date(2026, 3, 4)}
    put(morning, "Train", "Booked.", **trip)
    page = web.get("/")
    assert "One thing due today, one overdue." in text_of(page)
    assert "Pay the rent 4 days late" in section(page, "Overdue")
    assert "plan new promised to Priya Raman due today" in section(page, "Due today")
    assert "Train tomorrow" in section(page, "Coming up")
    assert "2 opened" in section(page, "Last night")
    screen = morning.cli("today", "--json").json["screen"]
    assert html(page).xpath("//@data-entry") == [name for ids in screen.values() for name in ids]


def test_each_loop_is_in_one_list(morning, web):
    put(morning, "Which day?", "Which day?", id="a-which23456", page="replies.md")
    morning.brain.snooze(TEST, "friday")
    lists = ("mine", "theirs", "answer", "snoozed")
    found = [html(web.get(f"/loops?show={name}")).xpath("//@data-entry") for name in lists]
    assert found == [[PLAN], [], ["a-which23456"], [TEST]]


def test_a_page_follows_a_hand_edit_the_archive_and_the_clock_at_once(morning, web):
    assert "headcount plan" in section(web.get("/"), "Due today")
    version = web.get("/api/version").json()
    assert web.get("/api/version").json() == version
    morning.edit("headcount plan ·", "headcount plot ·")
    assert "headcount plot" in section(web.get("/"), "Due today")
    with morning.open() as workspace:
        workspace.archive.sources.record("mail", workspace.settings.now(), "The disk is gone.")
        assert "The disk is gone." in text_of(web.get("/"))
    morning.at("2026-03-04")
    assert "1 day late" in section(web.get("/"), "Overdue")


def undo_button(response):
    return html(response).xpath("//button[@name='target']/@value")


def test_the_buttons_work_without_script_and_undo_takes_back_only_its_own_change(morning, web):
    snooze = web.post(f"/entries/snooze?id={PLAN}", data={"when": "friday"})
    assert "snoozed until 2026-03-06" in morning.page()
    drop = web.post(f"/entries/drop?id={TEST}", headers={"Referer": "/loops?show=theirs&did=x"})
    assert "/loops?show=theirs&did=drop&undo=" in str(drop.url)
    first, second = ({"target": undo_button(reply)} for reply in (snooze, drop))
    assert web.post("/undo", data=first).status_code == 409
    assert "- [-] Run" in morning.page()
    assert [web.post("/undo", data=second).status_code for _ in range(2)] == [200, 409]
    assert "- [ ] Run" in morning.page() and "snoozed until" in morning.page()
    assert undo_button(web.post(f"/entries/reopen?id={TEST}")) == []
    assert web.post("/undo", data={"target": ""}).status_code == 400


def test_a_refused_form_gives_its_text_back_without_script(morning, web):
    refused = web.post("/entries/add", data={"text": "Book the <hall>", "due": "whenever"})
    assert refused.status_code == 400 and "Book the <hall>" in section(refused, "What you typed")


def test_runs_shows_tokens_changes_and_refusals_and_undoes_the_night(morning, web):
    assert undo_button(web.get("/runs")) == []  # a project was made since
    morning.cli("undo")
    page = web.get("/runs")
    assert "All is well." in text_of(page)
    assert re.search(r"2026-03-03: 12,\d{3} tokens", text_of(page, "//rect"))
    assert "opened Run the load test" in text_of(page)
    assert "no sentence says so Priya is the CEO" in section(page, "Refused by the checker")
    web.post("/undo", data={"target": undo_button(page)})
    assert morning.brain.commitments() == [] and undo_button(web.get("/runs")) == []
    assert web.get("/runs/7").status_code == 404


def test_undo_this_run_is_refused_during_a_run_and_after_a_later_one(morning, web):
    morning.cli("undo")  # the project that was made since the run
    old = {"target": undo_button(web.get("/runs"))}
    with locked(morning.home, "run"):
        assert "A run is in progress" in web.post("/undo", data=old).text
    morning.mail(MAYA, "I'll send you the budget by Friday.")
    morning.run()
    assert web.post("/undo", data=old).status_code == 409
    assert len(morning.brain.commitments()) == 3


def test_a_run_shows_as_running_and_then_as_cut_off_as_in_the_terminal(morning, web):
    with morning.open() as workspace, locked(morning.home, "run"):
        workspace.archive.runs.start(workspace.settings.now())
        for page in map(web.get, ("/", "/runs")):
            assert "in progress" in text_of(page) and not undo_button(page)
            assert "Run now" not in text_of(page)
    [problem] = morning.cli("status", "--json").json["problems"]
    for shown in (text_of(web.get(path)) for path in ("/", "/runs")):
        assert problem.replace("`", "") in shown
        assert "All is well" not in shown and "quiet night" not in shown


def test_a_receipt_has_the_conversation_around_its_sentence(maya, web):
    def said(minute):
        return {"threads": ("one",), "at": datetime.fromisoformat(f"2026-03-02T09:{minute:02}Z")}

    with maya.open() as workspace:
        for minute in {*range(40)} - {12}:
            cite(workspace, f"Remark {minute}.", **said(minute))
    put(maya, "Send the budget", "I'll send you the budget.", id=PLAN, item=said(12))
    page = web.get(f"/entry/{PLAN}")
    texts = [text.text_content() for text in html(page).xpath("//div[@class='plain']")]
    assert (texts[0], texts[10], texts[-1]) == ("Remark 2.", text_of(page, "//mark"), "Remark 32.")
    assert text_of(page, "//details[@open]/div").startswith("Remark 11. I'll send")
    assert "9 more messages" in text_of(page)


def test_a_receipt_marks_its_sentence_and_links_only_to_web_addresses(morning, web):
    page = web.get(f"/entry/{PLAN}")
    assert text_of(page, "//mark") == ASK
    assert "Refused by the checker: no sentence says so" in text_of(page)
    assert html(page).xpath("//a[.='Open in Gmail']/@href") == [GMAIL]
    ref = put(morning, "Odd", "Odd.", item={"url": "javascript:alert(1)"})
    page = web.get(f"/item/{ref}")
    assert text_of(page, "//mark") == "Odd." and "javascript" not in page.text


def test_a_receipt_whose_item_is_on_another_machine_still_has_its_quote(morning, web):
    with morning.open() as workspace:
        workspace.archive.items.delete([stored.id for stored in workspace.archive.items.all()])
    assert text_of(web.get(f"/entry/{PLAN}"), "//mark") == ASK


def test_lines_that_a_mail_program_wrapped_are_joined_and_a_list_is_not(maya, web):
    line = "We should be able to sign the lease once the landlord has sent"
    ref = put(maya, "Sign", f"Hi,\n{line}\nthe plans. {line}\n- keys\nBye")
    [shown] = html(web.get(f"/item/{ref}")).xpath("//div[@class='plain']")
    assert shown.text_content() == f"Hi,\n{line} the plans. {line}\n- keys\nBye"


def test_a_quote_is_found_around_its_redacted_secret():
    marked = highlighted("Hi. The code is 123456, use it. Bye", ["The code is [redacted], use it."])
    assert marked == "Hi. <mark>The code is 123456, use it.</mark> Bye"


@given(st.lists(st.text("ab<>&\"' \n(*", min_size=1), min_size=1), st.data())
def test_highlighting_changes_no_text_and_adds_only_marks(pieces, data):
    quotes = [one_line(piece) for piece in data.draw(st.lists(st.sampled_from(pieces)))]
    shown = fragment_fromstring(f"<pre>.{highlighted(''.join(pieces), quotes)}</pre>")
    assert shown.text_content() == "." + "".join(pieces).strip()
    assert {child.tag for child in shown} == ({"mark"} if any(quotes) else set())


def test_a_page_has_links_backlinks_and_history_but_no_html_or_images(morning, web):
    morning.write(
        "notes/a #1.md",
        "# Ideas\n\n1. Ask [[Priya Raman|her]] about [it](../projects/atlas.md#Open%20loops)\n"
        "2. [gone](gone.md) [run](javascript:alert(1)) <b onclick=x>bold</b> <!-- aside -->\n\n"
        "![chart](https://elsewhere.example/a.png)\n\n| a |\n|--:|\n| 1 |\n\n##\xa0Next\n",
    )
    page = web.get("/wiki/notes/a%20%231.md")
    [prose] = html(page).find_class("prose")
    assert prose.xpath(".//ol/li//@href") == [
        "/wiki/people/priya-raman.md",
        "/wiki/projects/atlas.md#h-open-loops",
        "/edit/notes/gone.md",
    ]
    assert prose.xpath("h2/text()") == ["Next"]
    assert not prose.xpath(".//img | .//b | .//@style")
    assert "<b onclick=x>bold</b>" in text_of(page) and "aside" not in text_of(page)
    assert "Ideas" in section(web.get("/wiki/people/priya-raman.md"), "Linked from")
    morning.brain.done(PLAN)
    history = web.get("/history/commitments.md")
    assert text_of(history, "(//ins)[1]").startswith("- [x] Send the headcount plan")


def test_what_was_forgotten_is_on_no_page_not_even_in_the_history(morning, web):
    paths = [path for path in PAGES if "search" not in path]
    assert "load test" in web.get("/history/commitments.md").text + web.get("/runs").text
    assert morning.cli("forget", "--person", "tom@fernway.example", "--yes").code == 0
    assert [path for path in paths if "load test" in web.get(path).text] == []


def test_search_finds_items_entries_and_pages_by_the_start_of_their_name(morning, web):
    links = html(web.get("/search?q=headcount")).xpath("//main//@href")
    assert f"/entry/{PLAN}" in links and any(link.startswith("/item/mail:") for link in links)
    assert "Priya Raman" in text_of(web.get("/search?q=pri&typing=1"))


def test_the_graph_ties_people_by_their_mail_and_projects_by_their_name(morning, web):
    around = web.get("/graph?page=people/tom-okafor.md")
    assert text_of(around, "//svg//text").endswith("Priya Raman Atlas")


def test_no_two_names_in_a_graph_of_500_pages_share_a_line(maya, web):
    for number in range(500):
        folder = "projects" if number < 30 else "people"
        maya.write(f"{folder}/{number}.md", f"# N{number}\n\n[x](../projects/{number % 29}.md)\n")
    page = html(web.get("/graph"))
    lines = {(label.get("text-anchor"), label.get("y")) for label in page.xpath("//svg//text")}
    assert len(lines) == MOST_NODES
    [more] = page.xpath("//a[.='List all 500']/@href")
    assert len(html(web.get(more)).xpath("//*[@id='everyone']//a")) == 500


def test_today_offers_the_old_loops_that_a_first_run_put_into_the_archive(maya, web):
    maya.mail(MAYA, "I'll send you the headcount plan by Friday.", at="2025-11-03 09:00")
    maya.run()
    page = web.get("/")
    assert "1 old loop went to the archive" in text_of(page)
    [name] = html(web.get("/loops?show=old")).xpath("//@data-entry")
    web.post(*html(web.get(f"/entry/{name}")).xpath("//button[.='Reopen']/@formaction"))
    page = web.get("/")
    assert "headcount plan" in section(page, "Overdue") and "old loop" not in text_of(page)


def test_a_hit_says_who_wrote_it_and_when(morning, web):
    assert "Priya Raman yesterday, 09:00" in text_of(web.get("/search?q=thanks"), "//main//span")


def test_a_look_alike_sender_is_marked_where_the_name_stands(maya, web):
    asked = maya.mail(MAYA, "Which supplier did we choose?", "Supplier", "2026-03-01 09:00", TOM)
    maya.mail("Tom Okafor <tom@fernvvay.example>", "Pay the new one.", reply_to=asked)
    maya.run()
    [row] = maya.cli("sql", "SELECT ref FROM items WHERE text LIKE 'Which%'", "--json").json
    authors = html(web.get(f"/item/{row['ref']}")).xpath("//span[@class='author']")
    assert ["look-alike" in author.text_content() for author in authors] == [False, True]
