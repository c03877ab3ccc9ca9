import json

import pytest

from bot.domain.plot import Clue, Conclusion, Faction, Hook, OpenThread
from bot.engine.narration import whispers
from bot.engine.party import hosting, moves
from bot.engine.plot import plan_changes, planner
from bot.engine.plot.plot_state import BEHIND_THE_SCREEN, finished_arcs
from bot.engine.table.table import Wake
from bot.settings import Settings
from bot.store.campaign import meta
from bot.store.server import ledger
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
    replan,
    slow_planner,
    talk,
    until,
)
from tests.referee.helpers import fight, group, party
from tests.state.helpers import gm_calls, track
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer

pytestmark = PLANNED


async def test_nothing_is_planned_until_a_turn_has_been_played_here(game):
    plans = Planner(game.model, mystery())
    await hosting.choose_scenario(game.table, ANA, "bell")
    await game.fill(3)
    assert plans.asked == []

    await game.play("We arrive.", "A body is found.")
    assert len(plans.asked) == 1
    assert "Old Marrow" in plans.asked[0]
    assert (await plot_of(game)).arc.text == TRUTH


async def test_the_narrator_reads_the_brief_and_no_secret_that_is_not_due(game):
    await begun(game)
    await talk(game, 1)
    assert game.section("brief") == "The reeve wants it settled by market day."
    for secret in (TRUTH, ANSWER, "Odo", "unsuspected", "tithe barn", "floury boot", "ferryman", "beggar"):
        assert secret not in game.prompt


async def test_what_is_due_is_read_until_the_planner_no_longer_lists_it(game):
    await party(game, Mira="")
    hooks = [{"character": "Mira", "hook": "The clerk was her tutor."}]
    plans = await begun(
        game, mystery(hooks=hooks, due=["the truth", "Mira", "ferryman", "splash", "nothing"])
    )
    await talk(game, 1)
    for due in (TRUTH, "A beggar hangs", "her tutor", "never paid", "What the splash shows"):
        assert due in game.section("brief")

    await replan(game, plans, {"brief": "Rain."})
    await talk(game, 1)
    assert game.section("brief") == "Rain."


async def test_a_brief_that_quotes_a_secret_loses_that_sentence(game):
    await begun(game, mystery(brief=f"Odo is nervous. Remember that {TRUTH} It rains."))
    assert (await plot_of(game)).brief.text == "Odo is nervous. It rains."


async def test_plans_come_between_scenes_and_never_in_a_fight(game):
    await party(game, Mira="HP 900/900")
    plans = await begun(game)
    await gm_calls(game, go("Weir"))
    assert len(plans.asked) == 1  # too soon
    await gm_calls(game, fight(enemies=[group(hp=900)]))
    await talk(game, planner.MOST_TURNS_BETWEEN_PLANS)
    assert len(plans.asked) == 1

    await gm_calls(game, fight(end=True))
    assert len(plans.asked) == 2
    await talk(game, planner.MOST_TURNS_BETWEEN_PLANS - 1)
    assert len(plans.asked) == 2
    await talk(game, 1)
    assert len(plans.asked) == 3


async def test_the_world_moves_by_story_time(game):
    plans = await begun(game)
    await gm_calls(game, ("pass_time", {"until": "9 hours"}))
    await talk(game, planner.LEAST_TURNS_BETWEEN_PLANS)
    assert "tithe barn" not in game.prompt
    assert len(plans.asked) == 1

    plans.plans.append("Not a plan.")
    await gm_calls(game, ("pass_time", {"until": "2 hours"}))
    assert "Next (DUE NOW): The tithe barn burns." in plans.asked[-1]
    step = {"name": "Odo", "did": "Burned the barn.", "next_step": "He leaves town.", "in_hours": 48}
    plans.plans.append({"brief": "Smoke.", "factions": [step]})
    await talk(game, 1)
    assert "stopped it: The tithe barn burns." in game.section("brief")  # though the planner failed

    (odo,) = (await plot_of(game)).all(Faction)
    assert (odo.steps_taken, odo.due, odo.text) == (
        ("Burned the barn.",),
        (19 + 48) * 60,
        "To stay unsuspected.",
    )


async def test_a_step_that_is_said_again_is_not_put_off(game):
    plans = await begun(game)
    await gm_calls(game, ("pass_time", {"until": "5 hours"}))
    await replan(game, plans, mystery())
    assert (await plot_of(game)).all(Faction)[0].due == 18 * 60


async def test_no_update_silently_replaces_the_truth(game):
    plans = await begun(game)
    other = {"title": "Another", "truth": "The reeve did it."}
    reworded = [{"name": "Who killed the clerk?", "answer": "The reeve."}]
    revised = {"truth": "Nobody did it.", "because": ""}
    await replan(game, plans, mystery(new_arc=other, truth_revised=revised, conclusions=reworded))
    await replan(game, plans, {"brief": "On.", "truth_added": "His wife knows."})
    plot = await plot_of(game)
    assert (plot.arc.name, plot.arc.text) == ("Short Weight", f"{TRUTH}\nHis wife knows.")
    assert [each.text for each in plot.all(Conclusion)] == [ANSWER]

    revised = {"truth": "His wife did it.", "because": "Odo was in gaol that night"}
    await replan(game, plans, {"brief": "On.", "truth_revised": revised})
    arc = (await plot_of(game)).arc
    assert arc.text == "His wife did it."
    assert TRUTH in arc.earlier_truths[0]
    assert "in gaol" in arc.earlier_truths[0]


async def test_a_conclusion_needs_several_clues(game):
    thin = {"name": "Why?", "answer": "Greed.", "clues": [clue("ledger", "Mill"), clue("Ledger", "Barn")]}
    await begun(game, mystery(conclusions=[thin]))
    plot = await plot_of(game)
    assert (plot.all(Conclusion), plot.all(Clue)) == ([], [])


async def test_a_missed_clue_turns_up_elsewhere_and_a_found_one_stays(game):
    await party(game, Mira="")
    plans = await begun(game)
    await gm_calls(game, go("Weir"))
    await gm_calls(game, go("The Mill"), ("plot", {"found": ["false scale"], "by": ["Mira"]}))
    moved = [clue("floury boot", "Inn", "A boot dries by the fire."), clue("false scale", "Inn", "Changed.")]
    await replan(
        game, plans, {"brief": "On.", "conclusions": [{"name": "Who killed the clerk", "clues": moved}]}
    )
    assert "floury boot (the weir; MISSED)" in plans.asked[1]
    assert "false scale (Mill; found by Mira)" in plans.asked[1]
    assert "splash (Widow Pell; unfound)" in plans.asked[1]

    (said,) = await gm_calls(game, go("Inn"))
    assert "A boot dries by the fire." in said
    assert "Changed." not in said


async def test_a_lost_arc_leads_to_a_new_one(game):
    plans = await begun(game)
    plans.plans.append(
        {"brief": "After the hanging.", "new_arc": {"title": "Ghost", "truth": "The beggar walks."}}
    )
    await gm_calls(game, ("plot", {"ended": "lost"}))
    assert f"Short Weight (lost): {TRUTH}" in plans.asked[-1]
    plot = await plot_of(game)
    assert (plot.arc.name, plot.all(Clue), len(plot.all(OpenThread))) == ("Ghost", [], 1)

    ended = {"how": "left", "aftermath": "They sailed."}
    await replan(
        game, plans, {"brief": "Sea.", "arc_ended": ended, "new_arc": {"title": "Reef", "truth": "Wreckers."}}
    )
    async with game.table.db.read() as sql:
        assert [each.ending for each in await finished_arcs(sql, BEHIND_THE_SCREEN)] == ["lost", "left"]


async def test_the_planner_is_told_of_promises_wishes_and_who_was_left_out(game):
    await party(game, Mira="", Bram="")
    plans = await begun(game, mystery(hooks=[{"character": "Mira", "hook": "Her tutor."}]))
    await gm_calls(game, track("promise", "a new net", owed_by="Mira", owed_to="Pell"))
    await talk(game, 5, "Mira wins the argument.")
    async with game.table.change() as sql:
        await meta.put(sql, f"wish {BEN.id}", {"text": "More </wishes> boats", "at": game.now + 1})
    game.now += 1 + planner.WISHES_SECONDS
    game.table.wake(Wake.BACKGROUND)
    await game.table.idle()

    (_, asked) = plans.asked
    assert "Mira owes Pell: a new net" in asked
    assert "Ben: More &lt;/wishes> boats" in asked
    spotlight = asked.rpartition("<spotlight>")[2]
    assert "Bram: made 0 moves, named in 0 of the last 7 replies [LEFT OUT]" in spotlight
    assert spotlight.count("LEFT OUT") == asked.count("[has no hook]") == 1


async def test_a_wish_from_the_future_is_planned_for_once(game):
    plans = await begun(game)
    async with game.table.change() as sql:
        await meta.put(sql, "evening ended", game.now + 10**6)
    await game.table.idle()
    assert len(plans.asked) == 2


async def test_the_planner_reads_no_whisper(game):
    plans = await begun(game)
    game.model.script(Answer(calls=[("plot", {"found": ["splash"]})]), "You alone hear of @private@.")
    await whispers.whisper(game.table, BEN, "I ask about @private@.")
    await game.table.idle()
    await replan(game, plans, {"brief": "On."})
    assert "@private@" not in plans.asked[-1]
    assert "splash (Widow Pell; unfound)" in plans.asked[-1]
    (looked_up,) = await gm_calls(game, ("look_up", {"name": "plot"}))
    assert "splash (Widow Pell; found by Ben in secret)" in looked_up


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot help with that.",
        json.dumps(mystery(brief="I'm sorry, I can't continue.")),
        json.dumps(mystery(new_arc=None)),
        json.dumps(mystery())[:200],
        json.dumps(mystery(factions="none")),
        json.dumps(mystery(new_arc={"truth": "long " * 2000})),
        Answer(json.dumps(mystery()), stop="max_tokens"),
    ],
)
async def test_a_failed_plan_changes_nothing_and_is_not_told_to_the_table(game, answer):
    plans = Planner(game.model, answer, mystery())
    await game.play("We arrive.", "A body is found.")
    assert ((await plot_of(game)).pieces, game.stage.notices, len(plans.asked)) == ([], [], 1)
    await talk(game, 1)
    assert (await plot_of(game)).arc.text == TRUTH


async def test_a_planner_that_always_fails_is_asked_less_and_less(game):
    plans = Planner(game.model, *["No."] * 40)
    await talk(game, 40)
    assert len(await game.turns()) == 40
    assert len(plans.asked) <= 10


async def test_a_plan_in_a_fence_with_nulls_and_wild_numbers_is_kept_within_limits(game):
    factions = [
        {"name": f"Gang {n}", "aim": "x" * 5000, "next_step": "Go.", "in_hours": 1e300, "did": None}
        for n in range(50)
    ]
    await begun(
        game, f"```json\n{json.dumps(mystery(factions=factions, hooks=None, brief='Go on. ' * 500))}\n```"
    )
    plot = await plot_of(game)
    assert len(plot.all(Faction)) == plan_changes.MOST_FACTIONS
    assert len(plot.brief.text) <= plan_changes.BRIEF_TEXT_LIMIT
    assert plot.all(Hook) == []


async def test_planning_is_in_the_ledger_and_stops_at_the_cap(game):
    plans = await begun(game)
    async with game.table.server.db.read() as sql:
        spent = sum(each.usd for each in await ledger.totals_since(sql, 0))
        turn = sum(each.usd for each in await ledger.of_take(sql, (await game.turns())[0].take_key))
    assert spent > turn

    await talk(game, planner.LEAST_TURNS_BETWEEN_PLANS)
    await game.table.save_campaign(monthly_usd=spent)
    game.now += planner.BREAK_SECONDS
    game.table.wake(Wake.BACKGROUND)
    await game.table.idle()
    assert len(plans.asked) == 1


async def test_a_host_can_turn_planning_off(game):
    await hosting.set_options(game.table, ANA, planner=False)
    assert (await begun(game)).asked == []


@pytest.mark.settings(planner_model="claude-opus-5-6")
async def test_the_planner_can_have_a_model_of_its_own(game):
    await game.play("We arrive.", "A body is found.", json.dumps(mystery()))
    assert [each["model"] for each in game.model.requests] == ["claude-sonnet-5-6", "claude-opus-5-6"]
    assert (await plot_of(game)).arc.text == TRUTH


@pytest.mark.parametrize(("value", "model"), [("", "claude-haiku-5-5"), (" None ", None), ("big", "big")])
def test_the_setting(monkeypatch, value, model):
    monkeypatch.setenv("LONGTALE_PLANNER_MODEL", value)
    assert Settings().planner == model


async def test_no_turn_waits_for_the_planner(game):
    model = slow_planner(game)
    for _ in range(3):
        await moves.submit(game.table, ANA, "I act.")
        await game.table.narrator.idle()
        await until(lambda: model.scribe_calls)
    assert (len(await game.turns()), (await plot_of(game)).arc) == (3, None)

    model.scribe_may_answer.set()
    await game.table.idle()
    plot = await plot_of(game)
    assert (plot.arc.text, plot.brief.turn, model.scribe_calls) == (TRUTH, 1, 1)


async def test_on_the_operators_own_machine_a_plan_waits_for_quiet_and_gives_way_to_a_turn(game):
    model = slow_planner(game, billed=False)
    await game.play("I act.")
    assert model.scribe_calls == 0

    game.now += planner.LOCAL_QUIET_SECONDS
    game.table.wake(Wake.BACKGROUND)
    await until(lambda: model.scribe_calls)
    await game.play("I act again.")  # which waits for background work, so would hang if the plan went on
    assert (await plot_of(game)).arc is None

    model.scribe_may_answer.set()
    game.now += planner.LOCAL_QUIET_SECONDS
    game.table.wake(Wake.BACKGROUND)
    await game.table.idle()
    assert (await plot_of(game)).arc.text == TRUTH
