"""A small adventure, and a way to put it in a campaign."""

from bot.formats.adventures.reading import read_adventure
from bot.store.campaign import adventure

TWIST = "is the mayor's own daughter"
SALT_MINE = f"""# The Salt Mine

Carts have stopped coming down from the mine above Brinewick.

## Notable NPCs

**Ysmene the Pale Foreman:** The masked foreman {TWIST}, whom everyone believes drowned.

**Mayor Tolliver Crane:** He sweats when he lies, and offers 40 gp.

## Secrets and Clues

* The lift runs only if the bell is rung twice.

* A white moth follows the foreman everywhere.

## Start

> *A mule stands alone in the road, its cart crusted white.*

Three **bandits** (Jory, Nell and Big Wick) wait behind the cart for the Pale Foreman's toll.

## Locations

### 1. Winch House

> *A rope as thick as an arm runs down into the dark.*

Climbing the rope takes a DC 14 Strength check. Eight **ogres** sleep here.

#### Treasure

A tin holds a *potion of healing* and 12 gp.

### 2. Salt Chapel

> *Candles burn on an altar of rock salt.*

Ysmene, a **bandit captain**, prays here beside a **brine hound**. She wears a *ring of protection*.

## Conclusion

The mayor pays, and weeps.

## Appendix

### Brine Hound

*Medium beast, unaligned*

**Armor Class** 13

**Hit Points** 27 (5d8 + 5)

**Speed** 40 ft.

***Bite.*** *Melee Weapon Attack:* +5 to hit, reach 5 ft., one target. *Hit:* 8 (2d4 + 3) piercing damage.
"""


async def with_adventure(table, text=SALT_MINE, name="salt-mine.md"):
    async with table.db.write() as sql:
        await adventure.add(sql, read_adventure(text.encode(), name).entries)
