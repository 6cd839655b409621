import re
from pathlib import Path

from openbrain.web.routes import ROUTES
from tests.web.morning import ASK, PLAN, QUESTION, TEST


def test_it_answers_as_the_commands_do(morning, web):
    morning.brain.done(PLAN)
    for path, command in (
        ("commitments", "commitments"),
        ("commitments?all=1", "commitments --all"),
        ("questions", "questions"),
        ("status", "status"),
        ("today", "today"),
        ("replies", "replies"),
        ("people", "people"),
        ("projects", "projects"),
        ("search?q=headcount&k=2", "search headcount -k 2"),
    ):
        assert web.get(f"/api/{path}").json() == morning.cli(*command.split(), "--json").json
    assert web.get(f"/api/draft/{TEST}").json()["to"] == "tom@fernway.example"
    assert web.get("/api/prep?who=tom").json()["owed_to_me"][0]["id"] == TEST
    assert ASK in web.get("/api/read/commitments.md").json()["text"]


def test_it_settles_answers_and_undoes(morning, web):
    snoozed = web.post(f"/api/commitments/{PLAN}/snooze", json={"when": "3d"})
    assert snoozed.json()["snoozed_until"] == "2026-03-06"
    assert web.post(f"/api/commitments/{PLAN}/done").json()["status"] == "done"
    assert web.post("/api/undo").json()["changes"][0]["verb"] == "reopened"
    web.post(f"/api/questions/{QUESTION}/answer", json={"text": "Platform"})
    assert "Answer: Platform" in morning.page("open-questions.md")


def test_it_adds_corrects_and_settles_several(morning, web):
    fields = {"text": "Return the book", "from": "tom", "due": "friday"}
    added = web.post("/api/commitments", json=fields).json()
    assert (added["counterparty"], added["due"]) == ("tom@fernway.example", "2026-03-06")
    edit = f"/api/commitments/{added['id']}/edit"
    edited = web.post(edit, json={"to": "Priya", "due": None}).json()
    assert (edited["direction"], edited["name"], edited["due"]) == ("i_owe", "Priya Raman", None)
    for action, key, value in (
        ("snooze", "snoozed_until", "2026-03-06"),
        ("wake", "snoozed_until", None),
        ("drop", "status", "dropped"),
    ):
        both = web.post(f"/api/entries/{action}", json={"ids": [PLAN, TEST], "when": "friday"})
        assert [loop[key] for loop in both.json()] == [value] * 2
    web.post(f"/api/questions/{QUESTION}/dismiss")
    assert morning.brain.questions() == []


def test_it_creates_fills_and_dismisses_a_project(morning, web):
    def items():
        return {card["title"]: len(card["items"]) for card in web.get("/api/projects").json()}

    made = web.post("/api/projects/create", json={"title": "Hiring"})
    assert made.json() == {"page": "projects/hiring.md"}
    web.post("/api/projects/move", json={"refs": [PLAN], "to": "Hiring"})
    assert items()["Hiring"] == 1
    assert web.post("/api/projects/dismiss", json={"project": "Hiring"}).json() == {"page": None}
    assert "Hiring" not in items()


def test_an_undo_takes_back_its_target_or_nothing(morning, web):
    first, second, idle = (
        {"target": web.post(f"/api/commitments/{name}/done").headers["undo-target"]}
        for name in (PLAN, TEST, TEST)
    )
    assert [web.post("/api/undo", json=b).status_code for b in (first, idle, {})] == [409] * 3
    assert morning.brain.commitments() == []
    assert web.get("/api/log").json()[0]["id"] == second["target"]
    assert [web.post("/api/undo", json=second).status_code for _ in range(2)] == [200, 409]
    assert [loop.id for loop in morning.brain.commitments()] == [TEST]


def test_a_bad_request_gets_its_cause_and_changes_nothing(morning, web):
    before, snooze = morning.pages(), f"/api/commitments/{PLAN}/snooze"
    for reply, status, cause in (
        (web.post(snooze), 400, "`when`"),
        (web.post(snooze, json={"when": "whenever"}), 400, "not a day"),
        (web.post(snooze, json={"when": 3}), 400, "JSON"),
        (web.post(snooze, content=b'{"when": "\xff"}'), 400, "JSON"),
        (web.post("/api/commitments/c-zzz/done"), 409, "c-zzz"),
        (web.post(f"/api/commitments/{PLAN}/burn"), 404, "Not Found"),
        (web.get("/api/search?q=a&k=-1"), 400, "`k`"),
        (web.get("/api/read/nothing"), 404, "nothing"),
    ):
        assert reply.status_code == status and cause in reply.json()["error"]
    assert morning.pages() == before


def test_every_route_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
    for method, path, _ in ROUTES:
        if path.startswith("/api/"):
            assert re.search(method + " " + re.sub(r"\{.*?\}", r"\\w+", path), manual), path
