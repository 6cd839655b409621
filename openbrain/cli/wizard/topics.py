"""The wizard's shorter steps: the owner, agent hosts, the schedule and tracing."""

from functools import partial

from openbrain.cli.wizard import setup, values
from openbrain.cli.wizard.asking import Interview, walk
from openbrain.config.secrets import StoredSecret
from openbrain.errors import OpenBrainError
from openbrain.install import hosts
from openbrain.llm import tracing
from openbrain.schedule import due, jobs, system, wake


def ask_owner(interview: Interview) -> None:
    walk(interview, [ask_name, ask_emails, _zone])


def ask_nights(interview: Interview) -> None:
    walk(interview, [_schedule, ask_wake, _digest])


def ask_name(interview: Interview) -> None:
    name = interview.value("Your name", interview.settings.owner.name, values.name)
    interview.change("owner", name=name)


def ask_emails(interview: Interview) -> None:
    known = ", ".join(interview.settings.owner.emails)
    emails = interview.value("Your mail addresses, with commas between", known, values.addresses)
    interview.change("owner", emails=emails)


def _zone(interview: Interview) -> None:
    zone = interview.value("Your time zone", interview.settings.owner.timezone, values.zone)
    interview.change("owner", timezone=zone)


def ask_tracing(interview: Interview) -> None:
    old = interview.settings.tracing
    question = "Send traces to LangSmith? They hold your items' text, your brief and wiki entries."
    if not interview.confirm(question, old.enabled):
        return interview.change("tracing", enabled=False)
    secret = StoredSecret(interview.home, tracing.KEY)
    known = " (Enter keeps the one found)" if secret.get() or tracing.inherited("API_KEY") else ""
    if key := interview.secret(f"LangSmith key{known}"):
        secret.set(key)
    interview.change("tracing", project=interview.text("Project", old.project))
    endpoint = interview.value("Endpoint", tracing.endpoint(old), values.url)
    interview.change("tracing", enabled=True, endpoint=endpoint)
    try:
        tracing.tracing_key(interview.home, interview.settings.tracing)
    except OpenBrainError as error:
        interview.say(str(error))
    return None


def ask_hosts(interview: Interview) -> None:
    named = interview.flags.connect or ()
    for host in dict.fromkeys([*named, *hosts.found()]):
        question = f"Connect {host}? Its agents, and so their provider, can then read the brain."
        if interview.confirm(question, host in named):
            interview.attempt("Connecting", partial(setup.connect, interview.home, host))


def _schedule(interview: Interview) -> None:
    old = interview.settings.schedule.cron
    default = old or "02:00"
    new = interview.value("When should it run? A time, cron, or never", default, values.schedule)
    if new is None:
        interview.change("schedule", cron=None, paused=False, wake=False)
        if old:
            jobs.remove(interview.home)
        return
    interview.change("schedule", cron=new)
    if new != old:
        due.record_scheduled(interview.home, interview.settings)
    interview.say(f"{setup.in_words(interview.settings)}.")


def ask_wake(interview: Interview) -> None:
    settings, home = interview.settings, interview.home
    if not (settings.schedule.cron and system.is_mac()):
        return
    try:
        current, already = wake.existing().on, wake.is_set(settings)
        interview.say(f"A Mac has one repeating wake. Now: {current or 'none'}.")
        # Enter never replaces a wake that somebody else set.
        default = interview.flags.wake is not False and (settings.schedule.wake or not current)
        question = f"Wake it {wake.planned(settings)}? This needs an administrator's password."
        wanted = interview.confirm(question, default)
        if not wanted:
            wake.cancel_wake(home)
        elif not already:
            wake.set_wake(home, settings)
        interview.change("schedule", wake=wanted)
    except OpenBrainError as error:
        interview.say(f"Failed: {error}")


def _digest(interview: Interview) -> None:
    schedule = interview.settings.schedule
    if schedule.cron:
        default = "off" if schedule.digest_hour is None else f"{schedule.digest_hour:02}:00"
        question = "When should a notification sum up your day? (8am, or off)"
        interview.change("schedule", digest_hour=interview.value(question, default, values.hour))
