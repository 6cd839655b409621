"""`logs/openbrain.log`: the tracebacks behind a run's errors, bounded and without secrets."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from logging.handlers import RotatingFileHandler

from openbrain.config.home import Home
from openbrain.text.redact import redact

logging.getLogger("openbrain.run").addHandler(logging.NullHandler())  # never on the terminal


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


@contextmanager
def logging_to(home: Home) -> Iterator[None]:
    home.logs.mkdir(exist_ok=True)
    file = home.logs / "openbrain.log"
    handler = RotatingFileHandler(
        file, maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(_Redacting("%(asctime)s %(message)s"))
    logger = logging.getLogger("openbrain.run")
    with closing(handler):
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
