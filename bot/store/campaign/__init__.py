"""What is stored in a branch's file: turns, moves, state, summaries and the search index."""
