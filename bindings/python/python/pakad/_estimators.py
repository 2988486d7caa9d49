"""The classifier and the segmenter."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

from . import _core
from ._base import (
    Array,
    Estimator,
    NotFittedError,
    Weights,
    accuracy,
    array,
    labels_of,
    one_tradition,
    seed_of,
    weights_of,
    whole,
)
from ._core import Piece
from ._errors import PrivacyError
from ._reading import Melodies, StrPath, batch, existing

if TYPE_CHECKING:
    from typing_extensions import Self

Representation = Literal["pitches", "intervals", "collapsed"]
MOST_REPEATS = 10
"""How many times a segmenter's weights may repeat the average melody, and so lengthen its training."""


class Segmented(str):
    """A melody as `Segmenter.transform` gives it: a text with one word for each segment, which remembers its origin."""

    segments: list[bytes]
    tradition: str
    private: bool

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if self.private:
            raise PrivacyError("segments that come from a private piece cannot be pickled")
        return super().__reduce_ex__(protocol)


class Classifier(Estimator):
    """TF-IDF over n-grams, then a linear SVM. After a Segmenter in a pipeline, it counts segments instead.

    `max_features` keeps the commonest terms, or all if None. `C` is the SVM's cost of an error; None chooses it by
    cross-validation, and `C_` tells which was chosen.
    """

    def __init__(
        self,
        *,
        ngram_range: tuple[int, int] = (1, 7),
        max_features: int | None = 5000,
        C: float | None = 1.0,
        representation: Representation = "pitches",
    ) -> None:
        self.ngram_range = ngram_range
        self.max_features = max_features
        self.C = C
        self.representation = representation

    def fit(self, X: Melodies, y: Iterable[Any], sample_weight: Weights = None) -> Self:
        """Learn each melody's label. An error on a melody costs `C` times its weight."""
        items = batch(X)
        labels, weights = labels_of(y, len(items)), weights_of(sample_weight, len(items))
        shortest, longest = (whole("ngram_range", length) for length in self.ngram_range)
        most = None if self.max_features is None else whole("max_features", self.max_features)
        melodies, tradition, private = _examples(items, None, self.representation)
        melodies, labels, weights = ([*compress(column, weights)] for column in (melodies, labels, weights))
        if len(set(labels)) == 1:
            raise ValueError("training needs two labels or more, but all the melodies are of one class")
        training = (melodies, [str(label) for label in labels], (shortest, longest), most, self.C, weights)
        model = _core.Classifier(*training)
        self._set_classes(labels, model.classes)
        self._model, self._training, self._representation = model, training, self.representation
        self.C_, self.tradition_, self.private_ = model.c, tradition, private
        return self

    def predict(self, X: Melodies) -> Array:
        """Return each melody's most likely label."""
        rows = self._in_order(self._decide(X))
        return array([self.classes_[row.index(max(row))] for row in rows])

    def decision_function(self, X: Melodies) -> Array:
        """Return a value for each melody and each of `classes_`. With two classes, there is only the second's."""
        rows = self._in_order(self._decide(X))
        return array([(second - first) / 2 for first, second in rows] if len(self.classes_) == 2 else rows)

    def score(self, X: Melodies, y: Iterable[Any], sample_weight: Weights = None) -> float:
        """Return the accuracy."""
        return accuracy(self.predict(X), y, sample_weight)

    def _decide(self, X: Iterable[Any]) -> list[list[float]]:
        self._check_fitted()
        melodies, _, _ = _examples(X, self.tradition_, self._representation)
        return self._model.decision_values(melodies) if melodies else []

    # The core has no file format for a classifier, but the same examples always give the same one.
    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self.__sklearn_is_fitted__():
            self._model = _core.Classifier(*self._training)


def _examples(X: Iterable[Any], tradition: str | None, representation: str) -> tuple[list[Any], str, bool]:
    """Return melodies as the core takes them, their tradition, and whether any is private."""
    items = batch(X)
    if items and all(isinstance(item, Segmented) for item in items):
        tradition = tradition or items[0].tradition
        if any(item.tradition != tradition for item in items):
            raise ValueError(f"the model is of {tradition}, and some of the segments are not")
        return [item.segments for item in items], tradition, any(item.private for item in items)
    pieces = one_tradition(items, tradition)
    return _core.symbols(pieces, representation), pieces[0].tradition if pieces else "", _any_private(pieces)


def _any_private(pieces: list[Piece]) -> bool:
    return any(piece.visibility == "private" for piece in pieces)


class Segmenter(Estimator):
    """A nested hierarchical Pitman-Yor model of the segments that recur in melodies.

    Fitted with labels, it has one model for each and can `predict`; `per_class=False` ignores the labels.
    `max_length` is the most notes in a segment. The same number as `random_state` and the same melodies give the same
    model; it may also be None or a NumPy generator.
    """

    def __init__(
        self,
        *,
        epochs: int = 200,
        max_length: int = 7,
        per_class: bool = True,
        representation: Representation = "pitches",
        random_state: Any = 0,
    ) -> None:
        self.epochs = epochs
        self.max_length = max_length
        self.per_class = per_class
        self.representation = representation
        self.random_state = random_state

    def fit(self, X: Melodies, y: Iterable[Any] | None = None, sample_weight: Weights = None) -> Self:
        """Learn the melodies' segments. A weight is how many times a melody counts, and fractions are rounded."""
        epochs, longest = whole("epochs", self.epochs), whole("max_length", self.max_length)
        pieces = one_tradition(X, None)
        if not pieces:
            raise ValueError("there are no melodies to train on")
        places = _repeats(weights_of(sample_weight, len(pieces)))
        given = labels_of(y, len(pieces)) if self.per_class and y is not None else None
        private, labels = _any_private(pieces), given and [given[place] for place in places]
        pieces = [pieces[place] for place in places]
        licences = sorted({piece.licence or "not stated" for piece in pieces})
        credits = sorted({piece.source or "not stated" for piece in pieces})
        model = _core.Segmenter.train(
            _core.symbols(pieces, self.representation),
            None if labels is None else [str(label) for label in labels],
            (epochs, seed_of(self.random_state), longest),
            (pieces[0].tradition, self.representation, licences, credits),
        )
        return self._adopt(model, labels or [], private)

    def segment(self, X: Melodies) -> list[list[str]]:
        """Return each melody's most probable segments, each as the names of its notes."""
        pieces = self._pieces(X)
        return self._model.named_segments(pieces)

    def segment_volpiano(self, X: Melodies) -> list[list[str | None]]:
        """Return the same segments in Volpiano. One that it cannot write, such as a raga's, is None."""
        pieces = self._pieces(X)
        return self._model.volpiano_segments(pieces)

    def draw(self, X: Melodies) -> str:
        """Draw the melodies in staff notation, with their segments marked, as SVG."""
        pieces = self._pieces(X)
        return self._model.draw(pieces)

    def transform(self, X: Melodies) -> Any:
        """Return each melody as a text of segments, for a Classifier or a text vectorizer.

        It is a list, or one column of a data frame if `set_output` asks for that.
        """
        pieces, texts = self._pieces(X), []
        for piece, (words, segments) in zip(pieces, self._model.symbol_segments(pieces), strict=True):
            text = Segmented(words)
            text.segments, text.tradition = segments, self.tradition_
            text.private = self.private_ or piece.visibility == "private"
            texts.append(text)
        return self._contained(texts, X)

    def fit_transform(self, X: Melodies, y: Iterable[Any] | None = None, sample_weight: Weights = None) -> Any:
        """Fit, and transform the same melodies."""
        melodies = X if hasattr(X, "shape") else batch(X)
        return self.fit(melodies, y, sample_weight).transform(melodies)

    def set_output(self, *, transform: Literal["default", "pandas", "polars"] | None = None) -> Self:
        """Choose what `transform` returns. None changes nothing."""
        if transform not in (None, "default", "pandas", "polars"):
            raise ValueError(f'transform must be "default", "pandas" or "polars", not {transform!r}')
        if transform:
            # scikit-learn's `clone` copies the attribute of this name.
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Return the name of the one column that `transform` makes."""
        self._check_fitted()
        return array(["segments"], object)

    def _contained(self, texts: list[Segmented], X: Any) -> Any:
        # scikit-learn's own wrapper would let the frame make plain strings of them, which lose their mark of privacy.
        sklearn = sys.modules.get("sklearn")
        default = sklearn.get_config()["transform_output"] if sklearn else "default"
        match getattr(self, "_sklearn_output_config", {}).get("transform", default):
            case "pandas":
                import pandas

                index = X.index if isinstance(X, pandas.Series | pandas.DataFrame) else None
                return pandas.DataFrame({"segments": texts}, index, dtype=object)
            case "polars":
                import polars

                return polars.Series("segments", texts, polars.Object).to_frame()
        return texts

    def predict(self, X: Melodies) -> Array:
        """Return the label whose model finds each melody most likely."""
        pieces = self._to_label(X)
        labels = dict(zip(self._columns, self.classes_, strict=True))
        return array([labels[column] for column in self._model.classify(pieces)])

    def predict_proba(self, X: Melodies) -> Array:
        """Return the probability of each of `classes_`, all being equally likely beforehand. It is not calibrated."""
        pieces = self._to_label(X)
        return array([_softmax(row) for row in self._in_order(self._model.log_likelihoods(pieces))])

    def score(self, X: Melodies, y: Iterable[Any] | None = None, sample_weight: Weights = None) -> float:
        """Return the accuracy or, without labels here or in `fit`, minus the bits per note."""
        pieces = self._pieces(X)
        if y is None or not self._model.classes:
            return -self._model.bits_per_note(pieces, weights_of(sample_weight, len(pieces)))
        return accuracy(self.predict(pieces), y, sample_weight)

    def save(self, path: StrPath) -> None:
        """Write the file that `Segmenter.load` and `pakad segment --load` read.

        Raises PrivacyError, or OSError if a file of another kind is in the way.
        """
        self._check_fitted()
        self._check_public()
        self._model.save(path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a saved model, whose labels are strings. The file does not record the parameters of its training."""
        model = _core.Segmenter.load(existing(path))
        loaded = cls(per_class=bool(model.classes), representation=model.representation)
        return loaded._adopt(model, model.classes, private=False)

    def _adopt(self, model: _core.Segmenter, labels: list[Any], private: bool) -> Self:
        self._set_classes(labels, model.classes)
        self._model, self.tradition_, self.private_ = model, model.tradition, private
        return self

    def _pieces(self, X: Melodies) -> list[Piece]:
        self._check_fitted()
        return one_tradition(X, self.tradition_)

    def _to_label(self, X: Melodies) -> list[Piece]:
        pieces = self._pieces(X)
        if not self._model.classes:
            raise NotFittedError("this Segmenter was fitted without labels: `segment` gives its segments")
        return pieces

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import TransformerTags

        tags = super().__sklearn_tags__()
        tags.target_tags.required, tags.transformer_tags = False, TransformerTags(preserves_dtype=[])
        if not self.per_class:
            tags.estimator_type = tags.classifier_tags = None
        return tags


def _repeats(weights: list[float]) -> list[int]:
    """List each melody's place as often as it counts. The model keeps whole counts, so other weights are rounded."""
    counted = [weight for weight in weights if weight]
    unit = 1.0 if all(weight.is_integer() for weight in counted) else min(counted)
    unit = max(unit, sum(counted) / len(counted) / MOST_REPEATS)
    return [place for place, weight in enumerate(weights) if weight for _ in range(max(1, round(weight / unit)))]


def _softmax(logs: list[float]) -> list[float]:
    highest = max(logs)
    weights = [math.exp(log - highest) for log in logs]
    total = sum(weights)
    return [weight / total for weight in weights]
