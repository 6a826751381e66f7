"""A function mapped over items, in order and a bounded number at once, on threads or on Dask's workers."""

from __future__ import annotations

import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from distributed import Client

_T = TypeVar("_T")
_U = TypeVar("_U")


def on_threads(
    work: Callable[[_T], _U], items: Iterable[_T], size: int, workers: int, cancelled: threading.Event
) -> Generator[_U, None, None]:
    """If the caller gives up, `cancelled` is set, and the work in progress is waited for."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(workers, "superdarn") as pool:
        try:
            yield from _in_order((pool.submit(work, item) for item in items), size)
        finally:
            cancelled.set()


def on_cluster(
    client: Client, title: str, work: Callable[[_T], _U], items: Iterable[_T], size: int | None = None
) -> Generator[_U, None, None]:
    """The scheduler gives a dead worker's items to the others, so `work` must bear being done twice."""
    submit: Callable[..., Any] = client.submit
    return _in_order((submit(work, item, key=f"{title}-{uuid.uuid4().hex}") for item in items), size)


def _in_order(futures: Generator[Any, None, None], size: int | None) -> Generator[Any, None, None]:
    pending = deque(islice(futures, size))
    try:
        while pending:
            yield pending[0].result()
            pending.popleft()
            pending.extend(islice(futures, 1))
    finally:
        for future in pending:
            future.cancel()
