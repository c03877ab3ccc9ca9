"""A server's rules, who has which plan, and the hosts' credits."""

from bot.domain.money import Accounts, Charge
from bot.domain.policies import ServerPolicy
from bot.store.sqlite.database import Runs, Sql


async def rules(sql: Sql) -> ServerPolicy:
    """Read the server's policy, or the defaults if none was saved."""
    return ServerPolicy.model_validate_json(await sql.value("SELECT rules FROM rules") or "{}")


async def save_rules(sql: Sql, new: ServerPolicy) -> None:
    """Store the server's policy, without the values that are defaults."""
    await sql.run(
        "INSERT OR REPLACE INTO rules VALUES (1, ?)",
        (new.model_dump_json(exclude_defaults=True),),
        runs=Runs.ON_LOOP,
    )


async def load(sql: Sql) -> Accounts:
    """Read who has which plan, each host's balance, and the charges that await their takes."""
    plans = await sql.all("SELECT holder, plan FROM plans")
    balances = await sql.all(
        "SELECT host_id, sum(amount) FROM credits WHERE awaits_branch IS NULL GROUP BY host_id"
    )
    unsettled = await sql.all(
        "SELECT take_key, host_id, -amount, awaits_branch FROM credits WHERE awaits_branch IS NOT NULL"
    )
    return Accounts(
        {row[0]: row[1] for row in plans},
        {row[0]: row[1] for row in balances},
        {row[0]: Charge(*row) for row in unsettled},
    )


async def give_plan(sql: Sql, holder: str, plan: str | None) -> None:
    """Store a holder's plan. None takes it away."""
    await sql.run("DELETE FROM plans WHERE holder = ?", (holder,))
    if plan is not None:
        await sql.run("INSERT INTO plans VALUES (?, ?)", (holder, plan), runs=Runs.ON_LOOP)


async def grant(sql: Sql, host_id: str, amount: int, now: float) -> None:
    """Record credits that the operator gave or took back."""
    await sql.run(
        "INSERT INTO credits (at, host_id, amount) VALUES (?, ?, ?)",
        (now, host_id, amount),
        runs=Runs.ON_LOOP,
    )


async def announce(sql: Sql, charge: Charge, now: float) -> None:
    """Record a charge that counts only once `confirm` has found its take. A repeat does nothing."""
    await sql.run(
        "INSERT OR IGNORE INTO credits (at, host_id, amount, take_key, awaits_branch) VALUES (?, ?, ?, ?, ?)",
        (now, charge.host_id, -charge.credits, charge.take_key, charge.branch_id),
        runs=Runs.ON_LOOP,
    )


async def confirm(sql: Sql, take_key: str) -> int:
    """Make a charge final, and return the credits that this took from the balance: none, the second time."""
    query = """UPDATE credits SET awaits_branch = NULL WHERE take_key = ? AND awaits_branch IS NOT NULL
               RETURNING -amount"""
    return await sql.value(query, (take_key,), runs=Runs.ON_THREAD) or 0


async def withdraw(sql: Sql, take_key: str) -> None:
    """Delete a charge whose take was never committed."""
    await sql.run("DELETE FROM credits WHERE take_key = ? AND awaits_branch IS NOT NULL", (take_key,))


async def charged_for(sql: Sql, take_key: str) -> int:
    """The credits that a take cost, or 0."""
    return await sql.value("SELECT -amount FROM credits WHERE take_key = ?", (take_key,)) or 0


async def has_take(story: Sql, take_key: str) -> bool:
    """Whether a take was committed. Asked of a branch's file."""
    return bool(await story.value("SELECT 1 FROM takes WHERE key = ?", (take_key,)))
