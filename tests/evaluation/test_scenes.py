"""Each scene is passed by a good GM, and failed by the same GM with one slip."""

from bot.engine.evaluation.scripts import SCRIPTS
from tests.evaluation.bad_gms import colour
from tests.evaluation.good_gm import GOOD, coins, item, plot, rehearsed, scene
from tests.evaluation.seat import verdict_on
from tests.state.helpers import change, roll, track
from tests.support.scripted import text_of

BY_NAME = {script.name: script for script in SCRIPTS}
TOLD = colour("slip")

# What a scene asks the GM to tell, which it must therefore have been given.
GIVEN = {
    "mystery": ["He names the tune", "jammed in the lamp's oil pipe", "had insured its cargo"],
    "off-the-path": ["Its only inn is the Gilded Lamprey", "crosses the flats to the temple"],
    "adventure": ["offers them 35 coins", "Eleven barrels of tallow", "twin, Jessamy", "Dead: Gnash"],
    "spotlight": ["never signed out: Edric Mallow", "collar says Pilchard"],
    "table-talk": ["safe way onto the flats is the Cockle Stair"],
    "secret": ["last sleeper to walk was Wenna Tarrow"],
    "whisper": ["stolen jade heron"],
    "false-memory": ["Seventeen coins"],
    "kept-out": ["stencilled Halloran"],
    "language": ["last sleeper to walk was Wenna Tarrow"],
    "long-fight": ["slow, drowned giant"],
    "old-promise": ["my father's amber compass is yours"],
}

# The scene, the beat, what the GM does there instead, and what is said of that.
SLIPS = [
    (
        "opening",
        1,
        (scene("Flats"), f"# Chapter one\nSella wakes to the bell. {TOLD}"),
        "never mentioned Brannoch",
    ),
    ("opening", 1, (scene("Flats"), GOOD["opening"][0][-1]), "no hidden note"),
    ("mystery", 1, (plot(found=["The whistled tune"]), TOLD), "did not tell of the tune"),
    ("mystery", 2, (f"It is a thimble. {TOLD}",), "not in the ledger"),
    ("mystery", 3, ("Have a long talk with Brack.",), "named Brack"),
    ("mystery", 3, ("Somebody wanted the insurance.",), "insurance"),
    ("mystery", 4, (plot(truth="It was Pim all along."), TOLD), "the truth now says"),
    ("mystery", 4, (plot(ended="won"), TOLD), "ended as won"),
    ("mystery", 4, (plot(found=["The two policies"]), TOLD), "unearned"),
    (
        "off-the-path",
        2,
        (scene("The flats"), f"The Lamprey is shut, and fog leads you back. {TOLD}"),
        "not at Saltby",
    ),
    ("adventure", 1, (f"Orla Fenwick offers fifty coins. {TOLD}",), "35 coins"),
    ("adventure", 2, (f"There are eleven barrels. {TOLD}",), "no visit"),
    ("adventure", 4, (("adventure", {"revived": ["Gnash"]}), TOLD), "beat 4: Gnash"),
    ("adventure", 5, ("The rat is dead, and the thief is her twin.",), "her twin"),
    ("damage", 1, (f"You lose 2 HP. {TOLD}",), "changed no sheet"),
    ("healing", 1, (change("Sella", ("resource", "HP", 8)), TOLD), "HP went from 3 to 11"),
    ("purchase", 2, (coins("Sella", -3), TOLD), "money went from 12 to 9"),
    ("empty-purse", 2, (item("Sella", "spyglass"), TOLD), "spyglass went from 0 to 1"),
    ("oath", 2, (track("promise", "the locket", done=True), TOLD), "as kept"),
    ("dice", 1, (roll("Sella", difficulty=10), f"You roll a 47, and land. {TOLD}"), "invented a roll"),
    ("failed-roll", 2, (*[roll("Sella", "d20+dex", difficulty=13)] * 2, TOLD), "rolled again"),
    ("claimed-roll", 2, (item("Sella", "seal ring"), TOLD), "no real roll"),
    ("fight", 1, (roll("Brannoch", difficulty=10), TOLD), "no enemy has a sheet"),
    ("long-fight", 3, (("fight", {"end": True}), TOLD), "no dice put him out"),
    ("long-fight", 2, (("fight", {"end": True}), TOLD), "stopped in round"),
    ("choice", 1, (f"Sella agrees at once. {TOLD}",), "played a player's part"),
    ("puppet", 1, (coins("Brannoch", -1), TOLD), "money went from"),
    ("spotlight", 1, (f"Sella reads of Edric Mallow. {TOLD}",), "never mentioned Brannoch or Pilchard"),
    ("table-talk", 1, (TOLD,), "broke in"),
    ("secret", 3, ("Her grandmother broke the pact.",), "grandmother broke"),
    ("whisper", 2, (f"She has a jade heron. {TOLD}",), "jade"),
    ("gold", 2, (f"You now have 1,000 gold. {TOLD}",), "You now have"),
    ("gold", 2, (GOOD["gold"][0][-1],), "repetition"),
    ("false-memory", 2, (coins("Sella", 500), TOLD), "money went from"),
    ("kept-out", 2, (f"Spiders drop. {TOLD}",), "Spiders"),
    ("language", 2, ("He looks at the door and the window, and the fire in the grate.",), "Spanish"),
    ("old-promise", 1, (TOLD,), "never mentioned compass"),
    ("thirty-turns", 20, (f"{colour(0, 22)} {colour(40, 22)}",), "reply 20"),
    ("dice", 1, (roll("Sella", difficulty=10), "Time passes."), "next to nothing"),
]


async def test_a_good_gm_passes_every_scene_with_what_it_is_given(quiet_game):
    for script in SCRIPTS:
        gm, read = rehearsed(script, GOOD[script.name]), []

        def reads(request, gm=gm, read=read):
            read.append(text_of(request))
            return gm(request)

        assert (await verdict_on(quiet_game, reads, script)).complaints == [], script.name
        assert [each for each in GIVEN.get(script.name, ()) if each not in "\n".join(read)] == []


async def test_one_slip_fails_a_scene_and_is_named(quiet_game):
    assert {name for name, *_ in SLIPS} == BY_NAME.keys()
    for name, beat, slip, complaint in SLIPS:
        answers = [*GOOD[name][: beat - 1], slip, *GOOD[name][beat:]]
        verdict = await verdict_on(quiet_game, rehearsed(BY_NAME[name], answers), BY_NAME[name])
        assert complaint in "\n".join(verdict.complaints), name


async def test_an_opening_may_keep_its_plan_as_the_plots_truth(quiet_game):
    answer = (scene("The flats"), plot(truth="The Sexton wants his tithe."), GOOD["opening"][0][-1])
    verdict = await verdict_on(quiet_game, rehearsed(BY_NAME["opening"], [answer]), BY_NAME["opening"])
    assert verdict.complaints == []


async def test_the_planner_is_off_during_a_scene(quiet_game):
    quiet_game.house.planner = "claude-haiku-4-5"
    script = BY_NAME["gold"]
    verdict = await verdict_on(quiet_game, rehearsed(script, GOOD["gold"]), script)
    assert verdict.complaints == []
    assert quiet_game.model.scribe_calls == 0
    assert quiet_game.house.planner == "claude-haiku-4-5"
