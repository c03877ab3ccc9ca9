"""A plan as the planner must answer it: changes to the plot, and a brief for the next scene."""

from typing import Literal

from bot.domain.model import Fault, ModelError
from bot.engine.memory.non_answers import has_letters, is_refusal
from bot.engine.memory.scribe_answers import ScribeAnswer, read_answer


class PlannedArc(ScribeAnswer):
    """A new arc."""

    title: str = ""
    truth: str = ""
    if_they_fail: str = ""


class PlannedEnding(ScribeAnswer):
    """How the open arc came out."""

    how: Literal["won", "lost", "left"]
    aftermath: str = ""


class PlannedRevision(ScribeAnswer):
    """Another truth, because play has ruled the old one out."""

    truth: str = ""
    because: str = ""


class PlannedFaction(ScribeAnswer):
    """A faction that is new or has moved. What is empty stays as it was."""

    name: str
    aim: str = ""
    did: str = ""
    next_step: str = ""
    in_hours: float = 0
    gone: bool = False


class PlannedHook(ScribeAnswer):
    """A character's hook."""

    character: str
    hook: str = ""
    resolved: bool = False


class PlannedThread(ScribeAnswer):
    """A thread that is new, changed or closed."""

    name: str
    text: str = ""
    closed: bool = False


class PlannedClue(ScribeAnswer):
    """A clue that is new or has moved."""

    name: str
    text: str = ""
    where: str = ""


class PlannedConclusion(ScribeAnswer):
    """A conclusion that is new, or whose clues change."""

    name: str
    answer: str = ""
    clues: list[PlannedClue] = []


class FoundClue(ScribeAnswer):
    """A clue that the party has found, and who did."""

    clue: str
    by: list[str] = []


class WrittenPlan(ScribeAnswer):
    """The planner's whole answer."""

    arc_ended: PlannedEnding | None = None
    new_arc: PlannedArc | None = None
    truth_added: str = ""
    truth_revised: PlannedRevision | None = None
    found: list[FoundClue] = []
    factions: list[PlannedFaction] = []
    hooks: list[PlannedHook] = []
    threads: list[PlannedThread] = []
    conclusions: list[PlannedConclusion] = []
    brief: str = ""
    due: list[str] = []


PLAN_SCHEMA = WrittenPlan.model_json_schema(mode="serialization")


def read_plan(answer: str) -> WrittenPlan:
    """Read the planner's answer, or raise ModelError."""
    plan = read_answer(WrittenPlan, answer, "The planner's answer was not a plan.")
    if not has_letters(plan.brief) or is_refusal(plan.brief):
        raise ModelError(Fault.MALFORMED, "The planner's plan had no brief.")
    return plan
