"""Time rapidfuzz on the edit rule for twins: a distance of at most a tenth of the longer melody.

Usage: rapidfuzz_peer.py MELODIES [--one-call | --nearest]

MELODIES has one melody per line, one character per pitch. Prints JSON with the CPU seconds that the search took on
one core, and the number of pairs that it found. It calls `cdist` once for each length, on the lengths that can
match; `--one-call` gives it the whole list at once, which is the usual way and several times slower.
`--nearest` times another job: the ten nearest to each of a thousand melodies at even distances.
"""

import json
import sys
import time
from bisect import bisect_left
from itertools import groupby
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist


def count_pairs(melodies: list[str]) -> int:
    """Compare the melodies of each length with those no longer, leaving out the ones too short to be twins."""
    melodies = sorted(melodies, key=len)
    pairs = end = 0
    for length, group in groupby(melodies, key=len):
        longer = list(group)
        start, end = end, end + len(longer)
        limit = length // 10
        first = bisect_left(melodies, length - limit, key=len)
        distances = cdist(
            longer, melodies[first:end], scorer=Levenshtein.distance, score_cutoff=limit, dtype=np.int32, workers=1
        )
        # Each pair counts once: in the row of its later melody.
        pairs += int(np.count_nonzero(np.tril(distances <= limit, start - first - 1)))
    return pairs


def count_pairs_in_one_call(melodies: list[str]) -> int:
    """Compare all with all. `cdist` computes only half the table when it is given one list twice."""
    # A little over a tenth, against rounding. Scores past the cutoff come back as 1.
    cutoff = 0.1 + 1e-7
    distances = cdist(melodies, melodies, scorer=Levenshtein.normalized_distance, score_cutoff=cutoff, workers=1)
    return (int(np.count_nonzero(distances < 1)) - len(melodies)) // 2


def nearest(melodies: list[str]) -> np.ndarray:
    """Give the places of each query's nearest, which are itself and ten more."""
    queries = melodies[:: len(melodies) // 1000][:1000]
    distances = cdist(queries, melodies, scorer=Levenshtein.normalized_distance, workers=1)
    return np.argpartition(distances, 11, axis=1)[:, :11]


def main() -> None:
    """Read the file that the command line names, and print the result."""
    melodies = Path(sys.argv[1]).read_text(encoding="utf-8").removesuffix("\n").split("\n")
    started = time.process_time()
    if "--nearest" in sys.argv[2:]:
        pairs = nearest(melodies).size
    else:
        pairs = count_pairs_in_one_call(melodies) if "--one-call" in sys.argv[2:] else count_pairs(melodies)
    print(json.dumps({"cpu_seconds": time.process_time() - started, "pairs": pairs}))


if __name__ == "__main__":
    main()
