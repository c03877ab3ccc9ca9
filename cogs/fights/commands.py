"""`/fight`: a panel to tap an attack and a target, set one's preferences, and for the host to put things right."""

import discord
from discord import app_commands

from bot.domain.fights import Act
from bot.domain.people import Person, Viewer
from bot.domain.state import NO_REACTION, Sheet
from bot.domain.story import Post
from bot.engine.party import membership, moves
from bot.engine.permissions import is_human_gm, may, require
from bot.engine.state import fight_controls
from bot.engine.state.dnd5e.quick_attacks import quick_attacks
from bot.engine.state.enemy_health import vital_line
from bot.engine.state.fight_controls import FightOptions
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.player_choices import short_id
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_reads
from bot.engine.table.table import Table
from cogs.core.admission import MOVE
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.human_gm.fight import fight_page
from cogs.play.echoed_move import echo
from cogs.ui.answers import answer, plain, update
from cogs.ui.controls import MAX_CHOICES, Item, Press, control, option, text_field, view_of

_MOST_ATTACKS, _MOST_TARGETS = 3, 20  # buttons; with Defend and Flee, attacks fill one row
_ASK = "?"  # stands for no standing order, as a select's value cannot be empty


@app_commands.command(description="Tap an attack, choose who rolls your dice, or leave a standing order")
async def fight(interaction: Interaction) -> None:
    """Show the person their panel."""
    await _open(interaction, *await table_and_person(interaction))


@control("fight_panel")
async def FIGHT_PANEL(press: Press) -> None:
    """Show the person their panel, from under a reply."""
    await _open(press.interaction, press.table, press.person)


async def _open(interaction: Interaction, table: Table, person: Person) -> None:
    if is_human_gm(person, table.campaign):
        await answer(interaction, **await fight_page(table, person))
    else:
        text, view = await _panel(table, person)
        await answer(interaction, text, view=view)


async def _panel(table: Table, person: Person) -> tuple[str, discord.ui.View]:
    now = await fight_controls.options_for(table, person)
    if now.system and now.system.ruleset == "dnd5e":
        attacks = quick_attacks(now.attacks, _MOST_ATTACKS)
    else:
        attacks = [*now.attacks[:-1][: _MOST_ATTACKS - 1], *now.attacks[-1:]]
    items = [
        WEAPON.button(
            table, f"{each.name} {each.dice}", short_id(each.name), style=discord.ButtonStyle.primary, row=0
        )
        for each in attacks
    ]
    items += [
        TAP.button(table, each.title(), f"{each}::", row=0) for each in (Act.DEFEND, Act.FLEE) if attacks
    ]
    items += _preferences(table, now)
    if now.fighters and may(person, table.campaign):
        fighters = [option(each.name, each.id) for each in now.fighters[:MAX_CHOICES]]
        items += [FIX.select(table, "Fix a number of…", fighters), END.button(table, "End the fight", row=4)]
    if attacks:
        text = "Tap an attack and then a target, or just type what you do."
    elif now.fighters and table.options.human_gm:
        text = "The GM runs this fight. Say what you do, and `/roll` for it."
    else:
        text = "You cannot attack now." if now.fighters else "No fight is under way."
    return text, view_of(*items)


def _preferences(table: Table, now: FightOptions) -> list[Item]:
    if now.sheet is None:
        return []
    rolls = "I press Roll" if now.sheet.rolls_own else "Rolled for me"
    ping = PING.button(table, f"Ping me: {'on' if now.wants_ping else 'off'}", row=1)
    if table.options.human_gm:  # for whom code rolls nothing unasked
        return [ping]
    items = [ROLLS_OWN.button(table, f"Dice: {rolls}", int(not now.sheet.rolls_own), row=1)] * bool(
        now.system
    )
    items.append(ping)
    if names := fight_controls.standing_orders(now.system):
        is_turned = now.system and now.system.ruleset
        cost = f"Without asking. A cost is paid only {'if it turns a hit' if is_turned else 'to keep you up'}"
        orders = {
            _ASK: (
                "When attacked: ask me",
                f"Play waits if a choice could {'turn a hit' if is_turned else 'keep you up'}",
            ),
            **{name: (f"When attacked: {name}", cost) for name in names},
            NO_REACTION: ("When attacked: never ask", "Spend nothing, and take what comes"),
        }
        held = now.sheet.standing_order or _ASK
        choices = [option(title, key, hint, chosen=key == held) for key, (title, hint) in orders.items()]
        items.append(ORDER.select(table, "Standing order", choices))
    return items


async def _redraw(press: Press) -> None:
    text, view = await _panel(press.table, press.person)
    await update(press.interaction, text, view=view)


@control("fight_weapon")
async def WEAPON(press: Press) -> None:
    """Offer the targets for an attack."""
    now = await fight_controls.options_for(press.table, press.person)
    if not now.foes:
        await _redraw(press)
        return
    targets = [
        TAP.button(
            press.table,
            each.name + (" (engaged)" if each.is_engaged else " (far)" if each.is_far else ""),
            f"{Act.ATTACK}:{press.argument}:{each.id}",
            style=discord.ButtonStyle.danger,
        )
        for each in now.foes[:_MOST_TARGETS]
    ]
    await update(press.interaction, "At whom?", view=view_of(*targets))


@control("fight_tap", admits=MOVE)
async def TAP(press: Press) -> None:
    """Make the move that was tapped, and post it for the table."""
    table, (act, using, target) = press.table, press.argument.split(":", 2)
    move = await player_choices.tap(table, press.person, Act(act), using, target)
    await update(press.interaction, "Done. If you are not up, it is kept for your turn.")
    if shown := await answer(press.interaction, echo(move), private=False):
        await moves.shown_as(table, move, Post(table.branch.channel_id, shown))


@control("fight_rolls_own")
async def ROLLS_OWN(press: Press) -> None:
    """Set whether the person presses Roll themself."""
    await fight_controls.set_preferences(press.table, press.person, rolls_own=press.argument == "1")
    await _redraw(press)


@control("fight_order")
async def ORDER(press: Press) -> None:
    """Set the person's standing order."""
    order = "" if press.chosen[0] == _ASK else press.chosen[0]
    await fight_controls.set_preferences(press.table, press.person, standing_order=order)
    await _redraw(press)


@control("fight_ping")
async def PING(press: Press) -> None:
    """Turn one's ping on or off, for a turn in a fight and for a new round."""
    await membership.toggle_ping(press.table, press.person)
    await _redraw(press)


@control("fight_fix")
async def FIX(press: Press) -> None:
    """Open the form for one of a fighter's numbers, filled with their health."""
    require(press.person, press.table.campaign, "fix a number")
    sheet = await world_reads.get(press.table, Viewer(press.person.id), press.chosen[0], Sheet)
    health = vital_line(sheet)
    now = f"{health.count}/{health.maximum}" if health else ""
    fields = [
        text_field(
            "line",
            "What",
            health.name if health else "",
            hint="HP, Defence, condition…",
            limit=80,
            required=True,
        ),
        text_field("value", "New value", now, hint="Such as 7, -3, prone or none", limit=80, required=True),
    ]
    await press.interaction.response.send_modal(SAVE_FIX.form(press.table, sheet.name, fields, sheet.id))


@control("fight_save_fix")
async def SAVE_FIX(press: Press) -> None:
    """Set the number."""
    require(press.person, press.table.campaign, "fix a number")
    line, value = press.fields["line"], press.fields["value"]
    said = await sheet_edits.set_field(press.table, press.person, line, value, name=press.argument)
    await answer(press.interaction, plain(said))


@control("fight_end")
async def END(press: Press) -> None:
    """End the fight, and tell the table."""
    await fight_controls.end_fight(press.table, press.person)
    await answer(press.interaction, f"⚔️ {plain(press.person.name)} has ended the fight.", private=False)


async def setup(bot: Longtale) -> None:
    """Add `/fight`."""
    bot.tree.add_command(fight)
