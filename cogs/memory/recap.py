"""`/recap`: the summary, and the chapters with links to their messages."""

import discord
from discord import app_commands

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.memory import Chapter
from bot.domain.story import Post
from bot.engine.memory import recap as engine
from bot.engine.permissions import require_gm
from bot.engine.prompt_markup import scene_text
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line
from cogs.core.admission import READING, REQUEST
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import latest_table_and_person
from cogs.evening.evening_card import END
from cogs.human_gm.recap import DRAFT
from cogs.memory.since_last_post import since_button
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import MAX_CHOICES, Press, control, option, text_field, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.links import post_link
from cogs.ui.paging import AtEnds, Direction, Page, Pager
from cogs.ui.splitting import split

# A place in the recap is a chapter's first turn, or this for the summary, and a page of it.
_SUMMARY = 0
_PAGE_LIMIT = 4000
_OBJECTIVES_SHOWN = 6
_REWORD = "reword a recap"
_PAGER = Pager({Direction.BACK: "Previous", Direction.ON: "Next"}, AtEnds.RUN_ON)


@app_commands.command(description="Read the story so far, and its chapters")
async def recap(interaction: Interaction) -> None:
    """Open the recap at its summary, even of a campaign that has ended here."""
    table, person = await latest_table_and_person(interaction)
    embed, view = await _page(table, _SUMMARY, 0, person.id)
    await answer(interaction, embed=embed, view=view)


@control("recap_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Open the recap from a button, in a new private message."""
    embed, view = await _page(press.table, _SUMMARY, 0, press.person.id)
    await answer(press.interaction, embed=embed, view=view)


@control("recap_page", admits=READING)
async def PAGE(press: Press) -> None:
    """Turn to another page or chapter."""
    turn, page, *_ = (press.chosen[0] if press.chosen else press.argument).split(",")
    embed, view = await _page(press.table, int(turn), int(page), press.person.id)
    await update(press.interaction, embed=embed, view=view)


@control("recap_share", admits=READING)
async def SHARE(press: Press) -> None:
    """Post the open page for the whole table."""
    turn, page = press.argument.split(",")
    embed, _ = await _page(press.table, int(turn), int(page), None)
    await answer(press.interaction, private=False, embed=embed)


@control("recap_edit")
async def EDIT(press: Press) -> None:
    """Open a form with the open page, for a human GM to reword before the table sees it."""
    require_gm(press.person, press.table.campaign, _REWORD)
    turn, page = press.argument.split(",")
    embed, _ = await _page(press.table, int(turn), int(page), None)
    field = text_field(
        "text", "Recap", embed.description or "", hint="The record stays as it is", required=True
    )
    await press.interaction.response.send_modal(
        SHARE_EDITED.form(press.table, "Edit, then show", [field], turn)
    )


@control("recap_share_edited")
async def SHARE_EDITED(press: Press) -> None:
    """Post the GM's wording of a page."""
    require_gm(press.person, press.table.campaign, _REWORD)
    if not (text := press.fields["text"].strip()):
        raise LongtaleError("A recap cannot be empty.")
    page, _ = await _page(press.table, int(press.argument), 0, None)
    await answer(
        press.interaction,
        private=False,
        embed=discord.Embed(title=page.title, description=text, colour=COLOUR),
    )


@control("rewrite_chapter", admits=REQUEST)
async def REWRITE(press: Press) -> None:
    """Have the scribe write an edited chapter again."""
    await engine.rewrite_chapter(press.table, press.person, int(press.argument))
    await answer(press.interaction, "The scribe is rewriting that chapter. Look again in a minute.")


async def _page(
    table: Table, turn: int, wanted: int, reader: str | None
) -> tuple[discord.Embed, discord.ui.View]:
    """With no `reader`, it is for the whole table."""
    story = await engine.recap(table)
    chapter = None
    if turn == _SUMMARY:
        title, text = "The story so far", await _summary_text(table, story, reader)
        footer = _footer(table, story)
    else:
        chapter, posts = await engine.chapter_with_links(table, turn)
        title, text = chapter.heading, _chapter_text(table, chapter, posts)
        footer = f"Turns {chapter.first:,} to {chapter.last:,}"
    pages = split(text, _PAGE_LIMIT)
    page = Page.wrapped(wanted, len(pages))
    embed = discord.Embed(title=plain(title), description=pages[page.number], colour=COLOUR)
    embed.set_footer(text=footer + (f" · {page.position}" if page.count > 1 else "") or None)

    places = [(_SUMMARY, "The story so far"), *story.contents]
    at = min(chapter.number if chapter else 0, len(places) - 1)
    items = []
    if len(places) > 1:
        start = max(min(at - MAX_CHOICES // 2, len(places) - MAX_CHOICES), 0)
        nearby = list(enumerate(places))[start : start + MAX_CHOICES]
        choices = [
            option(f"{n}. {name}" if n else name, f"{first},0", chosen=n == at) for n, (first, name) in nearby
        ]
        items.append(PAGE.select(table, "Chapters", choices))

    def argument(to: int, way: Direction) -> str:
        if 0 <= to < page.count:
            return f"{turn},{to},{way}"
        neighbour, _ = places[(at + (1 if way is Direction.ON else -1)) % len(places)]
        return f"{neighbour},0,{way}"

    items += _PAGER.buttons(PAGE, table, page, argument, has_neighbours=len(places) > 1)
    items.append(SHARE.button(table, "Show the table", f"{turn},{page.number}"))
    is_gm = reader in table.options.seated_gms
    if is_gm and table.branch.holds_channel:
        items.append(EDIT.button(table, "Edit, then show", f"{turn},{page.number}"))
    if story.latest and not chapter and table.branch.status is Status.PLAYING:
        items.append(since_button(table))
        if is_gm or not table.options.human_gm:
            items.append((DRAFT if is_gm else END).button(table, "End the evening", emoji="🌙"))
    if chapter and chapter.corrections and table.branch.holds_channel:
        items.append(REWRITE.button(table, "Rewrite", turn, style=discord.ButtonStyle.primary))
    return embed, view_of(*items)


async def _summary_text(table: Table, story: engine.Recap, reader: str | None) -> str:
    parts = await engine.story_so_far(table, reader)
    if story.objectives:
        latest = story.objectives[-_OBJECTIVES_SHOWN:]
        parts["Open objectives"] = "\n".join(f"- {fitted(each.name, 150)}" for each in latest)
    told = "\n\n".join(f"**{heading}**\n{text}" if heading else text for heading, text in parts.items())
    return told or story.when_empty


def _footer(table: Table, story: engine.Recap) -> str:
    if story.summary:
        return f"Summarised up to turn {story.summary.last:,}"
    if story.latest is None:
        return ""
    return "No summary has been written yet" if table.options.auto_summary else "Auto Summarization is off"


def _chapter_text(table: Table, chapter: Chapter, posts: dict[int, Post]) -> str:
    def link(number: int) -> str:
        return post_link(table, str(number), posts.get(number))

    lines = [f"*{plain(chapter.synopsis)}*", ""]
    if chapter.corrections:
        lines.append("✏️ **Edited since it was written**")
        for turn in chapter.corrections:
            now = clip(one_line(scene_text([turn], ())), 300)
            lines.append(f"Turn {link(turn.number)} now reads: {plain(now) or 'nothing'}")
        lines.append("")
    lines += [f"- {plain(point.text)} ({', '.join(map(link, point.turns))})" for point in chapter.points]
    return "\n".join(lines)


async def setup(bot: Longtale) -> None:
    """Add `/recap`."""
    bot.tree.add_command(recap)
