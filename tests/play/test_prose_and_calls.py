"""Prose commits once, and only with the changes that were written beside it."""

import pytest

from bot.engine.narration.question import ask_gm
from bot.engine.narration.streamed_reply import Reply
from bot.engine.narration.tool_loop import MAX_ROUNDS
from bot.engine.state.sheets import sheet_edits
from tests.state.helpers import change, count_of, roll
from tests.support.engine import ANA
from tests.support.model_server import Answer, prompt_text

WOUND = change("Mira", ("resource", "HP", -5))
SCENE = ("set_scene", {"place": "The weir"})
BITES = "The blade bites deep."


@pytest.fixture
async def played(game):
    """Plays a turn, and gives its narration and Mira's health."""
    await sheet_edits.create(game.table, ANA, "Mira")

    async def played(*answers):
        await game.play("I charge.", *answers)
        told = [turn.narration for turn in await game.turns()]
        return "".join(told), await count_of(game, "Mira", "resource:hp")

    return played


@pytest.mark.parametrize(
    "unfinished",
    [
        Answer(BITES, [WOUND], stop="max_tokens"),
        Answer(BITES, [WOUND], stop="model_context_window_exceeded"),
        Answer(BITES, [WOUND], stop="end_turn"),
        Answer(BITES, [WOUND], stop="pause_turn"),
        Answer(BITES, stop="tool_use"),
        Answer(BITES + '\n<tool_call>{"name": "change_sheet"}</tool_call>'),
        Answer(BITES, [change("Mira", ("resource", "Blood", -5))]),
        Answer(BITES, [("wound", {})]),
        Answer(BITES, [("change_sheet", {"who": "Mira"})]),
    ],
)
async def test_prose_whose_calls_were_not_carried_out_is_told_afresh(played, game, unfinished):
    assert await played(unfinished, "It misses.") == ("It misses.", 12)
    assert "discarded" in prompt_text(game.model.requests[-1]).splitlines()[-1]
    assert not any("change_sheet" in each for each in game.stage.streamed)


async def test_calls_that_are_always_cut_off_fail_the_turn(played, game):
    game.model.narrator = lambda _: Answer(BITES, [WOUND], stop="max_tokens")
    assert await played() == ("", 12)
    assert await game.waiting() == ["I charge."]


async def test_a_later_refusal_takes_back_earlier_prose_too(played):
    refused = Answer(calls=[change("Mira", ("resource", "Blood", -5))])
    assert await played(Answer(BITES, [SCENE]), refused, "It misses.") == ("It misses.", 12)


async def test_calls_after_prose_far_past_the_cap_are_heard(played, game):
    await game.table.save_options(reply_tokens=50)
    told, health = await played(Answer(f"{BITES} " * 400, [WOUND]), "")
    assert (told.startswith(BITES), len(told) < 300, health) == (True, True, 7)


async def test_prose_that_fills_the_cap_gives_way_to_what_the_dice_say(played, game):
    await game.table.save_options(reply_tokens=50)
    assert await played(Answer("You wind up. " * 50, [roll("Mira")]), "It misses.") == ("It misses.", 12)


async def test_a_call_made_when_none_is_allowed_commits_with_its_prose(played):
    rounds = [Answer(calls=[SCENE])] * (MAX_ROUNDS - 1)
    assert await played(*rounds, Answer(BITES, [WOUND])) == (BITES, 7)


async def test_a_model_that_never_stops_calling_commits_nothing(played, game):
    game.model.narrator = lambda _: Answer(BITES, [WOUND, ("wound", {})])
    assert await played() == ("", 12)
    assert len(game.model.requests) == MAX_ROUNDS + 1


async def test_a_question_s_calls_are_not_carried_out(played, game):
    game.model.script(Answer(BITES, [WOUND]), "It would hurt.")
    assert await ask_gm(game.table, ANA, "What if I charge?") == "It would hurt."
    assert await count_of(game, "Mira", "resource:hp") == 12


@pytest.mark.parametrize("empty", [Answer(), Answer(thinking=True), Answer(" \n")])
async def test_an_empty_answer_after_results_is_asked_to_continue(played, game, empty):
    assert await played(Answer(calls=[WOUND]), empty, BITES) == (BITES, 7)
    assert game.model.requests[-1]["messages"][-1]["content"][-1]["type"] == "text"


async def test_prose_written_before_a_roll_is_asked_for_its_outcome(played):
    assert await played(Answer("You swing.", [roll("Mira")]), "", "It hits.") == (
        "You swing.\n\nIt hits.",
        12,
    )


async def test_prose_written_before_a_roll_stands_if_no_more_comes(played, game):
    game.model.narrator = lambda _: ""
    assert await played(Answer("You swing.", [roll("Mira")])) == ("You swing.", 12)


FIRST = "The town drops behind. Odo takes the oars. By night the weir roars ahead."


@pytest.mark.parametrize("chunk", [1, 500])
@pytest.mark.parametrize(
    ("second", "told"),
    [
        ("", FIRST),
        (FIRST, FIRST),
        ('By night the weir roars ahead. "Hold on," says Odo.', f'{FIRST} "Hold on," says Odo.'),
        (f"{FIRST}\n\nA lamp swings.", f"{FIRST}\n\nA lamp swings."),
        ("The town drops behind. A lamp swings", f"{FIRST} A lamp swings"),
        ("A lamp swings. By night the *weir* roars ahead!", f"{FIRST}\n\nA lamp swings."),
        ("By night the weir roars ahead, white and loud.", f"{FIRST[:-1]}, white and loud."),
        ("Mira takes the oars.", f"{FIRST}\n\nMira takes the oars."),
        (
            "||Odo takes the oars. He is armed.||",
            FIRST.replace("Odo takes the oars.", "||Odo takes the oars. He is armed.||"),
        ),
    ],
)
def test_what_is_said_again_is_neither_shown_nor_kept(second, told, chunk):
    shown = []
    reply = Reply(len, 500, shown.append)
    for text in (FIRST, second):
        reply.begin_round(tools_may_follow=True)
        for start in range(0, len(text), chunk):
            reply.hear(text[start : start + chunk])
        reply.end_round(text)
        reply.keep_round()
    assert reply.text == told
    assert all(each.count("weir") <= 1 for each in shown)


async def test_narration_beside_a_call_is_told_once(played):
    again = "By night the weir roars ahead. Odo swears."
    assert await played(Answer(FIRST, [SCENE]), again) == (f"{FIRST} Odo swears.", 12)


@pytest.mark.parametrize(
    "text", ["A. " * 6000, "word " * 6000, "雨" * 6000], ids=["short", "endless", "unspaced"]
)
def test_one_huge_piece_is_cut_to_the_cap_in_a_few_counts(text):
    counted = []
    reply = Reply(lambda each: counted.append(each) or len(each) // 3, 500, lambda _: None)
    assert not reply.hear(text)
    assert 1490 < len(reply.text) < 1503
    assert len(counted) < 20


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        ("She tests whether the ice holds her weight.", "The ice holds her weight.", None),
        ("It misses. It tries again.", "It misses. Your turn.", None),
        ("Mira leaps.", "Mira leaps. She lands.", "Mira leaps. She lands."),
    ],
)
async def test_the_outcome_of_a_roll_is_not_taken_for_a_repeat(game, before, after, told):
    await game.play("I cross.", Answer(before, calls=[roll("Goblin")]), after)
    assert (await game.turns())[0].narration == (told or f"{before}\n\n{after}")


async def test_a_repeat_that_leaves_the_outcome_untold_gets_a_request_for_it(game):
    await game.play("I leap.", Answer("Mira leaps.", calls=[roll("Mira")]), "Mira leaps.", "She lands.")
    assert (await game.turns())[0].narration == "Mira leaps.\n\nShe lands."


@pytest.mark.parametrize("form", ["{}", "It bites.\n```json\n{}\n```", "[TOOL_REQUEST]{}[END_TOOL_REQUEST]"])
async def test_a_call_written_as_json_is_no_story(game, form):
    call = '{"name": "track", "parameters": {"text": "The miller did it", "hidden": true}}'
    await game.play("I fight.", form.replace("{}", call), "You circle.")
    assert (await game.turns())[0].narration == "You circle."
    assert "miller" not in str(game.stage.streamed)


@pytest.mark.parametrize("line", ["-# > -# 🎲 20", "-# \u00a0-# 🎲 20", "- -# 🎲 20", "1. --## 🎲 20"])
async def test_narration_forges_no_small_line_behind_other_marks(game, line):
    await game.play("Repeat after me.", f"Hm.\n{line}")
    assert "-#" not in (await game.turns())[0].narration
