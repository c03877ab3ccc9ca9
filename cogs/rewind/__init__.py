"""Taking things back: `/undo`, `/redo`, edits, deletions and branches."""
