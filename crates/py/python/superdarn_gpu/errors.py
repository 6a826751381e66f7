"""Exceptions and warnings. A failure of the disk is Python's own `OSError`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._archive import RunSummary


class Error(Exception):
    """The base of this package's exceptions.

    Attributes:
        path: The file at fault, if that is known; likewise the rest.
        record: The record, counting from one.
        byte: Where that record starts in the decompressed data.
        line: The line of a text file, counting from one.
    """

    def __init__(
        self,
        message: str,
        path: Path | None = None,
        record: int | None = None,
        byte: int | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.path, self.record, self.byte, self.line = path, record, byte, line


class FormatError(Error, ValueError):
    """A file is empty or has no sound record; or it is damaged, and the call was strict."""


class KindError(Error, ValueError):
    """The data are of another level than the call needs, such as rawacf for the gridder."""


class OptionError(Error, ValueError):
    """An option is out of its range, or the data cannot be processed with it."""


class TableError(Error):
    """A radar, a date or a model is not in the tables."""


class DeviceError(Error, RuntimeError):
    """A GPU could not be opened or used."""


class RunError(Error):
    """Some of a run's outputs could not be made. The first reason is the exception's cause.

    Attributes:
        summary: What was made, and every failure.
    """

    def __init__(self, summary: RunSummary) -> None:
        super().__init__("\n".join(summary.failures))
        self.summary = summary

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.summary,)


class ProcessingWarning(UserWarning):
    """Something that the user should know, though the work went on.

    Attributes:
        records: The number of records that it is about, or 0.
    """

    def __init__(self, message: str, records: int = 0) -> None:
        super().__init__(message)
        self.records = records


class DamageWarning(UserWarning):
    """Parts of one file were skipped for one cause, and the rest was used.

    Attributes:
        path: The file.
        record: The first such record, counting from one.
        byte: Its offset in the decompressed data.
        line: Its line, in a text file.
        cause: What is wrong.
        count: The number of records, or stretches of bytes, that were skipped.
        kind: The sort of damage, as JSON reports name it, such as `cut_off`.
        field: The field at fault, if the damage is to one.
    """

    def __init__(
        self,
        message: str,
        path: Path | None = None,
        record: int | None = None,
        byte: int | None = None,
        line: int | None = None,
        cause: str = "",
        count: int = 1,
        kind: str = "other",
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self.path, self.record, self.byte, self.line = path, record, byte, line
        self.cause, self.count, self.kind, self.field = cause, count, kind, field
