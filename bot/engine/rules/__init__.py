"""Dice and the rules of games, as functions of plain values and a random source."""
