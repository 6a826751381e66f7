//! `make_fit`.

use super::Tool;
use crate::files;

pub(super) const TOOLS: &[Tool] = &[MAKE_FIT];

const MAKE_FIT: Tool = Tool {
    name: "make_fit",
    summary: "Fit a rawacf file",
    flags: &[("-fitacf3", "use FITACF 3; an algorithm must be named")],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        if !flags.has("-fitacf3") {
            return Err(flags.mistake("name the algorithm with -fitacf3").into());
        }
        pipeline.fit_file(files::open(pipeline, flags.file()?)?, files::standard_output())?;
        Ok(())
    },
};
