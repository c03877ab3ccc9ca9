import ast

import pytest

from bot.domain.cards import Card
from bot.domain.people import Person
from bot.engine.context import cards
from cogs.ui.controls import Control
from cogs.ui.paging import ARROWS, AtEnds, Page, Pager
from tests.cogs.helpers import arguments, files_where
from tests.state.helpers import choose, press, shown, text_of


@pytest.mark.parametrize(
    ("page", "number", "count"),
    [
        (Page.nearest(7, 3), 2, 3),
        (Page.nearest(-1, 3), 0, 3),
        (Page.nearest(2, 0), 0, 1),
        (Page.wrapped(3, 3), 0, 3),
        (Page.wrapped(-1, 3), 2, 3),
        (Page.wrapped(1, 0), 0, 1),
        (Page.of_list(9, 20, 10), 1, 2),
        (Page.of_list(9, 21, 10), 2, 3),
        (Page.of_list(1, 0, 10), 0, 1),
    ],
)
def test_the_page_that_is_shown_always_exists(page, number, count):
    assert page == Page(number, count)


def test_a_page_says_which_it_is():
    assert [Page(1, 5).note, Page(0, 1).note, Page(0, 1).position] == ["Page 2 of 5", "", "page 1 of 1"]


def turning(pager, page, **options):
    made = pager.buttons(Control("x"), None, page, lambda to, way: f"{to},{way}", **options)
    return [(each.custom_id.removeprefix("lt::x:"), each.disabled) for each in made]


def test_buttons_wrap_stop_or_run_on():
    assert turning(ARROWS, Page(0, 1)) == []
    assert turning(ARROWS, Page(0, 2)) == [("1,back", False), ("1,on", False)]
    assert turning(Pager(at_ends=AtEnds.STOP), Page(1, 2)) == [("0,back", False), ("2,on", True)]
    alone = turning(Pager(at_ends=AtEnds.RUN_ON), Page(0, 1), has_neighbours=True)
    assert alone == [("-1,back", False), ("1,on", False)]


async def test_cards_keep_their_buttons_and_a_page_that_has_gone_shows_the_last(room):
    host = Person(str(room.ana.id), "Ana")
    saved = [await cards.save_card(room.table, host, Card(f"Card {n:02}", "Lore.")) for n in range(16)]
    first = await choose(room.ana, await room.slash("world"), "State Cards")
    assert "16 cards · page 1 of 2" in text_of(first)
    assert arguments(shown(first), "cards") == [("Previous", "1,back,"), ("Next", "1,on,")]
    await cards.delete_card(room.table, host, saved[-1].id)
    assert "15 cards · page 1 of 1" in text_of(await press(room.ana, first, "Next"))


async def test_whispers_keep_their_buttons(room):
    for text in ("I hide.", "I listen."):
        room.model.script("Nobody sees.")
        await room.slash("whisper", text=text)
    latest = await room.slash("whisper")
    assert arguments(shown(latest), "whisper_page") == [("Earlier", "1"), ("Later", "-1")]
    assert "I hide." in text_of(await press(room.ana, latest, "Earlier"))


def test_nothing_else_makes_a_pagers_buttons_or_wraps_a_page():
    def is_turning_button(node):
        is_button = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "button"
        return is_button and any(
            word in ast.unparse(node) for word in ("Previous", "Next", "Earlier", "Later")
        )

    def is_wrap(node):
        if not isinstance(getattr(node, "op", None), ast.Mod):
            return False
        return "page" in ast.unparse(node)

    assert files_where(is_turning_button) | files_where(is_wrap) == {"ui/paging.py"}
