"""The shapes of arguments and results. The dicts have the fields that the command line's `--json` prints."""

from typing import Literal, NamedTuple, TypedDict

Tradition = Literal["raga", "carnatic", "chant"]


class Hints(TypedDict, total=False):
    """Keyword arguments that say how to read pieces which do not say so themselves."""

    tradition: Tradition | Literal["hindustani"] | None
    dialect: str | None
    """sargam, sargam-m, omenad, syllables, indic, swaras, swaras-12, western, volpiano or gabc."""
    tonic: str | None
    """The pitch of Sa, such as C# or Db4; or unknown."""
    flat_scope: str | None
    """How long a flat lasts in chant: customary, note, word, bar, natural or ignore."""
    column: str | None
    """The column or JSON field that holds the melody, in place of one with a usual name."""
    strict: bool | None
    """Refuse a piece for any mark that cannot be read, where a few would leave gaps."""


class Notice(TypedDict):
    """Something that the reader left out or assumed. `line` and `column` count from 1."""

    kind: Literal["passed_over", "unread", "cut", "assumed"]
    message: str
    line: int | None
    column: int | None
    text: str | None


class Line(TypedDict):
    """What a line of a page was taken for. Lines count from 1."""

    line: int
    role: Literal["title", "field", "theory", "section", "notes", "lyrics", "tala", "strokes", "other"]


class Fault(TypedDict):
    """What the exception would have said."""

    kind: str
    message: str
    cause: str
    file: str | None
    line: int | None
    column: int | None
    text: str | None


class Failure(TypedDict):
    """What stands in a batch's results for a melody that could not be read or answered."""

    error: Fault


class _Ranked(TypedDict):
    label: str
    probability: float


class Candidate(_Ranked, total=False):
    """A raga or a mode."""

    tonic: str
    """The written note that is its Sa, where the piece's tonic is unknown."""
    form: str
    """The form that fits best, where the table has several and this is not the first."""


class OtherReading(_Ranked):
    """The dialect that was not taken, the label that it would put first, and the chance that it is the right one."""

    dialect: str


class Span(TypedDict):
    """Notes counted from 0, as in a slice of `Piece.pitches`."""

    start: int
    end: int


class Section(TypedDict):
    """A stretch of a chant. Its span is empty if it was cut."""

    kind: Literal["chant", "verse", "psalm_tone", "ending"]
    notes: Span


class PhraseMatch(TypedDict):
    """One occurrence of a characteristic phrase: the piece's own notes, and the table's phrase that they follow."""

    phrase: str
    follows: str
    notes: Span


class _Reasons(TypedDict):
    phrases: list[PhraseMatch]
    foreign: list[int]
    contrast: list[str]


class Evidence(_Reasons, total=False):
    """The first candidate's phrases, the notes foreign to it, and what separates it from the second."""

    notes: str
    """The notes as they were taken, where that is not as they were read: from another Sa, or in another dialect."""


class WithColumns(TypedDict, total=False):
    columns: dict[str, str]
    """The other columns of the piece's row, if it has any."""


class _Unexplained(WithColumns):
    id: str
    label: str | None
    tradition: Tradition
    candidates: list[Candidate]
    none_of_these: float
    abstained: str | None
    dialect: str
    other_reading: OtherReading | None
    assumed: str | None
    notices: list[Notice]


class Answer(_Unexplained, total=False):
    """What is said of one piece. `abstained` is the reason not to take the first candidate as the answer, or None."""

    evidence: Evidence


class Raga(TypedDict):
    """A raga as the table gives it, in its tradition's spelling. What the table does not give is empty."""

    name: str
    tradition: Tradition
    form: str
    aliases: list[str]
    thaat: str
    mela: int | None
    aroh: str
    avroh: str
    jati: str
    phrases: list[str]
    vadi: str
    samvadi: str
    resting: str
    weak: str
    forbidden: str
    anya: str
    time: str
    allied: list[str]
    counterpart: str
    other_forms: list["Raga"]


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
