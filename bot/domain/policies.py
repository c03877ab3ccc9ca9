"""What the operator offers, and what a server's admins allow."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from bot.domain.campaign import Options

LEAST_TOKENS = 2000
PlanName = Annotated[str, Field(min_length=1, max_length=40)]


class Plan(BaseModel):
    """What a host gets without spending credits: a context length and a memory depth."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    context_tokens: int = Field(default=64_000, ge=LEAST_TOKENS)  # free, each turn
    memory_depth: int | None = Field(default=None, ge=0)  # turns back that the Memory Bank searches


@dataclass(frozen=True, slots=True)
class OperatorPolicy:
    """What the operator offers and allows on every server: plans, models, admission and privacy."""

    plans: Mapping[str, Plan] = field(default_factory=dict)  # the first is everyone's until given another
    models: tuple[str, ...] = ()  # narrators on offer besides the default
    metered: Mapping[str, float] = field(default_factory=dict)  # credits for each 1,000 tokens, by model
    operators: frozenset[str] = frozenset()
    servers: frozenset[str] = frozenset()  # empty admits all
    grace_days: float = 30
    privacy_url: str | None = None
    recipient: str | None = None  # who is sent the prompts; None if they stay on the machine

    @property
    def has_credits(self) -> bool:
        """Whether credits are in use at all."""
        return bool(self.plans or self.metered)

    def admits(self, server_id: str) -> bool:
        """Whether the server may use the bot."""
        return not self.servers or server_id in self.servers


class ServerPolicy(BaseModel):
    """What a server's admins allow, and their defaults for new campaigns. An empty list sets no limit."""

    model_config = ConfigDict(frozen=True)

    channels: tuple[str, ...] = ()  # or categories
    host_roles: tuple[str, ...] = ()
    player_roles: tuple[str, ...] = ()
    # What a new campaign starts with.
    options: Options = Options()
    model: str | None = None
    monthly_usd: float | None = None

    def allows(self, places: Collection[str]) -> bool:
        """Whether campaigns may be played in a channel.

        `places` are the ids of a channel and of all that it lies in.
        """
        return not self.channels or not set(self.channels).isdisjoint(places)
