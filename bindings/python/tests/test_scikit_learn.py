"""The estimators among scikit-learn's own tools, and under its own checks."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

import pakad
from pakad import Classifier, Segmenter


@pytest.fixture(params=[Classifier(), Segmenter(epochs=10)], ids=repr)
def model(request):
    return clone(request.param)


def values(model, X):
    return (model.predict_proba if isinstance(model, Segmenter) else model.decision_function)(X)


def test_not_being_fitted_is_scikit_learns_error(model):
    assert issubclass(pakad.NotFittedError, NotFittedError)
    for call in (lambda: check_is_fitted(model), lambda: model.score(["S R G"], [1]), lambda: model.predict(["S R G"])):
        with pytest.raises(NotFittedError) as caught:
            call()
    assert type(pickle.loads(pickle.dumps(caught.value))) is pakad.NotFittedError


def test_random_state_takes_none_and_generators(planted):
    def fitted(random_state):
        return values(Segmenter(epochs=2, random_state=random_state).fit(*planted), planted[0]).tolist()

    assert fitted(None) != fitted(None)
    for make in (np.random.RandomState, np.random.default_rng, np.random.seed, np.int64):
        assert fitted(make(1)) == fitted(make(1)) != fitted(make(2))
    with pytest.raises(ValueError, match="random_state"):
        fitted("one")


@pytest.mark.parametrize("heavy", [9, 0.9, 90])
def test_the_heavier_of_two_contradictory_melodies_wins(model, heavy):
    X, y = ["S R G P D P G R S"] * 2 + ["S g m d n d m g S"] * 2, ["a", "b"] * 2
    weights = np.array([1, 1 / 9, 1 / 9, 1]) * heavy
    assert model.fit(X, y, sample_weight=weights).predict(X[1:3]).tolist() == ["a", "b"]
    assert (model.score(X, y), model.score(X, y, sample_weight=weights)) == (0.5, pytest.approx(0.9))
    assert model.fit(X, y, sample_weight=weights[[1, 0, 3, 2]]).predict(X[1:3]).tolist() == ["b", "a"]


def test_a_weight_of_one_changes_nothing_and_one_of_zero_leaves_a_melody_out(model, planted):
    X, y = planted
    expected = values(clone(model).fit(X, y), X)
    assert (values(model.fit([*X, "S S S S"], [*y, "other"], [1] * 60 + [0]), X) == expected).all()
    for weights in ([1] * 59, [-1] * 60, [0] * 60, [np.nan] * 60, [None] * 60):
        with pytest.raises(ValueError, match="sample_weight"):
            model.fit(X, y, weights)


def test_a_weighted_fit_survives_pickling(model, planted):
    model.fit(*planted, sample_weight=np.linspace(0.5, 3, 60))
    assert (values(pickle.loads(pickle.dumps(model)), planted[0]) == values(model, planted[0])).all()


def test_bits_per_note_are_weighted(planted):
    X, model = planted[0][:2], Segmenter(epochs=2).fit(planted[0])
    assert model.score(X, sample_weight=[2, 1]) == pytest.approx(model.score([X[0], *X]))


def test_weights_are_routed(planted):
    weights = [0 if label == "Kafi" else 1 for label in planted[1]]
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(
            Segmenter(epochs=10, per_class=False).set_fit_request(sample_weight=True),
            Classifier().set_fit_request(sample_weight=True).set_score_request(sample_weight=True),
        )
        found = cross_validate(pipeline, *planted, cv=2, params={"sample_weight": weights}, return_estimator=True)
    assert found["estimator"][0].classes_.tolist() == ["Bhupali", "Yaman"]
    assert found["test_score"].mean() > 0.9


@pytest.mark.parametrize("dtype", ["string", "category", "Int64", "boolean"])
def test_pandas_own_types_may_be_labels(model, planted, dtype):
    labels = pd.Series([label == "Kafi" for label in planted[1]]).astype(dtype)
    assert cross_val_score(model, pd.Series(planted[0]), labels, cv=2, error_score="raise").mean() > 0.9


@pytest.mark.parametrize("representation", ["pitches", "intervals", "collapsed"])
def test_a_text_vectorizer_counts_the_segments(planted, representation):
    segmenter = Segmenter(epochs=20, per_class=False, representation=representation)
    pipeline = make_pipeline(segmenter, TfidfVectorizer(), LinearSVC())
    assert cross_val_score(pipeline, *planted, cv=3, error_score="raise").mean() > 0.9
    texts = segmenter.fit_transform(planted[0])
    assert len(TfidfVectorizer().fit(texts).vocabulary_) == len({part for text in texts for part in text.segments})


def test_words_tell_apart_what_case_and_marks_do():
    assert Segmenter(epochs=1, max_length=1).fit_transform(["N, n, S r R S'"]) == ["d1 d2 u0 u1 u2 u12"]
    assert Segmenter(epochs=1, max_length=1, representation="intervals").fit_transform(["G P G"]) == ["u0 u3 d3"]


@pytest.mark.parametrize(("container", "kind"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)])
def test_set_output_gives_a_frame_that_keeps_its_privacy(planted, container, kind):
    X = pd.Series([f"visibility: private\n{melody}" for melody in planted[0]], index=range(100, 160))
    pipeline = make_pipeline(Segmenter(epochs=20, per_class=False), Classifier())
    expected = clone(pipeline).fit(X, planted[1]).decision_function(X)
    pipeline = clone(pipeline.set_output(transform=container)).fit(X, planted[1])
    frame = pipeline[0].transform(X)
    assert (type(frame), [*frame.columns]) == (kind, ["segments"])
    assert container == "polars" or frame.index.equals(X.index)
    assert (pipeline.decision_function(X) == expected).all()
    with pytest.raises(pakad.PrivacyError):
        pickle.dumps(pipeline[1])
    with sklearn.config_context(transform_output=container):
        assert type(Segmenter(epochs=1).fit_transform(X)) is kind


def test_a_column_of_a_frame_may_be_picked(planted):
    frame = pd.DataFrame({"melody": planted[0], "page": 1})
    words = make_pipeline(Segmenter(epochs=20, per_class=False), TfidfVectorizer())
    for column in ("melody", ["melody"]):
        pipeline = make_pipeline(make_column_transformer((words, column)), LinearSVC())
        assert pipeline.fit(frame, planted[1]).score(frame, planted[1]) > 0.9


def test_a_classifiers_weights_multiply_its_cost(planted):
    X, y = planted
    weighted = Classifier(C=0.1).fit(X, y, [3] * 60).decision_function(X)
    assert weighted == pytest.approx(Classifier(C=0.3).fit(X, y).decision_function(X), abs=1e-4)
