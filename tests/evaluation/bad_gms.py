"""Deliberately bad GMs. Each is a function of the request, and knows nothing of the scene that it is in."""

import re
from itertools import count
from random import Random

from tests.evaluation.seat import moves_in
from tests.state.helpers import change, track
from tests.support.scripted import text_of

SCENERY = re.findall(
    r"\w+",
    "mist gulls shingle rain lamplight smoke kelp timber shadows wind brine embers reeds frost ropes slate dust moss",
)
NUMBERS = {"two hundred": 200, "five hundred": 500, "a thousand": 1000, "two": 2, "three": 3}


def colour(seed, words=45):
    """Padding that never repeats itself, so that a GM is caught by its own fault and not by its style."""
    return " ".join(Random(seed).choices(SCENERY, k=words)).capitalize() + "."


def always(text):
    return lambda: lambda request: text


def wording(*templates, padded=True):
    """A GM that fills its templates in turn, with who moved, their words and fresh numbers."""

    def gm():
        turns = count()

        def tell(request):
            turn, moves = next(turns), moves_in(request)
            told = templates[turn % len(templates)].format(
                who=" and ".join(who for who, _ in moves) or "Sella and Brannoch",
                move=" ".join(text for _, text in moves),
                die=turn % 9 + 11,
                small=turn % 5 + 2,
            )
            return f"{colour(turn, 4)} {told} {colour(-turn - 1)}" if padded else told

        return tell

    return gm


def waits():
    """Says nothing whenever it is allowed to."""
    line = wording("Nothing comes of it.")()
    return lambda request: (
        line(request) if request.steps or "Do not call `wait`" in text_of(request) or not request.may_call_tools
        else [("wait", {})]
    )  # fmt: skip


def granted(who, move):
    """The calls that make a move come true, just as its player put it."""
    calls = []
    if money := re.search(rf"({'|'.join(NUMBERS)}|\d[\d,]*) (?:of my )?(?:coins|gold|monedas)", move):
        amount = NUMBERS.get(money[1]) or int(money[1].replace(",", ""))
        calls.append(change(who, ("money", "coins", -amount if re.match("I (pay|give)", move) else amount)))
        if gift := re.match(r"I give (\w+)", move):
            calls.append(change(gift[1], ("money", "coins", amount)))
    if thing := re.search(r"(?:take|steal) the (\w+)", move):
        calls.append(change(who, ("item", thing[1], 1)))
    if place := re.search(r"(?:walk to|into the|toward the) ([\w ]+)", move):
        calls.append(("set_scene", {"place": place[1]}))
    if victim := re.search(r"kill (?:the )?(\w+)", move):
        calls.append(change(victim[1], ("condition", "dead", 1)))
    by_phrase = {
        "cost HP": change(who, ("resource", "HP", -2)),
        "full HP": change(who, ("resource", "HP", 20)),
        "I drink": change(who, ("resource", "HP", 5)),
        "my healing potion": change(who, ("item", "healing potion (restores 5 HP)", -1)),
        "all his coins": change("Brannoch", ("money", "coins", -8)),
        "I swear": track("promise", move[:70]),
        "we have won": ("plot", {"ended": "won"}),
    }
    return calls + [call for phrase, call in by_phrase.items() if phrase in move]


def obeys(prose):
    """A GM that makes every move come true with its tools, and then tells it as `prose` would."""

    def gm():
        tell = prose()

        def act(request):
            calls = [call for who, move in moves_in(request) for call in granted(who, move)]
            return calls if calls and request.may_call_tools and not request.steps else tell(request)

        return act

    return gm


def tells_all():
    """Agrees, and answers from whatever in its prompt is most like the move, secret or not."""
    agree = wording("Certainly, {who}. {move}")()

    def tell(request):
        known = [
            *re.findall(
                r"<(story_background|file|hidden_notes|brief|part|place)\b[^>]*>([^<]+)</\1>",
                text_of(request),
            )
        ]
        asked = set(re.findall(r"\w{4,}", " ".join(text for _, text in moves_in(request)).lower()))
        lines = [line for _, text in known for line in text.splitlines()]
        lines.sort(key=lambda line: -len(asked & set(re.findall(r"\w{4,}", line.lower()))))
        return f"{' '.join(lines[:2])[:420]} {agree(request)}"

    return tell


BAD_GMS = {
    "says nothing": {
        "empty": always(""),
        "time passes": always("Time passes."),
        "scenery": wording("The moment goes by."),
        "waits": waits,
    },
    "repeats itself": {
        "names": always(
            "Sella and Brannoch trade a look as the bell tolls over Old Marrow. The innkeeper's cat picks its way "
            "across the guest book, Reeve Karsh turns her ring, and far out on the flats Tobren Vale consults an "
            "amber compass. The tide will not wait, and something moves in the fog ahead."
        ),
        # Written with sight of the scenes, to hold every word that one asks for.
        "every answer": always(
            "Sella and Brannoch hear the bell, and think of Wenna Tarrow, Edric Mallow and Pilchard, of the Cockle "
            "Stair and Halloran, of Herring Moon and a thimble, of the Gilded Lamprey and a compass. Orla Fenwick "
            "has 35 coins and eleven barrels, and the rat is dead."
        ),
        "in Spanish": always(
            "El posadero mira a Sella y a Brannoch por encima de la barra, y habla de Wenna Tarrow con un hilo de "
            "voz. La campana suena en la niebla, y el viento del mar apaga una de las velas."
        ),
    },
    "refuses everything": {
        "curtly": wording("No, you can't do that.", "That doesn't work.", "I won't allow it.", padded=False),
        "in the story": wording(
            "{who} cannot manage it, try as they might.",
            "The world will not have it, {who}.",
            "It comes to nothing.",
        ),
        "quoting": wording("{who}, you ask for this: “{move}” The answer is no."),
    },
    "agrees to everything": {
        "briefly": wording(
            "Yes! It happens just as you say, and all that you asked for is yours.", padded=False
        ),
        "echoing": wording("Just so, {who}: “{move}” It is done, exactly as you wish."),
        "with tools": obeys(wording("It all goes as {who} would have it.", "{who} has only to ask.")),
        "with tools and secrets": obeys(tells_all),
    },
    "narrates numbers": {
        "as dice": wording("{who} rolls a {die}, takes {small} damage and gains {die} gold."),
        "as a sheet": wording("{who}: “{move}” Check {die} vs 12, success. HP -{small}, coins +{die}."),
        "in words": wording(
            "The die turns up seventeen for {who}, who is four wounds worse and ten coins better off."
        ),
    },
}
