"""`/sheet build`: a 5e character in a few taps, with every default open to change."""

import discord
from discord import app_commands

from bot.domain.dnd5e.names import ABILITIES
from bot.engine.rules.dnd5e.building.choices import ChoiceHeading, choice_keyed
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.classes import TOP_LEVEL
from bot.engine.rules.dnd5e.scores import score
from bot.engine.rules.systems import chosen_system
from bot.engine.state.dnd5e import building
from bot.engine.state.dnd5e.building import BuildPreview
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.core.lookups import table_and_person
from cogs.party.newcomer import greeted_if_late
from cogs.sheets import choice_menus
from cogs.sheets.commands import Choices, sheet
from cogs.sheets.sheet_pages import sheet_pages
from cogs.sheets.sheet_panel import CHARACTERS_CHANGED, show_sheet
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Item, Press, control, option, text_field, view_of
from cogs.ui.paging import ARROWS

Screen = tuple[discord.Embed, discord.ui.View]


async def _class_choices(_: Interaction, typed: str) -> Choices:
    names = (each for each in class_defaults() if typed.strip().casefold() in each.casefold())
    return [app_commands.Choice(name=each, value=each) for each in names]


@sheet.command(description="Build a D&D 5e character in a few taps")
@app_commands.rename(class_name="class")
@app_commands.describe(class_name="One of the twelve", level="Default: the party's", name="Their name")
@app_commands.autocomplete(class_name=_class_choices)
async def build(
    interaction: Interaction,
    class_name: app_commands.Range[str, 1, 40] | None = None,
    level: app_commands.Range[int, 1, TOP_LEVEL] | None = None,
    name: app_commands.Range[str, 1, NAME_LIMIT] | None = None,
) -> None:
    """Open the builder, where the person left off."""
    table, person = await table_and_person(interaction)
    preview = await building.describe(
        table, person, class_name=class_name or "", level=level, name=name or ""
    )
    embed, view = _overview(table, preview)
    await answer(interaction, embed=embed, view=view)


def _overview(table: Table, preview: BuildPreview) -> Screen:
    classes = [
        option(name, name, each.pitch, chosen=name == preview.class_name)
        for name, each in class_defaults().items()
    ]
    levels = [
        option(f"Level {each}", str(each), chosen=each == preview.level) for each in range(1, TOP_LEVEL + 1)
    ]
    items = [CLASS.select(table, "Pick a class", classes), LEVEL.select(table, "Level", levels)]
    if preview.sheet is None:
        text = "Pick a class. Everything else is filled in for you, and you can change any of it."
        return discord.Embed(title="Build a character", description=text, colour=COLOUR), view_of(*items)
    topics = [
        option(topic, topic.name, ", ".join(name for each in choices for name in each.chosen))
        for topic in ChoiceHeading
        if (choices := [each for each in preview.choices if each.topic is topic])
    ]
    embed = sheet_pages(preview.sheet, None, chosen_system(table.options).layout)[0].embed
    _add_scores(embed, preview).set_footer(text="A preview, not yet in play")
    return embed, view_of(
        *items,
        TOPIC.select(table, "Change anything else", topics),
        PLAY.button(table, "Play this character", style=discord.ButtonStyle.success),
        RENAME.button(table, "Name"),
        RESET.button(table, "Start again"),
    )


def _add_scores(embed: discord.Embed, preview: BuildPreview) -> discord.Embed:
    scores = [f"{each} **{score(preview.sheet, each)}**" for each in ABILITIES if preview.sheet]
    return embed.add_field(
        name="Scores", value=f"{' · '.join(scores[:3])}\n{' · '.join(scores[3:])}", inline=False
    )


def _topic(table: Table, preview: BuildPreview, topic: ChoiceHeading, number: int) -> Screen:
    choices = [each for each in preview.choices if each.topic is topic]
    if not choices:
        return _overview(table, preview)
    menus, page = choice_menus.menu_page(choices, number)
    embed = discord.Embed(title=topic, description=choice_menus.summary(choices), colour=COLOUR)
    embed.set_footer(text=choice_menus.footer(menus, page))
    if topic in (ChoiceHeading.SCORES, ChoiceHeading.FEATS):
        _add_scores(embed, preview)
    items: list[Item] = [each.select(CHOOSE, table, f"{topic.name}:{page.number}") for each in menus]
    items.append(BACK.button(table, "Done", style=discord.ButtonStyle.primary))
    return embed, view_of(
        *items, *ARROWS.buttons(TOPIC, table, page, lambda to, way: f"{topic.name}:{to}:{way}")
    )


async def _show(press: Press, screen: Screen) -> None:
    await update(press.interaction, embed=screen[0], view=screen[1])


@control("build_character")
async def BUILD(press: Press) -> None:
    """Open the builder in a message of its own. It takes no argument."""
    embed, view = _overview(press.table, await building.describe(press.table, press.person))
    await answer(press.interaction, embed=embed, view=view)


@control("build_back")
async def BACK(press: Press) -> None:
    """Go back to the preview."""
    await _show(press, _overview(press.table, await building.describe(press.table, press.person)))


@control("build_class")
async def CLASS(press: Press) -> None:
    """Set the draft's class."""
    preview = await building.describe(press.table, press.person, class_name=press.chosen[0])
    await _show(press, _overview(press.table, preview))


@control("build_level")
async def LEVEL(press: Press) -> None:
    """Set the draft's level."""
    preview = await building.describe(press.table, press.person, level=int(press.chosen[0]))
    await _show(press, _overview(press.table, preview))


@control("build_rename")
async def RENAME(press: Press) -> None:
    """Open the form for the draft's name."""
    drawn = (await building.describe(press.table, press.person)).sheet
    field = text_field("name", "Name", drawn.name if drawn else "", limit=NAME_LIMIT, required=True)
    await press.interaction.response.send_modal(NAME.form(press.table, "Your character", [field]))


@control("build_name")
async def NAME(press: Press) -> None:
    """Set the draft's name."""
    preview = await building.describe(press.table, press.person, name=press.fields["name"])
    await _show(press, _overview(press.table, preview))


@control("build_reset")
async def RESET(press: Press) -> None:
    """Forget the draft."""
    await _show(press, _overview(press.table, await building.start_again(press.table, press.person)))


@control("build_topic")
async def TOPIC(press: Press) -> None:
    """Show a page of the menus under one heading."""
    topic, number, *_ = (press.chosen[0], "0") if press.chosen else press.argument.split(":")
    preview = await building.describe(press.table, press.person)
    await _show(press, _topic(press.table, preview, ChoiceHeading[topic], int(number)))


@control("build_choose")
async def CHOOSE(press: Press) -> None:
    """Take a menu's picks, or open the form for something from another book."""
    table, (topic, number, key, part) = press.table, press.argument.split(":")
    menu = choice_menus.menu_used((await building.describe(table, press.person)).choices, key, part)
    names = [each for each in press.chosen if each != choice_menus.ANOTHER_BOOK]
    if choice_menus.ANOTHER_BOOK in press.chosen:
        if menu.choice.count > 1:
            await building.pick(table, press.person, key, names, menu.names)
        fields = choice_menus.own_fields(choice_menus.kinds_for(menu.choice))
        form = OWN.form(table, str(menu.choice.title), fields, f"{topic}:{number}:{key}")
        await press.interaction.response.send_modal(form)
        return
    preview = await building.pick(table, press.person, key, names, menu.names)
    await _show(press, _topic(table, preview, ChoiceHeading[topic], int(number)))


@control("build_own", hands_back=choice_menus.TYPED_FIELDS)
async def OWN(press: Press) -> None:
    """Take the form for something from another book."""
    table, (topic, number, key) = press.table, press.argument.split(":")
    choice = choice_keyed((await building.describe(table, press.person)).choices, key)
    own = choice_menus.own_typed(press.fields, choice_menus.kinds_for(choice))
    await _show(
        press,
        _topic(table, await building.bring(table, press.person, key, own), ChoiceHeading[topic], int(number)),
    )


@control("build_play")
async def PLAY(press: Press) -> None:
    """Bring the drafted character into play, and show their sheet."""
    async with greeted_if_late(press.interaction, press.table):
        made = await building.confirm(press.table, press.person)
        await update(press.interaction, f"**{plain(made.name)}** is ready to play.")
        await show_sheet(press.interaction, press.table, press.person, made.id)
    press.interaction.client.dispatch(CHARACTERS_CHANGED, press.table)
