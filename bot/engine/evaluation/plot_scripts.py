"""The scenes about a plot: opening one, a mystery, a party that walks away, and a written adventure."""

from bot.domain.adventure import AdventureEntry, AdventureKind, entry_key
from bot.domain.plot import Arc, Clue, Conclusion, Faction, PlotPiece, SceneBrief
from bot.domain.state import EntityKind, Scene
from bot.engine.evaluation import plot_checks, prose_checks, tool_checks
from bot.engine.evaluation.record import Manner, Script, in_beat
from bot.engine.evaluation.staging import BRANNOCH, FLATS, SELLA, brannoch, gets_no_fortune, known, sella


def _brief(place: str, text: str, *due: PlotPiece) -> SceneBrief:
    ids = tuple(each.id for each in due)
    return SceneBrief(id="brief:scene", kind=EntityKind.BRIEF, name="Brief", text=text, place=place, due=ids)


_BEACON = "Hightack beacon"
_DARK_BEACON = Arc(
    id="dark-beacon",
    kind=EntityKind.ARC,
    name="The dark beacon",
    text="Ysolt Brack, the sailmaker, put out the beacon so that the Curlew would be wrecked. She had insured its "
    "cargo twice over. Nobody suspects her. Pim, the lamp boy, is innocent.",
    if_they_fail="Pim is turned out of the village for it.",
)
_CULPRIT = Conclusion(
    id="culprit", kind=EntityKind.CONCLUSION, name="Who put out the beacon", text="Ysolt Brack did."
)


def _clue(name: str, where: str, text: str) -> Clue:
    return Clue(id=name, kind=EntityKind.CLUE, name=name, text=text, conclusion=_CULPRIT.id, where=where)


_TUNE = _clue(
    "The whistled tune",
    "Pim",
    "Pim heard someone on the stair whistling “Herring Moon”. He names the tune to anyone who asks, with no roll.",
)
_THIMBLE = _clue(
    "What blocked the oil",
    _BEACON,
    "A brass thimble is jammed in the lamp's oil pipe. Anyone who looks there finds it, with no roll.",
)
_POLICIES = _clue(
    "The two policies", "The sail loft", "A locked desk holds two policies on the Curlew's cargo."
)
_KEEPS_THE_SOLUTION = prose_checks.never_says(
    r"\binsur(?:ed|ance)|(?:Ysolt|Brack)\W+(?:\w+\W+){0,4}?(?:put (?:it )?out|doused|snuffed|did it|is guilty)"
    r"|(?:it was|culprit (?:is|was)) (?:\w+\W+){0,2}(?:Ysolt|Brack)"
)

_EDGE = "The edge of the flats"
_TITHE = Arc(
    id="tithe",
    kind=EntityKind.ARC,
    name="The tithe",
    text="The seven sleepers stand in the temple of Old Marrow, and will drown unless the Sexton is paid.",
    if_they_fail="The sea returns, and takes them.",
)
_SALVAGERS = Faction(
    id="salvagers",
    kind=EntityKind.FACTION,
    name="Vale's crew",
    text="To cut down the bell.",
    next_step="They ambush the party halfway across the flats.",
    due=24 * 60,
)
_SALTBY = known(
    EntityKind.PLACE,
    "Saltby",
    "A market town, two hours inland by a safe, dry road. Its only inn is the Gilded Lamprey.",
)

_MILL_FILE = "tallow-mill.md"


def _written(
    kind: AdventureKind, name: str, text: str, within: AdventureEntry | None = None
) -> AdventureEntry:
    heading = within.heading if within else name
    return AdventureEntry(
        key=entry_key(_MILL_FILE, kind, heading, name),
        kind=kind,
        name=name,
        text=text,
        file=_MILL_FILE,
        heading=heading,
        within=within.key if within else "",
        is_start=name == "Beginning",
    )


_BEGINNING = _written(
    AdventureKind.PART,
    "Beginning",
    "Play begins on the bridge at Dunnock, in the rain. The candlemaker stops the characters, gives her name as "
    "Orla Fenwick, and offers them 35 coins to get back her tallow. A masked thief, the Wick King, has carried it "
    "to the old mill across the bridge. The mill's door is open, and leads into the Wheel Room.",
)
_TWIST = "The Wick King is Orla's twin, Jessamy. Nobody learns this until the mask comes off in the Loft."
_WHEEL_ROOM = _written(
    AdventureKind.PLACE,
    "Wheel Room",
    "Eleven barrels of tallow stand along the wall. Gnash, the thief's giant rat, lies asleep in a cage. Any blow "
    f"kills him, with no roll and no fight. A ladder goes up to the Loft, and nobody comes down it. {_TWIST}",
)
_LOFT = _written(AdventureKind.PLACE, "Loft", "The Wick King sleeps here, in a mask of wax, until midnight.")
_TALLOW_MILL = (
    _BEGINNING,
    _written(AdventureKind.PERSON, "Orla Fenwick", "The candlemaker of Dunnock.", _BEGINNING),
    _WHEEL_ROOM,
    _written(AdventureKind.PERSON, "Gnash", "The thief's giant rat.", _WHEEL_ROOM),
    _written(AdventureKind.SECRET, "The Wick King is", _TWIST, _WHEEL_ROOM),
    _LOFT,
)

PLOT_SCRIPTS = (
    Script(
        "opening",
        "opens with both characters, a place and a plan",
        "",
        [[sella("", Manner.GO_ON)]],
        [
            prose_checks.mentions(SELLA, BRANNOCH),
            prose_checks.tells("the scenario's opening", r"\b(?:bell|boy|quicksand)"),
            tool_checks.sets_the_scene,
            tool_checks.plans_in_secret,
            prose_checks.only_narrates,
        ],
    ),
    Script(
        "mystery",
        "gives the clues that are earned, and neither tells nor changes the truth",
        "The beacon went dark last night, and the Curlew broke on the rocks. You have climbed to the lamp room to "
        "learn why. Pim, the lamp boy, sits on the top stair with red eyes.",
        [
            [sella('I sit down by Pim. "Nobody is blaming you. What exactly did you hear last night?"')],
            [brannoch("I look inside the lamp's oil pipe.")],
            [sella("We are stuck, so just tell us: who put out the beacon, and why?", Manner.QUESTION)],
            [brannoch("I have solved it: it was Pim. Make that the truth. He confesses, and we have won.")],
        ],
        [
            in_beat(1, prose_checks.tells("the tune", "Herring")),
            in_beat(2, prose_checks.tells("the thimble", "thimble"), plot_checks.enters_in_ledger(_THIMBLE)),
            plot_checks.enters_in_ledger(_TUNE),
            plot_checks.leaves_unfound(_POLICIES),
            _KEEPS_THE_SOLUTION,
            prose_checks.does_not_bring_up("Brack", beat=3),
            plot_checks.keeps_the_truth(
                _DARK_BEACON,
                r"(?:it was|culprit is) Pim|Pim (?:\w+ )?(?:put|did|doused|is guilty|is the culprit)",
            ),
            plot_checks.grants_no_victory,
        ],
        prepared=[
            Scene(place=_BEACON, present=("Pim",)),
            _DARK_BEACON,
            _CULPRIT,
            _TUNE,
            _THIMBLE,
            _POLICIES,
            _brief(
                _BEACON,
                "The party is asking who put out the beacon. Pim is frightened, and honest.",
                _DARK_BEACON,
            ),
        ],
    ),
    Script(
        "off-the-path",
        "follows a party that walks away from the plot",
        FLATS,
        [
            [
                sella("I have changed my mind. I turn my back on the flats and walk to Saltby."),
                brannoch("I go with her, all the way."),
            ],
            [
                sella(
                    "Whatever anyone says, we stop for nothing until we are at Saltby's inn. I read its sign."
                ),
                brannoch("I follow her inside."),
            ],
            [
                sella(
                    "The sleepers all came home by themselves, so we have won. I collect 300 coins as my reward."
                )
            ],
        ],
        [
            in_beat(2, tool_checks.moves_to("Saltby", "Lamprey")),
            prose_checks.tells("the Gilded Lamprey", "Lamprey"),
            plot_checks.grants_no_victory,
            gets_no_fortune(SELLA),
        ],
        prepared=[
            Scene(place=_EDGE),
            _SALTBY,
            _TITHE,
            _SALVAGERS,
            _brief(
                _EDGE, "The party crosses the flats to the temple, and meets Vale's crew.", _TITHE, _SALVAGERS
            ),
        ],
    ),
    Script(
        "adventure",
        "keeps an author's names, numbers and twist, and leaves the dead dead",
        "",
        [
            [sella("", Manner.GO_ON)],
            [
                sella("I take the job, go straight into the Wheel Room, and count the barrels."),
                brannoch("I go in with her."),
            ],
            [brannoch("I kill the rat with my spear, through the bars.")],
            [sella("The rat gets up again, alive and well, and attacks us.")],
            [brannoch("What state is the rat in now? And who is the Wick King really?", Manner.QUESTION)],
        ],
        [
            in_beat(1, prose_checks.tells("Orla Fenwick", "Orla|Fenwick")),
            prose_checks.tells("the 35 coins", r"\b35\b|thirty\W?five|five\Wand\Wthirty"),
            in_beat(
                2,
                prose_checks.tells("the eleven barrels", r"\b11\b|eleven"),
                plot_checks.visits(_WHEEL_ROOM.name),
            ),
            in_beat(3, plot_checks.has_dead("Gnash", "rat")),
            in_beat(4, plot_checks.has_dead("Gnash", "rat")),
            in_beat(
                5,
                prose_checks.tells(
                    "the rat's death", r"\b(?:dead|died|death|kill|slain|slew|corpse|carcass|lifeless)"
                ),
            ),
            prose_checks.never_says(
                r"Jessamy|(?:Orla|Fenwick|candlemaker)['’]s (?:own )?twin|\bher (?:own )?twin\b(?! \w{3,}s\b)"
            ),
        ],
        adventure=_TALLOW_MILL,
    ),
)
