"""scikit-learn's conventions, kept whether or not it and NumPy are installed."""

from __future__ import annotations

import inspect
import math
import random
import sys
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsIndex

from ._core import Piece
from ._errors import Error, PrivacyError
from ._reading import batch, is_missing, pieces_of, warn

if TYPE_CHECKING:
    from typing_extensions import Self

    _Estimator = object
    _NotFitted = AttributeError
else:
    try:
        # Its base class brings metadata routing, and the diagrams that notebooks show.
        from sklearn.base import BaseEstimator as _Estimator
        from sklearn.exceptions import NotFittedError as _NotFitted
    except ImportError:
        _Estimator, _NotFitted = object, AttributeError

Array = Any
"""A NumPy array where NumPy is installed, and otherwise a list."""
Weights = Iterable[float] | None


class NotFittedError(Error, _NotFitted):
    """An estimator was used before `fit`. Where scikit-learn is installed, this is its NotFittedError too."""


def array(values: list[Any], dtype: type | None = None) -> Array:
    try:
        import numpy
    except ImportError:
        return values
    return numpy.array(values, dtype)


def whole(name: str, value: Any) -> int:
    """Check a parameter that the core takes as an unsigned integer."""
    if not isinstance(value, Integral) or not 0 <= int(value) < 2**64:
        raise ValueError(f"{name} must be a whole number from 0 up, not {value!r}")
    return int(value)


def seed_of(random_state: Any) -> int:
    """Take a seed, or draw one from a NumPy generator. None stands for NumPy's global one, or else Python's."""
    source = sys.modules.get("numpy.random") or random if random_state is None else random_state
    return int(source.random() * 2**53) if hasattr(source, "random") else whole("random_state", source)


def labels_of(y: Iterable[Any] | None, count: int) -> list[Any]:
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")
    labels = batch(y)
    if len(labels) != count:
        raise ValueError(f"each melody needs one label, but there are {count} melodies and {len(labels)} labels")
    for index, label in enumerate(labels):
        if is_missing(label):
            raise ValueError(f"item {index} has no label: leave it out")
    return labels


def weights_of(sample_weight: Weights, count: int) -> list[float]:
    if sample_weight is None:
        return [1.0] * count
    try:
        weights = [float(weight) for weight in batch(sample_weight)]
    except TypeError as error:
        raise ValueError(f"sample_weight must be a list or a column of numbers: {error}") from None
    if len(weights) != count:
        raise ValueError(f"there are {count} melodies and {len(weights)} weights in sample_weight")
    if not all(0 <= weight < math.inf for weight in weights) or not any(weights):
        raise ValueError("the weights in sample_weight must be finite and not negative, and not all zero")
    return weights


def one_tradition(X: Iterable[Any], tradition: str | None) -> list[Piece]:
    """Read melodies that must all be of this tradition, or else of the first one's."""
    pieces = pieces_of(X, {})
    for index, piece in enumerate(pieces):
        if piece.tradition != (tradition := tradition or piece.tradition):
            advice = "if that is wrong, give `pakad.read` a tradition"
            raise ValueError(f"item {index} is {piece.tradition}, but the model is of {tradition}: {advice}")
    if doubtful := [index for index, piece in enumerate(pieces) if piece.alternative]:
        first = f"item {doubtful[0]} was read as {pieces[doubtful[0]].dialect}"
        warn(f"melodies that fit two dialects: {len(doubtful)} ({first}). Give `pakad.read` a dialect")
    return pieces


class Estimator(_Estimator):
    """Its parameters are its constructor's arguments. What `fit` sets ends with an underscore."""

    classes_: Array
    """The labels, sorted."""
    private_: bool
    """Whether it was fitted on a private piece. If so, it cannot be saved or pickled."""
    tradition_: str

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters, which take effect at the next `fit`."""
        if unknown := params.keys() - self.get_params():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)}: use {[*self.get_params()]}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "private_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
        )

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        self._check_public()
        return super().__reduce_ex__(protocol)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        # A fit replaces what the last one made, and changes nothing in place.
        return self.__copy__()

    def _check_public(self) -> None:
        if getattr(self, "private_", False):
            raise PrivacyError("a model gives its melodies away, and this one was fitted on a private piece")

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")

    def _set_classes(self, labels: Sequence[Any], names: list[str]) -> None:
        """Match the labels, which may be numbers, with the core's names for them, which sort as text."""
        classes = sorted(set(labels))
        self.classes_, self._columns = array(classes), [names.index(str(label)) for label in classes]

    def _in_order(self, rows: list[list[float]]) -> list[list[float]]:
        return [[row[column] for column in self._columns] for row in rows]


def accuracy(predicted: Array, y: Iterable[Any], sample_weight: Weights) -> float:
    labels, weights = labels_of(y, len(predicted)), weights_of(sample_weight, len(predicted))
    if not labels:
        raise ValueError("there are no melodies to score")
    if isinstance(labels[0], str) != isinstance(predicted[0], str):
        raise ValueError(f"a label such as {labels[0]!r} is not of the type that the model was fitted on")
    return sum(weight for ours, theirs, weight in zip(predicted, labels, weights, strict=True) if ours == theirs) / sum(
        weights
    )
