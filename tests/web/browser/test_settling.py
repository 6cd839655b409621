from datetime import date
from urllib.parse import unquote

from playwright.sync_api import expect

from tests.rig import PRIYA
from tests.web.browser.steps import loop, press, row, said
from tests.web.morning import ASK, PLAN, QUESTION, TEST, change, cite, put

TODAY = date(2026, 3, 3)


def chores(maya, page, number, **fields):
    names = [f"c-chore2345{letter}" for letter in "abcdef"[:number]]
    for name in names:
        put(maya, f"Chore {name}", f"Do {name}.", id=name, due=TODAY, **fields)
    page.reload()
    return names


def closed(maya):
    return {each.id for each in maya.brain.commitments(all=True) if each.status != "open"}


def test_a_click_ticks_the_markdown_and_another_undoes_it(page, morning):
    press(page, "Done: Send the headcount plan")
    said(page, "Done: Send the headcount plan")
    assert "- [x] Send the headcount plan" in morning.page()
    page.mouse.move(0, 0)
    expect(row(page, PLAN)).to_have_count(0)
    press(page, "Undo")
    expect(row(page, PLAN)).to_be_visible()
    assert "- [ ] Send the headcount plan" in morning.page()


def test_clicks_during_a_save_count_once_each_even_if_the_page_is_left(page, go, morning):
    names = chores(morning, page, 4)
    with morning.open() as workspace, workspace.wiki.locked():
        for name in names[:3]:
            row(page, name).locator(".tick").dblclick()
    said(page, names[2])
    assert closed(morning) == set(names[:3])
    with morning.open() as workspace, workspace.wiki.locked():
        for name in (names[3], PLAN):
            row(page, name).locator(".tick").click()
        page.goto("/static/icon.svg")
    go("/loops?show=closed")
    expect(page.locator("li[data-entry]")).to_have_count(5)


def test_a_second_click_on_the_same_spot_does_not_close_the_next_row(page, morning):
    chores(morning, page, 3)
    box = page.locator(".tick").first.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 12, box["y"] + 12)
        said(page, "Done")
        for _poll in range(2):  # by then the list would have closed up under a pointer elsewhere
            page.wait_for_event("response", lambda reply: reply.url.endswith("/api/version"))
    page.keyboard.press("u")
    said(page, "Undone")
    assert closed(morning) == set()


def test_the_keyboard_alone_snoozes_drops_undoes_twice_and_opens(page, morning):
    page.keyboard.type("jsx")
    said(page, "Dropped: Run the load test")
    assert "snoozed until 2026-03-04" in morning.page() and closed(morning) == {TEST}
    page.keyboard.type("uu")
    said(page, "Undone: Send the headcount plan")
    assert "snoozed" not in morning.page() and closed(morning) == set()
    row(page, TEST).focus()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Run the load test")


def test_several_are_snoozed_as_one_step_and_one_is_woken(page, go, morning):
    page.keyboard.type("jvjv")
    page.get_by_label("Snooze the selected").fill("friday")
    page.keyboard.press("Enter")
    said(page, "Snoozed: 2 entries")
    go("/loops?show=snoozed")
    press(row(page, TEST), "Wake")
    said(page, "Woken")
    assert [bool(loop(morning, name).snoozed_until) for name in (PLAN, TEST)] == [True, False]


def test_a_loop_is_corrected_in_place_and_untouched_fields_overwrite_nothing(page, morning):
    page.keyboard.type("je")
    page.get_by_label("Wording").fill("Send the hiring plan")
    row(page, PLAN).get_by_label("Person").fill("tom")
    morning.edit("due 2026-03-03", "due 2026-03-05")
    page.keyboard.press("Enter")
    expect(row(page, PLAN)).to_contain_text("Send the hiring plan new promised to Tom Okafor")
    plan = loop(morning, PLAN)
    assert (plan.counterparty, str(plan.due)) == ("tom@fernway.example", "2026-03-05")
    page.keyboard.press("e")
    row(page, PLAN).get_by_label("Who owes").select_option("from")
    row(page, PLAN).get_by_label("Due").fill("friday")
    press(row(page, PLAN), "Save")
    expect(row(page, PLAN)).to_contain_text("promised by Tom Okafor due Friday")


def test_loops_are_added_one_after_another_and_on_a_persons_page(page, go, morning):
    page.keyboard.press("c")
    with morning.open() as workspace, workspace.wiki.locked():
        page.keyboard.type("Book the hall\nOrder the cake\nAnd")
    said(page, "Added: Order the cake")
    expect(page.get_by_label("Add a loop")).to_have_value("And")
    go("/wiki/people/tom-okafor.md")
    page.get_by_label("Add a loop").fill("Return my book")
    page.get_by_label("Who owes").select_option("from")
    press(page, "Add")
    expect(page.locator(".prose")).to_contain_text("Return my book")
    found = {each.text: (each.direction, each.name) for each in morning.brain.commitments()}
    assert found["Book the hall"] == found["Order the cake"] == ("i_owe", None)
    assert found["Return my book"] == ("owed_to_me", "Tom Okafor")


def test_the_probably_done_are_kept_or_confirmed_together(page, morning):
    kept, *others = chores(morning, page, 3, probably_done="mail:abcdefgh2345")
    press(row(page, kept), "Still open")
    said(page, "Kept open")
    press(page, "Confirm all")
    said(page, "Done: 2 entries")
    assert closed(morning) == set(others) and loop(morning, kept).probably_done is None


def test_a_weak_candidate_takes_a_yes_or_a_no(page, morning):
    for name in ("w-maybe2345a", "w-maybe2345b"):
        put(morning, f"Look into {name}", f"Might look into {name}.", id=name, page="maybe.md")
    page.reload()
    press(row(page, "w-maybe2345a"), "Yes")
    press(row(page, "w-maybe2345b"), "No")
    said(page, "Dismissed")
    assert {each.id for each in morning.brain.commitments()} == {PLAN, TEST, "c-maybe2345a"}


def test_a_question_is_answered_in_place(page, morning):
    page.get_by_role("link", name="Questions").click()
    page.get_by_label("Answer: Which team").fill("Sales & <support>")
    page.keyboard.press("Enter")
    expect(page.locator("section", has_text="Answered")).to_contain_text("Which team")
    assert morning.brain.questions(all=True)[0].answer == "Sales & <support>"


def test_a_lead_is_turned_down_or_accepted_with_one_key(page, go, morning):
    with morning.open() as workspace:
        leads = tuple(cite(workspace, text) for text in ("Teams are fun.", "It is for Platform."))
    change(morning, QUESTION, leads=leads)
    go("/questions")
    page.keyboard.type("jn")
    said(page, "turned down")
    page.keyboard.press("y")
    said(page, "Answered")
    assert morning.brain.questions(all=True)[0].answer == "It is for Platform."


def test_whether_two_addresses_are_one_person_takes_only_yes_or_no(page, go, morning):
    morning.mail(PRIYA, "Lunch was fun.")
    morning.mail("Priya Raman <p.raman@post.example>", "Wombat.")
    morning.run()
    go("/questions")
    asked = page.locator("li", has_text="also Priya Raman")
    expect(asked.get_by_role("textbox")).to_have_count(0)
    press(asked, "Yes")
    said(page, "Answered")
    assert "p.raman@post.example" in morning.page("people/priya-raman.md")


def test_a_draft_is_copied_or_opened_as_it_was_reworded(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.type("jw")
    expect(page.locator("mark")).to_have_text(ASK)
    page.get_by_label("The message").fill("Hi Priya,\nA & B")
    press(page, "Copy")
    said(page, "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "Hi Priya,\nA & B"
    page.evaluate("addEventListener('click', (event) => event.preventDefault())")
    (link := page.get_by_role("link", name="Open in the mail program")).click()
    href = link.get_attribute("href")
    assert href.startswith("mailto:priya@fernway.example?subject=")
    assert unquote(href.split("&")[1]) == "body=Hi Priya,\r\nA & B"
