"""Tells moves from the rest of what is said in a channel."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

_COMMAND = re.compile(r"!\w|pk[;!]|tul!|/[a-z]+(\s|$)", re.IGNORECASE)
# Prose can begin with these too: "...I wait", "?Who", "$5", "-No", "~sighs~". So the rest must be unlike it.
_DICE_COMMAND = re.compile(
    r"(?:[?.$%&;=+^,>~\\-]{1,2}|[a-z]{1,3}[!?.$;])(?:r|roll|[a-z]{1,8}(?= ))? ?\d{0,3}d(?:\d|%|f\b)",
    re.IGNORECASE,
)
_WORD_COMMAND = re.compile(r"(?:([$%&;=+^])\1?|\?|(?:[a-z]|[b-df-gj-lnp-tv-z]{2,3})!)[a-z][a-z0-9]*(?:\s|$)")
_DOT_COMMAND = re.compile(r"[.,][a-z][a-z0-9]*(?: \S+){0,2}")
_PROSE_ENDS = tuple(".!?…*_”")
_LINK = re.compile(r"[<|]*https?://\S+", re.IGNORECASE)
_ASIDE = re.compile(r"\(\(|（（|//|[(\[]?ooc\s*[:：\])]", re.IGNORECASE)
# A bare "((ooc))" is no aside, but a label on the whole post.
_CLOSED_ASIDE = re.compile(
    r"(?:\(\(|（（)(?!ooc\)\))(?:(?!\(\(|（（).)*?[)）]{2,}|\(ooc ?[:：][^()]*\)|\[ooc ?[:：][^\[\]]*\]",
    re.IGNORECASE | re.DOTALL,
)
_CUT = "\0"  # stands where an aside was
_DRESSED_CUT = re.compile(rf"(?<![^\s{_CUT}])([*_~|`]{{1,3}}){_CUT}\1")
_ASIDE_LINE = re.compile(r"[ \t]*(?://|ooc\s*:)", re.IGNORECASE)
_CHOICE = re.compile(r"\d{1,3}|[yncp]", re.IGNORECASE)
_REPLY = re.compile(r"(yes|no|cancel|next|prev|confirm)[.!]?", re.IGNORECASE)
_DRESSING = "*_~|`> \t\n"
_PROMPT_SECONDS = 120


def is_command(text: str) -> bool:
    """Whether it is meant for another bot."""
    text = text.strip()
    if _COMMAND.match(text) or _DICE_COMMAND.match(text):
        return True
    return bool(_WORD_COMMAND.match(text) or _DOT_COMMAND.fullmatch(text)) and not text.endswith(_PROSE_ENDS)


def is_link(text: str) -> bool:
    """Whether it is links and nothing else, as a GIF from Discord's picker is."""
    words = text.split()
    return bool(words) and all(map(_LINK.fullmatch, words))


def is_aside(text: str) -> bool:
    """Whether all of it is out of character."""
    return bool(text.strip()) and not _less_asides(text)


def _less_asides(text: str) -> str:
    inner = _CLOSED_ASIDE.sub(_CUT, text.replace(_CUT, ""))
    marked = _CLOSED_ASIDE.sub(_CUT, inner)  # one may have been within another
    lines = [_mended(line) for line in _DRESSED_CUT.sub(_CUT, marked).split("\n")]
    rest = "\n".join(line for line in lines if line is not None).strip()
    bare = rest.removeprefix("-#").strip(_DRESSING)
    if _ASIDE.match(bare) or _wholly_in_parentheses(bare.rstrip(".!?")):
        return ""
    return "\n".join(line for line in rest.split("\n") if not _ASIDE_LINE.match(line)).strip()


def _mended(line: str) -> str | None:
    """A line with its asides taken out, or None if no word is left of it."""
    if _CUT not in line:
        return line
    # The space before an aside goes with it, unless two words would meet.
    parts = pairwise([*line.split(_CUT), None])
    mended = "".join(
        part if after is None or after[:1].isalnum() else part.rstrip(" \t") for part, after in parts if part
    )
    return mended.strip() if any(map(str.isalnum, mended)) else None


def _wholly_in_parentheses(text: str) -> bool:
    if not (text.startswith(("(", "（")) and text.endswith((")", "）"))):
        return False
    depth = 0
    for character in text:
        if character in "(（":
            depth += 1
        elif character in ")）":
            depth -= 1
        elif depth == 0 and not character.isspace():
            return False
    return True


def in_character(text: str) -> str:
    """What of a post belongs to the story, which may be nothing."""
    rest = _less_asides(text)
    return "" if is_command(rest) or is_link(rest) else rest


@dataclass(slots=True)
class Overheard:
    """Enough of a channel's recent talk to know whether a bare "2" or "yes" is meant for another bot."""

    _commands: dict[str, float] = field(default_factory=dict)
    _other_bot_at: float | None = None  # unless the GM has spoken since

    def gm_spoke(self) -> None:
        """Note that the GM has had the last word."""
        self._other_bot_at = None

    def other_bot_spoke(self, at: float) -> None:
        """Note that another bot has, which may have asked a question."""
        self._other_bot_at = at

    def commander(self, at: float) -> str | None:
        """Who has just given another bot a command, if anyone has."""
        latest = max(self._commands, key=self._commands.__getitem__, default=None)
        return latest if latest and at - self._commands[latest] <= _PROMPT_SECONDS else None

    def sift(self, player_id: str, text: str, at: float) -> str:
        """The move in a player's post, or nothing."""
        commanded_at = self._commands.pop(player_id, None)
        if is_command(_less_asides(text)):
            self._commands[player_id] = at
            return ""
        commanded, prompted = (
            then is not None and at - then <= _PROMPT_SECONDS for then in (commanded_at, self._other_bot_at)
        )
        bare = text.strip()
        # A whole word could as well answer the GM, so it takes another bot having had the last word.
        if (_CHOICE.fullmatch(bare) and (commanded or prompted)) or (_REPLY.fullmatch(bare) and prompted):
            if commanded:
                self._commands[player_id] = at
            return ""
        return in_character(text)
