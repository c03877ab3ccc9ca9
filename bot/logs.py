"""The operator's log. It holds ids, never story text or keys."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import structlog
from structlog.typing import EventDict

PROBLEMS = {"warning": 0, "error": 0}  # how many have been logged, for the metrics
_is_muted = ContextVar("is_muted", default=False)


def start_logging(level: str) -> None:
    """Send the log to standard error at this level, and libraries' logs only from warnings up."""
    # At their lower levels, libraries log whole messages and requests.
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s [%(levelname)s] %(name)s: %(message)s")
    structlog.configure(
        processors=[
            _drop_if_muted,
            structlog.processors.add_log_level,
            _count,
            structlog.processors.TimeStamper(fmt="iso"),
            # The default formatter prints local variables.
            structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


@contextmanager
def muted() -> Iterator[None]:
    """Log nothing from this task, for a check that prints its own findings."""
    before = _is_muted.set(True)
    try:
        yield
    finally:
        _is_muted.reset(before)


def _drop_if_muted(_: object, __: str, event: EventDict) -> EventDict:
    if _is_muted.get():
        raise structlog.DropEvent
    return event


def _count(_: object, __: str, event: EventDict) -> EventDict:
    if event["level"] in PROBLEMS:
        PROBLEMS[event["level"]] += 1
    return event
