"""A secret is planted in every piece of a plot and an adventure, and looked for on every screen that can be reached."""

import pytest

from bot.formats.transfer import Form
from tests.admin.dnd5e_table import person
from tests.formats.samples import export, members
from tests.plot.helpers import PLANNED, Planner, clue, go, is_planner
from tests.plot.salt_mine import SALT_MINE
from tests.referee.helpers import fight, group
from tests.state.helpers import text_of, track
from tests.support.crawling import crawl
from tests.support.model_server import Answer, prompt_text
from tests.table.helpers import post_saying

pytestmark = PLANNED

SECRET = "Zorvath"
COMMANDS = {
    "campaign branches": {},
    "campaign rules": {},
    "campaign settings": {},
    "campaign status": {},
    "context show": {},
    "fight": {},
    "gm": {"question": "What is the secret of the Salt Chapel and the foreman?"},
    "party": {},
    "recall": {"question": "Who is the foreman at the Salt Chapel?"},
    "recap": {},
    "sheet view": {"character": "Pale Foreman"},
    "whisper": {},
    "world": {},
}


@pytest.fixture
async def planted(empty_room):
    room = empty_room
    plan = {
        "new_arc": {"title": SECRET, "truth": f"{SECRET} did it.", "if_they_fail": f"{SECRET} wins."},
        "factions": [
            {"name": SECRET, "aim": f"{SECRET} rules.", "next_step": f"{SECRET} moves.", "in_hours": 1}
        ],
        "hooks": [{"character": "Mira", "hook": f"{SECRET} knew her."}],
        "threads": [{"name": SECRET, "text": SECRET}],
        "conclusions": [
            {"name": SECRET, "answer": SECRET, "clues": [clue(f"{SECRET} {n}", "Salt Chapel") for n in "ab"]}
        ],
        "brief": f"Mind {SECRET}.",
        "due": ["truth", "Mira", SECRET],
    }
    Planner(room.model, plan)
    text = (
        SALT_MINE.replace("Ysmene", SECRET)
        .replace("Winch", SECRET)
        .replace("rung twice", f"rung by {SECRET}")
    )
    report = await room.slash("campaign import", file=("mine.md", text.encode()), **{"as": "adventure"})
    assert SECRET not in "".join(text_of(each.message) for each in (report.response, *report.followups))
    await room.slash("sheet create", name="Mira", by=room.ben)
    await room.play("We set out.", "A mule stands in the road.", by=room.ben)
    calls = [
        (
            "adventure",
            {"read": [SECRET], "go": f"{SECRET} House", "killed": [f"{SECRET}'s cat"], "taken": [SECRET]},
        ),
        go("Salt Chapel", time="Day 3, noon"),
        ("plot", {"found": [f"{SECRET} a", f"{SECRET} b"], "truth": f"And {SECRET} is glad."}),
        ("look_up", {"name": "plot"}),
        track("note", "The foreman", text=f"It is {SECRET}.", hidden=True),
        ("research", {"queries": [SECRET]}),
        fight(enemies=[group("Pale Foreman", true_name=SECRET)], surprised="enemies"),
    ]
    await room.play("We go down.", Answer(calls=calls), "A masked figure rises.", by=room.ben)
    await room.play("We stand.", "It waits.", by=room.ben)
    assert room.prompt.count(SECRET) > 5
    room.model.requests.clear()
    return room


async def screens(room, member, *, spoils=False):
    """The text of all that a member can open, by every control and every choice of a menu."""
    replies = [post_saying(room, each) for each in ("It waits.", "A masked")]
    results = [await room.slash(name, by=member, **options) for name, options in COMMANDS.items()]
    results += [await room.slash("world", by=member, find=name) for name in ("Zorv", "Salt", "brief:scene")]
    results += [await member.context_menu(room.channel, "Inspect turn", each) for each in replies]
    return await crawl(room, member, results, spoils=spoils)


@pytest.mark.parametrize("who", ["ben", "ana"])
async def test_no_screen_completion_or_model_that_answers_players_has_it(planted, who):
    room, member = planted, getattr(planted, who)
    shown = await screens(room, member)
    assert "Pale Foreman" in shown
    assert SECRET not in shown.replace("“Zorv”", "")

    completions = [
        await member.autocomplete(room.channel, command, option, typed)
        for command, option in (
            ("world", "find"),
            ("sheet view", "character"),
            ("roll", "character"),
            ("lookup", "name"),
        )
        for typed in ("", "zor")
    ]
    assert "Pale Foreman" in str(completions)
    assert SECRET not in str(completions)
    asked = [prompt_text(each) for each in room.model.requests if not is_planner(each)]
    assert asked
    assert not [line for each in asked for line in each.splitlines() if SECRET in line]


async def test_a_host_who_asks_to_be_spoiled_is_shown_it(planted):
    shown = await screens(planted, planted.ana, spoils=True)
    for each in (f"{SECRET} did it.", f"Mind {SECRET}.", f"{SECRET} House", "found by the party"):
        assert each in shown


async def test_of_the_exports_only_the_hosts_archive_has_it(planted):
    host = person(planted.ana)
    for form in (Form.HTML, Form.MARKDOWN, Form.SCENARIO):
        assert SECRET.encode() not in await export(planted.table, form, host)
    assert SECRET.encode() in b"".join(members(await export(planted.table, Form.ARCHIVE, host)).values())
