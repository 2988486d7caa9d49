"""What the tests share. They run on the installed wheel, and compare it with the command line."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[3]
COMMAND = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")) / "release" / "pakad"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository():
    return REPOSITORY


@pytest.fixture
def cases():
    return REPOSITORY / "bindings/reference/cases.jsonl"


@pytest.fixture
def cli():
    """Run `pakad`, and parse its lines if they are JSON."""

    def run(*words):
        out = subprocess.run([COMMAND, *words], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
        return [json.loads(line) for line in out.splitlines()] if "--json" in words else out

    return run


@pytest.fixture
def planted():
    """Random melodies and their labels, whose motifs differ only in the order of their notes."""
    motifs = {"Yaman": "P D N S' N", "Bhupali": "N S' N D P", "Kafi": "D P S' N N"}
    generator = random.Random(0)

    def melody(label):
        noise = [" ".join(generator.choices("SRGm", k=generator.randint(3, 8))) for _ in range(3)]
        return f" {motifs[label]} ".join(noise)

    labels = [*motifs] * 20
    return [melody(label) for label in labels], labels


@pytest.fixture
def songs(planted):
    """The planted melodies as a source."""
    path = Path("songs.jsonl")
    path.write_text("\n".join(json.dumps({"notation": x, "raga": y}) for x, y in zip(*planted, strict=True)))
    return path
