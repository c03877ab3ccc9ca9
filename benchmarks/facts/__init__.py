"""How well facts are found: unprompted, and after they have changed. docs/facts.md has the method."""
