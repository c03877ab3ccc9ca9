"""The buttons with which a player answers a decision, and the host keeps a ruling."""

from collections.abc import Sequence

import discord

from bot.domain.errors import LongtaleError
from bot.domain.results import DecisionOpen, RulingMade
from bot.domain.story import Post, Turn
from bot.engine.party import moves, table_rules
from bot.engine.permissions import may
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.player_choices import short_id
from bot.engine.state.sheets import sheet_edits
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.wording.fights import choice_label, decision_question, short_name
from bot.engine.wording.results import result_lines
from cogs.core.admission import MOVE
from cogs.ui.answers import answer, plain, small
from cogs.ui.controls import Item, Press, control, view_of

_MOST_WAITED_FOR, _MOST_OFFERED, _MOST_IN_PANEL = 10, 2, 20  # buttons


def choice_buttons(table: Table, turn: Turn) -> list[Item]:
    """Make a button for each choice that play waits for. Offers get one each if they are few, or else share one."""
    decisions = [each for each in turn.outcome.results if isinstance(each, DecisionOpen)]
    held = _buttons(table, [each for each in decisions if each.holds])
    offered = _buttons(table, [each for each in decisions if not each.holds], named=True)
    if len(held) > _MOST_WAITED_FOR:
        held, offered = [], [MY_CHOICES.button(table, "Choose…", style=discord.ButtonStyle.success)]
    elif len(offered) > _MOST_OFFERED:
        offered = [MY_CHOICES.button(table, "React…")]
    has_ruling = any(isinstance(each, RulingMade) for each in turn.outcome.results)
    return [*held, *offered, *[KEEP_RULING.button(table, "Keep as house rule", turn.take_key)] * has_ruling]


def _buttons(table: Table, decisions: Sequence[DecisionOpen], *, named: bool = False) -> list[Item]:
    named = named or len({each.character_id for each in decisions}) > 1
    return [
        CHOOSE.button(
            table,
            f"{clip(short_name(decision.character), 16)}: " * named + choice_label(choice),
            f"{short_id(decision.id)}:{short_id(choice.name)}",
            style=discord.ButtonStyle.success
            if decision.holds and not place
            else discord.ButtonStyle.secondary,
        )
        for decision in decisions
        for place, choice in enumerate(decision.choices)
    ]


@control("choose", admits=MOVE)
async def CHOOSE(press: Press) -> None:
    """Answer a decision, and show the table what comes of it."""
    table = press.table
    chosen = await player_choices.choose(table, press.person, *press.argument.split(":"))
    lines = small(plain("\n".join(result_lines(chosen.results))))
    text = f"**{plain(chosen.by)}:** {plain(choice_label(chosen.choice))}\n{lines}"
    if shown := await answer(press.interaction, text, private=False):
        await moves.shown_as(table, chosen.move, Post(table.branch.channel_id, shown))


@control("my_choices")
async def MY_CHOICES(press: Press) -> None:
    """Show the person what is open to their own characters. The host is shown everyone's."""
    table, turn = press.table, await delivery_state.latest_turn(press.table)
    own = {each.id for each in await sheet_edits.own(table, press.person)}
    decisions = [each for each in (turn.outcome.results if turn else ()) if isinstance(each, DecisionOpen)]
    theirs = [
        each for each in decisions if each.character_id in own or any(it.by_other for it in each.choices)
    ]
    theirs = theirs or (decisions if may(press.person, table.campaign) else [])
    text = "\n".join(plain(decision_question(each)) for each in theirs) or "You have nothing to answer."
    await answer(press.interaction, text, view=view_of(*_buttons(table, theirs)[:_MOST_IN_PANEL]))


@control("keep_ruling")
async def KEEP_RULING(press: Press) -> None:
    """Add the latest reply's rulings to the house rules."""
    turn = await delivery_state.latest_turn(press.table)
    if turn is None or turn.take_key != press.argument:
        raise LongtaleError("The story has moved on. The host can write a house rule in `/campaign rules`.")
    rulings = " ".join(each.text for each in turn.outcome.results if isinstance(each, RulingMade))
    await table_rules.keep_ruling(press.table, press.person, rulings)
    await answer(press.interaction, f"⚖️ **House rule:** {plain(rulings)}", private=False)
