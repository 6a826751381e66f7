//! Presets: settings with a name, or in a file, that lie beneath those of a call.

mod file;

use std::path::{Path, PathBuf};

use crate::settings::{declarations_of, settings};
use crate::{Declaration, Job, Mistake, Settings, Value};

const PRESET: &str = "preset";
const UNSET: &str = "unset";

settings! {
    /// The choice of a preset.
    pub struct Recipe {
        /// Defaults for the other options: rst, canada, canada-web, apl, or a TOML file
        preset: Option<PathBuf> = shown_as("NAME|FILE").for_one_call();
        /// Options of the preset to leave out, so that they have their usual defaults
        unset: Vec<String> = shown_as("OPTION,...").needs(PRESET).for_one_call();
    }
}

impl Settings {
    /// What a preset sets for the job `J`. It is `rst`, `canada`, `canada-web`, `apl`, or a TOML file.
    pub fn preset<J: Job>(name: impl AsRef<Path>) -> Result<Self, Mistake> {
        Self::preset_for(name.as_ref(), J::NAME, &declarations_of::<J>())
    }

    fn preset_for(name: &Path, job: &str, declarations: &[Declaration]) -> Result<Self, Mistake> {
        file::read(name, job, declarations).map_err(|mistake| mistake.in_preset(name))
    }

    /// These values over those of the preset that they name, if they name one.
    pub(crate) fn over_its_preset(self, job: &str, declarations: &[Declaration]) -> Result<Self, Mistake> {
        let Some(name) = self.field::<Option<PathBuf>>(PRESET)? else { return Ok(self) };
        let mut preset = Self::preset_for(&name, job, declarations)?;
        for name in self.field::<Vec<String>>(UNSET)? {
            let is_named = |setting: &&Declaration| setting.key == key_of(&name) || setting.keyword == name;
            let setting = declarations.iter().find(is_named).ok_or_else(|| Mistake::unknown(&name))?;
            preset = preset.with(&setting.key, Value::Unset);
        }
        Ok(preset.merged(self, declarations))
    }
}

/// The key that a name stands for, which may be written as a flag or with underscores.
fn key_of(name: &str) -> String {
    name.trim_start_matches('-').replace('_', "-")
}
