"""D&D 5e at a table: its referee, building and levelling characters, and looking things up."""
