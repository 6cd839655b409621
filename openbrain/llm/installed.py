"""Running an installed coding agent once, in an empty folder."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from openbrain.config.presets import AGENTS
from openbrain.llm.provider import Message, ModelDown, ModelFailed
from openbrain.text.clean import shorten
from openbrain.text.redact import redact

GRACE_SECONDS = 5


class AgentProgram:
    def __init__(self, name: str, environment: Mapping[str, str]) -> None:
        self._command, self.title, _ = AGENTS[name.partition(":")[0]]
        self._environment = environment
        path = shutil.which(self._command)
        if path is None:
            raise ModelDown(
                f"The model is {name}, but there is no `{self._command}` on PATH.",
                f"Install {self.title} and run `openbrain schedule set`, or choose another model.",
            )
        self._path = Path(path).absolute()

    def run(
        self, arguments: Sequence[str], seconds: float, stdin: str = ""
    ) -> subprocess.CompletedProcess[str]:
        with TemporaryDirectory(prefix="openbrain-", ignore_cleanup_errors=True) as empty:
            try:
                process = subprocess.Popen(
                    [self._path, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=empty,
                    env={**os.environ, **self._environment},
                    encoding="utf-8",
                    errors="replace",
                )
            except OSError as error:
                raise self.down(str(error)) from None
            with process:
                try:
                    out, err = process.communicate(stdin, seconds)
                except subprocess.TimeoutExpired:
                    raise ModelFailed(f"{self.title} did not answer in time.") from None
                finally:
                    _stop(process)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def down(self, said: str) -> ModelDown:
        return ModelDown(
            f"{self.title} failed: {_brief(said) or 'it gave no answer'}.",
            f"Start `{self._command}` yourself, and check its sign-in and its usage limit.",
        )

    def refusal(self, reason: str) -> ModelDown:
        return ModelDown(
            f"{self.title} is refused as the model, because it would read strangers' text and its "
            f"tools cannot be turned off: {_brief(reason)}.",
            "Update it and OpenBrain, or choose another model with `openbrain init`.",
        )


def instructions(messages: Sequence[Message]) -> str:
    return "\n\n".join(text for role, text in messages if role == "system")


def transcript(messages: Sequence[Message]) -> str:
    """An agent takes one prompt. The tag in front keeps it from being read as a `/command`."""
    return "\n".join(f"<{role}>\n{text}\n</{role}>" for role, text in messages if role != "system")


@contextmanager
def files(**texts: str) -> Iterator[dict[str, str]]:
    """The path of a private file for each text. Anybody on the machine can read an argument."""
    with TemporaryDirectory(prefix="openbrain-", ignore_cleanup_errors=True) as folder:
        for name, text in texts.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        yield {name: str(Path(folder, name)) for name in texts}


def _stop(process: subprocess.Popen[str]) -> None:
    """Gently first, since a launcher script passes that signal on to the real program."""
    process.terminate()
    try:
        process.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()


def _brief(text: str) -> str:
    return shorten(redact(text), 300).rstrip(".")
