from dataclasses import replace

import pytest

from bot.domain.adventure import AdventureEntry, AdventureKind, Visit
from bot.domain.errors import NotAllowed
from bot.domain.people import Person
from bot.domain.state import EntityKind
from bot.engine.party import hosting
from bot.engine.plot import adventure_hosting
from bot.engine.state.editor import by_hand
from bot.store.campaign import adventure
from tests.adventures.importing import HIDDEN, MILL, VILLAGE, bring_adventure, file_names, passages_of
from tests.state.helpers import check_limits, choose, press, shown, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN


def person(member):
    return Person(str(member.id), member.name)


def all_of(result):
    """With what its menus offer."""
    return text_of(result) + str([row.to_dict() for row in shown(result).components])


async def opened(room, *, spoiled=False):
    panel = await choose(room.ana, await room.slash("world"), "Adventure")
    return await press(room.ana, panel, "Spoil me") if spoiled else panel


@pytest.fixture
async def mill(room):
    await room.slash(
        "campaign import", file=("mill.md", MILL), part2=("village.md", VILLAGE), **{"as": "adventure"}
    )


async def test_with_none_it_says_how_to_bring_one(room):
    assert "as:adventure" in text_of(await opened(room, spoiled=True))


async def test_unspoiled_it_has_only_files_counts_and_progress(room, mill):
    panel = await opened(room)
    assert "**mill.md**\n" in check_limits(panel)
    assert "2 places" in text_of(panel)
    assert not HIDDEN.search(all_of(panel))


async def test_spoiled_it_is_browsed_by_kind_down_to_an_entry_and_hidden_again(room, mill):
    places = await choose(room.ana, await opened(room, spoiled=True), "Places")
    entry = await choose(room.ana, places, "Undercroft")
    assert "zanzibar" in check_limits(entry)
    assert "mill.md, " in shown(entry).embeds[0].footer.text
    await room.restart()
    places = await press(room.ana, entry, "Back")
    assert "Wheelhouse" in text_of(places)
    assert not HIDDEN.search(all_of(await press(room.ana, places, "Hide secrets")))


async def test_it_shows_what_was_visited_killed_and_taken(room, mill):
    place = next(each for each in await passages_of(room.table) if "Wheelhouse" in each.name)
    async with by_hand(room.table, person(room.ana), spoiled=True) as editor:
        done = {"entry": place.key, "turn": 4, "killed": ("mudlark",), "taken": ("tin whistle",)}
        await editor.save(None, Visit(id=editor.new_id(), kind=EntityKind.VISIT, name=place.name, **done))
    await room.table.idle()
    assert not HIDDEN.search(all_of(await opened(room)))
    visits = await choose(room.ana, await opened(room, spoiled=True), "Visited")
    assert "turn 4\nKilled: mudlark\nTaken: tin whistle" in text_of(visits)
    entry = await choose(room.ana, await choose(room.ana, visits, "Places"), "Wheelhouse")
    assert "Here in turn 4\nKilled: mudlark" in text_of(entry)


@pytest.mark.parametrize("spoiled", [False, True])
async def test_a_former_hosts_open_panel_gives_nothing_more(room, mill, spoiled):
    panel = await opened(room, spoiled=spoiled)
    if spoiled:
        panel = await choose(room.ana, panel, "Places")
    await hosting.hand_over(room.table, person(room.ana), person(room.ben))
    await room.table.idle()
    for label in ("Adventure", *(["Undercroft", "Parts"] if spoiled else ["mill.md"])):
        assert text_of(await choose(room.ana, panel, label)).startswith("Only the host")
    assert "Adventure" not in all_of(await room.slash("world"))


async def test_the_engine_refuses_a_player_and_an_unspoiled_host(game):
    table, _ = await bring_adventure(game, ("mill.md", MILL))
    key = (await passages_of(table))[0].key
    asked = [adventure_hosting.overview(table, BEN), adventure_hosting.remove_file(table, BEN, "mill.md")]
    for who, spoiled in ((BEN, True), (BEN, False), (ANA, False)):
        asked += [
            adventure_hosting.entries(table, who, AdventureKind.PART, spoiled=spoiled),
            adventure_hosting.open_entry(table, who, key, spoiled=spoiled),
            adventure_hosting.visits(table, who, spoiled=spoiled),
        ]
    for each in asked:
        with pytest.raises(NotAllowed):
            await each


async def test_a_file_is_removed_only_once_confirmed_and_the_card_follows(room, mill):
    question = await choose(room.ana, await opened(room), "mill.md")
    assert (labels(shown(question)), HIDDEN.search(text_of(question))) == (["Remove", "Keep it"], None)
    panel = await press(room.ana, question, "Keep it")
    assert await file_names(room.table) == ["mill.md", "village.md"]
    stale = await opened(room)
    for name in ("mill.md", "village.md"):
        panel = await press(room.ana, await choose(room.ana, panel, name), "Remove")
    assert "has no written adventure" in text_of(panel)
    assert "A written adventure" not in text_of(room.posts[0])
    assert "no longer part" in text_of(await choose(room.ana, stale, "mill.md"))


async def test_it_can_be_read_after_the_campaign_has_ended(room, mill):
    panel = await opened(room, spoiled=True)
    await hosting.end(table := room.table, person(room.ana))
    await table.idle()
    assert "Wheelhouse" in text_of(await choose(room.ana, panel, "Places"))


async def test_the_longest_of_everything_fits_and_stays_text(room):
    wide = "*🐉<@1>_" * 400
    place = AdventureEntry(
        key="0", kind=AdventureKind.PLACE, name=wide, text=wide, heading=wide, gist=wide, aliases=(wide,)
    )
    places = [replace(place, key=str(n), file=f"{n}{wide}") for n in range(30)]
    inside = [
        replace(places[0], key=f"{kind}{n}", kind=kind, within="0")
        for kind in AdventureKind
        for n in range(2)
    ]
    async with room.table.db.write() as sql:
        await adventure.add(sql, [*places, *inside])
    panel = await opened(room, spoiled=True)
    check_limits(panel)
    steps = [
        (press, "◀ Previous", "Page 3 of 3"),
        (choose, "Places", "Page 1 of 4"),
        (choose, "*🐉", "Also called"),
        (press, "Next ▶", "Page 2 of"),
    ]
    for use, label, expected in steps:
        panel = await use(room.ana, panel, label)
        assert expected in check_limits(panel)
    text = shown(panel).embeds[0].description
    assert text.count("\\<@1>") == text.count("<@1>") > 0
