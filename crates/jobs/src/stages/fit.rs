//! Fitting.

use superdarn_core::Result;
use superdarn_io::Writer;
use superdarn_processing::{Algorithm, ElevationFormula, FitOptions};

use crate::settings::settings;
use crate::{Job, Operands, Recipe, RecordJob, STANDARD, Session};

settings! {
    /// Fits a rawacf file.
    pub struct Fit {} and { recipe: Recipe, fitting: Fitting }
}

settings! {
    /// How lag products are fitted.
    pub struct Fitting under "Fitting" {
        /// FITACF 3, FITACF 2.5, or a non-linear fit to the complex ACF
        algorithm: Algorithm = default("fitacf3");
        /// The formula for elevation, for any layout of the arrays or for one in line
        elevation: ElevationFormula = shown_as("FORMULA").default("shepherd");
        /// The electrical delay between the arrays
        tdiff: Option<f64> = unit("microseconds").otherwise("the hardware file's");
        /// Take that delay from the radar's calibrations by this method, where there are any
        tdiff_method: Option<u16>;
        /// Remove isolated echoes, as RST's fit_speck_removal does
        despeckle: bool;
    }
}

impl Fitting {
    /// Sets the stage's options.
    pub fn apply(&self, options: &mut FitOptions) {
        options.algorithm = self.algorithm;
        options.elevation = self.elevation;
        options.delay_us = self.tdiff;
        options.delay_method = self.tdiff_method.map(i32::from);
        options.despeckle = self.despeckle;
    }
}

impl Job for Fit {
    const NAME: &'static str = "fit";
    const OPERANDS: Operands = Operands::one(
        "A rawacf file, which may be compressed, or - for standard input",
        "The fitacf file to write; a name ending in .bz2, .gz or .zst is compressed",
    );
}

impl RecordJob for Fit {
    fn write(&self, session: &Session, output: Writer<'_>) -> Result<u64> {
        let mut pipeline = session.pipeline().clone();
        self.fitting.apply(&mut pipeline.fit);
        match session.inputs() {
            [path] if path.as_os_str() != STANDARD => pipeline.fit_path(path, output),
            _ => pipeline.fit_file(session.open_only()?, output),
        }
    }
}
