"""The classifier and the segmenter, alone and under scikit-learn."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import pakad
from pakad import Classifier, Segmenter

CHANT = "1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--fg---fe--d--d---4"


@pytest.fixture(params=[Classifier(C=3.0), Segmenter(epochs=10)], ids=repr)
def model(request):
    return clone(request.param)


def test_cross_validation_finds_the_planted_motifs(model, planted):
    assert is_classifier(model)
    assert cross_val_score(model, *planted, error_score="raise").mean() > 0.9
    assert cross_val_score(model, np.array(planted[0]), planted[1], scoring="f1_macro").mean() > 0.9


def test_grid_search_works_across_processes(planted):
    pieces = [pakad.read(melody) for melody in planted[0]]
    search = GridSearchCV(Classifier(), {"ngram_range": [(1, 1), (1, 4)]}, n_jobs=2, error_score="raise")
    assert search.fit(pieces, planted[1]).best_params_ == {"ngram_range": (1, 4)}


def test_a_segmenter_without_labels_is_scored_by_its_likelihood(planted):
    search = GridSearchCV(Segmenter(epochs=10), {"max_length": [1, 7]}, cv=2, error_score="raise").fit(planted[0])
    assert search.best_params_ == {"max_length": 7}
    with pytest.raises(pakad.NotFittedError, match="without labels"):
        search.best_estimator_.predict(planted[0])


def test_the_classifier_counts_a_segmenters_segments(planted):
    pipeline = make_pipeline(Segmenter(epochs=20, per_class=False), Classifier())
    assert cross_val_score(pipeline, *planted, cv=3, error_score="raise").mean() > 0.9


def test_numbers_as_labels_keep_their_type_and_order(model, planted):
    melodies, numbers = planted[0], np.array([10, 2, 1] * 20)
    assert model.fit(melodies, numbers) is model
    assert model.classes_.tolist() == [1, 2, 10]
    values = (model.predict_proba if isinstance(model, Segmenter) else model.decision_function)(melodies)
    assert (model.classes_[values.argmax(axis=1)] == numbers).all()
    assert (model.predict(melodies) == numbers).all()
    with pytest.raises(ValueError, match="type"):
        model.score(melodies, numbers.astype(str))


def test_two_classes_have_one_decision_value(planted):
    labels = [label == "Kafi" for label in planted[1]]
    assert cross_val_score(Classifier(), planted[0], labels, scoring="roc_auc", error_score="raise").mean() > 0.9


def test_a_fit_survives_pickling_and_new_parameters(model, planted):
    predicted = model.fit(*planted).predict(planted[0]).tolist()
    model.set_params(representation="intervals")
    for other in (model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert other.predict(planted[0]).tolist() == predicted
    with pytest.raises(pakad.NotFittedError):
        clone(model).predict(planted[0])


@pytest.mark.parametrize("representation", ["pitches", "intervals", "collapsed"])
def test_segments_and_saved_models_are_the_command_lines(cli, songs, planted, representation):
    flags = ["--epochs", "5", "--seed", "3", "--per-class", "--representation", representation]
    expected = cli("segment", songs, "--json", "--save", "cli.seg", *flags)
    fitted = Segmenter(epochs=5, random_state=3, representation=representation).fit(*planted)
    fitted.save("own.seg")
    assert Path("own.seg").read_bytes() == Path("cli.seg").read_bytes()
    for segmenter in (fitted, Segmenter.load("cli.seg")):
        assert segmenter.segment(planted[0]) == [line["segments"] for line in expected]
        assert segmenter.predict(planted[0]).tolist() == [line["class"] for line in expected]


def test_nothing_from_a_private_piece_can_be_saved(songs, planted):
    melodies, labels = planted
    marked = [*melodies[:-1], f"visibility: private\n{melodies[-1]}"]
    pieces = pakad.read_files(songs, private=True)
    private, public = Segmenter(epochs=1).fit(marked, labels), Segmenter(epochs=1).fit(melodies)
    for secret in [
        pieces[0],
        private,
        copy.deepcopy(private),
        private.transform(melodies),
        public.transform(marked),
        Classifier().fit(copy.deepcopy(pieces), labels),
        make_pipeline(Segmenter(epochs=1), Classifier()).fit(marked, labels)[-1],
    ]:
        with pytest.raises(pakad.PrivacyError):
            pickle.dumps(secret)
    with pytest.raises(pakad.PrivacyError):
        private.save("model.seg")
    assert not Path("model.seg").exists()
    private.fit(melodies).save("model.seg")


def test_bad_input_is_named(model, planted):
    melodies, labels = planted
    for X, y, message in [
        (melodies, labels[1:], "60 melodies and 59"),
        (melodies, [None, *labels[1:]], "item 0 has no label"),
        (melodies, pd.array([*labels[1:], pd.NA], "string"), "item 59 has no label"),
        (melodies, pd.Series([1, 2, pd.NA] * 20, dtype="Int64"), "item 2 has no label"),
        (melodies, [float("nan")] * 60, "item 0 has no label"),
        ([*melodies[1:], CHANT], labels, "item 59 is chant"),
        ([*melodies[1:], ""], labels, "item 59: "),
        ([], [], "train"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(X, y)
    with pytest.raises(TypeError, match="column"):
        model.fit(np.array(melodies).reshape(-1, 2), labels)
    with pytest.raises(ValueError, match="item 0 is chant"):
        model.fit(melodies, labels).predict([CHANT])
    with pytest.warns(pakad.ReadWarning, match="two dialects"):
        model.predict(["S R M P D M R S"])
    with pytest.raises(ValueError, match="no parameter depth"):
        model.set_params(depth=1)
    with pytest.raises(ValueError, match="representation"):
        model.set_params(representation="contour").fit(melodies, labels)


def test_neither_numpy_nor_scikit_learn_is_needed():
    script = """
import sys
sys.modules.update(numpy=None, pandas=None, sklearn=None, typing_extensions=None)
import pakad
X = ["S R G R S", "P D N D P"]
for model in pakad.Classifier(), pakad.Segmenter(random_state=None):
    try:
        model.predict(X)
    except pakad.NotFittedError:
        print(model.fit(X, [1, 2], sample_weight=[1, 2]).predict(X))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == ["[1, 2]"] * 2


def test_identifying_imports_no_other_package():
    script = "import sys, pakad; pakad.identify('S R G'); print({'numpy', 'pandas', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("tradition", ["raga", "carnatic", "chant"])
def test_each_tradition_can_be_learned(model, planted, tradition):
    steps = dict(
        zip(["S", "R", "G", "m", "P", "D", "N", "S'"], ["C4", "D4", "E4", "F4", "G4", "A4", "B4", "C5"], strict=True)
    )
    hints = {"tradition": tradition, "tonic": None if tradition == "chant" else "C4"}
    pieces = [pakad.read(" ".join(map(steps.get, melody.split())), **hints) for melody in planted[0]]
    fitted = pickle.loads(pickle.dumps(model.fit(pieces[:45], planted[1][:45])))
    assert (fitted.tradition_, fitted.score(pieces[45:], planted[1][45:]) > 0.9) == (tradition, True)


def test_what_the_first_release_pickled_still_loads():
    """The fixture was pickled by version 0.1.0, along with what that version said of each object."""
    old = pickle.loads((Path(__file__).parent / "fixtures/release-1.pickle").read_bytes())
    for piece, fields in zip(old["pieces"], old["fields"], strict=True):
        assert {name: getattr(piece, name) for name in fields} == fields
        assert (piece.notices, piece.columns, piece.genre) == ([], {}, None)
    assert pakad.identify(old["pieces"][0])["candidates"][0]["label"] == "Yaman"
    X, (segmenter, classifier) = old["X"], old["steps"]
    assert old["classifier"].decision_function(X).tolist() == old["decisions"]
    assert old["segmenter"].segment(X) == old["segments"]
    assert old["segmenter"].predict_proba(X).tolist() == old["probabilities"]
    for segmented in (segmenter.transform(X), old["transformed"]):
        assert classifier.decision_function(segmented).tolist() == old["step_decisions"]
    assert clone(old["unfitted"]).fit(X, old["y"]).score(X, old["y"]) == 1
