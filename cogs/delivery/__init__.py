"""Posts the GM's replies, notices and self-updating messages to a channel, and keeps them up to date."""
