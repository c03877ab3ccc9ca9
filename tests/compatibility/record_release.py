"""Has the release, commit 3dfb653, write every kind of record that it knows, and notes what it shows of them.

It wrote `release-server-2-campaign-5.zip`, which must stay as it is. It runs only against that commit, so no
test imports it and its imports keep the release's paths. To run it, with this folder as it was first committed:

    added=$(git log --diff-filter=A --format=%h -- tests/compatibility/record_release.py)
    mkdir ../release
    git archive 3dfb653 | tar -x -C ../release
    git archive $added tests/compatibility | tar -x -C ../release
    cd ../release && PYTHONPATH=$PWD python -m tests.compatibility.record_release new.zip
"""

import asyncio
import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.engine.allowance import credits
from bot.engine.departures import Departures
from bot.engine.importing import backlog
from bot.engine.importing.arrival import Destination, import_bundle
from bot.engine.importing.bundle import Bundle
from bot.engine.importing.turns import Action, PastTurn, import_turns

import bot
from bot.cli.tables import find_table, local_game, local_person
from bot.domain.campaign import Field
from bot.domain.cards import Card, Logic
from bot.domain.people import Person
from bot.domain.state import File, Sort
from bot.engine import administering, erasure
from bot.engine.context import cards
from bot.engine.memory import recap, returning
from bot.engine.memory.recall import recall
from bot.engine.narration.question import ask_gm
from bot.engine.rewind import amending, branches, latest
from bot.engine.state import characters, correcting, creation, rolling, world
from bot.engine.table import hosting, moves, party, rounds, safety, showing, whispers
from bot.settings import Settings
from bot.store import migrate
from tests.admin.helpers import OPUS, SONNET
from tests.compatibility import seeing
from tests.compatibility.seeing import DOV, FILLER, ORDER, known_room
from tests.formats.samples import bring, export
from tests.search.story import Thesaurus
from tests.state.helpers import change, enemy, fight, file, roll, thing, track
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO, EngineTable, NotingStage
from tests.support.model_server import Answer, HttpError, ModelServer
from tests.support.scribe import faithful_scribe
from tests.table.helpers import card

EVE, FAY, GUS = Person("5", "Eve"), Person("6", "Fay"), Person("7", "Gus")
MAX = Person("9", "Max", manages_server=True)
HOUR = 3600
TIGHT = 6600  # tokens: too few for all of the story, so that something is trimmed
DRAFT = {
    "name": "Ilse",
    "stats": ["HP 9/9", "WIS +3"],
    "money": ["4 gold"],
    "items": ["chalk x2"],
    "notes": "A seer.",
}


def ask(who, dice, label, difficulty, stakes):
    return "ask_check", {"who": who, "dice": dice, "label": label, "difficulty": difficulty, "stakes": stakes}


def scene(**changes):
    return "set_scene", changes


async def turn(room, text, narration, *calls, by=None):
    message = await room.play(text, *([Answer(calls=calls)] if calls else []), narration, by=by)
    await room.table.idle()
    check_told(room, await room.turns(), narration, calls)
    return message


def check_told(room, told, narration, calls):
    """A refused call would leave a kind of record out, unnoticed."""
    assert told and told[-1].narration == narration, (narration, getattr(room.table.stage, "notices", None))
    if calls:
        request = next(each for each in reversed(room.model.requests) if "haiku" not in each["model"])
        assert not [each for each in request["messages"][-1]["content"] if each.get("is_error")], request[
            "messages"
        ][-1]


async def engine_turn(game, text, narration, *calls, by=ANA):
    await game.play(text, *([Answer(calls=calls)] if calls else []), narration, by=by, urgent=True)
    check_told(game, await game.turns(), narration, calls)


async def correct(room, person, name, **texts):
    found = await thing(room, name)
    await correcting.edit(room.table, person, found.id, found.version, texts)


async def set_up_the_bell(room):
    await room.slash("campaign start", name="The Drowned Bell")
    table = room.table
    await administering.grant_credits(table.house, table.server, ANA.id, 900)
    await administering.give_plan(table.house, table.server, ANA.id, "patron")
    await hosting.choose_scenario(table, ANA, "bell")
    texts = {
        Field.CONTENT_GUIDANCE: "No gore.",
        Field.AI_INSTRUCTIONS: "Keep it <brief> & salty.",
        Field.AUTHORS_NOTE: "The tide is the clock.",
        Field.RULES: "Roll d20 and add a stat.",
    }
    await hosting.edit_scenario(table, ANA, texts)
    await hosting.set_options(
        table, ANA, lethality="deadly", style="chapters", reply_tokens=400, memory_depth=1000
    )
    lore = [
        File(id="", kind=Sort.PERSON, name="Osk", text="A ferryman.", aliases=("the ferryman",)),
        File(id="", kind=Sort.LORE, name="The pact", text="The town sold its bell.", hidden=True),
    ]
    to = Destination(room.bot.game, "1", "10", ANA)
    await import_bundle(to, Bundle("notes", files=lore, present=("Osk",)))
    for each in (
        Card("The ferry", "It sails at dusk.", keys=("ferry", "渡し"), secondary=("dusk",)),
        Card("The sea", "It is always cold.", always_on=True, priority=7),
        Card("The wight", "It was the bell-ringer.", keys=("/wights?/i",), hidden=True),
        Card("Salt", "It wards.", keys=("Salt",), secondary=("a", "b"), logic=Logic.ALL, case_sensitive=True),
        Card("Nets", "They rot.", keys=("net",), secondary=("new",), logic=Logic.NOT_ANY, whole_words=False),
        Card("Gulls", "They spy.", keys=("gull",), secondary=("x", "y"), logic=Logic.NOT_ALL, enabled=False),
    ):
        await cards.save_card(table, ANA, each)
    first, second, *_ = creation.ready_made(table)
    await creation.pick(table, ANA, first)
    await creation.pick(table, ANA, second)
    await characters.create(table, BEN, "Zoë")
    await safety.keep_out(table, "spiders")


async def play_the_first_chapter(room):
    table = room.table
    room.model.script("Fog lies on the harbour.")
    await moves.begin(table, ANA)
    await table.idle()
    move = await turn(
        room, "I save the child.", "Osk shows his amber compass, a @gift@ of the drowned abbess.", by=room.ben
    )
    past = [PastTurn(3, (Action("Old Tam", "I mend nets."),), "Tam mends them badly.")]
    await import_turns(table, past + [PastTurn(number, (), FILLER) for number in range(4, 305)])
    await backlog.confirm(table, ANA)
    await table.idle()
    await room.ben.edit(move, "I save the *child* & her cat.")
    await room.env.advance_time(20)
    await table.idle()


async def fill_the_world(room):
    table = room.table
    await turn(
        room,
        "Who gave Osk the amber compass, the drowned abbess?",
        "The quay creaks under Osk.",
        scene(time="Day 2, dusk", place="The quay", present=["Osk"]),
        roll("Zoë", "d20+dex adv", difficulty=12),
        roll("Osk", "2d6+1", "Lie", hidden=True),
        roll("The tide", "4d6kh3", "Height"),
        change(
            "Zoë",
            ("resource", "HP", -3),
            ("maximum", "Luck", 3),
            ("money", "gold", 5),
            ("item", "lantern", 2),
            ("condition", "soaked", 1),
            ("stat", "Class", 0, "Rogue"),
            ("stat", "DEX", 1),
            ("note", "Fears bells.", 0),
            reason="fell off the *quay*",
        ),
        track("objective", "Raise the bell", text="Before the spring tide."),
        track("clock", "Tide", size=6, by=2),
        track("clock", "Doom", size=4, by=1, hidden=True),
        track("standing", "Harbour guild", by=-1),
        track("promise", "the amber compass", owed_by="Osk", owed_to="Zoë"),
        track("note", "Low water", text="At dawn."),
        file("The belfry", "Half sunk.", "the tower", kind="place"),
        file("Iron key", "Cold to hold.", kind="item"),
        ("pin", {"fact": "The bell rings by itself."}),
        by=room.ben,
    )
    await correcting.remember(table, BEN, "Zoë cannot swim.")
    await correcting.delete(table, BEN, (await correcting.remember(table, BEN, "A mistake."))[0].id)
    await correcting.add(table, BEN, Sort.OBJECTIVE, {"name": "Find dry socks", "text": ""})
    await correct(room, BEN, "Tide", maximum="8")
    await correcting.flag(table, ANA, (await thing(room, "Osk")).id, "locked", True)
    await correcting.flag(table, ANA, (await thing(room, "Iron key")).id, "hidden", True)
    await correcting.flag(table, BEN, (await thing(room, "Find dry socks")).id, "done", True)
    await characters.set_field(table, BEN, "gold", "+7", reason="won at cards")
    await characters.set_field(table, BEN, "Spell slots", "2/3")
    zoe = await thing(room, "Zoë")
    form = characters.form_texts(zoe)
    await characters.edit(table, BEN, zoe.id, zoe.version, 0, form | {"items": form["items"] + "\nchalk x3"})
    room.model.script_scribe(json.dumps(DRAFT))
    await creation.draft(table, BEN, "", "A seer.")
    spare = await creation.confirm(table, BEN)
    await characters.play_as(table, BEN, zoe.id)
    await characters.retire(table, BEN, spare.id)

    await turn(
        room,
        "I wade in too.",
        "A stranger called Bram wades after you.",
        ("new_sheet", {"name": "Bram", "hp": 14, "stats": [{"name": "DEX", "value": "+2"}], "player": "Cho"}),
        ("look_up", {"name": "Osk"}),
        track("promise", "the amber compass", done=True),
        ask("Zoë", "d20+wis", "Notice", 11, "The eel strikes first."),
        by=room.cho,
    )
    room.model.script("Something moves below.")
    await room.ben.click(
        next(each for each in reversed(room.posts) if each.content), label="Roll Notice (Zoë)"
    )
    await table.idle()
    await room.slash("roll", dice="d100", by=room.dov)
    await turn(
        room, "I watch from the wall.", "Dov finds a coin.", change("Dov", ("money", "gold", 1)), by=room.dov
    )
    await party.mark_away(table, DOV, DOV.id)
    await party.add(table, ANA, EVE)
    await party.remove(table, ANA, EVE.id)
    await party.join(table, GUS)
    await party.leave(table, GUS)

    secretly = [roll("Zoë", label="Palm"), change("Zoë", ("item", "black pearl", 1), ("resource", "HP", -1))]
    room.model.script(Answer(calls=secretly), "Nobody sees the pearl go.")
    await whispers.whisper(table, BEN, "I pocket the pearl.")
    await table.idle()

    await room.slash("roll", dice="2d6+dex sneak", by=room.ben)
    await turn(
        room, "We rest.", "Night falls.", change("Zoë", ("resource", "HP", 2), reason="rest"), by=room.ben
    )
    room.model.script(Answer(calls=[track("clock", "Tide", by=1)]), "The water climbs all night.")
    await latest.redo(table, ANA, "Wetter.")
    await table.idle()
    told = (await room.turns())[-1]
    await amending.edit_passage(table, ANA, told.take_key, told.number, "The water climbs until dawn.")
    await safety.pause_scene(table)
    await hosting.resume(table, ANA)

    hook = room.guild.create_webhook(room.channel, "PluralKit")
    original = await turn(room, "z: I hum a shanty.", "The shanty echoes.", by=room.ben)
    await hook.send("I hum a shanty.", username="Zed")
    await room.ben.delete(original)
    await room.env.advance_time(40)
    await hook.send("I lurk.", username="Nobody Known")
    await room.join("Avrae", bot=True).send(room.channel, "**Result**: 1d20 (17) + 3\n**Total**: 20")
    await ask_gm(table, BEN, "How deep is it?")
    await recall(table, BEN, "Who has the amber compass?")
    await recap.catch_up(table, DOV, 305)


async def fight_on(room):
    table = room.table
    await turn(
        room,
        "I draw my knife by the ferry at dusk.",
        "An eel, a crab and a wight rise.",
        scene(place="The belfry", present=["Eel", "Crab", "Wight"]),
        enemy("Eel", 4),
        enemy("Crab", 6),
        enemy("Wight", 15),
        fight("Zoë", "Zoë", "Eel", "Crab", "Bram", "Wight"),
        by=room.ben,
    )
    await turn(
        room,
        "I stab the eel.",
        "The knife goes home.",
        roll("Zoë", "d20+str", "Attack", difficulty=5),
        change("Eel", ("condition", "dead", 1), reason="stabbed"),
        fight("Bram", "Zoë", "Eel", "Crab", "Bram", "Wight"),
        by=room.ben,
    )
    await turn(
        room,
        "I kick the carcass off the stair.",
        "It sinks, and the crab pinches Zoë.",
        change("Zoë", ("resource", "HP", -2), ("condition", "soaked", -1), reason="pinched"),
        scene(present=["Crab", "Wight"]),
        fight("Zoë", *ORDER),
        by=room.cho,
    )
    now = (await world.board(table)).scene
    await correcting.edit(table, BEN, now.id, now.version, {"time": "Day 3, dawn", "up": "Wight"})
    await turn(room, "I ready my lantern.", "The crab sidles up.", fight("Crab", *ORDER), by=room.ben)
    await turn(
        room,
        "I climb toward the wight.",
        "The stair tilts under both of you.",
        fight("Bram", *ORDER),
        ask("Zoë", "d20+dex", "Dodge", 13, "The bell hits her."),
        ask("Bram", "d20+dex", "Balance", 12, "He falls in."),
        by=room.cho,
    )
    reply = next(each for each in reversed(room.posts) if each.content)
    await room.ben.click(reply, label="Roll Dodge (Zoë)")
    await room.slash("roll", dice="3d6 courage")
    room.model.script_scribe(json.dumps(DRAFT))
    await creation.draft(table, DOV, "Ilse", "A seer with chalk.")
    told = await room.turns()
    await branches.branch_from(room.bot.game, table, ANA, told[-4].key, "In the fight")
    await table.idle()
    rolls = (each for row in reply.components for each in row.children if each.label.startswith("Roll"))
    return {each.label: each.custom_id for each in rolls}


async def play_by_post(room):
    """It is left in the middle of a round, with a request to undo that nobody has agreed to."""
    room.channel = room.channels["by-post"]
    await room.slash("campaign start", name="By Post", by=room.ben)
    table = room.table
    await hosting.choose_scenario(table, BEN, None, "Letters cross a war.")
    for person in (ANA, BEN, CHO, DOV):
        await party.join(table, person)
    await hosting.set_options(table, BEN, pace="rounds", round_hours=12, closed_table=True, tone="grim")
    await hosting.set_options(
        table, BEN, lethality="gentle", style="recent", context_tokens="free", auto_summary=False
    )
    await party.toggle_ping(table, CHO)
    await table.idle()
    for number in (1, 2):
        room.model.script(f"Post {number} arrives.")
        await room.ana.send(room.channel, f"I write letter {number}.")
        await room.cho.send(room.channel, f"I seal letter {number}.")
        if number == 1:
            await room.ben.click(card(room), label="Pass")
        await table.idle()
        await room.env.advance_time(13 * HOUR)
        await table.idle()
        check_told(room, await room.turns(), f"Post {number} arrives.", ())
    await room.slash("undo")
    (agree,) = next(each for each in room.posts if "Agree" in labels(each)).components[0].children
    await room.env.advance_time(seeing.REOPENED_AFTER - 28 * HOUR)
    await room.ana.send(room.channel, "I wait for the courier.")
    await rounds.pass_round(table, CHO)
    await table.idle()
    return {agree.label: agree.custom_id}


async def play_the_rest(game, archive):
    """Money, an erasure, ended and paused campaigns, a server that has left, and a crash."""
    house, model = game.game.house, game.model
    server = await game.game.server("1")

    game.table = table = await game.game.start("1", "12", BEN, "Short Lived")
    await administering.grant_credits(house, server, BEN.id, 200)
    await administering.grant_credits(house, server, BEN.id, -10)
    await administering.choose_model(table, MAX, OPUS)
    await hosting.set_options(table, BEN, tone="light", context_tokens=9000, rewrite_chapters=True)
    await correcting.remember(table, FAY, "Fay was here.")
    await engine_turn(game, "I start a brawl.", "A rat.", enemy("Rat", 1), fight("Rat", "Fay", "Rat"), by=FAY)
    ending = [change("Rat", ("resource", "HP", -1)), track("clock", "Closing time", size=3), fight("")]
    await engine_turn(game, "I stamp.", "The brawl is over.", *ending, by=CHO)
    await correct(game, FAY, "Closing time", value="1")
    model.script("Only Fay hears.")
    await whispers.whisper(table, FAY, "I slip away.")
    await table.idle()
    for number in range(8):
        game.now += 600
        await engine_turn(game, f"I order round {number}.", f"Round {number} is poured.", by=BEN)
    await erasure.erase_on(game.game, "1", FAY.id)
    await administering.set_cap(table, MAX, round((await seeing.spent(server))[table.campaign.id] * 1.24, 4))
    await administering.choose_model(table, MAX, SONNET)
    await hosting.set_options(table, BEN, reply_tokens=50)
    await game.play("I pay.", by=BEN)  # too near the cap to be answered
    back, game.now = game.now, game.now + 7 * HOUR
    await returning.sign_of_life(table, CHO.id)
    game.now = back
    await hosting.end(table, BEN)

    game.table = table = await game.game.start("1", "14", ANA, "On Hold")
    await engine_turn(game, "I knock.", "Nobody answers.")
    model.script("A latch lifts, for Ben alone.")
    await whispers.whisper(table, BEN, "I try the back door.")
    await table.idle()
    await whispers.note_unheard(table, (await game.turns())[-1])
    await game.play("I knock again.", HttpError(400), urgent=True)
    await hosting.set_options(table, ANA, pace="manual", tone="heroic", lethality="fair")
    await moves.submit(table, BEN, "I wait.")
    await table.idle()
    await hosting.hand_over(table, ANA, CHO)
    await safety.pause_scene(table)
    await game.game.delete(await game.game.start("1", "15", ANA, "Deleted"), ANA)

    game.table = await game.game.start("2", "20", ANA, "Left Behind")
    await engine_turn(game, "I wave.", "The ship sails.")
    departures = Departures(game.game)
    await departures.left("2")
    await departures.close()

    game.table, _ = await bring(game, archive, channel="13")
    table = game.table
    table.nudge_chores()
    await table.idle()
    await hosting.set_options(table, ANA, tone="eerie", pace="live", context_tokens=TIGHT)
    await engine_turn(game, "I hold on.", "The stair holds, for now.", by=CHO)
    for chore in table.chores.values():
        await chore.close()
    await recap.rewrite_chapter(table, ANA, 1)
    told = (await game.turns())[-1]
    await amending.edit_passage(table, ANA, told.take_key, told.number, "The stair gives way.")
    await table.narrator.close(0)
    await moves.submit(table, CHO, "I jump.", urgent=True)
    await showing.announce(table, house.new_key())
    with credits.held(table, house.new_key(), 3) as hold:
        await credits.charge(table, hold, 3, awaits_take=True)

    await administering.give_plan(house, server, "", "basic")
    await administering.set_rules(
        house,
        server,
        MAX,
        channels=tuple(map(str, seeing.CHANNELS.values())),
        host_roles=("1",),
        player_roles=("1",),
        model=SONNET,
        monthly_usd=5.0,
        tone="light",
    )


async def play_at_the_terminal(settings, model):
    """Two fights with namesakes, and a fighter who is renamed in the second."""
    person = local_person()
    async with local_game(settings, NotingStage) as opened:
        game = EngineTable(settings, model)
        game.table = table = await find_table(opened, "Adventure", host=person)
        await characters.create(table, person, "Mira")
        for text, narration, *calls in (
            ("I go down.", "A rat leaps.", enemy("Rat", 2), fight("Mira", "Mira", "Rat")),
            ("I stamp.", "It lies still.", change("Rat", ("resource", "HP", -2)), fight("")),
            ("I go on.", "A bigger one!", enemy("Rat", 5), fight("Rat", "Rat", "Mira")),
        ):
            await engine_turn(game, text, narration, *calls, by=person)
        await characters.set_field(table, person, "name", "Mira Vale")
        calls = fight("Mira Vale", "Rat", "Mira Vale"), ask("Mira Vale", "d20", "Luck", 10, "Ruin.")
        await engine_turn(game, "I climb.", "The wall is slick.", *calls, by=person)
        await rolling.roll(table, person, "d20+dex climb")
        await table.idle()


async def record(root, scratch, model):
    def settings(folder):
        keys = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url}
        return Settings(_env_file=None, data_dir=folder, embedding_model="none", **seeing.SETTINGS, **keys)

    data, recorded = root / "data", {}
    async with known_room(settings(data), model, after=0) as room:
        room.bot.game.house.embedder = Thesaurus()
        await set_up_the_bell(room)
        await play_the_first_chapter(room)
        await fill_the_world(room)
        recorded["buttons"] = await fight_on(room)
        (root / "operator.zip").write_bytes(await export(room.table, "archive", complete=True))
        (root / "host.zip").write_bytes(await export(room.table, "archive"))
        recorded["buttons"] |= await play_by_post(room)
        now = room.bot.game.house.clock()
    game = EngineTable(settings(data), model)
    game.now = now
    await play_the_rest(game, (root / "host.zip").read_bytes())
    recorded["now"] = game.now
    await game.game.close(grace=0)
    await play_at_the_terminal(settings(data), model)

    game = EngineTable(settings(shutil.copytree(data, scratch / "servers")), model)
    game.now = recorded["now"]
    recorded["servers"] = await seeing.servers_as_seen(game.game)
    recorded["takes"] = await seeing.takes_as_inspected(game.game)
    await game.game.close(grace=0)
    recorded["terminal"] = await seeing.played_at_the_terminal(
        settings(shutil.copytree(data, scratch / "terminal")), model
    )
    async with known_room(settings(scratch / "folder"), model, data=data) as room:
        recorded["folder"] = await seeing.campaign_as_seen(room) | await seeing.played_on(room)
    for name in ("operator", "host"):
        async with known_room(settings(scratch / name), model) as room:
            await room.slash("campaign import", file=("bell.zip", (root / f"{name}.zip").read_bytes()))
            recorded[name] = await seeing.campaign_as_seen(room)
            if name == "operator":  # a host's archive lacks the seed of the dice
                recorded[name] |= await seeing.played_on(room)
    (root / "recorded.json").write_text(json.dumps(recorded, ensure_ascii=False, indent=1), encoding="utf-8")


def main(target):
    is_here = Path(bot.__file__).resolve().parents[1] == Path(__file__).resolve().parents[2]
    if not is_here or [len(migrate.scripts(kind)) for kind in ("server", "campaign")] != [2, 5]:
        raise SystemExit(
            f"{bot.__file__} is not the release's. The first lines of this file say how to run it."
        )
    with ModelServer() as model, TemporaryDirectory() as root, TemporaryDirectory() as scratch:
        model.scribe = faithful_scribe
        asyncio.run(record(Path(root), Path(scratch), model))
        assert model.rejected == []
        shutil.make_archive(target.removesuffix(".zip"), "zip", root)


if __name__ == "__main__":
    main(sys.argv[1])
