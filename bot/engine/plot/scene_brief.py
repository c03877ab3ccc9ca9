"""The few lines of the plot that the narrator reads in a scene. Whatever is not due stays out of its prompt."""

from collections.abc import Sequence

from bot.domain.plot import Clue, Conclusion, Faction, Hook, OpenThread, SceneBrief
from bot.domain.state import Scene
from bot.domain.story_time import now_in
from bot.engine.plot.loose_names import is_alike, name_words, words_in
from bot.engine.plot.plot_state import Plot
from bot.engine.text import clip

# It follows the cached turns, so every turn pays for it in full.
BRIEF_LIMIT = 1100
_MOST_CLUES = 3
_TRUTH_SHOWN = 1500


def brief_lines(plot: Plot, scene: Scene, said: str, *, is_outdated: bool = False) -> list[str]:
    """Choose what the narrator needs of the plot now, the most pressing first. `said` is the players' new moves."""
    brief, arc = plot.brief, plot.arc
    due = brief.due if brief and arc else ()
    is_truth_due = arc and (arc.is_improvised or arc.id in due)
    lines = [
        _planned_line(brief, scene) if brief and arc and not is_outdated else "",
        *map(clue_line, clues_at(plot, scene, said, due)),
        *(
            f"Offstage, by now, unless play has stopped it: {each.next_step}"
            for each in plot.all(Faction)
            if arc and each.next_step and each.due <= now_in(scene)
        ),
        *(
            conclusion_line(each)
            for each in reversed(plot.all(Conclusion))
            if each.id in due or _is_newly_reached(plot, each)
        ),
        *(f"{each.name} wants: {each.text}" for each in plot.all(Faction) if each.id in due),
        *(f"Bring in, for {each.name}: {each.text}" for each in plot.all(Hook) if each.id in due),
        *(f"Bring back: {each.text}" for each in plot.all(OpenThread) if each.id in due),
    ]
    truth = [f"The truth: {clip(arc.text, _TRUTH_SHOWN)}"] if arc and is_truth_due else []
    stakes = [f"If they fail: {arc.if_they_fail}"] if arc and is_truth_due and arc.if_they_fail else []
    return [*truth, *stakes, *_fitting(lines)]


def clues_at(plot: Plot, scene: Scene, said: str = "", due: Sequence[str] = ()) -> list[Clue]:
    """List the unfound clues that are at this place, with someone who is here, where a move points, or `due`."""
    unfound = [each for each in plot.all(Clue) if not plot.discoveries(each)]
    asked = words_in(said) if unfound else frozenset()

    def is_here(clue: Clue) -> bool:
        is_asked = bool(name_words(clue.where)) and name_words(clue.where) <= asked
        return is_asked or any(is_alike(clue.where, name) for name in (scene.place, *scene.cast))

    here = [each for each in unfound if is_here(each)]
    return [*here, *(each for each in unfound if each.id in due and each not in here)][:_MOST_CLUES]


def clue_line(clue: Clue) -> str:
    """Word a clue for the narrator, without what it leads to."""
    return f"Clue “{clue.name}” ({clue.where}): {clue.text}"


def conclusion_line(conclusion: Conclusion) -> str:
    """Word a conclusion that the party is close to."""
    return (
        f"They can now work out “{conclusion.name}”. Leave that to them: nobody says it for them, "
        f"until they confront the one who hides it. The answer: {conclusion.text}"
    )


def _planned_line(brief: SceneBrief, scene: Scene) -> str:
    has_moved = brief.text and brief.place and not is_alike(brief.place, scene.place)
    return f"Written back at {brief.place}: {brief.text}" if has_moved else brief.text


def _is_newly_reached(plot: Plot, conclusion: Conclusion) -> bool:
    """Once the planner has seen the find, it says whether the conclusion still bears on the scene."""
    found = (each.version for clue in plot.clues_to(conclusion) for each in plot.discoveries(clue))
    return plot.is_within_reach(conclusion) and max(found) > (plot.brief.seen if plot.brief else 0)


def _fitting(lines: Sequence[str]) -> list[str]:
    kept, room = [], BRIEF_LIMIT
    for line in lines:
        if line and len(line) <= room:
            kept.append(line)
            room -= len(line)
    return kept
