//! Times each stage in a warm process, from file to file, on one core, on all cores and on the GPUs.
//!
//! Usage: `stage_times RAWACF_FOLDER GRID_FILE`. It prints a Markdown table of seconds.

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, bail};
use rayon::ThreadPoolBuilder;
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use superdarn::device::{Device, Placement};
use superdarn::io::{Reader, Tables, Untyped, Writer};
use superdarn::mapping::ImfSource;
use superdarn::records::Imf;
use superdarn::{Context, Pipeline};

const RUNS: usize = 5;

struct Inputs<'a> {
    rawacfs: Vec<PathBuf>,
    grid: PathBuf,
    work: &'a Path,
}

fn main() -> Result<()> {
    let [_, folder, grid] = &env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: stage_times RAWACF_FOLDER GRID_FILE")
    };
    let work = tempfile::tempdir()?;
    let rawacfs = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    let inputs = Inputs { rawacfs, grid: work.path().join("day.grid"), work: work.path() };
    Writer::create(&inputs.grid)?.write_all(Reader::<Untyped>::open(grid)?)?;

    let start = Instant::now();
    let gpus = Placement::AnyGpu.resolve(true).inspect_err(|reason| println!("{reason}")).unwrap_or_default();
    println!("Starting the GPUs took {:.3} s.\n", start.elapsed().as_secs_f64());
    println!("| Device | Threads | fitacf3 | grid | map | chain |\n|---|--:|--:|--:|--:|--:|");
    for threads in [1, rayon::current_num_threads()] {
        for devices in [&[Device::cpu()][..], &gpus].into_iter().filter(|devices| !devices.is_empty()) {
            let times =
                ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| inputs.time(devices))?;
            println!(
                "| {} | {threads} | {} |",
                devices[0],
                times.map(|seconds| format!("{seconds:.4}")).join(" | ")
            );
        }
    }
    for gpu in gpus {
        println!("\n{gpu}: {:?}", gpu.counters());
    }
    Ok(())
}

impl Inputs<'_> {
    fn time(&self, devices: &[Device]) -> Result<[f64; 4]> {
        let mut pipeline = Pipeline::new(Context::new(Tables::find(None)?).on(devices.to_vec()));
        pipeline.map.imf = ImfSource::Fixed(Imf::new(1.0, 3.0, -4.0));
        let made =
            |rawacf: &Path, kind| self.work.join(rawacf.file_name().unwrap_or_default()).with_extension(kind);
        let each = |work: &(dyn Fn(&Path) -> superdarn::Result<u64> + Sync)| {
            best(|| self.rawacfs.par_iter().try_for_each(|rawacf| work(rawacf).map(drop)))
        };
        Ok([
            each(&|rawacf| {
                pipeline.fit_file(Reader::open(rawacf)?, Writer::create(made(rawacf, "fitacf"))?)
            })?,
            each(&|rawacf| {
                pipeline
                    .grid_files([Reader::open(made(rawacf, "fitacf"))], Writer::create(made(rawacf, "grid"))?)
                    .map(|tally| tally.grids)
            })?,
            best(|| pipeline.map_grids(Reader::open(&self.grid)?, Writer::create(made(&self.grid, "map"))?))?,
            best(|| pipeline.run(&self.rawacfs, self.work))?,
        ])
    }
}

/// The shortest of some runs. The first one warms the pools and the compile cache.
fn best<T>(work: impl Fn() -> superdarn::Result<T>) -> Result<f64> {
    (0..=RUNS).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
