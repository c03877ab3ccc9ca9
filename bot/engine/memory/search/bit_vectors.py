"""Vectors kept as their signs alone, and how alike they are to a query's.

A stored vector is 32 times smaller than in floats. The query keeps more: its larger half of dimensions
count and the rest do not, which ranks almost as floats would, for one extra AND.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.domain.search import Floats

Bits = NDArray[np.uint64]
WORD = np.dtype("<u8")


def signs(vectors: Floats, centre: Floats) -> Bits:
    """Pack the signs of each vector into a row of 64-bit words."""
    return _packed(_centred(vectors, centre) > 0)


def in_bytes(vector: Floats) -> bytes:
    """A byte for each dimension of a vector of length 1, which reaches to seven times the usual size."""
    return bytes(np.round(vector * 18 * len(vector) ** 0.5).clip(-127, 127).astype(np.int8).tobytes())


def rows(blobs: Sequence[bytes], width: int) -> Bits:
    """Read stored blobs as one array, with `width` 64-bit words to a vector."""
    return np.frombuffer(b"".join(blobs), dtype=WORD).reshape(-1, width)


@dataclass(frozen=True, slots=True)
class Probes:
    """Query vectors, ready to compare."""

    signs: Bits
    counted: Bits
    dimensions: int  # that count

    @classmethod
    def of(cls, vectors: Floats, centre: Floats) -> "Probes":
        """Make probes of a query's vectors."""
        sizes = np.abs(_centred(vectors, centre))
        half = vectors.shape[1] // 2
        return cls(
            signs(vectors, centre), _packed(sizes >= np.partition(sizes, half, axis=1)[:, half, None]), half
        )

    @property
    def width(self) -> int:
        """How many 64-bit words a vector takes."""
        return int(self.signs.shape[1])

    def differences(self, stored: Bits) -> NDArray[np.uint16]:
        """Count the dimensions in which they differ, with a row for each probe and a column for each stored vector."""
        total = np.zeros((len(self.signs), len(stored)), dtype=np.uint16)
        differing = np.empty(total.shape, dtype=WORD)
        for place, column in enumerate(stored.T):
            np.bitwise_xor(self.signs[:, place, None], np.ascontiguousarray(column), out=differing)
            differing &= self.counted[:, place, None]
            total += np.bitwise_count(differing)
        return total

    def likeness(self, differences: NDArray[np.uint16]) -> Floats:
        """Turn differences into likeness: 1 for the same vector and about 0 for an unrelated one, like a cosine."""
        return 1 - differences.astype(np.float32) * np.float32(2 / self.dimensions)


def _centred(vectors: Floats, centre: Floats) -> Floats:
    """What every vector shares would otherwise set most of the signs."""
    centred: Floats = vectors - (vectors * centre).sum(axis=1, keepdims=True) * centre
    return centred


def _packed(flags: NDArray[np.bool_]) -> Bits:
    packed = np.zeros((len(flags), -(-flags.shape[1] // 64) * 8), dtype=np.uint8)
    packed[:, : -(-flags.shape[1] // 8)] = np.packbits(flags, axis=1)
    return packed.view(WORD)
