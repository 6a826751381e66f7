import os
from collections.abc import Iterator
from pathlib import Path

import pytest

import superdarn_gpu as sd


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("filterwarnings", "error::superdarn_gpu.DamageWarning")


@pytest.fixture(scope="session", autouse=True)
def _no_settings_of_the_machine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("SUPERDARN_", "RSTPATH"))]:
            patch.delenv(name)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.setenv("SUPERDARN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def rawacfs(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """Eight minutes from each of four radars, alone in a folder."""
    folder = tmp_path_factory.mktemp("rawacf")
    codes = ["han", "kod", "pgr", "sas"]
    return [sd.simulate(code, minutes=8).save(folder / f"20180411.1800.00.{code}.rawacf") for code in codes]


@pytest.fixture(scope="session")
def rawacf(rawacfs: list[Path]) -> Path:
    return rawacfs[-1]


@pytest.fixture(scope="session")
def fitacf(rawacf: Path) -> sd.Data:
    return sd.process.fitacf(rawacf)


@pytest.fixture(scope="session")
def grid(fitacf: sd.Data) -> sd.Data:
    return sd.process.grid(fitacf)


@pytest.fixture(scope="session")
def maps(grid: sd.Data) -> sd.Data:
    return sd.process.convection_map(grid, bz=-4, model="two-cell")


@pytest.fixture
def cut_off(rawacf: Path, tmp_path: Path) -> Path:
    """A file that ends within its last record."""
    path = tmp_path / "cut-off.rawacf"
    path.write_bytes(rawacf.read_bytes()[:-100])
    return path


@pytest.fixture
def stand_in_gpu(monkeypatch: pytest.MonkeyPatch) -> None:
    """Gives the processes that a test starts a CUDA driver which interprets PTX."""
    if not (driver := os.environ.get("STAND_IN_DRIVER")):
        pytest.skip("STAND_IN_DRIVER does not name the stand-in CUDA driver, as .ci/python makes it do")
    monkeypatch.setenv("SUPERDARN_CUDA_DRIVER", driver)
