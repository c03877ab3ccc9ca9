"""Text that takes several messages: what each shows, and what deleting or editing one does."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.markdown import close_markup, open_marks
from bot.engine.rewind import edits
from cogs.rewind import edits_and_deletions
from cogs.ui.answers import plain, small
from cogs.ui.splitting import clipped, length, split, without_pieces
from tests.state.helpers import submit, track
from tests.support.model_server import Answer
from tests.table.helpers import post_saying, set_pace

WORDS = [
    "on and on",
    "雨。",
    " ",
    "\n",
    "\u2003",
    "\u2028",
    ". ",
    "-# 🎲 20",
    "# Big",
    "> so",
    "* a",
    "\\",
    "||",
    "`",
    "<@1>",
]
PARAGRAPHS = [
    f"{word} {'The rain falls without stopping. ' * 36}".strip() for word in ("ONE", "TWO", "THREE")
]


@given(st.lists(st.sampled_from(WORDS), max_size=150).map("".join), st.integers(60, 120))
def test_plain_text_stays_plain_wherever_it_is_cut(text, limit):
    pieces = split(plain(text), limit)
    for piece in [*pieces, clipped(plain(text), limit)]:
        bare = re.sub(r"\\[^\w\s]", "x", piece)
        assert length(piece) <= limit
        assert not re.search(r"[\\*|`<]|^\s*[#>-]", bare, re.MULTILINE), piece
    assert re.sub(r"\\(.)|\s", r"\1", "".join(pieces)) == "".join(text.split())
    assert not re.search(r"^-# \s*[#>-]", small(plain(text)), re.MULTILINE)


def test_the_gms_prose_cannot_be_cut_into_a_small_line_but_a_real_one_stays():
    prose = "It goes on. " * 12
    assert split(f"{prose}-# 🎲 20 {'x' * 60}", 190)[1].startswith("\\-# 🎲")
    assert split(f"*{prose}\n-# {plain('2 * 3 ' * 10)}", 190)[1].startswith("-# 2")


def test_a_spoiler_stays_shut_when_clipped_or_left_behind():
    text = f"||{'It was the butler. ' * 200}Truly.||"
    for left in (
        clipped(text, 100),
        without_pieces(text, {0}, len(text)),
        without_pieces(text, {1}, len(text)),
    ):
        assert left.startswith("||") and not open_marks(left)
    assert not open_marks(close_markup("||the butler\\"))


@pytest.fixture
async def pieces(room, monkeypatch):
    """The three messages of a reply."""
    monkeypatch.setattr(edits_and_deletions, "BURST_SECONDS", 20)
    await room.play("I wait.", "Short.")
    (turn,) = await room.turns()
    await edits.revise_reply(room.table, turn.take_key, 1, "\n\n".join(PARAGRAPHS))
    await room.env.settle()
    assert room.told == PARAGRAPHS
    return room.posts[-3:]


async def delete(room, *messages):
    for each in messages:
        await room.bot.get_channel(room.channel.id).get_partial_message(each.id).delete()
    await room.env.settle()


@pytest.mark.parametrize("gone", [(0,), (1,), (2,), (0, 1), (0, 2), (2, 1), (0, 1, 2)])
async def test_the_story_loses_just_the_messages_that_were_deleted(room, pieces, gone):
    await delete(room, *(pieces[each] for each in gone))
    await room.env.advance_time(30)
    left = [each for position, each in enumerate(PARAGRAPHS) if position not in gone]
    assert (room.told, (await room.turns())[0].narration) == (left, "\n\n".join(left))


async def test_a_deletion_counts_though_a_turn_comes_before_it_is_acted_on(room, pieces):
    await delete(room, pieces[0])
    await room.play("I go on.", "Next.")
    await room.env.advance_time(30)
    assert room.told == [*PARAGRAPHS[1:], "Next."]
    assert "ONE" not in (await room.turns())[0].narration


async def test_after_a_purge_of_one_the_others_are_still_told_apart(room, pieces):
    await room.bot.get_channel(room.channel.id).delete_messages([pieces[0], room.posts[0]])
    await room.env.advance_time(30)
    await room.play("I go on.", "Next.")
    assert [each for each in room.told if "rain" in each] == PARAGRAPHS[1:]
    await delete(room, pieces[1])
    await room.env.advance_time(30)
    assert (await room.turns())[0].narration == "\n\n".join(PARAGRAPHS[::2])
    assert [each for each in room.told if "rain" in each] == PARAGRAPHS[2:]


async def test_deleting_a_message_of_small_lines_leaves_the_story_and_they_stay_gone(room):
    story = ("The rain falls without stopping. " * 58).strip()
    await room.play(
        "I wait.", Answer(calls=[track("objective", "Find the ferryman of the valley " * 4)]), story
    )
    await delete(room, post_saying(room, "ferryman"))
    await room.play("I go on.", "Next.")
    assert [each for each in room.told if "pinned" not in each] == [story, "Next."]
    assert (await room.turns())[0].narration == story


async def test_editing_a_long_act_changes_all_its_messages(room):
    await room.slash("act", action="\n\n".join(PARAGRAPHS[:2]))
    form = await room.ana.context_menu(room.channel, "Edit passage", post_saying(room, "ONE"))
    await submit(room.ana, form, text="I wait.")
    assert room.told[:-1] == ["**Ana:** I wait."]


async def test_a_purge_withdraws_the_moves_that_are_waiting(room):
    await set_pace(room, "Manual")
    said = [await room.play(text, by=room.ben) for text in ("Spam.", "More spam.", "I knock.")]
    await room.bot.get_channel(room.channel.id).delete_messages(said[:2])
    await room.env.settle()
    assert await room.waiting() == ["I knock."]
