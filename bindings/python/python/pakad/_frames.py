"""Lays results out as a table for pandas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._core import Piece
from ._records import Twin

Row = dict[str, Any]


def to_frame(results: Iterable[Any]) -> Any:
    """Make a pandas DataFrame of one result, or of a list of pieces, answers, twins or ragas.

    Candidates become the columns `candidate1`, `probability1` and so on, and a source's other columns are carried over.
    """
    import pandas

    several = [results] if isinstance(results, Mapping | Piece | Twin) else results
    return pandas.DataFrame([row for result in several for row in _rows(result)])


def _rows(result: Any) -> Iterator[Row]:
    fields = result.to_dict() if isinstance(result, Piece) else result._asdict() if isinstance(result, Twin) else result
    row: Row = {}
    for key, value in fields.items():
        if key == "candidates":
            for place, candidate in enumerate(value, 1):
                row |= {f"{'candidate' if name == 'label' else name}{place}": it for name, it in candidate.items()}
        elif key == "error":
            row[key] = value["message"]
        elif key != "columns":
            row[key] = value
    yield row | {f"source_{name}" if name in row else name: cell for name, cell in fields.get("columns", {}).items()}
