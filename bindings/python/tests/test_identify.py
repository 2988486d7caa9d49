"""Reading, identifying, twins and building, against the command line."""

import gc
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import pandas as pd
import pytest

import pakad

YAMAN = "N, R G - M D N - D P M R G - R N, R S"


def test_answers_are_the_command_lines(cli, cases):
    expected = cli("identify", "--json", "--top", "1000", cases)
    pieces = pakad.read_files(cases)
    assert {answer["tradition"] for answer in expected} == {"raga", "carnatic", "chant"}
    assert pakad.identify_many(pieces, top=1000) == expected
    assert [pakad.identify(piece, top=1000) for piece in pieces] == expected
    assert pakad.identify_many(pickle.loads(pickle.dumps(pieces)), top=1000) == expected
    for answer in expected:
        del answer["evidence"], answer["candidates"][3:]
    assert pakad.identify_many(pieces, top=3, evidence=False) == expected


def test_text_with_hints_is_answered_as_its_row_is(cli, cases):
    for line, expected in zip(cases.read_text("utf-8").splitlines(), cli("identify", "--json", cases), strict=True):
        row = json.loads(line)
        hints = {key: row.get(key) for key in ("tradition", "dialect", "tonic")}
        text = row.get("notation") or row["volpiano"]
        # A row's notices name its place in the file.
        notices = pakad.read(text, **hints).notices
        assert [notice["kind"] for notice in notices] == [notice["kind"] for notice in expected["notices"]]
        expected |= {"id": "notes", "label": None, "notices": notices}
        expected.pop("columns", None)
        assert pakad.identify(text, **hints) == expected
        assert pakad.identify_many(iter([text]), **hints) == [expected]


def test_pieces_are_read_as_the_command_line_reads_them(cli, cases):
    pieces = pakad.read_files([cases])
    for copies in (pieces, pickle.loads(pickle.dumps(pieces))):
        for piece, expected in zip(copies, cli("read", "--json", cases), strict=True):
            assert piece.to_dict() == expected
            other = expected.pop("alternative")
            assert piece.alternative == (other and (other["dialect"], other["notes"]))
            assert {key: getattr(piece, key) for key in expected} == expected


def test_the_types_name_the_fields_that_records_have():
    identifier = pakad.Identifier()
    answer = identifier.identify(YAMAN, tonic="unknown")
    evidence = get_type_hints(pakad.Answer)["evidence"]
    failure = identifier.identify_many([None], errors="return")[0]
    for kind, record in [
        (pakad.Answer, {"columns": {}} | answer),
        (pakad.Candidate, {"form": ""} | answer["candidates"][0]),
        (evidence, {"notes": ""} | answer["evidence"]),
        (get_args(get_type_hints(evidence)["phrases"])[0], answer["evidence"]["phrases"][0]),
        (pakad.Failure, failure),
        (get_type_hints(pakad.Failure)["error"], failure["error"]),
        (pakad.Raga, identifier.raga("yaman")),
        (pakad.Manifest, identifier.manifest),
    ]:
        assert get_type_hints(kind).keys() == record.keys()
    stub = Path(pakad.__file__).with_name("_core.pyi").read_text().split("class Piece:")[1].split("@final")[0]
    assert set(re.findall(r"def ([a-z]\w+)", stub)) == {name for name in dir(pakad.read(YAMAN)) if name[0] != "_"}


def test_a_bad_or_missing_melody_costs_only_its_own_row():
    column = pd.Series([YAMAN, None, "dialect: sargam\nS R G Q P", pd.NA, float("nan"), "", 7, "\ud800", YAMAN])
    first, *failures, last = pakad.identify_many(column, errors="return")
    assert first == last == pakad.identify(YAMAN)
    assert [[*failure] for failure in failures] == [["error"]] * 7
    assert [failures[1]["error"][key] for key in ("kind", "line", "column", "text")] == ["read", 2, 7, "Q"]
    assert failures[4]["error"]["cause"] == "no_notes"
    frame = pakad.to_frame([first, *failures, last])
    assert frame["error"].isna().tolist() == (frame["candidate1"] == "Yaman").tolist() == [True, *[False] * 7, True]
    with pytest.raises(pakad.ReadError, match=r"item 500: .*NoneType") as caught:
        pakad.identify_many(["S R G"] * 500 + [None, ""])
    assert caught.value.index == 500


@pytest.mark.parametrize("collecting", [False, True])
def test_a_batch_leaves_the_garbage_collector_as_it_was(collecting):
    (gc.enable if collecting else gc.disable)()
    first, second = pakad.identify_many([YAMAN] * 2)
    assert gc.isenabled() == collecting
    first["candidates"][0].clear()
    assert second == pakad.identify(YAMAN)


@pytest.mark.parametrize("missing", [None, pd.NA, float("nan")])
def test_a_missing_label_is_none_wherever_one_is_taken(missing):
    assert pakad.check(YAMAN, "Kafi", mode=missing) == pakad.check(YAMAN, "Kafi")
    assert pakad.check(YAMAN, missing, mode="Kafi") == pakad.check(YAMAN, "Kafi")
    assert pakad.Identifier().raga(missing) is None
    assert len(pakad.ragas(missing)) == len(pakad.ragas())
    assert [piece.label for piece in pakad.Collection([YAMAN] * 2, [missing, "Kafi"]).pieces] == [None, "Kafi"]


def test_changing_one_answer_changes_no_other():
    first, second = pakad.identify_many([YAMAN] * 2)
    before, candidate = json.dumps(second), first["candidates"][0]
    del candidate["label"]
    candidate |= {f"ours{number}": number for number in range(40)}
    first["candidates"][1]["ours"] = None
    first["evidence"]["phrases"][0]["notes"].clear()
    assert type(candidate) is dict
    assert json.dumps(second) == json.dumps(pakad.identify(YAMAN)) == before


def test_errors_have_positions():
    bad = "raga: Yaman\ndialect: sargam\nS R G Q P"
    with pytest.raises(pakad.ReadError) as caught:
        pakad.identify_many([YAMAN, bad, ""])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.index, error.line, error.column, error.text) == (1, 3, 7, "Q")
    assert str(error).startswith("item 1: 3:7: ")

    Path("bad.txt").write_text(bad)
    Path("good.txt").write_text(YAMAN)
    Path("cover.png").touch()
    with pytest.raises(pakad.ReadError, match=r"bad\.txt:3:7: "):
        pakad.read_files(".")
    with pytest.warns(pakad.ReadWarning) as warnings:
        assert [piece.id for piece in pakad.read_files(".", errors="warn")] == ["good.txt"]
    assert ["bad.txt:3:7" in str(warnings[0].message), "skipped 1" in str(warnings[1].message)] == [True, True]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pakad.identify(""), pakad.ReadError, "no notes"),
        (lambda: pakad.identify(YAMAN, top=0), ValueError, "at least 1"),
        (lambda: pakad.identify(YAMAN, dialect="abc"), ValueError, "unknown dialect"),
        (lambda: pakad.identify(YAMAN, dialekt="sargam"), TypeError, "dialekt"),
        (lambda: pakad.identify(YAMAN, strict="yes"), ValueError, "strict: .*boolean"),
        (lambda: pakad.identify(YAMAN, tonic=["C"]), TypeError, "tonic"),
        (lambda: pakad.identify_many([], errors="skip"), ValueError, '"raise" or "return"'),
        (lambda: pakad.ragas("Malkaunz Todi"), pakad.ReadError, "is unknown"),
        (lambda: pakad.Identifier().of("jazz"), ValueError, "unknown tradition"),
        (lambda: pakad.identify(Path("a.txt")), TypeError, "read_files"),
        (lambda: pakad.identify(pakad.read(YAMAN), tonic="unknown"), ValueError, "already read"),
        (lambda: pakad.identify_many(YAMAN), TypeError, "not a str"),
        (lambda: pakad.read_files("missing"), FileNotFoundError, "missing"),
        (lambda: pakad.read_files(""), FileNotFoundError, "empty"),
        (lambda: pakad.read_files("."), pakad.ReadError, "no pieces"),
        (lambda: pakad.Identifier("missing"), FileNotFoundError, "missing"),
        (lambda: pakad.Identifier(b"junk" * 99), pakad.LoadError, "."),
        (lambda: pakad.build_corpus(".", "a.pakad"), pakad.BuildError, "no public piece"),
    ],
)
def test_misuse_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_twins_are_the_command_lines(cli, songs, planted):
    copies = [planted[0][0].replace(" ", "  "), planted[0][1] + " S"]
    Path("copies.jsonl").write_text("\n".join(json.dumps({"notation": copy}) for copy in copies))
    pieces = pakad.read_files([songs, "copies.jsonl"])
    found = pakad.twins(pieces)
    assert {(0, 60, "hash"), (1, 61, "edit")} <= set(found)
    expected = {(pair["a"], pair["b"], pair["rule"]) for pair in cli("twins", "--json", songs, "copies.jsonl")}
    assert {(pieces[a].id, pieces[b].id, rule) for a, b, rule in found} == expected
    assert pakad.twins(planted[0] + copies) == found
    assert pakad.to_frame(found).to_records(index=False).tolist() == found
    groups = pakad.twin_groups(pieces)
    assert all(groups[a] == groups[b] for a, b, _ in found)
    assert len(set(groups)) >= len(pieces) - len(found)
    assert pakad.twins(pieces, max_pairs=len(found)) == found
    with pytest.raises(MemoryError, match="twin_groups"):
        pakad.twins(pieces, max_pairs=len(found) - 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize(("megabytes", "limit"), [(4000, ""), (200, "max_pairs=None")])
def test_many_copies_of_one_melody_never_abort_the_interpreter(megabytes, limit):
    script = f"""
import os, resource
os.environ["RAYON_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)
import pakad
copies = [pakad.read("S R G m P D N S'")] * 6000
try:
    pakad.twins(copies, {limit})
except MemoryError:
    print(set(pakad.twin_groups(copies)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{0}\n"


def test_an_artifact_is_the_command_lines_with_or_without_private_pieces(cli, songs, cases):
    cli("build-corpus", "--public", songs, "--out", "cli.pakad", "--licence", "CC0-1.0", "--credit", "tests")
    Path("marked.txt").write_text(f"visibility: private\nraga: Yaman\ndialect: sargam\n{YAMAN}")
    Path("draft.txt").write_text("raga: Kafi\nS R g m P D n S' n D P m g R S")
    report = pakad.build_corpus(
        [songs, "marked.txt"], "own.pakad", private="draft.txt", licence="CC0-1.0", credit="tests"
    )
    assert "60 public and 2 private" in report
    assert Path("own.pakad").read_bytes() == Path("cli.pakad").read_bytes()
    # A Hindustani artifact answers chant too, but no Carnatic piece.
    lines = zip(cases.read_text("utf-8").splitlines(), pakad.read_files(cases), strict=True)
    cases = Path("cases.jsonl")
    cases.write_text("\n".join(line for line, piece in lines if piece.tradition != "carnatic"), "utf-8")
    expected = cli("identify", "--json", "--corpus", "cli.pakad", cases)
    for artifact in ("own.pakad", Path("own.pakad").read_bytes()):
        assert pakad.Identifier(artifact).identify_many(pakad.read_files(cases)) == expected
