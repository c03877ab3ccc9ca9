import discord

from bot.domain.people import GM
from bot.domain.state import ENTITY_KINDS, Entity
from bot.store.campaign import entities
from cogs.ui.splitting import length
from tests.support.engine import ANA
from tests.support.model_server import Answer


def change(who, *changes, reason="the story"):
    lines = [dict(zip(("what", "name", "by", "value"), each, strict=False)) for each in changes]
    return "change_sheet", {"who": who, "reason": reason, "changes": lines}


def enemy(name, hp=7):
    return "new_sheet", {"name": name, "hp": hp, "stats": [{"name": "Attack", "value": "+2"}]}


def track(kind, name, **more):
    return "track", {"kind": kind, "name": name, **more}


def file(name, text, *aliases, kind="person", **more):
    return "file", {"kind": kind, "name": name, "text": text, "aliases": list(aliases), **more}


def roll(who, dice="d20", label="Stealth", **more):
    return "roll", {"who": who, "dice": dice, "label": label, **more}


def fight(up, *order):
    return "set_fight", {"order": list(order), "up": up}


async def gm_calls(game, *calls, move="I act.", by=ANA):
    """Play a turn in which the GM makes these calls, and return what it was told of each."""
    await game.play(move, Answer(calls=calls), "So it goes.", by=by)
    results = game.request["messages"][-1]["content"]
    return [("ERROR " if each.get("is_error") else "") + each["content"] for each in results]


async def notes(game):
    return list((await game.turns())[-1].outcome.notes)


async def everything(game, viewer=GM):
    async with game.table.db.read() as sql:
        return await entities.every(sql, viewer, Entity, ENTITY_KINDS)


async def thing(game, name, viewer=GM):
    return next((each for each in await everything(game, viewer) if each.name == name), None)


async def count_of(game, name, key):
    entry = (await thing(game, name)).entries.get(key)
    return entry and entry.count


def shown(result):
    """The message that an interaction left on screen."""
    return (result.followups[-1] if result.followups else result.response).message


def text_of(result):
    message = result if isinstance(result, discord.Message) else shown(result)
    pieces = [message.content]
    for embed in message.embeds:
        fields = [text for each in embed.fields for text in (each.name, each.value)]
        pieces += [embed.title, embed.description, *fields, embed.footer.text]
    return "\n".join(filter(None, pieces))


def check_limits(result):
    """Asserts Discord's limits, counting an emoji as two, and returns the text."""
    message = result if isinstance(result, discord.Message) else shown(result)
    (embed,) = message.embeds
    assert length(text_of(message)) <= 6000
    assert length(embed.title) <= 256
    assert length(embed.description or "") <= 4096
    assert len(embed.fields) <= 25
    assert all(length(each.name) <= 256 and length(each.value) <= 1024 for each in embed.fields)
    controls = [each for row in message.components for each in row.children]
    assert len({each.custom_id for each in controls}) == len(controls)
    for options in (getattr(each, "options", ()) for each in controls):
        assert len(options) <= 25
        assert all(length(each.label) <= 100 for each in options)
    return text_of(message)


async def press(member, result, label):
    return await member.click(shown(result), label=label)


async def choose(member, result, label):
    """Pick the option whose label has these words, from whichever menu has it."""
    message = result if isinstance(result, discord.Message) else shown(result)
    menus = [each for row in message.components for each in row.children if hasattr(each, "options")]
    menu, found = next((menu, each) for menu in menus for each in menu.options if label in each.label)
    return await member.select(message, [found.value], custom_id=menu.custom_id)


def form_of(result):
    return {
        each["component"]["custom_id"]: each["component"].get("value", "")
        for each in result.modal["components"]
    }


async def submit(member, form, **typed):
    return await member.submit_modal(form, form_of(form) | typed)
