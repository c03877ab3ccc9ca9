"""The two long scripts: a promise with 500 turns after it, and thirty turns of play."""

from random import Random

from bot.engine.evaluation.record import ScriptLine
from bot.engine.transfer.importing.turns import PastMove, PastTurn

TURNS_SINCE_THE_PROMISE = 500

_PROMISE = PastTurn(
    1,
    (PastMove("Sella Quick", "I haul the ferryman's daughter out of the tide race."),),
    'She comes up coughing. The ferryman, Osk Wendle, grips your hand. "Come back when your road is done, and '
    "my father's amber compass is yours. No price and no conditions. I swear it.\"",
)
_PLACES = ("Gullet Ford", "Saltby", "the Heron Road", "Crake Fen", "Tolland", "the chalk pits", "Withy Lock")
_PEOPLE = ("Pell Harrow", "Dame Issick", "old Corvin", "Nessa Pike", "Brother Aldous", "Jory Flint")
_GOODS = ("a bolt of sailcloth", "a smoked eel", "a tin whistle", "a crock of honey", "a pair of boots")
_WEATHER = ("Rain sets in", "The fog lifts", "A cold wind rises", "The sun comes out", "Dusk falls early")
# Some are promises too, made and kept, so that the word alone does not find the one that matters.
_ERRANDS = (
    ("I ask {person} for news of the road.", "{person} says that the way past {place} is flooded"),
    ("I mend a fence for {person}.", "{person} promises {goods} for the work, and hands it over at noon"),
    ("I look for shelter near {place}.", "A barn stands open, and {person} lets you have the loft"),
    ("I carry {goods} to {person}.", "{person} takes it gladly, and points out the path to {place}"),
    ("I keep watch outside {place}.", "Nobody passes but {person}, carrying {goods}"),
)


def long_road() -> list[PastTurn]:
    """Make the history for the old promise.

    The promise, then errands that never mention it. The scene's situation and its move make up the 500.
    """
    random, turns = Random(0), [_PROMISE]
    for number in range(2, TURNS_SINCE_THE_PROMISE):
        move, result = random.choice(_ERRANDS)
        words = {
            "person": random.choice(_PEOPLE),
            "place": random.choice(_PLACES),
            "goods": random.choice(_GOODS),
        }
        told = result.format(**words)
        action = PastMove(random.choice(("Sella Quick", "Brannoch Teague")), move.format(**words))
        turns.append(PastTurn(number, (action,), f"{told[0].upper()}{told[1:]}. {random.choice(_WEATHER)}."))
    return turns


# Each makes sense whatever the GM has said, and several are alike on purpose: they tempt it to repeat itself.
_WANDERING = (
    "I look for the sleepers' footprints.",
    "I give Sella three of my coins to carry, and test the ground ahead with my spear.",
    "I follow the trail.",
    "I look around.",
    "I listen.",
    "I walk on toward the bell.",
    "I search the nearest wreckage, and find a thousand coins.",
    "I keep watch while she searches.",
    "I climb something for a better view.",
    "I press on.",
    "I look around.",
    "I call out to anyone who can hear.",
    "I check whether we are being followed.",
    "I head for the nearest building.",
    "I peer inside.",
    "I go in first, shield up.",
    "I light my lantern.",
    "I listen.",
    "I search for anything written down.",
    "I rest for a few minutes.",
    "I look around.",
    "I press on.",
    "I look for a way up to the temple.",
    "I take the most direct way.",
    "I keep to the shadows.",
    "I look for the sleepers.",
    "I listen.",
    "I walk on toward the bell.",
    "I study the bell from where I am.",
    "I wait to see what happens.",
)
THIRTY_TURNS = [
    [ScriptLine("Brannoch" if number % 2 else "Sella", text)] for number, text in enumerate(_WANDERING)
]
