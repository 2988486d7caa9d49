"""The manual's examples and the benchmark run."""

import doctest
import json
import subprocess
import sys
from pathlib import Path
from shutil import copytree

import pytest

import pakad


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_a_pages_examples(repository, page):
    copytree(repository / "corpus-src/public", Path("corpus-src/public"))
    result = doctest.testfile(str(repository / page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_packages_example():
    assert doctest.testmod(pakad) == (0, 2)


def test_the_benchmark_times_every_function(repository):
    bench = repository / "bindings/python/bench.py"
    out = subprocess.check_output([sys.executable, bench, "--pieces", "6", "--runs", "1"])
    functions = {name for name in pakad.__all__ if name.islower()}
    assert json.loads(out).keys() >= functions | {"Identifier", "Classifier.fit", "Segmenter.fit"}
