"""The webhook and the deletions here are what PluralKit or Tupperbox would do."""

import pytest

from bot.domain.people import Person
from cogs.rewind import edits_and_deletions
from tests.formats.samples import export
from tests.support.channel import labels
from tests.table.helpers import branch_here, card, go_deaf, in_party, moves_by_turn, post_saying, set_pace


@pytest.fixture
def hook(room, monkeypatch):
    monkeypatch.setattr(
        edits_and_deletions, "BURST_SECONDS", 20
    )  # too long to be waited out between two events
    return room.guild.create_webhook(room.channel, "PluralKit")


async def proxy(room, hook, member, name, text, *, deleted_first=False, tag="m: "):
    original = await member.send(room.channel, tag + text)
    if deleted_first:
        await member.delete(original)
    repost = await hook.send(text, username=name)
    if not deleted_first:
        await member.delete(original)
    return repost


@pytest.mark.parametrize("deleted_first", [False, True])
async def test_the_original_and_the_repost_are_one_move_and_no_undo(room, hook, deleted_first):
    await room.slash("sheet create", name="Mira Vale", by=room.ben)
    room.model.script("The door opens.")
    repost = await proxy(room, hook, room.ben, "Mira (she/her)", "I knock.", deleted_first=deleted_first)
    await room.env.advance_time(30)
    assert await moves_by_turn(room) == [["Mira Vale: I knock."]]
    assert (await room.turns())[0].moves[0].post.message_id == repost.id
    assert room.told[-1] == "The door opens."

    # The same again while the move is still unanswered.
    await set_pace(room, "Rounds")
    await in_party(room, room.cho, "Join")
    await proxy(room, hook, room.ben, "Mira (she/her)", "I go in.", deleted_first=deleted_first)
    assert card(room).content.startswith("⏳ **Waiting on** Cho\n")
    await room.cho.click(card(room), label="Go on")
    await room.env.advance_time(30)
    assert (await moves_by_turn(room))[1:] == [["Mira Vale: I go in."]]
    assert {move.player_id for turn in await room.turns() for move in turn.moves} == {str(room.ben.id)}
    assert len(room.model.requests) == 2


async def test_a_repost_that_lags_past_the_deletion_puts_the_move_back(room, hook):
    await room.ben.delete(await room.play("m: I knock.", by=room.ben))
    await room.env.advance_time(25)
    await hook.send("I knock.", username="Mira")
    assert await moves_by_turn(room) == [["Mira (Ben): I knock."]]
    assert len(room.model.requests) == 1


async def test_one_account_plays_several_characters_and_nobody_elses(room, hook):
    for name, member in (("Mira", room.ben), ("Bram", room.ben), ("Sella", room.cho)):
        await room.slash("sheet create", name=name, by=member)
    await set_pace(room, "Manual")
    both = await room.play("m: I knock.\nb: I wait.", by=room.ben)
    await hook.send("I knock.", username="Mira")
    await hook.send("I wait.", username="Bram")
    await room.ben.delete(both)
    await proxy(room, hook, room.ben, "Sella", "I give Mira my gold.")
    await proxy(room, hook, room.ben, "Mira", "((brb))")
    await proxy(room, hook, room.ben, "Mira", "I listen.", tag="// ")
    await room.play(room.bot.user.mention)
    assert await moves_by_turn(room) == [
        ["Mira: I knock.", "Bram: I wait.", "Sella (Ben): I give Mira my gold.", "Mira: I listen."]
    ]


async def test_proxies_are_matched_across_a_restart(room, hook):
    await set_pace(room, "Manual")
    await proxy(room, hook, room.ben, "Mira", "I knock.")
    original = await room.play("m: I go in.", by=room.ben)
    go_deaf(room)
    await hook.send("I go in.", username="Mira")
    await room.ben.delete(original)
    await proxy(room, hook, room.ben, "Mira", "I sit.")
    await room.restart()
    assert await room.waiting() == ["I knock.", "I go in.", "I sit."]


async def test_a_proxy_that_cannot_be_matched_is_asked_about_once(room, hook):
    await hook.send("I knock.", username="Mira")
    await room.restart()
    await hook.send("I knock again.", username="Mira")
    (question,) = [each for each in room.posts if "That's mine" in labels(each)]
    assert await room.waiting() == room.model.requests == []

    await room.ben.click(question, label="That's mine")
    await hook.send("I go in.", username="Mira")
    assert await moves_by_turn(room) == [
        ["Mira (Ben): I knock.", "Mira (Ben): I knock again."],
        ["Mira (Ben): I go in."],
    ]


async def test_avrae_is_noticed_once_and_a_copy_of_the_campaign_speaks_for_itself(room, hook):
    avrae = room.join("Avrae", bot=True)

    async def both_speak(channel, hook):
        await avrae.send(channel, "Which spell?")
        for _ in range(2):
            await avrae.send(channel, "**Result**: 1d20 (17) + 3\n**Total**: 20")
            await hook.send("I knock.", username="Mira")
        told = str([each.content for each in channel.history()])
        return told.count("cannot see Avrae's rolls"), told.count("Whose character")

    await room.play("We arrive.", "The inn is dark.")
    assert await both_speak(room.channel, hook) == (1, 1)

    elsewhere = room.guild.create_text_channel("elsewhere")
    archive = await export(room.table, "archive", by=Person(str(room.ana.id), "Ana"))
    await room.ana.slash(elsewhere, "campaign import", file=("inn.zip", archive))
    assert await both_speak(elsewhere, room.guild.create_webhook(elsewhere)) == (1, 1)

    await branch_here(room, post_saying(room, "The inn is dark."))
    assert await both_speak(room.channel, hook) == (1, 2)
    assert len(room.model.requests) == 1


@pytest.mark.parametrize("pace", ["Live", "Manual"])
@pytest.mark.parametrize(("wait", "order"), [(15, "post first"), (90, "deletion first"), (90, "restart")])
async def test_a_reproxy_gives_the_same_move_another_speaker(room, hook, pace, wait, order):
    for name in ("Mira", "Bram"):
        await room.slash("sheet create", name=name, by=room.ben)
    await set_pace(room, pace)
    first = await proxy(room, hook, room.ben, "Mira", "I knock.")
    await room.env.advance_time(wait)
    if order == "restart":
        go_deaf(room)
    command = await room.play("pk;reproxy Bram", by=room.ben)
    remove = room.bot.get_channel(room.channel.id).get_partial_message(first.id).delete
    if order == "deletion first":
        await remove()
        await room.env.advance_time(25)
    await hook.send("I knock.", username="Bram")
    if order != "deletion first":
        await remove()
    await room.ben.delete(command)
    await (room.restart() if order == "restart" else room.env.advance_time(30))
    if pace == "Manual":
        await room.play(room.bot.user.mention)
    assert await moves_by_turn(room) == [["Bram: I knock."]]
    assert len(room.model.requests) == 1


async def test_the_same_words_proxied_again_are_another_move(room, hook):
    for _ in range(2):
        await proxy(room, hook, room.ben, "Mira", "I knock.")
    await room.env.advance_time(30)
    assert await moves_by_turn(room) == [["Mira (Ben): I knock."]] * 2


@pytest.mark.parametrize("tagged", [" z: Stop.", "z: Stop.", " [Stop.]", " Stop. -z"])
async def test_tags_may_follow_a_leading_mention(room, hook, tagged):
    await set_pace(room, "Manual")
    original = await room.play(room.ana.mention + tagged, by=room.cho)
    await hook.send(f"{room.ana.mention} Stop.", username="Zed")
    await room.cho.delete(original)
    await room.play(room.bot.user.mention)
    assert await moves_by_turn(room) == [["Zed (Cho): @Ana Stop."]]
