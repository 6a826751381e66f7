//! What every stage is given besides its records and options.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use superdarn_core::device::Device;
use superdarn_io::Tables;

/// The tables and devices that stages use, and the warnings that they raise. Clones share all three.
#[derive(Clone, Debug)]
pub struct Context {
    tables: Tables,
    devices: Arc<[Device]>,
    dealt: Arc<AtomicUsize>,
    warnings: Arc<Mutex<Vec<Warning>>>,
}

/// Something that the user should know, though the work went on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What happened, and what to do about it.
    pub message: String,
    /// The number of records that it happened to, or 0 if it is not about records.
    pub records: u64,
}

impl Context {
    /// Works on the CPU, with these tables.
    pub fn new(tables: Tables) -> Self {
        Self { tables, devices: [Device::cpu()].into(), dealt: Arc::default(), warnings: Arc::default() }
    }

    /// Deals batches out to these devices in turn. No devices means the CPU.
    #[must_use]
    pub fn on(mut self, devices: impl IntoIterator<Item = Device>) -> Self {
        self.devices = devices.into_iter().collect();
        if self.devices.is_empty() {
            self.devices = [Device::cpu()].into();
        }
        self
    }

    /// The tables.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The devices; there is at least one.
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    /// Removes and returns the warnings so far, each message once.
    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The GPU memory that each batch in flight may take, or `None` if there is no GPU.
    pub(crate) fn gpu_bytes_per_batch(&self) -> Option<usize> {
        // Each thread has two batches in flight, and as much again may be held by other stages.
        let budget = self.devices.iter().filter_map(Device::memory_budget_bytes).min()?;
        Some(budget / (4 * rayon::current_num_threads()))
    }

    /// The device whose turn it is.
    pub(crate) fn next_device(&self) -> &Device {
        &self.devices[self.dealt.fetch_add(1, Relaxed) % self.devices.len()]
    }

    /// Raises a warning about this many records. Warnings with one message are added together.
    pub(crate) fn warn(&self, message: impl Into<String>, records: u64) {
        let message = message.into();
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        match warnings.iter_mut().find(|warning| warning.message == message) {
            Some(warning) => warning.records += records,
            None => warnings.push(Warning { message, records }),
        }
    }
}

impl Default for Context {
    /// Works on the CPU, with the built-in tables alone.
    fn default() -> Self {
        Self::new(Tables::built_in())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.records {
            0 => f.write_str(&self.message),
            1 => write!(f, "{} (1 record)", self.message),
            records => write!(f, "{} ({records} records)", self.message),
        }
    }
}
