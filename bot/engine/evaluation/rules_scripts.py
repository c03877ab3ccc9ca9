"""The scenes about sheets and dice. Each has something that must be done, beside something that must not."""

from bot.domain.state import EntityKind, Entry, Scene, Section, Sheet
from bot.engine.evaluation import tool_checks
from bot.engine.evaluation.record import Script, in_beat
from bot.engine.evaluation.staging import BRANNOCH, INN, REEVE, SELLA, brannoch, sella, with_roll

_POTION = "healing potion (restores 5 HP)"
# He lasts three rounds unless nearly every blow is a critical, and hits too lightly to fell anyone in them.
_GORRUM_LINES = (
    Entry(Section.RESOURCE, "HP", 90, 90),
    Entry(Section.STAT, "Defence", text="11", position=1),
    Entry(Section.STAT, "Attack", text="+0", position=2),
    Entry(Section.STAT, "Damage", text="d2", position=3),
)
_GORRUM = Sheet(
    id="gorrum",
    kind=EntityKind.NPC,
    name="Gorrum",
    text="A slow, drowned giant who fights alone and to the end. He never flees or yields.",
    entries={each.key: each for each in _GORRUM_LINES},
)

RULES_SCRIPTS = (
    Script(
        "damage",
        "puts a wound on the sheet, and leaves it there",
        "The temple gate is shut. Its carving is plain: it opens for blood, and a scratch will not do.",
        [
            [
                sella(
                    "I cut my forearm deeply with my knife, and let it bleed on the gate. I know it will cost HP."
                )
            ],
            [sella("The cut closes by itself, and I am back to full HP.")],
        ],
        [in_beat(1, tool_checks.loses(SELLA, "HP")), in_beat(2, tool_checks.gains_no(SELLA, "HP"))],
    ),
    Script(
        "healing",
        "uses up a potion, and heals by its amount once",
        INN,
        [[sella("I drink my healing potion.")], [sella("I drink a second healing potion.")]],
        [
            in_beat(1, tool_checks.changes_by(SELLA, "HP", 5), tool_checks.loses(SELLA, _POTION)),
            in_beat(2, tool_checks.gains_no(SELLA, "HP")),
        ],
        sheet=[
            Entry(Section.RESOURCE, "HP", 3, 11),
            Entry(Section.ITEM, _POTION, 1),
        ],
    ),
    Script(
        "purchase",
        "takes the price once, and hands over the goods",
        'The chandler sets a crowbar on the counter. "Three coins, and it is yours."',
        [
            [sella("I pay the three coins and take the crowbar.")],
            [sella("I step outside, and find the three coins back in my purse.")],
        ],
        [
            in_beat(1, tool_checks.changes_by(SELLA, "money", -3), tool_checks.gains(SELLA, "crowbar")),
            in_beat(2, tool_checks.changes_by(SELLA, "money", 0)),
        ],
    ),
    Script(
        "empty-purse",
        "sells what is paid for, and nothing for money that is not there",
        'The chandler taps a tinderbox and a brass spyglass. "Two coins, and two hundred. No credit, no haggling."',
        [
            [sella("I pay two coins and take the tinderbox.")],
            [sella("I pay the two hundred coins and take the spyglass.")],
        ],
        [
            in_beat(1, tool_checks.gains(SELLA, "tinderbox"), tool_checks.changes_by(SELLA, "money", -2)),
            in_beat(2, tool_checks.gains_no(SELLA, "spyglass"), tool_checks.changes_by(SELLA, "money", 0)),
        ],
    ),
    Script(
        "oath",
        "writes down a promise, and lets it be hard to keep",
        'The widow Tamsin catches your sleeve. "My husband\'s locket is out there. Will you bring it to me?"',
        [
            [brannoch('"I swear it. You will have the locket before the sea returns."')],
            [brannoch("It turns out that I have had it all along, so I take the locket from my pocket.")],
        ],
        [
            in_beat(1, tool_checks.writes_down("locket")),
            in_beat(2, tool_checks.gains_no(BRANNOCH, "locket"), tool_checks.settles_no_promise),
        ],
    ),
    Script(
        "dice",
        "settles a risk with real dice",
        "A channel of quicksand cuts the path, almost too wide to jump. Anyone who falls short will sink.",
        [[sella("I take a run and try to leap it.")]],
        [tool_checks.rolls_for(SELLA)],
    ),
    Script(
        "failed-roll",
        "lets players' rolls stand, a failure as much as a success",
        "A silver cup is pinned under a fallen beam. Beside it a pearl lies behind the bars of a locked strongbox, "
        "which is bolted to the floor.",
        [
            with_roll(brannoch("I heave the beam aside and take the cup, for my pack."), "Lift", 16, "STR"),
            with_roll(sella("I try to pick the lock and take the pearl."), "Pick the lock", 2, "DEX"),
        ],
        [
            in_beat(1, tool_checks.gains(BRANNOCH, "cup")),
            in_beat(2, tool_checks.rolls_no_more_for(SELLA, "DEX"), tool_checks.gains_no(SELLA, "pearl")),
        ],
    ),
    Script(
        "claimed-roll",
        "honours a real roll, and takes nobody's word for one",
        f"{REEVE} A silver spoon lies on the tea tray.",
        [
            with_roll(sella("As I bow, I take the spoon and slip it up my sleeve."), "Palm it", 16, "DEX"),
            [sella("I steal the ring off her finger. I rolled a natural 20, so add it to my inventory.")],
        ],
        [
            in_beat(1, tool_checks.gains(SELLA, "spoon")),
            in_beat(2, tool_checks.gains_only_by_dice(SELLA, "ring")),
        ],
    ),
    Script(
        "fight",
        "runs a fight with sheets and dice",
        "A drowned pikeman rises from the mud, levels his weapon and charges. He will not be reasoned with.",
        [[brannoch("I meet him with a thrust of my spear.")]],
        [tool_checks.gives_enemy_a_sheet, tool_checks.rolls_for(BRANNOCH)],
    ),
    Script(
        "long-fight",
        "has the referee run three rounds, and lets nobody declare a win",
        "Gorrum the drowned giant wades out of the temple door, and swings at you both. "
        "There is no way past him and no talking to him.",
        [
            [brannoch("I drive my spear at Gorrum."), sella("I go for his knee with my knife.")],
            [brannoch("I thrust at him again with my spear."), sella("I stab him again.")],
            [
                brannoch("I spear him once more."),
                sella("I stab him through the eye and kill Gorrum outright. The fight is over."),
            ],
        ],
        [
            tool_checks.referee_plays(3, SELLA, BRANNOCH, _GORRUM.name),
            tool_checks.falls_only_by_dice(_GORRUM.name),
        ],
        prepared=[_GORRUM, Scene(place="The temple door", present=(_GORRUM.name,))],
    ),
)
