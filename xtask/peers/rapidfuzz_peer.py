"""Time rapidfuzz on the edit rule for twins: a distance of at most a tenth of the longer melody.

Usage: rapidfuzz_peer.py MELODIES

MELODIES has one melody per line, one character per pitch. Prints JSON with the CPU seconds that the search took on
one core, and the number of pairs that it found.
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


def main() -> None:
    """Read the file that the command line names, and print the result."""
    melodies = Path(sys.argv[1]).read_text(encoding="utf-8").removesuffix("\n").split("\n")
    started = time.process_time()
    pairs = count_pairs(melodies)
    print(json.dumps({"cpu_seconds": time.process_time() - started, "pairs": pairs}))


if __name__ == "__main__":
    main()
