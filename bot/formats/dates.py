"""The dates that chat tools put on messages."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from bot.engine.text import one_line
from bot.engine.transfer.importing.bundle import Bundle

_HUMANISED = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s")
_YEAR_3000 = 32_503_680_000
_DATES: tuple[Callable[[str], datetime], ...] = (
    lambda text: datetime.fromtimestamp(float(text) / (1000 if float(text) > _YEAR_3000 else 1), UTC),
    datetime.fromisoformat,
    lambda text: datetime.strptime(text.replace(" ", ""), "%B%d,%Y%I:%M%p"),
    lambda text: datetime.strptime(text, "%Y-%m-%d %H:%M:%S"),
)


def moment(written: Any, bundle: Bundle) -> float | None:
    """Read a date as seconds since 1970.

    One with no zone is taken as UTC, and one such as 3/1/2025 is not guessed at.
    """
    if written is None:
        return None
    text = _HUMANISED.sub(r"\1-\2-\3 \4:\5:\6|", one_line(str(written))[:60]).partition("|")[0]
    for read in _DATES:
        with suppress(ValueError, OverflowError, OSError):
            then = read(text)
            if 0 < (seconds := then.replace(tzinfo=then.tzinfo or UTC).timestamp()) < _YEAR_3000:
                return seconds
    bundle.leave_out("Dates that could not be read")
    return None
