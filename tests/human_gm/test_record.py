"""What the scribe keeps for a human GM."""

from bot.domain.people import GM, Viewer
from bot.engine.human_gm import gm_whispers
from bot.engine.memory.scribe_jobs import REST_SECONDS
from tests.facts.helpers import WITH_FACTS, FactScribe, current, fall_quiet
from tests.human_gm.helpers import gm_tells, narrator_calls
from tests.support.engine import ANA, BEN, CHO


async def test_the_summary_is_brought_up_to_date_once_when_the_table_stops(kept):
    for number in range(1, 5):
        await gm_tells(kept, f"The bell tolls @{number}@.")
    assert await kept.summary() is None
    for _ in range(2):
        kept.now += REST_SECONDS
        await fall_quiet(kept)
    assert (await kept.summary()).last == 3
    assert len(kept.model.requests) == 1


@WITH_FACTS
async def test_a_gms_posts_give_facts_and_a_whisper_gives_them_to_its_hearer_alone(kept):
    fact = FactScribe(kept.model)
    await gm_tells(kept, fact("Oskar rows."))
    await gm_whispers.to_player(kept.table, CHO, BEN, fact("Oskar is a lich."))
    await fall_quiet(kept)
    assert await current(kept.table, Viewer(ANA.id)) == ["Oskar rows."]
    assert (
        await current(kept.table, Viewer(BEN.id))
        == await current(kept.table, GM)
        == ["Oskar rows.", "Oskar is a lich."]
    )
    assert narrator_calls(kept.model) == []
