"""The ways that people write a current number with its maximum, each turned into `9/12`."""

import re

_NOW, _MAX = r"\b(?:cur(?:r|rent)?|now)\b\.?", r"\b(?:max(?:imum)?|total)\b\.?"
_COUNT, _MOST = r"(?P<count>[0-9]{1,9})\b", r"(?P<most>[0-9]{1,9})\b"
_IS = " ?[:=]? ?"
_THEN = r"(?: ?[,;/|] ?| ?(?P<open>\()| )"
_END = r"(?(open)\))(?! ?[\w/])"
_FORMS = [
    re.compile(form, re.I)
    for form in (
        rf"{_MAX}{_IS}{_MOST}{_THEN}{_NOW}{_IS}{_COUNT}(?(open)\))",
        rf"{_NOW}{_IS}{_COUNT}{_THEN}{_MAX}{_IS}{_MOST}(?(open)\))",
        rf"(?<![\w/,.+-]){_MOST} ?\(?{_MAX}\)?{_THEN}{_COUNT} ?\(?{_NOW}\)?",
        rf"(?<![\w/,.+-]){_COUNT}(?: {_NOW}| \({_NOW}\))?{_THEN}{_MOST} (?:{_MAX}|\({_MAX}\)){_END}",
        rf"(?<![\w/,.+-]){_COUNT} ?/ ?{_MAX}{_IS}{_MOST}",
    )
]
_TURNED = re.compile(rf"\(?{_MAX} ?/ ?{_NOW}\)?(?P<between>[^0-9]{{0,30}}){_MOST} ?/ ?{_COUNT}", re.I)
_HEADING = re.compile(rf"\(?{_NOW} ?/ ?{_MAX}\)?(?=[^0-9]{{0,30}}[0-9]{{1,9}} ?/)", re.I)


def as_fractions(line: str) -> str:
    """Rewrite each current number and its maximum as a fraction.

    `HP Max 12 Current 9`, `HP 9 (12 max)` and `Current/Max HP 9/12` all come out as `HP 9/12`.
    """
    even = _HEADING.sub("", _TURNED.sub(r"\g<between>\g<count>/\g<most>", line))
    for form in _FORMS:
        even = form.sub(r"\g<count>/\g<most>", even)
    return line if even == line else " ".join(even.split())
