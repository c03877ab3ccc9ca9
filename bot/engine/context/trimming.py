"""What is left out of a prompt that will not fit, and in what order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.domain.context import Part, PartKind, Span

# After the older turns. Within a kind the last part goes first, so each lists its most valued first.
TRIM_ORDER = (
    PartKind.MEMORIES, PartKind.TRIGGERED_CARDS, PartKind.FILES, PartKind.FACTS, PartKind.PLOT,
    PartKind.CHAPTER, PartKind.SUMMARY, PartKind.ADVENTURE,
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Fit:
    """What is left of a prompt after trimming."""

    parts: tuple[Part, ...]
    turns: int  # how many of the newest are kept
    trimmed: dict[PartKind, int]
    fits: bool  # False if what is never trimmed is too big on its own


def fit(parts: Sequence[Part], turns: Sequence[int], room: int) -> Fit:
    """Drop turns and parts until the rest fit the room. `turns` holds each turn's tokens, oldest first."""
    over = sum(part.tokens for part in parts) + sum(turns) - room
    trimmed: Counter[PartKind] = Counter()
    while over > 0 and trimmed[PartKind.TURNS] < len(turns) - 1:
        over -= turns[trimmed[PartKind.TURNS]]
        trimmed[PartKind.TURNS] += 1

    dropped = set()
    for kind in TRIM_ORDER:
        for position, part in reversed(list(enumerate(parts))):
            if over > 0 and part.kind is kind:
                over -= part.tokens
                dropped.add(position)
                trimmed[kind] += 1

    if over > 0 and turns:
        over -= turns[-1]
        trimmed[PartKind.TURNS] += 1
    kept = tuple(part for position, part in enumerate(parts) if position not in dropped)
    return Fit(kept, len(turns) - trimmed[PartKind.TURNS], dict(+trimmed), over <= 0)


def gaps(covered: Iterable[Span], last: int) -> tuple[Span, ...]:
    """The turns from 1 to `last` that no span covers."""
    found = []
    reached = 0
    for start, end in [*sorted(covered), (last + 1, last + 1)]:
        if reached + 1 < start and reached < last:
            found.append((reached + 1, min(start - 1, last)))
        reached = max(reached, end)
    return tuple(found)
