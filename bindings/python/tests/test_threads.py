"""Ctrl-C, the GIL and forks. A call that kept the GIL, or ignored the signal, would never end here."""

import faulthandler
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Timer

import pytest

import pakad

unix = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and fork")


@pytest.fixture(autouse=True)
def _fail_rather_than_hang():
    # A shell starts background jobs with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(120, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()
    signal.signal(signal.SIGINT, before)


def test_an_interrupted_fit_leaves_the_last_one(planted):
    segmenter = pakad.Segmenter(epochs=2).fit(planted[0])
    segments = segmenter.segment(planted[0])
    Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        segmenter.set_params(epochs=10**12).fit(*planted)
    assert segmenter.segment(planted[0]) == segments


@unix
def test_an_interrupted_build_writes_nothing(songs):
    def interrupt_once_it_reads():
        pipe = Path("pipe.jsonl").open("wb")  # noqa: SIM115
        signal.raise_signal(signal.SIGINT)
        return pipe

    os.mkfifo("pipe.jsonl")
    with ThreadPoolExecutor() as threads:
        opened = threads.submit(interrupt_once_it_reads)
        with pytest.raises(KeyboardInterrupt):
            pakad.build_corpus("pipe.jsonl", "abandoned/a.pakad")
    with opened.result() as pipe:
        pipe.write(songs.read_bytes())
    # The same build thrice over, which gives the abandoned one time to end.
    for _ in range(3):
        pakad.build_corpus(songs, "finished.pakad")
    assert sorted(path.name for path in Path().iterdir()) == ["finished.pakad", "pipe.jsonl", "songs.jsonl"]


@unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_work_in_parallel_too(planted):
    answers = pakad.identify_many(planted[0])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(pakad.identify_many, [planted[0]]) == answers


def ask_everything(melodies, labels):
    identifier, collection = pakad.Identifier().with_examples(melodies, labels), pakad.Collection(melodies)
    return [
        identifier.identify(melodies[0]),
        collection.search("P D N"),
        collection.similar(melodies[0]),
        collection.families(),
    ]


@unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_own_examples_and_collections_work_after_a_fork(planted):
    replies = ask_everything(*planted)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ask_everything, planted).get(60) == replies


def test_a_batch_is_interrupted(planted):
    pieces = [pakad.read(" ".join(planted[0] * 10))] * 1_000_000
    Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        pakad.identify_many(pieces)
