"""Prices, spending limits and credits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.domain.model import Usage
from bot.domain.phrases import Phrase

WHOLE_SERVER = ""  # holds a plan, as a host does


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars per million tokens. Cache rates and the long-prompt rate are multiples of these."""

    input: float
    output: float
    cache_read: float = 0.1
    cache_write_5m: float = 1.25
    cache_write_1h: float = 2.0
    long_prompt_over: int | None = None
    long_prompt_times: float = 1.0

    def of(self, usage: Usage) -> float:
        """The dollars that a call with this usage costs."""
        prompt = (
            usage.input
            + usage.cache_read * self.cache_read
            + usage.cache_write_5m * self.cache_write_5m
            + usage.cache_write_1h * self.cache_write_1h
        )
        long = self.long_prompt_over is not None and usage.prompt > self.long_prompt_over
        return (
            (prompt * self.input + usage.output * self.output) * (self.long_prompt_times if long else 1) / 1e6
        )

    def saved_on(self, usage: Usage) -> float:
        """The dollars that caching saved on a call. Negative for one that only wrote to the cache."""
        return self.of(Usage(usage.prompt, usage.output)) - self.of(usage)


@dataclass(frozen=True, slots=True)
class Tariff:
    """The operator's prices by model, and the monthly caps for a server and for the whole bot."""

    prices: Mapping[str, Price]
    server_monthly_usd: float
    monthly_usd: float


class CapScope(StrEnum):
    """Whose spending a cap limits. The values are stored, as the keys of the caps that a table was warned of."""

    CAMPAIGN = "This campaign's"
    SERVER = "This server's"
    BOT = "The bot's"

    @property
    def whose(self) -> Phrase:
        """Its owner, to begin a sentence."""
        return _WORDING[self][0]

    @property
    def remedy(self) -> Phrase:
        """Who can raise it and how, to follow "until"."""
        return _WORDING[self][1]


_WORDING = {
    CapScope.CAMPAIGN: (Phrase("This campaign's"), Phrase("an admin raises it in `/campaign settings`")),
    CapScope.SERVER: (Phrase("This server's"), Phrase("the operator raises LONGTALE_SERVER_MONTHLY_USD")),
    CapScope.BOT: (Phrase("The bot's"), Phrase("the operator raises LONGTALE_MONTHLY_USD")),
}


@dataclass(frozen=True, slots=True)
class Cap:
    """One monthly spending cap, as it stands. `whose` and `remedy` are its scope's, in English."""

    whose: str
    remedy: str
    usd: float | None
    spent: float
    reserved: float
    scope: CapScope = CapScope.BOT

    @classmethod
    def of(cls, scope: CapScope, usd: float | None, spent: float, reserved: float) -> "Cap":
        """Make the cap of a scope."""
        return cls(str(scope.whose), str(scope.remedy), usd, spent, reserved, scope)

    @property
    def left(self) -> float:
        """Dollars until the cap is reached, which is infinity where none is set."""
        return float("inf") if self.usd is None else self.usd - self.spent

    @property
    def used(self) -> float:
        """The share of the cap that is spent, or 0 where none is set."""
        return self.spent / self.usd if self.usd else 0


@dataclass(frozen=True, slots=True)
class Charge:
    """The credits that a host owes for one take."""

    take_key: str
    host_id: str
    credits: int
    branch_id: int


@dataclass(slots=True)
class Accounts:
    """A server's plans and credits."""

    plans: dict[str, str] = field(default_factory=dict)  # by holder
    balances: dict[str, int] = field(default_factory=dict)  # by host
    unsettled: dict[str, Charge] = field(default_factory=dict)  # stored, for takes that may yet not commit
    held: dict[str, Charge] = field(default_factory=dict)  # for takes that are being told

    def available(self, host_id: str) -> int:
        """A host's balance, less what is held or still to be settled."""
        promised = (self.unsettled | self.held).values()
        return self.balances.get(host_id, 0) - sum(
            each.credits for each in promised if each.host_id == host_id
        )

    def add(self, host_id: str, credits: int) -> None:
        """Change a host's balance in memory. A negative number takes credits away."""
        self.balances[host_id] = self.balances.get(host_id, 0) + credits
