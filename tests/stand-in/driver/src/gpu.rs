//! One pretended GPU: its memory, its modules, and streams that put their work off.

use std::collections::{BTreeMap, VecDeque};
use std::slice;

use crate::counts::Counts;
use crate::error::{Code, Result, require};
use crate::ptx::{self, Launch, Memory, Program};

pub const MAX_SHARED_BYTES: usize = 96 << 10;
/// What a function may use until it asks for more.
const DEFAULT_SHARED_BYTES: usize = 48 << 10;

pub const THREADS_PER_MULTIPROCESSOR: usize = 2048;
/// The stack that each thread has when a context starts. Its memory is not part of [`Model::total_bytes`].
const FIRST_STACK_BYTES: usize = 1024;

/// What all the machine's GPUs are like.
#[derive(Clone, Copy)]
pub struct Model {
    pub total_bytes: usize,
    pub multiprocessors: usize,
    /// Ten times the compute capability.
    pub architecture: usize,
    pub counts_sectors: bool,
}

pub struct Gpu {
    index: usize,
    pub model: Model,
    /// What is reserved for each thread's stack.
    stack_bytes: usize,
    pub used_bytes: usize,
    /// The error that every call returns once a kernel has faulted.
    pub fault: Option<Code>,
    pub counts: Counts,
    memory: Memory,
    streams: Vec<Stream>,
    /// By handle, with what each was last recorded after.
    events: BTreeMap<usize, Option<Mark>>,
    events_made: usize,
    modules: Vec<String>,
    functions: Vec<Function>,
}

#[derive(Default)]
struct Stream {
    queue: VecDeque<Work>,
    /// How many pieces of work have left the queue.
    done: usize,
}

/// A stream's position, and a number of its pieces of work.
#[derive(Clone, Copy)]
struct Mark {
    stream: usize,
    work: usize,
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

/// A handle holds its GPU's number above this bit, so that use in another context is noticed.
const HANDLE_BITS: u32 = 24;

impl Gpu {
    pub fn new(index: usize, model: Model) -> Self {
        Self {
            index,
            model,
            stack_bytes: FIRST_STACK_BYTES,
            used_bytes: 0,
            fault: None,
            counts: Counts::default(),
            memory: Memory::new(index),
            streams: Vec::new(),
            events: BTreeMap::new(),
            events_made: 0,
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
        self.reserve(bytes)?;
        Ok(self.memory.allocate(bytes))
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.model.total_bytes - self.used_bytes {
            return Err(Code::OUT_OF_MEMORY);
        }
        self.used_bytes += bytes;
        self.counts.peak_bytes = self.counts.peak_bytes.max(self.used_bytes);
        Ok(())
    }

    /// Before a launch that needs a larger stack, a driver reserves one for every thread that the GPU can hold,
    /// and keeps them.
    pub fn grow_stacks(&mut self, stack_bytes: usize) -> Result<()> {
        let threads = self.model.multiprocessors * THREADS_PER_MULTIPROCESSOR;
        self.reserve(stack_bytes.saturating_sub(self.stack_bytes) * threads)?;
        self.stack_bytes = self.stack_bytes.max(stack_bytes);
        Ok(())
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        self.synchronize_all()?;
        self.used_bytes -= self.memory.free(address)?;
        Ok(())
    }

    pub fn create_stream(&mut self) -> usize {
        self.streams.push(Stream::default());
        self.handle(self.streams.len())
    }

    pub fn create_event(&mut self) -> usize {
        self.events_made += 1;
        let handle = self.events_made << HANDLE_BITS | self.index;
        self.events.insert(handle, None);
        handle
    }

    fn event(&mut self, handle: usize) -> Result<&mut Option<Mark>> {
        self.events.get_mut(&handle).ok_or_else(|| Code::INVALID_HANDLE.because("no event of this context"))
    }

    pub fn record(&mut self, event: usize, stream: usize) -> Result<()> {
        *self.event(event)? = Some(self.end_of(self.position(stream, self.streams.len())?));
        Ok(())
    }

    /// Does the work that the event was recorded after, and no more.
    pub fn wait_for(&mut self, event: usize) -> Result<()> {
        self.event(event)?.map_or(Ok(()), |mark| self.drain(mark))
    }

    pub fn destroy_event(&mut self, event: usize) -> Result<()> {
        self.events.remove(&event).map(drop).ok_or(Code::INVALID_HANDLE)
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
        let counts = &mut self.counts;
        let (count, total_bytes, bytes) = match &work {
            Work::Upload { bytes, .. } => (&mut counts.uploads, &mut counts.upload_bytes, *bytes),
            Work::StagedUpload { data, .. } => (&mut counts.uploads, &mut counts.upload_bytes, data.len()),
            Work::Download { bytes, .. } => (&mut counts.downloads, &mut counts.download_bytes, *bytes),
            Work::Launch { .. } => (&mut counts.launches, &mut 0, 0),
        };
        *count += 1;
        *total_bytes += bytes;
        self.streams[stream].queue.push_back(work);
        Ok(())
    }

    pub fn synchronize(&mut self, stream: usize) -> Result<()> {
        self.drain(self.end_of(self.position(stream, self.streams.len())?))
    }

    pub fn synchronize_all(&mut self) -> Result<()> {
        (0..self.streams.len()).try_for_each(|stream| self.drain(self.end_of(stream)))
    }

    fn end_of(&self, stream: usize) -> Mark {
        Mark { stream, work: self.streams[stream].done + self.streams[stream].queue.len() }
    }

    fn drain(&mut self, mark: Mark) -> Result<()> {
        while self.fault.is_none() && self.streams[mark.stream].done < mark.work {
            let stream = &mut self.streams[mark.stream];
            let work = stream.queue.pop_front().expect("a mark is within its stream");
            stream.done += 1;
            self.fault = self.perform(work).err();
        }
        self.fault.map_or(Ok(()), Err)
    }

    fn perform(&mut self, work: Work) -> Result<()> {
        self.memory.poison_fresh();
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
                let program = &mut self.functions[function].program;
                let counts = self.counts.kernels.entry(program.name.clone()).or_default();
                counts.most_blocks = counts.most_blocks.max(launch.blocks);
                let loads = self.model.counts_sectors.then_some(&mut counts.loads);
                ptx::run(program, &launch, &mut self.memory, loads)?;
            }
        }
        Ok(())
    }
}
