from hypothesis import given
from hypothesis import strategies as st

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card
from bot.domain.context import Part, PartKind
from bot.engine.context.cards import save_card
from bot.engine.context.trimming import fit, gaps
from bot.engine.narration import inspection
from bot.engine.party import hosting, moves
from tests.support.engine import ANA
from tests.support.model_server import Answer

SIZES = st.integers(1, 100)
STAGES = [PartKind.MEMORIES, PartKind.TRIGGERED_CARDS, PartKind.FILES, PartKind.CHAPTER, PartKind.SUMMARY]


@given(
    st.lists(
        st.tuples(st.sampled_from([*STAGES, PartKind.STATS, PartKind.STANDING_CARDS]), SIZES), max_size=12
    ),
    st.lists(SIZES, max_size=8),
    st.integers(0, 1200),
)
def test_the_trim_order(kinds, turns, room):
    parts = [Part(kind, str(place), size) for place, (kind, size) in enumerate(kinds)]
    queue = [
        *((None, size) for size in turns[:-1]),
        *((part, part.tokens) for kind in STAGES for part in reversed(parts) if part.kind is kind),
        *((None, size) for size in turns[-1:]),
    ]
    total, gone = sum(size for _, size in kinds) + sum(turns), []
    while queue and total > room:
        part, size = queue.pop(0)
        total -= size
        gone.append(part)

    fitted = fit(parts, turns, room)
    assert list(fitted.parts) == [part for part in parts if part not in gone]
    assert (fitted.turns, fitted.fits) == (len(turns) - gone.count(None), total <= room)


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(0, 8))), st.integers(0, 30))
def test_gaps_are_exactly_the_turns_under_nothing(spans, last):
    covered = {turn for first, more in spans for turn in range(first, first + more + 1)}
    found = gaps([(first, first + more) for first, more in spans], last)
    assert [turn for a, b in found for turn in range(a, b + 1)] == sorted(set(range(1, last + 1)) - covered)


async def test_the_order_of_each_style(game):
    await hosting.edit_scenario(game.table, ANA, {field: field.upper() for field in ScenarioField})
    await save_card(game.table, ANA, Card("Always", "STANDING", always_on=True))
    await save_card(game.table, ANA, Card("Keyed", "TRIGGERED", keys=("crown",)))
    await game.fill(20)
    fixed = ["PLOT_ESSENTIALS", "CONTENT_GUIDANCE", "AI_INSTRUCTIONS", "STORY_BACKGROUND", "STANDING"]
    for style, rest in {
        "recent": ["TRIGGERED", "So far:", "AUTHORS_NOTE", '<turn n="11">', "my crown"],
        "chapters": ['<turn n="1">', "TRIGGERED", "AUTHORS_NOTE", "your crown"],
    }.items():
        await hosting.set_options(game.table, ANA, style=style)
        await game.play(rest[-1])
        places = [game.prompt.index(each) for each in [*fixed, *rest]]
        assert places == sorted(places)
        assert ('<turn n="10">' in game.prompt) == (style == "chapters")


async def test_past_turns_are_read_from_the_cache(game):
    await game.fill(30, words=200)
    for _ in range(3):
        await game.play("I wait.")
    usage = game.model.usages[-1]
    assert usage["cache_read_input_tokens"] > 10 * (
        usage["input_tokens"] + usage["cache_creation_input_tokens"]
    )


async def test_what_is_never_trimmed_can_be_too_big(game):
    await inspection.set_context_length(game.table, ANA, 8000)
    await save_card(game.table, ANA, Card("Lore", "lore " * 9000, always_on=True))
    await game.play("I look.")
    (notice,) = game.stage.notices
    assert "Always-on cards" in notice.text and "`/world`" in notice.text
    assert (game.model.requests, await game.waiting()) == ([], ["I look."])


async def test_a_backlog_too_big_for_one_turn_becomes_several(game):
    await inspection.set_context_length(game.table, ANA, 12_000)
    async with game.table.narrator.interrupted():
        for number in range(12):
            await moves.submit(game.table, ANA, f"{number} " + "talk " * 700)
    await game.table.idle()
    turns = await game.turns()
    assert len(turns) > 2
    assert [move.text.split()[0] for turn in turns for move in turn.moves] == [str(n) for n in range(12)]


async def test_a_capped_reply_ends_on_a_whole_sentence(game):
    await inspection.set_reply_length(game.table, ANA, 50)
    await game.play("I listen.", Answer("The bard sings of *the old king and his crown*. " * 30))
    told = (await game.turns())[0].narration
    assert told.endswith("crown*.") and 35 < game.table.house.count(told) <= 50
    assert max(map(len, game.stage.streamed)) < len(told) + 50


async def test_the_record_of_a_turn_does_not_store_its_prompt_again(game):
    await save_card(game.table, ANA, Card("Lore", "lore " * 5000, always_on=True))
    for _ in range(6):
        await game.play("I wait.")
    async with game.table.db.read() as sql:
        assert await sql.value("SELECT count(*) FROM revisions WHERE length(text) > 20000") == 2
