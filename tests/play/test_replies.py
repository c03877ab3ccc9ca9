import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.story import Post
from bot.engine.markdown import open_marks
from bot.engine.table import delivery_state
from cogs.ui.splitting import length, split
from tests.support.channel import labels
from tests.support.model_server import Answer, Drop, HttpError, StreamError

MESSAGES = "/channels/*/messages"


def writes(room):
    return [
        each
        for each in room.env.http_requests
        if "/messages" in each.path and each.method in ("POST", "PATCH")
    ]


async def test_a_reply_streams_with_few_edits_and_pings_nobody(room):
    text = f"@everyone <@{room.ben.id}> " + "The rain falls on. " * 40
    await room.play("I wait.", Answer(text, delay=0.005))
    sent = writes(room)
    assert sent[0].json["content"].endswith("▌")
    assert 2 <= len(sent) <= 4
    assert all(each.json["allowed_mentions"] == {"parse": []} for each in sent)
    assert room.told == [(await room.turns())[0].narration] == [text.strip()]


async def test_a_long_reply_is_split_with_buttons_on_its_last_message(room):
    paragraphs = [("Extraordinary circumstances notwithstanding. " * 25).strip()] * 2
    await room.play("I read the treaty.", "\n\n".join(paragraphs))
    assert room.told == paragraphs
    assert [bool(labels(post)) for post in room.posts[-2:]] == [False, True]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "*", "**", "||", "~~"]),
            st.sampled_from(["A dragon lands.", "🐉🐉 Run!", "雨が降る。", "on and on"]),
            st.integers(1, 30),
            st.sampled_from([" ", "\n", "\n\n"]),
        ),
        max_size=12,
    )
)
def test_splitting_loses_nothing_and_leaves_no_markup_open(runs):
    text = "".join(f"{mark}{' '.join([words] * times)}{mark}{gap}" for mark, words, times, gap in runs)
    pieces = split(text, 200)
    bare = str.maketrans("", "", "*|~ \n")
    assert "".join(pieces).translate(bare) == text.translate(bare)
    assert all(length(piece) <= 200 and not open_marks(piece) for piece in pieces)


@pytest.mark.parametrize("fault", [Drop("Half a wor"), StreamError("Half a wor"), Answer("")])
async def test_a_broken_stream_is_told_again(room, fault):
    await room.play("I knock.", fault, "The door opens.")
    assert room.told == ["The door opens."]


@pytest.mark.parametrize(
    "faults", [[HttpError(529)] * 3, [Drop("Half a wor")] * 3, [Answer("I won't.", stop="refusal")]]
)
async def test_a_failed_turn_keeps_the_moves_and_offers_another_try(room, faults):
    await room.play("I knock.", *faults)
    (notice,) = room.told
    assert "your moves are kept" in notice
    assert (await room.turns(), await room.waiting()) == ([], ["I knock."])

    await room.restart()
    room.model.script("The door opens.")
    await room.ben.click(room.posts[-1], label="Try again")
    assert room.told == ["The door opens."]


async def test_a_reply_cut_by_max_tokens_ends_on_a_sentence(game):
    await game.play("I knock.", Answer("The door opens. Beyond it li", stop="max_tokens"))
    assert (await game.turns())[0].narration == "The door opens."


async def test_the_tool_loop_is_bounded(game):
    game.model.narrator = lambda body: (
        "Enough." if body.get("tool_choice") == {"type": "none"} else Answer(calls=[("wait", {})])
    )
    await game.play("I knock.", urgent=True)
    assert (await game.turns())[0].outcome.rounds == 6


async def test_a_reply_discord_refused_is_posted_later(room):
    room.env.inject_error("POST", MESSAGES, status=503)
    await room.play("I knock.", "The door opens.")
    assert room.told == []
    await room.env.advance_time(16)
    assert room.told == ["The door opens."]


async def test_a_restart_removes_a_half_written_reply(room):
    channel = room.bot.get_channel(room.channel.id)
    await delivery_state.announce(room.table, "cut")
    recorded = await channel.send("The door ▌")
    await delivery_state.posted(room.table, "cut", Post(str(channel.id), recorded.id))
    await channel.send("and never recorded ▌")
    await room.restart()
    assert room.told == []
