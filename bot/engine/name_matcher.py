"""The matcher of names in text is in `bot.domain.name_matcher`, since the store needs it too."""

from bot.domain.name_matcher import KeyIndex

__all__ = ["KeyIndex"]
