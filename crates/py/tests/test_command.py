"""The `superdarn` command of the wheel."""

import subprocess
import sys
from pathlib import Path

import superdarn_gpu as sd
from support import bits, python, superdarn

#: What pip writes for the entry point.
SCRIPT = f"#!{sys.executable}\nimport sys\nfrom superdarn_gpu.__main__ import main\nsys.exit(main())\n"


def test_it_has_the_programs_version_and_exit_statuses(cut_off: Path, tmp_path: Path) -> None:
    assert superdarn("--version").stdout == f"superdarn {sd.__version__}\n"
    superdarn("fit", tmp_path / "missing", "-o", tmp_path / "out", status=1)
    superdarn("fit", status=2)
    superdarn("fit", cut_off, "-o", tmp_path / "out", status=3)
    assert next(iter(sd.load(tmp_path / "out")))["origin.command"].startswith("superdarn fit")


def test_links_with_rsts_names_run_its_tools(rawacf: Path, fitacf: sd.Data, tmp_path: Path) -> None:
    (script := tmp_path / "superdarn").write_text(SCRIPT)
    script.chmod(0o755)
    subprocess.run([script, "rst", "--link", tmp_path], check=True)
    with (tmp_path / "out").open("wb") as output:
        subprocess.run([tmp_path / "make_fit", "-fitacf3", rawacf], stdout=output, check=True)
    assert bits(sd.load(tmp_path / "out")) == bits(fitacf)


def test_it_starts_without_the_large_libraries() -> None:
    modules = python("-c", "import sys, superdarn_gpu.__main__; print(*sys.modules)").stdout.split()
    assert {"numpy", "pandas", "xarray", "distributed"}.isdisjoint(modules)
