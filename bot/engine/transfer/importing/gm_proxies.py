"""Gives a GM the posts that they made through a proxy, in a history that does not say who wrote them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.words import fold
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.chat_to_turns import Said

_ALL = re.compile(r"all(?:,? (?:but|except):? (.+))?", re.IGNORECASE)
_MOST_LISTED = 20


def given_to_gm(messages: Sequence[Said], gm_id: str, named: str | None) -> list[Said]:
    """Make the GM the author of the proxied posts that are `named`: `Wren, Hag`, `all`, `all but Mira` or `none`.

    Refused if there are proxied posts and nothing is said of them, or if a name has none.
    """
    names = [name for name, _ in Counter(each.name for each in messages if each.by_proxy).most_common()]
    wanted = one_line(named or "")
    if names and not wanted:
        raise LongtaleError(
            "Discord does not say who posted as {known}. Use `/campaign adopt` again, with the GM's characters in "
            "its option gm_proxies: their names with commas between, or “all but” and the players', or “none”.",
            known=_listed(names),
        )
    if not names or wanted.casefold() == "none":
        return list(messages)
    if everyone := _ALL.fullmatch(wanted):
        theirs = set(names) - _meant(everyone[1] or "", names)
    else:
        theirs = _meant(wanted, names)
    return [
        replace(each, author_id=gm_id) if each.by_proxy and each.name in theirs else each for each in messages
    ]


def _meant(listed: str, names: Sequence[str]) -> set[str]:
    """A name's first words will do, since a proxy's often goes on with pronouns or a tag."""
    meant = set()
    for typed in filter(fold, map(str.strip, listed.split(","))):
        whole = {name for name in names if fold(name) == fold(typed)}
        begun = {name for name in names if re.match(rf"{re.escape(fold(typed))}(?!\w)", fold(name))}
        if not (whole or begun):
            raise LongtaleError(
                "Nobody posted through a proxy as {name}. There are: {known}.",
                name=clip(typed, 80),
                known=_listed(names),
            )
        meant |= whole or begun
    return meant


def _listed(names: Sequence[str]) -> Listed:
    more = ["…"] * (len(names) > _MOST_LISTED)
    return Listed([*(clip(name, 32) for name in names[:_MOST_LISTED]), *more], "unit-short")
