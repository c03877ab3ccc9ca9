"""A campaign's setting with none of its story, to share."""

from collections import Counter, defaultdict
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.state import FILES, File
from bot.domain.state_fields import entity_of, fields_of
from bot.engine.party.hosting import FIELD_TITLES
from bot.engine.plot.plot_state import BEHIND_THE_SCREEN, PLANNED_KINDS
from bot.engine.rules.systems import OWN
from bot.engine.table.table import Table
from bot.engine.transfer.importing.bundle import Bundle
from bot.store.campaign import adventure, cards, entities, events, scenario

_SECRET = (ScenarioField.STORY_BACKGROUND, ScenarioField.AUTHORS_NOTE)


async def scenario_of(table: Table, *, spoilers: bool) -> Bundle:
    """Gather a campaign's scenario, cards and files to share.

    Without `spoilers`, nothing that players are not shown. The bundle names what that left out.
    """
    async with table.db.read() as sql:
        texts, all_cards = await scenario.load(sql), await cards.listed(sql, GM)
        by_hand = await events.by_hand(sql, 0)
        shown = {each.id: fields_of(each) for each in await entities.every(sql, EVERYONE, File, FILES)}
        existing = {each.id for each in await entities.every(sql, Viewer(sees_hidden=True), File, FILES)}
    # What the GM has written in a file since is story, so only people's own changes are replayed.
    written: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    unseen = set()  # fields that were written while their file was hidden, and changed before it was shown
    for event in by_hand:
        if event.entity in existing and event.audience is None:
            written[event.entity][event.field] = event.after
            unseen.discard(place := (event.entity, event.field))
            if event.hidden and event.after not in (None, shown.get(event.entity, {}).get(event.field)):
                unseen.add(place)
    spoiling = {entity for entity, field in unseen if field != "hidden"}
    things = (
        entity_of(each, {name: value for name, value in fields.items() if value is not None})
        for each, fields in written.items()
    )
    files = [each for each in things if isinstance(each, File)]

    bundle = Bundle("Longtale scenario", table.campaign.name)
    bundle.options = {"tone": table.options.tone, "lethality": table.options.lethality}
    bundle.system = table.options.system
    bundle.own_system = table.options.own_system if bundle.system == OWN else None
    bundle.texts = {field: text for field, text in texts.items() if spoilers or field not in _SECRET}
    bundle.cards = [card for card in all_cards if spoilers or not card.hidden]
    bundle.files = [
        each
        for each in files
        if spoilers or (each.id in shown and each.id not in spoiling and not each.hidden)
    ]
    bundle.left_out.update(FIELD_TITLES[field] for field in texts if field not in bundle.texts)
    bundle.left_out += Counter(
        {"hidden cards": len(all_cards) - len(bundle.cards), "hidden files": len(files) - len(bundle.files)}
    )
    return bundle


async def never_shared(table: Table) -> list[str]:
    """Name what the GM has prepared here and no scenario holds, with spoilers or without."""
    async with table.db.read() as sql:
        has = {
            "the written adventure": await adventure.exists(sql),
            "the GM's plot": await entities.count(sql, BEHIND_THE_SCREEN, *PLANNED_KINDS),
        }
    return [name for name, is_there in has.items() if is_there]
