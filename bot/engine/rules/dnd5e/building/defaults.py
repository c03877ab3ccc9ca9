"""Each class's default picks."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from pydantic import TypeAdapter


@dataclass(frozen=True, slots=True, kw_only=True)
class Defaults:
    """What a class picks, in order of preference. One of another book prefers nothing."""

    name: str = ""
    pitch: str = ""
    abilities: tuple[str, ...] = ()
    species: str = ""
    background: str = ""
    skills: tuple[str, ...] = ()
    masteries: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # for every other choice: lineages, feats, invocations and the like
    cantrips: tuple[str, ...] = ()
    spells: tuple[str, ...] = ()
    spellbook: tuple[str, ...] = ()
    discoveries: tuple[str, ...] = ()  # spells of other classes


@cache
def class_defaults() -> Mapping[str, Defaults]:
    """Give the twelve classes' defaults, by the class's name."""
    text = (files(__package__) / "defaults.toml").read_text(encoding="utf-8")
    return TypeAdapter(dict[str, Defaults]).validate_python(tomllib.loads(text))
