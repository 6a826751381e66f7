"""Figures. They show in Jupyter, and are saved as PNG, SVG or PDF. They need no Matplotlib.

Keywords are the options of `superdarn plot`, with underscores, and with `timestamp` for `--time`.
"""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._data import Data, Source, load
from ._options import AnyPath, Option, documented
from ._parts import as_output
from .errors import KindError

__all__ = [
    "Figure",
    "acf",
    "animate",
    "convection_map",
    "fan",
    "grid",
    "range_time",
    "spectrum",
    "summary",
    "trace",
]

_ANIMATIONS = {"fitacf": "animate fan", "grid": "animate grid", "map": "animate map"}


class Figure:
    """A figure that has been laid out."""

    def __init__(self, data: Data, command: str, options: Mapping[str, Option]) -> None:
        with data._call(command, options, output="figure.png") as session:
            self._figure = _native.Figure(session)
        self._kind, self._inputs = command.removeprefix("plot "), data._files

    @property
    def size_px(self) -> tuple[int, int]:
        """The width and height as a PNG. On paper, 180 pixels make an inch."""
        return self._figure.size_px

    def render(self, format: Literal["png", "svg", "pdf"] = "png") -> bytes:
        """The contents of a file in this format."""
        return self._figure.render(format)

    def save(self, path: AnyPath) -> Path:
        """Write a file whose name ends in `.png`, `.svg` or `.pdf`. It appears whole or not at all."""
        output = as_output(path, self._inputs)
        self._figure.save(output)
        return output

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        # Half the size is sharp on any screen.
        return self.render(), {"width": self.size_px[0] // 2}

    def __repr__(self) -> str:
        return f"<Figure: {self._kind}, {self.size_px[0]} x {self.size_px[1]} pixels>"


@documented("plot range-time")
def range_time(fitacf: Source, parameter: str | None = None, **options: Option) -> Figure:
    """One beam against time and range; by default its velocity."""
    return Figure(load(fitacf), "plot range-time", options | {"parameter": parameter})


@documented("plot summary")
def summary(fitacf: Source, **options: Option) -> Figure:
    """One beam's noise, frequency, mode, power, velocity, width and elevation."""
    return Figure(load(fitacf), "plot summary", options)


@documented("plot fan")
def fan(
    fitacf: Source, parameter: str | None = None, timestamp: datetime | str | None = None, **options: Option
) -> Figure:
    """One scan of one or more radars, on a map."""
    return Figure(load(fitacf), "plot fan", options | {"parameter": parameter, "timestamp": timestamp})


@documented("plot grid")
def grid(grids: Source, timestamp: datetime | str | None = None, **options: Option) -> Figure:
    """A grid's line-of-sight vectors."""
    return Figure(load(grids), "plot grid", options | {"timestamp": timestamp})


@documented("plot map")
def convection_map(maps: Source, timestamp: datetime | str | None = None, **options: Option) -> Figure:
    """A map's potential contours, fitted vectors, boundary and IMF."""
    return Figure(load(maps), "plot map", options | {"timestamp": timestamp})


@documented("plot acf")
def acf(rawacf: Source, timestamp: datetime | str | None = None, **options: Option) -> Figure:
    """One gate's lags, which of them are rejected, and the fit."""
    return Figure(load(rawacf), "plot acf", options | {"timestamp": timestamp})


@documented("plot spectrum")
def spectrum(rawacf: Source, timestamp: datetime | str | None = None, **options: Option) -> Figure:
    """The Doppler spectra of one record."""
    return Figure(load(rawacf), "plot spectrum", options | {"timestamp": timestamp})


@documented("trace")
def trace(maps: Source, position: tuple[float, float], **options: Option) -> Figure:
    """The path of `analysis.trace`, and its patch if it has one, over the map at its end."""
    return Figure(load(maps), "trace", options | {"position": position})


def animate(data: Source, path: AnyPath, **options: Option) -> None:
    """Draw every scan of fitacf, or every grid or map, with one view and one scale.

    Args:
        path: A GIF; or such as `map.png`, for `map-0001.png`, `map-0002.png` and so on.
        options: Those of `fan`, `grid` or `convection_map`, with `start` and `end` in place of `timestamp`,
            and `fps` for the frames a second.
    """
    data = load(data)
    if data.kind not in _ANIMATIONS:
        raise KindError(f"expected fitacf, grid or map records, found {data.kind}")
    output = as_output(path, data._files)
    options |= {"frames": output.suffix.lower() != ".gif"}
    with data._call(_ANIMATIONS[data.kind], options, output=output) as session:
        _native.execute(session)
