//! One call from Python: its options, its threads, and the waiting that lets Ctrl-C through.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Cursor};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use superdarn::device::Device;
use superdarn::io::Record;
use superdarn::{Context, Pipeline, Result};
use superdarn_tools::embedded::Call;

use crate::buffer::Buffer;
use crate::errors::{self, raise};

/// How long a signal may go unnoticed.
const POLL: Duration = Duration::from_millis(50);

/// A command's options, made ready to use.
///
/// It has threads of its own. rayon's global pool could be sized only once, and would not survive the
/// `fork` of `multiprocessing`.
#[pyclass(frozen, module = "superdarn_gpu._native")]
pub struct Session {
    pub call: Call,
    pub pipeline: Pipeline,
    inputs: Vec<PathBuf>,
    pool: ThreadPool,
    /// Raises if the work is no longer wanted. Signals reach only the main thread, and this the others.
    poll: Py<PyAny>,
}

pub fn threads(call: &Call) -> usize {
    call.threads().or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

#[pymethods]
impl Session {
    /// `buffers` has those of the inputs that are no files.
    #[new]
    fn new(
        py: Python<'_>,
        words: Vec<OsString>,
        origin: Vec<OsString>,
        inputs: Vec<PathBuf>,
        buffers: HashMap<PathBuf, Buffer>,
        gpu_batch_records: Option<usize>,
        poll: Py<PyAny>,
    ) -> PyResult<Self> {
        let call = Call::parse(words, origin).map_err(raise)?;
        let pool = ThreadPoolBuilder::new().num_threads(threads(&call)).build().map_err(io::Error::other)?;
        let pipeline = py.detach(|| pool.install(|| call.pipeline(&inputs))).map_err(raise)?;
        let mut pipeline = pipeline
            .with_inputs_in_memory(move |name| Some(Box::new(Cursor::new(buffers.get(name)?.clone()))));
        if pipeline.context().devices().iter().any(Device::is_gpu) {
            (pipeline.acf.batch_records, pipeline.fit.batch_records) = (gpu_batch_records, gpu_batch_records);
        }
        Ok(Self { call, pipeline, inputs, pool, poll })
    }

    /// Takes the warnings and the damage so far.
    fn findings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        errors::findings(py, self.context())
    }
}

impl Session {
    pub fn context(&self) -> &Context {
        self.pipeline.context()
    }

    /// The sound records of each input in turn. A file is opened only when it is reached.
    pub fn records<T: Record>(&self) -> impl Iterator<Item = Result<T>> + Send + use<T> {
        let pipeline = self.pipeline.clone();
        self.inputs.clone().into_iter().flat_map(move |input| {
            let (reader, refusal) = pipeline
                .open(input)
                .map_or_else(|error| (None, Some(Err(error))), |reader| (Some(reader), None));
            pipeline.context().salvage(reader.into_iter().flatten().chain(refusal))
        })
    }

    /// Does `work` on the session's threads, without the GIL. If a signal's handler raises meanwhile, the
    /// work is interrupted, and that exception is returned once it has cleaned up.
    pub fn work<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        let (mut work, mut outcome) = (Some(work), None);
        self.watch(py, &mut || outcome = work.take().map(|work| work()))?;
        outcome.expect("the work has run").map_err(raise)
    }

    fn watch(&self, py: Python<'_>, work: &mut (dyn FnMut() + Send)) -> PyResult<()> {
        let poll = || Python::attach(|py| py.check_signals().and_then(|()| self.poll.call0(py)).map(drop));
        py.detach(|| {
            self.pool.in_place_scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                scope.spawn(move |_| {
                    work();
                    drop(running);
                });
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    poll().inspect_err(|_| self.context().interrupt())?;
                }
                Ok(())
            })
        })
    }
}
