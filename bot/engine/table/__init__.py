"""A table at run time: its file, its workers, its stage and what all tables share."""
