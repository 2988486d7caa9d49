"""Time each function of the package at one size and at ten times that size, and print JSON.

Rates are for one core: they divide by the CPU time of all threads, and include a full garbage collection while the
result is alive. `growth` is the larger size's time over the smaller's. `core_share` is the part that was spent on the
threads of the Rust core, and is null for a job that stays on the calling thread. It is too low for one that
starts there, such as `align`. A collection's rates count its pieces, not its queries.

The melodies are 200 notes of sargam, strung together from the shipped table's phrases. They are for timing only,
and have far more phrases to give as evidence than real pieces do.
"""

import argparse
import gc
import json
import pickle
import random
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import pakad

NOTES = 200
EPOCHS = 5
QUERIES = 20
"""How many times a collection of either size is asked."""

Job = Callable[[], object]


def compose(count: int) -> tuple[list[str], list[str]]:
    """Return melodies in twelve ragas, and their labels."""
    generator = random.Random(0)
    lines = {
        raga["name"]: [pakad.read(line, dialect="sargam").notes.split() for line in [raga["aroh"], *raga["phrases"]]]
        for raga in generator.sample(pakad.ragas(tradition="raga"), 12)
    }

    def melody(label: str) -> str:
        notes = [note for line in generator.choices(lines[label], k=NOTES) for note in line][:NOTES]
        return "\n".join(" ".join(notes[start : start + 16]) for start in range(0, NOTES, 16))

    labels = generator.choices([*lines], k=count)
    return [melody(label) for label in labels], labels


def jobs(count: int, folder: Path) -> dict[str, Job]:
    """Prepare each job for so many melodies."""
    texts, labels = compose(count)
    source, artifact, saved, table = (folder / name for name in ("a.jsonl", "a.pakad", "a.seg", "a.toml"))
    rows = ({"notation": x, "raga": y, "dialect": "sargam"} for x, y in zip(texts, labels, strict=True))
    source.write_text("\n".join(map(json.dumps, rows)))
    table.write_text("".join(f'[[raga]]\nname = "{name}"\naliases = ["Our {name}"]\n' for name in sorted({*labels})))
    pieces, identifier = pakad.read_files(source), pakad.Identifier()
    answers = pakad.identify_many(pieces, evidence=False)
    classifier, segmenter = pakad.Classifier().fit(pieces, labels), pakad.Segmenter(epochs=EPOCHS).fit(pieces, labels)
    pakad.build_corpus(source, artifact)
    taught = identifier.with_examples(pieces[::2])
    collection, phrases = pakad.Collection(pieces), [" ".join(text.split()[:12]) for text in texts[:QUERIES]]

    def each(call: Callable[..., object], items: list, **keywords: object) -> Job:
        return lambda: [call(item, **keywords) for item in items]

    return {
        "read": each(pakad.read, texts, dialect="sargam"),
        "read_all": lambda: pakad.read_all(source.read_bytes(), "jsonl"),
        "read_files": lambda: pakad.read_files(source),
        "Piece.to_dict": each(pakad.Piece.to_dict, pieces),
        "pickle": lambda: pickle.loads(pickle.dumps(pieces)),
        "identify": each(pakad.identify, texts, dialect="sargam"),
        "identify_and_discard": each(lambda text: pakad.identify(text, dialect="sargam") is None, texts),
        "identify_without_evidence": each(pakad.identify, texts, dialect="sargam", evidence=False),
        "identify_many": lambda: pakad.identify_many(texts, dialect="sargam"),
        "identify_many_and_discard": lambda: pakad.identify_many(texts, dialect="sargam") is None,
        "identify_many_without_evidence": lambda: pakad.identify_many(texts, dialect="sargam", evidence=False),
        "identify_many_with_examples": lambda: taught.identify_many(pieces[1::2] * 2),
        "Identifier": lambda: pakad.Identifier(artifact).manifest,
        "Identifier.with_examples": lambda: identifier.with_examples(pieces),
        "Identifier.with_tables": lambda: pakad.Identifier(artifact).with_tables(table),
        "Identifier.raga": each(identifier.raga, labels),
        "Identifier.suggest": each(identifier.suggest, [f"{label}x" for label in labels]),
        "ragas": each(pakad.ragas, labels),
        "check": each(pakad.check, pieces),
        "check_many": lambda: pakad.check_many(pieces),
        "compare": each(pakad.compare, labels, b="Yaman"),
        "align": each(pakad.align, pieces, b=pieces[0]),
        "Collection": lambda: pakad.Collection(pieces).similar(pieces[0]),
        "Collection.search": each(collection.search, phrases, edits=1),
        "Collection.summary": each(collection.summary, phrases, edits=1),
        "Collection.remarks": each(collection.remarks, phrases, edits=1),
        "Collection.draw": each(collection.draw, phrases, top=1),
        "Collection.similar": each(collection.similar, pieces[:QUERIES]),
        "Collection.similar_many": lambda: collection.similar_many(pieces[:QUERIES]),
        "Collection.families": collection.families,
        "twins": lambda: pakad.twins(pieces),
        "twin_groups": lambda: pakad.twin_groups(pieces),
        "build_corpus": lambda: pakad.build_corpus(source, artifact),
        "to_frame": lambda: pakad.to_frame(answers),
        "Classifier.fit": lambda: pakad.Classifier().fit(pieces, labels),
        "Classifier.predict": lambda: classifier.predict(pieces),
        "Segmenter.fit": lambda: pakad.Segmenter(epochs=EPOCHS).fit(pieces),
        "Segmenter.predict": lambda: segmenter.predict(pieces),
        "Segmenter.segment": lambda: segmenter.segment(pieces),
        "Segmenter.segment_volpiano": lambda: segmenter.segment_volpiano(pieces),
        "Segmenter.draw": lambda: segmenter.draw(pieces[: count // 10]),
        "Segmenter.transform": lambda: segmenter.transform(pieces),
        "Segmenter.save_and_load": lambda: (segmenter.save(saved), pakad.Segmenter.load(saved)),
    }


def measure(job: Job, count: int) -> dict[str, float | None]:
    """Time a job that gets through so many pieces."""
    # What is alive already is no part of this job's garbage collection.
    gc.collect()
    gc.freeze()
    clocks = (time.perf_counter, time.process_time, time.thread_time)
    starts = [clock() for clock in clocks]
    result = job()
    gc.collect()
    wall, cpu, caller = (clock() - start for clock, start in zip(clocks, starts, strict=True))
    del result
    share = 1 - caller / cpu if cpu else 0
    return {
        "pieces": count,
        "wall_seconds": wall,
        "cpu_seconds": cpu,
        "pieces_per_cpu_second": count / max(cpu, 1e-9),
        "core_share": share if share > 0.02 else None,
    }


def main() -> None:
    """Keep the fastest run of each job at each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pieces", type=int, default=500, help="the smaller size")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="time the jobs whose names hold this")
    arguments, results = parser.parse_args(), {}
    warnings.simplefilter("ignore", pakad.ReadWarning)
    for size, count in [("small", arguments.pieces), ("large", arguments.pieces * 10)]:
        with tempfile.TemporaryDirectory() as folder:
            for name, job in jobs(count, Path(folder)).items():
                if arguments.only in name:
                    runs = [measure(job, count) for _ in range(arguments.runs)]
                    results.setdefault(name, {})[size] = min(runs, key=lambda run: run["cpu_seconds"])
    for sizes in results.values():
        sizes["growth"] = 10 * sizes["small"]["pieces_per_cpu_second"] / sizes["large"]["pieces_per_cpu_second"]
    print(json.dumps(results))


if __name__ == "__main__":
    main()
