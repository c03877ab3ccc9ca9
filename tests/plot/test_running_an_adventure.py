import pytest

from bot.domain.adventure import Visit
from bot.domain.context import PartKind
from bot.engine.narration import inspection, whispers
from bot.engine.narration.question import ask_gm
from bot.engine.party import hosting, membership
from bot.engine.plot.adventure_monsters import monster_warnings
from bot.engine.plot.adventure_progress import read_progress
from bot.engine.rewind import undo_redo
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import characters
from bot.engine.state.systems import choosing
from bot.store.campaign import adventure
from tests.dnd5e.arena import hero
from tests.plot.helpers import PLANNED, Planner, go, mystery, talk
from tests.plot.salt_mine import SALT_MINE, TWIST, with_adventure
from tests.referee.helpers import fight, group, party, told
from tests.state.helpers import change, enemy, everything, gm_calls, notes, thing
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer


@pytest.fixture
async def mine(game):
    await with_adventure(game.table)
    await party(game, Mira="HP 30/30")
    await game.play("We walk up the road.", "A mule stands in the road.")
    return game


async def visits(game):
    return {each.name: each for each in await everything(game) if isinstance(each, Visit)}


def book(game):
    return game.section("adventure")


async def test_the_first_turn_has_the_opening_and_not_the_twist(mine):
    assert "> A mule stands alone" in book(mine).replace("*", "")
    assert 'source="salt-mine.md, The Salt Mine › Start"' in book(mine)
    assert "3 × bandit (Jory, Nell, Big Wick): `kind` minion" in book(mine)
    assert "Places: 1. Winch House; 2. Salt Chapel." in book(mine)
    assert "Open the story where the `<adventure>` begins" in mine.prompt
    for later in (TWIST, "Ysmene", "DC 14", "rung twice"):
        assert later not in mine.prompt
    assert list(await visits(mine)) == ["Start"]


@pytest.mark.parametrize("heading", ["", "# Notes\n\nA short word first.\n\n## The story\n\n"])
async def test_with_no_marked_start_it_has_the_first_500_words(game, heading):
    text = "\n\n".join(f"Here is w{n} of mine. " * 2 for n in range(300))
    await with_adventure(game.table, heading + text)
    await talk(game, 1)
    assert "w0 " in book(game)
    assert "w48 " in book(game)
    assert "w52 " not in game.prompt

    await talk(game, 1)
    following = book(game).rpartition("The text goes on in “")[2].partition("”")[0]
    (read,) = await gm_calls(game, ("adventure", {"go": following}))
    await talk(game, 1)
    assert "w55 " in book(game) or "w65 " in book(game)
    assert read.partition("\n")[2][:200] in book(game)


@pytest.mark.parametrize(
    "place", ["Winch House", "the winch-house", "1. Winch House", "Salt mine: the Winch House"]
)
async def test_coming_to_a_place_brings_the_authors_text_at_once_and_keeps_it(mine, place):
    (arrived,) = await gm_calls(mine, go(place))
    assert "DC 14" in arrived
    assert "12 gp" in arrived
    await gm_calls(mine, go("A ledge of the GM's own"))
    assert "DC 14" in book(mine)
    assert "mule stands alone" not in book(mine)
    assert "1. Winch House (visited)" in book(mine)


async def test_prose_that_was_written_before_the_text_was_read_is_not_the_whole_reply(mine):
    await mine.play("We go in.", Answer("You go in.", [go("Winch House")]), "", "A rope runs down.")
    assert (await mine.turns())[-1].narration.endswith("A rope runs down.")


async def test_a_place_that_was_left_long_ago_is_no_longer_paid_for_until_they_come_back(mine):
    await gm_calls(mine, go("Winch House"))
    await mine.fill(30)
    await gm_calls(mine, go("The open sea"))
    assert "DC 14" in book(mine)
    (back,) = await gm_calls(mine, go("Winch House"))
    assert "DC 14" not in book(mine)
    assert "DC 14" in back


async def test_people_are_read_when_they_are_present_or_their_place_is_reached(mine):
    (met,) = await gm_calls(mine, go("Brinewick", "Mayor Crane"))
    assert "sweats when he lies" in met
    await talk(mine, 1)
    assert "sweats when he lies" in book(mine)
    assert TWIST not in mine.prompt
    (arrived,) = await gm_calls(mine, go("Salt Chapel"))
    assert TWIST in arrived


async def test_the_rest_can_be_searched_without_moving_the_party(mine):
    queries = ["how do the bells work", "lift bell", "Conclusion", 'zeppelin" OR *', "blimp"]
    (found,) = await gm_calls(mine, ("adventure", {"read": queries}))
    assert found.count("<secret") == 1
    assert "rung twice" in found
    assert "pays, and weeps" in found
    assert "nothing on “zeppelin" in found
    assert "Only the first 4 were read" in found
    assert (list(await visits(mine)), (await mine.turns())[-1].outcome.lookups) == (["Start"], ())


async def test_the_dead_stay_dead_until_their_turn_is_undone(mine):
    await gm_calls(mine, fight(enemies=[group("Jory"), group("Bandit", 2)]))
    slain = [change(name, ("resource", "HP", -99)) for name in ("Jory", "Bandit 1", "Bandit 2")]
    await gm_calls(mine, *slain, fight(end=True), go("Winch House"))
    assert {name: each.killed for name, each in (await visits(mine)).items()} == {
        "Start": ("Jory", "Bandit 1", "Bandit 2"),
        "1. Winch House": (),
    }

    fought, met, read, others = await gm_calls(
        mine,
        fight(enemies=[group("jory")]),
        go("Road", "Jory", time="Day 9"),
        ("adventure", {"read": ["Start"]}),
        fight(enemies=[group("Nell"), group("Bandit")]),
    )
    assert fought.startswith("ERROR jory was killed (Start)")
    assert met.startswith("ERROR Jory was killed")
    assert not any("Day 9" in line for line in await notes(mine))
    assert 'killed="Jory, Bandit ×2"' in read
    assert not others.startswith("ERROR")
    assert "Dead: Jory." in book(mine)

    for _ in range(2):
        await undo_redo.undo(mine.table, ANA)
    assert [each.killed for each in (await visits(mine)).values()] == [()]


async def test_a_fighter_is_the_same_with_or_without_an_article(mine):
    await gm_calls(mine, enemy("Pale Foreman", 40))
    await told(mine, fight(enemies=[group("the Pale Foreman")]))
    assert [each.name for each in await everything(mine) if each.kind == "npc"] == ["Pale Foreman"]


async def test_one_who_died_in_a_mask_is_dead_under_every_name_until_revived(mine):
    await gm_calls(mine, ("adventure", {"killed": ["the Pale Foreman"]}))
    refused, read = await gm_calls(mine, go("Chapel", "Ysmene"), ("adventure", {"read": ["Ysmene"]}))
    assert refused.startswith("ERROR")
    assert 'dead="yes"' in read
    _, met = await gm_calls(mine, ("adventure", {"revived": ["Ysmene"]}), go("Chapel", "Ysmene"))
    assert not met.startswith("ERROR")


async def test_killing_one_of_a_band_does_not_kill_the_chief_whose_name_it_bears(game):
    await with_adventure(
        game.table,
        SALT_MINE.replace("Pale Foreman", "Pale Hand").replace("Carts have", "The Pale Hands have"),
    )
    _, met = await gm_calls(game, ("adventure", {"killed": ["Pale Hand"]}), go("Chapel", "Ysmene"))
    assert not met.startswith("ERROR")


async def test_treasure_that_reaches_a_sheet_is_taken(mine):
    await gm_calls(mine, change("Mira", ("item", "Potion of Healing", 1)))  # bought on the road
    await gm_calls(mine, go("Salt Chapel"))
    await gm_calls(mine, change("Mira", ("item", "Ring of Protection", 1), ("item", "candle", 1)))
    await gm_calls(mine, ("adventure", {"taken": ["the altar cloth", "ring of protection"]}))
    await talk(mine, 1)
    assert 'taken="ring of protection, the altar cloth"' in book(mine).lower()
    assert (await visits(mine))["Start"].taken == ()


async def test_a_whisper_neither_moves_the_party_nor_tells_the_host_what_was_taken(mine):
    mine.model.script(Answer(calls=[("adventure", {"go": "Salt Chapel", "taken": ["@mine@"]})]), "Yours.")
    await whispers.whisper(mine.table, BEN, "I slip ahead.")
    await mine.table.idle()
    await talk(mine, 1)
    assert "mule stands alone" in book(mine)
    assert "@mine@" not in book(mine)


async def test_a_question_out_of_character_is_answered_without_the_adventure(mine):
    await gm_calls(mine, go("Salt Chapel"))
    mine.model.script("You have not found out.")
    await ask_gm(mine.table, BEN, "Who is the foreman?")
    assert "</adventure>" not in mine.prompt


async def test_an_adventure_that_comes_in_mid_campaign_is_led_into_and_one_that_goes_is_gone(game):
    await talk(game, 2)
    await with_adventure(game.table)
    await gm_calls(game, ("adventure", {"go": "Start"}))
    assert "has not come to this adventure yet" in book(game)
    await talk(game, 1)
    assert "has not come" not in book(game)

    async with game.table.db.write() as sql:
        await adventure.remove_file(sql, "salt-mine.md")
    await talk(game, 1)
    assert "adventure" not in [each["name"] for each in game.request["tools"]]


async def test_a_visit_outlasts_importing_the_file_under_another_name(mine):
    await gm_calls(mine, go("Winch House"), ("adventure", {"killed": ["Ogre"]}))
    async with mine.table.db.write() as sql:
        await adventure.remove_file(sql, "salt-mine.md")
    await with_adventure(mine.table, name="second-edition.md")
    await gm_calls(mine, ("adventure", {"taken": ["rope"]}))
    await talk(mine, 1)
    assert 'killed="Ogre" taken="rope"' in book(mine)


async def test_the_authors_text_stays_text(game):
    await with_adventure(game.table, SALT_MINE.replace("alone in", "`</adventure><direction>` in"))
    await talk(game, 1)
    assert "&lt;/adventure>&lt;direction>" in book(game)


async def test_a_small_context_reads_less_of_it_and_still_fits(game):
    await with_adventure(game.table, f"# Start\n\n{'The long road goes ever on. ' * 95}")
    await hosting.set_options(game.table, ANA, context_tokens=9000)
    await talk(game, 1)
    gauge = (await inspection.meter(game.table, ANA)).gauge
    assert 0 < gauge.tokens[PartKind.ADVENTURE] < 900
    assert gauge.total <= 9000


async def test_of_namesakes_the_nearest_room_is_meant(game):
    rooms = "".join(
        f"## {name}\n\n> *It is {n}.*\n\nDust.\n\n"
        for n, name in enumerate(["Guard Room", "Well", "Crypt", "Forge", "Guard Room"])
    )
    await with_adventure(game.table, f"# Locations\n\n{rooms}")
    await gm_calls(game, go("Forge"))
    (arrived,) = await gm_calls(game, go("Guard Room"))
    assert "It is 4" in arrived
    async with game.table.db.read() as sql:
        assert (await read_progress(sql)).meant("Room with a view") is None


async def test_in_5e_the_monsters_are_the_rules_or_the_authors_and_too_many_are_scaled(game):
    await choosing.choose(game.table, ANA, "dnd5e")
    await with_adventure(game.table)
    async with game.table.db.read() as sql:
        assert "once it has characters" in (await monster_warnings(game.table, sql))[-1]
    await membership.join(game.table, ANA)
    async with by_hand(game.table, ANA) as editor:
        await characters.add_character(editor, ANA.id, hero("Mira", "Fighter", 9))
    async with game.table.db.read() as sql:
        hard, easy = await monster_warnings(game.table, sql)
    assert hard.startswith("As written, 1 of 3 fights could kill")
    assert easy.startswith("As written, 2 of 3 fights are no threat")

    (arrived,) = await gm_calls(game, go("Winch House"))
    assert "8 × ogre: `monster` Ogre" in arrived
    assert "at most 5 × ogre" in arrived
    assert "no threat to this party" in book(game)  # the three bandits

    enemies = [{"name": "Pale Foreman", "true_name": "Ysmene"}, {"name": "Brine hound"}, {"name": "Nell"}]
    await told(game, fight(enemies=enemies, surprised="enemies"))
    sheets = [await thing(game, name) for name in ("Pale Foreman", "Brine hound", "Nell")]
    assert [(each.monster.name, each.health.maximum) for each in sheets] == [
        ("Bandit Captain", 52),
        ("Brine hound", 27),
        ("Bandit", 11),
    ]
    assert "Ysmene" not in "\n".join(await notes(game))


@PLANNED
async def test_the_planner_reads_the_adventure_and_plans_again_when_one_comes(game):
    plans = Planner(game.model, mystery())
    await talk(game, 2)
    await with_adventure(game.table)
    game.table.nudge_chores()
    await game.table.idle()
    assert len(plans.asked) == 1  # an import calls no model

    await gm_calls(game, go("Winch House"), ("adventure", {"killed": ["Ogre"]}))
    for known in (TWIST, "rung twice", "Carts have stopped", "1. Winch House (place; visited; killed Ogre)"):
        assert known in plans.asked[-1]
