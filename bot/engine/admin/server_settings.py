"""What a server's admins decide, and what the operator gives."""

from typing import Any

import structlog

from bot.domain.campaign import Options
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.phrases import Count
from bot.engine.billing import credits
from bot.engine.billing.plans import models_offered, narrator_name, standard_model
from bot.engine.permissions import require, require_admin
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table
from bot.store.server import accounts

log = structlog.get_logger()


async def set_rules(house: House, server: Server, person: Person, **changes: Any) -> None:
    """Change a server's settings, for an admin. A change that names an option sets it for new campaigns."""
    require_admin(person, "change the server's settings")
    if "model" in changes:
        _require_offered(house, changes["model"])
    options = {name: changes.pop(name) for name in list(changes) if name in Options.model_fields}
    await server.db.create()
    async with server.db.write() as sql:
        changes["options"] = Options.model_validate(
            server.rules.options.model_dump(exclude_unset=True) | options
        )
        rules = server.rules.model_copy(update=changes)
        await accounts.save_rules(sql, rules)
    server.rules = rules


async def choose_model(table: Table, person: Person, name: str) -> None:
    """Set a campaign's narrator model. It is an admin's choice, but a host may always stop paying for a metered one."""
    house = table.house
    if narrator_name(table) in house.policy.metered and name == standard_model(house):
        require(person, table.campaign, "change the model")
    else:
        require_admin(person, "choose the model")
    _require_offered(house, name)
    # A name that the provider does not know is refused now, not at every turn.
    await house.model.describe(name)
    await table.save_campaign(model=name)
    credits.note_shortfall(table, short=False)


async def leave_metered_model(table: Table, person: Person) -> str:
    """Switch a campaign off a metered model, and return the standard one that it now has."""
    require(person, table.campaign, "change the model")
    name = narrator_name(table)
    if name in table.house.policy.metered:
        if (standard := standard_model(table.house)) is None:
            raise LongtaleError("The operator no longer offers a standard model.")
        await choose_model(table, person, name := standard)
    return name


async def set_cap(table: Table, person: Person, usd: float | None) -> None:
    """Set a campaign's monthly spending cap, for an admin. None removes it."""
    require_admin(person, "set a campaign's spending cap")
    await table.save_campaign(monthly_usd=usd)


async def give_plan(house: House, server: Server, holder: str, plan: str | None) -> None:
    """Give a plan to a host or a server, for the operator. None takes the holder's plan away."""
    if plan is not None and plan not in house.policy.plans:
        raise LongtaleError("LONGTALE_PLANS has no plan called {plan}.", plan=plan)
    await server.db.create()
    async with server.db.write() as sql:
        await accounts.give_plan(sql, holder, plan)
    server.accounts.plans.pop(holder, None)
    if plan is not None:
        server.accounts.plans[holder] = plan
    log.info("plan given", server=server.id, holder=holder, plan=plan)


async def grant_credits(house: House, server: Server, host_id: str, amount: int) -> int:
    """Give a host credits, for the operator, and return the balance. A negative amount takes credits back."""
    books = server.accounts
    await server.db.create()
    if -amount > (spare := books.available(host_id)):
        raise LongtaleError("They have only {credits} to take back.", credits=Count(spare, "credit"))
    # Taken before it is written and given after, so that no turn counts on credits that are not there.
    taken = max(-amount, 0)
    books.add(host_id, -taken)
    try:
        async with server.db.write() as sql:
            await accounts.grant(sql, host_id, amount, house.clock())
        books.add(host_id, amount)
    finally:
        books.add(host_id, taken)
    log.info("credits granted", server=server.id, host=host_id, amount=amount)
    return books.available(host_id)


def _require_offered(house: House, name: str) -> None:
    if name not in models_offered(house):
        raise LongtaleError("The operator no longer offers {name}.", name=name)
