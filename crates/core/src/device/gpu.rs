//! The machine's GPUs, and what the process keeps for each one that it has opened.

use std::fmt;
use std::sync::{LazyLock, Mutex};

use super::driver::{self, Context, Space};
use super::entry::Functions;
use super::error::Result;
use super::memory::MemoryPool;
use super::stream::Stream;
use super::{Counters, DeviceError, lock};

/// Pinned memory cannot be paged out, and a large GPU may have more memory than its host.
const MAX_PINNED_BYTES: usize = u32::MAX as usize;

/// A GPU as the driver lists it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuInfo {
    /// The `N` of `cuda:N`.
    pub index: usize,
    /// The model.
    pub name: String,
    /// All of its memory.
    pub memory_bytes: usize,
}

/// Lists the GPUs without starting them. If there is none, the error says why.
pub fn gpus() -> Result<Vec<GpuInfo>> {
    Ok(slots()?.iter().map(|slot| slot.info.clone()).collect())
}

struct Slot {
    info: GpuInfo,
    opened: Mutex<Option<&'static Gpu>>,
}

fn slots() -> Result<&'static [Slot]> {
    static SLOTS: LazyLock<Result<Vec<Slot>>> = LazyLock::new(|| {
        Ok(driver::list()?.into_iter().map(|info| Slot { info, opened: Mutex::new(None) }).collect())
    });
    SLOTS.as_deref().map_err(Clone::clone)
}

/// An open GPU. There is one for each piece of hardware, so that the memory cap holds for the whole
/// process, and it is never closed, because starting it again costs more than most work does.
pub(super) struct Gpu {
    pub info: GpuInfo,
    pub context: Box<dyn Context>,
    pub device_pool: MemoryPool,
    pub pinned_pool: MemoryPool,
    pub idle_streams: Mutex<Vec<&'static Stream>>,
    pub functions: Functions,
    counters: Mutex<Counters>,
}

impl Gpu {
    pub fn open(index: usize) -> Result<&'static Self> {
        let slots = slots()?;
        let slot = slots.get(index).ok_or(DeviceError::NoSuchGpu { index, count: slots.len() })?;
        let mut opened = lock(&slot.opened);
        if let Some(gpu) = *opened {
            return Ok(gpu);
        }
        let context = driver::open(index)?;
        // The driver's code and thread stacks come out of the last eighth of our half, or the other half.
        let cap_bytes = context.properties().free_bytes / 2 / 8 * 7;
        Ok(*opened.insert(Box::leak(Box::new(Self {
            info: slot.info.clone(),
            context,
            device_pool: MemoryPool::new(Space::Device, cap_bytes),
            pinned_pool: MemoryPool::new(Space::Pinned, cap_bytes.min(MAX_PINNED_BYTES)),
            idle_streams: Mutex::default(),
            functions: Functions::default(),
            counters: Mutex::default(),
        }))))
    }

    pub fn counters(&self) -> Counters {
        *lock(&self.counters)
    }

    pub fn count(&self, change: impl FnOnce(&mut Counters)) {
        change(&mut lock(&self.counters));
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        self.info.index == other.info.index
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.fmt(f)
    }
}
