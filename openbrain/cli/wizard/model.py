"""The wizard's step for the model and its key."""

import shutil
from functools import partial

import httpx
import msgspec

from openbrain.actions.readers import readers_without_model, require_able_model, uses_model
from openbrain.cli.wizard import values
from openbrain.cli.wizard.asking import Back, Interview
from openbrain.cli.wizard.flags import model_of, switched
from openbrain.cli.wizard.setup import disclosure
from openbrain.config import keys
from openbrain.config.presets import AGENTS, PRESETS, address, family, is_local, preset_of
from openbrain.config.secrets import secret_store
from openbrain.config.settings import Model
from openbrain.errors import OpenBrainError, UsageError

_AFTER_FAILURE = {
    "change": "Change the answers",
    "again": "Try again",
    "keep": "Keep it as it is",
    "default": "Use the built-in reader for now",
}


class _Listed(msgspec.Struct):
    id: str


class _Listing(msgspec.Struct):
    data: list[_Listed]


def consent_to_given_model(interview: Interview) -> None:
    """Stop before anything is saved if the flags name a provider that the owner then declines."""
    old = interview.settings.model if interview.home.settings.exists() else Model()
    if not _consents(interview, model_of(interview.flags, old), old):
        raise UsageError("Nothing was changed.", "Run `openbrain init` with another model.")


def check_given_model(interview: Interview) -> None:
    """Say where the text goes and test the model, if the flags chose one."""
    flags, model = interview.flags, interview.settings.model
    if uses_model(model) and (flags.model or flags.preset or flags.base_url):
        interview.say(disclosure(model))
        if address(model) and not flags.key_stdin:
            _ask_key(interview, model)
        ask_model(interview, "again")


def ask_model(interview: Interview, next_step: str = "change") -> None:
    while next_step in ("change", "again"):
        if next_step == "change":
            _choose(interview)
        if not uses_model(interview.settings.model) or _works(interview):
            return
        next_step = interview.choose("What now?", _AFTER_FAILURE)
    if next_step == "default":
        interview.save(model=Model())


def _choose(interview: Interview) -> None:
    old = interview.settings.model
    current = row.name if (row := preset_of(old)) else "other" if address(old) else family(old)
    chosen = interview.choose("What should read your sources?", _menu(old), current)
    if chosen in readers_without_model() or chosen in AGENTS:
        model = switched(old, old.name if chosen == current else chosen, None)
    else:
        model = _at_endpoint(interview, chosen, old if chosen == current else None)
    if not _consents(interview, model, old):
        return _choose(interview)
    interview.save(model=model)
    interview.say(disclosure(model))
    if address(model):
        _ask_key(interview, model)
    if uses_model(model):
        question = "Set the language, sizes, reasoning effort, prices or a monthly cap?"
        if interview.confirm(question, False):
            _ask_details(interview)
    return None


def _consents(interview: Interview, model: Model, old: Model) -> bool:
    """A provider that may train on the owner's mail needs a typed yes."""
    preset = preset_of(model)
    if not (preset and preset.caution) or preset is preset_of(old):
        return True
    interview.say(preset.caution)
    try:
        return interview.confirm(f"Send your mail to {preset.title}?", False)
    except Back:
        return False


def _menu(old: Model) -> dict[str, str]:
    menu = readers_without_model()
    for name, (program, title, _) in AGENTS.items():
        if shutil.which(program) or name == family(old):
            menu[name] = f"{title}, which is installed: no key, and its tools are turned off"
    for row in PRESETS.values():
        found = ": a key was found" if keys.key_in_environment(row.suggestion()) else ""
        menu[row.name] = f"{row.title}{found}" if row.hosted else f"{row.title}, on this machine"
    return menu | {"other": "Another OpenAI-compatible address"}


def _at_endpoint(interview: Interview, chosen: str, kept: Model | None) -> Model:
    """`kept` is the present model, if the provider stays."""
    start = kept or PRESETS.get(chosen, PRESETS["ollama"]).suggestion()
    url = start.base_url
    if chosen == "other":
        url = interview.value("Its address, usually ending in /v1", kept and url, _required_url)
    served = _served(url) if url and is_local(url) else []
    if served:
        interview.say(f"It serves {', '.join(served[:20])}.")
    default = start.name.partition(":")[2] or next(iter(served), "")
    prefix = f"{family(start)}:"

    def parse(typed: str) -> str:
        if not typed or len(typed.split()) > 1:
            raise UsageError("That is not a model's name.", "Give it as the provider spells it.")
        return prefix + typed.removeprefix(prefix)

    name = interview.value("The model's name", default, parse)
    return switched(interview.settings.model, name, url)


def _required_url(typed: str) -> str:
    if url := values.url(typed):
        return url
    raise UsageError("It needs an address.", "Give one such as http://localhost:8080/v1.")


def _served(url: str) -> list[str]:
    """Nothing if the server is down, which the test then explains."""
    try:
        reply = httpx.get(f"{url}/models", timeout=3, trust_env=False)
        return [each.id for each in msgspec.json.decode(reply.content, type=_Listing).data]
    except (httpx.HTTPError, msgspec.DecodeError):
        return []


def _ask_key(interview: Interview, model: Model) -> None:
    home = interview.home
    try:
        keys.drop_foreign_key(model, home)
        if keys.stored_key(model, home):
            enter = "keeps the stored one"
        else:
            enter = "uses the one in the environment" if keys.key_in_environment(model) else "none"
        if key := interview.secret(f"API key (Enter: {enter})"):
            keys.store_key(model, home, key)
            interview.say(f"Stored in {secret_store(home)}.")
    except OpenBrainError as error:
        interview.say(f"Failed: {error}")


def _ask_details(interview: Interview) -> None:
    language = interview.settings.language or "any"
    interview.save(language=interview.value("Write in which language?", language, values.language))
    for section, field, question, unset, parse in (
        ("model", "context_tokens", "Context size, in tokens", "", values.tokens(4096)),
        ("model", "output_tokens", "Most tokens in one reply", "", values.tokens(256)),
        ("model", "reasoning_effort", "Reasoning effort", "default", values.effort),
        ("model", "input_price", "Dollars per million tokens sent", "none", values.money),
        ("model", "output_price", "Dollars per million tokens received", "none", values.money),
        ("limits", "monthly_spend", "Most dollars in a month", "none", values.money),
        ("limits", "run_tokens", "Most tokens in one run", "", values.tokens(1)),
    ):
        old = getattr(getattr(interview.settings, section), field)
        new = interview.value(question, unset if old is None else old, parse)
        interview.change(section, **{field: new})


def _works(interview: Interview) -> bool:
    test = partial(require_able_model, interview.settings.model, interview.home)
    return interview.attempt("Testing the model on a sample mail", test)
