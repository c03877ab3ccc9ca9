"""The Discord client, and what every command passes through: admission and error handling."""
