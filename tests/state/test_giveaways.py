"""No roll, check, change or new sheet names a secret, and a name that the table knows hides nothing."""

import pytest

from bot.domain.people import EVERYONE
from bot.engine.narration.briefing import brief
from bot.engine.state.sheets import sheet_edits
from tests.state.helpers import change, enemy, fight, file, gm_calls, notes, roll, thing, track
from tests.state.test_events import call
from tests.state.test_secrets import readable, whisper
from tests.support.engine import ANA, BEN, CHO

KING = "The Hollow King"


@pytest.fixture
async def plot(game):
    await sheet_edits.create(game.table, BEN, "Bram")
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(
        game,
        file(KING, "Waits below.", "Old Crownless", hidden=True),
        file("The Orc", "A spy.", hidden=True),
        track("note", "Plan", text="Wait.", hidden=True),
        change("Mira", ("item", "rope", 1)),
    )
    gains = [
        ("item", "stolen rubies", 1),
        ("money", "gold", 5),
        ("item", "rope", 1),
        ("stat", "Stealth", 0, "+4"),
    ]
    await whisper(game, change("Bram", *gains), enemy("Night Broker"))
    return game


async def test_nobodys_roll_check_or_change_names_a_secret(plot):
    check = {"who": "Mira", "dice": "d20", "label": "Insight", "difficulty": 9}
    for name in (
        "Bram's stolen rubies",
        "a stolen ruby",
        "the night broker",
        "Hollow King",
        "Old Crownless",
        "orcs",
    ):
        await gm_calls(
            plot,
            roll("Mira", label=f"Spot {name}"),
            roll("Guard", label=f"Find {name}"),
            roll("Guard", f"d6[{name}]+d4"),
            roll(name),
            ("ask_check", check | {"stakes": f"You miss {name}."}),
            change("Mira", ("resource", "HP", -1), reason=f"cut by {name}"),
            change("Mira", ("note", f"Saw {name}", 1)),
        )
        assert [each[:7] for each in await notes(plot)] == ["Mira HP"]
        assert name.lower() not in await readable(plot, CHO)


async def test_a_name_that_is_usual_or_public_hides_no_roll(plot):
    await gm_calls(plot, file("Mira", "Is the heir.", hidden=True), file("Odo", "The mole.", hidden=True))
    await plot.play("Who is there?", "Odo's lamp is lit.")
    labels = ("Stealth", "Count gold", "Climb the rope", "Plan", "Force", "Persuade Odo")
    for who in ("Bram", "Mira", "Odo"):
        await gm_calls(plot, *(roll(who, label=label) for label in labels))
        assert len(await notes(plot)) == len(labels)


async def test_a_story_of_the_rubies_does_not_show_who_has_them(plot):
    await plot.play("What news?", "The duke wants his stolen rubies.")
    labels = ("Ask about the stolen rubies", "Spot Bram's stolen rubies")
    await gm_calls(
        plot, *(roll("Mira", label=label) for label in labels), roll("Bram", label="Hide stolen rubies")
    )
    assert [labels[0] in each for each in await notes(plot)] == [True]


async def test_a_name_told_in_a_whisper_is_known_only_there(plot):
    await plot.play("Who rules?", "The Hollow King does.", by=BEN, private=True, urgent=True)
    await whisper(plot, roll(KING))
    assert len(await notes(plot)) == 1
    await gm_calls(plot, roll(KING))
    assert await notes(plot) == []


@pytest.mark.parametrize(
    "entrance", [fight("Mira", "Mira", "Hollow King"), ("set_scene", {"present": ["Hollow King"]})]
)
async def test_a_hidden_villain_has_a_hidden_sheet_until_he_comes_on_stage(plot, entrance):
    await gm_calls(plot, enemy(KING), roll(KING), change(KING, ("resource", "HP", -1)))
    assert "hollow" not in await readable(plot, CHO)
    told = await gm_calls(plot, roll(KING, label="Initiative"), roll(KING, hidden=True), entrance)
    assert not any(each.startswith("ERROR") for each in told)
    shown = await notes(plot)
    assert [("Initiative" in each) for each in shown if "🎲" in each] == [True]
    assert f"{KING} joins with HP 6/7" in shown
    await gm_calls(plot, roll(KING, "d20+attack"), change(KING, ("resource", "HP", -1)))
    assert (await notes(plot))[1] == f"{KING} HP 6 → 5"


async def test_a_villain_whom_the_same_reply_brings_on_is_shown(plot):
    draft = (await brief(plot.table, ())).draft
    await call(draft, enemy(KING), roll(KING))
    async with plot.table.db.write() as sql:
        assert len(await draft.state.commit(sql, 3, "take", "The Hollow King lunges.")) == 2
    assert await thing(plot, KING, EVERYONE)
