"""The operator's policy, from the settings."""

from urllib.parse import urlsplit

from bot.domain.policies import OperatorPolicy
from bot.settings import Settings

# Whoever plays at the terminal pays the bill, so only the spending caps apply to them.
AT_THE_TERMINAL: dict[str, object] = {
    "plans": {},
    "metered_models": {},
    "allowed_servers": [],
    "actions_per_minute": 0,
}


def terms_of(settings: Settings) -> OperatorPolicy:
    """Gather the settings on plans, models, admission and privacy into the operator's policy."""
    recipient = _recipient(settings)
    return OperatorPolicy(
        plans=settings.plans,
        # The model in this process answers to every name, so there is nothing to choose between.
        models=(*settings.extra_models, *settings.metered_models) if recipient else (),
        metered=settings.metered_models,
        operators=frozenset(map(str, settings.operators)),
        servers=frozenset(map(str, settings.allowed_servers)),
        grace_days=settings.grace_days,
        privacy_url=str(settings.privacy_url) if settings.privacy_url else None,
        recipient=recipient,
    )


def _recipient(settings: Settings) -> str | None:
    address = settings.anthropic_base_url
    if address and urlsplit(address).hostname != "api.anthropic.com":
        return "a model server that the operator chose"
    return "Anthropic, which runs Claude" if address or settings.anthropic_api_key else None
