"""The records of D&D 5e: what can be done in a fight, monsters, spells and characters. All are stored."""
