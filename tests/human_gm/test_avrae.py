"""Avrae's messages, in the shapes that it gives them."""

import pytest

from tests.human_gm.helpers import bot_posts, story
from tests.state.helpers import press


@pytest.fixture
def avrae(room):
    return room.join("Avrae", bot=True)


def embed(title, footer="", description="", **fields):
    listed = [{"name": name, "value": value} for name, value in fields.items()]
    return {"title": title, "description": description, "fields": listed, "footer": {"text": footer}}


CHECK = embed("Mira makes a Stealth check!", "Success!", "**DC 12**\n2d20ro1kh1 (~~4~~, 17) + 5 = `22`")


@pytest.mark.parametrize(
    ("posted", "kept"),
    [
        (CHECK, "Mira makes a Stealth check!; DC 12; 2d20ro1kh1 (4 dropped, 17) + 5 = 22; Success!"),
        (embed("Mira makes a Death Save!", description="1d20 (**1**) = `1`"), "Death Save!; 1d20 (1) = 1"),
        (
            embed("An unknown creature attacks with a Claw!", Mira="**To Hit**: 1d20... = `MISS`\n**Miss!**"),
            "Mira: To Hit: 1d20... = MISS; Miss!",
        ),
        (
            embed("Bram attacks!", Rat="**To Hit**: Automatic hit!\n**Damage**: 4 [bludgeoning] = `4`"),
            "Damage: 4 [bludgeoning] = 4",
        ),
        (
            embed("Bram attacks!", Bones="**Damage**: (1d6 (3) + 2) [bludgeoning] * 2 = `10`"),
            "(1d6 (3) + 2) [bludgeoning] * 2 = 10",
        ),
    ],
    ids=["check", "save", "hidden", "no dice", "vulnerable"],
)
async def test_checks_saves_and_attacks_are_kept(room, avrae, posted, kept):
    await bot_posts(room, avrae, embeds=[posted])
    (roll,) = await room.waiting()
    assert roll.endswith(kept)


async def test_a_spell_keeps_every_target_and_their_health_before_its_rules(room, avrae):
    save = "**DEX Save**: 1d20 (7) + 2 = `9`; Failure!\n**Damage**: 28 [magical fire] = `28`"
    cast = embed(
        "Ana casts Ball of Flame!",
        "\n".join(f"GO{number}: <Dead>" for number in range(12)),
        Meta="**Damage**: 8d6 (1, 2, 3, 4, 5, 6, 3, 4) [fire] = `28`\n**DC**: 15",
        **{f"GO{number}": save for number in range(12)},
        Effect="The flame goes round corners. " * 33,
    )
    await bot_posts(room, avrae, embeds=[cast])
    (roll,) = await room.waiting()
    assert roll.count("Failure!") == 12 and roll.endswith("GO11: <Dead>")


async def test_a_one_word_answer_after_a_roll_is_story_and_after_a_question_is_not(room, avrae):
    await room.ben.send(room.channel, "!c stealth")
    await bot_posts(room, avrae, embeds=[CHECK])
    await room.ben.send(room.channel, "Does she see me?")
    await room.gil.send(room.channel, "No.")
    await room.gil.send(room.channel, "!i end")
    await bot_posts(room, avrae, "**Are you sure you want to end combat? (Reply with yes/no)**")
    await room.gil.send(room.channel, "yes")
    assert [turn[-1] for turn in await story(room)] == ["No."]


async def test_a_restart_does_not_bring_back_a_roll_that_was_rewound(room, avrae):
    await room.gil.send(room.channel, "Rain.")
    await bot_posts(room, avrae, embeds=[CHECK])
    told = await room.gil.send(room.channel, "She sees nothing.")
    await press(room.gil, await room.gil.context_menu(room.channel, "Delete from here", told), "Delete")
    assert await room.waiting() == []
    await room.restart()
    assert await room.waiting() == [] and await story(room) == [["Rain."]]
