//! `map_fit`.

use superdarn::mapping::fit_potential;

use super::{ECDIP, OLD, OLD_AACGM, Tool, by_initial, coordinates, filter, order};

pub const MAP_FIT: Tool = Tool {
    name: "map_fit",
    summary: "Fit the potential in a map file",
    flags: &[
        ("-ew y|n", "whether each vector is weighted by its own error [the file's]"),
        ("-mw n|f", "whether the model's weight is normalised to the order, or fixed (also y) [the file's]"),
        ("-s TEXT", "the source that the maps name [map_fit]"),
        ("-major N", "the major revision that they name [1]"),
        ("-minor N", "the minor revision [13]"),
        ECDIP,
    ],
    different: &[(
        "-o ORDER",
        "the order of the fit, up to 20 [the file's]; from about 12, RST drops terms that are kept here",
    )],
    absent: &[OLD, OLD_AACGM],
    run: |flags, pipeline| {
        let options = &mut pipeline.map;
        (options.order, options.coordinates) = (order(flags)?, coordinates(flags));
        options.error_weighting =
            flags.value_with("-ew", |text| by_initial(text, &[("yes", true), ("no", false)]))?;
        let weightings = [("normalised", true), ("fixed", false), ("yes", false)];
        options.model_weighting = flags.value_with("-mw", |text| by_initial(text, &weightings))?;
        if let Some(source) = flags.text("-s") {
            options.source = source.as_encoded_bytes().into();
        }
        flags.set("-major", &mut options.revision[0])?;
        flags.set("-minor", &mut options.revision[1])?;
        filter(flags, pipeline, fit_potential)
    },
};
