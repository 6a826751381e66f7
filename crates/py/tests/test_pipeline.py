"""Pipelines and archives in one process."""

import json
import os
import threading
from pathlib import Path

import pytest

import superdarn_gpu as sd
from support import bits, superdarn


def test_results_come_in_order_whatever_finishes_first(rawacfs: list[Path]) -> None:
    second_is_done = threading.Event()

    def hold_the_first(data: sd.Data) -> sd.Data:
        if data.info().radars == ("han",):
            assert second_is_done.wait(60)
        second_is_done.set()
        return data

    pipeline = sd.Pipeline([sd.ACFProcessor(), sd.FitACFProcessor("v3"), sd.GridProcessor(), hold_the_first])
    results = pipeline.process_batch(rawacfs, batch_size=2, threads=2)
    assert [*map(bits, results)] == [bits(sd.process.grid(sd.process.fitacf(file))) for file in rawacfs]


def test_no_more_files_are_started_than_the_batch_size(rawacfs: list[Path]) -> None:
    started = []
    results = sd.Pipeline([lambda data: started.append(data) or data]).process_batch(rawacfs, 2)
    assert started == []
    next(results)
    results.close()
    assert 1 <= len(started) <= 2


def test_iqdat_is_correlated_and_rawacf_passes_through(rawacf: Path) -> None:
    samples = sd.simulate(minutes=1, kind="iqdat")
    passed, correlated = sd.Pipeline([sd.ACFProcessor("reference")]).process_batch([rawacf, samples])
    assert passed.paths == [rawacf]
    assert bits(correlated) == bits(sd.process.acf(samples))


def test_a_bad_file_can_be_passed_over_and_damage_reaches_the_caller(cut_off: Path, tmp_path: Path) -> None:
    (empty := tmp_path / "empty.rawacf.bz2").touch()
    pipeline = sd.Pipeline([sd.FitACFProcessor()])
    with pytest.raises(sd.FormatError, match="empty"):
        list(pipeline.process_batch([empty, cut_off]))
    with pytest.warns(sd.DamageWarning):
        error, fits = pipeline.process_batch(
            [empty, cut_off], output=tmp_path / "out", return_exceptions=True
        )
    assert (error.path, fits.paths, len(fits)) == (empty, [tmp_path / "out" / "cut-off.fitacf"], 127)


def test_mistakes_are_refused_before_any_work(rawacf: Path, tmp_path: Path) -> None:
    for mistake in [
        lambda: sd.ACFProcessor("fast"),
        lambda: sd.FitACFProcessor("v4"),
        lambda: sd.FitACFProcessor(gpu_batch_size=0),
        lambda: sd.MapProcessor(imf="omni.txt", bz=1),
        lambda: sd.Pipeline().process_batch(rawacf, batch_size=0),
        lambda: sd.Pipeline().process_batch([rawacf, rawacf], output=tmp_path),
    ]:
        with pytest.raises(sd.OptionError):
            mistake()
    with pytest.raises(TypeError, match="expected a stage"):
        sd.Pipeline().add_stage(sd.GridProcessor)


def test_run_and_the_command_resume_each_other(rawacf: Path, tmp_path: Path) -> None:
    summary = sd.run(rawacf.parent, tmp_path, bz=-4, model="two-cell")
    assert repr(summary) == "<RunSummary: done, 4 fitacf, 4 grid, 1 map file(s), 0 up to date, 0 unusable>"
    assert sd.load(summary.maps).info().radars == ("sas", "pgr", "kod", "han")
    os.remove(summary.maps[0])
    again = superdarn("run", rawacf.parent, "-o", tmp_path, "--bz=-4", "--model=two-cell", "--json")
    assert [own["kind"] for own in json.loads(again.stdout)["outputs"] if not own["was_up_to_date"]] == [
        "map"
    ]
    assert all(own.was_up_to_date for own in sd.run(rawacf.parent, tmp_path, bz=-4, model="two-cell").outputs)


def test_a_run_that_fails_says_what_it_did_make(rawacf: Path, tmp_path: Path) -> None:
    (imf := tmp_path / "imf.txt").write_text("2001 1 1 0 0 0 1 2 3\n")
    with pytest.raises(sd.RunError, match="IMF") as caught:
        sd.run(rawacf, tmp_path, imf=imf, model="two-cell")
    assert [own.kind for own in caught.value.summary.outputs] == ["fitacf", "grid"]
    assert json.loads((tmp_path / "summary.json").read_text())["status"] == "failed"
