//! Values for some of a job's settings: merging them, checking them, and making the job of them.

mod declaration;
mod mistake;
mod value;

use std::collections::BTreeMap;
use std::env;

pub(crate) use declaration::settings;
pub use declaration::{Declaration, Declared};
pub use mistake::{Mistake, Spelling};
pub use value::{Form, Value};

use crate::values::Parse;
use crate::{Common, Configured, Job, Listing};

/// Values, by their settings' keys. What is left out has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(BTreeMap<String, Value>);

impl Settings {
    /// The same with one more value. `_` may stand for `-` in the key, and `None` takes a preset's value away.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.replace('_', "-"), value.into());
        self
    }

    /// The value that was given for a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|&value| *value != Value::Unset)
    }

    /// These values beneath some others. Each gives way to one of the same key, or of a key that it cannot be
    /// used with in the job `J`.
    #[must_use]
    pub fn beneath<J: Declared>(self, upper: Self) -> Self {
        self.merged(upper, &declarations_of::<J>())
    }

    /// The job, or the group of settings, that these values describe.
    pub fn read<J: Declared>(&self) -> Result<J, Mistake> {
        let declarations = declarations_of::<J>();
        self.check(&declarations)?;
        J::from_checked(&self.with_defaults(&declarations)?)
    }

    /// The job as the command line and Python run it. These values come first, then the environment's, and
    /// then those of the preset that they name, less any that they list as `unset`.
    pub fn configure<J: Job>(self) -> Result<Configured<J>, Mistake> {
        let declarations = declarations_of::<J>();
        let complete = self.completed(J::NAME, &declarations)?;
        let job = J::from_checked(&complete)?;
        job.check().map_err(Mistake::other)?;
        Ok(complete.apart_from_the_job(&declarations)?.map(|()| job))
    }

    /// These values with those of the environment, the preset and the defaults, for the `job` of this name.
    fn completed(self, job: &str, declarations: &[Declaration]) -> Result<Self, Mistake> {
        let given = Self::from_environment().merged(self, declarations);
        given.check(declarations)?;
        let merged = given.clone().over_its_preset(job, declarations)?;
        // A preset may say how to use something, such as an IMF file, that this call does not have.
        for setting in given.those_set(declarations) {
            let needed = declarations.iter().find(|other| Some(&*other.key) == setting.needs);
            if let Some(needed) = needed.filter(|needed| !merged.is_set(needed)) {
                return Err(Mistake::needs(setting, needed));
            }
        }
        merged.with_defaults(declarations)
    }

    /// What any job's [`Configured`] has, from completed values.
    fn apart_from_the_job(&self, declarations: &[Declaration]) -> Result<Configured<()>, Mistake> {
        let is_file = |setting: &&Declaration| {
            setting.form.names_file() && !matches!(self.get(&setting.key), Some(Value::Contents(_)))
        };
        let files = self.those_set(declarations).filter(is_file).map(|setting| self.field(&setting.key));
        let mut files: Vec<_> = files.collect::<Result<_, _>>()?;
        for setting in declarations.iter().filter(|setting| setting.form.names_files()) {
            files.append(&mut self.field(&setting.key)?);
        }
        let recorded = |setting: &Declaration| {
            let off = (setting.form == Form::Switch).then_some(&Value::Switch(false));
            Some((setting.key.clone(), self.get(&setting.key).or(off)?.to_string()))
        };
        Ok(Configured {
            job: (),
            common: Common::from_checked(self)?,
            listing: Listing::from_checked(self)?,
            files,
            in_force: declarations
                .iter()
                .filter(|setting| !setting.is_for_one_call)
                .filter_map(recorded)
                .collect(),
        })
    }

    /// The common settings that variables of the environment give.
    pub fn from_environment() -> Self {
        let entry = |setting: &Declaration| {
            let text = env::var_os(setting.variable?).filter(|text| !text.is_empty())?;
            Some((setting.key.clone(), Value::Text(text.to_string_lossy().into())))
        };
        Self(Common::declarations().iter().filter_map(entry).collect())
    }

    pub(crate) fn merged(mut self, upper: Self, declarations: &[Declaration]) -> Self {
        for setting in upper.those_set(declarations) {
            for rival in declarations.iter().filter(|rival| rival.conflicts_with(setting)) {
                self.0.remove(&rival.key);
            }
        }
        self.0.extend(upper.0);
        self
    }

    /// Checks each value, and that no two conflict.
    pub(crate) fn check(&self, declarations: &[Declaration]) -> Result<(), Mistake> {
        for (key, value) in &self.0 {
            let setting = declarations
                .iter()
                .find(|setting| setting.key == *key)
                .ok_or_else(|| Mistake::unknown(key))?;
            if *value != Value::Unset {
                setting.check(value).map_err(|expected| Mistake::invalid(setting, value, expected))?;
            }
        }
        for setting in self.those_set(declarations) {
            if let Some(rival) = self.those_set(declarations).find(|rival| rival.conflicts_with(setting)) {
                return Err(Mistake::conflict(setting, rival));
            }
        }
        Ok(())
    }

    fn with_defaults(&self, declarations: &[Declaration]) -> Result<Self, Mistake> {
        let mut complete = Self::default();
        for setting in declarations {
            match self.get(&setting.key).or(setting.default.as_ref()) {
                Some(value) => complete = complete.with(&setting.key, value.clone()),
                None if setting.is_required => return Err(Mistake::missing(setting)),
                None => {}
            }
        }
        Ok(complete)
    }

    fn is_set(&self, setting: &Declaration) -> bool {
        self.0.get(&setting.key).is_some_and(Value::is_set)
    }

    fn those_set<'a>(&self, declarations: &'a [Declaration]) -> impl Iterator<Item = &'a Declaration> {
        declarations.iter().filter(|setting| self.is_set(setting))
    }

    /// The typed value of a struct's field.
    pub(crate) fn field<T: Parse>(&self, name: &str) -> Result<T, Mistake> {
        match self.get(&name.replace('_', "-")) {
            Some(value) => T::parse(value).map_err(Mistake::other),
            None => T::absent().ok_or_else(|| Mistake::unknown(name)),
        }
    }
}

/// A job's own settings, and those that every job has.
pub(crate) fn declarations_of<J: Declared>() -> Vec<Declaration> {
    with_common(J::declarations())
}

fn with_common(mut all: Vec<Declaration>) -> Vec<Declaration> {
    let common = Common::declarations().into_iter();
    let lacking = Vec::from_iter(common.filter(|setting| all.iter().all(|own| own.key != setting.key)));
    all.extend(lacking);
    all
}
