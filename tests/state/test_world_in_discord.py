from types import SimpleNamespace

import discord
import pytest

from bot.engine.state.world.validation import PIN_LIMIT
from tests.state.helpers import (
    check_limits,
    choose,
    enemy,
    everything,
    fight,
    file,
    press,
    roll,
    shown,
    submit,
    text_of,
    thing,
    track,
)
from tests.support.channel import labels
from tests.support.model_server import Answer

ASK = {"who": "Mira", "dice": "d20+dex", "label": "Stealth", "difficulty": 13, "stakes": "The dogs wake."}


async def turn(room, *calls):
    await room.play("I act.", Answer(calls=calls), "So it goes.")


def boards(room):
    return [each for each in room.posts if "World" in labels(each)]


async def section(room, title, by=None):
    return await choose(by or room.ana, await room.slash("world", by=by), title)


@pytest.fixture
def requests(room, monkeypatch):
    """Every request that the bot makes of Discord from now on. `refuse` fails those to one message."""
    made, real = SimpleNamespace(urls=[], refuse=None), room.bot.http.request

    async def request(route, **options):
        made.urls.append(f"{route.method} {route.url}")
        if route.method == "PATCH" and route.url.endswith(f"/{made.refuse}"):
            raise discord.HTTPException(SimpleNamespace(status=400, reason=""), {"code": 30046})
        return await real(route, **options)

    monkeypatch.setattr(room.bot.http, "request", request)
    return made


async def test_the_tracker_is_pinned_and_edited_only_when_it_changes(room, requests):
    await turn(room, track("note", "Secret", hidden=True))
    assert boards(room) == []
    await turn(room, track("clock", "Tide", size=4, by=1))
    (board,) = boards(room)
    assert "▰▱▱▱ Tide 1/4" in text_of(board)
    assert any(url.startswith("PUT") and url.endswith(str(board.id)) for url in requests.urls)
    requests.urls.clear()
    await room.play("Nothing changes.")
    await turn(room, file("Bram", "A smith."), track("clock", "Doom", size=4, hidden=True))
    assert requests.urls
    assert not any(str(board.id) in url for url in requests.urls)
    await turn(room, track("clock", "Tide", by=1))
    assert sum(str(board.id) in url for url in requests.urls) == 1
    assert [(each.id, "Tide 2/4" in text_of(each)) for each in boards(room)] == [(board.id, True)]

    requests.refuse = board.id
    await turn(room, track("clock", "Tide", by=1))
    (again,) = boards(room)
    assert again.id != board.id
    assert "Tide 3/4" in text_of(again)


async def test_a_deleted_tracker_is_posted_again(room):
    await room.slash("sheet create", name="Mira")
    (first,) = boards(room)
    await room.bot.http.delete_message(room.channel.id, first.id)
    await room.env.settle()
    (second,) = boards(room)
    assert second.id != first.id
    await room.bot.remove_cog("World")  # as if the bot were away
    await room.bot.http.delete_message(room.channel.id, second.id)
    await room.env.settle()
    assert boards(room) == []
    await room.restart()
    assert ["**Mira** 12/12" in text_of(each) for each in boards(room)] == [True]


async def test_sixty_trackers_and_a_crowded_fight_page_within_discords_limits(room):
    kinds = ["objective", "clock", "promise", "standing"]
    more = {"text": "*🗡" * 300, "size": 100, "owed_by": "_" * 79 + "a", "owed_to": "🗡" * 80}
    foes = [f"{n} {'*🗡' * 38}" for n in range(12)]
    await turn(room, *(track(kinds[n % 4], f"N{n:02} {'*🗡' * 70}", **more) for n in range(60)))
    await turn(
        room, *map(enemy, foes), fight(foes[0], *foes), ("set_scene", {"place": "🗡" * 100, "present": foes})
    )
    assert "more in* `/world`" in check_limits(boards(room)[0])
    panel, opened = await section(room, "Trackers"), set()
    for number in range(6):
        assert f"Page {number + 1} of 6" in check_limits(panel)
        opened |= {each.value for each in shown(panel).components[1].children[0].options}
        panel = await press(room.ana, panel, "Next ▶")
    assert len(opened) == 60
    check_limits(await choose(room.ana, panel, "N56"))


async def test_a_player_corrects_trackers_and_the_scene(room):
    await turn(room, track("clock", "Tide", size=4, by=1), enemy("Rat"), fight("Rat", "Ana", "Rat"))
    form = await press(room.ben, await room.slash("world", find="tid", by=room.ben), "Edit")
    await turn(room, track("clock", "Tide", by=1))
    panel = await submit(room.ben, form, maximum=" 6 ")
    assert "Tide 2/6" in text_of(boards(room)[0])
    assert labels(shown(panel)) == ["Edit", "Mark closed", "History", "Back"]
    assert "Ben · *corrected*\nsize 4 → 6" in text_of(await press(room.ben, panel, "History"))

    form = await choose(room.ben, await section(room, "Trackers", room.ben), "A promise")
    await submit(room.ben, form, owed_by="Bram", owed_to="us", name="a sword")
    form = await press(room.ben, await room.slash("world", by=room.ben), "Correct the scene")
    await submit(room.ben, form, place="The forge", present="Bram, Odile", up="ana")
    await room.play("Well?")
    for fact in ("Bram owes us: a sword", "Place: The forge", "Present: Bram, Odile", "Round 1 · Ana is up"):
        assert fact in room.prompt


async def test_a_locked_file_is_safe_from_the_gm_and_from_players(room):
    await turn(room, file("Bram", "A smith."))
    stale = await room.slash("world", find="Bram", by=room.ben)
    panel = await press(room.ana, await room.slash("world", find="Bram"), "Lock")
    await turn(room, file("bram", "A traitor."))
    assert "has locked the file" in str(room.model.requests[-1])
    assert "Only the host" in text_of(
        await submit(room.ben, await press(room.ben, stale, "Edit"), text="A fool.")
    )
    assert (await thing(room, "Bram")).text == "A smith."
    await press(room.ana, await press(room.ana, panel, "Delete"), "Delete for good")
    assert await everything(room) == []


async def test_only_a_host_who_asks_is_spoiled(room):
    await turn(room, track("note", "Zyx comes", hidden=True), file("Zyx", "The mole.", hidden=True))
    theirs, hosts = await section(room, "Trackers", room.ben), await section(room, "Trackers")
    assert "Zyx" not in text_of(theirs) + text_of(hosts)
    assert "Spoil me" not in labels(shown(theirs))
    assert await room.ana.autocomplete(room.channel, "world", "find", "zy") == []
    assert "No file" in text_of(await room.slash("world", find=(await thing(room, "Zyx")).id, by=room.ben))
    spoiled = await press(room.ana, hosts, "Spoil me")
    assert "Zyx comes" in text_of(spoiled)
    await room.slash("campaign host", member=room.ben)
    assert "Only the host" in text_of(await choose(room.ana, spoiled, "Files"))


async def test_remember_pins_a_fact_up_to_the_limit(room):
    assert "1 of 30" in text_of(await room.slash("remember", fact="The smith owes us a sword", by=room.ben))
    assert "already pinned" in text_of(await room.slash("remember", fact="the smith owes us a sword."))
    assert labels(shown(await room.slash("remember", fact="Who owes us a sword?"))) == ["Look it up"]
    await room.play("I wait.", "The ferry leaves at dawn. " * 20)
    form = await room.cho.context_menu(room.channel, "Remember this", room.posts[-1])
    await submit(room.cho, form, fact="The ferry leaves at dawn.")
    await room.cho.context_menu(room.channel, "Remember this", await room.play("Mira hates boats."))
    await turn(room, *(("pin", {"fact": f"Fact {n}"}) for n in range(PIN_LIMIT - 3)))
    assert "- The smith owes us a sword\n- The ferry leaves at dawn.\n- Mira hates boats." in room.prompt
    assert "All 30 pins are in use" in text_of(await room.slash("remember", fact="One too many"))
    last_page = await press(room.cho, await section(room, "Pins", room.cho), "◀ Previous")
    assert "Unpin" not in labels(shown(await choose(room.cho, last_page, "The smith")))
    await press(room.cho, await choose(room.cho, await section(room, "Pins", room.cho), "Fact 26"), "Unpin")
    assert "That was the last" in text_of(await room.slash("remember", fact="One too many"))


async def test_a_players_roll_shows_and_reaches_the_next_turn(room):
    await room.slash("sheet create", name="Mira")
    rolled = await room.slash("roll", dice="d1+dex sneak")
    assert (rolled.ephemeral, text_of(rolled)) == (
        False,
        "🎲 **Mira** rolls sneak: **2**\n-# d1 \\[1] + 1 DEX",
    )
    assert "cannot tell what “5” means" in text_of(await room.slash("roll", dice="1d20 5"))
    assert "Only its player" in text_of(await room.slash("roll", dice="d20", character="Mira", by=room.ben))
    assert room.model.requests == []
    await turn(room, roll("Mira", difficulty=10))
    assert '<roll by="Mira">sneak: d1 [1] + 1 DEX = 2</roll>' in room.prompt
    assert "Mira has already rolled" in str(room.model.requests[-1])
    assert room.told[-1] == "So it goes."


async def test_a_check_is_rolled_once_by_its_player_and_then_answered(room):
    await room.slash("sheet create", name="Mira", by=room.ben)
    await room.slash("sheet create", name="Oskar", by=room.cho)
    await turn(room, ("ask_check", ASK), ("ask_check", ASK | {"who": "Oskar"}))
    reply = room.posts[-1]
    assert "Mira to roll Stealth (d20+dex vs 13). At stake: The dogs wake." in reply.content
    assert "Only its player" in text_of(await room.cho.click(reply, label="Roll Stealth (Mira)"))
    assert "vs 13" in text_of(await room.ben.click(reply, label="Roll Stealth (Mira)"))
    assert "already rolled" in text_of(await room.ben.click(reply, label="Roll Stealth (Mira)"))
    assert len(await room.turns()) == 1
    assert "vs 13" in text_of(await room.slash("roll", dice="1D20 + 1", by=room.cho))
    assert [move.speaker for move in (await room.turns())[1].moves] == ["Mira", "Oskar"]


async def test_dice_roll_where_no_campaign_is_played(empty_room):
    assert "**3**" in text_of(await empty_room.slash("roll", dice="3d1"))
