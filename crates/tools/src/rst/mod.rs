//! RST's tools, as a thin translation of their flags onto the library's stages.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use superdarn::Pipeline;

use crate::common::Common;
use crate::{Arguments, Usage};

mod fit;
mod flags;
mod grid;
mod map;

use flags::Flags;

const TOOLS: &[Tool] = &[
    fit::MAKE_FIT,
    grid::MAKE_GRID,
    grid::COMBINE_GRID,
    map::MAP_GRD,
    map::MAP_ADDHMB,
    map::MAP_ADDIMF,
    map::MAP_ADDMODEL,
    map::MAP_FIT,
];

struct Tool {
    name: &'static str,
    summary: &'static str,
    /// Each flag as its help shows it, with a word after it if it takes a value, and its meaning.
    flags: &'static [(&'static str, &'static str)],
    run: fn(&Flags, &mut Pipeline) -> Result<()>,
}

#[derive(clap::Args)]
pub struct Rst {
    /// The tool's name
    tool: String,
    /// Its flags, and then its files; with no file it reads standard input
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

fn find(name: impl AsRef<OsStr>) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| name.as_ref() == tool.name)
}

pub fn tool_list() -> String {
    let lines = TOOLS.iter().map(|tool| format!("  {:<14}{}\n", tool.name, tool.summary));
    format!(
        "Tools (a link to this program with a tool's name runs that tool):\n{}",
        lines.collect::<String>()
    )
}

/// Prepares a command line that runs a tool, by a link or after `rst`, for the main parser. The common
/// options are moved ahead of the tool's name, and the rest go behind `--`.
pub fn rewrite(mut words: Vec<OsString>) -> Vec<OsString> {
    if let Some(tool) = words.first().and_then(|program| find(Path::new(program).file_stem()?)) {
        words.splice(1..1, ["rst", tool.name].map(OsString::from));
    }
    let Some(at) = words.windows(2).position(|pair| pair[0] == "rst" && find(&pair[1]).is_some()) else {
        return words;
    };
    let (mut rest, parser) = (words.split_off(at + 1).into_iter(), Arguments::command());
    let mut own = vec![OsString::from("--")];
    while let Some(word) = rest.next() {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")).unwrap_or_default();
        match parser.get_arguments().find(|option| option.get_long() == name.split('=').next()) {
            Some(option) => {
                let value = (option.get_action().takes_values() && !name.contains('='))
                    .then(|| rest.next())
                    .flatten();
                words.extend([word].into_iter().chain(value));
            }
            None => own.push(word),
        }
    }
    words.extend(own);
    words
}

impl Rst {
    pub fn run(self, common: &Common) -> Result<()> {
        let tool = find(&self.tool)
            .ok_or_else(|| Usage(format!("the tool {} is not built\n{}", self.tool, tool_list())))?;
        let asks = |word: &str| self.arguments.iter().any(|argument| argument == word);
        if asks("--help") || asks("--option") {
            writeln!(io::stdout(), "{}\n\nUsage: {} [FLAGS] [FILES]\n", tool.summary, tool.name)?;
            return Ok(tool
                .flags
                .iter()
                .try_for_each(|(flag, meaning)| writeln!(io::stdout(), "  {flag:<16}{meaning}"))?);
        }
        if asks("--version") {
            return Ok(writeln!(io::stdout(), "superdarn {}, for RST 5.1.1", env!("CARGO_PKG_VERSION"))?);
        }
        let flags = Flags::parse(tool, self.arguments)?;
        common.process(flags.files(), |pipeline| (tool.run)(&flags, pipeline))
    }
}
