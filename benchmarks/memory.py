"""Plays a long campaign through the engine, and checks every prompt against the budget and the meter.

python -m benchmarks.memory RECALL/crd3 [STYLE:TOKENS ...]
"""

import asyncio
import re
import sys
import time
from statistics import median

from benchmarks.common import lifelike_scribe, real_turns, replay, scratch_game
from bot.domain.cards import Card
from bot.domain.people import GM
from bot.engine.context.cards import add_cards
from bot.engine.context.trimming import gaps
from bot.engine.memory.scribe_jobs import SUMMARY_WORDS
from bot.engine.narration.briefing import brief
from bot.engine.party import moves
from bot.engine.rewind.edits import revise_reply
from bot.engine.text import word_count
from bot.store.campaign import prompt_log, turns
from tests.support.engine import ANA
from tests.support.scripted import ScriptedModel, text_of

RUNS = ("chapters:64000", "recent:64000", "chapters:12000", "recent:12000")
WINDOW = 1000  # turns
_COVERED = re.compile(r'<turn n="(\d+)"()|<(?:summary|chapter)[^>]* turns="(\d+)-(\d+)"')


def scripted(narrator):
    model = ScriptedModel(narrator)
    model.scribe = lambda request: lifelike_scribe(request.system[0].text, request.messages[0].blocks[0].text)
    return model


def gaps_in(prompt, last):
    """Read from the prompt's own text, not from the engine's account of it."""
    spans = [(int(n or first), int(n or end)) for n, _, first, end in _COVERED.findall(prompt)]
    return gaps(spans, last)


async def play_through(story, style, budget):
    prompts, sizes, seconds = [], [], []
    over = gapped = unshown = longest = 0
    model = scripted(lambda request: prompts.append(text_of(request)) or past.narration.strip() or "Go on.")
    async with scratch_game(model) as game:
        await game.table.save_options(style=style, context_tokens=budget)
        for past in story:
            began = time.process_time()
            game.now += 60
            await replay(game, past)
            seconds.append(time.process_time() - began)
            async with game.table.db.read() as sql:
                gauge, last = await prompt_log.latest_gauge(sql), await turns.last_number(sql, GM)
            found, summary = gaps_in(prompts[-1], last - 1), await game.summary()
            prompts.clear()
            sizes.append(model.prompt_tokens)
            over += model.prompt_tokens > budget
            gapped += bool(found)
            unshown += found != gauge.gaps
            longest = max(longest, word_count(summary.text) if summary else 0)
        failed = [each.text for each in game.stage.notices if not each.text.startswith("Chapter")]
        chapters = len(await game.chapters())
    early, late = slice(WINDOW // 2, WINDOW * 3 // 2), slice(-WINDOW, None)
    print(
        f"| {style} | {budget:,} | {last:,} | {chapters} | {over} | {gapped} | {unshown} | {longest} | "
        f"{max(sizes[early]):,} → {max(sizes[late]):,} | "
        f"{median(seconds[early]) * 1000:.0f} → {median(seconds[late]) * 1000:.0f} |",
        flush=True,
    )
    return not (over or unshown or failed or longest > SUMMARY_WORDS or (gapped and budget == 64_000))


async def edit_and_cards(story):
    model = scripted(lambda request: "The tale goes on.")
    async with scratch_game(model) as game:
        await game.fill(5000, words=230)
        chapters, before = len(await game.chapters()), model.scribe_calls
        async with game.table.db.read() as sql:
            edited = await turns.get(sql, GM, 10)
        model.scribe_may_answer.clear()
        await revise_reply(game.table, edited.take_key, 10, "It never rained.")
        await moves.submit(game.table, ANA, "We play on.")
        await game.table.narrator.idle()
        meanwhile = (await brief(game.table, ())).package.reading.gauge
        model.scribe_may_answer.set()
        await game.table.idle()
        print(
            f"\nEditing turn 10 of 5,000: {model.scribe_calls - before} scribe calls for {chapters} chapters. "
            f"Meanwhile turn {meanwhile.turns[1]:,} was played, with {len(meanwhile.gaps)} gaps."
        )

        async def briefing_ms():
            took = []
            for past in story[:200]:
                began = time.process_time()
                await brief(game.table, (), about=past.narration)
                took.append(time.process_time() - began)
            return median(took) * 1000

        without = await briefing_ms()
        names = sorted({word for past in story for word in re.findall(r"\b[a-z]{8,}\b", past.narration)})[
            :5000
        ]
        cards = [Card(name, f"All about {name}. " * 20, (name, f"old {name}")) for name in names]
        async with game.table.db.write() as sql:
            await add_cards(game.table.house, sql, cards)
        print(
            f"Making a prompt: {without:.0f} ms with no cards, {await briefing_ms():.0f} ms with {len(cards):,}."
        )


async def main(folder, *runs):
    story = real_turns(folder)
    print("| style | budget | turns | chapters | over budget | with a gap | gap not on the meter | longest summary "
          "| peak prompt, turn 1,000 → end | ms a turn, turn 1,000 → end |\n" + "|---" * 10 + "|")  # fmt: skip
    passed = []
    for run in runs or RUNS:
        style, budget = run.split(":")
        passed.append(await play_through(story, style, int(budget)))
    if not runs:
        await edit_and_cards(story)
    return not all(passed)


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:])))
