"""The parts of `stat_blocks.py`: reading a monster's numbers, powers, multiattack and spells from text."""
