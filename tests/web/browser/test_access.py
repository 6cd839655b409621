"""Getting in, and being told when the page can no longer be trusted."""

from playwright.sync_api import expect

from openbrain.web.guard import link
from tests.loopback import Reply, serve
from tests.rig import MAYA
from tests.web.browser.steps import press, said

TODAY = "Tuesday, 3 March"


def test_a_link_on_another_site_works_and_no_other_server_gets_the_cookie(browser, address):
    cookies = []

    def other(request):
        cookies.append(request.headers.get("Cookie"))
        return Reply(
            f'<a href="{address}">Mine</a>'.encode(), headers={"Content-Type": "text/html"}
        )

    with serve(other) as site, browser.new_context() as context:
        page = context.new_page()
        page.goto(site.url.replace("127.0.0.1", "localhost"))
        page.get_by_role("link").click()
        expect(page.locator("h1")).to_have_text(TODAY)
        page.goto(site.url)
    assert len(cookies) >= 2 and not any(cookies)


def test_the_bare_address_leads_in_only_a_browser_that_had_the_link(page, browser, address):
    bare = address.partition("?")[0] + "questions"
    page.goto(bare)
    expect(page.locator("h1")).to_have_text("Questions")
    with browser.new_context() as context:
        (stranger := context.new_page()).goto(bare)
        expect(stranger.locator("main")).to_contain_text("Run openbrain web")


def test_it_says_when_the_server_stops_and_when_the_token_is_revoked(page, morning, server):
    banner = page.locator("#connection")
    server.stop()
    expect(banner).to_contain_text("not answering")
    press(page, "Done: Send")
    said(page, "not saved")
    server.start()
    expect(banner).to_be_empty()
    (morning.home.path / "web-token").unlink()
    expect(banner).to_contain_text("revoked")
    page.context.new_page().goto(link(morning.home, server.port))
    page.reload()
    expect(page.get_by_role("button", name="Done: Send")).to_be_enabled()


def test_a_new_brain_is_read_at_the_press_of_a_button(browser, maya, address):
    maya.mail(MAYA, "I'll send you the budget by Friday.")
    with browser.new_context() as context:
        (page := context.new_page()).goto(address)
        press(page, "Run now")
        expect(page.locator("li[data-entry]")).to_contain_text("budget", timeout=120_000)
        expect(page.locator(".health")).to_have_count(0, timeout=120_000)
