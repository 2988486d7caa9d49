"""What is marked private reaches no artifact or model, and no file of another kind is replaced."""

import json
from pathlib import Path

import pytest
from conftest import REPOSITORY

import pakad

CASES = [json.loads(line) for line in (REPOSITORY / "tests/cases/privacy.jsonl").read_text("utf-8").splitlines()]
BHUPALI = "raga: Bhoop\nG - R S | D, S R G | P G D P | G R S -\n"


def write(files: dict[str, str]) -> None:
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_a_case_ships_or_is_kept_out(case: dict) -> None:
    write({"public/a.txt": BHUPALI, **case["files"]})
    Path("private").mkdir()
    for link, target in case.get("links", {}).items():
        Path(link).symlink_to(target)
    if case["case"].startswith("one "):
        with pytest.raises(pakad.BuildError, match=r"is public .* and private"):
            pakad.build_corpus("public", "out.pakad", private="private", skip_bad=True)
        assert not Path("out.pakad").exists()
    else:
        pakad.build_corpus("public", "out.pakad", private="private")
        assert pakad.Identifier("out.pakad").manifest["examples"] == 1 + case["ships"]

    if "links" not in case:
        pieces = pakad.read_files("public")
        assert sum(piece.visibility == "public" for piece in pieces) == 1 + case["ships"]
        model = pakad.Segmenter(epochs=1).fit(pieces)
        if case["ships"]:
            model.save("model.seg")
        else:
            with pytest.raises(pakad.PrivacyError):
                model.save("model.seg")


def test_outputs_spare_inputs_and_unrelated_files() -> None:
    files = {"public/a.txt": BHUPALI, "thesis.md": "Mine"}
    write(files)
    model = pakad.Segmenter(epochs=1).fit(pakad.read_files("public"))
    for name, text in files.items():
        with pytest.raises(pakad.BuildError, match="left as it is"):
            pakad.build_corpus("public", name)
        with pytest.raises(OSError, match="left as it is"):
            model.save(name)
        assert Path(name).read_text("utf-8") == text


def test_skip_bad_lists_what_it_passes() -> None:
    write({"public/a.txt": BHUPALI, "public/bad.txt": "raga: Durga\nS R m P Z D P m"})
    with pytest.raises(pakad.BuildError):
        pakad.build_corpus("public", "out.pakad")
    assert "bad.txt:2" in pakad.build_corpus("public", "out.pakad", skip_bad=True)


def test_an_error_about_a_private_piece_quotes_nothing() -> None:
    write({"bad.txt": "raga: Durga\nS R m P Z D P m"})
    with pytest.raises(pakad.ReadError) as caught:
        pakad.read_files("bad.txt", private=True)
    assert caught.value.line == 2
    assert "Z" not in str(caught.value)
