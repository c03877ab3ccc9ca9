"""The language models and token counter behind the protocols in `bot.domain.model`."""

from bot.domain.model import Model
from bot.settings import Settings


def open_model(settings: Settings) -> Model:
    """Choose the model the settings ask for. Nothing is fetched or loaded until it is first used."""
    # Imported here so that commands which need no model do not wait for the SDK to load.
    from bot.models.claude import Claude
    from bot.models.local import LEAST_STALL_SECONDS, LocalModel

    key = settings.anthropic_api_key.get_secret_value().strip() if settings.anthropic_api_key else None
    if key or settings.anthropic_base_url:
        # A server of one's own may be reading the prompt on a CPU.
        is_patient = not key and "stall_seconds" not in settings.model_fields_set
        return Claude(
            key,
            settings.anthropic_base_url,
            LEAST_STALL_SECONDS if is_patient else settings.stall_seconds,
            settings.model_window,
            settings.anthropic_workspace_id,
        )
    return LocalModel(settings.local_model, settings.stall_seconds, settings.model_window)
