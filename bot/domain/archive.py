"""A whole campaign on its way out or in."""

from dataclasses import dataclass
from pathlib import Path

from bot.domain.campaign import Options


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A copy of a whole campaign, as an archive is written from it or read into it."""

    name: str
    options: Options
    created_at: float
    branches: tuple[tuple[str, Path], ...]  # names and private copies of their files; the first is in play
    fingerprint: str = ""  # of the archive that it was read from
