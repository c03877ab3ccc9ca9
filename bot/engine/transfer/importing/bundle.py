"""What a file held, in the game's own terms, and what became of it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card
from bot.domain.game_system import GameSystem
from bot.domain.phrases import Listed
from bot.domain.state import File
from bot.engine.text import clip, one_line, plural
from bot.engine.transfer.importing.turns import PastTurn

_MOST_NAMED = 60


@dataclass(slots=True)
class Bundle:
    """What a reader found in a file: cards, files, scenario texts and turns, and what it had to leave out."""

    format: str  # as a person would name it
    title: str = ""
    cards: list[Card] = field(default_factory=list)
    files: list[File] = field(default_factory=list)  # with no ids yet
    texts: dict[ScenarioField, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    present: tuple[str, ...] = ()  # in the opening scene
    turns: list[PastTurn] = field(default_factory=list)
    messages: int = 0  # that the turns were made from
    left_out: Counter[str] = field(default_factory=Counter)  # how often each feature was used
    remarks: Counter[str] = field(default_factory=Counter)  # on what came in, but changed or idle
    system: str | None = None  # a scenario's: a shipped system's key, or "own"
    own_system: GameSystem | None = None  # with no `system`, the file is this and nothing else

    def leave_out(self, feature: str, times: int = 1) -> None:
        """Count a feature that is not carried over.

        Names can come from the file, so there is a limit to how many are kept apart.
        """
        name = clip(one_line(feature), 160)
        known = name in self.left_out or len(self.left_out) < _MOST_NAMED
        self.left_out[name if known else "Further features"] += times


@dataclass(slots=True)
class Report:
    """What an import added and left out, for the person who asked for it."""

    format: str
    campaign: str
    cards: int = 0
    disabled: int = 0  # of those cards
    files: int = 0
    turns: int = 0
    messages: int = 0
    scenario: list[str] = field(default_factory=list)  # the parts that were filled
    already_there: int = 0
    not_carried_over: dict[str, int] = field(default_factory=dict)
    remarks: dict[str, int] = field(default_factory=dict)

    @property
    def headline(self) -> str:
        """One or two sentences on what was added."""
        added = [
            plural(self.cards, "card") + (f" ({self.disabled:,} disabled)" if self.disabled else ""),
            plural(self.files, "file"),
            plural(self.turns, "turn")
            + (f" from {plural(self.messages, 'message')}" if self.messages else ""),
        ]
        counts = (self.cards, self.files, self.turns)
        came = [text for text, count in zip(added, counts, strict=True) if count] + self.scenario
        had = f" It already had {self.already_there:,} of the entries." if self.already_there else ""
        return f"Added {Listed(came or ['nothing'])} to {self.campaign}.{had}"

    @property
    def sections(self) -> dict[str, list[str]]:
        """The lines under each heading that has any."""
        parts = {"Not carried over": self.not_carried_over, "Worth knowing": self.remarks}
        return {
            title: [name if count == 1 else f"{name} ×{count:,}" for name, count in counts.items()]
            for title, counts in parts.items()
            if counts
        }
