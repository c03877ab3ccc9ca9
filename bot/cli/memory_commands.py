"""`/recap` and `/context` at the terminal."""

from bot.cli.terminal import TerminalStage, remark, say
from bot.domain.context import TITLES
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.memory import recap
from bot.engine.narration import inspection
from bot.engine.table.table import Table


async def show_recap(table: Table, _: Person, number: str) -> None:
    """Print the story so far and the chapters' titles, or one chapter."""
    story = await recap.recap(table)
    if not number:
        if story.summary and not story.is_stale:
            say(story.summary.text)
            # Beside the summary, which is all that a pipe expects.
            if since := (await recap.story_so_far(table)).get(recap.SINCE_THEN):
                remark(f"{recap.SINCE_THEN}:\n{since}\n")
        else:
            say(await _pieced_together(table, story))
        for place, (_first, title) in enumerate(story.contents, start=1):
            print(f"  Chapter {place}: {title}")
        return
    if number not in map(str, range(1, len(story.contents) + 1)):
        raise LongtaleError(f"There is no chapter {number}. /recap lists them.")
    chapter, _posts = await recap.chapter_with_links(table, story.contents[int(number) - 1][0])
    points = [f"- {point.text} ({', '.join(map(str, point.turns))})" for point in chapter.points]
    edited = [f"Turn {turn.number} was edited since." for turn in chapter.corrections]
    say("\n".join([chapter.heading, chapter.synopsis, *points, *edited]))


async def _pieced_together(table: Table, story: recap.Recap) -> str:
    reader = table.stage.player_id if isinstance(table.stage, TerminalStage) else None
    parts = await recap.story_so_far(table, reader)
    if story.objectives:
        parts["Open objectives"] = "\n".join(f"- {each.name}" for each in story.objectives)
    told = "\n\n".join(f"{heading}:\n{text}" if heading else text for heading, text in parts.items())
    return told or story.when_empty


async def show_context(table: Table, person: Person, _: str) -> None:
    """Print how many tokens each part of the GM's prompt takes."""
    meter = await inspection.meter(table, person)
    gauge = meter.gauge
    rows = [f"  {tokens:7,}  {TITLES[kind]}" for kind, tokens in gauge.tokens.items()]
    total = f"{gauge.total:,} of {gauge.budget:,} tokens. Trimmed: {gauge.left_out() or 'nothing'}."
    say("\n".join([*rows, total, *meter.warnings]))
