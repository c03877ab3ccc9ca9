"""`/party`: who plays, and for the host, the pace and who may join."""

import discord
from discord import app_commands

from bot.domain.campaign import Pace
from bot.domain.errors import LongtaleError
from bot.domain.party import Presence
from bot.domain.people import Person
from bot.engine.party import hosting, membership
from bot.engine.party.option_labels import DOORS, PACES, ROUND_HOURS, deadline_words
from bot.engine.permissions import may, require, require_host, require_may_play
from bot.engine.table.table import Table
from bot.engine.text import clip
from cogs.campaign import new_host
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import member_on, person_of, table_and_person
from cogs.human_gm.screen_parts import gm_names
from cogs.party.newcomer import greeted_if_late, greeting
from cogs.ui.answers import COLOUR, answer, plain, small, update
from cogs.ui.controls import MAX_CHOICES, Item, Press, control, option, view_of


@app_commands.command(name="party", description="Join, leave or step away. The host sets the pace here")
async def show_party(interaction: Interaction) -> None:
    """Open the party's panel."""
    embed, view = await _panel(*await table_and_person(interaction))
    await answer(interaction, embed=embed, view=view)


@control("party_show")
async def SHOW(press: Press) -> None:
    """Go back to the party's panel."""
    await _done(press)


@control("party_join")
async def JOIN(press: Press) -> None:
    """Join the party, or come back from being away."""
    async with greeted_if_late(press.interaction, press.table):
        await membership.join(press.table, press.person)
        await _done(
            press, f"{plain(press.person.name)} {'is back' if press.argument else 'joins the party'}."
        )


@control("party_away")
async def AWAY(press: Press) -> None:
    """Mark oneself away, or as the host another player."""
    player = await membership.mark_away(press.table, press.person, press.argument or press.person.id)
    await _done(
        press, f"{plain(player.name)} is away. The GM keeps their character safe until their next move."
    )


@control("party_leave")
async def LEAVE(press: Press) -> None:
    """Leave the party."""
    await membership.leave(press.table, press.person)
    await _done(press, f"{plain(press.person.name)} leaves the party.")


@control("party_ping")
async def PING(press: Press) -> None:
    """Turn one's ping at each new round on or off."""
    await membership.toggle_ping(press.table, press.person)
    await _done(press)


@control("party_door")
async def DOOR(press: Press) -> None:
    """Open or close the table to newcomers."""
    closed = press.argument == "close"
    await hosting.set_options(press.table, press.person, closed_table=closed)
    await _done(press, f"{': '.join(DOORS[closed])}.")


@control("party_pace")
async def PACE(press: Press) -> None:
    """Set the pace: live, rounds or manual."""
    pace = Pace(press.chosen[0])
    await hosting.set_options(press.table, press.person, pace=pace)
    await _done(press, f"The pace is now **{PACES[pace][0]}**. {PACES[pace][1]}.")


@control("party_deadline")
async def DEADLINE(press: Press) -> None:
    """Set how long a round stays open."""
    await hosting.set_options(press.table, press.person, round_hours=int(press.chosen[0]))
    await _done(press)


@control("party_add")
async def ADD(press: Press) -> None:
    """Add a member of the server to the party, if they have a role that may play."""
    table = press.table
    require(press.person, table.campaign, "add a player")
    newcomer = await _member(press, press.chosen[0])
    try:
        require_may_play(newcomer, table.server.rules, table.campaign)
    except LongtaleError:
        raise LongtaleError(
            "{name} has no role that may play here. `/admin` sets those.", name=newcomer.name
        ) from None
    is_late = await membership.is_late(table, newcomer.id)
    await membership.add(table, press.person, newcomer)
    await _done(press, f"{plain(newcomer.name)} joins the party.")
    if is_late:
        await answer(press.interaction, private=False, **await greeting(table))


@control("party_pick")
async def PICK(press: Press) -> None:
    """Show what the host can do about one player."""
    table, player_id = press.table, press.chosen[0]
    require(press.person, table.campaign, "manage the party")
    view = view_of(
        AWAY.button(table, "Mark away", player_id),
        HAND_OVER.button(table, "Make host", player_id),
        REMOVE.button(table, "Remove", player_id, style=discord.ButtonStyle.danger),
        SHOW.button(table, "Back"),
    )
    text = f"<@{player_id}>\n" + small(
        "A removed player keeps their sheet and loses any unanswered moves. They can return only if a host adds them."
    )
    await update(press.interaction, text, view=view)


@control("party_remove")
async def REMOVE(press: Press) -> None:
    """Remove a player from the party."""
    player = await membership.remove(press.table, press.person, press.argument)
    await _done(press, f"{plain(player.name)} is no longer in the party.")


@control("party_hand_over")
async def HAND_OVER(press: Press) -> None:
    """Make a player the host."""
    require_host(press.person, press.table.campaign, "hand the campaign over")
    await hosting.hand_over(press.table, press.person, await _member(press, press.argument))
    await _done(press)
    await new_host.announce(press.interaction, press.table)


async def _member(press: Press, user_id: str) -> Person:
    if (member := await member_on(press.interaction.guild, user_id)) is None:
        raise LongtaleError("They are no longer on this server.")
    if member.bot:
        raise LongtaleError("A bot cannot play.")
    return person_of(member)


async def _done(press: Press, news: str = "") -> None:
    """Draw the panel afresh, and tell the table what concerns it."""
    embed, view = await _panel(press.table, press.person)
    await update(press.interaction, embed=embed, view=view)
    if news:
        await answer(press.interaction, small(news), private=False)


async def _panel(table: Table, person: Person) -> tuple[discord.Embed, discord.ui.View]:
    members, options = await membership.roster(table), table.options
    lines = [
        f"**{plain(each.player.name)}**"
        + (f" as {plain(', '.join(each.characters))}" if each.characters else "")
        + (" · away" if each.player.presence is Presence.AWAY else "")
        for each in members
    ]
    embed = discord.Embed(
        title="The party", description=clip("\n".join(lines), 4000) or "Nobody yet.", colour=COLOUR
    )
    (pace, meaning), (door, rule) = PACES[options.pace], DOORS[options.closed_table]
    in_rounds = options.pace is Pace.ROUNDS
    within = f" ({deadline_words(options.round_hours)})" if in_rounds else ""
    if options.human_gm:
        embed.add_field(name="GM", value=gm_names(table))
        meaning = "A card says who has yet to post" if in_rounds else "The GM answers when they like"
    embed.add_field(name=f"Pace: {pace}", value=f"{meaning}{within}.")
    embed.add_field(name=door, value=f"{rule}.")
    embed.add_field(name="Host", value=f"<@{table.campaign.host_id}>")

    own = next((each.player for each in members if each.player.id == person.id), None)
    if own is None:
        items = [JOIN.button(table, "Join", style=discord.ButtonStyle.primary)]
    else:
        back = JOIN.button(table, "I'm back", "back", style=discord.ButtonStyle.primary)
        items = [back if own.presence is Presence.AWAY else AWAY.button(table, "I'm away")]
        items.append(LEAVE.button(table, "Leave"))
        if in_rounds:
            items.append(PING.button(table, "Stop pings" if own.wants_ping else "Ping me", emoji="🔔"))
    return embed, view_of(*items, *(_hosts(table, members) if may(person, table.campaign) else ()))


def _hosts(table: Table, members: list[membership.Member]) -> list[Item]:
    options = table.options
    paces = [
        option(f"Pace: {title}", each, said, chosen=each is options.pace)
        for each, (title, said) in PACES.items()
    ]
    verb = "open" if options.closed_table else "close"
    items = [DOOR.button(table, f"{verb.title()} the table", verb), PACE.select(table, "Pace", paces)]
    if options.pace is Pace.ROUNDS:
        deadlines = [
            option(f"Deadline: {deadline_words(each)}", str(each), chosen=each == options.round_hours)
            for each in ROUND_HOURS
        ]
        items.append(DEADLINE.select(table, "Deadline", deadlines))
    if members:
        choices = [option(each.player.name, each.player.id, ", ".join(each.characters)) for each in members]
        items.append(PICK.select(table, "Mark away, remove or make host", choices[:MAX_CHOICES]))
    return [*items, ADD.member_select(table, "Add a player")]


async def setup(bot: Longtale) -> None:
    """Add `/party`."""
    bot.tree.add_command(show_party)
