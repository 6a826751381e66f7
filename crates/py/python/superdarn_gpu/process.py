"""The stages of the chain: iqdat, rawacf, fitacf, grid, map.

Each takes `Data` or whatever `load` does, and gives the bits that its command would. Its keywords are that
command's options, with underscores: `--min-power 3` is `min_power=3`, and `--from` and `--to` are `start`
and `end`. The result stays in memory, unless `output` names a file to stream it to.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from . import _native
from ._data import Data, Source, gather, load
from ._devices import Placement
from ._options import AnyPath, Option, documented
from ._parts import Part, as_output
from .errors import OptionError

__all__ = ["acf", "convection_map", "filter", "fitacf", "grid"]

#: What each command makes.
_KINDS = {"acf": "rawacf", "fit": "fitacf", "filter": "fitacf", "grid": "grid", "map": "map"}


@documented("acf")
def acf(
    data: Source,
    *,
    method: Literal["optimized", "reference"] = "optimized",
    gpu_batch_size: int | None = None,
    device: Placement = None,
    output: AnyPath | None = None,
    **options: Option,
) -> Data:
    """Compute the lag products of iqdat, as rawacf.

    Args:
        method: `reference` works in one lane on the CPU, without SIMD, and gives the same bits.
        gpu_batch_size: The records that a GPU is given at once. It changes no result.
    """
    options = _acf_options(method, options | {"device": device})
    return _each(load(data), "acf", options, output, gpu_batch_size)


@documented("fit")
def fitacf(
    data: Source,
    algorithm: Literal["v3", "v2", "v2.5", "fitacf3", "fitacf2", "lmfit2"] | None = None,
    *,
    gpu_batch_size: int | None = None,
    device: Placement = None,
    output: AnyPath | None = None,
    **options: Option,
) -> Data:
    """Fit rawacf: velocity, spectral width, power and elevation for each echo.

    Args:
        algorithm: FITACF 3, which is the default, FITACF 2.5 or LMFIT2.
        gpu_batch_size: The records that a GPU is given at once. It changes no result.
    """
    options |= {"algorithm": algorithm, "device": device}
    return _each(load(data), "fit", options, output, gpu_batch_size)


@documented("filter")
def filter(data: Source, *, output: AnyPath | None = None, **options: Option) -> Data:
    """Filter fitacf by thresholds, the despeckler, a boxcar median and a band-pass, in that order.

    With none of them chosen, it is despeckled.
    """
    return _each(load(data), "filter", options, output)


@documented("grid")
def grid(
    data: Source,
    *,
    device: Placement = None,
    output: AnyPath | None = None,
    **options: Option,
) -> Data:
    """Grid one radar's fitacf, given in time order, into equal-area magnetic cells."""
    return _together(load(data), "grid", options | {"device": device}, output)


@documented("map")
def convection_map(
    data: Source = (),
    *,
    imf: AnyPath | None = None,
    device: Placement = None,
    output: AnyPath | None = None,
    **options: Option,
) -> Data:
    """Fit convection maps to one hemisphere's grids. Those of several radars are merged by time.

    Args:
        imf: A file of solar wind. With neither it nor `bx`, `by` and `bz`, the IMF is zero, as in RST,
            and there is a warning.
    """
    grids = load(data) if options.get("without_data") is None else gather(data)
    return _together(grids, "map", options | {"imf": imf, "device": device}, output)


def _acf_options(method: str, options: dict[str, Option]) -> dict[str, Option]:
    if method not in ("optimized", "reference"):
        raise OptionError(f"expected optimized or reference for method, found {method!r}")
    return options | {"simd": "scalar", "device": "cpu"} if method == "reference" else options


def _check_batch_size(name: str, size: int | None) -> None:
    if size is not None and size < 1:
        raise OptionError(f"expected at least 1 for {name}, found {size}")


def _each(
    data: Data,
    command: str,
    options: Mapping[str, Option],
    output: AnyPath | None,
    gpu_batch_size: int | None = None,
) -> Data:
    """Run a command on each part by itself."""
    _check_batch_size("gpu_batch_size", gpu_batch_size)
    if len(data._parts) == 1:
        return _together(data, command, options, output, gpu_batch_size)
    path = None if output is None else as_output(output, data._files)
    result = load(
        _together(Data([part], data.device), command, options, None, gpu_batch_size) for part in data._parts
    )
    return result._saved(path) if path else result


def _together(
    data: Data,
    command: str,
    options: Mapping[str, Option],
    output: AnyPath | None,
    gpu_batch_size: int | None = None,
) -> Data:
    """Run a command that makes one result of all the parts."""
    call = data._call(command, options, gpu_batch_size=gpu_batch_size)
    path = None if output is None else as_output(output, [*data._files, *call.files])
    with call as session:
        records, buffer = _native.process(session, path)
    kind, sources = _KINDS[command], (*data._files, *map(Path, call.files))
    name = path or Path(f"<{kind} of {data._files[0].name}>" if data._files else f"<{kind} in memory>")
    return Data([Part(name, buffer, kind, records, sources)], data.device)
