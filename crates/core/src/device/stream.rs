//! Queues of GPU work, lent to one scope at a time.

use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering};

use super::driver::Handle;
use super::error::Result;
use super::gpu::Gpu;
use super::lock;

/// A queue whose work runs in order, alongside that of other queues.
pub(super) struct Stream {
    handle: Handle,
    gpu: &'static Gpu,
    /// How many leases have ended with all their work done.
    finished_leases: AtomicU64,
}

/// The use of a stream. Dropping it waits for the queued work, so a panic leaves none running.
pub(super) struct Lease {
    stream: &'static Stream,
    ended: bool,
}

/// Stands for the work that has been queued under one lease.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    stream: &'static Stream,
    lease: u64,
}

impl Lease {
    /// An idle stream of `gpu`, or a new one.
    pub fn take(gpu: &'static Gpu) -> Result<Self> {
        let idle = lock(&gpu.idle_streams).pop();
        let stream = match idle {
            Some(stream) => stream,
            None => {
                let handle = gpu.context.create_stream()?;
                Box::leak(Box::new(Stream { handle, gpu, finished_leases: AtomicU64::new(0) }))
            }
        };
        Ok(Self { stream, ended: false })
    }

    pub fn gpu(&self) -> &'static Gpu {
        self.stream.gpu
    }

    pub fn handle(&self) -> Handle {
        self.stream.handle
    }

    pub fn fence(&self) -> Fence {
        Fence { stream: self.stream, lease: self.stream.finished_leases.load(Ordering::Acquire) }
    }

    /// Waits for the queued work, and reports its failure.
    pub fn end(mut self) -> Result<()> {
        self.finish()
    }

    fn finish(&mut self) -> Result<()> {
        self.ended = true;
        let waited = self.gpu().context.synchronize(self.handle());
        if waited.is_ok() {
            self.stream.finished_leases.fetch_add(1, Ordering::Release);
        }
        lock(&self.gpu().idle_streams).push(self.stream);
        waited
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !self.ended {
            // An earlier error or a panic is already on its way to the caller.
            let _ = self.finish();
        }
    }
}

impl Fence {
    /// Whether the work is known to be done, without asking the driver.
    pub fn has_passed(self) -> bool {
        self.stream.finished_leases.load(Ordering::Acquire) > self.lease
    }

    /// Whether whatever `lease` queues next runs after this work anyway.
    pub fn precedes(self, lease: &Lease) -> bool {
        ptr::eq(self.stream, lease.stream)
    }

    pub fn wait(self) -> Result<()> {
        if self.has_passed() { Ok(()) } else { self.stream.gpu.context.synchronize(self.stream.handle) }
    }
}
