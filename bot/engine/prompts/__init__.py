"""Prompts and shipped scenarios, kept as text files."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    """Read the prompt in the Markdown file of that name."""
    return (files(__name__) / f"{name}.md").read_text(encoding="utf-8").strip()


@cache
def directions() -> dict[str, str]:
    """Short instructions that depend on the table or the moment."""
    return tomllib.loads((files(__name__) / "directions.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Scenario:
    """A shipped setting to start a campaign in."""

    title: str
    pitch: str
    tone: str
    plot_essentials: str
    story_background: str
    opening: str


@cache
def scenarios() -> dict[str, Scenario]:
    """Read the shipped scenarios, by key."""
    shipped = tomllib.loads((files(__name__) / "scenarios.toml").read_text(encoding="utf-8"))
    return {key: Scenario(**fields) for key, fields in shipped.items()}
