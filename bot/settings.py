"""Every setting, read from the environment and `.env`. `.env.example` explains each one."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from platformdirs import user_data_path
from pydantic import (
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import PydanticUseDefault
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.domain.errors import SetupError
from bot.domain.money import Price
from bot.domain.policies import Plan, PlanName
from bot.domain.shards import Shards
from bot.env_file import check_env_file

__all__ = ["ENV_FILE", "LIST_PRICES", "Settings", "load_settings", "variable_name"]

LIST_PRICES = {
    "claude-sonnet-5-6": Price(2, 10, cache_read=0.05),
    "claude-opus-5-6": Price(4, 20, cache_read=0.05),
    "claude-haiku-5-5": Price(0.10, 0.50, long_prompt_over=100_000, long_prompt_times=5),
}
ENV_FILE = Path(".env")
# Docker's --env-file keeps quotes, and a word processor curls them.
_QUOTED = re.compile(r"""(?:["“”„](.*)["“”]|['‘’](.*)['‘’])""", re.DOTALL)


class Settings(BaseSettings):
    """The operator's settings. `load_settings` reads them with errors that a person can act on."""

    model_config = SettingsConfigDict(
        env_prefix="LONGTALE_",
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        enable_decoding=False,
        extra="ignore",
        populate_by_name=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    message_content: bool = True

    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: str | None = Field(default=None, validation_alias="ANTHROPIC_BASE_URL")
    anthropic_workspace_id: str | None = Field(default=None, validation_alias="ANTHROPIC_WORKSPACE_ID")
    narrator_model: str = "claude-sonnet-5-6"
    scribe_model: str = "claude-haiku-5-5"
    planner_model: str | None = None
    facts_model: str | None = None
    local_model: str | None = None
    embedding_model: str | None = None
    model_window: int | None = Field(default=None, ge=2048)
    stall_seconds: float = Field(default=90, gt=0)

    gather_seconds: float = Field(default=6, ge=0, le=600)
    round_grace_seconds: float = Field(default=120, ge=0, le=3600)
    welcome_back_hours: float = Field(default=6, gt=0)

    monthly_usd: float = Field(default=100, ge=0)
    server_monthly_usd: float = Field(default=25, ge=0)
    prices: dict[str, Price] = Field(default_factory=dict)

    operators: list[PositiveInt] = Field(default_factory=list)
    allowed_servers: list[PositiveInt] = Field(default_factory=list)
    extra_models: list[str] = Field(default_factory=list)
    plans: dict[PlanName, Plan] = Field(default_factory=dict, max_length=24)
    metered_models: dict[str, PositiveFloat] = Field(default_factory=dict)
    actions_per_minute: int = Field(default=12, ge=0)
    grace_days: float = Field(default=30, ge=0, le=3650)
    privacy_url: HttpUrl | None = None

    data_dir: Path = Field(default_factory=lambda: user_data_path("longtale", appauthor=False))
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    stop_seconds: float = Field(default=60, ge=0)
    health_port: int | None = Field(default=None, ge=1, le=65535)
    health_host: str = "127.0.0.1"
    shard_count: int | None = Field(default=None, ge=1, le=4096)
    shard_ids: list[int] | None = None
    discord_requests_per_second: float = Field(default=50, ge=1, le=10_000)

    @property
    def shards(self) -> Shards:
        """The shards that this process plays: all of them, unless some are named."""
        count = self.shard_count or 1
        return Shards(count, tuple(sorted(set(self.shard_ids or range(count)))))

    @property
    def scribe(self) -> str:
        """The scribe's model. A server of one's own has no Haiku, so there the narrator does both jobs."""
        is_own = self.anthropic_base_url and not (self.anthropic_api_key or "claude" in self.narrator_model)
        is_chosen = self.scribe_model != type(self).model_fields["scribe_model"].default
        return self.narrator_model if is_own and not is_chosen else self.scribe_model

    @property
    def planner(self) -> str | None:
        """The planner's model, which is the scribe's unless another is named. None if planning is turned off."""
        return self._scribe_unless(self.planner_model)

    @property
    def facts(self) -> str | None:
        """The model that notes facts, which is the scribe's unless another is named. None if facts are turned off."""
        return self._scribe_unless(self.facts_model)

    def _scribe_unless(self, named: str | None) -> str | None:
        return None if (named or "").lower() in ("none", "off") else named or self.scribe

    @field_validator("shard_ids")
    @classmethod
    def _among_the_shards(cls, ids: list[int] | None, info: ValidationInfo) -> list[int] | None:
        if ids and "shard_count" in info.data:  # or that has a complaint of its own
            if (count := info.data["shard_count"]) is None:
                raise ValueError("Set LONGTALE_SHARD_COUNT as well")
            if not all(0 <= each < count for each in ids):
                raise ValueError(f"With {count} shards, their numbers are 0 to {count - 1}")
        return ids

    @field_validator("data_dir")
    @classmethod
    def _from_home(cls, path: Path) -> Path:
        return path.expanduser()

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.strip().lower()

    # Defined last, so that it runs first.
    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """A field's type says how it is written: a list with commas, a table as JSON."""
        if not isinstance(value, str) or info.field_name is None:
            return value
        text = _unquoted(value)
        if not text:
            raise PydanticUseDefault
        annotation = cls.model_fields[info.field_name].annotation
        shapes = {get_origin(each) for each in (annotation, *get_args(annotation))}
        if dict in shapes:
            try:
                return json.loads(text)
            except json.JSONDecodeError as error:
                raise ValueError(f"Not valid JSON at character {error.pos + 1}") from None
        if shapes & {list, tuple, set, frozenset}:
            items = re.split(r"[,;\s]+", text.removeprefix("[").removesuffix("]"))
            return [_unquoted(item) for item in items if item]
        return text.removeprefix("$") if info.field_name.endswith("_usd") else text


def _unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return (quoted[1] or quoted[2] or "" if quoted else text).strip()


def load_settings() -> Settings:
    """Read the settings, or raise an error that names the wrong ones and repeats no value."""
    lines = check_env_file(ENV_FILE, [variable_name(field) for field in Settings.model_fields])
    try:
        return Settings()
    except ValidationError as error:
        problems = []
        for each in error.errors():
            name = variable_name(str(each["loc"][0]))
            place = f"{ENV_FILE} line {lines[name]}: " if name in lines and not os.environ.get(name) else ""
            problems.append(f"{place}{name}: {each['msg'].removeprefix('Value error, ')}.")
        raise SetupError("\n".join(problems)) from None


def variable_name(field: str) -> str:
    """The environment variable that sets a field of `Settings`."""
    known = Settings.model_fields.get(field)
    return str(known.validation_alias or f"LONGTALE_{field.upper()}") if known else field
