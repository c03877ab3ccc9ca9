"""Errors whose message is written for the person who will read it."""


class LongtaleError(Exception):
    """Something a player, host or operator can understand and act on. The message is shown as it is."""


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
