from bot.store.campaign import meta
from tests.state.helpers import text_of
from tests.support.model_server import Answer

MINUTE, HOUR = 60, 3600
LETTER = "Come to the *Eel Stairs* at dusk.\n\nBurn this. @everyone"


def handout(title, text, **more):
    return "handout", {"title": title, "text": text, **more}


def giving(*calls, reply="So it goes."):
    """The two answers of a turn in which the GM makes these calls."""
    return Answer(calls=calls), reply


async def stored(place, name):
    async with place.table.db.read() as sql:
        return await meta.get(sql, name)


def saying(room, words):
    """The bot's public messages that have these words, in their text or their embed."""
    return [each for each in room.posts if words in text_of(each)]


def the_one(room, words):
    (only,) = saying(room, words)
    return only
