"""Identifies and checks pieces, and looks ragas up."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NoReturn, overload

from . import _core
from ._core import Piece
from ._errors import PrivacyError, ReadError
from ._reading import Melodies, Sources, StrPath, batch, existing, goes_on, name_of, names_of, paths, pieces_of, warn
from ._records import Answer, Failure, Hints, Manifest, Raga
from ._search_records import Checked, Comparison

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Artifact = StrPath | bytes


class Identifier:
    """Loaded artifacts: the shipped ones, or your own from a path or from bytes, one for each tradition.

    It cannot be changed, and threads may share one. Raises LoadError if an artifact is not sound.
    """

    def __init__(self, artifact: Artifact | Iterable[Artifact] | None = None) -> None:
        several = [artifact] if isinstance(artifact, str | PathLike | bytes) else artifact or []
        self._core = _core.Identifier([one if isinstance(one, bytes) else existing(one) for one in several])

    def identify(self, melody: str | Piece, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]) -> Answer:
        """Rank the ragas or modes for notation or a piece, and keep the `top` ones. Raises ReadError.

        `evidence=False` leaves that field out, which is faster.
        """
        return self._core.answer(melody, {"top": positive(top), "evidence": evidence}, hints)

    @overload
    def identify_many(
        self,
        melodies: Melodies,
        *,
        top: int = 5,
        evidence: bool = True,
        errors: Literal["raise"] = "raise",
        **hints: Unpack[Hints],
    ) -> list[Answer]: ...

    @overload
    def identify_many(
        self,
        melodies: Iterable[object],
        *,
        top: int = 5,
        evidence: bool = True,
        errors: Literal["return"],
        **hints: Unpack[Hints],
    ) -> list[Answer | Failure]: ...

    def identify_many(
        self,
        melodies: Iterable[object],
        *,
        top: int = 5,
        evidence: bool = True,
        errors: str = "raise",
        **hints: Unpack[Hints],
    ) -> list[Any]:
        """Identify each melody, on all cores.

        A ReadError has the `index` of the first bad one. With `errors="return"`, a bad or missing melody gets a dict
        with the one key `error` in place of its answer.
        """
        options = {"top": positive(top), "evidence": evidence}
        return self._core.answers(batch(melodies), options, hints, goes_on(errors, "return"))

    def check(
        self, melody: str | Piece, raga: str | None = None, *, mode: int | str | None = None, **hints: Unpack[Hints]
    ) -> Checked:
        """Find where a piece departs from a raga or a mode, or else from its own. Raises ReadError if it has none."""
        return self._core.check(melody, _against(raga, mode), hints)

    def check_many(
        self,
        melodies: Iterable[Any],
        raga: str | None = None,
        *,
        mode: int | str | None = None,
        errors: Literal["raise", "return"] = "raise",
        **hints: Unpack[Hints],
    ) -> list[Any]:
        """Check each melody, on all cores. Each gives a `Checked`, or a `Failure` as in `identify_many`."""
        return self._core.checks(batch(melodies), _against(raga, mode), hints, goes_on(errors, "return"))

    def compare(self, a: str, b: str, *, tradition: str | None = None) -> Comparison:
        """Tell two ragas apart: in one table where one has both names, and otherwise across two. Raises ReadError."""
        return self._core.compare(a, b, tradition)

    def with_tables(self, tables: Sources) -> Self:
        """Return a copy whose tables have the ragas, forms and aliases of TOML files or folders. Raises BuildError."""
        return self._around(self._core.with_tables(paths(tables)))

    def with_examples(self, melodies: Melodies, labels: Iterable[Any] | None = None, **hints: Unpack[Hints]) -> Self:
        """Return a copy that also learns from your own labelled pieces. `labels` replace those that they have.

        No piece is ever scored by itself or its twin. The pieces may be private: nothing of the copy can be saved or
        pickled. Those without a label that the table knows are left out, with a ReadWarning.
        """
        pieces = pieces_of(melodies, hints)
        core, unused = self._core.with_examples(_core.renamed(pieces, None, names_of(labels, pieces, "labels")))
        if unused:
            count = f"{len(unused)} of {len(pieces)} pieces have no label that the table knows"
            warn(f"{count}, and are not used (first: item {unused[0]}, {pieces[unused[0]].id!r})")
        return self._around(core)

    def of(self, tradition: str) -> Self:
        """Return a copy whose `manifest`, `raga` and `suggest` speak of another tradition. Raises ReadError."""
        return self._around(self._core.of(tradition))

    def ragas(self, name: str | None = None, *, tradition: str | None = None) -> list[Raga]:
        """List the ragas of this name, or all, in one tradition or in each. One name may mean a raga in each.

        Raises ReadError for an unknown name, and says what it may have meant.
        """
        return self._core.ragas(name_of(name), tradition)

    def raga(self, name: str) -> Raga | None:
        """Look a raga up by any spelling or alias. Where a name means two, this identifier's own tradition wins."""
        if name_of(name) is None:
            return None
        try:
            return min(self.ragas(name), key=lambda raga: raga["tradition"] != self._core.tradition)
        except ReadError:
            return None

    def suggest(self, name: str) -> list[str]:
        """List the labels that an unknown name may have meant."""
        return self._core.suggest(name)

    @property
    def manifest(self) -> Manifest:
        """What the artifact holds, and under what terms."""
        return self._core.manifest()

    def _around(self, core: _core.Identifier) -> Self:
        other = object.__new__(type(self))
        other._core = core
        return other

    def __repr__(self) -> str:
        return "<Identifier {hash:.8}: {tradition}, {examples} examples>".format_map(self.manifest)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        if self._core.has_examples:
            raise PrivacyError("an identifier that has your own pieces as examples cannot be pickled")
        raise TypeError("an Identifier cannot be pickled: load its artifact in each process, or use threads")


def positive(top: int) -> int:
    if top < 1:
        raise ValueError(f"top must be at least 1, not {top}")
    return top


def _against(raga: str | None, mode: int | str | None) -> dict[str, str | None]:
    raga, mode = name_of(raga), name_of(mode)
    if raga is not None and mode is not None:
        raise TypeError("give a raga or a mode, not both")
    return {"raga": mode if raga is None else raga}


shipped = cache(Identifier)


def identify(melody: str | Piece, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]) -> Answer:
    """Name the raga or mode of notation or a piece, with the shipped artifacts. Raises ReadError."""
    return shipped().identify(melody, top=top, evidence=evidence, **hints)


@overload
def identify_many(
    melodies: Melodies,
    *,
    top: int = 5,
    evidence: bool = True,
    errors: Literal["raise"] = "raise",
    **hints: Unpack[Hints],
) -> list[Answer]: ...


@overload
def identify_many(
    melodies: Iterable[object],
    *,
    top: int = 5,
    evidence: bool = True,
    errors: Literal["return"],
    **hints: Unpack[Hints],
) -> list[Answer | Failure]: ...


def identify_many(
    melodies: Iterable[Any], *, top: int = 5, evidence: bool = True, errors: Any = "raise", **hints: Unpack[Hints]
) -> list[Any]:
    """Identify each melody with the shipped artifacts, on all cores. See `Identifier.identify_many`."""
    answers: list[Any] = shipped().identify_many(melodies, top=top, evidence=evidence, errors=errors, **hints)
    return answers


def ragas(name: str | None = None, *, tradition: str | None = None) -> list[Raga]:
    """List the shipped tables' ragas of this name, or all. See `Identifier.ragas`."""
    return shipped().ragas(name, tradition=tradition)


def check(
    melody: str | Piece, raga: str | None = None, *, mode: int | str | None = None, **hints: Unpack[Hints]
) -> Checked:
    """Check a piece against a raga or a mode of the shipped artifacts. See `Identifier.check`."""
    return shipped().check(melody, raga, mode=mode, **hints)


def check_many(
    melodies: Iterable[Any],
    raga: str | None = None,
    *,
    mode: int | str | None = None,
    errors: Literal["raise", "return"] = "raise",
    **hints: Unpack[Hints],
) -> list[Any]:
    """Check each melody with the shipped artifacts, on all cores. See `Identifier.check_many`."""
    return shipped().check_many(melodies, raga, mode=mode, errors=errors, **hints)


def compare(a: str, b: str, *, tradition: str | None = None) -> Comparison:
    """Tell two ragas of the shipped tables apart. See `Identifier.compare`."""
    return shipped().compare(a, b, tradition=tradition)
