//! A GPU for tests: the stand-in driver, or real hardware where `SUPERDARN_TEST_GPU=real`.
//!
//! A process chooses its driver once, so each test gets a process of its own, and with it its own
//! counters, faults and compile cache.
//!
//! ```
//! use superdarn_core::device::gpus;
//! use superdarn_test_gpu::TestGpu;
//!
//! // The body of a `#[test]`:
//! fn both_gpus_are_listed() {
//!     TestGpu::stand_in().gpus(2).run(|| assert_eq!(gpus().unwrap().len(), 2));
//! }
//! ```
//!
//! A test that spawns a program gives it [`TestGpu::envs`] instead.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{self, Command};
use std::{env, fs, thread};

use tempfile::TempDir;

/// Set in the process that [`TestGpu::run`] starts.
const CHILD: &str = "SUPERDARN_TEST_CHILD";
/// Printed by that process, to show that it found its test and reached the end.
const PASSED: &str = "passed on the test GPU";

/// Whether tests are to use real hardware. Those that need the stand-in are then skipped.
pub fn is_real() -> bool {
    env::var_os("SUPERDARN_TEST_GPU").is_some_and(|value| value == "real")
}

/// The GPU that a test runs on.
pub struct TestGpu {
    needs_stand_in: bool,
    folder: TempDir,
    envs: BTreeMap<&'static str, OsString>,
}

impl TestGpu {
    /// Real hardware if [`is_real`], and otherwise the stand-in with one sound GPU of 1 GiB.
    pub fn any() -> Self {
        let folder = TempDir::new().expect("a temporary folder");
        let (cache, report) = (folder.path().join("cache"), folder.path().join("report"));
        let gpu = Self { needs_stand_in: false, folder, envs: BTreeMap::new() }.env("SUPERDARN_CACHE", cache);
        if is_real() {
            gpu
        } else {
            gpu.env("SUPERDARN_CUDA_DRIVER", library()).env("STAND_IN_REPORT", report)
        }
    }

    /// The stand-in, for a test that sets it up or reads its [`report`](Self::report).
    pub fn stand_in() -> Self {
        Self { needs_stand_in: true, ..Self::any() }
    }

    /// Has the stand-in report this many GPUs.
    pub fn gpus(self, count: usize) -> Self {
        self.env("STAND_IN_GPUS", count.to_string())
    }

    /// Gives each of the stand-in's GPUs this much memory.
    pub fn memory_bytes(self, bytes: usize) -> Self {
        self.env("STAND_IN_MEMORY_BYTES", bytes.to_string())
    }

    /// Has the stand-in refuse its `nth` allocation of device memory, counting from 1.
    pub fn fail_allocation(self, nth: usize) -> Self {
        self.env("STAND_IN_FAIL_ALLOCATION", nth.to_string())
    }

    /// Has the stand-in refuse its `nth` launch, counting from 1.
    pub fn fail_launch(self, nth: usize) -> Self {
        self.env("STAND_IN_FAIL_LAUNCH", nth.to_string())
    }

    /// Sets any other environment variable of the process.
    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.envs.insert(name, value.into());
        self
    }

    /// The environment that puts a process on this GPU, for [`Command::envs`].
    pub fn envs(&self) -> impl Iterator<Item = (&str, &OsString)> {
        self.envs.iter().map(|(&name, value)| (name, value))
    }

    /// The folder of the compile cache, which starts out absent.
    pub fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    /// Runs `test` in a new process, and returns its standard error, or `None` if it was skipped.
    ///
    /// That process runs the calling test from its start, and ends in its first call of this
    /// method. So a test that calls it again passes the same `test`.
    pub fn run(&self, test: impl FnOnce()) -> Option<String> {
        if env::var_os(CHILD).is_some() {
            fs::remove_dir(self.folder.path()).expect("only the parent's folder is used");
            test();
            println!("{PASSED}");
            process::exit(0);
        }
        let name = thread::current().name().expect("a test's thread has its name").to_owned();
        if self.needs_stand_in && is_real() {
            eprintln!("{name}: skipped, as it needs the stand-in driver");
            return None;
        }
        let mut child = Command::new(env::current_exe().expect("the test's path"));
        child.args([&name, "--exact", "--nocapture", "--include-ignored"]).env(CHILD, "1").envs(self.envs());
        let output = child.output().expect("the test starts again");
        let (stdout, stderr) =
            (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success() && stdout.contains(PASSED), "{}\n{stdout}\n{stderr}", output.status);
        Some(stderr.into_owned())
    }

    /// What the stand-in saw of the last process, or `None` if that never started it.
    pub fn report(&self) -> Option<Report> {
        let text = fs::read_to_string(self.folder.path().join("report")).ok()?;
        let values = |name: &str| -> Vec<usize> {
            let lines = text.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
            lines.map(|value| value.parse().expect("a count")).collect()
        };
        Some(Report {
            uploads: values("uploads").iter().sum(),
            downloads: values("downloads").iter().sum(),
            compilations: values("compilations").iter().sum(),
            launches: values("launches"),
            peak_bytes: values("peak_bytes").into_iter().max().unwrap_or(0),
        })
    }
}

/// The stand-in driver's own counts.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Copies to any GPU.
    pub uploads: usize,
    /// Copies from any GPU.
    pub downloads: usize,
    /// Modules compiled from PTX.
    pub compilations: usize,
    /// Launches on each GPU.
    pub launches: Vec<usize>,
    /// The most memory that was allocated on one GPU.
    pub peak_bytes: usize,
}

/// Cargo leaves the stand-in beside the test programs.
fn library() -> PathBuf {
    let test = env::current_exe().expect("the test's path");
    let library = test.with_file_name(format!("{DLL_PREFIX}superdarn_stand_in_driver{DLL_SUFFIX}"));
    assert!(library.exists(), "{} is missing", library.display());
    library
}
