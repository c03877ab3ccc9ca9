"""The `/campaign` group, to which several features add commands."""

from discord import app_commands

campaign = app_commands.Group(name="campaign", description="Start and run a campaign")
