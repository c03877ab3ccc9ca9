"""The calendar: story time as minutes since the midnight before day 1, and lengths of time as people write them."""

import re

from bot.domain.errors import LongtaleError
from bot.domain.state import Scene

HOUR, DAY = 60, 24 * 60
LONGEST = 1000 * 365 * DAY
_START = 8 * HOUR
_HOURS = {
    "afternoon": 15, "midnight": 24, "midday": 12, "noon": 12, "dawn": 6, "sunrise": 6, "morning": 8,
    "dusk": 18, "sunset": 18, "evening": 19, "night": 22,
}  # fmt: skip
_UNITS = {
    "m": 1, "min": 1, "minute": 1, "h": HOUR, "hr": HOUR, "hour": HOUR, "d": DAY, "day": DAY,
    "week": 7 * DAY, "fortnight": 14 * DAY, "month": 30 * DAY, "year": 365 * DAY,
}  # fmt: skip
_DAY = re.compile(r"\bday ([0-9]{1,6})\b", re.I)
_CLOCK = re.compile(r"\b([01]?[0-9]|2[0-3])(?::([0-5][0-9]) ?([ap]m)?| ?([ap]m))\b", re.I)
_WHOLE_UNITS = "minute|hour|day|week|fortnight|month|year"
_LENGTH = re.compile(
    rf"\b(?:([0-9]{{1,7}}(?:\.[0-9]+)?) ?({'|'.join(_UNITS)})|(half an?|an?|one) ({_WHOLE_UNITS}))s?\b( and a half)?",
    re.I,
)
_ROUNDS = re.compile(r"\b([0-9]{1,3}|an?|one) (?:round|turn)s?\b", re.I)


def now_in(scene: Scene) -> int:
    """Give a scene's minute. Its time as written counts first, so a correction by hand moves the calendar."""
    return _dated(scene.time) or scene.minutes or _START


def time_label(minute: int) -> str:
    """Write a minute as a scene's time, in the form that `now_in` reads: `Day 2, 18:30`."""
    return f"Day {minute // DAY + 1}, {minute % DAY // HOUR:02}:{minute % HOUR:02}"


def read_moment(text: str, now: int) -> int | None:
    """Read `Day 2, dusk`, `18:30`, `dawn` or `2 hours`, counting from now. None if it is none of those."""
    if dated := _dated(text):
        return dated
    if length := read_minutes(text):
        return now + length
    if (hour := _time_of_day(text)) is None:
        return None
    ahead = (hour - now) % DAY
    return now + (ahead + DAY if "tomorrow" in text.lower() and now % DAY + ahead < DAY else ahead)


def required_moment(text: str, now: int) -> int:
    """Read a moment that is not in the past, or refuse."""
    moment = read_moment(text, now)
    if moment is None or not now <= moment <= LONGEST:
        raise LongtaleError(
            "“{text}” is no time from now on. It is {now}. Give a length, as in `2 hours`, or a moment, as in "
            "`dawn` or `Day 3, 14:00`.",
            text=text[:40],
            now=time_label(now),
        )
    return moment


def read_minutes(text: str) -> int:
    """Read a length of time, such as `1 hour 30 minutes` or `half a day`. 0 if there is none."""
    return round(
        sum(
            (_number(digits or word) + 0.5 * bool(half)) * _UNITS[(unit or whole).lower()]
            for digits, unit, word, whole, half in _LENGTH.findall(text)
        )
    )


def read_rounds(text: str) -> int:
    """Read a number of rounds, such as `3 rounds`. 0 if there is none."""
    found = _ROUNDS.search(text)
    return int(_number(found[1])) if found else 0


def _number(text: str) -> float:
    return float(text) if text[0].isdigit() else 0.5 if text.lower().startswith("half") else 1


def _dated(text: str) -> int | None:
    day = _DAY.search(text)
    if day is None or not int(day[1]):
        return None
    hour = _time_of_day(text[: day.start()] + text[day.end() :])
    return max((int(day[1]) - 1) * DAY + (_START if hour is None else hour), 1)


def _time_of_day(text: str) -> int | None:
    if clock := _CLOCK.search(text):
        half = (clock[3] or clock[4] or "").lower()
        hour = int(clock[1]) % 12 + 12 * (half == "pm") if half else int(clock[1])
        return hour * HOUR + int(clock[2] or 0)
    return next(
        (hour * HOUR for word, hour in _HOURS.items() if re.search(rf"\b(?:to)?{word}\b", text, re.I)), None
    )
