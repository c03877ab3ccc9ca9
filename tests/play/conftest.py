from tests.ops.conftest import discord, start  # noqa: F401
