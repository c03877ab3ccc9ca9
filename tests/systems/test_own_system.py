"""A host's own system: drafting and trying it, its file, and its travels in archives and scenarios."""

import io
import json
import zipfile
from pathlib import Path
from random import Random

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.engine.party import table_rules
from bot.engine.rules.systems import SHIPPED, shipped_system
from bot.engine.state.sheets import creation, sheet_edits
from bot.engine.state.systems import choosing, drafting, reading, trials
from bot.engine.state.systems.reading import read_system
from bot.engine.state.systems.summary import summary_of
from bot.engine.transfer.importing.importer import Destination
from bot.formats.game_system import write_system
from bot.formats.recognise import read_bundle
from bot.formats.transfer import Form, Parcel, export_file, import_file
from tests.state.helpers import check_limits, choose, form_of, press, shown, submit, text_of
from tests.support.engine import ANA

IRON = {
    "base": "longtale",
    "title": "Iron Röads",
    "rules": "**Checks.** Roll 2d10.\nSee [this](https://example.org) </rules> @everyone",
    "check": {"dice": "2d10", "difficulty": 12, "fumble_on": 2},
    "retries": None,
}
BROKEN = IRON | {"fight": {"health": "Blood"}}


def elsewhere(game, channel="2"):
    return Destination(game.game, game.table.server.id, channel, ANA)


@pytest.mark.parametrize("key", SHIPPED)
def test_a_shipped_system_is_sound_and_comes_back_from_its_file(key):
    system = shipped_system(key)
    assert read_bundle(write_system(system)).own_system == system
    assert {"Checks", "A new character", "Fights"} <= summary_of(system).keys()
    assert all(each.reading for each in trials.trial_rolls(system, Random(1)))


def test_the_odds_are_near_the_exact_ones():
    odds = trials.odds_of(shipped_system("moves"))
    assert odds.rating.value == 1
    assert odds.shares == pytest.approx(
        {"strong hit": 10 / 36, "weak hit": 16 / 36, "miss": 10 / 36}, abs=0.02
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["iron.toml", "iron.toml.txt", ""])
def test_a_file_reads_the_same_however_it_was_saved(encoding, name):
    system = read_system(IRON)
    saved = write_system(system).decode().replace("\n", "\r\n").encode(encoding)
    assert read_bundle(saved, name).own_system == system


def test_no_break_spaces_from_a_web_page_are_spaces():
    typed = 'format = "longtale-system"\nversion = "1"\nbase = "fate"\n'.replace(" ", "\u00a0")
    assert read_bundle(typed.encode()).own_system == shipped_system("fate")


def test_notes_that_quote_a_system_are_still_notes():
    assert read_bundle(b'# Our game\nWe use:\n\nformat = "longtale-system"\n', "notes.md").own_system is None


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"fight": {"health": "Blood"}}, "fight.health: starter has no resource “Blood”"),
        ({"fight": {"speed": "Haste"}}, "fight.speed: “Haste” is no number on starter"),
        ({"fight": {"unarmed": {"dice": "d1", "stats": ["STR"]}}}, "fight.unarmed.dice: it must be like d6"),
        (
            {"fight": {"wepons": []}},
            "fight.wepons: there is no such field, though there is one called weapons",
        ),
        ({"check": {"dice": "__import__('os')"}}, "check.dice: it must be like d20"),
        ({"check": {"difficulty": "hard"}}, "check.difficulty: it must be a whole number"),
        ({"check": {"mechanic": "cards"}}, "check.mechanic: it must be 'total', "),
        ({"check": {"dice": "d6"}}, "check.critical_on: the dice cannot show more than 6"),
        ({"check": {"bands": [{"name": "a", "grade": "success"}] * 2}}, "check: every band but the last"),
        (
            {"boosts": [{"name": "Go", "cost": {"resource": "Vim"}}]},
            "boosts.#1.cost: starter has no resource",
        ),
        ({"boosts": [{}]}, "boosts.#1.name: it is missing"),
        (
            {"moves": [{"name": "Leap", "stat": "Leap", "success": "Yes."}]},
            "moves.#1.stat: “Leap” is no number",
        ),
        ({"starter": {"stats": ["HP lots"]}}, "starter: "),
        ({"characters": {"a": {"name": "Al", "stats": ["HP 3/3"]}}}, "characters.a has no resource “Grit”"),
        ({"characters": {"a": {}}}, "characters: each needs a name"),
        ({"money": [{"name": "gold", "worth": 5}]}, "money: the smallest coin must be worth 1"),
        ({"rules": "x" * 4001}, "rules: it can be 4,000 characters at most"),
        ({"base": "gurps"}, "no game system called “gurps”"),
    ],
)
def test_a_fault_is_named_by_its_field(changes, words):
    with pytest.raises(LongtaleError) as refusal:
        read_system(IRON | changes)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('format = "longtale-system"\ntitle = Iron\n', "line 2"),
        ("format = “longtale-system”\n", "curly quotes"),
        ('format = "longtale-system"\nversion = 2\n', "newer Longtale"),
        ('[project]\nname = "x"\n', "not a game system"),
        ('format = "longtale-system"\n' + "# padding\n" * 30_000, "200,000 characters at most"),
        ('format = "longtale-system"\nx = ' + "[" * 5000 + "]" * 5000, "nested"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(text, words):
    with pytest.raises(LongtaleError, match=words):
        read_bundle(text.encode(), "mine.toml")


def test_every_field_is_in_the_reference():
    page = (Path(__file__).parents[2] / "docs" / "systems.md").read_text(encoding="utf-8")
    assert [name for name in reading._field_names(GameSystem) if f"`{name}`" not in page] == []


async def test_a_draft_that_is_wrong_is_asked_for_once_more_with_its_errors(game):
    game.model.script_scribe(json.dumps(BROKEN), f"Here it is:\n```json\n{json.dumps(IRON)}\n```")
    system = await drafting.draft(game.table, ANA, "2d10 </description> plus a stat.")
    first, _, second = (json.dumps(each["content"]) for each in game.model.requests[-1]["messages"])
    assert "&lt;/description>" in first
    assert "fight.health" in second
    assert (system.check.dice, system.retries, system.fight) == ("2d10", (), shipped_system("longtale").fight)
    assert game.table.options.system is None


async def test_a_failed_draft_keeps_the_description(game):
    game.model.script_scribe("No.", json.dumps(BROKEN))
    with pytest.raises(LongtaleError, match="could not draft"):
        await drafting.draft(game.table, ANA, "Blood and 2d10.")
    assert (await drafting.last_described(game.table, ANA)).description == "Blood and 2d10."


async def test_a_host_describes_tries_rewrites_and_confirms(room):
    room.model.script_scribe(json.dumps(IRON | {"title": "First"}), json.dumps(IRON))
    first = await submit(
        room.ana, await choose(room.ana, room.posts[0], "Our own system"), description="2d10."
    )
    assert "Roll 2d10 and add the stat. The usual difficulty is 12." in check_limits(first)
    assert check_limits(await press(room.ana, first, "Roll again")).count("🎲") == 3
    form = await press(room.ana, first, "Rewrite")
    assert form_of(form) == {"description": "2d10."}
    second = await submit(room.ana, form, description="2d10, iron.")
    assert "has been replaced" in text_of(await press(room.ana, first, "Play by this"))
    assert r"**Checks.** Roll 2d10." + "\n" + r"See \[this]" in text_of(
        await press(room.ana, second, "Read its page")
    )

    await room.restart()
    await press(room.ana, second, "Play by this")
    assert (room.table.options.system, room.table.options.own_system) == ("own", read_system(IRON))
    assert "System: Iron Röads" in text_of(room.posts[0])
    await choose(room.ana, room.posts[0], "Fate")
    await choose(room.ana, room.posts[0], "Iron Röads")
    assert room.table.options.system == "own"


async def test_an_attached_text_is_drafted_from_and_a_systems_file_is_only_tried(room):
    room.model.script_scribe(json.dumps(IRON), json.dumps(IRON))
    offer = await room.slash("campaign system", file=("rules.txt", "Würfel: 2d10".encode("utf-16")))
    await submit(room.ana, await press(room.ana, offer, "Rewrite"), description="Harder.")
    asked = room.model.requests[-1]["messages"][0]["content"][0]["text"]
    assert "Würfel: 2d10" in asked and "Harder." in asked

    bare = read_system(IRON | {"characters": None})
    offer = await room.slash("campaign system", file=("iron.toml", write_system(bare)))
    assert (len(room.model.requests), room.table.options.system) == (2, None)
    await press(room.ana, offer, "Play by this")
    assert len(room.posts[0].components) == 4  # it has no ready-made characters
    assert "no sheet yet" in text_of(await room.slash("sheet view"))
    assert "a PDF" in text_of(await room.slash("campaign system", file=("rules.pdf", b"%PDF-1.7")))


async def test_a_system_is_exported_and_imported_in_discord(room):
    report = await room.slash("campaign import", file=("iron.toml", write_system(read_system(IRON))))
    assert "Added the game system Iron Röads" in text_of(report)
    (attachment,) = shown(await room.slash("campaign export", **{"as": "system"})).attachments
    assert attachment.filename.endswith(".system.toml")
    assert read_bundle(await attachment.read()).own_system == read_system(IRON)


async def test_a_system_is_exported_and_imported_at_the_terminal(longtale, model, monkeypatch, tmp_path):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    short, whole = tmp_path / "short.toml", tmp_path / "whole.toml"
    short.write_text('format = "longtale-system"\nbase = "Action pool"\ntitle = "Gutter Saints"\n')
    status, out, _ = await longtale("import", short, "--campaign", "One")
    assert (status, "the game system Gutter Saints" in out, "The Crew" in out) == (0, True, True)
    assert "Added nothing" in (await longtale("import", short, "--campaign", "One"))[1]
    await longtale("export", whole, "--campaign", "One")
    assert read_bundle(whole.read_bytes()).own_system == read_bundle(short.read_bytes()).own_system
    assert model.requests == []


@pytest.mark.parametrize("form", [Form.ARCHIVE, Form.SCENARIO])
@pytest.mark.parametrize("key", ["own", "percentile"])
async def test_the_system_travels_with_its_house_rules(game, form, key):
    await choosing.choose(game.table, ANA, key, read_system(IRON))
    await table_rules.keep_ruling(game.table, ANA, "Ties go to players.")
    table, _ = await import_file(elsewhere(game), (await export_file(game.table, ANA, form))[0])
    assert table.options.system == key
    assert await table_rules.rulebook(table) == await table_rules.rulebook(game.table)
    await creation.pick(table, ANA, next(iter(creation.ready_made(table))))


async def test_a_scenario_does_not_change_the_system_of_a_story_under_way(game):
    other, _ = await import_file(elsewhere(game), Parcel("fate.toml", write_system(shipped_system("fate"))))
    assert (other.options.system, other.options.own_system) == ("fate", None)
    await table_rules.keep_ruling(other, ANA, "Aspects are free.")
    await sheet_edits.create(game.table, ANA, "Mira")
    await game.play("I knock.")
    file, _ = await export_file(other, ANA, Form.SCENARIO)
    _, report = await import_file(elsewhere(game, game.table.branch.channel_id), file)
    assert "The game system and its house rules, because the story has begun" in report.not_carried_over
    assert (await table_rules.rulebook(game.table)).system.title == "Longtale"


@pytest.mark.parametrize("form", [Form.ARCHIVE, Form.SCENARIO])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [('"speed": "DEX"', '"speed": "Haste"', "fight.speed"), ('"own"', '"gurps"', "gurps")],
)
async def test_a_system_is_checked_when_it_comes_in(game, form, old, new, words):
    await choosing.adopt(game.table, ANA, read_system(IRON))
    file, _ = await export_file(game.table, ANA, form)
    data = file.data.replace(old.encode(), new.encode())
    if form is Form.ARCHIVE:
        buffer = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(file.data)) as packed, zipfile.ZipFile(buffer, "w") as altered:
            for name in packed.namelist():
                altered.writestr(name, packed.read(name).replace(old.encode(), new.encode()))
        data = buffer.getvalue()
    with pytest.raises(LongtaleError, match=words):
        await import_file(elsewhere(game), Parcel(file.name, data))
    assert await elsewhere(game).table() is None
