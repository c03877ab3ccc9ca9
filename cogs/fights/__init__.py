"""Fights and choices: the buttons under a reply, the `/fight` panel, and the ping for whoever is up."""
