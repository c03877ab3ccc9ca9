"""Limits that every table shares: spending caps, each player's rate limit and the load gate."""
