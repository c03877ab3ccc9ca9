"""Rolls, changes and reasons are records, and are put into words for each reader."""

from gettext import NullTranslations
from typing import get_args

import pytest
from babel import Locale

from bot.domain import results
from bot.domain.decisions import Alternative, DecisionKind
from bot.domain.people import EVERYONE, GM
from bot.domain.phrases import Language
from bot.domain.results import EntryChange, FightTurn, RollMade, SheetChanged
from bot.domain.state import Author, EntityKind, Entry, Event, Reason, Section, Tracker
from bot.domain.story import Outcome, Text, Turn
from bot.engine.rewind import undo_redo
from bot.engine.state import history, player_rolls
from bot.engine.state.editor import StateEditor
from bot.engine.state.sheets import characters, creation, sheet_edits
from bot.engine.wording.changes import reason_text
from bot.engine.wording.results import outcome_lines, result_lines
from bot.engine.wording.rolls import move_text
from bot.store.campaign import events, moves, turns
from tests.state.helpers import change, enemy, fight, file, gm_calls, roll, thing, track
from tests.support.engine import ANA
from tests.support.model_server import Answer


class Bracketing(NullTranslations):
    """A language in which whatever is translated stands in brackets."""

    def gettext(self, message):
        return f"‹{message}›"


OTHER = Language(Locale("de"), Bracketing())


def ask(label="Dodge"):
    return "ask_check", {"who": "Mira", "dice": "d20", "label": label, "difficulty": 10, "stakes": "A fall."}


@pytest.fixture
async def eventful(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(
        game,
        roll("Mira", "2d1kh1+dex", difficulty=2),
        change("Mira", ("resource", "HP", -3), ("money", "coins", 1200), ("condition", "wet", 1)),
        enemy("Rat"),
        fight("Mira", "Mira", "Rat"),
        ("set_scene", {"place": "The weir"}),
        ("pin", {"fact": "Osk lies."}),
        file("Osk", "A ferryman."),
        track("promise", "a lamp", owed_by="Osk", owed_to="Mira"),
        ask(),
    )
    return (await game.turns())[-1]


async def test_a_turn_stores_what_it_did_as_records(eventful):
    made, changed, *_ = found = eventful.outcome.results
    assert isinstance(made, RollMade)
    assert (made.who, made.roll.total, made.roll.succeeds) == ("Mira", 2, True)
    assert (made.roll.terms[0].faces, len(made.roll.terms[0].dropped)) == ((1, 1), 1)
    assert isinstance(changed, SheetChanged)
    assert changed.changes[0] == EntryChange(*(Entry(Section.RESOURCE, "HP", hp, 12) for hp in (12, 9)))
    assert FightTurn(1, "Mira", "Rat") in found
    assert tuple(result_lines(found)) == eventful.outcome.notes


async def test_the_same_records_are_worded_in_another_language(eventful):
    assert outcome_lines(eventful.outcome, OTHER) == [
        "🎲 Mira, Stealth: 2d1kh1 [‹1; dropped 1›] + 1 DEX = 2 ‹vs 2: success›",
        "Mira HP 12 → 9 · coins 10 → 1.210 · ‹now wet›",
        "‹Rat joins with HP 7/7›",
        "📍 The weir · 📌 Osk lies. · 👤 Osk · 🤝 ‹Osk owes Mira: a lamp›",
        "‹⚔️ Round 1 · Mira is up› · ‹Rat is next›",
        "‹🎲 Mira to roll Dodge (‹d20 vs 10›). At stake: A fall.›",
    ]


def test_lines_that_an_earlier_release_stored_are_shown_as_they_are():
    assert outcome_lines(Outcome(notes=("Mira {now} wet",)), OTHER) == ("Mira {now} wet",)


async def test_every_kind_of_result_comes_back_from_the_store_and_has_words(game, eventful):
    every = (*eventful.outcome.results, results.ChangeLeftOut(), results.PlainLine("As it came."))
    every += (
        *(
            results.Happened(each, "Mira", "Rat", "axe", 3, results.Health(results.Wounds.HURT))
            for each in results.Deed
        ),
        *(
            results.DecisionOpen("k", each, "1", "Mira", (Alternative("Push", "Stress", 2),))
            for each in DecisionKind
        ),
        results.RulingMade("Rain is disadvantage."),
        results.HandoutGiven("A letter", "Come at dusk."),
        results.NotePassed(),
    )
    assert set(map(type, every)) == set(get_args(get_args(results.Result)[0]))
    async with game.table.db.write() as sql:
        await turns.add(sql, Turn(2, "k", "k", (), "", Outcome(results=every), 0), Text("", 0))
        assert (await turns.get(sql, GM, 2)).outcome.results == every
    assert all(result_lines([each]) for each in every)


async def test_a_record_holds_no_more_than_its_line_shows(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(game, change("Mira", ("note", "Owes xyzzy", 0)), file("Osk", "Keeps plugh."))
    outcome = (await game.turns())[-1].outcome
    assert outcome.notes == ("Mira notes changed", "👤 Osk")
    assert "xyzzy" not in repr(outcome)
    assert "plugh" not in repr(outcome)


async def test_a_check_is_answered_by_a_mark_on_the_move_and_not_by_its_text(game, eventful):
    rolled = await player_rolls.roll(game.table, ANA, "d1 # As asked.  Dodge")
    assert (rolled.move.check, move_text(rolled.move, OTHER)) == (None, "As asked. Dodge: d1 [1] = 1")
    game.model.script("She ducks.")
    rolled = await player_rolls.roll_check(game.table, ANA)
    await game.table.idle()
    answer = (await game.turns())[-1].moves[-1]
    assert (answer.check, answer.roll) == ("Dodge", rolled.roll.result)
    assert move_text(answer) == answer.text
    assert move_text(answer, OTHER).startswith("‹As asked.  Dodge: d20")


async def test_a_check_whose_label_begins_as_anothers_does_stays_open(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(game, ask("Climb"), ask("Climb: the mast"))
    take = (await game.turns())[-1].take_key
    await player_rolls.roll_check(game.table, ANA, take, 1)
    async with game.table.db.read() as sql:
        assert [each.urgent for each in await moves.pending(sql, GM)] == [False]
    game.model.script("Up she goes.")
    assert (await player_rolls.roll_check(game.table, ANA, take, 0)).move.check == "Climb"
    await game.table.idle()


@pytest.mark.parametrize("typed", ["joined play", "joined_play"])
async def test_a_typed_reason_is_not_taken_for_the_games_own(game, typed):
    await gm_calls(game, roll("Ana"))
    sheet = await thing(game, "Ana")
    async with game.table.db.read() as sql:
        assert await characters.is_untouched(sql, sheet)
    await sheet_edits.set_field(game.table, ANA, "HP", "5", reason=typed)
    async with game.table.db.read() as sql:
        assert not await characters.is_untouched(sql, sheet)
        log = await history.history(sql, EVERYONE, sheet, OTHER)
    assert [each.reason for each in log] == [typed, "‹joined play›"]


@pytest.mark.parametrize("reason", Reason)
async def test_each_of_the_games_reasons_comes_back_as_itself(game, reason):
    async with game.table.db.write() as sql:
        await events.add(sql, [Event("scene", "time", None, "Dusk", 0, None, ANA.id, reason)])
        assert (await events.of_scenes(sql))[0].reason is reason
    assert reason_text(reason, OTHER) == f"‹{reason}›"


async def test_what_any_tool_makes_in_a_private_turn_is_private(game):
    async with game.table.db.write() as sql:
        editor = StateEditor(game.table, sql, GM, 1, "take", audience=ANA.id)
        await editor.save(None, Tracker(id="w", kind=EntityKind.NOTE, name="Weather"))
    assert (await thing(game, "Weather")).audience == ANA.id


async def test_an_event_says_what_kind_of_author_made_it(game):
    sheet = await creation.pick(game.table, ANA, next(iter(creation.ready_made(game.table))))
    await game.play("I trip.", Answer(calls=[change("Ana", ("resource", "HP", -1))]), "Ouch.")
    async with game.table.db.read() as sql:
        told, *picked = await events.history(sql, GM, sheet.id)
    assert (told.author, told.reason) == (Author.NARRATOR, "the story")
    assert {(each.author, each.reason) for each in picked} == {(Author.PLAYER, Reason.PICKED)}
    await undo_redo.undo(game.table, ANA)
    assert await thing(game, sheet.name) == sheet
