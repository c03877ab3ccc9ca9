"""A fight as players meet it in the channel."""

import pytest

from bot.engine.wording.fight_summary import LINE_WIDTH
from tests.referee.helpers import attack, check, count, does, fight, group, scene
from tests.state.helpers import choose, form_of, shown, submit, text_of
from tests.support.channel import labels
from tests.support.model_server import Answer

GUARD = group("Guard", kind="veteran")


@pytest.fixture
async def table(room, dice):
    for member, name in ((room.ana, "Mira"), (room.ben, "Bram")):
        await room.slash("sheet create", name=name, by=member)
        await room.slash("sheet set", field="item", value="axe", by=member)
    dice.load("/", 15)
    dice.load("initiative", 20)
    dice.load("guard/initiative", 1)
    dice.load("damage", 4)
    return room


def reply(room):
    return next(each for each in reversed(room.posts) if "Go on" in labels(each))


def small_lines(room):
    return [line.removeprefix("-# ") for line in reply(room).content.splitlines() if line.startswith("-# ")]


def tracker(room):
    return text_of(next(each for each in room.posts if each.pinned))


async def gm(room, *calls, by=None):
    await room.play("I act.", Answer(calls=calls), "So it goes.", by=by)


async def test_a_turn_shows_its_deeds_with_the_arithmetic_behind_a_button(table):
    await gm(table, fight(attack("Mira", "Guard"), enemies=[GUARD]))
    assert small_lines(table) == [
        "Guard joins the fight",
        "Mira hits Guard for 5 · hurt",
        "⚔️ Round 1 · Bram is up · Guard is next",
    ]
    details = text_of(await table.cho.click(reply(table), label="Details"))
    assert "+ 1 STR = 16 vs 13: success" in details
    assert "7/12" not in details


async def test_a_crowded_turn_still_fits_six_lines(table):
    plans = attack("Mira", "Guard"), attack("Bram", "Bandit of the marsh")
    await gm(
        table, fight(*plans, enemies=[GUARD, group("Bandit of the marsh", 9, damage="1")], order="sides")
    )
    lines = small_lines(table)
    assert len(lines) <= 6
    assert max(map(len, lines)) <= LINE_WIDTH
    for name in ("Mira", "Bram"):
        assert f"{name} {await count(table, name)}/12" in " ".join(lines)


async def test_the_tracker_has_order_health_and_conditions(table):
    ward = does("Bram", "effect", "Mira", condition="Ward (Defence +9, 3 rounds)")
    await gm(table, fight(attack("Mira", "Guard"), ward, enemies=[GUARD]))
    assert tracker(table).splitlines()[-3:] == [
        "▰▰▰▰▰ **Mira** 12/12 · *Ward (Defence +9) until round 4* ← **up**",
        "▰▰▰▰▰ **Bram** 12/12",
        "**Guard** · *hurt, on Mira*",
    ]


async def test_only_the_host_reads_an_enemys_numbers(table):
    await gm(table, fight(enemies=[GUARD]))
    await gm(table, fight(attack("Mira", "Guard")))
    for member, sees in ((table.ben, False), (table.ana, True)):
        sheet = await table.slash("sheet view", character="Guard", by=member)
        assert ("7/12" in text_of(sheet)) is sees
        assert ("12 → 7" in text_of(await member.click(shown(sheet), label="History"))) is sees


async def test_a_player_taps_an_attack_and_a_target(table):
    await gm(table, fight(enemies=[GUARD]))
    panel = await table.ana.click(reply(table), label="Fight")
    targets = await table.ana.click(shown(panel), label="axe d8")
    table.model.script("The axe bites.")
    await table.ana.click(shown(targets), label="Guard")
    assert "**Mira:** I attack Guard with axe." in table.told
    assert (await count(table, "Guard"), (await table.turns())[-1].outcome.rounds) == (7, 1)


async def test_a_tap_out_of_turn_waits_and_costs_no_request(table):
    await gm(table, fight(enemies=[GUARD]))
    await table.ben.click(shown(await table.slash("fight", by=table.ben)), label="Defend")
    assert len(await table.turns()) == 1
    await gm(table, fight(attack("Mira", "Guard")))
    assert (await scene(table)).round == 2


async def test_a_blow_is_answered_by_its_player_alone(table):
    await table.slash("sheet set", field="HP", value="4", by=table.ben)
    await gm(
        table, fight(does("Mira", "other"), does("Bram", "other"), attack("Guard", "Bram"), enemies=[GUARD])
    )
    assert small_lines(table)[-1] == "🛡️ 4 damage would drop Bram"
    await table.slash("sheet create", name="Cy", by=table.cho)
    assert "Only its player" in text_of(await table.cho.click(reply(table), label="Take it"))
    table.model.script("He stays up.")
    await table.ben.click(reply(table), label="Halve it (1 Grit)")
    assert "**Bram:** Halve it (1 Grit)\n-# Guard hits Bram for 2 · 2/12" in table.told
    assert (await count(table, "Bram"), "Take it" in labels(reply(table))) == (2, False)


async def test_many_offers_share_one_button(table, dice):
    dice.load("/0/0$", 2)
    dice.load("guard/0/0$", 19)
    await gm(
        table,
        fight(attack("Mira", "Guard"), attack("Bram", "Guard"), attack("Guard", "Bram"), enemies=[GUARD]),
    )
    offers = await table.ben.click(reply(table), label="React…")
    assert labels(shown(offers)) == ["Roll again (1 Grit)", "Halve it (1 Grit)"]


async def test_preferences_and_the_ping(table):
    panel = await table.slash("fight", by=table.ben)
    panel = await table.ben.click(shown(panel), label="Dice: Rolled for me")
    panel = await table.ben.click(shown(panel), label="Ping me: off")
    await choose(table.ben, panel, "Halve it")
    await gm(table, fight(attack("Mira", "Guard"), enemies=[GUARD]))
    assert table.told[-1] == f"⚔️ Over to <@{table.ben.id}>"
    await gm(table, fight(attack("Bram", "Guard")), by=table.ben)
    table.model.script("It lands.")
    await table.ben.click(reply(table), label="Roll")
    assert await count(table, "Guard") == 2
    assert not any("Over to" in each for each in table.told)


async def test_the_host_fixes_a_number_and_ends_the_fight(table):
    await gm(table, fight(enemies=[GUARD]))
    assert "End the fight" not in labels(shown(await table.slash("fight", by=table.ben)))
    panel = await table.slash("fight")
    form = await choose(table.ana, panel, "Guard")
    assert form_of(form) == {"line": "HP", "value": "12/12"}
    await submit(table.ana, form, value="3")
    assert "reeling" in tracker(table)
    await table.ana.click(shown(panel), label="End the fight")
    assert "Round" not in tracker(table)


async def test_the_host_keeps_a_ruling_and_code_still_runs_the_game(table):
    await gm(table, check("Mira", "STR"))
    await gm(
        table, ("correct_roll", {"who": "Mira", "roll": "", "edge": 1, "ruling": "A crowbar is advantage."})
    )
    assert "Only the host" in text_of(await table.ben.click(reply(table), label="Keep as house rule"))
    await table.ana.click(reply(table), label="Keep as house rule")
    await gm(table, fight(enemies=[GUARD]))
    assert "A crowbar is advantage.</house_rules>" in table.prompt
    assert (await scene(table)).fight
