"""Makes turns of what was said in a chat or a channel."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.story import MoveKind, Post
from bot.engine.human_gm.bot_rolls import UNKNOWN_ROLLER
from bot.engine.human_gm.gm_posts import narration_of
from bot.engine.party.move_filter import Overheard, in_character, is_command, is_link
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.turns import PastMove, PastTurn

# A turn goes into a prompt whole, so a long run of posts by one side becomes several.
TURN_CHARACTERS = 6000
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
# Dice, a command, a mention or a link: a line with one is a bot's bookkeeping.
_MECHANICS = re.compile(
    r"\b\d{0,3}d\d|`|<[@#]|https?://|\broll(?:ed|s)?\b\W{0,5}(?:an? )?\W{0,3}\d", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Said:
    """One message of an imported chat or channel."""

    author_id: str
    name: str
    text: str
    at: float | None = None
    by_bot: bool = False
    post: Post | None = None
    has_files: bool = False
    handle: str = ""  # the username, where `name` is a nickname
    is_answer: bool = False  # to a slash command
    by_proxy: bool = False  # then `name` is the character's
    is_roll: bool = (
        False  # another bot's, which is kept. `author_id` is then whose it is, if the message says
    )


def turns_of(story: Iterable[tuple[Said, bool]], *, a_post_each: bool = False) -> list[PastTurn]:
    """Group messages into turns.

    Players' posts and then the GM's are one turn. Each post comes with whether it is the GM's.
    With `a_post_each`, no turn has two of the GM's, as at a table where a human GM has the seat.
    """
    groups: list[tuple[list[Said], list[Said]]] = []
    size = 0
    for said, by_gm in story:
        answered = bool(groups and groups[-1][1])
        full = size + len(said.text) > TURN_CHARACTERS
        if not groups or (answered and (full or a_post_each or not by_gm)) or (full and not by_gm):
            groups.append(([], []))
            size = 0
        groups[-1][by_gm].append(said)
        size += len(said.text)
    return [
        PastTurn(
            number,
            tuple(map(_move, moves)),
            "\n\n".join(each.text for each in told),
            (told or moves)[-1].at,
            tuple(each.post for each in told if each.post),
        )
        for number, (moves, told) in enumerate(groups, start=1)
    ]


def _move(said: Said) -> PastMove:
    kind = MoveKind.ROLL if said.is_roll else MoveKind.SAY
    return PastMove(said.name, said.text, said.author_id, said.at, said.post, kind)


def channel_bundle(messages: Sequence[Said], gms: Collection[str], *, a_post_each: bool = False) -> Bundle:
    """Make turns of a channel's messages, less all that would not have been a move at a live table.

    `gms` are author ids.
    """
    bundle = Bundle("Discord channel", messages=len(messages))
    overheard = Overheard()
    story: list[tuple[Said, bool]] = []
    for said in messages:
        by_gm, at = said.author_id in gms, said.at or 0
        if said.has_files and not said.by_bot:
            bundle.leave_out("Pictures and attachments")
        if said.is_roll:
            roller = said.author_id or overheard.commander(at) or UNKNOWN_ROLLER
            story.append((replace(said, author_id=roller), False))
        elif said.by_bot and not by_gm:
            overheard.other_bot_spoke(at)
            bundle.leave_out("Other bots' messages")
        elif text := overheard.sift(said.author_id, said.text, at):
            if by_gm and (a_post_each or said.by_proxy):
                text = narration_of(text, said.name * said.by_proxy)
            story.append((replace(said, text=text), by_gm))
            if by_gm:
                overheard.gm_spoke()
        else:
            bundle.leave_out(_why_not(said.text))
    if not any(by_gm for _, by_gm in story):
        raise LongtaleError("That GM told none of the story in those messages. Check who it was.")
    bundle.turns = turns_of(story, a_post_each=a_post_each)
    return bundle


def find_gm(messages: Sequence[Said], named: str | None) -> Said:
    """Find a message of the GM: the author with that id or name, or if none is given, who wrote the most story."""
    authors = {said.author_id: said for said in messages}
    written = _story_written(messages)
    wanted = one_line(named or "").casefold()
    spellings = {wanted, wanted.strip("<@!>")}  # Discord turns @name into <@id>
    ranked = [authors[author] for author, _ in written.most_common()]
    for each in ranked:
        names = (each.name, each.handle, each.author_id.rpartition(":")[2])
        if not wanted or spellings & {name.casefold() for name in names if name}:
            return each
    known = Listed((clip(each.name, 40) for each in ranked[:20]), "unit-short")
    raise LongtaleError(
        "Nobody in that file is called {named}. There are: {known}.", named=one_line(named or ""), known=known
    )


def _story_written(messages: Sequence[Said]) -> Counter[str]:
    """Characters by author. A bot's count only if they are prose, and answer no command."""
    written, overheard = Counter[str](), Overheard()
    commanded, answerer = False, ""
    for said in messages:
        author, at = said.author_id, said.at or 0
        if said.by_bot:
            overheard.other_bot_spoke(at)
            # The first bot to speak answers, in any number of messages. A second may be narrating the result.
            answerer = answerer or (author if commanded and not said.is_answer else "")
            written[author] += 0 if said.is_answer or author == answerer else _prose_length(said.text)
        else:
            text = in_character(said.text)
            is_choice = not overheard.sift(author, said.text, at) and bool(text)
            commanded, answerer = is_command(said.text) or is_choice, ""
            written[author] += len(text)
    return written


def _prose_length(text: str) -> int:
    lines = _CODE_BLOCK.sub("", in_character(text)).split("\n")
    return sum(len(line) for line in lines if not _MECHANICS.search(line))


def _why_not(text: str) -> str:
    if not text.strip():
        return "Messages with no text"
    if is_link(text):
        return "Messages of nothing but links"
    return (
        "Commands and answers to other bots"
        if is_command(text) or in_character(text)
        else "Out-of-character talk"
    )
