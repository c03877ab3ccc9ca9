"""The narrator's side of the plot, and the plot as state: it rewinds, branches, exports and is erased."""

import pytest

from bot.domain.people import EVERYONE
from bot.domain.plot import Discovery, Hook
from bot.domain.state import PLOT_KINDS
from bot.engine import branches
from bot.engine.admin import erasure
from bot.engine.narration import whispers
from bot.engine.party import hosting, moves
from bot.engine.plot import planner, scene_brief
from bot.engine.plot.plot_state import read_plot
from bot.engine.rewind import edits, undo_redo
from bot.formats.transfer import Form
from tests.formats.samples import bring, export
from tests.plot.helpers import (
    ANSWER,
    PLANNED,
    TRUTH,
    Planner,
    begun,
    clue,
    go,
    mystery,
    plot_of,
    slow_planner,
    talk,
    until,
)
from tests.referee.helpers import party
from tests.state.helpers import everything, file, gm_calls, notes, track
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer


async def test_with_no_planner_the_narrator_keeps_a_long_truth_and_can_only_add_to_it(game):
    long = f"{TRUTH} {'And there is more. ' * 60}".strip()
    refused, kept = await gm_calls(
        game, track("note", "Plan", text=long, hidden=True), ("plot", {"truth": long})
    )
    assert "`plot`" in refused
    assert kept == "Kept as the truth."
    assert await notes(game) == []

    await gm_calls(game, ("plot", {"truth": "Odo has fled."}), ("plot", {"truth": "odo has fled."}))
    await talk(game, 1)
    assert game.section("brief").strip() == f"The truth: {long}\nOdo has fled."


@pytest.mark.parametrize(
    "secret",
    [
        lambda text: track("note", "Solution", text=text, hidden=True),
        lambda text: file("Odo", text, hidden=True),
    ],
)
async def test_the_gm_is_shown_a_secret_that_it_has_written_over(game, secret):
    await gm_calls(game, secret(TRUTH))
    (added,) = await gm_calls(game, secret(f"{TRUTH} He has fled."))
    assert "replaced" not in added
    (overwritten,) = await gm_calls(game, secret("He is at the inn."))
    assert f"That replaced: “{TRUTH} He has fled.”" in overwritten


@PLANNED
async def test_the_planner_takes_over_a_truth_that_the_narrator_settled(game):
    Planner(game.model, mystery(new_arc={"title": "Short Weight", "truth": "Someone else."}))
    await game.play("We arrive.", Answer(calls=[("plot", {"truth": TRUTH})]), "A body.")
    await talk(game, 1)
    arc = (await plot_of(game)).arc
    assert (arc.name, arc.text) == ("Short Weight", TRUTH)
    assert TRUTH not in game.prompt


@PLANNED
async def test_clues_come_up_where_they_are_and_lead_to_their_conclusion(game):
    await party(game, Mira="", Bram="")
    await begun(game)
    await game.play("I call on widow Pell.", "She is in.")
    assert "What the splash shows." in game.section("brief")

    arrived, entered = await gm_calls(game, go("Weir"), ("plot", {"found": ["Floury Boot"], "by": ["Mira"]}))
    assert "Clue “floury boot” (the weir)" in arrived
    assert entered == "Entered."
    assert await notes(game) == ["📍 Weir"]

    (entered,) = await gm_calls(game, ("plot", {"found": ["boot", "splash", "dagger"]}))
    assert game.section("brief") == "Written back at Market: The reeve wants it settled by market day."
    assert "no clue called dagger" in entered
    assert ANSWER in entered
    await gm_calls(game, ("plot", {"found": ["boot"], "by": ["Bram"]}))
    assert "work out “Who killed the clerk?”. Leave that to them" in game.section("brief")
    assert ANSWER in game.section("brief")
    assert sorted(len(each.finders) for each in (await plot_of(game)).all(Discovery)) == [0, 0, 1]


@PLANNED
async def test_what_was_due_in_an_arc_is_not_read_once_it_has_ended(game):
    await begun(game, mystery(due=["Odo", "The ferryman"]))
    await talk(game, 1)
    assert "Odo wants" in game.section("brief")
    await hosting.set_options(game.table, ANA, planner=False)
    await gm_calls(game, ("plot", {"ended": "left"}), ("pass_time", {"until": "11 hours"}))
    await talk(game, 1)
    assert [each for each in ("Odo wants", "ferryman", "tithe barn") if each in game.prompt] == []


@PLANNED
async def test_the_brief_is_short_however_much_is_due(game):
    clues = [clue(f"clue {n}", "Market", "x " * 200) for n in range(6)]
    threads = [{"name": f"thread {n}", "text": "y " * 200} for n in range(12)]
    conclusions = [{"name": "Who?", "answer": "Odo.", "clues": clues}]
    await begun(
        game, mystery(conclusions=conclusions, threads=threads, due=[each["name"] for each in threads])
    )
    await talk(game, 1)
    assert 500 < len(game.section("brief")) < scene_brief.BRIEF_LIMIT + 10


@PLANNED
async def test_looking_up_a_name_does_not_bring_up_the_plot(game):
    await begun(game)
    by_name, by_kind, whole = await gm_calls(
        game, *(("look_up", {"name": n}) for n in ("Odo", "clues", "the plot"))
    )
    assert by_name.startswith("ERROR")
    assert by_kind.startswith("ERROR")
    assert TRUTH in whole
    assert (await game.turns())[-1].outcome.lookups == ()


@pytest.mark.parametrize(("tokens", "has_plot"), [(7000, False), (12_000, True)])
async def test_a_small_context_goes_without_the_tool_and_keeps_notes(game, tokens, has_plot):
    await hosting.set_options(game.table, ANA, context_tokens=tokens)
    await talk(game, 1)
    assert ("plot" in [each["name"] for each in game.request["tools"]]) is has_plot
    assert ("`plot`" in game.prompt, "Keep hidden notes" in game.prompt) == (has_plot, not has_plot)


async def test_a_whisper_cannot_write_the_truth(game):
    await talk(game, 1)
    game.model.script(Answer(calls=[("plot", {"truth": "Ben is the thief."})]), "So be it.")
    await whispers.whisper(game.table, BEN, "I am the thief.")
    await game.table.idle()
    assert (await plot_of(game)).pieces == []


@PLANNED
async def test_undo_takes_back_a_find_and_a_plan_that_was_made_from_the_turn(game):
    plans = await begun(game)
    first = await plot_of(game)
    await talk(game, planner.LEAST_TURNS_BETWEEN_PLANS)
    plans.plans.append(
        {"brief": "New.", "truth_added": "More.", "threads": [{"name": "ferryman", "closed": True}]}
    )
    await gm_calls(game, go("Weir"), ("plot", {"found": ["floury boot"]}))
    assert (await plot_of(game)).brief.text == "New."

    await undo_redo.undo(game.table, ANA)
    await game.table.idle()
    assert await plot_of(game) == first
    assert len(plans.asked) == 2


@PLANNED
async def test_a_brief_is_not_read_once_a_turn_that_it_came_from_is_edited(game):
    plans = await begun(game)
    await edits.edit_passage(game.table, ANA, (await game.turns())[0].take_key, 1, "Nobody has died.")
    await talk(game, 1)
    assert "The reeve wants" not in game.prompt
    assert "Nobody has died." in plans.asked[1]
    await talk(game, 1)
    assert game.section("brief") == "Carry on."


@PLANNED
async def test_a_redo_of_the_opening_is_planned_afresh(game):
    plans = await begun(game)
    plans.plans.append(mystery(new_arc={"title": "Other", "truth": "Pirates."}, conclusions=[]))
    game.model.script("A sail is sighted.")
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert "The reeve wants" not in game.prompt
    assert "A sail is sighted." in plans.asked[-1]
    assert TRUTH not in plans.asked[-1]
    assert (await plot_of(game)).arc.text == "Pirates."


@PLANNED
async def test_a_plan_whose_turn_was_undone_while_it_was_written_is_dropped(game):
    model = slow_planner(game)
    await moves.submit(game.table, ANA, "I act.")
    await until(lambda: model.scribe_calls)
    await undo_redo.undo(game.table, ANA)
    model.scribe_may_answer.set()
    await game.table.idle()
    assert (await plot_of(game)).pieces == []


@PLANNED
async def test_a_branch_and_an_archive_have_the_plot_and_call_no_model(game):
    plans = await begun(game)
    first = await plot_of(game)
    await talk(game, 1)
    await gm_calls(game, ("plot", {"found": ["splash"], "truth": "More."}))
    branch = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[1].key)
    restored, _ = await bring(game, await export(game.table, Form.ARCHIVE), channel="11")
    for table, plot in ((branch, first), (restored, await plot_of(game))):
        table.nudge_chores()
        await table.idle()
        async with table.db.read() as sql:
            assert await read_plot(sql) == plot
    assert len(plans.asked) == 1


@PLANNED
async def test_no_player_reads_a_piece_of_the_plot_and_a_hook_is_erased_with_its_player(game):
    await party(game, Mira="", Bram="")
    hooks = [{"character": "Mira", "hook": "Her tutor."}, {"character": "Bram", "hook": "His @own@ debt."}]
    await begun(game, mystery(hooks=hooks))
    assert not [each for each in await everything(game, EVERYONE) if each.kind in PLOT_KINDS]

    await erasure.erase_everywhere(game.game, BEN.id)
    await game.table.idle()
    assert [each.name for each in (await plot_of(game)).all(Hook)] == ["Mira"]
    assert b"@own@" not in game.table.db.path.read_bytes()
    assert (await plot_of(game)).arc.text == TRUTH
