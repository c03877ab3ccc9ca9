"""Logs of a Discord channel: a message a line, the API's messages, and DiscordChatExporter's JSON, CSV and text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.party.move_filter import is_command
from bot.engine.text import one_line
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.chat_to_turns import Said, channel_bundle, find_gm
from bot.formats.dates import moment
from bot.formats.decoding import LINE_LIMIT, Lines, at_most
from bot.formats.json_fields import Features, Record, close_gaps

OR_ADOPT = "Export it as JSON, or use `/campaign adopt` in the channel itself."
_SNOWFLAKE = re.compile(r"[0-9]{17,20}")
# Discord's types of message. The exporter has names for some of them, and writes the number of the rest.
_ANSWERS = ("20", "23")  # to commands
_SPOKEN = ("0", "19", *_ANSWERS)  # 0 is plain, and 19 a reply
_NOTICES = ("Recipient", "Call", "Channel", "Guild", "Thread", "Poll")
_MESSAGE: Features = {
    **dict.fromkeys(("id", "channel_id", "guild_id", "flags", "tts", "nonce", "position", "application_id")),
    **dict.fromkeys(("timestampEdited", "edited_timestamp", "callEndedTimestamp", "isPinned", "pinned")),
    **dict.fromkeys(("mentions", "mention_roles", "mention_everyone", "inlineEmojis", "components")),
    **dict.fromkeys(("reference", "message_reference", "referenced_message", "thread", "member")),
    **dict.fromkeys(("stickers", "sticker_items"), ("Stickers",)),
    **dict.fromkeys(("forwardedMessage", "message_snapshots"), ("Forwarded messages",)),
    "reactions": ("Reactions",),
}

_COLUMNS = {"author", "date", "content"}
_BESIDE_THEM = {"authorid", "attachments", "reactions"}
_BANNER = re.compile(r"\s*={20,} *\nGuild: .*\nChannel: (?:.* / )?(.*)\n")
_FOOTER = re.compile(r"^={20,} *\nExported .*\n={20,}", re.MULTILINE)
_CLOCK = r"\d{1,2}[:.]\d\d"
_HEADS = (
    re.compile(rf"^\[(?P<Date>\d[^\]\n]{{4,24}}{_CLOCK}[^\]\n]{{0,16}})\] (?P<Author>.{{1,100}})$", re.M),
    # As Discord itself copies messages.
    re.compile(
        rf"^(?P<Author>.{{1,80}}?) — (?P<Date>(?:\d[\d/.-]{{5,9}},? |Today at |Yesterday at )?{_CLOCK}(?:\s[AP]M)?) *$",
        re.M,
    ),
)
_EXTRAS = re.compile(r"^\{(Attachments|Embed|Stickers|Reactions|Components|Forwarded Message)\} *$", re.M)
# CSV and text do not mark Discord's own notices, but the exporter always words them so.
_NOTICE = re.compile(r"(?:Pinned a message|Started a thread|Joined the server|Changed the channel icon)\.")
_TAGGED = re.compile(r"(.+)#\d{4}")


def read_channel_log(lines: Lines, gm: str | None, place_name: str = "Line") -> Bundle:
    """Read a channel's messages as turns.

    An author is a name, a number, or an object as Discord and the exporter write it.
    """
    messages: list[Said] = []
    unread, total, dated, unit = Bundle(""), 0, True, Phrase(place_name)
    for place, fields in lines:
        at_most(total := total + 1, LINE_LIMIT, "turns or messages")
        line = Record(fields, Phrase("{unit} {place}", unit=unit, place=place))
        dated = dated and "second" not in fields
        kind = line.text("type")
        if kind.startswith(_NOTICES) or (kind.isdigit() and kind not in _SPOKEN):
            unread.leave_out("Discord's own notices")
            continue
        messages.append(_said(line, kind, messages[-1] if messages else None, unread))
        line.report_rest(_MESSAGE, unread)
    if not messages:
        raise LongtaleError("That log of a Discord channel has no messages in it.")
    if dated and all(said.at for said in messages):  # Discord lists the newest first
        newest_first = (messages[0].at or 0) > (messages[-1].at or 0)
        messages = sorted(messages[::-1] if newest_first else messages, key=lambda said: said.at or 0)
    chosen = find_gm(messages, gm)
    bundle = channel_bundle(messages, {chosen.author_id})
    if not dated:  # seconds from the start tell an answer to a bot from a move, but they are not dates
        bundle.turns = [
            replace(turn, at=None, actions=tuple(replace(each, at=None) for each in turn.actions))
            for turn in bundle.turns
        ]
    bundle.messages = total
    bundle.left_out += unread.left_out
    if not gm:
        bundle.remarks[
            f"{chosen.name} wrote the most and was taken for the GM. The gm option names another"
        ] += 1
    return bundle


def _said(line: Record, kind: str, previous: Said | None, unread: Bundle) -> Said:
    written = line.take("author")
    where = Phrase('{where}: "{name}"', where=line.where, name="author")
    author = Record(written if isinstance(written, dict) else {"name": written}, where)
    number, handle = author.text("id"), one_line(author.text("username", "name"))
    name = one_line(author.text("nickname", "global_name", "display_name")) or handle or number or "Player"
    by_bot = any([line.flag("bot"), author.flag("isBot", "bot")])
    # PluralKit and Tupperbox post for players through a webhook, which the exporter shows as a bot with no tag.
    by_webhook = line.take("webhook_id") or (by_bot and author.text("discriminator") == "0000")
    is_answer = bool(line.take("interaction", "interaction_metadata")) or kind in _ANSWERS
    if by_webhook and not (is_answer or (previous and is_command(previous.text))):
        number, by_bot = "", False
    # A bot often narrates in an embed. A person's is only the preview of a link.
    embeds = [Record(each, line.where).text("description") for each in line.items("embeds") if by_bot]
    date = moment(line.take("timestamp"), unread)
    return Said(
        # With their real id, a player's moves are theirs here too, and are erased when they ask.
        number if _SNOWFLAKE.fullmatch(number) else f"imported:{number or (handle or name).casefold()}",
        f"Player {name}" if name.isdigit() else name,
        close_gaps("\n\n".join(filter(None, [line.text("content"), *embeds]))),
        line.number("second") or date,
        by_bot,
        has_files=bool(line.take("attachments")),
        handle=handle,
        is_answer=is_answer,
    )


def read_exported_json(export: Record, gm: str | None) -> Bundle:
    """Read DiscordChatExporter's JSON, or any object with a list of such `messages`."""
    bundle = read_channel_log(enumerate(export.items("messages"), start=1), gm, "Message")
    channel = export.take("channel")
    bundle.title = Record(channel, "The channel").text("name") if isinstance(channel, dict) else ""
    return bundle


def read_exported_text(text: str, gm: str | None) -> Bundle | None:
    """Read DiscordChatExporter's CSV or plain text, or messages copied from Discord. None if it is none of them."""
    banner = _BANNER.match(text[:5000])
    if table := _csv_table(text):
        rows = list(_csv_rows(*table))
    else:
        rows = list(_text_rows(_FOOTER.sub("", text) if banner else text, anywhere=bool(banner)))
        authors = Counter(row["author"] for row in rows)
        if not banner and not 1 < len(authors) < len(rows):  # a journal's entries have dates and titles too
            return None
    if not rows:
        raise LongtaleError(
            "That is a channel from DiscordChatExporter, with no messages I can read. {advice}",
            advice=Phrase(OR_ADOPT),
        )
    bots = _bots(rows)
    lines = enumerate((_message(row, row["author"] in bots) for row in rows), start=1)
    bundle = read_channel_log(lines, gm, "Message")
    bundle.title = one_line(banner[1]) if banner else ""
    bundle.remarks[
        "This form of log does not mark bots, so check that none came in as a player. JSON does"
    ] += 1
    return bundle


def _bots(rows: list[dict[str, str]]) -> set[str]:
    """Authors with a tag, as in Avrae#6944, who mostly answer commands or post no words of their own."""
    leaning = Counter[str]()
    for before, row in zip([{"content": ""}, *rows], rows, strict=False):
        leaning[row["author"]] += 1 if is_command(before["content"]) or not row["content"] else -1
    return {author for author, score in leaning.items() if score > 0 and _TAGGED.fullmatch(author)}


def _csv_table(text: str) -> tuple[str, str] | None:
    """The text from its header on, and its delimiter. A spreadsheet may have changed that, or the columns' order."""
    for line in text[:1000].split("\n")[:5]:
        for delimiter in ",;\t":
            names = set(map(_column, line.split(delimiter)))
            if names > _COLUMNS and names & _BESIDE_THEM and "|" not in line:
                return text[text.index(line) :], delimiter
    return None


def _column(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _csv_rows(text: str, delimiter: str) -> Iterator[dict[str, str]]:
    table = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        names = list(map(_column, next(table)))
        for cells in table:
            at_most(table.line_num, 4 * LINE_LIMIT, "lines")
            row = dict(zip(names, map(str.strip, cells), strict=False))
            # Exports that were joined end to end have a header each.
            if not any(row.values()) or _column(row.get("date", "")) == "date":
                continue
            if not row.keys() >= _COLUMNS:
                raise csv.Error(Phrase("it has too few columns"))
            yield row | {"author": row["author"] or row.get("authorid", "")}
    except csv.Error as error:
        raise LongtaleError(
            "That CSV from DiscordChatExporter is damaged {lines:,} lines below its header: {cause}. {advice}",
            lines=table.line_num - 1,
            cause=error.args[0],
            advice=Phrase(OR_ADOPT),
        ) from None


def _text_rows(text: str, *, anywhere: bool) -> Iterator[dict[str, str]]:
    """With no banner to vouch for it, the text has to open with a message."""
    text = text.strip()
    head = _HEADS[0] if anywhere else next((each for each in _HEADS if each.match(text)), None)
    parts = head.split(text, maxsplit=LINE_LIMIT + 1) if head else []
    for start in range(1, len(parts), 3):
        first, second, body = parts[start : start + 3]
        date, author = (first, second) if head is _HEADS[0] else (second, first)
        content, *extras = _EXTRAS.split(body)
        blocks = list(zip(extras[::2], extras[1::2], strict=True))
        yield {
            "author": author.strip().removesuffix(" (pinned)"),
            "date": date,
            "content": content.strip(),
            **{kind.lower(): block for kind, block in blocks},
            "embed": "\n\n".join(block.strip() for kind, block in blocks if kind == "Embed"),
        }


def _message(row: dict[str, str], is_bot: bool) -> dict[str, Any]:
    """A row of CSV or text, as the exporter's JSON would have it."""
    tagged = _TAGGED.fullmatch(row["author"])
    # A spreadsheet rounds ids to 1.23E+17, and then only names tell people apart.
    number = row["authorid"] if row.get("authorid", "").isdigit() else ""
    return {
        "type": "ChannelNotice" if _NOTICE.fullmatch(row["content"]) else "Default",
        "author": {"id": number, "name": row["author"], "nickname": tagged and tagged[1], "isBot": is_bot},
        "timestamp": row["date"],
        "content": row["content"],
        "embeds": [{"description": row.get("embed")}],
        "forwardedMessage": row.get("forwarded message"),
        **{name: row.get(name) for name in ("attachments", "reactions", "stickers")},
    }
