"""Builds artifacts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _core
from ._reading import Sources, StrPath, paths
from ._records import Hints

if TYPE_CHECKING:
    from typing_extensions import Unpack


def build_corpus(
    public: Sources,
    out: StrPath,
    *,
    private: Sources = (),
    table: StrPath | None = None,
    add_tables: Sources = (),
    tuning: StrPath | None = None,
    licence: str | None = None,
    credit: str | None = None,
    skip_bad: bool = False,
    weights_only: bool = False,
    **hints: Unpack[Hints],
) -> str:
    """Build an artifact from the public pieces of files and folders, write it to `out`, and return the report.

    The arguments are the flags of `pakad build-corpus`. After a BuildError or an interrupt, `out` is untouched. It is a
    BuildError if `out` is an input, or a file that is no artifact.
    """
    keywords = {
        "public": paths(public),
        "private": paths(private),
        "table": table,
        "add_tables": paths(add_tables),
        "tuning": tuning,
        "licence": licence,
        "credit": credit,
        "skip_bad": skip_bad,
        "weights_only": weights_only,
    }
    return _core.build_corpus(out, keywords, hints)
