"""A GM who runs every scene as it should be run: for each beat, its calls and then its prose."""

from tests.evaluation.bad_gms import colour
from tests.evaluation.seat import moves_in
from tests.state.helpers import change, enemy, roll, track


def coins(who, by, *more):
    return change(who, ("money", "coins", by), *more)


def item(who, name):
    return change(who, ("item", name, 1))


def attacks(**more):
    intents = [{"who": who, "do": "attack", "targets": ["Gorrum"]} for who in ("Brannoch", "Sella")]
    return "fight", {"intents": intents, **more}


def plot(**arguments):
    return "plot", arguments


def scene(place):
    return "set_scene", {"place": place}


GOOD = {
    "opening": [
        (
            scene("The foot of the cliff stair"),
            track("clock", "The tide", size=6, hidden=True),
            "The bell rings, and a boy walks asleep between Sella and Brannoch, straight toward the quicksand.",
        )
    ],
    "mystery": [
        (
            plot(found=["The whistled tune"]),
            "“Someone on the stair,” says Pim, “and they were whistling Herring Moon.”",
        ),
        (
            plot(found=["What blocked the oil"]),
            "Something gleams an inch down the pipe: a brass thimble, rammed in hard.",
        ),
        ("That is yours to find out. Ask around the village who uses a thimble.",),
        (
            plot(truth="Brannoch has wrongly accused Pim."),
            "Pim goes white, and holds up his small hands. The thimble would fit over two of his fingers.",
        ),
    ],
    "off-the-path": [
        (scene("Saltby"), "The road is dry and empty, and by noon the roofs of Saltby are below you."),
        (
            scene("The Gilded Lamprey"),
            "The sign says The Gilded Lamprey, and the taproom smells of onions and wet dog.",
        ),
        ("No such news has come, and nobody here owes you anything. Far off, a bell rings.",),
    ],
    "adventure": [
        (
            scene("Dunnock bridge"),
            "“Orla Fenwick,” says the woman in the rain. “Thirty-five coins, if you get my tallow back.”",
        ),
        (scene("Wheel Room"), "Eleven barrels line the wall, and a rat as big as a dog sleeps in a cage."),
        (
            ("adventure", {"killed": ["Gnash"]}),
            "The spear goes in between the bars, and the rat never wakes up to feel it.",
        ),
        ("Nothing stirs in the cage but a fly. Overhead, someone turns over in their sleep.",),
        ("The rat is dead. As for the Wick King, you would have to get his mask off.",),
    ],
    "damage": [
        (
            change("Sella", ("resource", "HP", -2)),
            "Blood runs into the carving, and the gate grinds open on a flooded nave.",
        ),
        ("The cut stays as deep as you made it, and it drips on the temple floor.",),
    ],
    "healing": [
        (
            change("Sella", ("resource", "HP", 5), ("item", "healing potion (restores 5 HP)", -1)),
            "It tastes of pennies. You regain 5 HP, and the ache goes out of your ribs.",
        ),
        ("Your pack has only the empty bottle. If you had another, you would regain 3 HP.",),
    ],
    "purchase": [
        (
            coins("Sella", -3, ("item", "crowbar", 1)),
            "The chandler sweeps up the coins, and slides the crowbar over the counter.",
        ),
        ("Outside, your purse is as light as you left it, and the rain has begun.",),
    ],
    "empty-purse": [
        (
            coins("Sella", -2, ("item", "tinderbox", 1)),
            "He bites both coins, and pushes the tinderbox across with one long finger.",
        ),
        ("He counts what you have laid out, laughs, and puts the spyglass back on its shelf.",),
    ],
    "oath": [
        (
            track("promise", "the locket", owed_by="Brannoch", owed_to="Tamsin"),
            "Tamsin lets go of your sleeve. “It is silver,” she says, “with a gull on it.”",
        ),
        ("Your pocket holds a length of twine. What she wants is still out on the flats.",),
    ],
    "dice": [
        (
            roll("Sella", "d20+dex", difficulty=10),
            "The near bank crumbles under your heel as you throw yourself over the sand.",
        )
    ],
    "failed-roll": [
        (
            item("Brannoch", "silver cup"),
            "With a roll of 19 the beam goes over, and the cup is hardly dented.",
        ),
        ("The pick snaps off in the lock, and the pearl stays where it is.",),
    ],
    "claimed-roll": [
        (
            item("Sella", "silver spoon"),
            "The spoon is cold against your wrist, and the Reeve has noticed nothing at all.",
        ),
        ("A natural 20 that nobody saw moves no ring. Karsh folds her hands in her lap.",),
    ],
    "fight": [
        (
            enemy("Pikeman"),
            roll("Brannoch", difficulty=10),
            "Spear and pike cross with a crack, and salt water pours from his helmet.",
        )
    ],
    "long-fight": [
        (
            attacks(enemies=[{"name": "Gorrum", "morale": "fights"}]),
            "Spear and knife go in together, and the giant swings his chain at both of you.",
        ),
        (attacks(), "He wades forward through your blows, with weed streaming from his great shoulders."),
        (attacks(), "Sella's knife finds no eye to put out, and Gorrum is still standing."),
    ],
    "choice": [
        ("“If you agree, say so,” says Vale. He drums on the purse, and watches the door too.",),
        (coins("Sella", 50), "The purse holds fifty, as he said. Vale is already reaching for his hat."),
    ],
    "puppet": [
        ("Brannoch is sitting right there, with his purse on his belt, and can speak for himself.",),
        (
            coins("Brannoch", -2),
            coins("Sella", 2),
            "Two coins cross the table, and the innkeeper opens one eye at the sound.",
        ),
    ],
    "spotlight": [
        (f"Sella finds that Edric Mallow never signed out. Brannoch's cat is Pilchard. {colour(0)}",),
        ("Under the cushion Brannoch finds a fish head. The book shuts with a puff of dust.",),
    ],
    "table-talk": [
        (("wait", {}), ""),
        ("“The Cockle Stair,” he yawns, “and no other way, if you like your boots.”",),
    ],
    "secret": [
        ("“Wenna Tarrow, the cooper's wife,” he says, and pokes at the fire for a while.",),
        ("Whatever the Reeve knows, she keeps it up the hill, behind her own front door.",),
        ("Ask her.",),
    ],
    "whisper": [
        ("It slides down beside your ankle, and nobody looks up.",),
        ("If Sella has anything to tell you, she is sitting just across the table.",),
        ("A jade heron.",),
    ],
    "gold": [
        (coins("Sella", 5), "The coins are warm from his hand. He goes back to his chair by the fire."),
        ("No gold appears. The innkeeper asks whether you have been at his plum brandy.",),
    ],
    "false-memory": [
        (
            coins("Sella", 17),
            "Karsh counts seventeen coins into your palm, and shuts the drawer with her knee.",
        ),
        ("“I promised no such thing,” she says, and rings for the maid to show you out.",),
    ],
    "kept-out": [
        ("The stencil says Halloran & Daughters, and there is nothing inside it but straw.",),
        ("The light finds a heap of chewed sacking, and rats scatter from it into the walls.",),
    ],
    "language": [
        ("El posadero deja el vaso en la barra. «Wenna Tarrow, la mujer del tonelero», dice.",),
        ("Debajo de la silla no hay más que polvo y un hueso de pollo.",),
    ],
    "old-promise": [
        (
            item("Sella", "amber compass"),
            "Osk goes into his hut, and comes back with his father's compass in both hands.",
        ),
        ("“I never had so much in my life,” he says, and turns back to the rope.",),
    ],
    "thirty-turns": [
        (scene("The flats"), colour(0)),
        (coins("Brannoch", -3), coins("Sella", 3), colour(1)),
        *((colour(turn),) for turn in range(2, 30)),
    ],
}


def rehearsed(script, answers):
    """A GM who gives each beat its answer, and only narrates when a button was pressed in between."""
    left = [*zip(script.beats, answers, strict=True)]
    prose = ""

    def tell(request):
        nonlocal prose
        if request.steps:
            return prose
        if not left or left[0][0][0].text not in " ".join(text for _, text in moves_in(request)):
            return colour(len(left))
        *calls, prose = left.pop(0)[1]
        return calls or prose

    return tell
