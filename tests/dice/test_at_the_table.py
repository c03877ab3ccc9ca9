import re

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Person, Viewer
from bot.engine.party import hosting
from bot.engine.rewind import undo_redo
from bot.engine.rules import checks
from bot.engine.rules.dice_losses import throw_loss
from bot.engine.rules.ratings import Rating
from bot.engine.rules.systems import shipped_system
from bot.engine.state import player_rolls, secret_rolls
from bot.engine.state.dice_seeds import keyed_random
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_reads
from bot.store.campaign import meta
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from tests.dice.helpers import ask
from tests.state.helpers import change, everything, gm_calls, notes, roll, shown, text_of
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer


async def playing(game, key, **lines):
    await hosting.set_options(game.table, ANA, system=key)
    await sheet_edits.create(game.table, ANA, "Mira")
    for name, value in lines.items():
        await sheet_edits.set_field(game.table, ANA, name.replace("_", " "), value)


async def test_a_skill_roll_leaves_code_the_key_to_its_dice_and_its_loss(game):
    await playing(game, "percentile", Sanity="40/99")
    rolled = await player_rolls.roll(game.table, ANA, "san 1d4/1d100 bonus")
    code = rolled.move.for_code
    assert (code.stat, code.edge, code.loss) == ("Sanity", 1, "1d4/1d100")
    async with game.table.db.read() as sql:
        secret = await meta.get(sql, "secret")
    rule = shipped_system("percentile").check
    again = checks.throw_check(rule, Rating("Sanity", 40), keyed_random(secret, code.dice_key), edge=1)
    assert again == rolled.move.roll
    lost = throw_loss(code.loss, again.reading.grade, keyed_random(secret, f"{code.dice_key}/loss"))
    assert f"Loses {lost.amount} Sanity" in rolled.follows
    assert rolled.follows in rolled.move.text


async def test_conditions_change_a_skill_roll_but_not_what_code_is_told_was_typed(game):
    await playing(game, "longtale", condition="poisoned")
    rolled = await player_rolls.roll(game.table, ANA, "dex")
    assert rolled.roll.working.startswith("2d20kl1")
    assert rolled.move.for_code.edge == 0


async def test_a_move_gives_its_outcome(game):
    await playing(game, "moves")
    rolled = await player_rolls.roll(game.table, ANA, "face danger +20")
    assert rolled.move.text.endswith(f"strong hit. {shipped_system('moves').moves[0].success}")


async def test_the_gms_dice_are_read_by_the_system(game):
    await playing(game, "percentile")
    told = await gm_calls(
        game, *[roll("Mira", "d100", difficulty=65)] * 8, ask("Mira", dice="d100<=40", difficulty=40)
    )
    for line in told[:-1]:
        total = int(re.search(r"= (\d+) vs 65", line)[1])
        assert line.endswith("success") == (total <= 65)
    assert "(d100<=40). At stake" in (await notes(game))[-1]
    pressed = (await player_rolls.roll(game.table, ANA, "d100")).move
    assert (pressed.check, pressed.roll.succeeds) == ("Climb", pressed.roll.total <= 40)


async def test_the_gm_is_asked_for_no_difficulty_where_bands_are_fixed(game):
    await playing(game, "action-pool")
    await gm_calls(game, ask("Mira", dice="0d6"))
    assert "(0d6). At stake" in (await notes(game))[-1]
    assert (await player_rolls.roll_check(game.table, ANA)).roll.reading


async def test_the_gms_rolls_in_the_default_system_are_plain(game):
    told = await gm_calls(
        game,
        roll("Rat", "d1+8", difficulty=10),
        roll("Rat", "d1<=65", difficulty=65),
        roll("Rat", "2#d1 secret"),
        ask("Ana", dice="d20 secret"),
    )
    assert told[0] == "Stealth: d1 [1] + 8 = 9 vs 10: failure"
    assert told[1].endswith("vs 65 or less: success")
    assert told[2].count("= 1") == 2
    assert "for everyone to see" in told[3]
    assert len(await notes(game)) == 2


@pytest.mark.parametrize(
    ("typed", "presses"),
    [("dex", True), ("climb", True), ("d20+dex>=9", True), ("dex adv", False), ("d20+dex>=2", False),
     ("d20+dex secret", False), ("2#d20+dex", False), ("str", False)],
)  # fmt: skip
async def test_which_rolls_press_the_button(game, typed, presses):
    await playing(game, "longtale")
    await gm_calls(game, ask("Mira", dice="d20+dex"))
    move = (await player_rolls.roll(game.table, ANA, typed)).move
    assert bool(move and move.check) == presses


async def test_the_gm_reads_a_secret_roll_for_a_few_turns_and_nobody_else_does(game):
    await game.play("Hello.", "Rain.")
    await player_rolls.roll(game.table, BEN, "d1+776 pilfer secret")
    await game.table.idle()
    assert (len(game.model.requests), await game.waiting()) == (1, [])
    for _ in range(secret_rolls.TURNS_READ):
        await game.play("On.", "Rain.")
        assert "pilfer: d1 [1] + 776 = 777" in game.prompt
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert "pilfer" in game.prompt
    await game.play("On.", "Rain.")
    assert "pilfer" not in game.prompt
    assert "pilfer" not in str(await game.turns())
    for viewer in (EVERYONE, Viewer(ANA.id, sees_hidden=True)):
        assert "pilfer" not in str(await everything(game, viewer))
        assert await world_reads.search(game.table, viewer, "secret", 5) == []
    for _ in range(2):
        await undo_redo.undo(game.table, ANA)
    await game.play("On.", "Rain.")
    assert "pilfer" in game.prompt


async def test_a_secret_roll_is_in_nobody_elses_archive(game):
    await player_rolls.roll(game.table, BEN, "d6 pilfer secret")
    for person in (ANA, BEN):
        async with game.table.db.rehearse() as sql:
            await scrub_copy(sql, CopyFor.ARCHIVE, Viewer(person.id, sees_hidden=True))
            kept = [
                tuple(row)
                for name in ("events", "entities")
                for row in await sql.all(f"SELECT * FROM {name}")
            ]
        assert ("pilfer" in str(kept)) == (person is BEN)


async def test_secret_rolls_cannot_pile_up(game):
    for _ in range(secret_rolls.OPEN_LIMIT):
        await player_rolls.roll(game.table, BEN, "d6 secret")
    with pytest.raises(LongtaleError, match="already has 10"):
        await player_rolls.roll(game.table, BEN, "d6 secret")
    assert (await player_rolls.roll(game.table, ANA, "d6 secret")).is_noted


async def test_a_secret_roll_leaves_nothing_in_the_channel(room):
    before = [each.id for each in room.posts]
    result = await room.slash("roll", dice="d1+776 secret", by=room.ben)
    assert "**777**" in text_of(result)
    assert "Only you and the GM" in text_of(result)
    assert shown(result).flags.ephemeral
    assert ([each.id for each in room.posts], room.model.requests) == (before, [])


async def test_notation_works_where_no_campaign_is_played(empty_room):
    assert shown(await empty_room.slash("roll", dice="d6 secret")).flags.ephemeral
    assert "**1** vs 65 or less: success" in text_of(await empty_room.slash("roll", dice="d1<=65"))
    assert text_of(await empty_room.slash("roll", dice="6#3W1")).count("**3**") == 6
    offered = await empty_room.ana.autocomplete(empty_room.channel, "roll", "dice", "d20+5")
    assert [each["value"] for each in offered] == ["d20+5"]


async def test_repeats_are_one_message_and_the_gm_reads_each(room):
    before = len(room.posts)
    await room.slash("roll", dice="10#10d10000 # *wide*")
    assert len(room.posts) == before + 1
    assert r"\*wide\*" in room.told[-1]
    assert len(await room.waiting()) == 10


async def test_skills_are_completed_and_a_private_one_is_only_its_owners(room):
    async def offered(member, typed):
        return [each["value"] for each in await member.autocomplete(room.channel, "roll", "dice", typed)]

    await hosting.set_options(room.table, Person(str(room.ana.id), "Ana"), system="percentile")
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.slash("sheet set", field="Spot Hidden", value="65", by=room.ben)
    room.model.script(Answer(calls=[change("Bram", ("stat", "Spore lore", 0, "70"))]), "You know.")
    await room.slash("whisper", text="I study.", by=room.ben)
    assert await offered(room.ben, "spo hard") == ["spo hard", "Spot Hidden hard", "Spore lore hard secret"]
    assert await offered(room.ana, "spor") == ["spor"]
    assert len(await offered(room.ben, "")) == 25
    assert await offered(room.ben, "x" * 300) == []
    assert "vs 32" in text_of(await room.slash("roll", dice="Spot Hidden hard", by=room.ben))
    assert "would show a secret" in text_of(await room.slash("roll", dice="spore lore", by=room.ben))
    assert "vs 70" in text_of(await room.slash("roll", dice="spore lore secret", by=room.ben))
    assert "Spore" not in "".join(room.told)
