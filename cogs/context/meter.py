"""A prompt's size as a coloured bar and its legend."""

from bot.domain.context import TITLES, PartKind, PromptSize

_WIDTH = 14  # squares that fit across a phone
_FREE = "⬛"
_COLOURS = {
    "🟫": (PartKind.INSTRUCTIONS,),
    "🟧": (
        PartKind.PLOT_ESSENTIALS,
        PartKind.CONTENT_GUIDANCE,
        PartKind.AI_INSTRUCTIONS,
        PartKind.AUTHORS_NOTE,
        PartKind.STORY_BACKGROUND,
    ),
    "🟪": (PartKind.SUMMARY, PartKind.CHAPTER),
    "🟨": (
        PartKind.STANDING_CARDS,
        PartKind.TRIGGERED_CARDS,
        PartKind.FILES,
        PartKind.PLOT,
        PartKind.ADVENTURE,
    ),
    "🟦": (PartKind.MEMORIES, PartKind.FACTS),
    "🟥": (PartKind.STATS, PartKind.INVENTORY, PartKind.CHARACTERS, PartKind.TRACKERS, PartKind.PINS),
    "🟩": (PartKind.TURNS,),
    "⬜": (PartKind.MOVES,),
}


def headline(gauge: PromptSize) -> str:
    """Say how much of its budget a prompt uses."""
    return f"{gauge.total:,} of {gauge.budget:,} tokens ({gauge.total / gauge.budget:.0%})"


def bar(gauge: PromptSize) -> str:
    """Draw two rows of squares. A colour that is there at all gets a square, at the cost of the widest."""
    sizes = {colour: sum(gauge.tokens.get(kind, 0) for kind in kinds) for colour, kinds in _COLOURS.items()}
    sizes[_FREE] = max(gauge.budget - gauge.total, 0)
    whole = sum(sizes.values())
    widths = {colour: max(round(2 * _WIDTH * size / whole), 1) for colour, size in sizes.items() if size}
    widths[max(widths, key=widths.__getitem__)] += 2 * _WIDTH - sum(widths.values())
    squares = "".join(colour * width for colour, width in widths.items())
    return f"{squares[:_WIDTH]}\n{squares[_WIDTH:]}"


def drawn(gauge: PromptSize, *, with_empty: bool) -> str:
    """Draw the whole meter: the headline, the bar, the legend, and what was read and trimmed."""
    lines = [f"**{headline(gauge)}**", bar(gauge), ""]
    for colour, kinds in _COLOURS.items():
        sizes = [(kind, gauge.tokens.get(kind, 0)) for kind in kinds]
        if shown := [
            f"{TITLES[kind]} **{size:,}**" if size else f"{TITLES[kind]} 0"
            for kind, size in sizes
            if size or with_empty
        ]:
            lines.append(f"{colour} {' · '.join(shown)}")
    read = "turns {:,} to {:,}".format(*gauge.turns) if gauge.turns else "no turns"
    return "\n".join(
        [*lines, "", f"**Word for word:** {read}", f"**Trimmed:** {gauge.left_out() or 'nothing'}"]
    )
