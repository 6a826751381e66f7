//! The pretended machine: its GPUs, its planted faults and its report.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::time::Duration;
use std::{env, fs, io};

use crate::error::{Code, Result};
use crate::gpu::{Gpu, Model};
use crate::ptx::POISON;

thread_local! {
    /// The GPU whose context is current.
    pub static CURRENT: Cell<Option<usize>> = const { Cell::new(None) };
}

pub struct System {
    pub gpus: Vec<Gpu>,
    pub allocation_fault: Fault,
    pub launch_fault: Fault,
    /// How long each wait for an event sleeps. That makes a slow GPU which, like a real one, leaves the cores alone.
    pub delay: Duration,
    /// The CPU time that calls have taken, over all threads.
    pub cpu_time: Duration,
    /// Pinned blocks by address. Their elements give them the driver's alignment.
    pinned: BTreeMap<usize, Vec<Aligned>>,
}

#[derive(Clone, Copy)]
#[repr(C, align(256))]
struct Aligned([u8; 256]);

/// The number of calls until one fails; zero if none will.
pub struct Fault(usize);

impl Fault {
    pub fn strikes(&mut self) -> bool {
        let strikes = self.0 == 1;
        self.0 = self.0.saturating_sub(1);
        strikes
    }
}

fn setting(name: &str, default: usize) -> usize {
    env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

/// The CPU time that this thread has used.
pub fn thread_cpu_time() -> Duration {
    time_on(libc::CLOCK_THREAD_CPUTIME_ID)
}

fn time_on(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live value.
    assert_eq!(unsafe { libc::clock_gettime(clock, &mut time) }, 0);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

impl System {
    pub fn from_env() -> Self {
        let model = Model {
            total_bytes: setting("STAND_IN_MEMORY_BYTES", 1 << 30),
            // So that even small launches have to stride.
            multiprocessors: setting("STAND_IN_MULTIPROCESSORS", 1),
            architecture: setting("STAND_IN_ARCHITECTURE", 90),
            counts_sectors: setting("STAND_IN_COUNT_SECTORS", 0) != 0,
        };
        Self {
            gpus: (0..setting("STAND_IN_GPUS", 1)).map(|index| Gpu::new(index, model)).collect(),
            allocation_fault: Fault(setting("STAND_IN_FAIL_ALLOCATION", 0)),
            launch_fault: Fault(setting("STAND_IN_FAIL_LAUNCH", 0)),
            delay: Duration::from_millis(setting("STAND_IN_DELAY_MS", 0) as u64),
            cpu_time: Duration::ZERO,
            pinned: BTreeMap::new(),
        }
    }

    pub fn gpu(&self, device: i32) -> Result<&Gpu> {
        self.gpus.get(device as usize).ok_or(Code::INVALID_DEVICE)
    }

    /// The GPU of this thread's context, unless a kernel has faulted there.
    pub fn current(&mut self) -> Result<&mut Gpu> {
        let index = CURRENT.get().ok_or_else(|| Code::INVALID_CONTEXT.because("no context is current"))?;
        let gpu = &mut self.gpus[index];
        gpu.fault.map_or(Ok(gpu), Err)
    }

    pub fn pin(&mut self, bytes: usize) -> usize {
        let mut block = vec![Aligned([POISON; 256]); bytes.div_ceil(size_of::<Aligned>())];
        let address = block.as_mut_ptr() as usize;
        self.pinned.insert(address, block);
        address
    }

    pub fn unpin(&mut self, address: usize) -> Result<()> {
        self.gpus.iter_mut().try_for_each(Gpu::synchronize_all)?;
        self.pinned.remove(&address).map(drop).ok_or(Code::INVALID_VALUE)
    }

    /// Whether a range is in pinned memory. One that only starts there is an error.
    pub fn is_pinned(&self, address: usize, bytes: usize) -> Result<bool> {
        let block = self.pinned.range(..=address).next_back();
        match block.map(|(start, block)| start + size_of_val(&block[..])) {
            Some(end) if address + bytes <= end => Ok(true),
            Some(end) if address < end => Err(Code::INVALID_VALUE.because("a copy overruns pinned memory")),
            _ => Ok(false),
        }
    }

    /// Rewrites the report. That is done after each wait too, since a process may end without its exit handlers.
    pub fn write_report(&self) -> io::Result<()> {
        let Some(path) = env::var_os("STAND_IN_REPORT") else { return Ok(()) };
        let host_time = time_on(libc::CLOCK_PROCESS_CPUTIME_ID).saturating_sub(self.cpu_time);
        let mut report: String = self.gpus.iter().map(|gpu| gpu.counts.to_string()).collect();
        report += &format!("host_cpu_ns {}\n", host_time.as_nanos());
        fs::write(path, report)
    }
}
