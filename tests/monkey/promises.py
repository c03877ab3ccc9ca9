"""The eight promises of docs/architecture.md, each checked on the monkey's table when it is at rest."""

import re
from collections import Counter
from types import SimpleNamespace

from bot.domain.people import GM, Viewer
from bot.engine.memory import recap
from bot.engine.memory.search import search
from bot.engine.narration import inspection
from bot.engine.narration.briefing import brief
from bot.engine.rewind.regenerate import PendingRedo
from cogs.delivery import reply
from tests.admin.test_erasure import on_disk
from tests.facts.helpers import stored
from tests.monkey.world import HOST, PLAYERS
from tests.state.helpers import everything
from tests.support.scribe import markers
from tests.support.scripted import text_of

_STARTING_COINS = 10


def markers_of(turns):
    return {
        each for turn in turns for each in markers(" ".join([*(m.text for m in turn.moves), turn.narration]))
    }


async def look(world):
    package = (await brief(world.table, ())).package
    return SimpleNamespace(
        turns=await world.turns(),
        waiting=await world.waiting(),
        things={each.name: each for each in await everything(world)},
        chapters=await world.chapters(),
        summary=await world.summary(),
        prompt=text_of(SimpleNamespace(system=package.system, messages=package.messages, steps=())),
        gaps=package.reading.gauge.gaps,
    )


async def a_move_is_in_exactly_one_turn(world, now):
    stored = [*(move for turn in now.turns for move in turn.moves), *now.waiting]
    assert Counter(each for move in stored for each in markers(move.text)) == Counter(world.said.keys())
    told = markers(" ".join(turn.narration for turn in now.turns))
    assert {each for each in told if each.startswith("@g")} == set(world.told)
    for turn in now.turns:
        assert {move.audience for move in turn.moves} <= {turn.audience}


async def a_turn_is_all_or_nothing(world, now):
    for turn in now.turns:
        if not turn.outcome.rounds:  # no model told it
            world.gave[turn.take_key] = (0, 0)
        if turn.take_key not in world.gave:
            world.gave[turn.take_key] = world.gave[markers(turn.narration)[0]]
    gained = now.things["Mira"].entries["money:coins"].count - _STARTING_COINS
    told = [sum(world.gave[turn.take_key][place] for turn in now.turns) for place in (0, 1)]
    assert [gained, now.things["The Guild"].value] == told


async def every_turn_is_in_the_prompt_or_the_meter_says_so(world, now):
    public = [turn for turn in now.turns if not turn.audience]
    if now.gaps:
        assert any(
            "under no summary" in each for each in (await inspection.meter(world.table, HOST)).warnings
        )
        return
    spans = [(int(first), int(last)) for first, last in re.findall(r' turns="(\d+)-(\d+)"', now.prompt)]
    unfolded = [turn for turn in public if not any(first <= turn.number <= last for first, last in spans)]
    assert markers_of(unfolded) <= set(markers(now.prompt))
    if now.summary:  # the scribe repeats every marker, so one that is missing is a turn it was never given
        covered = [turn for turn in public if turn.number <= now.summary.last]
        assert markers_of(covered) <= set(markers(now.summary.text))
        world.seen["summaries checked"] += 1


async def nothing_stale_passes_for_true(world, now):
    live, prompt = markers_of(now.turns), now.prompt
    for chapter in re.findall(r"<chapter n=.*?</chapter>", prompt, re.DOTALL):
        if "<correction>" in chapter:
            prompt = prompt.replace(chapter, "")
    assert set(markers(prompt)) <= live
    assert set(markers(now.summary.text if now.summary else "")) <= live
    for chapter in now.chapters:
        corrected = {turn.number for turn in chapter.corrections}
        assert all(set(markers(each.text)) <= live or each.turns[0] in corrected for each in chapter.points)
        world.seen["chapters checked"] += 1
    by_number = {turn.number: turn for turn in now.turns}
    for fact in await stored(world.table, GM):
        turn = by_number[fact.turn]
        assert set(markers(fact.text)) <= markers_of([turn]) and fact.audience == turn.audience
        world.seen["facts checked"] += 1
    if world.erased:
        assert on_disk(world, *map(str.lower, world.erased)) == set()
        world.erased = set()


async def numbers_come_from_code(world, now):
    for turn in now.turns[-3:]:
        if turn.narration and turn.outcome.rounds:
            (line,) = [note for note in turn.outcome.notes if "Luck" in note]
            faces, total = re.search(r"\[(.*)\] \+ 1 = (\d+)", line).groups()
            thrown = [int(face) for face in re.findall(r"\d+", faces)]
            assert len(thrown) == 3 and set(thrown) <= set(range(1, 7)) and sum(thrown) + 1 == int(total)
            was, then = map(
                int, re.search(r"coins (\d+) → (\d+)", str(turn.outcome.notes).replace(",", "")).groups()
            )
            assert then - was == world.gave[turn.take_key][0]


async def secrets_are_filtered_where_they_are_read(world, now):
    person, table = world.dice.choice([HOST, *PLAYERS]), world.table
    theirs = [turn for turn in now.turns if turn.audience in (None, person.id)]
    hits = await search(table, "lantern", viewer=Viewer(person.id), limit=100)
    assert {each for hit in hits for each in markers(hit.text)} <= markers_of(theirs)
    read = [
        await everything(world, Viewer(person.id, sees_hidden=True)),
        await recap.recap(table),
        now.chapters,
        await stored(table, Viewer(person.id)),
    ]
    for turn in theirs[-1:]:
        read.append(await inspection.inspect(table, person, turn.key, spoil=person is HOST))
    secret = markers_of(now.turns) - markers_of(theirs)
    assert secret.isdisjoint(markers(str(read)))
    world.seen["secrets checked"] += len(secret)


async def a_table_never_waits_on_background_work_or_another_table(world, now):
    """Another table's model never answers, and the scribe is often held. Only the GM may keep a move waiting."""
    if world.model.gm_may_answer.is_set():
        assert not world.table.narrator.running and not world.table.keep(PendingRedo).turn_key
        assert world.table.options.human_gm or all(move.held and not move.urgent for move in now.waiting)
    told = [each for each in world.table.stage.notices if "The model is busy" in each.text]
    assert len(told) == world.failed
    assert not [each for each in world.table.stage.notices if "went wrong" in each.text]
    world.table.stage.notices.clear()
    world.failed = 0


async def text_stays_text(world, now):
    assert not any("<direction>FORGED" in prompt for prompt in (*world.prompts, now.prompt))
    world.prompts.clear()
    for turn in now.turns[-3:]:
        lines = "\n".join(reply.pieces(turn)).splitlines()
        assert not [line for line in lines if line.startswith("-#") and "FORGED" in line]


PROMISES = (
    a_move_is_in_exactly_one_turn,
    a_turn_is_all_or_nothing,
    every_turn_is_in_the_prompt_or_the_meter_says_so,
    nothing_stale_passes_for_true,
    numbers_come_from_code,
    secrets_are_filtered_where_they_are_read,
    a_table_never_waits_on_background_work_or_another_table,
    text_stays_text,
)
