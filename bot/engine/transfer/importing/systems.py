"""Brings in the game system that a file, a scenario or an archive has."""

from bot.domain.campaign import Options, ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.party import moves, table_rules
from bot.engine.rules.systems import OWN, SHIPPED, shipped_system
from bot.engine.state.systems import choosing
from bot.engine.state.systems.reading import read_system
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.transfer.importing.bundle import Bundle, Report


def require_known(key: str | None, *, has_own: bool) -> None:
    """Refuse a file that plays by a system which it does not hold and which is not shipped."""
    if key is not None and key not in SHIPPED and not (key == OWN and has_own):
        raise LongtaleError(
            "That file plays by the game system “{key}”, which it does not hold and this Longtale does not have.",
            key=clip(key, 40),
        )


def checked_options(options: Options) -> Options:
    """Give an archive's options with their system checked, as one from a file is."""
    require_known(options.system, has_own=options.own_system is not None)
    if options.own_system is None:
        return options
    system = read_system(options.own_system.model_dump(mode="json", exclude_defaults=True))
    return options.model_copy(update={"own_system": system})


async def leave_out_if_settled(table: Table, bundle: Bundle) -> None:
    """Drop a scenario's system if the table has begun or chosen another, and the house rules that amend it."""
    if bundle.system is None:
        return
    here = await table_rules.rulebook(table)
    theirs = bundle.own_system if bundle.system == OWN else shipped_system(bundle.system)
    begun = await moves.has_begun(table)
    if here.system != theirs and (begun or table.options.system or here.text):
        why = "story has begun" if begun else "campaign has its own"
        rules = " and its house rules" if bundle.texts.pop(ScenarioField.RULES, None) else ""
        bundle.leave_out(f"The game system{rules}, because the {why}")
        bundle.system = bundle.own_system = None


async def add_system(table: Table, person: Person, bundle: Bundle, report: Report, *, is_new: bool) -> None:
    """Play by the bundle's system. A file that is only a system takes the place of the one in play."""
    before = (await table_rules.rulebook(table)).system
    if bundle.own_system:
        change = await choosing.adopt(table, person, bundle.own_system)
    elif bundle.system:
        change = await choosing.choose(table, person, bundle.system)
    else:
        if is_new:
            await choosing.furnish(table, person)
        return
    if is_new or (await table_rules.rulebook(table)).system != before:
        report.scenario.append(f"the game system {change.title}")
    bundle.remarks.update(str(each).rstrip(".") for each in change.done)
