"""Finds pieces that are the same melody."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from . import _core
from ._reading import Melodies, pieces_of
from ._records import Hints, Twin

if TYPE_CHECKING:
    from typing_extensions import Unpack


def twins(melodies: Melodies, *, max_pairs: int | None = 10_000_000, **hints: Unpack[Hints]) -> list[Twin]:
    """Find every pair of melodies that are the same, or nearly so. The pairs are sorted.

    Raises MemoryError if there are more than `max_pairs`, or than memory holds. `twin_groups` has no such limit.
    """
    pieces = pieces_of(melodies, hints)
    rules, pairs = _core.twins(pieces, max_pairs)
    # The pairs share one object for each number.
    places = [*range(len(pieces))]
    return [Twin(places[a], places[b], rules[rule]) for a, b, rule in struct.iter_unpack("<3I", pairs)]


def twin_groups(melodies: Melodies, **hints: Unpack[Hints]) -> list[int]:
    """Give each melody a group, numbered from 0 in order of first appearance, which its twins and theirs share."""
    return _core.twin_groups(pieces_of(melodies, hints))
