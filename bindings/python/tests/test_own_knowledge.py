"""A user's own pieces, tables and artifacts, against the command line."""

import copy
import pickle
import random
from pathlib import Path

import pytest

import pakad

TABLE = """
[[raga]]
name = "Durga"
form = "our gharana"
thaat = "Khamaj"
currency = "known"
aroh = "S G m D N S'"
avroh = "S' n D m G S"
vadi = "G"
samvadi = "n"
resting = "S G m"
forbidden = "r R g M P d"
phrases = ["G m D n D - m G", "G S n, D, S -"]
"""
OURS = "S G m D n D - m G | G S n, D, S - | G m D N S' n D m G S"


def test_own_pieces_are_examples_as_on_the_command_line(cli, songs, cases, planted):
    pieces, shipped = pakad.read_files([songs, cases]), pakad.Identifier()
    expected = cli("identify", "--json", "--with", songs, songs, cases)
    assert expected != shipped.identify_many(pieces)
    for identifier in (shipped.with_examples(pakad.read_files(songs, private=True)), shipped.with_examples(*planted)):
        assert identifier.identify_many(pieces) == expected


def test_an_identifier_with_own_pieces_cannot_be_pickled(planted):
    identifier = pakad.Identifier().with_examples(*planted)
    for secret in (identifier, identifier.of("chant"), copy.copy(identifier), copy.deepcopy(identifier)):
        with pytest.raises(pakad.PrivacyError):
            pickle.dumps(secret)
    with pytest.raises(TypeError):
        pickle.dumps(vars(identifier))


def test_pieces_without_a_known_label_are_reported(planted):
    with pytest.warns(pakad.ReadWarning, match=r"2 of 3 .*item 1"):
        pakad.Identifier().with_examples(planted[0][:3], ["yaman", None, "Nonesuch"])
    with pytest.raises(ValueError, match="3 melodies and 1 labels"):
        pakad.Identifier().with_examples(planted[0][:3], ["yaman"])


def test_tables_add_as_on_the_command_line(cli):
    Path("ours.toml").write_text(TABLE)
    identifier = pakad.Identifier().with_tables("ours.toml")
    answer = identifier.identify(OURS, top=1000)
    assert [answer] == cli("identify", "--json", "--top=1000", "--add-table", "ours.toml", "--notes", OURS)
    assert ("Durga", "our gharana") in [(it["label"], it.get("form")) for it in answer["candidates"]]
    assert identifier.raga("durga")["other_forms"][-1]["form"] == "our gharana"

    Path("piece.txt").write_text(f"raga: Durga\n{OURS}")
    cli("build-corpus", "--public=@shipped", "--public=piece.txt", "--add-table=ours.toml", "--out=cli.pakad")
    pakad.build_corpus(["@shipped", "piece.txt"], "own.pakad", add_tables="ours.toml")
    assert Path("own.pakad").read_bytes() == Path("cli.pakad").read_bytes()

    Path("ours.toml").write_text(TABLE.replace('vadi = "G"', 'vadi = "P"'))
    with pytest.raises(pakad.BuildError, match=r"ours\.toml"):
        pakad.Identifier().with_tables("ours.toml")


def test_one_identifier_holds_an_artifact_of_each_tradition(cli, songs):
    chants = ["1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--d--d---4", "1---g--hk--k--kj--h--k---jh--g--g---4"]
    Path("chants.csv").write_text(f"mode,volpiano\n1,{chants[0]}\n8,{chants[1]}\n")
    pakad.build_corpus(songs, "ragas.pakad")
    pakad.build_corpus("chants.csv", "chant.pakad")
    identifier = pakad.Identifier(["ragas.pakad", Path("chant.pakad").read_bytes()])
    expected = cli("identify", "--json", "--corpus=ragas.pakad", "--corpus=chant.pakad", songs, "chants.csv")
    assert identifier.identify_many(pakad.read_files([songs, "chants.csv"])) == expected
    assert identifier.of("chant").manifest == pakad.Identifier("chant.pakad").manifest
    with pytest.raises(ValueError, match="two artifacts are of raga"):
        pakad.Identifier(["ragas.pakad"] * 2)


def test_weights_alone_are_built_as_on_the_command_line(cli):
    generator = random.Random(0)
    rows = [f"{mode},1---{'--'.join(generator.choices('cdefghk', k=30))}---4" for mode in "12345678" * 25]
    Path("chants.csv").write_text("\n".join(["mode,volpiano", *rows]))
    cli("build-corpus", "--public=chants.csv", "--weights-only", "--out=cli.pakad")
    pakad.build_corpus("chants.csv", "weights.pakad", weights_only=True)
    assert Path("weights.pakad").read_bytes() == Path("cli.pakad").read_bytes()
    assert pakad.Identifier("weights.pakad").manifest["examples"] == 0


def test_ragas_are_the_command_lines(cli):
    assert pakad.ragas(tradition="raga") == cli("ragas", "--json")
    assert pakad.ragas("todi") == cli("ragas", "--json", "todi")
    assert pakad.Identifier().raga("Nonesuch") is None
