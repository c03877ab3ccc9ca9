"""The privacy notice, a player's erasure, and deleting the data of a server that removed the bot."""
