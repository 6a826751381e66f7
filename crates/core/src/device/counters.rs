//! A tally of what a GPU has been asked to do.

/// Totals for one GPU since the process started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Copies from the host.
    pub uploads: usize,
    /// Their size.
    pub upload_bytes: usize,
    /// Copies to the host.
    pub downloads: usize,
    /// Their size.
    pub download_bytes: usize,
    /// Entry points launched.
    pub launches: usize,
    /// Kernels that ran on the CPU for want of a GPU variant.
    pub fallbacks: usize,
    /// Blocks of device or pinned memory that came from the driver and not from a pool.
    pub allocations: usize,
    /// The most device memory that the pool has held.
    pub peak_bytes: usize,
    /// PTX modules that were compiled, not having been found in the cache.
    pub compilations: usize,
}
