//! The command for any job: its files and flags, and the writing of what it gives.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use superdarn::export::{self, ExportOptions};
use superdarn::jobs::{
    Configured, Declaration, Export, FigureJob, Job, Operands, RecordJob, STANDARD, Session, TableJob,
};
use superdarn::plot;

use crate::common::Common;
use crate::{Usage, files, flags, report};

pub(super) const INPUTS: &str = "inputs";
const OUTPUT: &str = "output";

/// A job as the command line gives it. Where it need not have an output, that may be empty.
pub struct Call<J, const NEEDS_OUTPUT: bool = true> {
    pub inputs: Vec<PathBuf>,
    pub output: PathBuf,
    pub configured: Box<Configured<J>>,
}

impl<J: Job, const NEEDS_OUTPUT: bool> clap::Args for Call<J, NEEDS_OUTPUT> {
    fn augment_args(command: clap::Command) -> clap::Command {
        with_arguments(command, J::OPERANDS, NEEDS_OUTPUT, &J::declarations())
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

fn with_arguments(
    command: clap::Command,
    operands: Operands,
    needs_output: bool,
    declarations: &[Declaration],
) -> clap::Command {
    let Operands { inputs, count, substitute, output, .. } = operands;
    let path = |id| Arg::new(id).value_parser(value_parser!(PathBuf));
    let inputs = path(INPUTS).value_name("INPUT").help(inputs).num_args(1..).action(ArgAction::Append);
    let inputs = match substitute {
        Some(key) => inputs.required_unless_present(key),
        None => inputs.required(true),
    };
    let output =
        path(OUTPUT).value_name("OUTPUT").short('o').long(OUTPUT).help(output).required(needs_output);
    command
        .args((count != Some(0)).then_some(inputs))
        .arg(output)
        .args(declarations.iter().map(flags::argument))
}

/// The inputs and the output.
fn paths(matches: &ArgMatches, operands: Operands) -> Result<(Vec<PathBuf>, PathBuf), clap::Error> {
    let inputs = Vec::from_iter(matches.try_get_many(INPUTS).into_iter().flatten().flatten().cloned());
    if let Some(count) = operands.count.filter(|&count| count != inputs.len()) {
        let problem = format!("expected {count} input file(s), found {}", inputs.len());
        return Err(clap::Error::raw(clap::error::ErrorKind::WrongNumberOfValues, problem));
    }
    Ok((inputs, matches.get_one(OUTPUT).cloned().unwrap_or_default()))
}

impl<J: Job, const NEEDS_OUTPUT: bool> clap::FromArgMatches for Call<J, NEEDS_OUTPUT> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (inputs, output) = paths(matches, J::OPERANDS)?;
        Ok(Self { inputs, output, configured: flags::configure(matches)?.into() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl<J: Job, const NEEDS_OUTPUT: bool> Call<J, NEEDS_OUTPUT> {
    pub fn job(&self) -> &J {
        &self.configured.job
    }

    /// Does `work` in a session on the inputs, and then says what the job had to remark.
    pub fn in_session<T>(&self, common: &Common, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        let inputs = self.configured.inputs(&self.inputs)?;
        inputs.iter().try_for_each(|input| files::check_is_not_standard_output(input))?;
        let (result, remarks) =
            common.in_session(inputs, |session| Ok((work(session)?, session.take_remarks())))?;
        remarks.iter().filter(|_| !common.quiet).for_each(|remark| report::say(format_args!("{remark}")));
        Ok(result)
    }

    /// The files that the job reads, which it must not write.
    pub fn sources(&self, session: &Session) -> Vec<PathBuf> {
        [session.inputs(), &self.configured.files].concat()
    }

    pub fn write_records(&self, common: &Common) -> Result<()>
    where
        J: RecordJob,
    {
        self.in_session(common, |session| {
            self.job().save(session, files::create(&self.output, &self.sources(session))?)?;
            Ok(())
        })
    }

    pub fn write_table(&self, common: &Common) -> Result<()>
    where
        J: TableJob,
    {
        self.in_session(common, |session| {
            session.export(self.job(), self.table_path(session, true)?, ExportOptions::default())?;
            Ok(())
        })
    }

    pub fn write_figure(&self, figure: &impl FigureJob, common: &Common) -> Result<()> {
        plot::Format::of(&self.output).map_err(|error| Usage(error.to_string()))?;
        self.in_session(common, |session| {
            files::check_is_no_input(&self.output, &self.sources(session))?;
            Ok(figure.draw(session)?.save(&self.output)?)
        })
    }

    /// Where a table is to go, unless that is an input, or its name must give a format and does not.
    fn table_path(&self, session: &Session, names_format: bool) -> Result<&Path> {
        if files::is_standard_output(&self.output) || self.output.as_os_str().is_empty() {
            return Ok(STANDARD.as_ref());
        }
        if names_format {
            export::Format::of(&self.output).map_err(|error| Usage(error.to_string()))?;
        }
        files::check_is_no_input(&self.output, &self.sources(session))?;
        Ok(&self.output)
    }
}

impl Call<Export> {
    pub fn export(&self, common: &Common) -> Result<()> {
        self.in_session(common, |session| {
            self.job().save(session, self.table_path(session, self.job().format.is_none())?)?;
            Ok(())
        })
    }
}

impl<J: Job + TableJob + FigureJob> Call<J> {
    /// Writes a figure or a table, as the output's name asks.
    pub fn write_figure_or_table(&self, common: &Common) -> Result<()> {
        if plot::Format::of(&self.output).is_ok() {
            self.write_figure(self.job(), common)
        } else {
            self.write_table(common)
        }
    }
}
