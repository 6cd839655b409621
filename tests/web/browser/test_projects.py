from playwright.sync_api import expect

from tests.web.browser.steps import press, row, said
from tests.web.morning import PLAN, SUMMARY, TEST


def sizes(maya):
    return {card["title"]: len(card["items"]) for card in maya.cli("projects", "--json").json}


def test_a_summary_leads_to_its_sentence_and_a_brief_to_the_open_loops(page, morning):
    page.get_by_role("link", name="Projects").click()
    expect(page.locator("li", has_text="Atlas").locator(".standing")).to_have_text(SUMMARY)
    page.get_by_role("link", name="Atlas").click()
    page.locator(".prose p", has_text=SUMMARY).get_by_role("link").click()
    expect(page.locator("mark")).to_contain_text("will use Postgres")
    page.get_by_role("link", name="Open the project").click()
    page.get_by_role("link", name="Prepare").click()
    expect(page.locator("section", has_text="Where it stands")).to_contain_text(SUMMARY)
    press(row(page, TEST), "Done")
    said(page, "Done: Run the load test")


def test_a_project_is_created_renamed_merged_and_dismissed(page, go, morning):
    go("/projects")
    page.get_by_label("Title of a new project").fill("Headcount")
    press(page, "Create")
    page.get_by_text("Rename, merge or dismiss").click()
    page.get_by_label("Title", exact=True).fill("Hiring")
    press(page, "Rename")
    expect(page.locator("h1")).to_have_text("Hiring")
    assert sizes(morning) == {"Atlas": 3, "Borealis": 1, "Hiring": 1}
    page.get_by_label("Merge into").select_option(label="Borealis")
    press(page, "Merge")
    expect(page.locator("h1")).to_have_text("Borealis")
    assert sizes(morning) == {"Atlas": 3, "Borealis": 2}
    page.get_by_text("Rename, merge or dismiss").click()
    press(page, "Dismiss the project")
    expect(page.locator("h1")).to_have_text("Projects")
    assert sizes(morning) == {"Atlas": 3}
    expect(page.get_by_label("Unsaved text")).to_be_hidden()


def test_threads_are_moved_and_split_off(page, go, morning):
    go(f"/entry/{PLAN}")
    page.get_by_label("The thread").select_option(label="In Atlas")
    press(page, "Move the thread")
    page.get_by_role("link", name="Open the project").click()
    page.get_by_text("4 threads").click()
    page.get_by_label("Headcount", exact=True).check()
    page.get_by_label("Move to").select_option(label="Borealis")
    press(page, "Move")
    expect(page.get_by_text("3 threads")).to_be_visible()
    page.get_by_label("Atlas budget").check()
    page.get_by_label("Title of the new project").fill("Money")
    press(page, "Split off")
    expect(page.locator("h1")).to_have_text("Money")
    assert sizes(morning) == {"Atlas": 2, "Borealis": 2, "Money": 1}
