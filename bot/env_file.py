"""Finds the lines of `.env` that would be skipped or misread. No message repeats a value: it may be a key."""

import logging
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from bot.domain.errors import SetupError

_PREFIX = "LONGTALE_"
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_SWALLOWED = re.compile(r"[\r\n][^\S\r\n]*(#|\w+\s*=)")
_ESCAPED = re.compile(r"""=\s*"[^"]*\\[abfnrtv]""")


def check_env_file(path: Path, known: Collection[str]) -> dict[str, int]:
    """Check `.env`, and return the line on which each setting gets its value. The error names every faulty line."""
    try:
        with path.open(encoding="utf-8-sig") as stream:
            bindings = list(parse_stream(stream))
    except (FileNotFoundError, IsADirectoryError):
        return {}
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8 text. Save it again with the encoding set to UTF-8.") from None
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None
    lines: dict[str, int] = {}
    problems = []
    for binding in bindings:
        name, line = (binding.key or "").upper(), _line_of(binding)
        if fault := _fault(binding, known, lines):
            problems.append(f"{path} line {line}: {fault}")
        elif binding.value and name in known:
            lines[name] = line
        elif binding.value and name.startswith(_PREFIX):
            logging.getLogger(__name__).warning("%s line %d: %s is not a setting.", path, line, name)
    if problems:
        raise SetupError("\n".join(problems))
    return lines


def _line_of(binding: Binding) -> int:
    """The parser counts the blank lines before a statement as part of it."""
    text = binding.original.string
    return binding.original.line + text[: len(text) - len(text.lstrip())].count("\n")


def _fault(binding: Binding, known: Collection[str], lines: dict[str, int]) -> str | None:
    if binding.key is None and not binding.error:
        return None
    if binding.key is None or binding.value is None or not _NAME.fullmatch(binding.key):
        return "write it as NAME=value on one line, with any quote closed, or start it with # as a comment."
    name = binding.key.upper()
    if _SWALLOWED.search(binding.value) and not _ESCAPED.search(binding.original.string):
        return f"the quote after {name}= is not closed."
    if name not in known:
        meant = get_close_matches(name, known, n=1, cutoff=0.85) if name.startswith(_PREFIX) else []
        return f"{name} is not a setting. Did you mean {meant[0]}?" if meant and binding.value else None
    if _ESCAPED.search(binding.original.string):
        return f"in double quotes a backslash is an escape. Write {name} with single quotes or none."
    if not binding.value and name in lines:
        return f"this empty {name} would cancel the one on line {lines[name]}. Remove one of them."
    return None
