"""Building a 5e character and levelling one up: the choices that the rules put, and a good default for each."""
