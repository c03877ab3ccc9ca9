"""What is said in the channel becomes the story."""

import pytest
from simcord.enums import MessageType

from bot.domain.people import EVERYONE
from bot.engine.human_gm import record
from bot.engine.human_gm.bot_rolls import roll_in
from bot.engine.memory.search import search
from cogs.rewind import edits_and_deletions
from tests.human_gm.helpers import bot_edits, bot_posts, link_of, story
from tests.state.helpers import press, text_of
from tests.support.channel import labels
from tests.table.helpers import branch_here, go_deaf
from tests.table.test_proxies import proxy

ATTACK = {
    "title": "Mira attacks with a Rapier!",
    "fields": [{"name": "SH1", "value": "**To Hit**: 1d20 (14) + 5 = `19`\n**Damage**: 1d8 (6) + 3 = `9`"}],
    "footer": {"text": "SH1: <Injured>"},
}


@pytest.fixture
def hook(room, monkeypatch):
    monkeypatch.setattr(edits_and_deletions, "BURST_SECONDS", 20)
    return room.guild.create_webhook(room.channel, "PluralKit")


async def found(room, query):
    return [hit.text for hit in await search(room.table, query, viewer=EVERYONE)]


async def test_a_post_is_a_turn_with_the_moves_before_it_and_is_found_at_once_by_its_own_link(room):
    (card,) = room.posts
    assert f"**GM:** <@{room.gil.id}>" in text_of(card) and "Begin" not in labels(card)
    await room.gil.send(room.channel, "> *Fog lies on the quay.*\n> \n> A bell rings.")
    await room.ben.send(room.channel, "I hail the ferry.")
    await room.ana.send(room.channel, "I hold the lamp.")
    for chatter in ("!i n", "((back in five))", "https://tenor.com/view/1"):
        await room.gil.send(room.channel, chatter)
    told = await room.gil.send(room.channel, "The ferryman wants a silver tooth. ((sorry, slow))")
    assert await story(room) == [
        ["*Fog lies on the quay.*\n\nA bell rings."],
        ["Ben: I hail the ferry.", "Ana: I hold the lamp.", "The ferryman wants a silver tooth."],
    ]
    assert "silver tooth" in (await found(room, "silver tooth"))[0]
    assert await link_of(room, 2) == told.id
    assert room.posts == [card] and room.model.requests == []
    assert "Gil" not in text_of(await room.slash("party"))


async def test_edits_and_deletions_follow_and_the_moves_stay(room):
    move = await room.ben.send(room.channel, "I knock.")
    told = await room.gil.send(room.channel, "A heron answers.")
    await room.gil.edit(told, "A badger answers.")
    assert await story(room) == [["Ben: I knock.", "A badger answers."]]
    assert await found(room, "badger") and not await found(room, "heron")
    await room.gil.edit(told, "((not yet))")
    assert await story(room) == [["Ben: I knock."]]
    await room.gil.edit(told, "An otter answers.")
    assert await found(room, "otter")
    await room.gil.delete(told)
    await room.env.advance_time(5)
    assert await story(room) == [["Ben: I knock."]]
    assert not await found(room, "otter") and await link_of(room, 1) == move.id


async def test_undo_takes_the_gms_post_out_for_good_and_leaves_its_message(room):
    await room.gil.send(room.channel, "Rain.")
    slip = await room.gil.send(room.channel, "anyone want pizza")
    assert "out of the story" in text_of(await room.slash("undo", by=room.gil))
    await room.gil.edit(slip, "anyone want pizza?")
    await room.restart()
    assert await story(room) == [["Rain."], []]
    assert slip.id in [each.id for each in room.channel.history()]


@pytest.mark.parametrize("deleted_first", [False, True])
async def test_a_proxied_post_is_one_turn_under_the_npcs_name(room, hook, deleted_first):
    await room.ben.send(room.channel, "Who goes there?")
    repost = await proxy(room, hook, room.gil, "Old *Wren*", "Only me.", deleted_first=deleted_first)
    await room.env.advance_time(30)
    assert await story(room) == [["Ben: Who goes there?", "**Old Wren:** Only me."]]
    assert await link_of(room, 1) == repost.id
    await bot_edits(room, repost, content="Only us.")
    assert (await story(room))[0][-1] == "**Old Wren:** Only us."


async def test_a_repost_that_lags_past_the_deletion_puts_the_post_back(room, hook):
    await room.gil.delete(await room.gil.send(room.channel, "w: Only me."))
    await room.env.advance_time(25)
    assert await story(room) == [[]]
    await hook.send("Only me.", username="Wren")
    assert await story(room) == [["**Wren:** Only me."]]


async def test_all_that_happened_while_the_bot_was_down_is_caught_up_once(room, hook):
    avrae = room.join("Avrae", bot=True)
    await proxy(room, hook, room.gil, "Wren", "Halt.")
    kept, cut = [await room.gil.send(room.channel, text) for text in ("A heron.", "A mistake.")]
    go_deaf(room)
    await room.gil.edit(kept, "A badger.")
    await room.gil.delete(cut)
    await room.ben.send(room.channel, "I lunge.")
    await room.ben.send(room.channel, "!a rapier")
    await bot_posts(room, avrae, embeds=[ATTACK])
    await proxy(room, hook, room.gil, "Wren", "Ouch.")
    await room.gil.send(room.channel, "She flees.")
    for _ in range(2):
        await room.restart()
        *earlier, (lunge, roll, cry), last = await story(room)
        assert earlier == [["**Wren:** Halt."], ["A badger."], []]
        assert (lunge, cry, last) == ("Ben: I lunge.", "**Wren:** Ouch.", ["She flees."])
        assert roll.startswith("Avrae: Mira attacks")


async def test_a_long_paste_that_discord_made_a_file_is_story(room):
    await room.gil.send(room.channel, attachments=[("message.txt", b"The vault is deep. " * 150)])
    assert (await room.turns())[0].narration.count("vault") == 150
    await room.gil.send(room.channel, attachments=[("message.txt", b"Too deep. " * 1500)])
    assert "12,000 characters at most" in room.told[-1] and len(await room.turns()) == 1


@pytest.mark.settings(actions_per_minute=2)
async def test_players_who_talk_at_length_are_neither_slowed_nor_lost(room):
    said = [
        f"Line {number} of my speech about the herring tax. " + "And so on. " * 20 for number in range(40)
    ]
    for line in said:
        await room.ben.send(room.channel, line)
    assert len(await room.turns()) > 1 and await room.waiting()
    await room.env.advance_time(record.QUIET_SECONDS + 1)
    assert [move.text for turn in await room.turns() for move in turn.moves] == [
        each.strip() for each in said
    ]
    assert room.told == [] and await found(room, "herring tax")


async def test_other_bots_rolls_are_kept_whether_posted_embedded_or_edited_in(room):
    avrae = room.join("Avrae", bot=True)
    await room.ben.send(room.channel, "!a rapier -t SH1")
    attack = await bot_posts(room, avrae, embeds=[ATTACK])
    await bot_posts(room, avrae, "**Initiative 20 (round 1)**: Mira\n```md\nMira <18/18 HP> (AC 16)```")
    await bot_posts(room, avrae, f"<@{room.ana.id}> :game_die:\n**Result**: 1d20 (3)\n**Total**: 3")
    slow = await bot_posts(room, avrae, "Rolling…", message_type=MessageType.CHAT_INPUT_COMMAND)
    await bot_edits(room, slow, content="Luck: 2d6 (4, 1) = `5`")
    await room.gil.send(room.channel, "She reels.")
    (turn,) = await room.turns()
    assert [move.text for move in turn.moves] == [
        "Mira attacks with a Rapier!; SH1: To Hit: 1d20 (14) + 5 = 19; Damage: 1d8 (6) + 3 = 9; SH1: <Injured>",
        "Ana :game_die: Result: 1d20 (3); Total: 3",
        "Luck: 2d6 (4, 1) = 5",
    ]
    assert [move.player_id for move in turn.moves[:2]] == [str(room.ben.id), str(room.ana.id)]
    await bot_edits(room, attack, embeds=[ATTACK | {"footer": {"text": "SH1: <Dead>"}}])
    assert await found(room, "dead") and room.told == []


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("2d20kh1 (~~3~~, **20**) + 4 = `24`", "2d20kh1 (3 dropped, 20) + 4 = 24"),
        ("` 17 ` ⟵ [12] 1d20 + 5", "17 ⟵ [12] 1d20 + 5"),
        ("Ana Request: `[2d6]` Roll: `[4, 2]` Result: `6`", "Ana Request: [2d6] Roll: [4, 2] Result: 6"),
        ("Ana rolled 1d20 and got 12", "Ana rolled 1d20 and got 12"),
        ("Stealth: ||1d20 (19) = `19`||", ""),
        ("Fireball: each creature takes 8d6 fire damage (save for half).", ""),
        ("Ogre. HP 59 (7d10 + 21). Hit: 13 (2d8 + 4) bludgeoning.", ""),
    ],
)
def test_a_roll_is_told_from_a_rule_that_only_names_dice(text, kept):
    assert roll_in(text) == kept


async def test_a_gm_who_cannot_be_read_tells_the_story_with_act(room):
    await room.slash("act", action="I knock.", by=room.ben)
    await room.slash("act", action="Nobody comes.", by=room.gil)
    assert await story(room) == [["Ben: I knock.", "Nobody comes."]]


async def test_rewinding_and_branching_never_touch_or_repeat_a_persons_message(room):
    first = await room.gil.send(room.channel, "Rain.")
    await room.ben.send(room.channel, "I wait.")
    second = await room.gil.send(room.channel, "Snow.")
    people = [(each.id, each.content) for each in room.channel.history() if not each.author.bot]
    assert "edit the message itself" in text_of(
        await room.gil.context_menu(room.channel, "Edit passage", first)
    )
    await branch_here(room, second)
    await room.gil.send(room.channel, "Hail.")
    assert await story(room) == [["Rain."], ["Ben: I wait.", "Snow."], ["Hail."]]
    await press(room.gil, await room.gil.context_menu(room.channel, "Delete from here", second), "Delete")
    assert await story(room) == [["Rain."]]
    assert [(each.id, each.content) for each in room.channel.history() if not each.author.bot][:3] == people
    assert not [each for each in room.told if "Snow" in each]


async def test_the_table_is_welcomed_back_by_the_gms_first_post_after_a_break(room):
    await room.gil.send(room.channel, "You camp by the weir.")
    await room.env.advance_time(7 * 24 * 3600)
    await room.slash("gm", by=room.gil)
    assert len(room.posts) == 1
    await room.gil.send(room.channel, "Morning comes.")
    assert room.posts[-1].embeds[0].title == "Welcome back"
