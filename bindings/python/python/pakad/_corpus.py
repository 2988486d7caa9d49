"""Identifies pieces, finds twins and builds artifacts."""

from __future__ import annotations

import json
from functools import cache
from typing import TYPE_CHECKING, cast

from . import _core
from ._core import Piece
from ._reading import Melodies, Sources, StrPath, batch, existing, paths
from ._records import Answer, Hints, Manifest, Raga, Twin

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Identifier:
    """A loaded artifact: the shipped one, or your own from a path or from bytes. Threads may share one.

    Raises LoadError if the artifact is not sound.
    """

    def __init__(self, artifact: StrPath | bytes | None = None) -> None:
        if artifact is None:
            self._core = _core.Identifier.shipped()
        elif isinstance(artifact, bytes):
            self._core = _core.Identifier.from_bytes(artifact)
        else:
            self._core = _core.Identifier.load(existing(artifact))

    def identify(self, melody: str | Piece, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]) -> Answer:
        """Rank the ragas or modes for notation or a piece, and keep the `top` ones. Raises ReadError.

        `evidence=False` leaves that field out, which is faster.
        """
        answer: Answer = json.loads(self._core.answer(melody, (_positive(top), evidence), hints))
        return answer

    def identify_many(
        self, melodies: Melodies, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]
    ) -> list[Answer]:
        """Identify each melody, on all cores. A ReadError has the `index` of the first bad one."""
        return [json.loads(answer) for answer in self._core.answers(batch(melodies), (_positive(top), evidence), hints)]

    def raga(self, name: str) -> Raga | None:
        """Look a raga up by any spelling or alias."""
        return cast("Raga | None", json.loads(self._core.raga(name)))

    def suggest(self, name: str) -> list[str]:
        """List the labels that an unknown name may have meant."""
        return self._core.suggest(name)

    @property
    def manifest(self) -> Manifest:
        """What the artifact holds, and under what terms."""
        return cast("Manifest", json.loads(self._core.manifest()))

    def __repr__(self) -> str:
        return "<Identifier {hash:.8}: {tradition}, {examples} examples>".format_map(self.manifest)


def _positive(top: int) -> int:
    if top < 1:
        raise ValueError(f"top must be at least 1, not {top}")
    return top


_shipped = cache(Identifier)


def identify(melody: str | Piece, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]) -> Answer:
    """Name the raga or mode of notation or a piece, with the shipped artifact. Raises ReadError."""
    return _shipped().identify(melody, top=top, evidence=evidence, **hints)


def identify_many(melodies: Melodies, *, top: int = 5, evidence: bool = True, **hints: Unpack[Hints]) -> list[Answer]:
    """Identify each melody with the shipped artifact, on all cores."""
    return _shipped().identify_many(melodies, top=top, evidence=evidence, **hints)


def twins(melodies: Melodies, **hints: Unpack[Hints]) -> list[Twin]:
    """Find every pair of melodies that are the same, or nearly so. The pairs are sorted."""
    return [Twin(*twin) for twin in _core.twins(_core.read_each(batch(melodies), hints))]


def build_corpus(
    public: Sources,
    out: StrPath,
    *,
    private: Sources = (),
    table: StrPath | None = None,
    tuning: StrPath | None = None,
    licence: str | None = None,
    credit: str | None = None,
    skip_bad: bool = False,
    **hints: Unpack[Hints],
) -> str:
    """Build an artifact from the public pieces of files and folders, write it to `out`, and return the report.

    The arguments are the flags of `pakad build-corpus`. After a BuildError or an interrupt, `out` is untouched. It is a
    BuildError if `out` is an input, or a file that is no artifact.
    """
    sources = (paths(public), paths(private))
    return _core.build_corpus(sources, out, (table, tuning), (licence, credit), skip_bad, hints)
