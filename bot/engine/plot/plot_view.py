"""The plot as a host may look at it: how planning is going, and the rest only if they ask to be spoiled."""

from dataclasses import dataclass

from bot.domain.people import Person
from bot.engine.permissions import require
from bot.engine.plot.planner import planner_is_failing
from bot.engine.plot.plot_state import read_plot
from bot.engine.plot.plot_text import plot_sections
from bot.engine.state.editor import viewer_for
from bot.engine.table.table import Table


@dataclass(frozen=True, slots=True)
class PlotView:
    """What a host is shown of the plot."""

    status: str
    has_plot: bool
    sections: dict[str, list[str]]  # empty unless they are spoiled


async def plot_for(table: Table, person: Person, *, spoiled: bool) -> PlotView:
    """Read the plot for the host, and refuse anyone else."""
    require(person, table.campaign, "look at the plot")
    async with table.db.read() as sql:
        plot = await read_plot(sql)
        sections = await plot_sections(sql, viewer_for(table, person, spoiled=spoiled))
    if not table.house.planner:
        status = "The operator has turned planning off, so the GM improvises."
    elif not table.options.planner:
        status = "Planning is off in the campaign's settings, so the GM improvises."
    elif planner_is_failing(table):
        status = "The planner's last try failed. It will try again, and play goes on meanwhile."
    elif plot.brief:
        status = f"The plot was last planned after turn {plot.brief.turn:,}."
    else:
        status = "A plot is planned after the next turn, if the GM's model can use tools."
    return PlotView(status, bool(plot.pieces), sections)
