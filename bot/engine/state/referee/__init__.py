"""Resolves checks, fights, trades and rests by the table's game system. The narrator only decides and tells.

All of it works on a `Board` in memory, with keyed dice, so the same call always comes out the same. `calls.py` has what
can be asked of it, and `stored_board.py` reads a board from the store and saves what changed.
"""
