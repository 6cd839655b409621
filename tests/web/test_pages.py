from datetime import date

from hypothesis import given
from hypothesis import strategies as st
from lxml.html import fragment_fromstring

from openbrain.text.clean import one_line
from openbrain.web.graph import MOST_NODES
from openbrain.web.receipts import highlighted
from tests.rig import MAYA
from tests.web.morning import ASK, GMAIL, PAGES, PLAN, TEST, form_of, html, put, text_of


def section(response, heading):
    return text_of(response, f"//section[h2='{heading}']")


def test_an_empty_brain_says_what_to_do_next(web):
    assert [web.get(path).status_code for path in PAGES] == [200] * len(PAGES)
    assert "openbrain run" in section(web.get("/"), "Due")


def test_today_lists_each_loop_once_where_it_belongs(morning, web):
    put(morning, "Pay the rent", "Rent!", due=date(2026, 2, 27))
    put(
        morning,
        "Train",
        "Booked.",
        id="l-train23456",
        page="personal-logistics.md",
        on=date(2026, 3, 4),
    )
    page = web.get("/")
    assert "One thing is due today, and one overdue." in text_of(page)
    assert "Pay the rent 4 days late" in section(page, "Due")
    assert "Send the headcount plan promised to Priya Raman due today" in section(page, "Due")
    assert "Run the load test" in section(page, "Waiting on others")
    assert "Train tomorrow" in section(page, "Coming up")
    assert "opened Send the headcount plan" in section(page, "Last night")
    listed = html(page).xpath("//@data-entry")
    assert len(listed) == len(set(listed))


def test_a_page_follows_a_hand_edit_the_archive_and_the_clock_at_once(morning, web):
    assert "due today" in section(web.get("/"), "Due")
    version = web.get("/api/version").json()
    assert web.get("/api/version").json() == version
    morning.edit("headcount plan ·", "headcount plot ·")
    assert "headcount plot" in section(web.get("/"), "Due")
    with morning.open() as workspace:
        workspace.archive.sources.record("mail", workspace.settings.now(), "The disk is gone.")
        assert "The disk is gone." in text_of(web.get("/"))
    morning.at("2026-03-04")
    assert "1 day late" in section(web.get("/"), "Due")


def test_the_buttons_work_without_script_and_undo_takes_back_only_its_own_change(morning, web):
    first = form_of(web.post(f"/entry/{PLAN}/snooze", data={"when": "friday"}), "/undo")
    assert "snoozed until 2026-03-06" in morning.page()
    second = form_of(web.post(f"/entry/{TEST}/drop"), "/undo")
    assert web.post("/undo", data=first).status_code == 409
    assert "- [-] Run" in morning.page()
    assert [web.post("/undo", data=second).status_code for _ in range(2)] == [200, 409]
    assert "- [ ] Run" in morning.page() and "snoozed until" in morning.page()
    assert "head" not in form_of(web.post(f"/entry/{TEST}/reopen"), "/undo")


def test_runs_shows_tokens_changes_and_refusals_and_undoes_the_night(morning, web):
    page = web.get("/runs")
    assert "2026-03-03: 12,345 tokens" in text_of(page, "//rect")
    assert "opened Run the load test" in text_of(page)
    assert "no sentence says so Priya is the CEO" in section(page, "Refused by the checker")
    assert "Undo this run" not in web.post("/undo", data=form_of(page, "/undo")).text
    assert morning.brain.commitments() == []
    assert web.get("/runs/7").status_code == 404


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
    ]
    assert prose.xpath("h2/text()") == ["Next"]
    assert not prose.xpath(".//img | .//b | .//@style")
    assert "<b onclick=x>bold</b>" in text_of(page) and "aside" not in page.text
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
    assert text_of(around, "//svg//text") == "Priya Raman Atlas"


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
    assert "1 open loop had been silent for over 30 days" in text_of(page, "//header")
    assert "Nobody owes you" not in text_of(page)
    [name] = html(page).xpath("//*[@id='shelved']//@data-entry")
    web.post(*html(web.get(f"/entry/{name}")).xpath("//button[.='Reopen']/@formaction"))
    page = web.get("/")
    assert "headcount plan" in section(page, "Due") and "silent" not in text_of(page)


def test_a_hit_says_who_wrote_it_and_when(morning, web):
    assert "Priya Raman yesterday, 09:00" in text_of(web.get("/search?q=thanks"), "//main//span")
