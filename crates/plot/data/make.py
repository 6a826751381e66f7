"""Cuts the built-in font and coastlines out of their packages. README.md has the commands."""

import json
import math
import struct
import sys
from itertools import accumulate, pairwise
from pathlib import Path

from fontTools import subset  # type: ignore[import-untyped]
from shapely import LineString  # type: ignore[import-untyped]

Point = tuple[float, float]

HERE = Path(__file__).parent
CHARACTERS = "20-7e,a0-ff,391-3a9,3b1-3c9,2013,2014,2018,2019,201c,201d,2026,2212"
TOLERANCE_DEG = 0.06
SMALLEST_ISLAND_DEG = 1.5
LOWEST_LATITUDE_DEG = 10.0


def cut_font(source: str) -> None:
    options = ["--no-hinting", "--layout-features=", "--notdef-outline", "--name-IDs=*"]
    output = f"--output-file={HERE / 'Arimo.ttf'}"
    subset.main([source, f"--unicodes={CHARACTERS}", output, *options])


def read_arcs(source: str) -> list[list[Point]]:
    """The lines of a TopoJSON file, as longitude and latitude."""
    topology = json.loads(Path(source).read_text())
    (dx, dy), (x0, y0) = (topology["transform"][key] for key in ("scale", "translate"))
    return [
        [(x0 + x * dx, y0 + y * dy) for x, y in accumulate(arc, lambda a, b: (a[0] + b[0], a[1] + b[1]))]
        for arc in topology["arcs"]
    ]


def shores(arc: list[Point]) -> list[list[Point]]:
    """The parts of an arc that are no cut along the date line or round the pole."""
    parts: list[list[Point]] = [[]]
    for (last_lon, _), (lon, lat) in pairwise([(0.0, 0.0), *arc]):
        is_seam = min(abs(lon), abs(last_lon)) > 179.999 or abs(lon - last_lon) > 180
        is_wanted = LOWEST_LATITUDE_DEG < abs(lat) < 89
        if is_seam or not is_wanted:
            parts.append([])
        if is_wanted:
            parts[-1].append((lon, lat))
    return [part for part in parts if len(part) > 1]


def simplify(line: list[Point]) -> list[Point]:
    """Fewer points, or none for an islet. Distances are taken on a polar projection."""
    flat = {
        (
            (90 - abs(lat)) * math.cos(math.radians(lon)),
            (90 - abs(lat)) * math.sin(math.radians(lon)),
        ): (lon, lat)
        for lon, lat in line
    }
    is_island = line[0] == line[-1]
    points = list(flat) + list(flat)[:is_island]
    if len(points) < 2 or (is_island and LineString(points).length < SMALLEST_ISLAND_DEG):
        return []
    return [flat[point] for point in LineString(points).simplify(TOLERANCE_DEG).coords]


def cut_coastlines(source: str) -> None:
    lines = [simplify(part) for arc in read_arcs(source) for part in shores(arc)]
    with (HERE / "coastlines.bin").open("wb") as output:
        for line in filter(None, lines):
            output.write(struct.pack("<h", len(line)))
            for lon, lat in line:
                output.write(struct.pack("<hh", round(100 * lat), round(100 * lon)))


if __name__ == "__main__":
    cut_font(sys.argv[1])
    cut_coastlines(sys.argv[2])
