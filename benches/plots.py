"""Times `superdarn plot` against pyDARN, as whole processes that load a day and write a PNG.

    python benches/plots.py target/release/superdarn CORPUS

The Python that runs this needs pydarn. It prints a Markdown table, and fails if a figure takes more
than a tenth of pyDARN's CPU time.
"""

import argparse
import bz2
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import dmap  # type: ignore[import-untyped]

TARGET = 10
#: Two hours of one radar, which are repeated to fill a day.
FITACF = "input/20110509.0201.wal.fitacf.bz2"
GRID = "input/20150301.north.grid.bz2"

PYDARN = """
import datetime, sys
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import pydarn
{}
plt.savefig(sys.argv[2])
"""
RANGE_TIME = """
records, _ = pydarn.read_fitacf(sys.argv[1])
pydarn.RTP.plot_range_time(records, beam_num=7, groundscatter=True)
"""
MAP = """
records, _ = pydarn.read_map(sys.argv[1])
pydarn.Maps.plot_mapdata(records, start_time=datetime.datetime(2015, 3, 1, 6))
"""


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float


def cost(command: list[str | Path]) -> Cost:
    def children_s() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = Cost(time.perf_counter(), children_s())
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return Cost(time.perf_counter() - start.wall_s, children_s() - start.cpu_s)


def write_day(two_hours: Path, day: Path) -> None:
    records = dmap.read_fitacf(bz2.decompress(two_hours.read_bytes()), mode="strict")
    with day.open("wb") as output:
        for start in range(0, 24, 2):
            moved = [{**it, "time.hr": start + it["time.hr"] % 2} for it in records]
            output.write(dmap.write_fitacf(moved))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("superdarn", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=2, help="take the best of so many")
    arguments = parser.parse_args()
    superdarn, corpus = arguments.superdarn.resolve(), arguments.corpus

    with tempfile.TemporaryDirectory() as folder:
        fitacf, maps, png = (Path(folder, it) for it in ("fitacf", "map", "out.png"))
        write_day(corpus / FITACF, fitacf)
        cost([superdarn, "map", corpus / GRID, "--bz=-4", "-o", maps])

        print("| Figure | Input, MB | Ours, s | pyDARN, s | Ratio | Ratio of CPU time |")
        print("|---|---|---|---|---|---|")
        ratios = []
        for kind, option, script, data in [
            ("range-time", "--beam=7", RANGE_TIME, fitacf),
            ("map", "--time=06:00", MAP, maps),
        ]:
            commands: list[list[str | Path]] = [
                [superdarn, "plot", kind, option, data, "-o", png],
                [sys.executable, "-c", PYDARN.format(script), data, png],
            ]
            # They take turns, so that a busy machine slows both alike.
            runs = [[cost(it) for it in commands] for _ in range(arguments.runs)]
            ours, theirs = (Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*runs, strict=True))
            ratios.append(theirs.cpu_s / ours.cpu_s)
            print(
                f"| `{kind}` | {data.stat().st_size / 1e6:.0f} | {ours.wall_s:.3f} "
                f"| {theirs.wall_s:.2f} | {theirs.wall_s / ours.wall_s:.0f} "
                f"| {ratios[-1]:.0f} |"
            )
    if min(ratios) < TARGET:
        sys.exit(f"a figure is less than {TARGET} times as fast as pyDARN's")


if __name__ == "__main__":
    main()
