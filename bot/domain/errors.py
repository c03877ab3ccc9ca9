"""Errors whose message is written for the person who will read it."""

from bot.domain.phrases import ENGLISH, Language, Phrase

__all__ = ["CapReached", "LongtaleError", "NotAllowed", "OutOfCredits", "SetupError", "StorageError"]


class LongtaleError(Exception):
    """A refusal that a player, host or operator can understand and act on.

    It is raised with a key and arguments, as a `Phrase` is made: `LongtaleError("{name} has no sheet.", name=name)`.
    `str` gives it in English.
    """

    def __init__(self, message: str | Phrase = "", /, *details: object, **arguments: object) -> None:
        key = str(message)  # an older program may pass another error
        self.phrase = message if isinstance(message, Phrase) else Phrase(key, **arguments)
        super().__init__(str(self.phrase), *details)

    def worded(self, language: Language = ENGLISH) -> str:
        """Say what was refused, and why, in that language."""
        return self.phrase.worded(language)


class NotAllowed(LongtaleError):
    """The person lacks the standing for what they tried."""


class StorageError(LongtaleError):
    """A data file cannot be read or written."""


class DamagedFile(StorageError):
    """A data file does not hold what it should, so trying again will not help."""


class SetupError(LongtaleError):
    """A setting is missing or wrong. The message names it."""


class CapReached(LongtaleError):
    """A model call would pass a monthly spending cap."""


class OutOfCredits(LongtaleError):
    """The host cannot pay for a turn on a metered model."""
