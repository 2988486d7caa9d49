"""Reads notation and files."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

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
    """Take one path or several. `@shipped` is no file, and stands for the shipped artifact's pieces."""
    several = [sources] if isinstance(sources, str | PathLike) else sources
    return [Path(path) if path == "@shipped" else existing(path) for path in several]


def batch(items: Iterable[T]) -> list[T]:
    """Refuse what would iterate over something other than melodies: characters, keys or the names of columns."""
    table: Any = items
    if hasattr(table, "__array__") and not hasattr(table, "__iter__"):
        table = table.__array__()
    shape = getattr(table, "shape", (0,))
    if shape[1:] == (1,):
        return list(table[table.columns[0]] if hasattr(table, "columns") else table[:, 0])
    if isinstance(items, str | bytes | Mapping) or len(shape) != 1:
        raise TypeError(f"give a list or a column, not a {type(items).__name__}")
    return list(table)


def is_missing(value: Any) -> bool:
    """Whether it is None, NaN, NaT or pandas' NA, which is neither equal nor unequal to itself."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True


def name_of(value: Any) -> str | None:
    """Spell a label or an id. A column of numbers that has a gap holds floats."""
    return None if is_missing(value) else str(value).removesuffix(".0" if isinstance(value, float) else "")


def names_of(values: Iterable[Any] | None, pieces: list[Piece], kind: str) -> list[str | None] | None:
    """Spell a label or an id for each piece, if any are given."""
    names = None if values is None else [name_of(value) for value in batch(values)]
    if names is not None and len(names) != len(pieces):
        raise ValueError(f"there are {len(pieces)} melodies and {len(names)} {kind}")
    return names


def goes_on(errors: str, other: str) -> bool:
    """Check an `errors` argument, whose choices are "raise" and one other."""
    if errors not in ("raise", other):
        raise ValueError(f'errors must be "raise" or "{other}", not {errors!r}')
    return errors == other


def warn(message: str) -> None:
    """Give a ReadWarning that names the caller's line, however deep in the package this is."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ReadWarning, stacklevel=level)


def pieces_of(melodies: Melodies, hints: Hints) -> list[Piece]:
    """Read melodies for a job whose results have no notices, and so warn of those."""
    items = batch(melodies)
    pieces = _core.read_each(items, hints)
    if noticed := [index for index, item in enumerate(items) if isinstance(item, str) and pieces[index].notices]:
        first = f"item {noticed[0]}: {pieces[noticed[0]].notices[0]['message']}"
        warn(f"melodies with notices: {len(noticed)} ({first}). `pakad.read` gives them all")
    return pieces


def read(text: str, **hints: Unpack[Hints]) -> Piece:
    """Read one piece from notation, which may be a whole page or start with `key: value` headers. Raises ReadError."""
    return _core.read(text, hints)


def read_all(
    content: str | bytes,
    format: str | None = None,
    *,
    private: bool = False,
    errors: Literal["raise", "warn"] = "raise",
    **hints: Unpack[Hints],
) -> list[Piece]:
    """Read every piece in a text, or in the bytes of a file, as `read_files` would.

    `format` is the extension that the file would have, such as "md" or "xlsx". Without it, the content decides.
    """
    name = f"notes.{format.lstrip('.')}" if format else "notes"
    data = content.encode() if isinstance(content, str) else bytes(memoryview(content))
    return _found(*_core.read_sources((name, data), private, goes_on(errors, "warn"), hints), errors)


def read_files(
    sources: Sources, *, private: bool = False, errors: Literal["raise", "warn"] = "raise", **hints: Unpack[Hints]
) -> list[Piece]:
    """Read every piece in a file or under a folder, or in several.

    With `private`, all are marked private. The first bad piece raises ReadError, unless `errors` is "warn".
    Whatever is left out is reported as a ReadWarning, and it is an error if nothing is left.
    """
    return _found(*_core.read_sources(paths(sources), private, goes_on(errors, "warn"), hints), errors)


def _found(pieces: list[Piece], remarks: list[str], faults: list[ReadError], errors: str) -> list[Piece]:
    if faults and errors == "raise":
        raise faults[0]
    for message in [*map(str, faults), *remarks]:
        warn(message)
    if not pieces:
        raise ReadError("no pieces were found", cause="no_notes")
    return pieces
