"""Numbers as people type them into a form."""

import re

from bot.domain.errors import LongtaleError
from bot.domain.words import normalized
from bot.engine.text import clip, one_line

_GROUPED = r"\d{1,3}(?:[,.' ]\d{3}){1,2}"
_COUNT = re.compile(
    rf"(?:(?P<whole>\d{{1,9}}|{_GROUPED})|(?P<k>\d{{1,6}}(?:[.,]\d{{1,2}})?) ?k)(?: ?(?:token|turn)s?)?"
)
_DOLLARS = re.compile(
    r"(?:us ?)?\$? ?(?P<whole>\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2}|(?=[.,]))"
    r"(?:[.,](?P<cents>\d{1,2}))? ?(?:\$|usd|dollars?)?"
)


def _plainly(text: str) -> str:
    return one_line(normalized("NFKC", text)).casefold()


def read_count(text: str) -> int:
    """Read a typed whole number, or refuse it. 16000, 16,000, 16.000 and 16k are all the same."""
    found = _COUNT.fullmatch(_plainly(text))
    if found is None:
        raise LongtaleError(
            "“{text}” is not a whole number. Type one such as 400 or 16,000.", text=clip(one_line(text), 40)
        )
    if found["k"]:
        return round(float(found["k"].replace(",", ".")) * 1000)
    return int(re.sub(r"\D", "", found["whole"]))


def read_dollars(text: str) -> float:
    """Read a typed amount of dollars.

    1.000 is refused: it is one dollar in some countries, and a thousand in others.
    """
    found = _DOLLARS.fullmatch(_plainly(text))
    if found is None:
        raise LongtaleError(
            "“{text}” is not an amount of dollars. Type one such as 5 or 7.50.", text=clip(one_line(text), 40)
        )
    return float(f"{re.sub('[, ]', '', found['whole'])}.{found['cents'] or 0}")


def dollars(usd: float) -> str:
    """Write an amount of dollars. A turn can cost a fraction of a cent, which must not read as nothing."""
    if 0 < usd < 0.1:
        return f"${max(usd, 0.0001):.4f}".removesuffix("0").removesuffix("0")
    return f"${usd:,.2f}"
