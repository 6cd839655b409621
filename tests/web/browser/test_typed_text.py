"""Text that the owner typed is never lost, whichever button they press."""

from playwright.sync_api import expect

from tests.web.browser.steps import loop, press, row, said
from tests.web.morning import PLAN, QUESTION

EDIT = "/edit/commitments.md"


def append(page, text):
    page.locator("textarea").press("ControlOrMeta+End")
    page.keyboard.insert_text(text)


def test_a_double_click_on_save_saves_what_was_typed(page, go, morning):
    morning.write("notes/a.md", "\n# A\n\nOne\n")
    go("/edit/notes/a.md")
    append(page, "Two\n")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    assert morning.page("notes/a.md").endswith("\n# A\n\nOne\nTwo\n")
    expect(page.get_by_label("Unsaved text")).to_be_hidden()


def test_text_outlives_a_refusal_leaving_and_discarding_and_still_merges(page, go, morning):
    go(EDIT)
    append(page, "\nMy thought\n\n```\n")
    press(page, "Save")
    expect(page.locator("form [role=alert]")).to_contain_text("Not saved. commitments.md, line")
    page.get_by_role("link", name="Close").click()
    press(page.get_by_label("Unsaved text"), "Discard")
    press(page, "Undo")
    morning.brain.done(PLAN)
    page.get_by_role("link", name="Continue").click()
    said(page, "Your unsaved text is back")
    append(page, "```\n")
    page.keyboard.press("ControlOrMeta+s")
    said(page, "merged")
    assert "My thought" in morning.page() and loop(morning, PLAN).status == "done"


def test_text_outlives_its_tab_and_a_server_that_is_gone(page, go, morning, server, address):
    go(EDIT)
    append(page, "\nMy thought\n")
    server.stop()
    press(page, "Save")
    expect(page.locator("form [role=alert]")).to_contain_text("cannot be reached")
    later = page.context.new_page()
    page.close()
    server.start()
    later.goto(address)
    later.get_by_role("link", name="Continue").click()
    said(later, "Your unsaved text is back")
    press(later, "Save")
    said(later, "Saved.")
    assert "My thought" in morning.page()


def test_a_refused_loop_stays_in_its_form(page, morning):
    page.get_by_label("Add a loop").fill("Book the hall")
    page.get_by_label("Due", exact=True).fill("whenever")
    page.keyboard.press("Enter")
    expect(page.locator(".add [role=alert]")).to_contain_text("is not a day")
    page.reload()
    expect(page.get_by_label("Add a loop")).to_have_value("Book the hall")


def test_text_outlives_the_row_that_it_was_typed_in(page, morning):
    page.get_by_label("Answer: Which team").fill("Platform, I think")
    press(row(page, QUESTION), "Dismiss")
    said(page, "Dismissed")
    page.mouse.move(0, 0)
    expect(page.get_by_label("Unsaved text")).to_contain_text("Platform, I think")


def test_the_page_follows_the_files_and_keeps_a_half_typed_answer(page, morning):
    page.get_by_label("Answer: Which team").fill("Plat")
    page.keyboard.press("Escape")
    morning.edit("Send the headcount plan", "Send the hiring plan")
    expect(row(page, PLAN)).to_contain_text("Send the hiring plan")
    expect(page.get_by_label("Answer: Which team")).to_have_value("Plat")


def test_a_page_is_made_from_its_title_or_a_dead_link_and_restored(page, go, morning):
    go("/wiki")
    page.get_by_label("Title of a new page").fill("Hiring ideas")
    page.keyboard.press("Enter")
    append(page, "See [[Salary bands]].\n")
    press(page, "Save")
    page.get_by_role("link", name="Salary bands").click()
    append(page, "Band four.\n")
    press(page, "Save")
    expect(page.locator("section", has_text="Linked from")).to_contain_text("Hiring ideas")
    page.get_by_role("link", name="Edit").click()
    page.locator("textarea").fill("")
    press(page, "Save")
    page.get_by_role("link", name="History").click()
    page.locator("section", has=page.locator("ins", has_text="Band four")).get_by_text(
        "Restore"
    ).click()
    said(page, "Restored")
    assert "Band four." in morning.page("notes/salary-bands.md")
