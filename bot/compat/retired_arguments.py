"""Released functions whose argument `desk` now has a plainer name, taking it by the old one."""

from collections.abc import Awaitable, Callable
from functools import wraps
from inspect import signature
from typing import Any

from bot.engine.memory import scribe_jobs
from bot.engine.state import fights
from bot.engine.state.sheets import characters
from bot.engine.state.world import validation

_Function = Callable[..., Awaitable[Any]]


def _taking_desk(function: _Function, now: str = "editor") -> _Function:
    new = signature(function)
    old = new.replace(
        parameters=[
            each.replace(name="desk") if each.name == now else each for each in new.parameters.values()
        ]
    )

    @wraps(function)
    async def as_released(*arguments: Any, **keywords: Any) -> Any:
        given = old.bind(*arguments, **keywords)
        return await function(*given.args, **given.kwargs)

    vars(as_released)["__signature__"] = old
    return as_released


add_character = _taking_desk(characters.add_character)
free_name = _taking_desk(characters.free_name)
meant_by_gm = _taking_desk(characters.meant_by_gm)
rename = _taking_desk(characters.rename)
required_by_gm = _taking_desk(characters.required_by_gm)
sheet_of_player = _taking_desk(characters.sheet_of_player)
set_fight = _taking_desk(fights.set_fight)
add_pin = _taking_desk(validation.pin_fact)
next_chapter = _taking_desk(scribe_jobs.due_chapter, "limits")
next_rewrite = _taking_desk(scribe_jobs.due_rewrite, "limits")
next_story = _taking_desk(scribe_jobs.due_story, "limits")
next_summary = _taking_desk(scribe_jobs.due_summary, "limits")
