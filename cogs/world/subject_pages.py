"""A subject's page in `/world`: its facts with links to their turns, and the form that corrects one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise

import discord

from bot.domain.story import Post
from bot.engine.memory.facts import corrections, pages
from bot.engine.memory.facts.answer import FACT_LIMIT, NAME_LIMIT
from bot.engine.memory.facts.markup import MOST_EARLIER, once_true
from bot.engine.memory.facts.search import Matter
from bot.engine.table.table import Table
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
_LONGEST_POST = Post("9" * 20, 10**19)


async def subject_panel(
    look: Look, fact_id: int, wanted: int | None = 0, *, with_history: bool = False
) -> tuple[discord.Embed, discord.ui.View]:
    """Draw a page of the subject that a fact is about. With no page `wanted`, it is the one that has the fact."""
    table = look.table
    subject = await pages.subject_page(table, look.person, fact_id)
    listed = [*subject.own, *subject.involving]
    entry = partial(_entry, table, subject.correctors, with_history)
    # Links are looked up for one page alone, so pages are divided as if every turn had the longest.
    runs = _runs(listed, [entry(defaultdict(lambda: _LONGEST_POST), each) for each in listed])
    if wanted is None:
        wanted = next((at for at, run in enumerate(runs) if any(each.now.id == fact_id for each in run)), 0)
    page = Page.nearest(wanted, len(runs))
    shown = runs[page.number] if runs else []
    posts = await pages.posts_of(
        table, (fact for each in shown for fact in (each.now, *each.before[:MOST_EARLIER]))
    )

    own = [entry(posts, each) for each in shown if each in subject.own]
    others = [entry(posts, each) for each in shown if each not in subject.own]
    sections = [
        f"*Also called {fitted(', '.join(subject.other_names), 300)}*" if subject.other_names else "",
        "\n".join(own),
        "\n".join(["**Elsewhere**", *others]) if others else "",
    ]
    embed = discord.Embed(
        title=f"{ICONS[subject.kind]} {fitted(subject.name, 240)}",
        description="\n\n".join(filter(None, sections)),
        colour=COLOUR,
    )
    if subject.files and subject.files[0].text and page.number == 0:
        embed.add_field(name="On file", value=fitted(subject.files[0].text, 1000))
    embed.set_footer(text=" · ".join(filter(None, [subject.kind.capitalize(), page.note])))

    choices = [option(fitted(each.now.text, 100, str), str(each.now.id)) for each in shown]
    items: list[Item] = [CORRECT.select(table, "Correct a fact", choices, look)] if choices else []
    at = f"{look}:{fact_id}"
    items += ARROWS.buttons(OPEN, table, page, lambda to, way: f"{at}:{to}:{with_history:d}:{way}")
    if with_history or any(each.before for each in shown):
        label = "Hide history" if with_history else "What changed"
        items.append(OPEN.button(table, label, f"{at}:{page.number}:{not with_history:d}"))
    items += [thing_panel.OPEN.button(table, "The file", f"{look}:{each.id}") for each in subject.files[:1]]
    return embed, view_of(*items, GO.button(table, "Back", look))


def _runs(listed: Sequence[Matter], entries: Sequence[str]) -> list[Sequence[Matter]]:
    runs = chunks((each.ljust(_PAGE_LENGTH // _MOST_A_PAGE - 1) for each in entries), _PAGE_LENGTH)
    return [listed[start:end] for start, end in pairwise([0, *accumulate(map(len, runs))])]


def _entry(
    table: Table,
    correctors: Mapping[str, str],
    with_history: bool,
    posts: Mapping[int, Post | None],
    matter: Matter,
) -> str:
    def link(label: str, turn: int) -> str:
        return post_link(table, label.replace(" ", "\N{NO-BREAK SPACE}"), posts[turn])

    fact, before = matter.now, once_true(matter)
    text, (first, *more) = fitted(fact.text, 2 * FACT_LIMIT), fact.turns
    notes = [f"*{each}*" for each in fact_notes(fact, correctors, partial(fitted, limit=NAME_LIMIT))]
    links = ", ".join([link(f"turn {first}", first), *(link(str(each), each) for each in more)])
    notes.append(f"since {links}" if before else links)
    lines = [f"- {_struck(text, fact.struck)} ({'; '.join(notes)})"]
    for each in matter.before[: MOST_EARLIER * with_history]:
        was = _struck(fitted(each.text, FACT_LIMIT), each not in before)
        lines.append(f"  - *{link(f'Turn {each.turn}', each.turn)}: {was}*")
    return "\n".join(lines)


def _struck(text: str, is_wrong: bool) -> str:
    return f"~~{text}~~" if is_wrong else text


@control("subject_open", admits=READING)
async def OPEN(press: Press) -> None:
    """Show the chosen subject, or another of its pages."""
    look, rest = look_of(press)
    fact_id, page, history, *_ = [*press.chosen, "0", "0"] if press.chosen else rest
    embed, view = await subject_panel(look, int(fact_id), int(page), with_history=history == "1")
    await update(press.interaction, embed=embed, view=view)


@control("fact_correct")
async def CORRECT(press: Press) -> None:
    """Open the form for the chosen fact."""
    fact, names = await corrections.fact_to_correct(press.table, press.person, int(press.chosen[0]))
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
        text_field("aliases", "Other names", "\n".join(names)[:4000], hint="One to a line"),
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
    fact = await corrections.correct(
        press.table,
        press.person,
        int(fact_id),
        fields["text"],
        claimed_by=fields["claimed_by"],
        aliases=fields["aliases"].splitlines(),
    )
    embed, view = await subject_panel(look, fact.id, None)
    await update(press.interaction, embed=embed, view=view)
