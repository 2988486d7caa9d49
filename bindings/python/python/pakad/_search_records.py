"""The shapes of searches, checks and comparisons. The dicts have the fields that the command line's `--json` prints."""

from typing import Literal, TypedDict

from ._records import Notice, Raga, Tradition, WithColumns


class SearchOptions(TypedDict, total=False):
    """Keyword arguments that say what counts as a match."""

    transposed: bool
    """At any pitch: by semitones in a raga, and by steps in chant or where the phrase is letters alone."""
    edits: int
    """How many notes may be added, dropped or changed."""
    at: Literal["start", "end"] | None
    ignore_octaves: bool
    ignore_repeats: bool
    ignore_accidentals: bool
    phrase_dialect: str | None
    """The phrase's notation, where its spelling does not show it."""
    tonic: str | None
    """The pitch of Sa, for a raga's phrase in Western names."""


class _Named(WithColumns):
    id: str
    title: str | None


class Match(_Named):
    """One occurrence of a phrase. `start` and `end` count notes from 0, as in a slice of `Piece.pitches`."""

    label: str | None
    tradition: Tradition
    start: int
    end: int
    edits: int
    shift: int
    line: int | None
    column: int | None
    before: str
    notes: str
    after: str
    lyrics: str | None
    volpiano: str | None


class LabelCount(TypedDict):
    """How many `matches` lie in how many `pieces`, `of` all that have a label."""

    tradition: Tradition
    label: str | None
    matches: int
    pieces: int
    of: int


class Pair(TypedDict):
    """A note of each melody, or of one alone."""

    a: str | None
    b: str | None
    change: Literal["same", "changed", "dropped", "added"]


class _Aligned(TypedDict):
    shift: int
    edits: int
    cut: bool
    pairs: list[Pair]


class Alignment(_Aligned, total=False):
    """Two melodies side by side, of which the second lies `shift` higher. `cut` says that one was too long."""

    text: str
    """The same as rows of notes. Only `align` gives it."""


class _Near(_Named):
    label: str | None
    similarity: float
    shift: int


class Relative(_Near, total=False):
    """A melody that is near another."""

    alignment: Alignment


class Relatives(_Named):
    """A piece and its nearest melodies, best first."""

    similar: list[Relative]


class Member(_Named):
    """A piece's place in its family. Families are numbered from 1 for the largest."""

    family: int
    size: int
    label: str | None


class Finding(TypedDict):
    """One way in which a piece departs from its raga or mode. `text` says what is wrong, and what to do about it."""

    kind: Literal["foreign", "ascent", "descent", "move", "missing_pakad", "final", "range", "stretch"]
    start: int
    end: int
    line: int | None
    column: int | None
    notes: str
    text: str


class Checked(_Named):
    """What was found in one piece. `label` is what it was checked against."""

    label: str
    form: str | None
    tradition: Tradition
    findings: list[Finding]
    assumed: list[str]
    notices: list[Notice]


class Side(Raga):
    """One raga of a comparison, with the notes, phrases and moves that the other lacks."""

    own_notes: str
    own_phrases: list[str]
    own_moves: list[str]


class Comparison(TypedDict):
    """Two ragas side by side."""

    shared_notes: str
    ragas: list[Side]
