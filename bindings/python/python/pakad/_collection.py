"""Searches a collection for a phrase, and for a melody's relatives."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, cast

from . import _core
from ._core import Piece
from ._identifier import Identifier, positive, shipped
from ._reading import Melodies, batch, goes_on, names_of, pieces_of
from ._records import Hints
from ._search_records import Alignment, LabelCount, Match, Member, Relatives, SearchOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

UNNAMED = "notes"
"""The id of notation that gives none."""


class Collection:
    """Melodies of any traditions, indexed once and asked many times. It cannot be changed, and threads may share one.

    `labels` and `ids` replace the melodies' own. One that has no id gets its place, from "0". The identifier gives each
    label one spelling.
    """

    def __init__(
        self,
        melodies: Melodies,
        labels: Iterable[Any] | None = None,
        *,
        ids: Iterable[Any] | None = None,
        identifier: Identifier | None = None,
        **hints: Unpack[Hints],
    ) -> None:
        items = batch(melodies)
        given = pieces_of(items, hints)
        names = names_of(ids, given, "ids") or [None if piece.id == UNNAMED else piece.id for piece in given]
        own_ids = [name or str(place) for place, name in enumerate(names)]
        self.pieces = tuple(_core.renamed(given, own_ids, names_of(labels, given, "labels")))
        """The melodies, in the order that they were given."""
        self._core = _core.Collection(self.pieces, (identifier or shipped())._core)
        self._hints = hints
        # A piece is never its own relative, and is known by its id.
        pairs = zip(items, self.pieces, strict=True)
        self._renamed = {old: new for old, new in pairs if isinstance(old, Piece) and old.id != new.id}

    def search(self, phrase: str, **options: Unpack[SearchOptions]) -> list[Match]:
        """Find a phrase, in any notation, in the pieces of every tradition that can read it. Raises ReadError."""
        return self._core.matches(self._query(phrase, options))

    def summary(self, phrase: str, **options: Unpack[SearchOptions]) -> list[LabelCount]:
        """Count a search's matches by label, which shows how telling the phrase is."""
        return self._core.summary(self._query(phrase, options))

    def remarks(self, phrase: str, **options: Unpack[SearchOptions]) -> list[str]:
        """Say how a search reads the phrase, which traditions it leaves out, and what a looser one would find."""
        return self._core.remarks(self._query(phrase, options))

    def draw(self, phrase: str, *, top: int = 100, **options: Unpack[SearchOptions]) -> str:
        """Draw a search's first `top` matches in staff notation, as SVG."""
        return self._core.draw(self._query(phrase, options), positive(top))

    def similar(
        self, melody: str | Piece, *, top: int = 10, align: bool = False, columns: bool = False, **hints: Unpack[Hints]
    ) -> Relatives:
        """Find the `top` nearest melodies of its tradition, at any transposition. None has the piece's own id.

        `align` sets each one's notes beside the piece's, and `columns` gives each its row's other columns.
        """
        return self._core.similar(self._own(melody), {"top": positive(top), "align": align}, columns, hints)

    def similar_many(
        self,
        melodies: Iterable[Any] | None = None,
        *,
        top: int = 10,
        align: bool = False,
        columns: bool = False,
        errors: Literal["raise", "return"] = "raise",
        **hints: Unpack[Hints],
    ) -> list[Any]:
        """Do so for each melody, or else for each of the collection's own, on all cores.

        Each gives a `Relatives`, or a `Failure` as in `identify_many`.
        """
        items = self.pieces if melodies is None else map(self._own, batch(melodies))
        options = {"top": positive(top), "align": align}
        return self._core.similar_each(items, options, columns, hints, goes_on(errors, "return"))

    def families(self, *, threshold: float | None = None) -> list[Member]:
        """List every piece, family by family. A family is joined by a chain of relatives at least this similar."""
        return cast("list[Member]", json.loads(self._core.families({"threshold": threshold})))

    def _query(self, phrase: str, options: SearchOptions) -> _core._Query:
        rest = dict(options)
        return phrase, rest, {**self._hints, "tonic": rest.pop("tonic", None) or self._hints.get("tonic")}

    def _own(self, melody: Any) -> Any:
        return self._renamed.get(melody, melody) if isinstance(melody, Piece) else melody

    def __len__(self) -> int:
        return len(self.pieces)

    def __repr__(self) -> str:
        return f"<Collection of {len(self)} pieces>"


def align(a: str | Piece, b: str | Piece, **hints: Unpack[Hints]) -> Alignment:
    """Set two melodies note against note, at the transposition that brings them nearest. `text` is for printing."""
    alignment, text = _core.align(*pieces_of([a, b], hints))
    alignment["text"] = text
    return alignment
