"""What the tests share."""

import subprocess
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np


def superdarn(*words: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    """Run the command that the package installs."""
    return python("-m", "superdarn_gpu", *words, status=status)


def python(*words: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def bits(records: Iterable[dict[str, Any]]) -> list[list[tuple[str, str, tuple[int, ...], bytes]]]:
    """Each field's name, type, shape and bytes, in order, without those that say when it was made."""
    result = []
    for record in records:
        arrays = {name: np.asarray(value) for name, value in record.items()}
        arrays.pop("origin.time", None)
        arrays.pop("origin.command", None)
        result.append([(name, own.dtype.str, own.shape, own.tobytes()) for name, own in arrays.items()])
    assert result, "there are no records to compare"
    return result
