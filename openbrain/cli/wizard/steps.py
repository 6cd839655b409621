"""The wizard from start to end: the short way for a new brain, and a menu for one that exists."""

from collections.abc import Callable
from contextlib import suppress

from openbrain.actions.create import create
from openbrain.actions.first_run import has_run
from openbrain.cli.wizard import setup, topics
from openbrain.cli.wizard.asking import Back, Interview, walk
from openbrain.cli.wizard.brief import edit_brief, propose_brief
from openbrain.cli.wizard.first_run import first_look
from openbrain.cli.wizard.model import ask_model, check_given_model, consent_to_given_model
from openbrain.cli.wizard.sources import ask_sources, offer_sources
from openbrain.workspace import open_workspace

_TOPICS: dict[str, Callable[[Interview], None]] = {
    "Your name, addresses and time zone": topics.ask_owner,
    "Sources": ask_sources,
    "The reader: built in, or a model": ask_model,
    "Your brief": edit_brief,
    "Agents that use the brain": topics.ask_hosts,
    "The schedule, waking a Mac, and the day's notification": topics.ask_nights,
    "Traces in LangSmith": topics.ask_tracing,
}
_MORE = "`openbrain init` again has more sources, a model, the schedule and your brief."


def set_up(interview: Interview, show_morning: Callable[[], None]) -> bool:
    """Ask, and carry out the answers. False if the first run failed."""
    home, flags = interview.home, interview.flags
    new = not home.settings.exists()
    consent_to_given_model(interview)
    setup.begin(home, flags, schedule=True)
    interview.say(f"Your brain is in {home.path}.")
    interview.say("Enter takes the default, Esc steps back, and Ctrl-C keeps what you answered.\n")
    first = [topics.ask_name, topics.ask_emails, check_given_model, offer_sources]
    walk(interview, first if new else [check_given_model, _menu])
    with open_workspace(home.path) as workspace:
        unread = not has_run(workspace)
    report = first_look(interview) if unread or flags.run else None
    last = {
        propose_brief: report is not None,
        topics.ask_hosts: new or bool(flags.connect),
        topics.ask_wake: flags.wake is not None,
    }
    walk(interview, [step for step, wanted in last.items() if wanted])
    create(home, interview.settings)
    for line in setup.finish(home, install=not flags.no_schedule):
        interview.say(line)
    if new:
        interview.say(_MORE if interview.settings.sources else f"{setup.NO_SOURCES}\n{_MORE}")
    if report:
        interview.say(f"The wiki is in {home.wiki}. `openbrain web` shows this in a browser:\n")
        show_morning()
    return report is None or report.ok


def _menu(interview: Interview) -> None:
    titles = {title: title for title in ("Nothing more", *_TOPICS)}
    while step := _TOPICS.get(interview.choose("What would you like to change?", titles)):
        with suppress(Back):
            step(interview)
