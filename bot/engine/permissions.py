"""What only a host, a GM, an admin, the operator or a thing's owner may do, and where a server allows play."""

from collections.abc import Collection

from bot.domain.campaign import Campaign
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.domain.phrases import Phrase, as_phrase
from bot.domain.policies import OperatorPolicy, ServerPolicy


def is_human_gm(person: Person, campaign: Campaign) -> bool:
    """Whether a person is in the GM's seat, alone or as a co-GM. Not while they have handed it to the bot."""
    return person.id in campaign.options.seated_gms


def is_behind_the_screen(player_id: str | None, campaign: Campaign) -> bool:
    """Whether they are shown the numbers that players are not: a human GM, or where the bot is the GM, the host."""
    options = campaign.options
    return player_id in options.gm_ids if options.human_gm else player_id == campaign.host_id


def may(person: Person, campaign: Campaign, *, owners: Collection[str] = ()) -> bool:
    """Whether a person may do something to a campaign.

    The host, a human GM and server managers may do anything; others, only what belongs to them.
    """
    return _hosts(person, campaign) or is_human_gm(person, campaign) or person.id in owners


def require(
    person: Person, campaign: Campaign, action: str | Phrase, *, owners: Collection[str] = ()
) -> None:
    """Refuse unless the person `may`. `action` finishes the sentence "Only the host can …"."""
    if not may(person, campaign, owners=owners):
        who = Phrase("its player, the host") if owners else Phrase("the host")
        if campaign.options.human_gm:
            who = Phrase("its player, the GM, the host") if owners else Phrase("the GM, the host")
        raise NotAllowed(
            "Only {who} or someone with Manage Server can {action}.", who=who, action=as_phrase(action)
        )


def require_host(person: Person, campaign: Campaign, action: str | Phrase) -> None:
    """Refuse even a human GM, for what goes with owning a campaign and not with running it."""
    if not _hosts(person, campaign):
        raise NotAllowed(
            "Only the host or someone with Manage Server can {action}.", action=as_phrase(action)
        )


def require_gm(
    person: Person, campaign: Campaign, action: str | Phrase, *, or_standing_by: bool = False
) -> None:
    """Refuse all but a human GM, even the host. One who has handed the seat to the bot is standing by."""
    if not (is_human_gm(person, campaign) or (or_standing_by and person.id in campaign.options.gm_ids)):
        raise NotAllowed("Only a person in the GM's seat can {action}.", action=as_phrase(action))


def require_bot_narrates(campaign: Campaign, instead: str | Phrase = "`/gm` shows who.") -> None:
    """Refuse what would have the bot narrate at a human GM's table. `instead` is a sentence on what to do."""
    if campaign.options.human_gm:
        raise LongtaleError(
            "A person is the GM here, and I only keep the notes. {instead}", instead=as_phrase(instead)
        )


def require_admin(person: Person, action: str | Phrase) -> None:
    """Refuse unless the person has Manage Server. `action` finishes "Only they can …"."""
    if not person.manages_server:
        raise NotAllowed("Only someone with Manage Server can {action}.", action=as_phrase(action))


def is_operator(person: Person, terms: OperatorPolicy, *, owns_bot: bool) -> bool:
    """Whether the person owns the bot or is listed as an operator."""
    return owns_bot or person.id in terms.operators


def require_operator(person: Person, terms: OperatorPolicy, *, owns_bot: bool) -> None:
    """Refuse anyone but the bot's operator."""
    if not is_operator(person, terms, owns_bot=owns_bot):
        raise NotAllowed("Only the bot's operator can use this command.")


def require_served(server_id: str, terms: OperatorPolicy) -> None:
    """Refuse a server that the operator does not admit."""
    if not terms.admits(server_id):
        raise NotAllowed(
            "The operator of this bot limits which servers may use it, and this one is not among them. "
            "They can add {server_id} to LONGTALE_ALLOWED_SERVERS.",
            server_id=server_id,
        )


def require_channel(rules: ServerPolicy, places: Collection[str]) -> None:
    """Refuse a channel in which the server's admins allow no campaigns."""
    if not rules.allows(places):
        raise NotAllowed("Campaigns are not played in this channel. An admin can allow it in `/admin`.")


def require_may_host(person: Person, rules: ServerPolicy) -> None:
    """Refuse someone who lacks a role that may host on this server."""
    if not (person.manages_server or _has_one(person, rules.host_roles)):
        raise NotAllowed(
            "Only some roles may host on this server, and {name} has none of them. An admin can change "
            "that in `/admin`.",
            name=person.name,
        )


def require_may_play(person: Person, rules: ServerPolicy, campaign: Campaign) -> None:
    """Refuse someone who lacks a role that may play on this server."""
    if not (may(person, campaign) or _has_one(person, rules.player_roles)):
        raise NotAllowed(
            "Only some roles may play on this server, and you have none of them. "
            "An admin can change that in `/admin`."
        )


def _hosts(person: Person, campaign: Campaign) -> bool:
    return person.manages_server or person.id == campaign.host_id


def _has_one(person: Person, roles: Collection[str]) -> bool:
    return not roles or not person.roles.isdisjoint(roles)
