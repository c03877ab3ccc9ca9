"""Facts follow edits, rewinds, branches, erasure and export, and players' corrections stick."""

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Viewer
from bot.engine import branches
from bot.engine.admin.erasure import erase_on
from bot.engine.memory.facts import catching_up, corrections, pages
from bot.engine.memory.facts.noting import MOST_TURNS
from bot.engine.rewind import edits, truncate, undo_redo
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.formats.transfer import Form
from bot.store.campaign import fact_queue
from tests.admin.test_erasure import on_disk
from tests.facts.helpers import WITH_FACTS, current, fall_quiet, stored, told, whispered
from tests.formats.samples import bring, export, members, zipped
from tests.support.engine import ANA, BEN, CHO

pytestmark = WITH_FACTS
OSKAR, PELL, HALE = (f"{name} has the key." for name in ("Oskar", "Pell", "Hale"))


@pytest.fixture
async def handed_on(game, fact):
    """The key changes hands in turns 1, 2 and 3, each read on its own."""
    for each in (OSKAR, PELL, HALE):
        await told(game, fact(each, "The key", kind="item", replaces="has the key"))
    return game


async def edit(game, number, text):
    await edits.edit_passage(game.table, ANA, (await game.turns())[number - 1].take_key, number, text)


async def correct(game, old, text, by=BEN, **more):
    found = next(each for each in reversed(await stored(game.table, GM)) if each.text == old)
    return await corrections.correct(game.table, by, found.id, text, **more)


async def test_an_undo_brings_back_the_fact_that_was_replaced(handed_on):
    await undo_redo.undo(handed_on.table, ANA)
    assert await current(handed_on.table) == [PELL]


async def test_a_redo_does_not_read_the_facts_of_the_take_that_it_replaces(handed_on):
    game = handed_on
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert PELL in game.section("facts") and HALE not in game.prompt
    assert await current(game.table) == [PELL]


async def test_editing_a_turn_in_the_middle_leaves_the_latest_fact_current(handed_on, fact):
    await edit(handed_on, 2, "Nothing happens.")
    assert [(each.text, each.is_current) for each in await stored(handed_on.table)] == [
        (OSKAR, False),
        (HALE, True),
    ]


async def test_an_edit_takes_its_whole_batch_at_once_and_it_is_read_again(game, fact):
    await told(game, fact("Oskar rows."), fact("Pell sings."), "Rain.")
    await edit(game, 1, fact("Oskar swims."))
    assert await current(game.table) == []
    await fall_quiet(game)
    assert await current(game.table) == ["Oskar swims.", "Pell sings."]


async def test_a_branch_has_the_facts_and_corrections_of_its_own_turns_alone(handed_on):
    game = handed_on
    await correct(game, HALE, "Hale has two keys.")
    branch = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[1].key)
    assert await current(branch) == [PELL]
    assert await current(game.table) == ["Hale has two keys."]


async def test_a_name_learnt_in_a_turn_goes_with_it(game, fact):
    await told(game, fact("Nightlord robs carts."), fact("Gardren is missing."))
    await told(game, fact("Gardren takes off the mask.", aliases=["Nightlord"]))
    assert len(await pages.list_subjects(game.table, BEN)) == 1
    await undo_redo.undo(game.table, ANA)
    assert len(await pages.list_subjects(game.table, BEN)) == 2


async def test_a_correction_is_what_the_narrator_and_the_scribe_read(game, fact):
    await told(game, fact("Oskar has two daughters."))
    await correct(game, "Oskar has two daughters.", "Oskar has three sons.")
    await told(game, "Oskar waves.")
    await game.play("I greet Oskar.")
    assert game.section("facts").strip() == "Corrected by a player: Oskar has three sons."
    assert "Oskar has three sons. (turn 1, corrected from: Oskar has two daughters.)" in fact.asked[-1]


@pytest.mark.parametrize("text", ["Oskar is childless.", ""])
async def test_a_correction_sticks_when_its_turns_are_read_again(game, fact, text):
    boats = fact("Oskar has two boats.")
    await told(game, f"{fact('Oskar has two daughters.')} {boats}")
    fixed = await correct(game, "Oskar has two daughters.", text)
    await edit(game, 1, f"Oskar has two daughters. {boats} Sun.")
    await fall_quiet(game)
    assert [(each.text, each.is_correction) for each in await stored(game.table) if each.is_current] == [
        (boats, False),
        (fixed.text, True),
    ]


async def test_a_correction_outranks_turns_played_before_it_but_not_what_happens_later(game, fact):
    await told(game, fact("Oskar has two daughters."))
    await game.play("We go on.", fact("Oskar hugs both daughters.", replaces="daughters"))
    await correct(game, "Oskar has two daughters.", "Oskar has three daughters.")
    await fall_quiet(game)
    assert await current(game.table) == ["Oskar has three daughters."]
    await told(game, fact("Oskar has a fourth.", replaces="three daughters"))
    assert await current(game.table) == ["Oskar has a fourth."]


async def test_a_correction_outlives_a_redo_and_a_rewind_and_the_story_can_then_move_on(game, fact):
    await told(game, fact("Oskar has two daughters."))
    await told(game, "Oskar waves.", "Oskar nods.", "Oskar waits.")
    await correct(game, "Oskar has two daughters.", "Oskar has three daughters.")
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert "three daughters" in game.section("facts")
    played = await game.turns()
    await truncate.delete_from(game.table, ANA, played[1].key, played[-1].key)
    assert await current(game.table) == ["Oskar has three daughters."]
    await told(game, fact("Oskar has a fourth.", replaces="three daughters"))
    assert await current(game.table) == ["Oskar has a fourth."]


async def test_a_player_can_part_two_subjects_that_were_taken_for_one(game, fact):
    await told(game, fact("Pell sings."), fact("Oskar rows.", aliases=["Pell"]))
    await told(game, fact("Oskar sails.", replaces="rows"))
    await correct(game, "Oskar sails.", "Oskar sails.", aliases=[])
    assert {each.name for each in await pages.list_subjects(game.table, BEN)} == {"Oskar", "Pell"}


async def test_a_correction_is_refused_if_too_long_overtaken_or_of_anothers_secret(handed_on, fact):
    game = handed_on
    await whispered(game, CHO, "I look.", fact("Hale is a spy."))
    for old, text, refusal in (
        (HALE, "x" * 301, "300 characters"),
        (OSKAR, "No.", "replaced meanwhile"),
        ("Hale is a spy.", "No.", "no longer there"),
    ):
        with pytest.raises(LongtaleError, match=refusal):
            await correct(game, old, text)


async def test_erasure_leaves_nothing_of_a_player_in_facts_or_their_index(game, fact):
    await told(game, fact("Oskar rows."))
    await game.play(fact("Bram fears quokkas.", matters_when=["a wombat"]), "So noted.", by=BEN)
    await fall_quiet(game)
    fact.marked["Pell nods."] = {"about": "Pell", "fact": "Pell knows of the quokkas."}, None
    await told(game, "Pell nods.")
    await whispered(game, BEN, "I hide it.", fact("Bram hides a narwhal."))
    await correct(game, "Oskar rows.", "Oskar rows a zeppelin.")
    await correct(game, "Bram fears quokkas.", "Bram fears quokkas.", by=CHO, claimed_by="Pell")
    await told(game, fact("Hale sings."))
    await correct(game, "Hale sings.", "Hale hums.", by=CHO)
    fact.marked.pop("Pell nods.")

    await erase_on(game.game, "1", BEN.id)
    await fall_quiet(game)
    assert await current(game.table, GM) == ["Oskar rows.", "Hale hums."]
    assert on_disk(game, "quokka", "wombat", "narwhal", "zeppelin") == set()


async def test_an_archive_brings_facts_history_and_corrections_but_no_one_elses_whisper(handed_on, fact):
    game = handed_on
    await correct(game, HALE, "Hale has two keys.")
    await whispered(game, BEN, "I look.", fact("Zorvath has the key.", replaces="two keys", aliases=["Hale"]))
    await game.play("We go on.", "Rain.")
    before, asked = await stored(game.table, Viewer(ANA.id)), len(fact.asked)
    archive = await export(game.table, Form.ARCHIVE)
    assert b"zorvath" not in b"".join(members(archive).values()).lower()

    game.table, _ = await bring(game, archive, channel="11")
    game.table.nudge_chores()
    await game.table.idle()
    assert await stored(game.table, GM) == before
    assert (await catching_up.backlog(game.table)).held == 0 and len(fact.asked) == asked
    await game.play("Where is the key?")
    assert "Hale has two keys." in game.section("facts")


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("fact_queue", b'{"turn": 2, "batch": 2, "consent": "agreed"}', b""),
        ("facts", b'"[2]"', b'"[1000000000000000000000000]"'),
        ("facts", b'"[2]"', b'"[]"'),
        ("facts", b"Pell has", b"Pell" * 100),
    ],
)
async def test_an_archive_whose_facts_were_tampered_with_is_refused(handed_on, table, old, new):
    files = members(await export(handed_on.table, Form.ARCHIVE))
    name = f"branch-1/{table}.jsonl"
    assert old in files[name]
    with pytest.raises(LongtaleError, match="damaged"):
        await bring(handed_on, zipped(files | {name: files[name].replace(old, new)}), channel="11")


async def test_a_correction_goes_with_the_take_that_gave_its_fact(handed_on):
    await correct(handed_on, HALE, "Hale has two keys.")
    await undo_redo.redo(handed_on.table, ANA)
    await handed_on.table.idle()
    assert await current(handed_on.table) == [PELL]


async def test_facts_that_were_overtaken_stay_so_when_their_turns_are_read_again(game, fact):
    early = [
        fact("Oskar is dead.", claimed_by="Pell", replaces="returns"),
        fact("Oskar is missed.", replaces="returns"),
    ]
    await told(game, " ".join(early))
    await told(game, fact("Oskar returns.", replaces="Oskar is"))
    await edit(game, 1, " ".join([*early, "Rain."]))
    await fall_quiet(game)
    assert await current(game.table) == ["Oskar returns."]


async def test_a_claim_that_two_are_one_does_not_join_them(game, fact):
    await told(
        game, fact("Nightlord robs."), fact("Gardren is he.", aliases=["Nightlord"], claimed_by="Pell")
    )
    assert len(await pages.list_subjects(game.table, BEN)) == 2


async def test_a_branch_does_not_inherit_the_go_ahead_to_catch_up(game, fact):
    await import_turns(game.table, [PastTurn(n, (), "Rain.") for n in range(1, 201)])
    async with game.table.db.write() as sql:
        await fact_queue.release(sql)
    branch = await branches.branch_from(game.game, game.table, ANA, (await game.turns())[149].key)
    assert (await catching_up.backlog(branch)).held == 150 - MOST_TURNS


async def test_correcting_a_public_fact_stores_no_name_from_a_whisper(game, fact):
    await told(game, fact("Oskar rows."))
    await whispered(game, BEN, "Who is he?", fact("Oskar is a lich.", aliases=["Zorvath"]))
    await correct(game, "Oskar rows.", "Oskar sails.", aliases=[])
    assert "Zorvath" not in str(await stored(game.table))
