from playwright.sync_api import expect


def row(page, name):
    return page.locator(f"li[data-entry='{name}']")


def press(within, name):
    within.get_by_role("button", name=name).first.click()


def said(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)


def loop(maya, name):
    return next(each for each in maya.brain.commitments(all=True) if each.id == name)
