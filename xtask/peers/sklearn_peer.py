"""Time scikit-learn on mode classification: TF-IDF over the 5,000 commonest 1-7-grams, then a linear SVM with C = 1.

Usage: sklearn_peer.py TRAIN TEST

Each line of both files has a label, a tab, and a melody with one character per note. Prints JSON with the CPU seconds
that training and prediction took on one core, and the accuracy on TEST.
"""

import json
import sys
import time
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer  # type: ignore[import-not-found, import-untyped, unused-ignore]
from sklearn.pipeline import make_pipeline  # type: ignore[import-not-found, import-untyped, unused-ignore]
from sklearn.svm import LinearSVC  # type: ignore[import-not-found, import-untyped, unused-ignore]


def read(path: str) -> tuple[list[str], list[str]]:
    """Return a file's labels and its melodies."""
    rows = [line.split("\t") for line in Path(path).read_text(encoding="utf-8").splitlines()]
    return [label for label, _ in rows], [melody for _, melody in rows]


def main() -> None:
    """Read the files that the command line names, and print the result."""
    labels, melodies = read(sys.argv[1])
    truth, unseen = read(sys.argv[2])
    model = make_pipeline(
        # Capitals are liquescents, so case matters.
        TfidfVectorizer(analyzer="char", ngram_range=(1, 7), lowercase=False, max_features=5000),
        # The dual solver, stopped at liblinear's own tolerance as Pakad's is, is faster than scikit-learn's default.
        LinearSVC(C=1.0, dual=True, tol=0.1, random_state=0),
    )
    started = time.process_time()
    predicted = model.fit(melodies, labels).predict(unseen)
    seconds = time.process_time() - started
    print(json.dumps({"cpu_seconds": seconds, "accuracy": float((predicted == truth).mean())}))


if __name__ == "__main__":
    main()
