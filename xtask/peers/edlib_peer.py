"""Time edlib on finding a phrase of twelve notes within two edits, in each melody of a collection.

Usage: edlib_peer.py MELODIES

MELODIES has one melody per line, one character per pitch. The phrases are the middles of a hundred melodies at even
distances. Prints JSON with the mean CPU seconds of a query.
"""

import json
import sys
import time
from pathlib import Path

import edlib

PHRASES = 100
NOTES = 12


def main() -> None:
    """Read the file that the command line names, and print the result."""
    melodies = Path(sys.argv[1]).read_bytes().splitlines()
    chosen = melodies[:: len(melodies) // PHRASES][:PHRASES]
    phrases = [melody[(len(melody) - NOTES) // 2 :][:NOTES] for melody in chosen if len(melody) >= NOTES]
    started = time.process_time()
    found = sum(edlib.align(it, melody, mode="HW", k=2)["editDistance"] >= 0 for it in phrases for melody in melodies)
    print(json.dumps({"cpu_seconds": (time.process_time() - started) / len(phrases), "pieces": found / len(phrases)}))


if __name__ == "__main__":
    main()
