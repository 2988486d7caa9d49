"""What Pakad raises. Tracebacks and pickles name each class by its public path."""

from collections.abc import Sequence


class Error(ValueError):
    """The base of Pakad's own exceptions."""

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("pakad._"):
            cls.__module__ = "pakad"


class ReadError(Error):
    """A text or a file is not a melody, or not one that can be used here.

    `line` and `column` count from 1, the column in characters. `text` is the offending text, and `index` is the
    item's place in a batch. Each is None where it does not apply. `cause` is for a program to act on: "no_notes",
    "no_melody_column", "no_tonic", "unopened", "no_corpus" or "other".
    """

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        text: str | None = None,
        index: int | None = None,
        cause: str = "other",
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.column, self.text, self.index = file, line, column, text, index
        self.cause = cause


class LoadError(Error):
    """An artifact or a saved segmenter is truncated, damaged, or of another kind or format."""


class BuildError(Error):
    """A table or a build's sources have faults, and nothing was written. `problems` has a message for each."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.problems = problems


class PrivacyError(Error):
    """A private piece, or a model that would give one away, was to be saved or pickled."""


class ReadWarning(UserWarning):
    """Something was skipped or cut, or could be read in two ways."""
