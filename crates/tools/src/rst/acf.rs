//! `make_raw`.

use superdarn::{SampleLayout, Stride};

use super::Tool;
use crate::files;

pub(super) const TOOLS: &[Tool] = &[MAKE_RAW];

const MAKE_RAW: Tool = Tool {
    name: "make_raw",
    summary: "Compute the lag products of an iqdat file",
    flags: &[
        ("-d", "the receiver is digital: the interferometer's samples follow all of the main array's"),
        ("-qi", "each sample's Q comes before its I"),
        ("-skip N", "the samples before the first gate's; 0 takes the file's number"),
        ("-chnnum N", "the values from one gate's sample to the next's; 0 takes the number of receivers"),
        ("-t RATIO", "the power threshold to record; no gate is left out"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let options = &mut pipeline.acf;
        options.layout = if flags.has("-d") { SampleLayout::Digital } else { SampleLayout::Analogue };
        options.swap_iq = flags.has("-qi");
        options.skipped_samples = flags.value("-skip")?.filter(|&samples| samples != 0);
        options.stride = match flags.value::<i16>("-chnnum")? {
            Some(values @ 1..) => Stride::Values(values as u16),
            _ => Stride::Receivers,
        };
        flags.set("-t", &mut options.threshold)?;
        pipeline.acf_file(files::open(pipeline, flags.file()?)?, files::standard_output())?;
        Ok(())
    },
};
