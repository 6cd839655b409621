import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.actions.page_edits import with_line_ends_of
from tests.web.morning import PLAN, TEST, html, text_of

EDIT = "/edit/commitments.md"


def typed(response, old="", new=""):
    """The form as a browser sends it, after one replacement."""
    [form] = html(response).find_class("editor")
    values = dict(form.form_values())
    text = values["text"].removeprefix("\n").replace("\r\n", "\n").replace(old, new, 1)
    base = values["base"].replace("\r\n", "\n")
    return {"text": text.replace("\n", "\r\n"), "base": base.replace("\n", "\r\n")}


def test_an_edit_is_committed_as_the_owners(morning, web):
    web.post(EDIT, data=typed(web.get(EDIT), "- [ ] Send", "- [x] Send"))
    assert PLAN not in [commitment.id for commitment in morning.brain.commitments()]
    assert "Maya Lind: Edit by hand" in morning.git("log", "-3", "--format=%an: %s")
    assert "\r" not in morning.page()


def test_a_save_is_merged_with_an_outside_edit_down_to_the_fields_of_a_line(morning, web):
    form = typed(web.get(EDIT), "Send the headcount plan", "Send the hiring plan")
    form["text"] += "My thought\r\n"
    morning.edit("# Commitments", "# Promises")
    morning.edit("due 2026-03-03", "due 2026-03-09")
    assert "merged" in text_of(web.post(EDIT, data=form), "//*[@id='notice']")
    assert "# Promises" in morning.page() and "My thought" in morning.page()
    [plan] = [loop for loop in morning.brain.commitments() if "plan" in loop.text]
    assert (plan.text, str(plan.due)) == ("Send the hiring plan", "2026-03-09")


def test_both_rewordings_of_one_line_are_kept(maya, web):
    maya.write("notes/a.md", "# A\n\nOne\n")
    form = typed(web.get("/edit/notes/a.md"), "One", "Mine")
    maya.edit("One", "Theirs", "notes/a.md")
    saved = web.post("/edit/notes/a.md", data=form)
    assert "same lines" in text_of(saved, "//*[@id='notice']")
    assert {"Mine", "Theirs"} <= set(maya.page("notes/a.md").split())


def test_a_stale_copy_from_another_editor_keeps_the_browsers_edit(maya, web):
    maya.write("notes/a.md", opened := "# A\n\nOne\n\nTwo\n")
    web.post("/edit/notes/a.md", data=typed(web.get("/edit/notes/a.md"), "One", "One, browser"))
    maya.write("notes/a.md", opened.replace("Two", "Two, vim"))
    assert "One, browser Two, vim" in text_of(web.get("/wiki/notes/a.md"))


@pytest.mark.parametrize(
    ("path", "heading"),
    [("commitments.md", "## I owe"), ("people/tom-okafor.md", "## They owe me")],
)
def test_the_same_save_twice_is_saved_once(morning, web, path, heading):
    form = typed(web.get(f"/edit/{path}"), heading, f"{heading}\n\n- [ ] Return the book")
    assert [web.post(f"/edit/{path}", data=form).status_code for _ in range(2)] == [200, 200]
    assert ["book" in loop.text for loop in morning.brain.commitments()].count(True) == 1
    assert morning.page(path).count("Return the book") == 1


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
    assert maya.page("notes/a.md").endswith(text.replace("# A", "# B"))


def test_a_windows_file_keeps_its_mark_and_line_ends(maya, web):
    maya.write("notes/a.md", "\ufeff# A\r\n\r\nOne </textarea>\r\n")
    web.post("/edit/notes/a.md", data=typed(web.get("/edit/notes/a.md"), "One", "Zwölf\nTwo"))
    saved = maya.page("notes/a.md")
    assert saved.startswith("\ufeff") and saved.count("\n") == saved.count("\r\n")
    assert saved.endswith("# A\r\n\r\nZwölf\r\nTwo </textarea>\r\n")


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


def versions(web, path):
    """The address and text of each version, newest first."""
    links = html(web.get(f"/history/{path}")).xpath("//a[.='View']/@href")
    return [(link, text_of(web.get(link), "//pre")) for link in links]


def test_a_version_comes_back_after_the_note_was_emptied_renamed_and_deleted(maya, web):
    text = "# Ideas\n\n" + "".join(f"Thought {number}.\n" for number in range(20))
    web.post("/edit/notes/a.md", data={"text": text, "base": ""})
    (maya.wiki / "notes/a.md").rename(maya.wiki / "notes/b.md")
    web.post("/edit/notes/b.md", data=typed(web.get("/edit/notes/b.md")) | {"text": ""})
    assert "as notes/a.md" in text_of(web.get("/history/notes/b.md"))
    (maya.wiki / "notes/b.md").unlink()
    for _ in ("uncommitted", "committed"):
        assert "/history/notes/b.md" in html(web.get("/wiki")).xpath("//main//@href")
        assert "was deleted" in text_of(web.get("/wiki/notes/b.md"))
        maya.brain.remember("Commits the deletion")
    link, oldest = versions(web, "notes/b.md")[-1]
    assert "Thought 19." in oldest
    web.post(link)
    assert maya.page("notes/b.md").endswith(text)


def test_restoring_keeps_the_present_text_as_a_version(maya, web):
    web.post("/edit/notes/a.md", data={"text": "First\n", "base": ""})
    maya.edit("First", "Second", "notes/a.md")
    web.post(versions(web, "notes/a.md")[0][0])
    assert "First" in maya.page("notes/a.md") and "Second" not in maya.page("notes/a.md")
    assert any("Second" in text for _, text in versions(web, "notes/a.md"))


def test_no_version_shows_a_forgotten_person(morning, web):
    [(link, _), *_] = versions(web, "people/tom-okafor.md")
    assert morning.cli("forget", "--person", "tom@fernway.example", "--yes").code == 0
    assert web.get(link).status_code == web.post(link).status_code == 404
    assert web.get("/history/people/tom-okafor.md").status_code == 404
    assert "okafor" not in web.get("/wiki").text.lower()
    for path in morning.pages():
        shown = [text_of(web.get(f"/history/{path}")), *dict(versions(web, path)).values()]
        assert "okafor" not in " ".join(shown).lower(), path


def test_an_old_version_or_editor_of_a_persons_page_drops_no_newer_loop(morning, web):
    tom = "people/tom-okafor.md"
    [(link, _), *_], form = versions(web, tom), typed(web.get(f"/edit/{tom}"))
    morning.brain.add("Return the book", from_="tom")
    morning.brain.done(TEST)
    before = morning.brain.commitments(all=True)
    web.post(f"/edit/{tom}", data=form | {"text": form["text"] + "\r\nLikes tea.\r\n"})
    assert "Likes tea" in morning.page(tom) and morning.brain.commitments(all=True) == before
    web.post(link)
    assert "Likes tea" not in morning.page(tom) and morning.brain.commitments(all=True) == before
