//! What a job works with: its inputs, and a pipeline with the tables and the devices.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{io, iter};

use superdarn_core::{Error, Result};
use superdarn_io::{Reader, Record};
use superdarn_pipeline::Pipeline;
use superdarn_processing::Context;
use superdarn_processing::filters::Selection;

/// The name that stands for standard input or output.
pub const STANDARD: &str = "-";

/// The records of some files.
pub(crate) type Records<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

/// One job's inputs, and the pipeline that works on them. Its context gathers the warnings and the damage.
#[derive(Clone)]
pub struct Session {
    pipeline: Pipeline,
    inputs: Vec<PathBuf>,
    caller: Vec<String>,
    remarks: Arc<Mutex<Vec<String>>>,
}

impl Session {
    /// `caller` is the command line, or whatever else outputs should name as their maker.
    pub fn new(mut pipeline: Pipeline, inputs: Vec<PathBuf>, caller: Vec<String>) -> Self {
        pipeline.fit.command = origin(&caller).as_str().into();
        pipeline.acf.command = pipeline.fit.command.clone();
        Self { pipeline, inputs, caller, remarks: Arc::default() }
    }

    /// The same session, on only these of its inputs' records.
    #[must_use]
    pub fn selecting(&self, selection: Selection) -> Self {
        Self { pipeline: self.pipeline.clone().selecting(selection), ..self.clone() }
    }

    /// The pipeline, before any job's settings are applied.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        self.pipeline.context()
    }

    /// The inputs.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Takes what jobs have had to say of their results, such as the strongest period of a periodogram.
    pub fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut self.remarks.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Opens a file, or standard input.
    #[doc(hidden)]
    pub fn open<T: Record>(pipeline: &Pipeline, path: &Path) -> Result<Reader<T>> {
        if path.as_os_str() != STANDARD {
            return pipeline.open(path);
        }
        pipeline.select(path, |_| {
            Ok(Reader::new(io::stdin(), "standard input")?.with_tables(pipeline.context().tables()))
        })
    }

    /// The sound records of each input in turn. A file is opened only when it is reached.
    pub fn records<T: Record>(&self) -> impl Iterator<Item = Result<T>> + Send + use<T> {
        self.records_of(self.inputs.clone())
    }

    pub(crate) fn records_of<T: Record>(
        &self,
        inputs: Vec<PathBuf>,
    ) -> impl Iterator<Item = Result<T>> + Send + use<T> {
        let pipeline = self.pipeline.clone();
        inputs.into_iter().flat_map(move |input| {
            let (reader, refusal) = match Self::open(&pipeline, &input) {
                Ok(reader) => (Some(pipeline.context().salvage(reader)), None),
                Err(error) => (None, Some(Err(error))),
            };
            reader.into_iter().flatten().chain(refusal)
        })
    }

    /// Shows `take` each sound record of each input. What it refuses is damage too, at that record's place.
    pub(crate) fn for_each<T: Record>(&self, mut take: impl FnMut(&T) -> Result<()>) -> Result<()> {
        self.inputs.iter().try_for_each(|input| self.for_each_of(input, &mut take))
    }

    pub(crate) fn for_each_of<T: Record>(
        &self,
        input: &Path,
        mut take: impl FnMut(&T) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, mut record) = (Self::open(&self.pipeline, input)?, T::default());
        let mut take_next = || reader.read_checked(&mut record, &mut take);
        self.context()
            .salvage(iter::from_fn(|| take_next().map(|has_read| has_read.then_some(())).transpose()))
            .collect()
    }

    /// Opens the input of a job that takes just one.
    pub(crate) fn open_only<T: Record>(&self) -> Result<Reader<T>> {
        match &self.inputs[..] {
            [only] => Self::open(&self.pipeline, only),
            inputs => Err(Error::invalid(format!("expected one input, found {}", inputs.len()))),
        }
    }

    /// Names the input in an error, if there is just one.
    pub(crate) fn blame(&self, error: Error) -> Error {
        if let [only] = &self.inputs[..] { error.in_file(only) } else { error }
    }

    /// What outputs name as their maker.
    pub fn caller(&self) -> &[String] {
        &self.caller
    }

    pub(crate) fn remark(&self, text: String) {
        self.remarks.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }
}

/// The caller, as records name it. RST's readers expect no more than 127 bytes.
fn origin(caller: &[String]) -> String {
    let mut words = Vec::from_iter(caller.iter().map(String::as_str));
    if let Some(program) = words.first_mut() {
        *program = program.rsplit(std::path::MAIN_SEPARATOR).next().unwrap_or_default();
    }
    while words.iter().map(|word| word.len() + 1).sum::<usize>() > 128 {
        words.pop();
    }
    words.join(" ")
}
