"""What the referee does differently in D&D 5e. `ruleset.py` is what it calls, and `turns.py` the place to start."""
