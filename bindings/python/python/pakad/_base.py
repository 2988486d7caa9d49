"""scikit-learn's conventions, kept without importing it or needing NumPy."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _core
from ._core import Piece
from ._errors import NotFittedError, PrivacyError, ReadWarning
from ._reading import batch

if TYPE_CHECKING:
    from typing_extensions import Self

Array = Any
"""A NumPy array where NumPy is installed, and otherwise a list."""


def array(values: list[Any]) -> Array:
    try:
        import numpy
    except ImportError:
        return values
    return numpy.array(values)


def whole(name: str, value: Any) -> int:
    """Check a parameter that the core takes as an unsigned integer."""
    if not isinstance(value, Integral) or not 0 <= int(value) < 2**64:
        raise ValueError(f"{name} must be a whole number from 0 up, not {value!r}")
    return int(value)


def labels_of(y: Iterable[Any]) -> list[Any]:
    labels = batch(y)
    for index, label in enumerate(labels):
        # A data frame's missing value is NaN, which differs from itself.
        if label is None or label != label:
            raise ValueError(f"item {index} has no label: leave it out")
    return labels


def pieces_of(X: Iterable[Any], tradition: str | None) -> list[Piece]:
    """Read melodies that must all be of this tradition, or else of the first one's."""
    pieces = _core.read_each(batch(X), {})
    for index, piece in enumerate(pieces):
        if piece.tradition != (tradition := tradition or piece.tradition):
            raise ValueError(f"item {index} is {piece.tradition}, but the model is of {tradition}")
    if doubtful := [index for index, piece in enumerate(pieces) if piece.alternative]:
        first = f"item {doubtful[0]} was read as {pieces[doubtful[0]].dialect}"
        message = f"melodies that fit two dialects: {len(doubtful)} ({first}). Give `pakad.read` a dialect"
        warnings.warn(message, ReadWarning, stacklevel=4)
    return pieces


class Estimator:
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

    def _best(self, rows: list[list[float]]) -> Array:
        classes = list(self.classes_)
        return array([classes[row.index(max(row))] for row in self._in_order(rows)])


def accuracy(predicted: Array, y: Iterable[Any]) -> float:
    labels = labels_of(y)
    if len(labels) != len(predicted) or not labels:
        raise ValueError(f"there are {len(predicted)} melodies and {len(labels)} labels to score")
    if isinstance(labels[0], str) != isinstance(predicted[0], str):
        raise ValueError(f"a label such as {labels[0]!r} is not of the type that the model was fitted on")
    return sum(bool(ours == theirs) for ours, theirs in zip(predicted, labels, strict=True)) / len(labels)
