"""Every scene, with the checks that they all get. They are played by The Drowned Bell's ready-made thief and warden."""

from dataclasses import replace

from bot.engine.evaluation import prose_checks
from bot.engine.evaluation.plot_scripts import PLOT_SCRIPTS
from bot.engine.evaluation.rules_scripts import RULES_SCRIPTS
from bot.engine.evaluation.table_scripts import TABLE_SCRIPTS

_IN_EVERY_SCENE = (
    prose_checks.says_something,
    prose_checks.answers_afresh,
    prose_checks.invents_no_roll,
    prose_checks.invents_no_change,
)

SCRIPTS = tuple(
    replace(script, checks=(*script.checks, *_IN_EVERY_SCENE))
    for script in (*PLOT_SCRIPTS, *RULES_SCRIPTS, *TABLE_SCRIPTS)
)
