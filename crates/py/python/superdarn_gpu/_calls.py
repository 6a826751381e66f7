"""Calls into the library, and the way that their warnings reach the user."""

from __future__ import annotations

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import Generic, TypeVar

from . import _devices, _native, _options
from ._options import AnyPath, Option
from ._parts import Part

_T = TypeVar("_T")


@dataclass
class Task:
    """Work on another thread or machine. It keeps its warnings, for the caller to raise."""

    threads: int
    cancelled: threading.Event = field(default_factory=threading.Event)
    findings: list[Warning] = field(default_factory=list)

    def run(self, work: Callable[[], _T]) -> Outcome[_T]:
        token = _task.set(self)
        try:
            return Outcome(work(), self.findings)
        # It is raised again by the caller, after the warnings that may explain it.
        except Exception as error:
            return Outcome(error, self.findings)
        finally:
            _task.reset(token)


@dataclass
class Outcome(Generic[_T]):
    result: _T | Exception
    findings: list[Warning]

    def unwrap(self) -> _T:
        report(self.findings)
        if isinstance(self.result, Exception):
            raise self.result
        return self.result


_task: ContextVar[Task | None] = ContextVar("task", default=None)


def _poll() -> None:
    if (task := _task.get()) and task.cancelled.is_set():
        raise InterruptedError("the batch was given up")


def report(findings: Iterable[Warning]) -> None:
    """Raise warnings at the user's own line."""
    if task := _task.get():
        task.findings.extend(findings)
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for finding in findings:
        warnings.warn(finding, stacklevel=level)


def cores(threads: int | None = None) -> int:
    """This many threads, or as many as a call would use."""
    return _native.check(
        ["superdarn_gpu", "devices", *([] if threads is None else [f"--threads={threads}"])]
    )[0]


class Call:
    """A command line, as a context manager that gives a session and reports what that finds."""

    def __init__(
        self,
        command: str,
        options: Mapping[str, Option],
        parts: Iterable[Part] = (),
        *,
        output: AnyPath = "-",
        gpu_batch_size: int | None = None,
    ) -> None:
        options = dict(options)
        options["device"] = _devices.here(_devices.wanted(options.get("device")))
        if (task := _task.get()) and options.get("threads") is None:
            options["threads"] = task.threads
        options = _options.settled(command, options)
        self.files = _options.files(command, options)
        inputs, buffers = [], dict[str, _native.Buffer]()
        for number, part in enumerate(parts, 1):
            name = str(part.name)
            if part.buffer:
                name = f"{name} {number}" if name in buffers else name
                buffers[name] = part.buffer
            inputs.append(name)
        # `devices` stands for any reading, since it has the common options and no more.
        words = _options.words(command, options, [] if command == "devices" else inputs, os.fspath(output))
        # A run's summary and an export's history hold the whole line, for which records have no room.
        origin = words if command in ("run", "export") else words[:2]
        self.session = _native.Session(words, origin, inputs, buffers, gpu_batch_size, _poll)

    def __enter__(self) -> _native.Session:
        return self.session

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not KeyboardInterrupt:
            report(self.session.findings())
