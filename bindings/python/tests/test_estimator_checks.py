"""scikit-learn's own checks. They make only numbers, so the estimators here first turn each row into a melody."""

import functools

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import pakad

SWARAS = np.array([*"SrRgGmMPdDnN"])

# Checks with these in their names cannot hold.
EXCUSED = {
    "sparse": "a sparse matrix holds no text",
    "transformer_general": "it wants every row to be as long as those of the fit",
    "sample_weight_equivalence": "the order of the melodies moves the sampler, and the solver within its tolerance",
}


def on_numbers(method):
    @functools.wraps(method)
    def adapted(self, X, *args, **kwargs):
        if not (isinstance(X, list) and isinstance(X[0], str | pakad.Piece)):
            steps = np.clip(np.asarray(X, float) * 2 + 6, 0, 11).astype(int)
            X = [pakad.read(" ".join([*SWARAS[row]] * 3), dialect="sargam") for row in steps]
        return method(self, X, *args, **kwargs)

    return adapted


class OnNumbers:
    def __init_subclass__(cls):
        super().__init_subclass__()
        for name in ("fit", "predict", "predict_proba", "decision_function", "score", "transform", "fit_transform"):
            if hasattr(cls, name):
                setattr(cls, name, on_numbers(getattr(cls, name)))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.no_validation, tags.input_tags = True, type(tags.input_tags)()
        return tags


class Classifier(OnNumbers, pakad.Classifier):
    pass


class Segmenter(OnNumbers, pakad.Segmenter):
    def _contained(self, texts, X):
        """The checks compare outputs as numbers."""
        return np.array([[len(text.segments), len(text)] for text in texts], float)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [Classifier(), Segmenter(epochs=3)], ids=repr)
def test_scikit_learns_checks_pass(model):
    results = check_estimator(model, on_fail=None)
    failed = {it["check_name"]: it["exception"] for it in results if it["status"] == "failed"}
    assert {name: error for name, error in failed.items() if not any(part in name for part in EXCUSED)} == {}
    assert sum(it["status"] == "passed" for it in results) > 45
