"""What runs and commands did, read back from git, and undoing it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from openbrain.wiki import agent_pages, files, layout, ledger, page_undo
from openbrain.wiki.draft import Change, Draft
from openbrain.wiki.entries import Entry, Status
from openbrain.wiki.forgotten import entry_left
from openbrain.wiki.git import WikiGit
from openbrain.wiki.kinds import KINDS
from openbrain.wiki.merge import merged
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError

HAND_EDIT, FILING = "Edit by hand", "File the hand edits"
"""The subjects of the commit that holds the owner's very bytes, and of the one that follows."""
RUN, COMMAND, FORGET = "run-", "command-", "forget-"
"""How the name of each kind of action starts."""
PROJECT_COMMAND = f"{COMMAND}project-"
"""Of a command that changes what a project is, which its page says and no entry does."""
IDLE = "idle command"
"""The archive's note that the last command changed no entry, which git cannot show."""


@dataclass
class Action:
    """One run, command or hand edit."""

    name: str
    """Empty for what cannot be undone, such as a hand edit."""
    at: datetime
    summary: str
    commits: list[str] = field(default_factory=list)
    """Newest first."""


def run_action(run: int) -> str:
    return f"{RUN}{run}"


def actions(git: WikiGit) -> list[Action]:
    """List the runs, commands and hand edits, newest first."""
    found: dict[str, Action] = {}
    pattern = "--format=%H%x1f%P%x1f%aI%x1f%s%x1f%(trailers:key=Action,valueonly,separator=)"
    for row in git.text("log", "-z", "--first-parent", pattern).split("\0")[:-1]:
        commit, parent, at, subject, name = row.split("\x1f")
        key, summary = name or commit, "Run" if name.startswith(RUN) else subject
        if subject == FILING:
            key, summary = parent, HAND_EDIT
        action = found.setdefault(key, Action(name, datetime.fromisoformat(at), summary))
        action.commits.append(commit)
    return list(found.values())


def changes_in(git: WikiGit, action: Action) -> list[Change]:
    """List each entry as it was before and after the action, less what was forgotten."""
    tombstones = ledger.Ledger(git.read([f"HEAD:{ledger.PATH}"])[0] or "")
    combined: dict[str, Change] = {}
    for stretch in _stretches(git, action):
        for name, change in _changes(git, stretch, tombstones):
            combined[name] = Change(combined.get(name, change).before, change.after)
    return [change for change in combined.values() if change.before != change.after]


def reverse(git: WikiGit, action: Action, draft: Draft) -> None:
    """Take back the action entry by entry. Whatever was changed since then stays."""
    whole_pages = action.name.startswith(PROJECT_COMMAND)
    for commit in action.commits:
        if whole_pages:
            page_undo.bring_back(git, commit, draft)
        for name, change in _changes(git, [commit], draft.ledger):
            entry = merged(change.after, draft.get(name), change.before)
            if entry:
                draft.put(layout.filed(entry))
            else:
                draft.remove(name)
        (page_undo.take_back if whole_pages else _remove_empty_pages)(git, commit, draft)
        _restore_agent_pages(git, action, draft)
        names = (f"{commit}^:{ledger.PATH}", f"{commit}:{ledger.PATH}")
        before, after = (ledger.Ledger(text or "").all("edited") for text in git.read(names))
        for key in after.keys() - before.keys():
            draft.ledger.remove("edited", key)


def pages_written(git: WikiGit, action: Action) -> list[str]:
    """List the pages that an agent wrote in this command, or that a project's verb changed."""
    if action.name.startswith(PROJECT_COMMAND):
        return list(page_undo.reshaped(git, action.commits[0]))
    if not action.summary.endswith(f": {agent_pages.WRITING}"):
        return []
    changed = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", action.commits[0])
    return list(filter(agent_pages.is_agent_page, git.text(*changed).split("\0")))


def _restore_agent_pages(git: WikiGit, action: Action, draft: Draft) -> None:
    for path in pages_written(git, action):
        if draft.has_page(path) and agent_pages.is_as_written(draft.page(path)):
            private = draft.page(path).private
            if before := page_undo.text_before(git, action.commits[0], path, draft):
                draft.reload(path, before)
                if private:
                    draft.page(path).set_meta(private="true")
            else:
                draft.delete_page(path)


def _remove_empty_pages(git: WikiGit, commit: str, draft: Draft) -> None:
    """Remove the commit's project and topic pages, unless the owner has written there."""
    added = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=A", commit)
    for path in git.text(*added, "--", "projects", "topics").split("\0"):
        if draft.has_page(path) and not (layout.is_listing(path) or draft.page(path).entries):
            prose = draft.page(path).prose.split("\n")
            if all(line[:1] in ("", "#") for line in prose):
                draft.delete_page(path)


def verb(change: Change) -> str:
    """Return one word for what happened to an entry."""
    before, after = change.before, change.after
    if after is None:
        return "removed"
    if after.status is not (before.status if before else Status.OPEN):
        return {Status.OPEN: "reopened", Status.DONE: "closed"}.get(after.status, "dropped")
    if after.answer and not (before and before.answer):
        return "answered"
    if after.archived and not (before and before.archived):
        return "archived"
    if before is None:
        return KINDS[after.kind].verb
    if before.due and before.due != after.due:
        return "moved"
    if before.snoozed != after.snoozed:
        return "snoozed" if after.snoozed else "woken"
    return "updated"


def _stretches(git: WikiGit, action: Action) -> list[list[str]]:
    """Cut its commits, oldest first, where others came between. Only the ends need reading."""
    stretches: list[list[str]] = []
    listing = git.text("rev-list", "--no-walk=unsorted", "--parents", *reversed(action.commits))
    for commit, *parents in map(str.split, listing.splitlines()):
        if not stretches or stretches[-1][-1] not in parents:
            stretches.append([])
        stretches[-1].append(commit)
    return stretches


def _changes(
    git: WikiGit, stretch: list[str], tombstones: ledger.Ledger
) -> Iterator[tuple[str, Change]]:
    options = ("--stdin", "-r", "-z", "--root", "--name-only", "--no-commit-id")
    listing = git.run("diff-tree", *options, stdin="\n".join([*stretch, ""]).encode())
    touched = sorted(set(listing.decode(errors="replace").split("\0")))
    paths = [p for p in touched if files.is_tracked(p) and p != ledger.PATH]
    # The later version first: it is often the present one, which is parsed already.
    after, before = (_entries(git, end, paths) for end in (stretch[-1], f"{stretch[0]}^"))
    for name in {**before, **after}:
        if before.get(name) != after.get(name):
            was, now = (
                e and entry_left(e, tombstones) for e in (before.get(name), after.get(name))
            )
            if was != now:
                yield name, Change(was, now)


def _entries(git: WikiGit, commit: str, paths: list[str]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for path, text in zip(paths, git.read(f"{commit}:{path}" for path in paths), strict=True):
        try:
            entries |= WikiPage(path, text or "").entries
        except PageError:
            continue  # committed by hand in a broken state, so it tells nothing about entries
    return entries
