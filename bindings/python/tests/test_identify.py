"""Reading, identifying, twins and building, against the command line."""

import json
import pickle
from pathlib import Path
from typing import get_type_hints

import pytest

import pakad

YAMAN = "N, R G - M D N - D P M R G - R N, R S"


def test_answers_are_the_command_lines(cli, cases):
    expected = cli("identify", "--json", "--top", "1000", cases)
    pieces = pakad.read_files(cases)
    assert len(expected) > 10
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
        expected |= {"id": "notes", "label": None}
        assert pakad.identify(text, **hints) == expected
        assert pakad.identify_many(iter([text]), **hints) == [expected]


def test_pieces_are_read_as_the_command_line_reads_them(cli, cases):
    pieces = pakad.read_files([cases])
    for copies in (pieces, pickle.loads(pickle.dumps(pieces))):
        for piece, expected in zip(copies, cli("read", "--json", cases), strict=True):
            other = expected.pop("alternative")
            assert piece.alternative == (other and (other["dialect"], other["notes"]))
            assert {key: getattr(piece, key) for key in expected} == expected


def test_the_types_name_the_fields_that_records_have():
    identifier = pakad.Identifier()
    answer = identifier.identify(YAMAN, tonic="unknown")
    for kind, record in [
        (pakad.Answer, answer),
        (pakad.Candidate, answer["candidates"][0]),
        (get_type_hints(pakad.Answer)["evidence"], answer["evidence"]),
        (pakad.Raga, identifier.raga("yaman")),
        (pakad.Manifest, identifier.manifest),
    ]:
        assert get_type_hints(kind).keys() == record.keys()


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


def test_an_artifact_is_the_command_lines_with_or_without_private_pieces(cli, songs, cases):
    cli("build-corpus", "--public", songs, "--out", "cli.pakad", "--licence", "CC0-1.0", "--credit", "tests")
    Path("marked.txt").write_text(f"visibility: private\nraga: Yaman\ndialect: sargam\n{YAMAN}")
    Path("draft.txt").write_text("raga: Kafi\nS R g m P D n S' n D P m g R S")
    report = pakad.build_corpus(
        [songs, "marked.txt"], "own.pakad", private="draft.txt", licence="CC0-1.0", credit="tests"
    )
    assert "60 public and 2 private" in report
    assert Path("own.pakad").read_bytes() == Path("cli.pakad").read_bytes()
    expected = cli("identify", "--json", "--corpus", "cli.pakad", cases)
    for artifact in ("own.pakad", Path("own.pakad").read_bytes()):
        assert pakad.Identifier(artifact).identify_many(pakad.read_files(cases)) == expected
