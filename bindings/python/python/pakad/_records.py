"""The shapes of arguments and results. The dicts have the fields that the command line's `--json` prints."""

from typing import Literal, NamedTuple, TypedDict

Tradition = Literal["raga", "chant"]


class Hints(TypedDict, total=False):
    """Keyword arguments that say how to read pieces which do not say so themselves."""

    tradition: Tradition | None
    dialect: str | None
    """sargam, sargam-m, omenad, syllables, indic, western, volpiano or gabc."""
    tonic: str | None
    """The pitch of Sa, such as C# or Db4; or unknown."""
    flat_scope: str | None
    """How long a flat lasts in chant: customary, note, word, bar, natural or ignore."""


class _Ranked(TypedDict):
    label: str
    probability: float


class Candidate(_Ranked, total=False):
    """A raga or a mode. Where the piece's tonic is unknown, `tonic` is the written note that is its Sa."""

    tonic: str


class OtherReading(_Ranked):
    """The dialect that was not taken, the label that it would put first, and the chance that it is the right one."""

    dialect: str


class Span(TypedDict):
    """Notes counted from 0, as in a slice of `Piece.pitches`."""

    start: int
    end: int


class PhraseMatch(TypedDict):
    """One occurrence of a characteristic phrase."""

    phrase: str
    notes: Span


class Evidence(TypedDict):
    """The first candidate's phrases, the notes foreign to it, and what separates it from the second."""

    phrases: list[PhraseMatch]
    foreign: list[int]
    contrast: list[str]


class _Unexplained(TypedDict):
    id: str
    label: str | None
    tradition: Tradition
    candidates: list[Candidate]
    abstained: str | None
    dialect: str
    other_reading: OtherReading | None


class Answer(_Unexplained, total=False):
    """What is said of one piece. `abstained` is the reason not to take the first candidate as the answer, or None."""

    evidence: Evidence


class Raga(TypedDict):
    """A raga as the table gives it, in twelve-letter sargam."""

    name: str
    aliases: list[str]
    thaat: str
    aroh: str
    avroh: str
    phrases: list[str]
    vadi: str
    samvadi: str
    resting: str
    weak: str
    forbidden: str


class Credit(TypedDict):
    """How many of an artifact's pieces come from one source under one licence."""

    source: str | None
    licence: str | None
    pieces: int


class Manifest(TypedDict):
    """An artifact's counts and terms."""

    format: int
    bytes: int
    hash: str
    tradition: Tradition
    examples: int
    model_composed: int
    credits: list[Credit]
    labels: dict[str, int]
    tuning: dict[str, object]


class Twin(NamedTuple):
    """The places of two pieces that are the same melody, and the first rule by which they are."""

    a: int
    b: int
    rule: Literal["hash", "fingerprint", "edit"]
