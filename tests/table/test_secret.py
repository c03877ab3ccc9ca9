"""A secret is planted by whisper, and looked for in all that the others can call up."""

import io
import json
import re
import zipfile
from contextlib import suppress
from functools import partial

import pytest

from bot.formats.transfer import Form
from tests.state.helpers import change, enemy, fight, file, press, roll, shown, track
from tests.support.model_server import Answer, prompt_text
from tests.support.scribe import markers, scribe_calls
from tests.table.helpers import HOUR, branch_here, post_saying

SECRET = "xyzzy"
# A scribe would repeat the first, and the models below repeat either.
WHISPER = "I pocket the @xyzzy@ gem by the well."
IN_SECRET = [
    change(
        "Bram",
        ("item", "xyzzy gem", 1),
        ("condition", "xyzzy curse", 1),
        ("resource", "HP", -2),
        reason="xyzzy",
    ),
    change(
        "Bram", ("stat", "xyzzy lore", 0, "+2"), ("maximum", "xyzzy dread", 3), ("money", "xyzzy marks", 5)
    ),
    change("Bram", ("note", "Has the xyzzy.", 0)),
    change("Bram", ("stat", "STR", 0, "xyzzy")),
    roll("Bram", label="xyzzy"),
    enemy("Xyzzy imp"),
    fight("Bram", "Bram", "Xyzzy imp"),
    ("set_scene", {"place": "The xyzzy well", "time": "xyzzy hour", "present": ["Xyzzy imp"]}),
    track("objective", "Sell the xyzzy"),
    track("clock", "The xyzzy wakes", size=4, by=1),
    track("promise", "xyzzy", owed_by="Bram", owed_to="Wren"),
    track("objective", "Find the well", text="xyzzy"),
    file("The xyzzy by the well", "A xyzzy gem.", kind="item"),
    file("Wren", "She wants the xyzzy.", "Xyzzy queen"),
    ("pin", {"fact": "Bram has the xyzzy."}),
]
# A later public turn in which the GM keeps its books on the secret, and says nothing of it.
IN_PASSING = [
    ("look_up", {"name": "xyzzy"}),
    ("research", {"queries": ["the gem by the well"]}),
    change("Bram", ("money", "xyzzy marks", -1), ("condition", "xyzzy curse", -1), reason="xyzzy"),
    change("Xyzzy imp", ("resource", "HP", -1)),
    roll("Xyzzy imp"),
    fight("Xyzzy imp", "Bram", "Xyzzy imp"),
    track("clock", "The xyzzy wakes", by=1),
    track("objective", "Sell the xyzzy", done=True),
    file("The xyzzy by the well", "It hums.", kind="item"),
]
READS_ONLY = re.compile(
    r"lt:\d+:(world|world_(go|section|open|history)|scene|my_sheet|sheet_(page|history)|inspect_\w+"
    r"|recap_(open|page)|whisper_page|catch_up|cards|card_open):"
)


def blurt(body):
    """The worst model there could be: it says the secret if it has been shown it."""
    return f"The well, and {SECRET}. [1]" if SECRET in prompt_text(body).lower() else "The well. [1]"


def in_full(message):
    parts = [*message.embeds, *message.components]
    return f"{message.content} {json.dumps([each.to_dict() for each in parts])}".lower()


def ways_on(message):
    """Its controls that only read, by the page that each leads to."""
    found = {}
    for control in (each for row in message.components for each in row.children):
        if READS_ONLY.match(control.custom_id) and not control.disabled:
            # A menu's id says which page it is on, and that makes no difference to where it leads.
            menu = re.sub(r":[a-z]+:\d+(:\d)$", r"\1", control.custom_id)
            steps = {
                (menu, each.value): (control.custom_id, each.value)
                for each in getattr(control, "options", ())
            }
            found |= steps or {control.custom_id: (control.custom_id, None)}
    return found


async def browse(member, opening, read):
    """The text of a panel, and of every page that it leads to but those already `read`."""
    message, path, unread, texts = shown(await opening()), (), {}, []
    while True:
        texts.append(in_full(message))
        ways = {page: step for page, step in ways_on(message).items() if page not in read}
        unread = {page: (*path, step) for page, step in ways.items()} | unread
        if not unread:
            return " ".join(texts)
        page = next(reversed(ways or unread))
        read.add(page)
        path = unread.pop(page)
        if not ways:
            message = shown(await opening())
        for custom_id, value in [ways[page]] if ways else path:
            use = partial(member.select, message, [value]) if value else partial(member.click, message)
            message = shown(await use(custom_id=custom_id))


async def called_up_by(room, member, reply):
    read = set()

    def command(name, /, **options):
        return browse(member, partial(room.slash, name, by=member, **options), read)

    room.model.scribe, faithful = blurt, room.model.scribe
    room.model.narrator, narrator = blurt, room.model.narrator
    found = {"sheet": await command("sheet view", character="Bram")}
    found |= {
        name: await command(name)
        for name in ("world", "recap", "whisper", "party", "campaign status", "context show")
    }
    found |= {
        "find": await command("world", find="by the well"),
        "recall": await command("recall", question="What gem is by the well?"),
        "gm": await command("gm", question="What gem is by the well? What does Bram have?"),
        "inspect": await browse(
            member, partial(member.context_menu, room.channel, "Inspect turn", reply), read
        ),
    }
    for name, option, filled in (
        ("world", "find", {}),
        ("sheet view", "character", {}),
        ("sheet set", "field", {"character": "Bram"}),
    ):
        found[f"{name} choices"] = str(
            await member.autocomplete(room.channel, name, option, "", **filled)
        ).lower()
    room.model.scribe, room.model.narrator = faithful, narrator
    return found


async def exported(room, member):
    found = {}
    for form in Form:
        result = await room.slash("campaign export", by=member, spoilers=True, **{"as": form.value})
        data = await shown(result).attachments[0].read()
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
            data = b" ".join(map(archive.read, archive.namelist()))
        found[form.value] = data.decode(errors="replace").lower()
    return found


def holding_it(found):
    return {
        name: re.findall(f".{{0,200}}{SECRET}.{{0,100}}", text)
        for name, text in found.items()
        if SECRET in text
    }


@pytest.fixture
async def planted(room):
    """Ben has whispered. Returns the reply to a later public turn."""
    await room.slash("sheet create", name="Bram", by=room.ben)
    public = [track("objective", "Find the well"), file("Wren", "She minds the well.")]
    await room.play("We look for the @well@.", Answer(calls=public), "Wren points the way.", by=room.cho)
    room.model.script(Answer(calls=IN_SECRET), "The @xyzzy@ gem is yours.")
    await room.slash("whisper", text=WHISPER, by=room.ben)
    await room.play("I ask Wren about the xyz gem by the well.", Answer(calls=IN_PASSING), "Wren shrugs.")
    assert f"{WHISPER} You answered: The @xyzzy@ gem is yours." in room.prompt
    return post_saying(room, "Wren shrugs.")


async def test_the_gm_goes_on_knowing_how_its_answer_to_a_whisper_ended(room):
    await room.play("We arrive.")
    room.model.script("You look long and hard at the body. " * 25 + "Thumbprint.")
    await room.slash("whisper", text="I study him.", by=room.ben)
    await room.play("We leave.")
    assert "Thumbprint." in room.prompt


async def test_a_planted_secret_is_in_nothing_that_another_player_can_call_up(room, planted):
    await room.fill(150, words=230)
    (chapter,) = await room.chapters()
    assert markers(str(chapter)) == markers((await room.summary()).text) == ["@well@"]
    await room.env.advance_time(30 * HOUR)
    await room.cho.typing(room.channel)
    assert "Welcome back" in str([each.embeds[0].title for each in room.posts if each.embeds])
    await room.cho.click(post_saying(room, "You missed"), label="Catch me up")

    # Ana is the host, so she is offered all that a player is, and the GM's secrets too.
    found = await called_up_by(room, room.ana, planted) | await exported(room, room.ana)
    assert holding_it(found) == {}
    assert all(
        "well" in found[name] for name in ("world", "recap", "recall", "gm", "inspect", "archive", "html")
    )
    assert "played by ben" in found["sheet"]
    assert [text for text in map(in_full, room.channel.history(viewer=room.cho)) if SECRET in text] == []
    assert SECRET not in str(scribe_calls(room.model)).lower()

    await room.play("I stay by the well.", "Night falls.")
    assert WHISPER in room.prompt


async def test_the_same_search_finds_it_for_the_one_who_whispered(room, planted):
    await room.slash("campaign host", member=room.ben)
    found = await called_up_by(room, room.ben, planted) | await exported(room, room.ben)
    assert holding_it(found).keys() >= {
        "world",
        "find",
        "whisper",
        "sheet",
        "recall",
        "inspect",
        "archive",
        "world choices",
    }
    # These are posted to the table, or made to be shared.
    assert holding_it(found).keys().isdisjoint({"gm", "recap", "html", "markdown", "scenario"})


async def test_a_branch_keeps_it_as_secret(room, planted):
    await branch_here(room, planted)
    found = await called_up_by(room, room.ana, post_saying(room, "Wren shrugs.")) | await exported(
        room, room.ana
    )
    assert holding_it(found) == {}
    assert SECRET in in_full(shown(await room.slash("whisper", by=room.ben)))
    await press(
        room.ana,
        await room.ana.context_menu(room.channel, "Delete from here", post_saying(room, "Wren points")),
        "Delete",
    )
    assert [text for text in map(in_full, room.channel.history(viewer=room.cho)) if SECRET in text] == []
