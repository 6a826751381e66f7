//! What the GPU path asks of the host and of memory, on the driver that interprets PTX. None of it is a GPU's speed.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::stages::RUN;
use super::stopwatch::{self, Job};
use super::{Bench, table};
use crate::files::files_in;
use crate::{process, workspace};

/// A run of a shard stops at the grids.
const TO_GRIDS: &str = r#""$SUPERDARN" run "$IN" --shard 1/1 --threads 1 -o out"#;
/// Longer than any run on the CPU.
const SLOW_GPU_DELAY_MS: &str = "60000";

pub fn report(bench: &Bench) -> Result<()> {
    let driver = Driver::build(bench)?;
    slow_gpu(bench, &driver)?;
    sectors(bench, &driver)?;
    host_share(bench, &driver)
}

fn slow_gpu(bench: &Bench, driver: &Driver) -> Result<()> {
    let (cores, input) = (bench.two_cores()?, bench.inputs.archive()?);
    table::start(
        "The archive on two cores, beside an emulated GPU that is too slow to finish anything. A sleeping one leaves \
         the cores alone, as a real GPU does. A computing one takes a core for its emulation.",
        &["Threads", "`cpu`, s", "`auto` / `cpu`, GPU sleeping", "`auto` / `cpu`, GPU computing"],
    );
    for threads in ["1", "2"] {
        let on_cpu = bench.job("ours", &format!("{RUN} --threads {threads}"), &input).on(cores);
        let computing = driver.lend_to(on_cpu.clone(), "auto");
        let sleeping = computing.clone().env("STAND_IN_DELAY_MS", SLOW_GPU_DELAY_MS);
        let times_s = stopwatch::take_turns(&[&[on_cpu], &[sleeping], &[computing]], bench.runs)?;
        table::figures(threads, &[times_s[0], times_s[1] / times_s[0], times_s[2] / times_s[0]]);
    }
    Ok(())
}

fn sectors(bench: &Bench, driver: &Driver) -> Result<()> {
    table::start(
        "The memory sectors that each fitter's loads fetch on the emulated GPU.",
        &["Fitter", "Records", "Share used, %"],
    );
    for (fitter, records) in [("fitacf3", 60), ("fitacf2", 60), ("lmfit2", 1)] {
        let script = format!(r#""$SUPERDARN" fit "$IN"/* --algorithm {fitter} -o out.fitacf"#);
        let job = driver.lend_to(bench.job("ours", &script, &bench.inputs.first_records(records)?), "cuda");
        stopwatch::time(&[job.env("STAND_IN_COUNT_SECTORS", "1")], 1)?;
        // An entry point's line has its name, blocks, requests, bytes fetched and bytes used.
        let total = |column| driver.total(&format!("kernel {fitter}"), column);
        table::row(&[fitter, &records.to_string(), &table::figure(100.0 * total(5)? / total(4)?)]);
    }
    Ok(())
}

fn host_share(bench: &Bench, driver: &Driver) -> Result<()> {
    let input = bench.inputs.half_archive()?;
    let input_bytes: u64 =
        files_in(&input)?.iter().map(|file| Ok(file.metadata()?.len())).sum::<Result<_>>()?;
    table::start(
        "Three bzip2 rawacf files to grids, on the emulated GPU alone.",
        &["Threads", "CPU path, s", "Host outside the driver, s", "Host / CPU path", "Uploaded / input"],
    );
    let on_cpu = bench.job("ours", TO_GRIDS, &input);
    let cpu_s = bench.time(&on_cpu)?.seconds;
    stopwatch::time(&[driver.lend_to(on_cpu, "cuda")], 1)?;
    let (host_s, uploaded) = (driver.total("host_cpu_ns", 1)? / 1e9, driver.total("upload_bytes", 1)?);
    table::figures("1", &[cpu_s, host_s, host_s / cpu_s, uploaded / input_bytes as f64]);
    Ok(())
}

/// The stand-in driver, and where it keeps its files.
struct Driver {
    library: PathBuf,
    report: PathBuf,
    cache: PathBuf,
}

impl Driver {
    fn build(bench: &Bench) -> Result<Self> {
        process::run(workspace::cargo().args(["build", "--release", "--package=superdarn-stand-in-driver"]))?;
        let name = format!("{DLL_PREFIX}superdarn_stand_in_driver{DLL_SUFFIX}");
        Ok(Self {
            library: workspace::target().join("release").join(name),
            report: bench.inputs.work.join("stand-in.report"),
            cache: bench.inputs.work.join("stand-in.cache"),
        })
    }

    fn lend_to(&self, job: Job, device: &str) -> Job {
        job.env("SUPERDARN_DEVICE", device)
            .env("SUPERDARN_CUDA_DRIVER", &self.library)
            .env("SUPERDARN_CACHE", &self.cache)
            .env("STAND_IN_REPORT", &self.report)
            .env("STAND_IN_MEMORY_BYTES", (4_u64 << 30).to_string())
    }

    /// The sum of one column of the last job's report, over the lines that start so.
    fn total(&self, start: &str, column: usize) -> Result<f64> {
        let report = fs::read_to_string(&self.report)?;
        let count = |line: &str| line.split(' ').nth(column)?.parse::<f64>().ok();
        let counts = report.lines().filter(|line| line.starts_with(start)).filter_map(count);
        counts
            .reduce(|sum, count| sum + count)
            .with_context(|| format!("the stand-in did not report `{start}`"))
    }
}
