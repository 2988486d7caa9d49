"""Time nhpylm, the segmenter of Lanz and Hajič, as it trains and decodes.

Usage: nhpylm_peer.py MELODIES EPOCHS

MELODIES has one melody per line, one Volpiano letter per note. Trains the plain model on them with the paper's
settings, hyperparameter resampling included, and then decodes them all. Prints JSON with the CPU seconds of each.
"""

import argparse
import json
import time
from pathlib import Path

from nhpylm.models import NHPYLMModel  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main() -> None:
    """Read the file that the command line names, and print the result."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("melodies", type=Path)
    parser.add_argument("epochs", type=int)
    args = parser.parse_args()
    melodies = args.melodies.read_text(encoding="utf-8").split()
    if not melodies or args.epochs < 1:
        parser.error("at least one melody and one epoch are needed")

    model = NHPYLMModel()
    started = time.process_time()
    # Its progress report decodes every melody, which would count as training, so the report never falls due.
    model.train(melodies, [], args.epochs, True, True, print_each_nth_iteration=args.epochs + 1)
    trained = time.process_time()
    _, perplexity = model.predict_segments(melodies)
    decoded = time.process_time()
    result = {
        "notes": sum(map(len, melodies)),
        "epochs": args.epochs,
        "train_cpu_seconds": trained - started,
        "decode_cpu_seconds": decoded - trained,
        "perplexity": perplexity,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
