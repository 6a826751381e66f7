"""The stages of a `Pipeline`: functions of `process` with their options, checked when they are made."""

from __future__ import annotations

from typing import ClassVar, Literal

from . import _native, _options, process
from ._data import Data, Source, load
from ._devices import name
from ._options import Option, documented


class Stage:
    """A step from `Data` to `Data`."""

    _command: ClassVar[str]

    def __init__(self, options: dict[str, Option], **own: Option) -> None:
        process._check_batch_size("gpu_batch_size", own.get("gpu_batch_size"))
        options = _options.settled(self._command, options | {"device": name(options.get("device"))})
        _native.check(_options.words(self._command, options, ["-"]))
        self._options = {key: value for key, value in own.items() if value is not None} | options

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in self._options.items())})"
        )


@documented("acf")
class ACFProcessor(Stage):
    """`process.acf` as a stage. It lets rawacf pass through."""

    _command = "acf"

    def __init__(
        self,
        method: Literal["optimized", "reference"] = "optimized",
        *,
        gpu_batch_size: int | None = None,
        **options: Option,
    ) -> None:
        process._acf_options(method, {})
        super().__init__(options, method=method, gpu_batch_size=gpu_batch_size)

    def __call__(self, data: Source) -> Data:
        whole = load(data)
        files = [Data([part], whole.device) for part in whole._parts]
        return load(file if file.kind == "rawacf" else process.acf(file, **self._options) for file in files)


@documented("fit")
class FitACFProcessor(Stage):
    """`process.fitacf` as a stage."""

    _command = "fit"

    def __init__(
        self,
        algorithm: Literal["v3", "v2", "v2.5", "fitacf3", "fitacf2", "lmfit2"] | None = None,
        *,
        gpu_batch_size: int | None = None,
        **options: Option,
    ) -> None:
        super().__init__({"algorithm": algorithm} | options, gpu_batch_size=gpu_batch_size)

    def __call__(self, data: Source) -> Data:
        return process.fitacf(data, **self._options)


@documented("filter")
class FilterProcessor(Stage):
    """`process.filter` as a stage."""

    _command = "filter"

    def __init__(self, **options: Option) -> None:
        super().__init__(options)

    def __call__(self, data: Source) -> Data:
        return process.filter(data, **self._options)


@documented("grid")
class GridProcessor(Stage):
    """`process.grid` as a stage."""

    _command = "grid"

    def __init__(self, **options: Option) -> None:
        super().__init__(options)

    def __call__(self, data: Source) -> Data:
        return process.grid(data, **self._options)


@documented("map")
class MapProcessor(Stage):
    """`process.convection_map` as a stage."""

    _command = "map"

    def __init__(self, **options: Option) -> None:
        super().__init__(options)

    def __call__(self, data: Source) -> Data:
        return process.convection_map(data, **self._options)
