"""`/campaign import`, `export`, `adopt` and `chapters`."""
