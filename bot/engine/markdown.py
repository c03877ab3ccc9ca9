"""The Markdown that narration is written in: what is still open where a text is cut."""

import re

_MARK = re.compile(r"\\.|```\w{0,20}|`|\*{1,3}|_{1,3}|~~|\|\|", re.DOTALL)


def close_markup(text: str) -> str:
    """Close the open marks of text that was cut or is still being written, so that a spoiler is never shown open."""
    return close_marks(text, open_marks(text))


def close_marks(text: str, marks: list[str]) -> str:
    """The text with these marks closed. A backslash at its end is not let disarm them."""
    return text + " " * bool(marks and ends_in_escape(text)) + closers(marks)


def ends_in_escape(text: str) -> bool:
    """Whether the last character is a backslash that would act on whatever came next."""
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1


def open_marks(text: str) -> list[str]:
    """The marks still open at the end of the text, outermost first."""
    marks: list[str] = []
    for match in _MARK.finditer(text):
        mark = match[0]
        before, after = (
            text[match.start() - 1 : match.start()] or " ",
            text[match.end() : match.end() + 1] or " ",
        )
        if marks and marks[-1].startswith("`"):
            if mark[:3] == marks[-1][:3]:
                marks.pop()
        elif mark.startswith("\\"):
            continue
        elif mark[0] in "*_":
            if not (mark[0] == "_" and before.isalnum() and after.isalnum()):
                _toggle_emphasis(marks, mark, closes=not before.isspace(), opens=not after.isspace())
        elif mark in marks:
            marks.remove(mark)
        else:
            marks.append(mark)
    return marks


def _toggle_emphasis(marks: list[str], run: str, *, closes: bool, opens: bool) -> None:
    for mark in [run[:2], run[:1]] if len(run) == 3 else [run]:
        if mark in marks:
            if closes:
                marks.remove(mark)
        elif opens:
            marks.append(mark)


def closers(marks: list[str]) -> str:
    """The text that closes these marks, innermost first."""
    return "".join("\n```" if mark.startswith("```") else mark for mark in reversed(marks))
