"""Bringing a campaign to a new channel, once it has ended or its own channel is gone."""

from collections.abc import Callable

from bot.domain.campaign import Status
from bot.domain.people import Person
from bot.engine.permissions import may
from bot.engine.table.table import Server, Table


def reopenable(server: Server, person: Person, has_channel: Callable[[str], bool]) -> list[Table]:
    """List the tables that this person could bring to a new channel.

    Their branches that have ended or lost their channel, newest first. A campaign with only shelved ones has one.
    """
    found = []
    for campaign in server.campaigns.values():
        tables = server.branches_of(campaign.id)
        if not may(person, campaign):
            continue
        stranded = [
            each for each in tables if each.branch.holds_channel and not has_channel(each.branch.channel_id)
        ]
        ended = [each for each in tables if each.branch.status is Status.ENDED]
        is_played = any(each.branch.holds_channel for each in tables)
        found += [*stranded, *ended] or ([] if is_played else tables[-1:])
    return sorted(found, key=lambda each: -each.branch.id)
