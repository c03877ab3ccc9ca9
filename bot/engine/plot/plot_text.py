"""The whole plot as plain text, for the planner, the narrator who looks it up, and a host who asks to be spoiled."""

from collections.abc import Collection, Iterator, Mapping

from bot.domain.people import Viewer
from bot.domain.plot import Arc, Clue, Conclusion, Faction, Hook, OpenThread
from bot.domain.state import SCENE_ID, EntityKind, Sheet
from bot.domain.story_time import now_in, time_label
from bot.engine.plot.loose_names import is_alike
from bot.engine.plot.plot_state import Plot, finished_arcs, is_outdated, read_plot
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql

_FINISHED_SHOWN = 5


async def plot_sections(
    sql: Sql, viewer: Viewer, scene: str = SCENE_ID, *, left_behind: Collection[str] = ()
) -> dict[str, list[str]]:
    """Word the plot as lines under headings, leaving out those with none.

    A clue that is unfound at one of the places `left_behind` is marked as missed, while its conclusion needs it.
    """
    plot, now = await read_plot(sql, viewer, scene), now_in(await entities.scene(sql, scene))
    party = {each.id: each.name for each in await entities.every(sql, viewer, Sheet, [EntityKind.CHARACTER])}
    sections = {
        "The truth": list(_arc_lines(plot.arc)) if plot.arc else [],
        "Factions": [_faction_line(each, now) for each in plot.all(Faction)],
        "Hooks": [f"{party.get(each.character_id, each.name)}: {each.text}" for each in plot.all(Hook)],
        "Open threads": [f"{each.name}: {each.text}" for each in plot.all(OpenThread)],
        "Conclusions and their clues": [
            line
            for each in plot.all(Conclusion)
            for line in (
                f"{each.name}: {each.text}",
                *(
                    _clue_line(plot, clue, party, () if plot.is_within_reach(each) else left_behind)
                    for clue in plot.clues_to(each)
                ),
            )
        ],
        "Finished arcs": [
            f"{each.name} ({each.ending}): {each.text} {each.aftermath}".strip()
            for each in (await finished_arcs(sql, viewer))[-_FINISHED_SHOWN:]
        ],
        "The last brief": [plot.brief.text]
        if plot.brief and plot.brief.text and not await is_outdated(sql, plot.brief)
        else [],
    }
    return {title: lines for title, lines in sections.items() if lines}


def sections_text(sections: Mapping[str, list[str]]) -> str:
    """Join sections into one text."""
    return "\n\n".join("\n".join([f"{title}:", *lines]) for title, lines in sections.items())


def _arc_lines(arc: Arc) -> Iterator[str]:
    yield f"{arc.name}: {arc.text}" if arc.name else arc.text
    if arc.if_they_fail:
        yield f"If the party fails: {arc.if_they_fail}"
    yield from (f"No longer true: {each}" for each in arc.earlier_truths)


def _faction_line(faction: Faction, now: int) -> str:
    when = "DUE NOW" if faction.due <= now else time_label(faction.due)
    done = f" Has done: {' '.join(faction.steps_taken)}" if faction.steps_taken else ""
    step = f" Next ({when}): {faction.next_step}" if faction.next_step else ""
    return f"{faction.name}. Aim: {faction.text}{done}{step}"


def _clue_line(plot: Plot, clue: Clue, party: Mapping[str, str], left_behind: Collection[str]) -> str:
    finders = [
        f"{name}{' in secret' * bool(each.audience)}"
        for each in plot.discoveries(clue)
        for name in [party[who] for who in each.finders if who in party] or ["the party"]
    ]
    is_missed = any(is_alike(clue.where, place) for place in left_behind)
    status = f"found by {', '.join(finders)}" if finders else "MISSED" if is_missed else "unfound"
    return f"- {clue.name} ({clue.where}; {status}): {clue.text}"
