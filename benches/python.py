"""Time the Python package beside the command and beside pyDARN, in one run.

    python benches/python.py target/release/superdarn FILE.rawacf...

It needs the package, built for release, and pyDARN. Rounds are interleaved and everything is on one core,
so a busy machine slows both sides alike. Each figure is the least over the rounds.
"""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pydarn

import superdarn_gpu as sd


def clocks_s() -> tuple[float, float]:
    """The time on the wall, and the CPU time of this process and its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime


def compare(title: str, rounds: int, works: dict[str, Callable[[], object]], outputs: list[Path]) -> None:
    """Print each one's times, and their ratios to those of the first."""
    spent: dict[str, list[tuple[float, float]]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            for output in outputs:
                output.unlink(missing_ok=True)
            start = clocks_s()
            result = work()
            end = clocks_s()
            del result
            spent[name].append((end[0] - start[0], end[1] - start[1]))
    best = {name: [min(clock) for clock in zip(*times, strict=True)] for name, times in spent.items()}
    base_wall_s, base_cpu_s = next(iter(best.values()))
    print(f"\n{title:<44}{'wall ms':>9}{'ratio':>7}{'CPU ms':>9}{'ratio':>7}")
    for name, (wall_s, cpu_s) in best.items():
        wall, cpu = (
            f"{wall_s * 1e3:9.1f}{wall_s / base_wall_s:7.2f}",
            f"{cpu_s * 1e3:9.1f}{cpu_s / base_cpu_s:7.2f}",
        )
        print(f"  {name:<42}{wall}{cpu}")


def measure(binary: Path, rawacf: Path, folder: Path, rounds: int) -> None:
    fitacf = folder / "out.fitacf"
    fitting: dict[str, Callable[[], object]] = {
        "superdarn fit": lambda: subprocess.run([binary, "fit", rawacf, "-o", fitacf], check=True),
        "sd.process.fitacf(load(...))": lambda: sd.process.fitacf(sd.load(rawacf)),
        "sd.process.fitacf(load(...)).save(...)": lambda: sd.process.fitacf(sd.load(rawacf)).save(fitacf),
        "sd.process.fitacf(load(...), output=...)": lambda: sd.process.fitacf(sd.load(rawacf), output=fitacf),
    }
    compare(rawacf.name, rounds, fitting, [fitacf])
    reading: dict[str, Callable[[], object]] = {
        "sd.load(...).to_xarray()": lambda: sd.load(fitacf).to_xarray(),
        "sd.load(...).to_pandas()": lambda: sd.load(fitacf).to_pandas(),
        "sd.load(...).to_records()": lambda: sd.load(fitacf).to_records(),
        "pydarn.read_fitacf(...)": lambda: pydarn.read_fitacf(str(fitacf)),
    }
    compare(f"its fitacf, {len(sd.load(fitacf).to_pandas())} echoes", rounds, reading, [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path, help="the superdarn program, as cargo builds it")
    parser.add_argument("rawacfs", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"superdarn_gpu {sd.__version__} on {sd.devices()[0].description}")
    with tempfile.TemporaryDirectory() as folder:
        for rawacf in arguments.rawacfs:
            measure(arguments.binary, rawacf, Path(folder), arguments.rounds)


if __name__ == "__main__":
    main()
