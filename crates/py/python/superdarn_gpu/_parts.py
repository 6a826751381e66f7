"""What `Data` is made of."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _native

COMPRESSIONS = (".bz2", ".gz", ".zst")


@dataclass(frozen=True)
class Part:
    """A file, or a buffer that stands for one. Gridding depends on where one ends and the next begins."""

    name: Path
    buffer: _native.Buffer | None = None
    #: These are known of what a stage has made.
    kind: str | None = None
    records: int | None = None
    #: The files that it was made from, which it must not be saved over.
    sources: tuple[Path, ...] = ()
    #: A temporary folder that holds the file, and lasts as long as this does.
    keeper: object = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"keeper": None}

    @property
    def files(self) -> tuple[Path, ...]:
        return self.sources if self.buffer else (self.name, *self.sources)
