//! Times the release binary, and prints Markdown tables. It needs Linux, bash and bzip2.

mod inputs;
mod procdarn;
mod resources;
mod stages;
mod stand_in;
mod stopwatch;
mod table;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output_of;
use crate::workspace::Programs;
use crate::{corpus, workspace};
use inputs::Inputs;
use stopwatch::{Cost, Job};

/// The options of `cargo xtask bench`.
#[derive(clap::Args)]
pub struct Args {
    /// The benchmarks to run [default: all]
    names: Vec<Name>,
    /// The reference corpus [default: $SUPERDARN_CORPUS, or ../shared/corpus]
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Where inputs are kept between runs, and outputs are written [default: target/bench]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Take the best of this many runs. Slow work gets fewer.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Time the one-core benchmarks at this lower SIMD level too.
    #[arg(long, value_parser = ["avx2", "scalar"])]
    simd: Vec<String>,
    /// Time another build of `superdarn` in turns with this one, in the one-core benchmarks.
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Name {
    Acf,
    Fitacf3,
    Fitacf2,
    Lmfit2,
    Grid,
    Map,
    Archive,
    Bzip2,
    Threads,
    Memory,
    StandIn,
}

/// Runs the benchmarks that were named.
pub fn run(args: &Args) -> Result<()> {
    let bench = Bench::new(args)?;
    let is_chosen = |name| args.names.is_empty() || args.names.contains(&name);
    println!(
        "Whole processes, best of up to {} runs, on {} with {}.",
        args.runs,
        processor(),
        bench.simd[0].name
    );
    let stages = [
        (Name::Acf, &stages::ACF),
        (Name::Fitacf3, &stages::FITACF3),
        (Name::Fitacf2, &stages::FITACF2),
        (Name::Lmfit2, &stages::LMFIT2),
        (Name::Grid, &stages::GRID),
        (Name::Map, &stages::MAP),
        (Name::Archive, &stages::ARCHIVE),
    ];
    let stages: Vec<_> =
        stages.into_iter().filter_map(|(name, stage)| is_chosen(name).then_some(stage)).collect();
    stages::report(&bench, &stages)?;
    type Report = fn(&Bench) -> Result<()>;
    let reports: [(_, Report); 5] = [
        (Name::Fitacf3, procdarn::report),
        (Name::Bzip2, resources::bzip2),
        (Name::Threads, resources::threads),
        (Name::Memory, resources::memory),
        (Name::StandIn, stand_in::report),
    ];
    reports.into_iter().filter(|&(name, _)| is_chosen(name)).try_for_each(|(_, report)| report(&bench))
}

/// What all benchmarks share.
struct Bench {
    inputs: Inputs,
    parity: PathBuf,
    baseline: Option<PathBuf>,
    has_rst: bool,
    /// The machine's own level first.
    simd: Vec<Simd>,
    cores: Vec<usize>,
    runs: u32,
}

impl Bench {
    fn new(args: &Args) -> Result<Self> {
        let corpus = corpus::find(args.corpus.as_deref())?.context(corpus::ABSENT)?;
        let Programs { superdarn, parity } = Programs::build()?;
        let work =
            std::path::absolute(args.work.clone().unwrap_or_else(|| workspace::target().join("bench")))?;
        let settings = [None].into_iter().chain(args.simd.iter().cloned().map(Some));
        let simd = settings.map(|setting| Simd::new(&superdarn, setting)).collect::<Result<_>>()?;
        let cores = core_affinity::get_core_ids().context("cannot list the cores")?;
        let cores = cores.into_iter().map(|core| core.id).collect();
        let has_rst = output_of(Command::new("bash").args(["-c", "command -v make_fit"])).is_ok();
        let baseline = args.baseline.as_deref().map(std::path::absolute).transpose()?;
        Ok(Self {
            inputs: Inputs { corpus, work, superdarn },
            parity,
            baseline,
            has_rst,
            simd,
            cores,
            runs: args.runs,
        })
    }

    /// `script` on one core, with `input` as `$IN`. Its output goes to a folder called `name`.
    fn job(&self, name: &str, script: &str, input: &Path) -> Job {
        let Inputs { corpus, work, superdarn } = &self.inputs;
        let folder = work.join("outputs").join(name);
        Job { script: script.to_owned(), folder, envs: Vec::new(), cores: self.cores[..1].to_vec() }
            .env("IN", input)
            .env("IMF", corpus.join("input/20180411.imf.txt"))
            .env("SUPERDARN", superdarn)
            .env("SUPERDARN_DEVICE", "cpu")
            .env("SUPERDARN_TABLES", corpus.with_file_name("tables"))
    }

    fn time(&self, job: &Job) -> Result<Cost> {
        stopwatch::time(std::slice::from_ref(job), self.runs)
    }

    fn two_cores(&self) -> Result<&[usize]> {
        self.cores.get(..2).context("this benchmark needs two cores")
    }
}

/// A value of `SUPERDARN_SIMD`, and the instruction set that the binary then says that it uses.
struct Simd {
    setting: Option<String>,
    name: String,
}

impl Simd {
    fn new(superdarn: &Path, setting: Option<String>) -> Result<Self> {
        let envs = setting.iter().map(|setting| ("SUPERDARN_SIMD", setting));
        let devices = output_of(Command::new(superdarn).arg("devices").envs(envs))?;
        let name = ["AVX-512", "AVX2", "NEON", "scalar"].into_iter().find(|name| devices.contains(name));
        Ok(Self { setting, name: name.context("`superdarn devices` names no SIMD level")?.to_owned() })
    }

    fn apply(&self, job: Job) -> Job {
        self.setting.iter().fold(job, |job, setting| job.env("SUPERDARN_SIMD", setting))
    }
}

fn processor() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or("an unnamed processor", |(_, name)| name.trim()).to_owned()
}
