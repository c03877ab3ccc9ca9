"""Which of Discord's servers a process plays."""

from dataclasses import dataclass
from math import gcd


@dataclass(frozen=True, slots=True)
class Shards:
    """Some of `count` shards. The default is the one shard that holds every server."""

    count: int = 1
    ids: tuple[int, ...] = (0,)

    @property
    def share(self) -> float:
        """This process's part of a limit that holds for the whole bot."""
        return len(self.ids) / self.count

    def owns(self, server_id: str) -> bool:
        """Whether a server is on these shards, by Discord's own rule. The terminal's campaigns go with the first."""
        return (int(server_id) >> 22 if server_id.isdecimal() else 0) % self.count in self.ids

    def overlaps(self, other: "Shards") -> bool:
        """Whether some server could belong to both, even if the two count their shards differently."""
        common = gcd(self.count, other.count)
        return not {each % common for each in self.ids}.isdisjoint(each % common for each in other.ids)


EVERY_SERVER = Shards()
