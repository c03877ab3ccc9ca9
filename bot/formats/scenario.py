"""Longtale's shareable scenario: a setting, its system and its cards as one JSON document, with no story."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError

from bot.domain.campaign import Lethality, ScenarioField, Tone
from bot.domain.cards import Card
from bot.domain.errors import LongtaleError
from bot.domain.state import FILES, EntityKind, File
from bot.engine.rules.systems import OWN
from bot.engine.state.systems.reading import read_system
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.systems import require_known
from bot.engine.transfer.importing.turns import clean
from bot.formats.decoding import ENTRY_LIMIT, at_most, misfit
from bot.formats.json_fields import Record

FORMAT = "longtale-scenario"
VERSION = 1


class _File(BaseModel):
    name: str
    text: str = ""
    kind: EntityKind = EntityKind.LORE
    aliases: tuple[str, ...] = ()
    hidden: bool = False
    locked: bool = False


class _Scenario(BaseModel):
    format: str
    version: int
    name: str = ""
    tone: Tone | None = None
    lethality: Lethality | None = None
    system: str | None = None
    own_system: dict[str, Any] | None = None
    scenario: dict[ScenarioField, str] = {}
    cards: list[Card] = []
    files: list[_File] = []


def write_scenario(bundle: Bundle) -> bytes:
    """Write a bundle's setting, cards and files as a scenario's JSON."""
    own = bundle.own_system
    document = _Scenario(
        format=FORMAT,
        version=VERSION,
        name=bundle.title,
        system=bundle.system,
        own_system=own.model_dump(mode="json", exclude_defaults=True) if own else None,
        scenario=bundle.texts,
        cards=bundle.cards,
        files=[_File.model_validate(each, from_attributes=True) for each in bundle.files],
        **bundle.options,
    )
    fields = document.model_dump(mode="json", exclude={"cards": {"__all__": {"id"}}})
    fields = {name: value for name, value in fields.items() if value or name not in ("system", "own_system")}
    return json.dumps(fields, ensure_ascii=False, indent=2).encode()


def read_scenario(fields: dict[str, Any]) -> Bundle:
    """Read a scenario's JSON, or refuse one that is damaged or from a newer release."""
    header = Record(fields, "That scenario")
    if header.number("version") > VERSION:
        raise LongtaleError("That scenario was written by a newer Longtale. Upgrade to import it.")
    for name in ("cards", "files"):
        at_most(len(header.items(name)), ENTRY_LIMIT, name)
    try:
        document = _Scenario.model_validate(fields)
    except ValidationError as error:
        raise LongtaleError("That scenario is damaged: {misfit}.", misfit=misfit(error)) from None
    bundle = Bundle("Longtale scenario", document.name, document.cards)
    bundle.texts = {field: clean(text) for field, text in document.scenario.items()}
    bundle.options = document.model_dump(include={"tone", "lethality"}, exclude_none=True)
    require_known(document.system, has_own=document.own_system is not None)
    bundle.system = document.system
    if document.system == OWN:
        bundle.own_system = read_system(document.own_system or {})
    for each in document.files:
        if each.kind not in FILES:
            raise LongtaleError("That scenario is damaged: a file cannot be a {kind}.", kind=each.kind)
        bundle.files.append(File(id="", **each.model_dump()))
    header.report_rest(dict.fromkeys(_Scenario.model_fields), bundle)
    for name, known in (("cards", Card.__slots__), ("files", _File.model_fields)):
        for written in fields.get(name, ()):
            Record(written, header.where).report_rest(dict.fromkeys(known), bundle)
    return bundle
