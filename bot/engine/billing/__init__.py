"""What a turn may cost and what it did: plans, credits, the token budget and model calls."""
