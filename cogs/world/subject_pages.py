"""A subject's page in `/world`: its facts with links to their turns, and the form that corrects one."""

from collections.abc import Mapping, Sequence

import discord

from bot.domain.facts import Fact
from bot.domain.story import Post
from bot.engine.memory.facts import pages
from bot.engine.memory.facts.answer import FACT_LIMIT, NAME_LIMIT
from bot.engine.memory.facts.markup import once_true
from bot.engine.memory.facts.pages import SubjectPage
from bot.engine.memory.facts.search import Matter
from bot.engine.wording.display import ICONS
from bot.engine.wording.facts import fact_notes
from cogs.core.admission import READING
from cogs.ui.answers import COLOUR, update
from cogs.ui.controls import Item, Press, control, option, text_field, view_of
from cogs.ui.embed_parts import chunks, fitted
from cogs.ui.links import post_link
from cogs.ui.paging import ARROWS, Page
from cogs.world import thing_panel
from cogs.world.world_panel import GO, Look, look_of

_MOST_A_PAGE = 8
_PAGE_LENGTH = 3400


async def subject_panel(
    look: Look, fact_id: int, wanted: int | None = 0
) -> tuple[discord.Embed, discord.ui.View]:
    """Draw a page of the subject that a fact is about. With no page `wanted`, it is the one that has the fact."""
    table = look.table
    subject = await pages.subject_page(table, look.person, fact_id)
    listed = [*subject.own, *subject.involving]
    # Links are looked up for one page alone, so pages are divided as if every turn had the longest.
    longest = {
        turn: Post("0" * 20, 10**19) for each in listed for fact in _shown(each) for turn in fact.turns
    }
    runs = _runs(listed, [_entry(look, subject, each, longest) for each in listed])
    if wanted is None:
        wanted = next((at for at, run in enumerate(runs) if any(each.now.id == fact_id for each in run)), 0)
    page = Page.nearest(wanted, len(runs))
    shown = runs[page.number] if runs else []
    posts = await pages.posts_of(table, (fact for each in shown for fact in _shown(each)))

    own = [_entry(look, subject, each, posts) for each in shown if each in subject.own]
    others = [_entry(look, subject, each, posts) for each in shown if each not in subject.own]
    called = f"*Also called {fitted(', '.join(subject.other_names), 300)}*\n" * bool(subject.other_names)
    lines = [called, *own, "\n**Elsewhere**" if own and others else "", *others]
    embed = discord.Embed(
        title=f"{ICONS[subject.kind]} {fitted(subject.name, 240)}",
        description="\n".join(filter(None, lines)),
        colour=COLOUR,
    )
    files = [each for each in subject.files[:1] if each.text and page.number == 0]
    for file in files:
        embed.add_field(name="On file", value=fitted(file.text, 1000))
    embed.set_footer(text=" · ".join(filter(None, [subject.kind.capitalize(), page.note])))

    at = f"{look}:{fact_id}"
    choices = [option(fitted(each.now.text, 100, str), str(each.now.id)) for each in shown]
    items: list[Item] = [CORRECT.select(table, "Correct a fact", choices, look)] if choices else []
    items += ARROWS.buttons(OPEN, table, page, lambda to, way: f"{at}:{to}:{way}")
    items += [
        thing_panel.OPEN.button(table, "Open the file", f"{look}:{each.id}") for each in subject.files[:1]
    ]
    return embed, view_of(*items, GO.button(table, "Back", look))


def _runs(listed: Sequence[Matter], entries: Sequence[str]) -> list[Sequence[Matter]]:
    runs: list[Sequence[Matter]] = []
    start = 0
    for run in chunks((each.ljust(_PAGE_LENGTH // _MOST_A_PAGE - 1) for each in entries), _PAGE_LENGTH):
        runs.append(listed[start : start + len(run)])
        start += len(run)
    return runs


def _shown(matter: Matter) -> list[Fact]:
    return [matter.now, *once_true(matter)[:2]]


def _entry(look: Look, subject: SubjectPage, matter: Matter, posts: Mapping[int, Post]) -> str:
    def line(fact: Fact, limit: int) -> str:
        text = fitted(fact.text, limit)
        notes = fact_notes(fact, subject.correctors, lambda name: fitted(name, NAME_LIMIT))
        labels = [f"{'turn ' * (not at)}{number}" for at, number in enumerate(fact.turns)]
        links = ", ".join(
            post_link(look.table, *each) for each in zip(labels, map(posts.get, fact.turns), strict=True)
        )
        return f"{f'~~{text}~~' if fact.struck else text} ({'; '.join([*(f'*{each}*' for each in notes), links])})"

    now, *before = _shown(matter)
    return "\n".join(
        [f"• {line(now, 2 * FACT_LIMIT)}", *(f"-# Before: {line(each, FACT_LIMIT)}" for each in before)]
    )


@control("subject_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Show the chosen subject, or another of its pages."""
    look, rest = look_of(press)
    fact_id, page, *_ = [*press.chosen, "0"] if press.chosen else rest
    embed, view = await subject_panel(look, int(fact_id), int(page))
    await update(press.interaction, embed=embed, view=view)


@control("fact_correct")
async def CORRECT(press: Press) -> None:
    """Open the form for the chosen fact."""
    fact = await pages.fact_by_id(press.table, press.person, int(press.chosen[0]))
    fields = [
        text_field(
            "text", "What is true", fact.text, hint="Empty it to strike the fact out", limit=FACT_LIMIT
        ),
        text_field(
            "claimed_by",
            "Who says so",
            fact.claimed_by,
            hint="Empty if it is known to be true",
            limit=NAME_LIMIT,
        ),
        text_field("aliases", "Other names", "\n".join(fact.aliases), hint="One to a line", limit=1000),
    ]
    title = fitted(f"Correct: {fact.subject}", 45, str)
    await press.interaction.response.send_modal(
        SAVE.form(press.table, title, fields, f"{press.argument}:{fact.id}")
    )


@control("fact_save")
async def SAVE(press: Press) -> None:
    """Save a correction, and show it on its page."""
    look, (fact_id,) = look_of(press)
    fields = press.fields
    fact = await pages.correct(
        press.table,
        press.person,
        int(fact_id),
        fields["text"],
        claimed_by=fields["claimed_by"],
        aliases=fields["aliases"].splitlines(),
    )
    embed, view = await subject_panel(look, fact.id, None)
    await update(press.interaction, embed=embed, view=view)
