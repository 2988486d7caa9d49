"""Time Pakad from Python, and print JSON. Rates are for one core: they divide by the CPU time of all threads.

The melodies are 200 notes of sargam, strung together from the shipped table's phrases. They are for timing only,
and have far more phrases to give as evidence than real pieces do.
"""

import argparse
import json
import random
import time
from collections.abc import Callable

import pakad

NOTES = 200
EPOCHS = 5


def compose(count: int) -> tuple[list[str], list[str]]:
    """Return melodies in twelve ragas, and their labels."""
    identifier, generator = pakad.Identifier(), random.Random(0)
    ragas = [raga for name in identifier.manifest["labels"] if (raga := identifier.raga(name))]
    lines = {
        raga["name"]: [pakad.read(line, dialect="sargam").notes.split() for line in [raga["aroh"], *raga["phrases"]]]
        for raga in generator.sample(ragas, 12)
    }

    def melody(label: str) -> str:
        notes = [note for line in generator.choices(lines[label], k=NOTES) for note in line][:NOTES]
        return "\n".join(" ".join(notes[start : start + 16]) for start in range(0, NOTES, 16))

    labels = generator.choices([*lines], k=count)
    return [melody(label) for label in labels], labels


def measure(job: Callable[[], object], count: int, unit: str = "pieces") -> dict[str, float]:
    """Time a job that gets through so many pieces or notes."""
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {unit: count, "wall_seconds": wall, "cpu_seconds": cpu, f"{unit}_per_cpu_second": count / cpu}


def main() -> None:
    """Run each job once."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pieces", type=int, default=5000)
    count = parser.parse_args().pieces
    texts, labels = compose(count)
    pieces = [pakad.read(text, dialect="sargam") for text in texts]

    def one_by_one(evidence: bool) -> None:
        for text in texts:
            pakad.identify(text, dialect="sargam", evidence=evidence)

    # The first calls set the identifier up and import NumPy.
    pakad.identify(texts[0])
    pakad.Classifier().fit(pieces[:2], [0, 1])
    results = {
        "identify": measure(lambda: one_by_one(evidence=True), count),
        "identify_without_evidence": measure(lambda: one_by_one(evidence=False), count),
        "identify_many": measure(lambda: pakad.identify_many(texts, dialect="sargam"), count),
        "identify_many_without_evidence": measure(
            lambda: pakad.identify_many(texts, dialect="sargam", evidence=False), count
        ),
        "twins": measure(lambda: pakad.twins(pieces), count),
        "classifier": measure(lambda: pakad.Classifier().fit(pieces, labels).predict(pieces), count),
        "segmenter": measure(lambda: pakad.Segmenter(epochs=EPOCHS).fit(pieces), count * NOTES * EPOCHS, "notes"),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
