"""Discord commands and listeners: parse, call the engine, draw the result. Each feature has a folder."""

from bot.compat.import_hook import install

__all__ = ["core"]

install()
