from hypothesis import given
from hypothesis import strategies as st

from openbrain.actions.page_edits import with_line_ends_of
from tests.web.morning import PLAN, html, text_of

EDIT = "/edit/commitments.md"


def typed(response, old="", new=""):
    """The form as a browser sends it, after one replacement."""
    [form] = html(response).find_class("editor")
    values = dict(form.form_values())
    text = values["text"].removeprefix("\n").replace("\r\n", "\n")
    return values | {"text": text.replace(old, new, 1).replace("\n", "\r\n")}


def test_an_edit_is_committed_as_the_owners(morning, web):
    web.post(EDIT, data=typed(web.get(EDIT), "- [ ] Send", "- [x] Send"))
    assert PLAN not in [commitment.id for commitment in morning.brain.commitments()]
    assert "Maya Lind: Edit by hand" in morning.git("log", "-3", "--format=%an: %s")
    assert "\r" not in morning.page()


def test_a_newer_version_is_replaced_only_on_purpose(morning, web):
    form = typed(web.get(EDIT), "## Closed", "My thought\n\n## Closed")
    morning.edit("# Commitments", "# Promises")
    newer = morning.page()
    refused = web.post(EDIT, data=form)
    assert refused.status_code == 409 and text_of(refused, "//del") == "# Promises"
    assert typed(refused) == form
    assert web.post(EDIT, data=typed(refused)).status_code == 409
    assert morning.page() == newer
    [replace] = html(refused).xpath("//button[@name='replace']/@value")
    web.post(EDIT, data=form | {"replace": replace})
    assert "My thought" in morning.page()


def test_text_that_cannot_be_parsed_is_refused_with_its_line(morning, web):
    before = morning.page()
    line = before[: before.index("due 2026")].count("\n") + 1
    form = typed(web.get(EDIT), "due 2026-03-03", "due 2026-13-45")
    refused = web.post(EDIT, data=form)
    assert refused.status_code == 422 and f"commitments.md, line {line}" in text_of(refused)
    assert typed(refused) == form
    assert web.post(EDIT, data=form | {"text": ""}).status_code == 422
    assert morning.page() == before


def test_a_page_that_was_broken_elsewhere_can_be_mended(morning, web):
    morning.edit("due 2026-03-03", "due 2026-13-45")
    assert EDIT in html(web.get("/wiki/commitments.md")).xpath("//*[@class='problem']//@href")
    web.post(EDIT, data=typed(web.get(EDIT), "2026-13-45", "2026-03-13"))
    assert str(morning.brain.commitments()[0].due) == "2026-03-13"


def test_a_long_page_is_saved_whole(maya, web):
    maya.write("notes/a.md", text := "# A\n\n" + "Many words, and more.\n" * 60_000)
    form = typed(web.get("/edit/notes/a.md"), "# A", "# B")
    assert web.post("/edit/notes/a.md", data=form, follow_redirects=False).status_code == 303
    assert maya.page("notes/a.md") == text.replace("# A", "# B")


def test_a_windows_file_keeps_its_mark_and_line_ends(maya, web):
    maya.write("notes/a.md", "\ufeff# A\r\n\r\nOne </textarea>\r\n")
    web.post("/edit/notes/a.md", data=typed(web.get("/edit/notes/a.md"), "One", "Zwölf\nTwo"))
    assert maya.page("notes/a.md") == "\ufeff# A\r\n\r\nZwölf\r\nTwo </textarea>\r\n"


@given(st.sampled_from(["", "\ufeff"]), st.lists(st.sampled_from(["a", " ", "\n", "\r\n"])))
def test_saving_without_a_change_changes_no_byte(mark, pieces):
    text = "".join(pieces)
    sent = text.replace("\r\n", "\n").replace("\n", "\r\n")
    assert with_line_ends_of(mark + text, sent) == mark + text


def test_only_pages_of_the_wiki_can_be_opened(maya, web):
    brief = maya.home.brief.read_bytes()
    (maya.wiki / "link.md").symlink_to(maya.home.brief)
    for path in (
        "..%2FINSTRUCTIONS.md",
        maya.home.brief,
        "link.md",
        ".openbrain/ledger",
        "a%00.md",
    ):
        assert web.get(f"/edit/{path}").status_code == 404
        assert web.get(f"/wiki/{path}").status_code == 404
        assert web.post(f"/edit/{path}", data={"text": "x", "base": "x"}).status_code == 404
    assert maya.home.brief.read_bytes() == brief
