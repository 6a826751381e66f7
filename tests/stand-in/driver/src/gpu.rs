//! One pretended GPU: its memory, its modules, and streams that put their work off.

use std::collections::VecDeque;
use std::{fmt, slice};

use crate::error::{Code, Result, require};
use crate::ptx::{self, Launch, Memory, Program};

pub const MAX_SHARED_BYTES: usize = 96 << 10;
/// What a function may use until it asks for more.
const DEFAULT_SHARED_BYTES: usize = 48 << 10;

pub struct Gpu {
    index: usize,
    pub total_bytes: usize,
    pub used_bytes: usize,
    /// The error that every call returns once a kernel has faulted.
    pub fault: Option<Code>,
    pub counts: Counts,
    memory: Memory,
    streams: Vec<VecDeque<Work>>,
    modules: Vec<String>,
    functions: Vec<Function>,
}

pub struct Function {
    pub program: Program,
    pub max_dynamic_shared_bytes: usize,
}

/// Host addresses are of pinned memory, which outlives the work.
pub enum Work {
    Upload { to: u64, from: usize, bytes: usize },
    StagedUpload { to: u64, data: Vec<u8> },
    Download { to: usize, from: u64, bytes: usize },
    Launch { function: usize, launch: Launch },
}

#[derive(Default)]
pub struct Counts {
    uploads: usize,
    downloads: usize,
    launches: usize,
    pub compilations: usize,
    peak_bytes: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { uploads, downloads, launches, compilations, peak_bytes } = self;
        writeln!(f, "uploads {uploads}\ndownloads {downloads}\nlaunches {launches}")?;
        writeln!(f, "compilations {compilations}\npeak_bytes {peak_bytes}")
    }
}

/// A handle holds its GPU's number above this bit, so that use in another context is noticed.
const HANDLE_BITS: u32 = 24;

impl Gpu {
    pub fn new(index: usize, total_bytes: usize) -> Self {
        Self {
            index,
            total_bytes,
            used_bytes: 0,
            fault: None,
            counts: Counts::default(),
            memory: Memory::new(index),
            streams: Vec::new(),
            modules: Vec::new(),
            functions: Vec::new(),
        }
    }

    /// The handle of the last of `count` streams, modules or functions.
    fn handle(&self, count: usize) -> usize {
        (self.index + 1) << HANDLE_BITS | (count - 1)
    }

    fn position(&self, handle: usize, count: usize) -> Result<usize> {
        let position = handle.wrapping_sub(self.handle(1));
        if position < count { Ok(position) } else { Err(Code::INVALID_HANDLE.because("not of this context")) }
    }

    pub fn allocate(&mut self, bytes: usize) -> Result<u64> {
        require(bytes > 0, "a size above zero")?;
        if bytes > self.total_bytes - self.used_bytes {
            return Err(Code::OUT_OF_MEMORY);
        }
        self.used_bytes += bytes;
        self.counts.peak_bytes = self.counts.peak_bytes.max(self.used_bytes);
        Ok(self.memory.allocate(bytes))
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.synchronize_all()?;
        self.used_bytes -= self.memory.free(address)?;
        Ok(())
    }

    pub fn create_stream(&mut self) -> usize {
        self.streams.push(VecDeque::new());
        self.handle(self.streams.len())
    }

    pub fn load(&mut self, ptx: &str) -> usize {
        self.modules.push(ptx.to_owned());
        self.handle(self.modules.len())
    }

    pub fn link(&mut self, module: usize, name: &str) -> Result<usize> {
        let text = &self.modules[self.position(module, self.modules.len())?];
        let program = ptx::link(text, name).map_err(|problem| Code::INVALID_PTX.because(problem))?;
        let max_dynamic_shared_bytes = DEFAULT_SHARED_BYTES.saturating_sub(program.static_shared_bytes);
        self.functions.push(Function { program, max_dynamic_shared_bytes });
        Ok(self.handle(self.functions.len()))
    }

    pub fn function(&mut self, handle: usize) -> Result<&mut Function> {
        let position = self.position(handle, self.functions.len())?;
        Ok(&mut self.functions[position])
    }

    pub fn enqueue(&mut self, stream: usize, work: Work) -> Result<()> {
        let stream = self.position(stream, self.streams.len())?;
        match work {
            Work::Upload { .. } | Work::StagedUpload { .. } => self.counts.uploads += 1,
            Work::Download { .. } => self.counts.downloads += 1,
            Work::Launch { .. } => self.counts.launches += 1,
        }
        self.streams[stream].push_back(work);
        Ok(())
    }

    pub fn synchronize(&mut self, stream: usize) -> Result<()> {
        self.drain(self.position(stream, self.streams.len())?)
    }

    pub fn synchronize_all(&mut self) -> Result<()> {
        (0..self.streams.len()).try_for_each(|stream| self.drain(stream))
    }

    fn drain(&mut self, stream: usize) -> Result<()> {
        while let (None, Some(work)) = (self.fault, self.streams[stream].pop_front()) {
            self.fault = self.perform(work).err();
        }
        self.fault.map_or(Ok(()), Err)
    }

    fn perform(&mut self, work: Work) -> Result<()> {
        match work {
            Work::Upload { to, from, bytes } => {
                // SAFETY: the driver's caller keeps the range valid until the stream is synchronised.
                let data = unsafe { slice::from_raw_parts(from as *const u8, bytes) };
                self.memory.bytes(to, bytes)?.copy_from_slice(data);
            }
            Work::StagedUpload { to, data } => self.memory.bytes(to, data.len())?.copy_from_slice(&data),
            Work::Download { to, from, bytes } => {
                // SAFETY: as for an upload.
                let host = unsafe { slice::from_raw_parts_mut(to as *mut u8, bytes) };
                host.copy_from_slice(self.memory.bytes(from, bytes)?);
            }
            Work::Launch { function, launch } => {
                let function = self.position(function, self.functions.len())?;
                ptx::run(&mut self.functions[function].program, &launch, &mut self.memory)?;
            }
        }
        Ok(())
    }
}
