"""Who plays and when the GM answers them: moves, rounds, pacing, hosting and safety."""
