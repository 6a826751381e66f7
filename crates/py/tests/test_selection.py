"""Selecting, indexing, and records and values from memory."""

import bz2
import pickle
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pydarn
import pytest

import superdarn_gpu as sd
from support import bits


@pytest.fixture(scope="module")
def mixed(fitacf: sd.Data) -> sd.Data:
    """Every third gate is ground scatter."""
    return fitacf.assign(gflg=lambda echoes: echoes.gate % 3 == 0)


def test_a_selection_has_the_rows_that_pandas_would_choose(mixed: sd.Data, rawacfs: list[Path]) -> None:
    both = sd.load([sd.process.fitacf(rawacfs[0]), mixed])
    part = both.sel(time=slice("18:02", "18:05"), beam=[3, 7], channel=0, scatter="ground", radar="SAS")
    rows = both.to_pandas().query("stid == 5 and beam in [3, 7] and gflg == 1")
    rows = rows[rows.time.between("2018-04-11 18:02", "2018-04-11 18:05", inclusive="left")]
    assert (len(part), len(rows) > 50) == (6, True)
    pd.testing.assert_frame_equal(part.to_pandas(), rows.reset_index(drop=True))
    assert all(record["gflg"].all() for record in pickle.loads(pickle.dumps(part)))


def test_selections_follow_each_other_and_can_be_joined(rawacf: Path) -> None:
    data = sd.load(rawacf)
    first, last = data.sel(beam=[1, 2]).sel(beam=[2, 3], time="18:01"), data.sel(time=slice("18:07:50", None))
    assert [record["bmnum"] for record in sd.load([first, last])] == [2, 15]
    assert bits(sd.process.fitacf(last)) == bits(sd.process.fitacf(data)[-1:])


def test_an_empty_selection_has_the_columns_and_no_rows(fitacf: sd.Data) -> None:
    nothing = fitacf.sel(time="2019-01-01")
    assert (bool(nothing), len(nothing), nothing.kind) == (False, 0, "fitacf")
    with pytest.warns(sd.ProcessingWarning, match="no record was selected"):
        assert list(nothing.to_pandas()) == list(fitacf.to_pandas())


def test_grids_keep_the_chosen_radars_and_maps_the_chosen_times(
    rawacfs: list[Path], grid: sd.Data, maps: sd.Data
) -> None:
    network = sd.process.fitacf(rawacfs)
    assert bits(sd.process.grid(network).sel(radar="sas")) == bits(grid)
    assert bits(sd.process.grid(network.sel(radar=5))) == bits(grid)
    assert [record["start.minute"] for record in maps.sel(time=datetime(2018, 4, 11, 18, 3))] == [3]


def test_what_cannot_be_selected_is_refused(fitacf: sd.Data, maps: sd.Data) -> None:
    for select, cause in [
        (lambda: fitacf.sel(time=slice("2018-04-12", "2018-04-10")), "before the start"),
        (lambda: fitacf.sel(beam=[]), "at least one beam"),
        (lambda: len(fitacf.sel(radar="xyz")), "no radar has the code"),
        (lambda: len(maps.sel(beam=7)), "cannot be chosen by beam"),
    ]:
        with pytest.raises(sd.OptionError, match=cause):
            select()


def test_indices_and_slices_are_those_of_a_list(rawacfs: list[Path]) -> None:
    data = sd.load(rawacfs[:2])
    records = data.to_records()
    for index in [0, 200, 199, 3, -1, np.int64(64)]:
        assert bits([data[index]]) == bits([records[index]])
    for wanted in [slice(10, 20), slice(120, 140, 7), slice(-3, None), slice(250, 999)]:
        assert bits(data[wanted]) == bits(records[wanted])
    assert len(data[5:5]) == 0
    for index in [256, -257]:
        with pytest.raises(IndexError):
            data[index]


def test_records_from_memory_give_the_bytes_of_their_files(
    rawacf: Path, fitacf: sd.Data, grid: sd.Data, maps: sd.Data, tmp_path: Path
) -> None:
    for data in [sd.simulate(kind="iqdat", minutes=1), sd.load(rawacf), fitacf, grid, maps]:
        file = data.save(tmp_path / "file").read_bytes()
        for source in [data.to_records(), iter(data), file, bz2.compress(file)]:
            assert sd.load(source).save(tmp_path / "copy").read_bytes() == file
    assert bits(sd.process.fitacf(pydarn.read_rawacf(str(rawacf), mode="strict"))) == bits(fitacf)


def test_plain_lists_and_wider_types_take_the_types_of_the_format(rawacf: Path) -> None:
    record = sd.load(rawacf)[0]
    loose = {name: np.asarray(value).tolist() for name, value in record.items()}
    loose |= {"acfd": record["acfd"] @ [1, 1j], "bmnum": 0.0, "nothing": None}
    assert bits(sd.load(loose)) == bits([record])


def test_records_from_memory_are_checked(fitacf: sd.Data) -> None:
    good = fitacf[0]
    for change, cause in [
        ({"bmnum": 70_000}, "whole number"),
        ({"v": 3.0}, "an array"),
        ({"cp": "x"}, "text"),
    ]:
        with pytest.raises(sd.FormatError, match=f"record 2: field `{next(iter(change))}`.*{cause}"):
            sd.load([good, good | change])
    with pytest.warns(sd.DamageWarning, match="record 2.*field `v`") as caught:
        assert len(sd.load([good, good | {"v": good["v"][1:]}]).to_records()) == 1
    assert (caught[0].message.kind, caught[0].message.field) == ("field", "v")


def test_a_flag_of_ones_own_reaches_the_gridder(fitacf: sd.Data, mixed: sd.Data, grid: sd.Data) -> None:
    is_ground = mixed.to_pandas().gflg == 1
    assert bits(sd.process.grid(mixed.assign(gflg=fitacf.to_pandas().gflg))) == bits(grid)
    assert bits(sd.process.grid(mixed)) == bits(sd.process.grid(mixed.where(~is_ground))) != bits(grid)


def test_values_may_be_sorted_or_lie_along_scans(mixed: sd.Data) -> None:
    echoes, scans = mixed.to_pandas(), mixed.to_xarray(layout="scans")
    for speeds in [echoes.v.sort_values().abs(), abs(scans.v).T, abs(mixed.to_xarray().v)]:
        assert np.array_equal(mixed.assign(v=speeds).to_pandas().v, echoes.v.abs())
    assert set(mixed.assign(gflg=True).to_pandas().gflg) == {1}


def test_a_mask_thins_a_grid_and_its_counts(grid: sd.Data) -> None:
    fast = grid.where(lambda vectors: vectors.speed > 300)
    assert 0 < len(fast.to_pandas()) == (grid.to_pandas().speed > 300).sum() < len(grid.to_pandas())
    assert all(record["nvec"].sum() == len(record["vector.mlat"]) for record in fast)


def test_values_that_do_not_fit_are_refused(fitacf: sd.Data) -> None:
    echoes = len(fitacf.to_pandas())
    for columns, cause in [
        ({"gflg": np.ones(echoes + 1)}, f"expected {echoes} values"),
        ({"gflg": [1, 0]}, f"expected {echoes} values"),
        ({"gflg": np.full(echoes, np.nan)}, "0 or 1"),
        ({"lat": np.ones(echoes)}, "expected one of gflg"),
    ]:
        with pytest.raises(sd.OptionError, match=cause):
            fitacf.assign(**columns)
