"""What a campaign is entitled to. All of it is worked out when asked, so a change applies from the next turn."""

from bot.domain.model import ModelInfo
from bot.domain.money import WHOLE_SERVER
from bot.domain.policies import OperatorPolicy, Plan
from bot.engine.table.house import House
from bot.engine.table.table import Server, Table

_GENEROUS = Plan()


def plan_name(terms: OperatorPolicy, server: Server, host_id: str = WHOLE_SERVER) -> str | None:
    """The plan that applies: the host's, the server's, or the first. One that has left the settings is passed over."""
    given = server.accounts.plans
    names = (given.get(host_id), given.get(WHOLE_SERVER), *terms.plans)
    return next((name for name in names if name in terms.plans), None)


def plan_of(table: Table) -> Plan:
    """The plan of whoever pays for the table, or a generous one where the operator has none."""
    name = plan_name(table.house.policy, table.server, table.campaign.payer_id or WHOLE_SERVER)
    return _GENEROUS if name is None else table.house.policy.plans[name]


def memory_depth(table: Table) -> int | None:
    """Turns back that the Memory Bank searches, or None for all. A host can ask for less than the plan gives."""
    limits = (table.options.memory_depth, plan_of(table).memory_depth)
    return min((limit for limit in limits if limit is not None), default=None)


def models_offered(house: House) -> list[str]:
    """The narrator models that a campaign can choose, the default first."""
    return list(dict.fromkeys([house.narrator, *house.policy.models]))


def standard_model(house: House) -> str | None:
    """The first model on offer that is not metered, if there is one."""
    return next((name for name in models_offered(house) if name not in house.policy.metered), None)


def offered_or_default(house: House, chosen: str | None) -> str:
    """The chosen model, or the default if there is none or the operator has withdrawn it."""
    return chosen if chosen and chosen in house.policy.models else house.narrator


def narrator_name(table: Table) -> str:
    """The name of the model that narrates at this table."""
    return offered_or_default(table.house, table.campaign.model)


async def narrator_of(table: Table) -> ModelInfo:
    """Describe the model that narrates at this table."""
    return await table.house.model.describe(narrator_name(table))
