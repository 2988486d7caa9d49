"""Names the raga or church mode of a notated melody.

>>> import pakad
>>> pakad.identify("N, R G - M D N - D P M R G - R N, R S")["candidates"][0]["label"]
'Yaman'
"""

from ._core import VERSION as _VERSION
from ._core import Piece
from ._corpus import Identifier, build_corpus, identify, identify_many, twins
from ._errors import BuildError, Error, LoadError, NotFittedError, PrivacyError, ReadError, ReadWarning
from ._estimators import Classifier, Segmenter
from ._reading import read, read_files
from ._records import Answer, Candidate, Hints, Manifest, Raga, Twin

__version__ = _VERSION

__all__ = [
    "Answer",
    "BuildError",
    "Candidate",
    "Classifier",
    "Error",
    "Hints",
    "Identifier",
    "LoadError",
    "Manifest",
    "NotFittedError",
    "Piece",
    "PrivacyError",
    "Raga",
    "ReadError",
    "ReadWarning",
    "Segmenter",
    "Twin",
    "build_corpus",
    "identify",
    "identify_many",
    "read",
    "read_files",
    "twins",
]
