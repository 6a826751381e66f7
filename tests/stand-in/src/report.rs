//! The stand-in driver's own counts.

use std::collections::BTreeMap;
use std::time::Duration;

/// What the stand-in saw of a process.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Copies to any GPU.
    pub uploads: usize,
    /// Their size.
    pub upload_bytes: usize,
    /// Copies from any GPU.
    pub downloads: usize,
    /// Their size.
    pub download_bytes: usize,
    /// Modules compiled from PTX.
    pub compilations: usize,
    /// Launches on each GPU.
    pub launches: Vec<usize>,
    /// The most memory that was allocated or reserved for stacks on one GPU.
    pub peak_bytes: usize,
    /// The process's CPU time outside the driver.
    pub host_cpu_time: Duration,
    /// Each entry point that has run, by name.
    pub kernels: BTreeMap<String, KernelReport>,
}

/// One entry point's launches. Its loads are counted only with [`count_sectors`](crate::TestGpu::count_sectors).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelReport {
    /// The blocks of the largest launch.
    pub most_blocks: usize,
    /// Loads from device memory, where those that a warp's threads do together count as one.
    pub requests: usize,
    /// The size of the 32-byte sectors that each of those touches.
    pub fetched_bytes: usize,
    /// The bytes of those sectors that it reads.
    pub used_bytes: usize,
}

impl Report {
    pub(crate) fn parse(text: &str) -> Self {
        let lines = |name| text.lines().filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '));
        let number = |word: &str| word.parse::<usize>().expect("a count");
        let values = |name| lines(name).map(number);
        let mut kernels = BTreeMap::<String, KernelReport>::new();
        for (name, counts) in lines("kernel").filter_map(|line| line.split_once(' ')) {
            let counts: Vec<_> = counts.split(' ').map(number).collect();
            let kernel = kernels.entry(name.to_owned()).or_default();
            kernel.most_blocks = kernel.most_blocks.max(counts[0]);
            kernel.requests += counts[1];
            kernel.fetched_bytes += counts[2];
            kernel.used_bytes += counts[3];
        }
        Self {
            uploads: values("uploads").sum(),
            upload_bytes: values("upload_bytes").sum(),
            downloads: values("downloads").sum(),
            download_bytes: values("download_bytes").sum(),
            compilations: values("compilations").sum(),
            launches: values("launches").collect(),
            peak_bytes: values("peak_bytes").max().unwrap_or(0),
            host_cpu_time: Duration::from_nanos(values("host_cpu_ns").sum::<usize>() as u64),
            kernels,
        }
    }

    /// The share of the fetched bytes that is used, over the entry points whose names start with `prefix`.
    pub fn share_of_sectors_used(&self, prefix: &str) -> f64 {
        let kernels =
            self.kernels.iter().filter(|(name, _)| name.starts_with(prefix)).map(|(_, kernel)| kernel);
        let used: usize = kernels.clone().map(|kernel| kernel.used_bytes).sum();
        used as f64 / kernels.map(|kernel| kernel.fetched_bytes).sum::<usize>() as f64
    }
}
