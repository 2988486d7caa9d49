"""Lays results out as a table for pandas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._core import Piece
from ._records import Twin

Row = dict[str, Any]

LISTS = ("similar", "findings", "pairs", "ragas")
"""The fields that give a row for each of their items."""


def to_frame(results: Mapping[str, Any] | Piece | Iterable[Any]) -> Any:
    """Make a pandas DataFrame of one result or a list of them, or of pieces.

    Each relative, finding, aligned pair of notes and compared raga has a row, and so has a piece with none. Candidates
    become the columns `candidate1`, `probability1` and so on. A source's other columns come last.
    """
    import pandas

    several = [results] if isinstance(results, Mapping | Piece | Twin) else results
    rows = [row for result in several for row in _rows(_fields(result))]
    sources = pandas.DataFrame([row.pop("columns", {}) for row in rows])
    own = pandas.DataFrame(rows)
    return own.join(sources.rename(columns=lambda name: _free(name, own.columns, sources.columns)))


def _fields(result: Any) -> Row:
    return (
        result.to_dict() if isinstance(result, Piece) else result._asdict() if isinstance(result, Twin) else {**result}
    )


def _rows(row: Row) -> Iterator[Row]:
    for place, candidate in enumerate(row.pop("candidates", ()), 1):
        row |= {f"{'candidate' if name == 'label' else name}{place}": it for name, it in candidate.items()}
    if "error" in row:
        row["error"] = row["error"]["message"]
    if "similar" in row:
        ranked = [{"rank": rank, **relative} for rank, relative in enumerate(row["similar"], 1)]
        row = {"query": row["id"], "similar": ranked}
    if "pairs" in row:
        row.pop("text", None)
    items = next((row.pop(name) for name in LISTS if name in row), None)
    for item in items or [{}]:
        yield row | item


def _free(name: str, own: Any, sources: Any) -> str:
    """Rename a source's column that has the name of one of the result's own."""
    free = name
    while free in own or (free != name and free in sources):
        free = f"source_{free}"
    return free
