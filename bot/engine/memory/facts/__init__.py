"""Facts: what lasts about each person, place and thing. docs/facts.md explains the method."""
