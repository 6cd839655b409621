import pytest

from openbrain.access.audience import OWNER, PUBLIC, Audience
from openbrain.config.settings import Private
from openbrain.search.reading import Library, NotFound
from openbrain.wiki.entries import Kind, Party
from tests.search.conftest import DANA


def seen(brain, refs, audience):
    """The refs that can be read, which must be those that can be found."""
    readable = set()
    with brain.open() as workspace:
        library = Library(workspace, audience)
        for ref in refs:
            try:
                readable.add(library.read(ref).ref)
            except NotFound as error:
                assert error.refused
        found = set(brain.refs("topic", audience=audience, top_k=50))
        threads = [
            {workspace.archive.items.thread_of(r) or r for r in s} for s in (found, readable)
        ]
    assert found <= readable and threads[0] == threads[1]
    return readable


def test_a_private_entry_hides_what_it_cites_and_what_repeats_that(brain):
    mail = brain.mail("Topic: the raise", key="pay", threads=("t",))
    hidden = {
        brain.note("Topic: gets a raise", cites=mail, private=True),
        brain.note("Topic: summary of the mail", cites=mail),
        brain.mail("Topic: the raise, edited", key="pay", threads=("t",)),
        brain.mail("Thanks", quoted="Topic: the raise", threads=("t",), day="2026-03-03"),
    }
    public = {brain.mail("Topic: lunch"), brain.note("Topic: likes tea")}
    assert seen(brain, hidden | public, PUBLIC) == public
    assert seen(brain, hidden | public, Audience(private=True)) == hidden | public


@pytest.mark.parametrize(
    "private",
    [
        Private(people=("Dana@clinic.example",)),
        Private(people=("dana wu",)),
        Private(people=("@clinic.example",)),
        Private(labels=("health",)),
        Private(sources=("Family",)),
    ],
)
def test_private_people_labels_and_sources(brain, private):
    brain.configure(private=private)
    mail = brain.mail("Topic: results", author=DANA, labels=("Health",), source="family")
    refs = {mail, brain.note("Topic: has results", cites=mail), public := brain.mail("Topic: tea")}
    assert seen(brain, refs, PUBLIC) == {public}


def test_a_private_person_has_a_private_page_and_private_commitments(brain):
    brain.configure(private=Private(people=(DANA.address,)))
    brain.mail("Hello", author=DANA)
    brain.write("people/dana-wu.md", "# Dana Wu\n\nTopic: my doctor.\n")
    brain.write("notes/diary.md", "---\nprivate: true\n---\nTopic: today.\n")
    party = Party("Dana", DANA.address)
    refs = {
        "people/dana-wu.md",
        "notes/diary.md",
        brain.note("Topic: works Mondays", page="people/dana-wu.md"),
        brain.note("Topic: call", kind=Kind.COMMITMENT, page="commitments.md", party=party),
    }
    assert seen(brain, refs, PUBLIC) == set()
    assert seen(brain, refs, OWNER) == refs


def test_limits_on_sources_folders_and_projects(brain):
    work, family = brain.mail("Topic: work"), brain.mail("Topic: home", source="family")
    of_work = brain.note("Topic: from work", cites=work, page="projects/atlas.md")
    of_family = brain.note("Topic: from home", cites=family, page="projects-old/x.md")
    atlas = brain.note("Topic: tabs", kind=Kind.MEMORY, project="atlas")
    refs = {work, family, of_work, of_family, atlas}
    assert seen(brain, refs, Audience(sources=("work",))) == {work, of_work, atlas}
    assert seen(brain, refs, Audience(folders=("projects/",), wiki_only=True)) == {of_work}
    assert seen(brain, refs, Audience(project="other")) == refs - {atlas}
    assert seen(brain, refs, Audience(project="Atlas")) == refs


def test_the_audience_applies_before_the_cut(brain):
    for number in range(3):
        brain.note(f"Salary review {number}", private=True)
    public = brain.note("Review the slides")
    assert brain.refs("salary review", top_k=1, audience=PUBLIC) == [public]


def test_a_page_is_read_without_its_private_lines(brain):
    secret = brain.note("Salary is 100", private=True)
    public = brain.note("Likes tea")
    with brain.edit() as draft:
        lines = [f"- Salary is 100 ^{secret}", "Salary, in short", f"- Likes tea ^{public}"]
        draft.page("today.md").set_region("all", lines)
    brain.write("log.md", "Noted the salary\n")
    with brain.open() as workspace:
        library = Library(workspace, PUBLIC)
        for page in ("profile.md", "today.md"):
            assert "Likes tea" in library.read(page).text
            assert "Salary" not in library.read(page).text
        assert library.pages() == ["profile.md", "today.md"]
        assert {revision.summary for revision in library.history("profile.md")} == {""}
