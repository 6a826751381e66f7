//! Kernels, and the scopes that they run in.

use bytemuck::Pod;

use super::error::Result;
use super::stream::Lease;
use super::{Device, Isa, Launcher, Mirrored, trace};

/// One computation, with a body for the CPU and perhaps a variant for GPUs.
///
/// The implementing type holds the arguments of one run.
pub trait Kernel: Sized {
    /// The name in the trace.
    const NAME: &'static str;

    /// Computes on the host, with SIMD no wider than `isa`.
    fn cpu(self, isa: Isa) -> Result<()>;

    /// Queues one or more launches that compute the same. A kernel without this variant runs on
    /// the CPU, as the trace shows.
    fn gpu(self, launcher: &Launcher<'_>) -> Result<()> {
        launcher.fall_back(self)
    }
}

/// A run of work on one device, in order. See [`Device::scope`].
pub struct Scope {
    device: Device,
    lease: Option<Lease>,
}

impl Scope {
    pub(super) fn begin(device: &Device) -> Result<Self> {
        Ok(Self { device: device.clone(), lease: device.gpu.map(Lease::take).transpose()? })
    }

    pub(super) fn end(self) -> Result<()> {
        self.lease.map_or(Ok(()), Lease::end)
    }

    /// The device that the work runs on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Runs `kernel` on the CPU, or queues it on the GPU and returns at once.
    pub fn run<K: Kernel>(&self, kernel: K) -> Result<()> {
        match &self.lease {
            Some(lease) => kernel.gpu(&Launcher { kernel: K::NAME, device: &self.device, lease }),
            None => {
                trace::once(K::NAME, "", &self.device, || "ran".to_owned());
                kernel.cpu(self.device.isa())
            }
        }
    }

    /// Queues the copy that a later [`Mirrored::read`] would make, so that one wait serves several
    /// results. It does nothing if the host side is current.
    pub fn download<T: Pod>(&self, array: &Mirrored<T>) -> Result<()> {
        self.lease.as_ref().map_or(Ok(()), |lease| array.sides().start_download(lease))
    }
}
