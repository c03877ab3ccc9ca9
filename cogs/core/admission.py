"""Decides who is let in: the one check that every command, control, form, typed message and edit passes first.

Each declares an `Admission` where it is defined. What only a host, an admin or a thing's owner may do is asked
afterwards, of `bot/engine/permissions.py`.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.stage import Notice, NoticeKind
from bot.engine.party import membership
from bot.engine.permissions import require_channel, require_may_play, require_served
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.core.private_threads import enter_thread

AnyCommand = app_commands.Command[Any, ..., Any] | app_commands.ContextMenu | app_commands.Group
CommandT = TypeVar("CommandT", bound=AnyCommand)


class Where(Enum):
    """On which servers, and in which channels, something may be used."""

    PLAY_CHANNELS = auto()  # those that `/admin` allows; at a table, it takes a role that may play too
    ANY_CHANNEL = auto()  # of a server that the operator serves: for what is not play, such as winding up
    ANY_SERVER = auto()  # such as finding out what is held about oneself, and having it erased


class Seat(Enum):
    """What place at the table a person needs."""

    NONE = auto()
    NOT_REMOVED = auto()  # an onlooker will do, but not someone whom the host has removed
    PLAYER = auto()  # in the party, or free to join it
    PLAYER_OR_HOST = auto()  # the same, or the host or an admin, who need not play


class CountsAs(Enum):
    """What something counts as for the rate limit."""

    NOTHING = auto()
    MOVE = auto()  # never refused: too many are kept, and answered later
    REQUEST = auto()  # it can have a model called at once, so too many are refused
    CHANGE = auto()  # its words go into the prompt, so too many are refused


class Branches(Enum):
    """The states of its branch in which a control still works. A paused branch counts as played."""

    PLAYED_HERE = auto()
    PLAYED_OR_ENDED_HERE = auto()
    PLAYED_ANYWHERE = auto()  # such as the settings that `/admin` opens from any channel
    ANY = auto()


class PrivateThread(Enum):
    """What is done about a private thread that the bot is not in, where commands reach it but no message does."""

    IGNORE = auto()
    TRY_TO_JOIN = auto()
    MUST_JOIN = auto()  # it is no use unless the bot can read and post there


@dataclass(frozen=True, slots=True, kw_only=True)
class Admission:
    """Who may use a command, a control or a kind of message. By default: who may play here, and onlookers."""

    where: Where = Where.PLAY_CHANNELS
    seat: Seat = Seat.NONE
    counts_as: CountsAs = CountsAs.NOTHING
    free_while_paused: bool = False  # then it needs no seat, and counts as nothing
    branches: Branches = Branches.PLAYED_HERE
    private_thread: PrivateThread = PrivateThread.IGNORE


DEFAULT = Admission()
ON_ANY_SERVER = Admission(where=Where.ANY_SERVER)
IN_ANY_CHANNEL = Admission(where=Where.ANY_CHANNEL)
READING = Admission(branches=Branches.PLAYED_OR_ENDED_HERE)
MOVE = Admission(seat=Seat.PLAYER, counts_as=CountsAs.MOVE, free_while_paused=True)
TYPED_MOVE = Admission(seat=Seat.PLAYER, counts_as=CountsAs.MOVE)  # whether its player or a proxy posts it
REQUEST = Admission(seat=Seat.PLAYER_OR_HOST, counts_as=CountsAs.REQUEST)


def admits(admission: Admission) -> Callable[[CommandT], CommandT]:
    """Declare who may use a command, a message menu or a whole group. It goes above discord.py's decorators."""

    def declare(command: CommandT) -> CommandT:
        command.extras[Admission] = admission
        return command

    return declare


def admission_of(command: AnyCommand | None) -> Admission:
    """Find what a command declares, or else its group, or else the default."""
    if command is None:
        return DEFAULT
    return command.extras.get(Admission) or admission_of(getattr(command, "parent", None))


@dataclass(frozen=True, slots=True)
class Attempt:
    """Someone's try at something, whichever kind of event brought it."""

    house: House
    server: Server
    table: Table | None
    places: Collection[str]  # see `places_of`
    person: Person | None  # None while it is not known whose it is, as with a proxy's post
    at: float


async def admit_interaction(
    interaction: Interaction, admission: Admission, table: Table | None = None
) -> None:
    """Let in a command, its autocomplete or a control, or raise. `table` is by default the channel's."""
    if admission.where is Where.ANY_SERVER:
        return
    game = interaction.client.game
    server = await game.server(str(interaction.guild_id))
    table = table or server.table_at(str(interaction.channel_id))
    places, person = places_of(interaction.channel), person_of(interaction.user)
    attempt = Attempt(game.house, server, table, places, person, game.house.clock())
    if interaction.type is discord.InteractionType.autocomplete:
        await enforce(Admission(where=admission.where), attempt)  # it only reads, and comes with every key
        return
    await enforce(admission, attempt)
    if admission.private_thread is not PrivateThread.IGNORE:
        await enter_thread(interaction, is_needed=admission.private_thread is PrivateThread.MUST_JOIN)


async def admit_control(interaction: Interaction, admission: Admission, branch_id: int) -> Table:
    """Let in a button, select or form that was made for a branch, and return that branch's table, or raise."""
    table = (await interaction.client.game.server(str(interaction.guild_id))).tables.get(branch_id)
    if table is None:
        await admit_interaction(interaction, IN_ANY_CHANNEL)
        raise LongtaleError("That campaign has been deleted.")
    await admit_interaction(interaction, admission, table)
    _require_branch(admission.branches, table, str(interaction.channel_id))
    return table


async def admit_message(
    table: Table, message: discord.Message, admission: Admission, person: Person | None = None
) -> None:
    """Let in a typed, proxied or edited message as that person's, or raise. With nobody, only its place is checked."""
    places, at = places_of(message.channel), message.created_at.timestamp()
    await enforce(admission, Attempt(table.house, table.server, table, places, person, at))


async def enforce(admission: Admission, attempt: Attempt) -> None:
    """Check the server, the channel, the role, the seat and the rate limit, in that order. Raises at the first."""
    server, table, person = attempt.server, attempt.table, attempt.person
    if admission.where is not Where.ANY_SERVER:
        require_served(server.id, attempt.house.policy)
    if admission.where is Where.PLAY_CHANNELS:
        require_channel(server.rules, attempt.places)
    if table is None or person is None:
        return
    if admission.where is Where.PLAY_CHANNELS:
        require_may_play(person, server.rules, table.campaign)
    if table.branch.status is Status.PLAYING or not admission.free_while_paused:
        await _require_seat(admission.seat, table, person)
        await _count(admission.counts_as, table, person, attempt.at)


def is_played_in(table: Table, channel: object) -> bool:
    """Whether play is allowed in a channel. An admin may have taken it off the list since the campaign began."""
    return table.server.rules.allows(places_of(channel))


def places_of(channel: object) -> set[str]:
    """List the ids by which an admin can allow a channel: its own, that of a thread's parent, and their category's."""
    parent = getattr(channel, "parent", None) or channel
    ids = [getattr(channel, "id", None), getattr(channel, "parent_id", None)]
    if not isinstance(parent, discord.Thread):  # whose category is known only through its parent
        ids.append(getattr(parent, "category_id", None))
    return {str(each) for each in ids if each}


async def _require_seat(seat: Seat, table: Table, person: Person) -> None:
    if seat is Seat.NOT_REMOVED:
        await membership.require_not_removed(table, person.id)
    elif seat is not Seat.NONE:
        require = membership.admit if seat is Seat.PLAYER else membership.admit_to_edit
        async with table.db.read() as sql:
            await require(table, sql, person)


async def _count(counts_as: CountsAs, table: Table, person: Person, at: float) -> None:
    """A move counts from when it was made, since it may be read long afterwards. Under a human GM it is free."""
    limiter, who = table.house.rate_limiter, (table.server.id, person.id)
    if counts_as is CountsAs.REQUEST:
        limiter.request(*who, table.house.clock())
    elif counts_as is CountsAs.CHANGE:
        limiter.change(*who, table.house.clock())
    elif counts_as is CountsAs.MOVE and not table.options.human_gm and (slowed := limiter.move(*who, at)):
        await table.stage.tell(Notice(NoticeKind.INFO, f"🐢 {person.name}, {slowed}"))


def _require_branch(branches: Branches, table: Table, channel_id: str) -> None:
    if branches is Branches.ANY:
        return
    branch = table.branch
    is_elsewhere = branch.channel_id != channel_id and branches is not Branches.PLAYED_ANYWHERE
    if is_elsewhere or branch.status is Status.SHELVED:
        raise LongtaleError(
            "That is from a branch that is no longer being played here. Open it again for the one that is."
        )
    if branch.status is Status.ENDED and branches is not Branches.PLAYED_OR_ENDED_HERE:
        raise LongtaleError("That campaign has ended. Its host can reopen it with `/campaign resume`.")
