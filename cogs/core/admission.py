"""What every command, control and typed move passes first: the server, the channel, the role and the pace."""

import discord

from bot.domain.campaign import Status
from bot.domain.people import Person
from bot.domain.stage import Notice, NoticeKind
from bot.engine.party import membership
from bot.engine.permissions import require_channel, require_may_play, require_served
from bot.engine.table.table import Table
from cogs.core.client import Interaction, person_of

# Commands are named with their slash, and controls without.
# A person can always find out what is held about them, and have it erased.
_ON_ANY_SERVER = {"/help", "privacy", "erase_ask", "erase", "erase_cancel", "/operator", "operator_erase"}
# These are not play. They check standing for themselves, and let a host wind up where play is no longer allowed.
_IN_ANY_CHANNEL = {
    "/admin", "/usage", "/safety",
    "/campaign settings", "/campaign status", "/campaign end", "/campaign export", "/campaign delete",
    "setting_pick", "setting_choose", "setting_type", "delete_campaign", "cancel", "agree_to_host",
    "safety_pause", "safety_topic", "safety_save",
}  # fmt: skip
# These can have a model called at once, so an onlooker's are refused, and so are too many.
# Moves are kept, and answered later.
_REQUESTS = {
    "/gm", "/recall", "/redo", "/whisper",
    "recall", "redo", "try_again", "whisper_again", "catch_up", "draft_character", "rewrite_chapter",
    "agree",
}  # fmt: skip
_MOVES = {"/act", "/roll", "roll_check", "begin", "go_on", "round_go_on"}


async def admit(interaction: Interaction, name: str, table: Table | None = None) -> None:
    """Raises unless the person may go on to the command's or the control's own checks."""
    game, server_id = interaction.client.game, str(interaction.guild_id)
    names = {name, name.partition(" ")[0]}
    if names & _ON_ANY_SERVER:
        return
    require_served(server_id, game.house.terms)
    if name == "safety_save" and table:
        # Any onlooker may keep a topic out, but its words go into the prompt.
        await membership.require_not_removed(table, str(interaction.user.id))
        game.house.floodgate.change(server_id, str(interaction.user.id), game.house.clock())
    # A control that is no table's is an admin's.
    if names & _IN_ANY_CHANNEL or not (table or name.startswith("/")):
        return
    server = await game.server(server_id)
    person, rules = person_of(interaction.user), server.rules
    table = table or server.table_at(str(interaction.channel_id))
    require_channel(rules, places_of(interaction.channel))
    if table is None:
        return
    require_may_play(person, rules, table.campaign)
    if interaction.type is discord.InteractionType.autocomplete:
        return
    if names & _REQUESTS:
        if name != "/whisper":  # which someone who has left may use to reread theirs
            async with table.db.read() as sql:
                await membership.admit_to_edit(table, sql, person)
        _count_request(table, person)
    if names & _MOVES and table.branch.status is Status.PLAYING:
        await admit_move(table, person, table.house.clock())


def is_played_in(table: Table, channel: object) -> bool:
    """An admin may have taken the channel off the list since the campaign began."""
    return table.server.rules.allows(places_of(channel))


async def admit_question(table: Table, person: Person) -> None:
    """For one that is typed to the GM."""
    await _require_seat(table, person)
    _count_request(table, person)


async def admit_move(table: Table, person: Person, at: float) -> None:
    """For one that is typed, before it is submitted. An onlooker's chat is refused, and so is no flood."""
    await _require_seat(table, person)
    if slowed := table.house.floodgate.move(table.server.id, person.id, at):
        await table.stage.tell(Notice(NoticeKind.INFO, f"🐢 {person.name}, {slowed}"))


async def _require_seat(table: Table, person: Person) -> None:
    async with table.db.read() as sql:
        await membership.admit(table, sql, person)


def _count_request(table: Table, person: Person) -> None:
    table.house.floodgate.request(table.server.id, person.id, table.house.clock())


def places_of(channel: object) -> set[str]:
    """A channel, the one that a thread is in, and their category."""
    parent = getattr(channel, "parent", None) or channel
    ids = [getattr(channel, "id", None), getattr(channel, "parent_id", None)]
    if not isinstance(parent, discord.Thread):  # whose category is known only through its parent
        ids.append(getattr(parent, "category_id", None))
    return {str(each) for each in ids if each}
