"""What every table shares: models, storage, the clock and the operator's choices."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random, SystemRandom

from bot.domain.context import Part, PartKind, Span
from bot.domain.model import CountTokens, Model
from bot.domain.policies import OperatorPolicy
from bot.domain.search import Embedder
from bot.domain.story import Text
from bot.engine.limits.load_gate import LoadGate
from bot.engine.limits.rate_limit import RateLimiter
from bot.engine.limits.spend_caps import SpendCaps
from bot.engine.table.gathering import Gathering
from bot.engine.text import escape
from bot.store.sqlite.data_folder import Storage


@dataclass(slots=True)
class House:
    """What all the tables of a process share."""

    storage: Storage
    model: Model
    count: CountTokens
    purse: SpendCaps
    gathering: Gathering
    narrator: str  # the default; `plans.narrator_of` gives a table's
    scribe: str
    embedder: Embedder | None = None  # None is keyword search alone
    round_grace_seconds: float = 120
    welcome_back_seconds: float = 6 * 3600
    terms: OperatorPolicy = field(default_factory=OperatorPolicy)
    floodgate: RateLimiter = field(default_factory=RateLimiter)
    turnstile: LoadGate = field(default_factory=LoadGate)
    clock: Callable[[], float] = time.time
    random: Random = field(default_factory=SystemRandom)
    planner: str | None = None  # None plans nothing
    fact_model: str | None = None  # None notes no facts

    # The fields keep their released names, which are arguments too.

    @property
    def spend_caps(self) -> SpendCaps:
        """The monthly spending caps."""
        return self.purse

    @property
    def policy(self) -> OperatorPolicy:
        """What the operator offers and allows."""
        return self.terms

    @property
    def rate_limiter(self) -> RateLimiter:
        """How fast each player may set the GM to work."""
        return self.floodgate

    @property
    def load_gate(self) -> LoadGate:
        """Where turns queue while the process is short of CPU."""
        return self.turnstile

    def new_key(self) -> str:
        """Make a random key for a turn, a take or a thing."""
        return f"{self.random.getrandbits(64):016x}"

    def measure(self, text: str) -> Text:
        """Count a text's tokens, as a prompt would hold it."""
        return Text(text, self.count(escape(text)))

    def part(
        self,
        kind: PartKind,
        markup: str,
        label: str = "",
        *,
        hidden: bool = False,
        covers: Span | None = None,
    ) -> Part:
        """Make a part of a prompt from its markup."""
        # Two more for the blank line between parts.
        return Part(kind, markup, self.count(markup) + 2, label, hidden, covers)
