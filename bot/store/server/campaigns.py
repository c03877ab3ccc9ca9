"""A server's campaigns and branches."""

from bot.domain.campaign import Branch, Campaign, Options, Status
from bot.domain.policies import ServerPolicy
from bot.store.sqlite.database import Runs, Sql


async def load(sql: Sql) -> tuple[list[Campaign], list[Branch]]:
    """Read all of a server's campaigns and branches, oldest first."""
    campaigns = [
        Campaign(
            row["id"],
            row["name"],
            row["host_id"],
            Options.model_validate_json(row["options"]),
            row["created_at"],
            row["model"],
            row["monthly_usd"],
            bool(row["host_agreed"]),
        )
        for row in await sql.all("SELECT * FROM campaigns ORDER BY id")
    ]
    branches = [
        Branch(row["id"], row["campaign_id"], row["name"], row["channel_id"], Status(row["status"]))
        for row in await sql.all("SELECT * FROM branches ORDER BY id")
    ]
    return campaigns, branches


async def highest_branch_id(sql: Sql) -> int:
    """The highest id that a branch has had, deleted branches included."""
    return await sql.value("SELECT seq FROM sqlite_sequence WHERE name = 'branches'") or 0


async def skip_ids(sql: Sql, used: int) -> None:
    """Have new campaigns and branches numbered above `used`, which an older copy of the file may not know of."""
    await sql.run(
        """INSERT INTO sqlite_sequence SELECT value, 0 FROM json_each('["campaigns", "branches"]')
           WHERE value NOT IN (SELECT name FROM sqlite_sequence)"""
    )
    if await highest_branch_id(sql) < used:
        await sql.run("UPDATE sqlite_sequence SET seq = ?", (used,))


async def add_campaign(sql: Sql, name: str, host_id: str, rules: ServerPolicy, now: float) -> Campaign:
    """Store a new campaign. It starts with the server's defaults."""
    campaign_id = await sql.value(
        """INSERT INTO campaigns (name, host_id, options, created_at, model, monthly_usd)
           VALUES (?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            name,
            host_id,
            rules.options.model_dump_json(exclude_unset=True),
            now,
            rules.model,
            rules.monthly_usd,
        ),
        runs=Runs.ON_LOOP,
    )
    return Campaign(campaign_id, name, host_id, rules.options, now, rules.model, rules.monthly_usd)


async def save_campaign(sql: Sql, campaign: Campaign) -> None:
    """Store a campaign's name, host, options, model and cap."""
    options = campaign.options.model_dump_json(exclude_unset=True)
    await sql.run(
        """UPDATE campaigns SET name = ?, host_id = ?, options = ?, model = ?, monthly_usd = ?, host_agreed = ?
           WHERE id = ?""",
        (campaign.name, campaign.host_id, options, campaign.model, campaign.monthly_usd, campaign.host_agreed,
         campaign.id),
    )  # fmt: skip


async def delete_campaign(sql: Sql, campaign_id: int) -> None:
    """Strike a campaign and its branches off the server's list. Their files stay."""
    await sql.run("DELETE FROM campaigns WHERE id = ?", (campaign_id,))


async def add_branch(sql: Sql, campaign_id: int, name: str, channel_id: str, status: Status) -> Branch:
    """List a new branch under the next id. The caller makes its file."""
    branch_id = await sql.value(
        "INSERT INTO branches (campaign_id, name, channel_id, status) VALUES (?, ?, ?, ?) RETURNING id",
        (campaign_id, name, channel_id, status),
        runs=Runs.ON_LOOP,
    )
    return Branch(branch_id, campaign_id, name, channel_id, status)


async def save_branch(sql: Sql, branch: Branch) -> None:
    """Store a branch's name, channel and status."""
    await sql.run(
        "UPDATE branches SET name = ?, channel_id = ?, status = ? WHERE id = ?",
        (branch.name, branch.channel_id, branch.status, branch.id),
    )


async def delete_branch(sql: Sql, branch_id: int) -> None:
    """Strike a branch off the server's list. Its file stays."""
    await sql.run("DELETE FROM branches WHERE id = ?", (branch_id,))
