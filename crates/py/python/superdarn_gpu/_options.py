"""Keywords as command lines, so that the command's own parser checks them and applies presets."""

from __future__ import annotations

import difflib
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timezone
from functools import cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

from . import _native
from .errors import OptionError, _in_keywords, _keyword

AnyPath: TypeAlias = "str | os.PathLike[str]"
#: A number, text, switch, time or path, a sequence of those, or `None` for the default.
Option: TypeAlias = Any
_Documented = TypeVar("_Documented", bound=Callable[..., Any])

#: The options that are about the terminal and the output file.
_NOT_KEYWORDS = {"help", "version", "quiet", "timings", "json", "output"}
_MOVING = ("fan", "grid", "map")
#: Where a function is one use of a command: that command, and the keywords that would have no effect.
_USES = {
    "locate": ("export", {"format", "layout"}),
    **{f"plot {kind}": (f"plot {kind}", {"start", "end", "frames", "fps"}) for kind in _MOVING},
    **{f"animate {kind}": (f"plot {kind}", {"timestamp"}) for kind in _MOVING},
}
#: Here `--from` is a place.
_RENAMED = {"trace": {"from": "position"}}
_SYNONYMS = {
    "algorithm": {"v3": "fitacf3", "v2": "fitacf2", "v2.5": "fitacf2"},
    "interpolation": {"gpu_texture": "bilinear"},
}


class Parameter(NamedTuple):
    name: str
    help: str
    default: str
    values: int
    is_path: bool


@cache
def _all_parameters(command: str) -> dict[str, Parameter]:
    renamed = _RENAMED.get(command, {})
    rows = _native.parameters(_command_words(command))
    return {renamed.get(row[0]) or _keyword(row[0]): Parameter(*row) for row in rows}


def _command_words(command: str) -> list[str]:
    return _USES.get(command, (command,))[0].split()


def parameters(command: str) -> dict[str, Parameter]:
    """The options of a command such as `plot fan`, or of one use of it, by keyword."""
    left_out = _NOT_KEYWORDS | _USES.get(command, (command, set()))[1]
    return {key: own for key, own in _all_parameters(command).items() if key not in left_out}


def documented(command: str) -> Callable[[_Documented], _Documented]:
    """Add a command's options to a docstring."""

    def decorate(function: _Documented) -> _Documented:
        lines = [(function.__doc__ or "").rstrip(), "", "    Options:"]
        for keyword, own in parameters(command).items():
            default = f" [default: {own.default}]" if own.default and own.values else ""
            line = f"{keyword}: {_in_keywords(own.help)}{default}"
            lines += textwrap.wrap(line, 96, initial_indent=" " * 8, subsequent_indent=" " * 12)
        function.__doc__ = "\n".join(lines)
        return function

    return decorate


def settled(command: str, options: Mapping[str, Option]) -> dict[str, Option]:
    """The options that are set, in a form that means the same later and in another folder."""
    known, result = parameters(command), {}
    for keyword, value in options.items():
        if keyword not in known:
            hint = "".join(
                f"; did you mean {near!r}?" for near in difflib.get_close_matches(keyword, known, 1)
            )
            raise TypeError(f"there is no option {keyword!r}{hint}")
        if value is None:
            continue
        if known[keyword].is_path:
            # What is no file may be a name, as a preset's is.
            path = os.path.expanduser(value)
            value = os.path.abspath(path) if os.path.exists(path) else path
        elif (
            isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "shape", None) != ()
        ):
            value = tuple(value)
        result[keyword] = value
    return result


def files(command: str, options: Mapping[str, Option]) -> list[str]:
    """The files that settled options name."""
    known = parameters(command)
    return [value for keyword, value in options.items() if known[keyword].is_path]


def words(
    command: str, options: Mapping[str, Option], operands: Iterable[str], output: str = "-"
) -> list[str]:
    """The command line for settled options."""
    known, line = _all_parameters(command), ["superdarn_gpu", *_command_words(command), "--quiet"]
    for keyword, value in options.items():
        line += _words(keyword, known[keyword], value)
    if "output" in known:
        line.append(f"--output={output}")
    line += ["--", *operands]
    if "preset" in options:
        _refuse_switching_off(line, options, known)
    return line


def _refuse_switching_off(
    line: list[str], options: Mapping[str, Option], known: Mapping[str, Parameter]
) -> None:
    _, in_force = _native.check(line)
    for keyword, value in options.items():
        if not known[keyword].values and not value and in_force.get(known[keyword].name) == "true":
            raise OptionError(f"the preset sets {keyword}, and a switch cannot be turned off again")


def _words(keyword: str, parameter: Parameter, value: Option) -> list[str]:
    option = f"--{parameter.name}"
    if not parameter.values:
        if value not in (True, False):
            raise OptionError(f"expected True or False for {keyword}, found {value!r}")
        return [option] if value else []
    texts = [_text(item) for item in (value if isinstance(value, tuple) else [value])]
    if parameter.values > 1:
        return [option, *texts]
    text = ",".join(texts)
    return [f"{option}={_SYNONYMS.get(keyword, {}).get(text, text)}"] if texts else []


def _text(value: Option) -> str:
    if isinstance(value, datetime) and value.tzinfo is not None:
        value = value.astimezone(timezone.utc).replace(tzinfo=None)
    if isinstance(value, date | time):
        return value.isoformat()
    # Options that are whole numbers take 120.0 too.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
