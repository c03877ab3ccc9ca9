"""The Cancel button of any question that a campaign's command asks before it acts."""

from cogs.core.admission import Admission, Branches, Where
from cogs.ui.answers import update
from cogs.ui.controls import Press, control


@control("cancel", admits=Admission(where=Where.ANY_CHANNEL, branches=Branches.ANY))
async def CANCEL(press: Press) -> None:
    """Close the question, and change nothing."""
    await update(press.interaction, "Nothing was changed.")
