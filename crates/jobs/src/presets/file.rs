//! Reading a preset: TOML whose keys are those of settings, in sections that are named for jobs.

use std::path::Path;

use toml::Table;

use super::{PRESET, UNSET, key_of};
use crate::settings::declarations_of;
use crate::{Acf, Declaration, Fit, Grid, Job, Map, Mistake, Run, Settings, Value};

const BUILT_IN: [(&str, &str); 4] = [
    ("rst", include_str!("rst.toml")),
    ("canada", include_str!("canada.toml")),
    ("canada-web", include_str!("canada-web.toml")),
    ("apl", include_str!("apl.toml")),
];

/// A job that takes presets, and its settings.
type Section = (&'static str, Vec<Declaration>);

fn section<J: Job>() -> Section {
    (J::NAME, for_presets(&declarations_of::<J>()))
}

fn for_presets(all: &[Declaration]) -> Vec<Declaration> {
    all.iter().filter(|setting| !setting.is_for_one_call).cloned().collect()
}

/// What a built-in preset or a file sets for the `job` of this name, whose settings are `all`.
pub fn read(name: &Path, job: &str, all: &[Declaration]) -> Result<Settings, Mistake> {
    let sections =
        [section::<Acf>(), section::<Fit>(), section::<Grid>(), section::<Map>(), section::<Run>()];
    let (mut table, declarations) = (parse(name)?, for_presets(all));
    let mut base = match table.remove(PRESET) {
        None => Settings::default(),
        Some(toml::Value::String(base)) if built_in(base.as_ref()).is_some() => {
            read(base.as_ref(), job, all)?
        }
        Some(_) => return Err(Mistake::other(format!("`{PRESET}`: expected {}", names()))),
    };
    let unset = table.remove(UNSET).map(|names| value(&names, None)).transpose();
    for name in unset.map_err(|problem| in_key(UNSET, problem))?.iter().flat_map(Value::items) {
        let key = known_key(&name.to_string(), &sections)?;
        if declarations.iter().any(|setting| setting.key == key) {
            base = base.with(&key, Value::Unset);
        }
    }

    // A section's keys come after those for every job, and so replace them.
    let (named, plain): (Vec<_>, Vec<_>) = table.iter().partition(|(_, value)| value.is_table());
    let mut entries = Vec::from_iter(plain.into_iter().map(|entry| (&sections[..], entry)));
    for (title, table) in named {
        let expected =
            || Mistake::other(format!("[{title}]: expected a section named {}", titles(&sections)));
        let index = sections.iter().position(|(name, _)| name == title).ok_or_else(expected)?;
        entries.extend(table.as_table().into_iter().flatten().map(|entry| (&sections[index..=index], entry)));
    }
    let mut own = Settings::default();
    for (sections, (written, given)) in entries {
        let key = known_key(written, sections)?;
        let is_for_job = job == Run::NAME || sections.iter().any(|&(name, _)| name == job);
        if let Some(setting) = declarations.iter().find(|setting| is_for_job && setting.key == key) {
            let folder = name.parent().filter(|_| setting.form.names_file());
            own = own.with(&key, value(given, folder).map_err(|problem| in_key(written, problem))?);
        }
    }
    own.check(&declarations)?;
    Ok(base.merged(own, &declarations))
}

/// The key that is written so, if one of these jobs has it.
fn known_key(written: &str, sections: &[Section]) -> Result<String, Mistake> {
    let key = key_of(written);
    if sections.iter().flat_map(|(_, settings)| settings).all(|setting| setting.key != key) {
        let problem = format!("expected a long option of {}, other than output and shard", titles(sections));
        return Err(in_key(written, &problem));
    }
    Ok(key)
}

/// A value of TOML's. If it is a path, it starts at this `folder`.
fn value(given: &toml::Value, folder: Option<&Path>) -> Result<Value, &'static str> {
    Ok(match given {
        toml::Value::String(text) => folder.map_or(text.as_str().into(), |folder| folder.join(text).into()),
        toml::Value::Integer(number) => Value::Number(*number as f64),
        toml::Value::Float(number) => Value::Number(*number),
        toml::Value::Boolean(is_on) => Value::Switch(*is_on),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => {
            Value::List(items.iter().map(|item| value(item, folder)).collect::<Result<_, _>>()?)
        }
        toml::Value::Table(_) => return Err("expected a number or text, found a table"),
    })
}

fn parse(name: &Path) -> Result<Table, Mistake> {
    let text = match built_in(name) {
        Some(text) => text.into(),
        None => superdarn_io::read_text(name).map_err(|error| {
            Mistake::other(format!("expected {} or a TOML file: {}", names(), error.kind()))
        })?,
    };
    // TOML allows no byte-order mark, and no line end of a bare carriage return.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    text.parse().map_err(|error: toml::de::Error| {
        let index = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
        let line = text.lines().nth(index).unwrap_or_default().trim();
        Mistake::other(format!("line {}: {}, in `{line}`", index + 1, error.message()))
    })
}

fn built_in(name: &Path) -> Option<&'static str> {
    BUILT_IN.into_iter().find(|(own, _)| name.as_os_str().eq_ignore_ascii_case(own)).map(|(_, text)| text)
}

fn names() -> String {
    BUILT_IN.map(|(name, _)| name).join(", ")
}

fn titles(sections: &[Section]) -> String {
    Vec::from_iter(sections.iter().map(|&(name, _)| name)).join(", ")
}

fn in_key(key: &str, problem: &str) -> Mistake {
    Mistake::other(format!("`{key}`: {problem}"))
}
