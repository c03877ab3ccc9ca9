"""Logs of a Discord channel, in each form that people have them."""

import csv
import io

import pytest

from bot.domain.errors import LongtaleError
from bot.formats.recognise import read_bundle
from tests.formats.samples import as_json, as_lines, story

IDS = {"Orla": "100000000000000001", "Pip": "100000000000000002", "Dicer": "100000000000000003"}
POSTS = [
    ("Orla", "Snow fills the pass, and the mule will not go on."),
    ("Pip", "!roll 1d20"),
    ("Dicer", "You rolled 14."),
    ("Pip", 'I say, "Walk on."\n\nThen I pull.'),
    ("Orla", "Pinned a message."),
    ("Orla", "It walks."),
]
STORY = [[POSTS[0][1]], [f"Pip: {POSTS[3][1]}", "It walks."]]
RULE = "=" * 62


def exported(name, text, minute=0, **more):
    author = {
        "id": IDS.get(name, "7"),
        "name": f"{name.lower()}_1",
        "nickname": name,
        "isBot": name == "Dicer",
    }
    kind = "ChannelPinnedMessage" if text.startswith("Pinned") else "Default"
    return {
        "type": kind,
        "timestamp": f"2025-01-02T10:0{minute}:00+01:00",
        "content": text,
        "author": author,
    } | more


def export_of(messages):
    return as_json(
        {"guild": {"name": "Club"}, "channel": {"name": "the-pass"}, "messages": messages}, indent=2
    )


def tagged(name):
    return "Dicer#1234" if name == "Dicer" else name


def as_csv(delimiter=",", ids=IDS):
    out = io.StringIO()
    rows = [
        [ids[name], tagged(name), f"2025-01-02T10:0{n}:00.0000000+01:00", text, "", ""]
        for n, (name, text) in enumerate(POSTS)
    ]
    csv.writer(out, delimiter=delimiter).writerows(
        [["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"], *rows]
    )
    return out.getvalue().encode()


def as_text(head, tail="\n\n\n"):
    return "".join(
        f"{head.format(n=n, name=tagged(name))}\n{text}{tail}" for n, (name, text) in enumerate(POSTS)
    )


EXPORT = export_of([exported(*post, n) for n, post in enumerate(POSTS)])
FROM_THE_API = [
    {
        "type": 6 if text.startswith("Pinned") else 0,
        "timestamp": f"2025-01-02T09:0{n}:00Z",
        "content": text,
        "author": {"id": IDS[name], "username": name.lower(), "global_name": name, "bot": name == "Dicer"},
    }
    for n, (name, text) in enumerate(POSTS)
]
FORMS = {
    "json": EXPORT,
    "api lines": as_lines(FROM_THE_API),
    "api newest first": as_json(FROM_THE_API[::-1]),
    "csv": as_csv(),
    "csv from a spreadsheet": as_csv(";", dict.fromkeys(IDS, "1E+17")),
    "csv in a code block": b"```csv\n" + as_csv().replace(b"AuthorID", b"Author Id") + b"```",
    "text": (
        f"{RULE}\nGuild: Club\nChannel: Games / the-pass\n{RULE}\n\n"
        + as_text("[02.01.2025 10:0{n}] {name} (pinned)", "\n\n{Reactions}\n👍 (2)\n\n")
        + f"{RULE}\nExported 6 message(s)\n{RULE}\n"
    ).encode(),
    "text with no banner": as_text("[02-Jan-25 10:0{n} AM] {name}").encode(),
    "copied": as_text("{name} — 1/2/2025 10:0{n} AM", "\n").encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_story_with_no_gm_named(form):
    bundle = read_bundle(FORMS[form], "log.txt")
    assert (story(bundle), bundle.messages, bundle.files) == (STORY, 6, [])
    assert bundle.left_out["Other bots' messages"] == bundle.left_out["Discord's own notices"] == 1


def test_an_export_keeps_its_title_its_dates_and_who_played():
    bundle = read_bundle(EXPORT)
    (move,) = bundle.turns[1].actions
    assert (bundle.title, move.player_id, move.at) == ("the-pass", IDS["Pip"], 1735808580)


@pytest.mark.parametrize("gm", ["Pip", "@pip_1", IDS["Pip"], f"<@{IDS['Pip']}>"])
def test_the_gm_is_named_by_nickname_username_id_or_mention(gm):
    assert read_bundle(EXPORT, gm=gm).turns[0].narration == POSTS[3][1]


def test_a_proxys_posts_are_moves_and_a_bot_can_be_the_gm():
    proxy = exported("Sir Hob", "I climb.")
    proxy["author"] |= {"isBot": True, "discriminator": "0000"}
    told = exported("Dicer", "", 1, embeds=[{"description": "You slip."}])
    assert story(read_bundle(export_of([proxy, told]), gm="Dicer")) == [["Sir Hob: I climb.", "You slip."]]


def test_a_journal_with_dated_entries_is_notes():
    text = b"[1/2/2025 10:00 AM] The pass\nSnow.\n\n[1/3/2025 9:00 AM] The inn\nSoup."
    assert read_bundle(text, "journal.txt").format == "World notes"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<!DOCTYPE html><div class="chatlog__message">', "DiscordChatExporter.*/campaign adopt"),
        (f"{RULE}\nGuild: Club\nChannel: x\n{RULE}\n".encode(), "DiscordChatExporter.*/campaign adopt"),
        (as_csv() + b'1,Pip,2025,"cut', "damaged 9 lines below"),
        (export_of([]), "no messages"),
    ],
    ids=["html", "empty text", "cut csv", "empty json"],
)
def test_what_cannot_be_read_is_refused_by_name(data, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_bundle(data, "log.txt")


def by_bot(name, text, **more):
    return {"author": {"name": name, "isBot": True}, "content": text} | more


RULES = "A creature that is grappled cannot move until it breaks free. " * 5
COMMAND = {"author": "Pip", "content": "!rule grapple"}


@pytest.mark.parametrize(
    "noise",
    [
        [COMMAND, by_bot("Dicer", "Found it."), by_bot("Dicer", RULES)],
        [COMMAND, by_bot("Dicer", "Which?"), {"author": "Pip", "content": "2"}, by_bot("Dicer", RULES)],
        [by_bot("Dicer", RULES, interaction={"name": "rule"})],
        [by_bot("Dicer", RULES, type="20")],
        [by_bot("Dicer", f"```\n{RULES}\n```")],
        [by_bot("Dicer", "Pip attacks with 1d20 (8) + 1, and misses.\n" * 5)],
    ],
    ids=["command", "menu", "slash command", "type", "code", "dice"],
)
def test_a_bot_that_narrates_is_taken_for_the_gm_and_a_dice_bot_is_not(noise):
    told = "The rope snaps, and the current takes the boat."
    log = [{"author": "Pip", "content": "I cast off."}, *noise, by_bot("Teller", told)]
    assert story(read_bundle(as_lines(log))) == [["Pip: I cast off.", told]]
