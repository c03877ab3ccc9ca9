"""Which facts the narrator reads, and what `/recall` and research are given."""

from dataclasses import replace

import pytest

from bot.domain.context import PartKind
from bot.domain.state import EntityKind
from bot.engine.context import prompt_facts
from bot.engine.memory.recall import recall
from bot.engine.narration import inspection
from bot.engine.party import hosting
from bot.engine.state.world import world_edits
from tests.facts.helpers import WITH_FACTS, fall_quiet, told
from tests.search.story import Thesaurus
from tests.state.helpers import gm_calls
from tests.support.engine import ANA, BEN
from tests.support.model_server import HttpError, prompt_text

pytestmark = WITH_FACTS
DROWNED = "Mira nearly drowned as a child."


@pytest.fixture
async def crowded(game, fact):
    """Far more facts than a prompt can hold, and then some turns that name nobody."""
    cues = ["being offered a place in a boat", "a friend falls into deep water"]
    await told(game, fact(DROWNED, matters_when=cues), fact("Oskar is a smuggler.", aliases=["the ferryman"]))
    await told(game, fact("Saltmarket has a curfew.", kind="place"), fact("Pell lied.", claimed_by="Hale"))
    await told(game, " ".join(fact(f"Guard{n} counts {n} coins in the barracks.") for n in range(100)))
    await told(game, "Rain.", "Sun.")
    return game


async def test_a_fact_comes_unprompted_when_it_would_matter(crowded):
    await crowded.play("I offer everyone a seat in the boat.")
    assert DROWNED in crowded.section("facts")


async def test_it_comes_by_meaning_with_no_word_in_common(crowded):
    await crowded.play("skiff")
    assert DROWNED not in crowded.prompt.rpartition("Sun.")[2]
    crowded.table.house.embedder = Thesaurus(skiff="boat")
    await fall_quiet(crowded)
    await crowded.play("skiff")
    assert DROWNED in crowded.section("facts")


async def test_the_scene_brings_the_facts_of_its_place_and_people_by_any_of_their_names(crowded):
    await gm_calls(crowded, ("set_scene", {"place": "Saltmarket", "present": ["the ferryman"]}))
    await crowded.play("I look at Pell.")
    assert crowded.section("facts").strip().splitlines() == [
        "(the ferryman) Oskar is a smuggler.",
        "Claimed by Hale: Pell lied.",
        "Saltmarket has a curfew.",
    ]


async def test_a_files_other_names_count_unless_it_is_hidden(crowded):
    for alias, hidden in (("the widow", False), ("the masked one", True)):
        name = "Oskar" if hidden else "Pell"
        await world_edits.add(
            crowded.table,
            ANA,
            EntityKind.PERSON,
            {"name": name, "aliases": alias, "text": "?"},
            hidden=hidden,
        )
    await crowded.play("I follow the widow and the masked one.")
    assert "Pell lied" in crowded.section("facts") and "Oskar" not in crowded.section("facts")


async def test_facts_keep_to_their_budget_which_the_meter_and_the_record_show(crowded):
    move = f"I ask the ferryman about the coins in the barracks, and {', '.join(f'Guard{n}' for n in range(60))}."
    assert (await inspection.meter(crowded.table, ANA, move)).gauge.tokens[PartKind.FACTS] > 200
    await crowded.play(move)
    read = await inspection.inspect(crowded.table, BEN, (await crowded.turns())[-1].key)
    (part,) = [each for each in read.reading.parts if each.kind is PartKind.FACTS]
    assert 315 < part.tokens <= 350


async def test_the_host_can_change_the_budget_or_turn_facts_off(crowded, fact):
    await hosting.set_options(crowded.table, ANA, fact_tokens=50)
    await crowded.play("I count the coins in the barracks.")
    assert 1 < crowded.section("facts").count("Guard") < 5
    await hosting.set_options(crowded.table, ANA, fact_tokens=0)
    asked = len(fact.asked)
    await told(crowded, "Oskar waits.", "Oskar nods.")
    assert "<facts>" not in crowded.prompt and len(fact.asked) == asked


async def test_a_turn_is_played_even_if_finding_facts_fails(crowded, monkeypatch):
    monkeypatch.setattr(prompt_facts, "score_facts", None)
    await crowded.play("I greet Oskar.", "He nods.")
    assert (await crowded.turns())[-1].narration == "He nods."


@pytest.fixture
async def changed(crowded, fact):
    await told(crowded, fact("Oskar keeps the cellar key."))
    await told(crowded, fact("Pell won it at dice.", replaces="cellar key"))
    return crowded


async def test_the_narrator_is_given_only_the_current_fact_even_by_the_old_ones_words(changed):
    await changed.play("I ask Oskar for the cellar key.")
    assert "cellar key" not in changed.section("facts")
    assert "Pell won it at dice." in changed.section("facts")


async def test_recall_is_given_what_is_true_now_and_when_it_changed_and_may_cite_both(changed):
    changed.model.script_scribe("Pell has it [9], and Oskar did before [8].")
    found = await recall(changed.table, BEN, "Who has the cellar key?")
    first = prompt_text(changed.model.requests[-1]).partition("<fact>\n")[2]
    assert first.startswith("Now: Pell won it at dice. [9]\nBefore: Oskar keeps the cellar key. [8]\n</fact>")
    assert [each.turn for each in found.sources] == [8, 9]


async def test_a_question_in_other_words_finds_the_fact_that_answers_it(crowded, fact):
    await told(crowded, fact("Ilse steers the Petrel.", answers=["who drives our ship these days?"]))
    await recall(crowded.table, BEN, "Who drives the ship?")
    assert "<fact>Now: Ilse steers the Petrel. [8]</fact>" in prompt_text(crowded.model.requests[-1])


async def test_with_no_scribe_recall_still_begins_with_the_current_fact(changed):
    changed.model.script_scribe(*[HttpError(529)] * 3)
    found = await recall(changed.table, BEN, "Who has the cellar key?")
    assert found.text.splitlines()[1] == "• Pell won it at dice. [9]"


async def test_the_narrator_can_research_facts_and_look_up_a_name(changed):
    calls = ("research", {"queries": ["the cellar key"]}), ("look_up", {"name": "the ferryman"})
    researched, looked_up = await gm_calls(changed, *calls)
    assert "Now: Pell won it at dice." in researched
    assert looked_up == "Oskar is a smuggler. [2]"


class EnglishOnly(Thesaurus):
    async def query(self, text):
        return replace(await super().query(text), english_only=True)


@pytest.mark.parametrize(
    ("move", "wanted"),
    [
        (
            "Ich suche hier nach dem Schlüssel, den wir brauchen.",
            "Oskar versteckt den Kellerschlüssel im Stiefel.",
        ),
        ("Ich frage mich, wer der Faehrmann wirklich ist.", "Pell liebt den Fährmann."),
        ("Я предлагаю всем сесть в лодку.", "Мира боится лодки с детства."),
    ],
)
async def test_outside_english_facts_are_found_by_their_words_in_any_form_and_not_by_noise(
    game, fact, move, wanted
):
    game.table.house.embedder = EnglishOnly()
    await told(game, " ".join(fact(f"Wache{n} zählt mit ihrer Schwester {n} Münzen.") for n in range(80)))
    await told(game, fact(wanted), "Regen.", "Sonne.")
    await game.play(move)
    assert game.section("facts").removeprefix("\n").strip() == wanted
