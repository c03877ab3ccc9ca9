"""Playing by typing: messages as moves, `/act` and `/gm`."""
