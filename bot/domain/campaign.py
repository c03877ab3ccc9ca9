"""A campaign, its branches, its options and its scenario."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, PositiveInt
from pydantic import Field as Bounds

from bot.domain.game_system import GameSystem

__all__ = [
    "Branch",
    "Campaign",
    "Lethality",
    "MemoryStyle",
    "Options",
    "Pace",
    "ScenarioField",
    "Status",
    "Tone",
]

MOST_FACT_TOKENS = 2000


class Tone(StrEnum):
    """The mood that the GM is asked to keep."""

    HEROIC = "heroic"
    LIGHT = "light"
    GRIM = "grim"
    EERIE = "eerie"


class Lethality(StrEnum):
    """How readily a player's character can die."""

    GENTLE = "gentle"
    FAIR = "fair"
    DEADLY = "deadly"


class MemoryStyle(StrEnum):
    """How a prompt holds the past: every turn since the last chapter, or a summary and the latest few."""

    CHAPTERS = "chapters"
    RECENT = "recent"


class Pace(StrEnum):
    """When the GM answers: once the table is quiet, by rounds, or only when asked."""

    LIVE = "live"
    ROUNDS = "rounds"
    MANUAL = "manual"


class Options(BaseModel):
    """A campaign's settings. Stored as JSON without its defaults, so a new option needs no migration."""

    model_config = ConfigDict(frozen=True)

    scenario: str | None = None  # the shipped scenario last chosen
    tone: Tone = Tone.HEROIC
    lethality: Lethality = Lethality.FAIR
    style: MemoryStyle | None = None  # None suits the style to the model
    context_tokens: Annotated[int, Bounds(ge=1000, le=10**9)] | Literal["free"] | None = (
        None  # None is the most that the host can afford
    )
    reply_tokens: Annotated[int, Bounds(ge=50, le=500)] = 500
    memory_depth: Annotated[int, Bounds(ge=0, le=10**9)] | None = (
        None  # turns back that the Memory Bank searches; None is all
    )
    fact_tokens: Annotated[int, Bounds(ge=0, le=MOST_FACT_TOKENS)] = 350  # in each prompt; 0 turns facts off
    auto_summary: bool = True
    rewrite_chapters: bool = False
    pace: Pace = Pace.LIVE
    round_hours: PositiveInt = 24  # from a round's first move to its deadline
    closed_table: bool = False  # only the party's messages are moves
    # A shipped system's key, or "own". None is the default system, or the general tools if there are own rules.
    system: str | None = None
    own_system: GameSystem | None = None  # kept while another is played
    enemy_numbers: bool = False  # players see enemies' health in numbers, not words
    secret_monsters: bool = False  # only the host can look a monster up
    milestones: bool = False  # levels come when the GM says, and fights give no experience
    planner: bool = True  # the plot is planned between scenes, if the operator allows it
    human_gm: bool = False  # the seat is not the bot's, which then only keeps the notes
    gm_ids: tuple[str, ...] = ()  # who have the seat, or while the bot has it, may take it back

    @property
    def seated_gms(self) -> tuple[str, ...]:
        """The ids of the people who are in the GM's seat now. There are none while the bot has it."""
        return self.gm_ids if self.human_gm else ()


class ScenarioField(StrEnum):
    """The scenario's texts."""

    PLOT_ESSENTIALS = "plot_essentials"
    CONTENT_GUIDANCE = "content_guidance"
    AI_INSTRUCTIONS = "ai_instructions"
    STORY_BACKGROUND = "story_background"
    AUTHORS_NOTE = "authors_note"
    OPENING = "opening"
    RULES = "rules"


class Status(StrEnum):
    """Whether a branch is being played."""

    PLAYING = "playing"
    PAUSED = "paused"
    ENDED = "ended"
    SHELVED = "shelved"  # another branch has its channel


@dataclass(frozen=True, slots=True)
class Campaign:
    """A story with its host and settings. Its turns are in its branches."""

    id: int
    name: str
    host_id: str
    options: Options
    created_at: float
    model: str | None = None  # None is the operator's default
    monthly_usd: float | None = None  # a cap of its own
    host_agreed: bool = True  # False from when it is handed over until the new host accepts

    @property
    def payer_id(self) -> str | None:
        """Whose plan and credits it uses, if anyone's."""
        return self.host_id if self.host_agreed else None


@dataclass(frozen=True, slots=True)
class Branch:
    """One line of a campaign's story, with a file of its own."""

    id: int
    campaign_id: int
    name: str
    channel_id: str
    status: Status

    @property
    def holds_channel(self) -> bool:
        """Whether it is the one that is played, or paused, in its channel."""
        return self.status in (Status.PLAYING, Status.PAUSED)
