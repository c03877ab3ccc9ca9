"""Changes to sheets that the scribe notices: offered, never made unasked, and never twice."""

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.human_gm import gm_posts, gm_whispers, noticing, offers
from bot.engine.state.sheets import sheet_edits
from tests.human_gm.helpers import gm_tells, noticed
from tests.state.helpers import count_of, text_of, thing
from tests.support.engine import BEN, CHO
from tests.support.model_server import prompt_text
from tests.table.helpers import post_saying

WOUND = (1, "Bram", "resource", "hp", -3)


@pytest.fixture
async def bram(kept):
    await sheet_edits.create(kept.table, BEN, "Bram")
    await sheet_edits.set_field(kept.table, BEN, "HP", "20/20")
    return kept


async def scribe_reads(game, *answers):
    game.model.script_scribe(*answers)
    game.now += noticing.WAIT_SECONDS
    game.table.nudge_chores()
    await game.table.idle()


async def listed(game):
    return [f"{each.who} {each.change}" for each in await offers.waiting(game.table)]


async def confirm_all(game):
    await offers.confirm(game.table, CHO, range(1000))


async def test_the_gm_applies_some_dismisses_the_rest_and_is_not_asked_again(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    full = await count_of(room, "Bram", "resource:hp")
    await room.gil.send(room.channel, "The hag rakes Bram for 3, and he is terrified. He finds a pearl.")
    room.model.script_scribe(
        noticed(WOUND, (1, "Bram", "condition", "frightened", 1), (1, "Bram", "item", "pearl", 1))
    )
    await room.env.advance_time(noticing.WAIT_SECONDS)
    card = post_saying(room, "For the GM to confirm")
    assert card.content.splitlines()[1:] == [
        "- **Bram** −3 HP · the hag",
        "- **Bram** now frightened · the hag",
        "- **Bram** +1 pearl · the hag",
    ]
    for member in (room.ben, room.ana):
        assert text_of(await member.click(card, label="Apply all")).startswith(
            "Only a person in the GM's seat"
        )
    assert await count_of(room, "Bram", "resource:hp") == full

    await room.restart()
    (menu,) = card.components[1].children
    await room.gil.select(card, [menu.options[at].value for at in (0, 2)], custom_id=menu.custom_id)
    assert "-# 📋 The GM confirmed: Bram −3 HP; Bram +1 pearl" in room.told
    await room.gil.click(post_saying(room, "For the GM to confirm"), label="Dismiss")
    await room.env.advance_time(3600)
    sheet = await thing(room, "Bram")
    assert sheet.health.count == full - 3 and "item:pearl" in sheet.entries
    assert "condition:frightened" not in sheet.entries
    assert not [each for each in room.told if "to confirm" in each] and len(room.model.requests) == 1


async def test_turns_are_read_in_batches_at_a_counted_cost_and_whispers_never(bram):
    await gm_whispers.to_player(bram.table, CHO, BEN, "You lose a toe.")
    bram.model.script_scribe(noticed())
    for number in range(noticing.BATCH_TURNS):
        assert bram.model.requests == []
        await gm_tells(bram, f"Rain, part {number}.")
    (request,) = bram.model.requests
    assert "HP 20/20" in prompt_text(request) and "toe" not in prompt_text(request)
    async with bram.table.server.db.read() as sql:
        assert await sql.value("SELECT usd FROM ledger WHERE purpose = 'sheet_changes'") > 0


async def test_a_table_without_sheets_pays_nothing(kept):
    await gm_tells(kept, "The hag rakes Bram for 3.")
    await scribe_reads(kept)
    await sheet_edits.create(kept.table, BEN, "Bram")
    await scribe_reads(kept)
    assert kept.model.requests == []


async def test_what_does_not_fit_a_sheet_or_a_turn_is_not_offered(bram):
    await gm_tells(bram, "Much happens.")
    unfit = [
        (1, "Nobody", "resource", "HP", -1),
        (7, "Bram", "resource", "HP", -1),
        (1, "Bram", "resource", "Mana", -1),
        (1, "Bram", "item", "anvil", -1),
        (1, "Bram", "condition", "prone", -1),
        (1, "Bram", "item", " ", 1),
        (1, "Bram", "money", "gold", 10**30),
    ]
    await scribe_reads(bram, noticed(*unfit, WOUND, WOUND))
    assert await listed(bram) == ["Bram −6 HP"]


async def test_an_edit_replaces_an_open_offer_but_never_repeats_one_that_was_settled(bram):
    post = await gm_tells(bram, "Bram takes 3.")
    await scribe_reads(bram, noticed(WOUND))
    bram.model.script_scribe(noticed((1, "Bram", "resource", "HP", -5)))
    await gm_posts.edit(bram.table, post, "Bram takes 5.")
    await bram.table.idle()
    assert await listed(bram) == ["Bram −5 HP"]
    await confirm_all(bram)
    bram.model.script_scribe(noticed((1, "Bram", "resource", "HP", -5)))
    await gm_posts.edit(bram.table, post, "Bram takes 5, and howls.")
    await bram.table.idle()
    assert "turn 1: Bram −5 HP" in prompt_text(bram.model.requests[-1])
    with pytest.raises(LongtaleError, match="settled"):
        await confirm_all(bram)
    assert await count_of(bram, "Bram", "resource:hp") == 15


async def test_a_deleted_post_takes_its_offer_with_it(bram):
    post = await gm_tells(bram, "Bram takes 3.")
    await scribe_reads(bram, noticed(WOUND))
    await gm_posts.edit(bram.table, post, "")
    await bram.table.idle()
    assert await listed(bram) == [] and len(bram.model.requests) == 1


async def test_a_change_that_was_made_by_hand_settles_one_offer_and_no_more(bram):
    for _ in range(2):
        await gm_tells(bram, "Bram takes 3.")
    await scribe_reads(bram, noticed(WOUND, (2, *WOUND[1:])))
    await sheet_edits.set_field(bram.table, BEN, "HP", "-3")
    assert await listed(bram) == ["Bram −3 HP"]
    await confirm_all(bram)
    await gm_tells(bram, "Bram takes 3 more.")
    await scribe_reads(bram, noticed((3, *WOUND[1:])))
    await confirm_all(bram)
    assert await count_of(bram, "Bram", "resource:hp") == 11


async def test_a_wound_that_its_player_marked_is_not_offered_but_the_next_is(bram):
    await gm_tells(bram, "Bram takes 3.")
    await sheet_edits.set_field(bram.table, BEN, "HP", "-3")
    await scribe_reads(bram, noticed(WOUND))
    assert await listed(bram) == []
    await gm_tells(bram, "Bram takes 3 again.")
    await scribe_reads(bram, noticed((2, *WOUND[1:])))
    assert await listed(bram) == ["Bram −3 HP"]


async def test_an_answer_that_is_no_list_is_asked_for_again_later(bram):
    await gm_tells(bram, "Bram takes 3.")
    await scribe_reads(bram, "I would rather not.")
    assert await listed(bram) == [] and len(bram.model.requests) == 1
    await scribe_reads(bram, noticed(WOUND))
    assert await listed(bram) == ["Bram −3 HP"]


async def test_a_wound_at_0_hp_is_not_offered_after_the_next_healing(bram):
    await sheet_edits.set_field(bram.table, BEN, "HP", "0")
    await gm_tells(bram, "Bram takes 3.")
    await scribe_reads(bram, noticed(WOUND))
    assert await listed(bram) == []
    await sheet_edits.set_field(bram.table, BEN, "HP", "+8")
    assert await listed(bram) == []


async def test_a_condition_that_is_over_before_the_gm_has_decided_is_not_offered(bram):
    await gm_tells(bram, "Bram takes 3, and is knocked flat and blinded.")
    await scribe_reads(
        bram, noticed(WOUND, *((1, "Bram", "condition", it, 1) for it in ("prone", "blinded")))
    )
    await gm_tells(bram, "Bram gets up.")
    await scribe_reads(bram, noticed((2, "Bram", "condition", "prone", -1)))
    assert await listed(bram) == ["Bram −3 HP", "Bram now blinded"]
    await confirm_all(bram)
    await gm_tells(bram, "Bram can see again, and slips.")
    await scribe_reads(
        bram, noticed((3, "Bram", "condition", "blinded", -1), (3, "Bram", "condition", "prone", 1))
    )
    assert await listed(bram) == ["Bram no longer blinded", "Bram now prone"]
