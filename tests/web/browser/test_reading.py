import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browser.steps import press, row, said
from tests.web.morning import ASK, GMAIL, PAGES, PLAN, put

EVERY_PAGE = (
    *PAGES,
    f"/entry/{PLAN}",
    f"/draft/{PLAN}",
    "/wiki/projects/atlas.md",
    "/wiki/people/tom-okafor.md",
    "/prep?who=priya",
    "/nowhere",
)
PHONE = {
    "viewport": {"width": 360, "height": 740},
    "is_mobile": True,
    "has_touch": True,
    "color_scheme": "dark",
}
SMALL_TARGETS = """() => [...document.querySelectorAll(
    "button, .button, input:not([type=checkbox]), select, summary, nav a, .edit, .names a")]
  .filter((each) => each.checkVisibility())
  .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
  .map((each) => each.outerHTML)"""


def test_a_receipt_shows_the_sentence_in_its_mail(page):
    page.get_by_role("link", name="Send the headcount plan", exact=True).first.click()
    expect(page.locator("mark")).to_have_text(ASK)
    expect(page.get_by_role("link", name="Open in Gmail")).to_have_attribute("href", GMAIL)


def test_a_mail_full_of_script_is_only_text(page, go, morning):
    script = '"><script>window.ran=1</script><img src=/seen onerror="window.ran=1"> ![a](/seen)'
    ref = put(morning, script, script, item={"title": script, "quoted": script})
    for path in (f"/item/{ref}", "/loops", "/wiki/commitments.md", "/search?q=onerror"):
        go(path)
        expect(page.locator("main")).to_contain_text("<script>window.ran=1</script>")
        expect(page.locator("main script, main img")).to_have_count(0)
        assert page.evaluate("window.ran") is None


def test_back_returns_to_the_results_and_an_empty_search_to_the_page(page):
    page.keyboard.type("/thanks")
    expect(page.locator("main")).to_contain_text("Hi Maya")
    page.get_by_role("link", name="Headcount", exact=True).click()
    expect(page.locator("h1")).to_have_text("From your sources")
    page.wait_for_load_state()
    page.go_back()
    expect(page.locator("h1")).to_have_text("“thanks”")
    expect(page.get_by_role("searchbox")).to_have_value("thanks")
    page.get_by_role("searchbox").fill("")
    expect(page.locator("h1")).to_have_text("Tuesday, 3 March")


def test_a_search_typed_before_the_script_has_come_is_not_lost(page):
    page.route("**/search.js", lambda route: None)  # It waits until the route is taken away.
    with page.expect_request("**/search.js"):
        page.reload(wait_until="commit")
    page.get_by_role("searchbox").evaluate("(field) => (field.value = 'thanks')")
    page.unroute("**/search.js")
    expect(page.locator("h1")).to_have_text("“thanks”")


@pytest.mark.parametrize("device", [{"viewport": {"width": 1200, "height": 800}}, PHONE])
def test_every_page_is_accessible_fits_and_suits_a_thumb(page, go, device):
    for path in EVERY_PAGE:
        go(path)
        if path == "/":
            row(page, PLAN).get_by_role("link", name="Edit").click()
            expect(page.get_by_label("Wording")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
        options = {"resultTypes": ["violations"], "preload": False}
        found = Axe().run(page, options=options).response["violations"]
        faults = [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] != "minor"]
        assert (path, faults) == (path, [])
        width = page.evaluate("document.documentElement.scrollWidth")
        assert width <= device["viewport"]["width"], path
        assert device is not PHONE or (path, page.evaluate(SMALL_TARGETS)) == (path, [])


@pytest.mark.parametrize("device", [PHONE])
def test_a_thumb_snoozes_from_the_rows_menu(page, morning):
    row(page, PLAN).get_by_role("link", name="Edit").tap()
    press(row(page, PLAN), "Snooze a week")
    said(page, "Snoozed")
    assert "snoozed until 2026-03-10" in morning.page()
