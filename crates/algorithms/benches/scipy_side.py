"""SciPy's side of scipy.rs, which runs this with the folder of its inputs, results and times."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy  # type: ignore[import-untyped]
from numpy.typing import NDArray

Array = NDArray[Any]
RUN_S = 1.0


def load(name: str) -> Array:
    return np.fromfile(Path(sys.argv[1]) / name)


def race(name: str, method: str, work: Callable[[], Array], allowed: float) -> None:
    """Checks that `work` gives our result, and prints its times beside ours."""
    error = np.abs(work().ravel() - load(f"{name}.out")).max()
    if not error <= allowed:
        sys.exit(f"{name}: the results differ by {error:g}")
    start_s, clock_s = time.process_time(), []
    while time.process_time() - start_s < RUN_S:
        start = time.perf_counter()
        work()
        clock_s.append(time.perf_counter() - start)
    theirs = min(clock_s), (time.process_time() - start_s) / len(clock_s)
    cells = [
        f"{1e3 * a:.3f} / {1e3 * b:.3f} = {a / b:.1f}"
        for a, b in zip(theirs, load(f"{name}.times"), strict=True)
    ]
    print(f"| {name} | {method} | {cells[0]} | {cells[1]} | {error:.0e} |")


def spectra() -> None:
    acfs = load("spectra.in").astype(np.float32).view(np.complex64).reshape(-1, 25)
    # As ours does, the window also scales the spectrum and puts zero in its middle.
    window = scipy.signal.get_window("hann", 51, fftbins=False)[25:50]
    window = (window * (-1.0) ** np.arange(25) / 128).astype(np.float32)
    race("spectra", "hfft", lambda: scipy.fft.hfft(acfs * window, 128), 1e-6)


def periodogram() -> None:
    times_s, values = load("periodogram.in").reshape(2, -1)
    rad_s = 2 * np.pi * load("periodogram.hz")

    def work() -> Array:
        options = {"floating_mean": True, "normalize": True}
        return np.asarray(scipy.signal.lombscargle(times_s, values, rad_s, **options))

    race("periodogram", "lombscargle", work, 1e-9)


def fill() -> None:
    """The matrix is built beforehand, and that is not timed."""
    sparse, values, step = scipy.sparse, load("fill.in"), np.radians(1.0)
    faces = np.sin(np.arange(41) * step)
    outward = np.append(faces[1:40], 2 * faces[40])
    radial = sparse.diags([-faces[1:40], faces[:40] + outward, -faces[1:40]], [-1, 0, 1])
    around = sparse.diags([-1.0, -1.0, 2.0, -1.0, -1.0], [-359, -1, 0, 1, 359], (360, 360))
    sideways = sparse.diags(1 / np.sin((np.arange(40) + 0.5) * step))
    whole = (sparse.kron(radial, sparse.eye(360)) + sparse.kron(sideways, around)).tocsr()
    whole.eliminate_zeros()
    gaps = np.isnan(values)
    matrix, inflow = whole[gaps][:, gaps], -whole[gaps][:, ~gaps] @ values[~gaps]
    jacobi, columns = 1 / matrix.diagonal(), matrix.tocsc()
    scale = sparse.linalg.LinearOperator(matrix.shape, lambda residual: jacobi * residual)

    def filled(solution: Array) -> Array:
        result = values.copy()
        result[gaps] = solution
        return result

    def iterate() -> Array:
        return filled(sparse.linalg.cg(matrix, inflow, rtol=1e-10, M=scale)[0])

    race("fill", "cg", iterate, 1e-3)
    race("fill", "spsolve", lambda: filled(sparse.linalg.spsolve(columns, inflow)), 1e-3)


if __name__ == "__main__":
    print(f"SciPy {scipy.__version__}; times are SciPy's over ours, in ms")
    print("| Work | SciPy | Best by the clock | Mean processor time | Difference |")
    print("|---|---|---|---|---|")
    spectra()
    periodogram()
    fill()
