"""Pages, rows and documents, and what the reader says of them."""

import pickle
import zipfile
from pathlib import Path

import pytest

import pakad

CHANT = "1---c--d---dh-ij--h---h--hg--f---gh--h---g--fe--fg---fe--d--d---4"
ENDING = "---h--h--g--f--gh--g---3"
BHUPALI = "G R S D, S R G P G D P G R S"


def test_a_row_keeps_its_place_its_columns_and_what_was_cut(cli):
    Path("book.csv").write_text(f"id,mode,genre,folio,tune\na,1g,antiphon,12r,{CHANT}{ENDING}\nb,1,,13v,\n")
    with pytest.warns(pakad.ReadWarning, match=r"skipped 1: .*\n.*row 3") as warnings:
        (piece,) = pakad.read_files("book.csv", column="tune")
    assert warnings[0].filename == __file__
    assert (piece.label, piece.ending, piece.genre, piece.row) == ("1", "g", "antiphon", 2)
    assert piece.columns["folio"] == pakad.to_frame([piece])["folio"][0] == "12r"
    assert [section["kind"] for section in piece.sections] == ["chant", "ending"]
    assert (
        pakad.identify(piece)["notices"]
        == piece.notices
        == cli("read", "--json", "--column=tune", "book.csv")[0]["notices"]
    )
    assert pickle.loads(pickle.dumps(piece)).to_dict() == piece.to_dict()
    with pytest.raises(pakad.ReadError) as caught:
        pakad.read_files("book.csv", column="air")
    assert caught.value.cause == "no_melody_column"


def test_a_job_whose_results_have_no_notices_warns_of_them():
    with pytest.warns(pakad.ReadWarning, match=r"notices: 1 \(item 1: "):
        pakad.twins([CHANT, f"{CHANT}---c--d--f--g--h--g--f--e--d--c--d--f--g--h--k--h--g--f---4"])


def test_a_text_may_hold_several_pieces():
    text = f"{CHANT}\n{CHANT.replace('c', 'f')}\n"
    assert [piece.notes[:2] for piece in pakad.read_all(text)] == ["C4", "F4"]
    with pytest.raises(pakad.ReadError, match="several pieces"):
        pakad.read(text)


def test_documents_are_read_from_files_and_from_bytes(cli):
    runs = '<w:r><w:t xml:space="preserve">S R </w:t></w:r><w:r><w:rPr><w:u w:val="single"/></w:rPr><w:t>G</w:t></w:r>'
    runs += '<w:r><w:t xml:space="preserve"> m P D P m R S</w:t></w:r>'
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile("page.docx", "w") as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{space}"><w:body><w:p>{runs}</w:p></w:body></w:document>'
        )
    for name in ("page.html", "page.md"):
        Path(name).write_text("<p>S R <u>G</u> m P D P m R S</p>")
    for path in map(Path, ("page.docx", "page.html", "page.md")):
        pieces = [*pakad.read_files(path), *pakad.read_all(path.read_bytes(), path.suffix)]
        assert [piece.notes for piece in pieces] == ["S R g m P D P m R S"] * 2
        assert cli("read", "--json", path)[0]["notes"] == pieces[0].notes


def test_content_is_as_private_as_its_file_would_be():
    table = f'id,notation,visibility\na,"{BHUPALI}",public\na,"{BHUPALI}",private\n'
    pieces = [*pakad.read_all(table, "csv"), *pakad.read_all(BHUPALI, private=True)]
    assert [piece.visibility for piece in pieces] == ["private"] * 3
