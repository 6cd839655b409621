"""After any mix of marks, edits, runs, sync and restore, no private word reaches others."""

import random
from datetime import date, timedelta

import anyio
import pytest
from mcp import Client

from openbrain.mcp.server import build
from tests.rig import MAYA, PRIYA, TOM
from tests.sync.machines import bare, cli, second_machine

DANA = "Dana Quillfeather <dana@lab.zorblat.example>"
PUBLIC_WORD = "bicycle"


def matter(rig, who, name, thing, more="", **headers):
    """Enough mail for a project, a person, a firm, loops both ways, a reply and a decision."""
    firm = "Zorblat Labs GmbH" if who == DANA else "Fernway"
    signature = f"\n\nRegards,\n{who.partition(' <')[0]}\nHead of {thing.title()} Research\n{firm}"
    for day, part in enumerate(("budget", "contract", "launch", "review"), start=24):
        at, subject = f"2026-02-{day}", f"{name} {part}"
        text = f"Could you send me the {name} {thing} {part} by March 20? {more}{signature}"
        asked = rig.mail(who, text, subject, f"{at} 09:00", **headers)
        text = f"We decided that {name} costs 4,000 euros. I will send the {thing} plan. {more}"
        rig.mail(MAYA, text, at=f"{at} 10:00", to=who, reply_to=asked, **headers)
    rig.mail(who, f"Which {thing} does {name} use? {more}", f"{name} choice", **headers)


def marked_person(rig):
    matter(rig, DANA, "Wombat", "kumquat")
    yield
    cli(rig, "private", "--person", "zorblat.example")
    yield "quillfeather", "zorblat", "wombat", "kumquat"


def later_label(rig):
    before = set(rig.mailbox.rglob("*.eml"))
    matter(rig, TOM, "Narwhal", "gherkin")
    files = set(rig.mailbox.rglob("*.eml")) - before
    yield
    cli(rig, "private", "--label", "family")
    yield
    (folder := rig.mailbox / "Family/Kids").mkdir(parents=True)
    for file in files:
        (folder / file.name).write_bytes(file.read_bytes())
    rig.run()
    yield "narwhal", "gherkin"


def subject_matter(rig):
    matter(rig, PRIYA, "Axolotl", "persimmon", "It is about my biopsy.")
    yield "axolotl", "persimmon", "biopsy"


def marked_entry(rig):
    rig.mail(TOM, "Could you send me the marzipan recipe by March 20?", "Marzipan")
    rig.run()
    cli(rig, "backup")
    yield
    rig.run()
    cli(rig, "private", next(c.id for c in rig.brain.commitments(all=True) if "marzipan" in c.text))
    yield ("marzipan",)


def marked_page(rig):
    rig.write("projects/okapi.md", "# Okapi\n\nA tamarind.\n\n- [ ] Buy tamarind\n- It is sour\n")
    rig.mail(TOM, "Could you send me the Okapi samovar by March 20?", "Okapi")
    rig.run()
    cli(rig, "backup")
    yield
    rig.write(path := "projects/okapi.md", "---\nprivate: true\n---\n" + rig.page(path))
    yield "okapi", "tamarind", "samovar"


def private_lead(rig):
    rig.note("lock.md", "---\ntags: [diary]\n---\nThe bicycle lock is at Dulcimer Hall.\n")
    yield
    cli(rig, "private", "--label", "diary")
    yield ("dulcimer",)


def theme_of_a_marked_label(rig):
    for sender, subject in (("one", "Kelp lanterns compared"), ("two", "Why kelp lanterns fade")):
        headers = {"List_Unsubscribe": "<mailto:no@news.example>", "X_Gmail_Labels": "Hobby"}
        rig.mail(f"news@{sender}.example", "Brine, wicks and algae.", subject, **headers)
    rig.mail(MAYA, "Our wicks need brine and algae.", "Lanterns", X_Gmail_Labels="Sent,Hobby")
    yield
    cli(rig, "private", "--label", "hobby")
    yield "kelp", "lantern"


STORIES = (
    marked_person,
    later_label,
    subject_matter,
    marked_entry,
    marked_page,
    private_lead,
    theme_of_a_marked_label,
)


def told_through_mcp(rig, words):
    async def ask():
        async with Client(build(rig.home, "codex")) as client:
            calls = [(tool, {}) for tool in ("person", "project", "replies", "changes", "context")]
            calls += [(tool, {"all": True}) for tool in ("commitments", "questions")]
            calls += [("search", {"query": " ".join(words), "top_k": 50})]
            for path in rig.pages():
                folder = path.rpartition("/")[0]
                calls += [("read", {"ref": path}), ("read", {"ref": path, "view": "links"})]
                calls += [("browse", {"folder": folder})] * path.endswith("index.md")
                tool = {"people": "person", "projects": "project"}.get(folder)
                calls += [(tool, {"name": path})] * bool(tool)
            answers = [await client.call_tool(*call) for call in calls]
        return [answer.content[0].text for answer in answers if not answer.is_error]

    return anyio.run(ask)


def assert_nothing_leaks(rig, words, site):
    cli(rig, "export", "--html", site, "--with-quotes")
    told = [
        *told_through_mcp(rig, words),
        cli(rig, "context", "--tokens", 9000, "--project", "bicycle").out,
        *(f"{file.name} {file.read_text()}" for file in site.rglob("*.html")),
    ]
    for ending in ("csv", "ics"):
        cli(rig, "export", file := site / f"loops.{ending}")
        told.append(file.read_text())
    leaks = [(word, text) for text in map(str.lower, told) for word in words if word in text]
    assert not [text[max(0, text.index(word) - 200) :][:300] for word, text in leaks]
    assert sum(PUBLIC_WORD in text.lower() for text in told) >= 5


@pytest.mark.parametrize("seed", range(2))
def test_no_private_word_reaches_others(maya, tmp_path, seed):
    chance, day, words = random.Random(seed), date(2026, 3, 3), []
    matter(maya, TOM, "Bicycle", "saddle")
    maya.run()
    cli(maya, "sync", host := bare(tmp_path / "host.git"))
    cli(laptop := second_machine(maya, tmp_path / "laptop"), "sync", host)

    def tick_or_delete_a_line():
        lines = [line for line in maya.page().splitlines() if line.startswith("- [ ]")]
        if lines := [line for line in lines if PUBLIC_WORD not in line.lower()]:
            line = chance.choice(lines)
            maya.edit(line, chance.choice([line.replace("[ ]", "[x]"), ""]))

    def restore():
        if any(maya.home.backups.glob("*")):
            cli(maya, "restore", "--yes")

    others = [maya.run, tick_or_delete_a_line, restore, lambda: cli(maya, "sync")]
    stories = [story(maya) for story in STORIES]
    while stories:
        if (hidden := next(story := chance.choice(stories), None)) is not None:
            words += hidden
            stories.remove(story)
        maya.at(day := day + timedelta(chance.choice([0, 1])))
        chance.choice(others)()
    maya.edit("## Active\n", "## Active\n\n### Where is the bicycle lock?\n", "open-questions.md")
    maya.run()
    assert_nothing_leaks(maya, words, tmp_path / "site")
    for page in ("commitments.md", "replies.md", "open-questions.md", "themes.md"):
        assert any(word in maya.page(page).lower() for word in words), page
    assert {"people", "firms", "projects"} <= {
        path.partition("/")[0] for path in maya.pages() if any(word in path for word in words)
    }
    for rig in (maya, laptop):
        cli(rig, "sync")
    assert_nothing_leaks(laptop, words, tmp_path / "site")
