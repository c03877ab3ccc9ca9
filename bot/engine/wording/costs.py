"""An estimated cost in words."""


def rough_cost(usd: float) -> str:
    """Finish the sentence "It would cost …"."""
    return f"about ${usd:,.2f}" if usd >= 0.01 else "under $0.01" if usd else "nothing"
