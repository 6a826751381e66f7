"""Spectra, statistics, gap filling and plasma transport.

Each function gives the table that its command writes, as a pandas `DataFrame` with the columns' units in
`attrs["units"]`. Its keywords are that command's options, with underscores. The filters are `process.filter`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import _tables
from ._data import Data, Source, load
from ._options import Option, documented
from .errors import OptionError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["compare", "fill", "periodogram", "spectra", "statistics", "trace"]


@documented("spectrum")
def spectra(rawacf: Source, **options: Option) -> pd.DataFrame:
    """The moments and peaks of each gate's Doppler spectrum, or with `per_bin=True` the spectra."""
    return _each(load(rawacf), "spectrum", options)


@documented("periodogram")
def periodogram(fitacf: Source, **options: Option) -> pd.DataFrame:
    """The Lomb-Scargle periodogram of one gate's velocity, power or width."""
    return _together(load(fitacf), "periodogram", options)


@documented("stats")
def statistics(fitacf: Source, by: str | Sequence[str] | None = None, **options: Option) -> pd.DataFrame:
    """The occurrence and medians of echoes in groups, such as `by=["mlat", "mlt"]`, in bounded memory."""
    return _together(load(fitacf), "stats", options | {"by": by})


@documented("compare")
def compare(first: Source, second: Source, **options: Option) -> pd.DataFrame:
    """How two processings of one file differ, with a row for each field."""
    sides = [load(first), load(second)]
    if any(len(side._parts) != 1 for side in sides):
        raise OptionError("expected one file on each side; `save` joins several")
    return _together(load(sides), "compare", options)


@documented("fill")
def fill(grids: Source, **options: Option) -> pd.DataFrame:
    """A value in every cell of each grid's polar cap, with the gaps filled by Laplace's equation."""
    return _each(load(grids), "fill", options)


@documented("trace")
def trace(maps: Source, position: tuple[float, float], **options: Option) -> pd.DataFrame:
    """The path of a parcel of plasma through the maps, or with `patch` the cells of a patch over time.

    Args:
        position: Where it starts: magnetic latitude in degrees, and magnetic local time in hours.
    """
    return _together(load(maps), "trace", options | {"position": position})


def _together(data: Data, command: str, options: Mapping[str, Option]) -> pd.DataFrame:
    return _tables.frame(data._call(command, options, output=_tables.OUTPUT))


def _each(data: Data, command: str, options: Mapping[str, Option]) -> pd.DataFrame:
    import pandas as pd

    frames = [
        _together(Data([part], data.device), command, options) for part in data._readable or data._parts
    ]
    return frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True)
