"""Search, relatives, checks and comparisons, against the command line on the reference cases."""

import json
import pickle
from pathlib import Path
from typing import get_type_hints

import pandas as pd
import pytest
from conftest import REPOSITORY

import pakad

SOURCE = REPOSITORY / "bindings/reference/collection.jsonl"
COMMANDS = [json.loads(line) for line in SOURCE.with_name("commands.jsonl").read_text("utf-8").splitlines()]
MELODIES = ["G R S D, S R G P G D P G R S", "G R S D, S R G P D P G R S", "S g m d n d m g m g S"]


@pytest.fixture(scope="module")
def collection():
    return pakad.Collection(pakad.read_files(SOURCE))


@pytest.mark.parametrize("case", COMMANDS, ids=lambda case: " ".join([case["command"], *case["words"]]))
def test_a_command_gives_what_the_command_line_does(cli, collection, case):
    words, options = case["words"], case["options"]
    flags = [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in options.items()]
    arguments, ask = {
        "search": (["search", *words, SOURCE], collection.search),
        "similar": (["similar", SOURCE], collection.similar_many),
        "families": (["similar", "--families", SOURCE], collection.families),
        "check": (["check", SOURCE], lambda **options: pakad.check_many(collection.pieces, **options)),
        "compare": (["ragas", *words], lambda *words, **options: [pakad.compare(*words, **options)]),
        "ragas": (["ragas", *words], pakad.ragas),
    }[case["command"]]
    found = ask(*words, **options)
    assert found == cli(*arguments, *flags, "--json") != []
    assert len(pakad.to_frame(found)) >= len(found)
    if case["command"] == "search":
        assert collection.summary(*words, **options) == cli(*arguments, *flags, "--json", "--summary")
        cli(*arguments, *flags, "--svg=matches.svg")
        assert collection.draw(*words, **options) == Path("matches.svg").read_text("utf-8")


def test_own_examples_of_each_tradition_are_the_command_lines(cli, collection, cases):
    answers = pakad.Identifier().with_examples(collection.pieces).identify_many(pakad.read_files(cases))
    assert answers == cli("identify", "--json", "--with", SOURCE, cases)


def test_one_at_a_time_and_pickled_pieces_give_the_same(collection):
    copies = pickle.loads(pickle.dumps(collection.pieces))
    assert [collection.similar(piece) for piece in copies] == collection.similar_many()
    assert [pakad.check(piece) for piece in copies] == pakad.check_many(collection.pieces)
    assert pakad.Collection(copies).search("1---fgh") == collection.search("1---fgh") != []


def test_the_types_name_the_fields_that_records_have(collection):
    student = collection.pieces[1]
    relatives, checked = collection.similar(student, align=True, columns=True), pakad.check(student)
    for kind, record in [
        (pakad.Match, collection.search("G R S")[0]),
        (pakad.LabelCount, collection.summary("G R S")[0]),
        (pakad.Relatives, relatives),
        (pakad.Relative, relatives["similar"][0]),
        (pakad.Alignment, pakad.align(student, student)),
        (pakad.Member, {"columns": {}} | collection.families()[0]),
        (pakad.Checked, checked),
        (pakad.Finding, checked["findings"][0]),
        (pakad.Comparison, pakad.compare("Yaman", "Bhupali")),
    ]:
        assert get_type_hints(kind).keys() == record.keys()


@pytest.mark.parametrize("melodies", [MELODIES, [pakad.read(melody) for melody in MELODIES]], ids=["texts", "pieces"])
def test_melodies_without_ids_are_told_apart_by_place(melodies):
    collection = pakad.Collection(melodies)
    assert [[it["id"] for it in found["similar"]] for found in collection.similar_many(top=1)[:2]] == [["1"], ["0"]]
    # A piece is known as one of the collection's, but a text is a new melody.
    assert collection.similar(melodies[0])["similar"][0]["id"] == ("0" if melodies is MELODIES else "1")


def test_a_frame_gives_ids_and_labels():
    frame = pd.DataFrame({"melody": MELODIES, "raga": ["bhoop", "Bhupali", None]}, index=[7, 8, 9])
    collection = pakad.Collection(frame["melody"], frame["raga"], ids=frame.index)
    assert [(it["id"], it["label"]) for it in collection.search("D, S R")] == [("7", "Bhupali"), ("8", "Bhupali")]
    assert collection.search("B3 D4 E4", tonic="D4") == collection.search("D, S R")
    assert "read as sargam" in collection.remarks("D, S R")[0]
    assert ["error" in it for it in pakad.check_many(collection.pieces, errors="return")] == [False, False, True]
    assert ["error" in it for it in collection.similar_many([None, MELODIES[0]], errors="return")] == [True, False]


def test_frames_have_a_row_for_each_relative_and_finding(collection):
    frame = pakad.to_frame(collection.similar(collection.pieces[0], top=2, columns=True))
    assert frame[["query", "rank", "id", "book"]].iloc[0].tolist() == ["yaman-1", 1, "yaman-2", "second"]
    frame = pakad.to_frame(pakad.check_many(["N, R G m P m", "N, R G M P R G R N, R S"], "Yaman", dialect="sargam"))
    assert frame.query("kind == 'foreign'")[["start", "line", "column"]].to_numpy().tolist() == [[3, 1, 8], [5, 1, 12]]
    assert pd.isna(frame["kind"].iloc[-1])
    assert pakad.to_frame(pakad.align("S R G P", "S R P"))["change"].tolist() == ["same", "same", "dropped", "same"]
    assert pakad.to_frame(pakad.compare("Yaman", "Bhoop"))["name"].tolist() == ["Yaman", "Bhupali"]
    assert pakad.to_frame([]).empty


def test_a_sources_column_never_replaces_a_results():
    pieces = pakad.read_all("notation,start,source_start\nS R G P,dawn,noon", "csv")
    (row,) = pakad.to_frame(pakad.Collection(pieces).search("R G")).to_dict("records")
    assert (row["start"], row["source_source_start"], row["source_start"]) == (1, "dawn", "noon")


def test_a_chant_is_checked_against_a_mode(collection):
    chant = next(piece for piece in collection.pieces if piece.tradition == "chant")
    assert "final" in [finding["kind"] for finding in pakad.check(chant, mode=7)["findings"]]


def test_segments_are_written_and_drawn_as_on_the_command_line(cli):
    Path("chants.txt").write_text("1---c--d---dh-ij--h---hg--f---fe--d---4\n1---g--hk--k--kj--h--k---jh--g---4\n")
    expected = cli("segment", "chants.txt", "--epochs=2", "--volpiano", "--svg=cli.svg", "--json")
    pieces = pakad.read_files("chants.txt")
    segmenter = pakad.Segmenter(epochs=2).fit(pieces)
    assert segmenter.segment_volpiano(pieces) == [line["volpiano"] for line in expected]
    assert segmenter.draw(pieces) == Path("cli.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda it: it.search(""), pakad.ReadError, "phrase cannot be read"),
        (lambda it: it.search("S R", edits=2), ValueError, "allows .*edits"),
        (lambda it: it.search("S R", edits=-1), ValueError, "edits: "),
        (lambda it: it.search("S R", at="middle"), ValueError, "at: .*start"),
        (lambda it: it.search("S R", transpose=True), TypeError, "transpose"),
        (lambda it: it.families(threshold=2), ValueError, "from 0 to 1"),
        (lambda it: pakad.check("S R G"), pakad.ReadError, "names no raga"),
        (lambda it: pakad.check("S R G", "Nonesuch"), pakad.ReadError, "unknown"),
        (lambda it: pakad.compare("Yaman", "Nonesuch"), pakad.ReadError, "unknown"),
        (lambda it: pakad.Collection(MELODIES, ids=[1]), ValueError, "3 melodies and 1 ids"),
        (lambda it: pakad.Collection("songs/"), TypeError, "not a str"),
    ],
)
def test_misuse_is_named(collection, call, error, message):
    with pytest.raises(error, match=message):
        call(collection)
