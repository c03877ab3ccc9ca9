"""The parts of a prompt, and the record of what a turn read."""

from dataclasses import dataclass
from enum import StrEnum

Span = tuple[int, int]  # first and last turn, both included


class PartKind(StrEnum):
    """What a part of a prompt is, which decides its place and when it is trimmed."""

    INSTRUCTIONS = "instructions"
    PLOT_ESSENTIALS = "plot_essentials"
    CONTENT_GUIDANCE = "content_guidance"
    AI_INSTRUCTIONS = "ai_instructions"
    STORY_BACKGROUND = "story_background"
    STANDING_CARDS = "standing_cards"
    TRIGGERED_CARDS = "triggered_cards"
    FILES = "files"
    SUMMARY = "summary"
    CHAPTER = "chapter"
    MEMORIES = "memories"
    FACTS = "facts"
    STATS = "stats"
    INVENTORY = "inventory"
    CHARACTERS = "characters"
    TRACKERS = "trackers"
    PINS = "pins"
    PLOT = "plot"
    ADVENTURE = "adventure"
    AUTHORS_NOTE = "authors_note"
    TURNS = "turns"
    MOVES = "moves"


TITLES = {
    PartKind.INSTRUCTIONS: "System instructions",
    PartKind.PLOT_ESSENTIALS: "Plot Essentials",
    PartKind.CONTENT_GUIDANCE: "Content guidance",
    PartKind.AI_INSTRUCTIONS: "AI Instructions",
    PartKind.STORY_BACKGROUND: "Story Background",
    PartKind.STANDING_CARDS: "Always-on cards",
    PartKind.TRIGGERED_CARDS: "Triggered cards",
    PartKind.FILES: "Files",
    PartKind.SUMMARY: "Summary",
    PartKind.CHAPTER: "Chapter",
    PartKind.MEMORIES: "Memories",
    PartKind.FACTS: "Facts",
    PartKind.STATS: "Stats",
    PartKind.INVENTORY: "Inventory",
    PartKind.CHARACTERS: "Characters",
    PartKind.TRACKERS: "Trackers",
    PartKind.PINS: "Pins",
    PartKind.PLOT: "Plot brief",
    PartKind.ADVENTURE: "Adventure",
    PartKind.AUTHORS_NOTE: "Author's Note",
    PartKind.TURNS: "Recent turns",
    PartKind.MOVES: "Your input",
}


@dataclass(frozen=True, slots=True)
class Part:
    """One piece of a prompt."""

    kind: PartKind
    text: str  # as the model reads it: tagged, with users' text escaped
    tokens: int
    label: str = ""
    hidden: bool = False  # label and text are for the GM alone
    covers: Span | None = None
    audience: str | None = None  # of a hidden part: the one player whose secret it is


@dataclass(frozen=True, slots=True)
class PromptSize:
    """The size of a prompt, in the model's tokens. It holds no text, so anyone may see it."""

    budget: int
    tokens: dict[PartKind, int]
    trimmed: dict[PartKind, int]  # how many of each were left out
    turns: Span | None  # read word for word
    gaps: tuple[Span, ...]  # turns under nothing in the prompt
    room: int  # local tokens that past turns may take before trimming begins

    def left_out(self) -> str:
        """What was trimmed, in words."""
        return ", ".join(f"{TITLES[kind].lower()} ({count:,})" for kind, count in self.trimmed.items())

    @property
    def total(self) -> int:
        """Tokens in the whole prompt."""
        return sum(self.tokens.values())


@dataclass(frozen=True, slots=True)
class PromptRecord:
    """What a take read, kept so that the turn can be inspected."""

    gauge: PromptSize
    parts: tuple[Part, ...]
    newest_revision: int
