"""Names the raga or church mode of a notated melody.

>>> import pakad
>>> pakad.identify("N, R G - M D N - D P M R G - R N, R S")["candidates"][0]["label"]
'Yaman'
"""

from typing import TYPE_CHECKING

from ._build import build_corpus
from ._collection import Collection, align
from ._core import VERSION as _VERSION
from ._core import Piece
from ._errors import BuildError, Error, LoadError, PrivacyError, ReadError, ReadWarning
from ._frames import to_frame
from ._identifier import Identifier, check, check_many, compare, identify, identify_many, ragas
from ._reading import read, read_all, read_files
from ._records import Answer, Candidate, Failure, Hints, Manifest, Notice, Raga, Twin
from ._search_records import (
    Alignment,
    Checked,
    Comparison,
    Finding,
    LabelCount,
    Match,
    Member,
    Relative,
    Relatives,
    SearchOptions,
)
from ._twins import twin_groups, twins

__version__ = _VERSION

__all__ = [
    "Alignment",
    "Answer",
    "BuildError",
    "Candidate",
    "Checked",
    "Classifier",
    "Collection",
    "Comparison",
    "Error",
    "Failure",
    "Finding",
    "Hints",
    "Identifier",
    "LabelCount",
    "LoadError",
    "Manifest",
    "Match",
    "Member",
    "NotFittedError",
    "Notice",
    "Piece",
    "PrivacyError",
    "Raga",
    "ReadError",
    "ReadWarning",
    "Relative",
    "Relatives",
    "SearchOptions",
    "Segmenter",
    "Twin",
    "align",
    "build_corpus",
    "check",
    "check_many",
    "compare",
    "identify",
    "identify_many",
    "ragas",
    "read",
    "read_all",
    "read_files",
    "to_frame",
    "twin_groups",
    "twins",
]

if TYPE_CHECKING:
    from ._base import NotFittedError
    from ._estimators import Classifier, Segmenter
else:

    def __getattr__(name: str) -> type:
        # These derive from scikit-learn's classes where it is installed, and it takes a second to import.
        if name not in ("Classifier", "NotFittedError", "Segmenter"):
            raise AttributeError(f"module 'pakad' has no attribute {name!r}")
        from . import _estimators

        return getattr(_estimators, name)

    def __dir__() -> list[str]:
        return [*{*globals(), *__all__}]
