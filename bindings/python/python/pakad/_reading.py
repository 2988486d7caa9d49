"""Reads notation and files."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from . import _core
from ._core import Piece
from ._errors import ReadError, ReadWarning
from ._records import Hints

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")
StrPath = str | PathLike[str]
Sources = StrPath | Iterable[StrPath]
Melodies = Iterable[str | Piece]


def existing(path: StrPath) -> Path:
    """Raise the OSError that Python's own functions would for a missing path."""
    if not fspath(path):
        raise FileNotFoundError("the path is empty")
    Path(path).stat()
    return Path(path)


def paths(sources: Sources) -> list[Path]:
    """Take one path or several."""
    return [existing(path) for path in ([sources] if isinstance(sources, str | PathLike) else sources)]


def batch(items: Iterable[T]) -> list[T]:
    """Refuse what would iterate over something other than melodies: characters, keys or the names of columns."""
    if isinstance(items, str | Mapping) or getattr(items, "ndim", 1) != 1:
        raise TypeError(f"give a list or a column, not a {type(items).__name__}")
    return list(items)


def read(text: str, **hints: Unpack[Hints]) -> Piece:
    """Read one piece from notation, which may start with `key: value` headers. Raises ReadError."""
    return _core.read(text, hints)


def read_files(
    sources: Sources, *, private: bool = False, errors: Literal["raise", "warn"] = "raise", **hints: Unpack[Hints]
) -> list[Piece]:
    """Read every piece in a file or under a folder, or in several.

    With `private`, all are marked private. The first bad piece raises ReadError, unless `errors` is "warn".
    Whatever is left out is reported as a ReadWarning, and it is an error if nothing is left.
    """
    if errors not in ("raise", "warn"):
        raise ValueError(f'errors must be "raise" or "warn", not {errors!r}')
    pieces, skips, faults = _core.read_files(paths(sources), private, errors == "warn", hints)
    if faults and errors == "raise":
        raise faults[0]
    notices = [*map(str, faults), *(f"skipped {count}: {reason}" for reason, count in skips.items())]
    if odd := [piece.id for piece in pieces if piece.caveat == "unrecognised"]:
        notices.append(f"unlabelled {len(odd)}: the mode is not one of 1 to 8 (first: {odd[0]!r})")
    for notice in notices:
        warnings.warn(notice, ReadWarning, stacklevel=2)
    if not pieces:
        raise ReadError("no pieces were found")
    return pieces
