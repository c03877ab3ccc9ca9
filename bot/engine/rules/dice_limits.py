"""How large a roll may be."""

DICE_LIMIT = 100  # in one roll
REPEAT_LIMIT = 10  # of `6#4d6kh3`, whose dice all count toward the limit above
SIDES_LIMIT = 10_000
NUMBER_LIMIT = 1_000_000  # of a number that is added
LENGTH_LIMIT = 200  # characters, as typed
LABEL_LIMIT = 60
