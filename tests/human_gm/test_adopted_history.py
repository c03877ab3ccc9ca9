"""A channel that is adopted with its GM has the record that it would have had all along."""

import pytest

from bot.domain.story import MoveKind
from tests.human_gm.helpers import bot_edits, bot_posts, link_of, story
from tests.human_gm.test_the_story import ATTACK
from tests.table.helpers import go_deaf


@pytest.fixture
async def played(empty_room):
    """Cho is the GM, and posts as Wren and the hag. Ben posts as Mira."""
    room = empty_room
    room.hook = room.guild.create_webhook(room.channel, "PluralKit")
    await room.cho.send(room.channel, "> Fog.")
    await room.hook.send("Who goes there?", username="Mira (she/her)")
    room.wren = await room.hook.send("Only me.", username="Wren")
    await room.hook.send("And me.", username="Sea hag")
    return room


async def adopt(room, **options):
    await room.slash("campaign adopt", gm=room.cho, keep_gm=True, **options)


@pytest.mark.parametrize("named", ["wren, Sea hag", "All but mira"])
async def test_the_gms_characters_are_narration_and_stay_theirs(played, named):
    room = played
    await adopt(room, gm_proxies=named)
    assert await link_of(room, 2) == room.wren.id
    await bot_edits(room, room.wren, content="Only us.")
    go_deaf(room)
    await room.hook.send("Go home.", username="Sea hag")
    await room.restart()
    assert await story(room) == [
        ["Fog."],
        ["Mira (she/her): Who goes there?", "**Wren:** Only us."],
        ["**Sea hag:** And me."],
        ["**Sea hag:** Go home."],
    ]


@pytest.mark.parametrize(
    ("options", "why"), [({}, "does not say who"), ({"gm_proxies": "Wren, Wern"}, "as Wern")]
)
async def test_nothing_is_adopted_until_it_is_clear_whose_the_characters_are(played, options, why):
    room = played
    await adopt(room, **options)
    assert room.table is None and why in room.told[-1] and "Wren, Sea hag" in room.told[-1]
    await adopt(room, gm_proxies="none")
    assert [len(turn.moves) for turn in await room.turns()] == [0, 3]


async def test_rolls_and_long_pastes_are_kept_once(empty_room):
    room, avrae = empty_room, empty_room.join("Avrae", bot=True)
    await room.ben.send(room.channel, "!a rapier")
    await bot_posts(room, avrae, embeds=[ATTACK])
    await bot_posts(room, avrae, "**Initiative 20 (round 1)**: Mira")
    await bot_posts(room, avrae, f"<@{room.cho.id}> **Result**: 1d20 (3)")
    await room.cho.send(room.channel, attachments=[("message.txt", b"She reels.")])
    await room.cho.send(room.channel, attachments=[("message.txt", b"Too long. " * 1500)])
    await adopt(room)
    await room.restart()
    (turn,) = await room.turns()
    assert [(move.kind, move.player_id) for move in turn.moves] == [
        (MoveKind.ROLL, str(each.id)) for each in (room.ben, room.cho)
    ]
    assert turn.moves[0].text.startswith("Mira attacks") and turn.narration == "She reels."
    assert await room.waiting() == [] and room.model.requests == []
