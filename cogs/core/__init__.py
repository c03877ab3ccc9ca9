"""The Discord client, and what every command passes through: admission, lookups and error handling."""
