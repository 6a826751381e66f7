//! Reading a preset: TOML whose keys are the commands' long options.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command, ValueHint};
use toml::{Table, Value};

use super::{COMMANDS, OPTION};

const BUILT_IN: [(&str, &str); 3] = [
    ("rst", include_str!("rst.toml")),
    ("canada", include_str!("canada.toml")),
    ("apl", include_str!("apl.toml")),
];
/// The options that belong to one call, not to a recipe.
const EXCLUDED: [&str; 5] = ["output", "shard", "help", "version", OPTION];

/// The words that each option adds to the command line, by its long name.
pub type Words = BTreeMap<String, Vec<OsString>>;

/// Reads a built-in preset or a file, for the command called `running`.
pub fn read(name: &Path, parser: &Command, running: &str) -> Result<Words, String> {
    let text = built_in(name).map_or_else(|| read_text(name), |text| Ok(text.into()))?;
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
        format!(
            "line {}: {}, in `{}`",
            line + 1,
            error.message(),
            text.lines().nth(line).unwrap_or_default().trim()
        )
    })?;
    let mut words = match table.remove(OPTION) {
        None => Words::new(),
        Some(Value::String(base)) if built_in(base.as_ref()).is_some() => {
            read(base.as_ref(), parser, running)?
        }
        Some(other) => return Err(format!("`{OPTION}`: expected {}, found {}", names(), describe(&other))),
    };

    // A section's keys come after those for every command, and so replace them.
    let (sections, plain): (Vec<_>, Vec<_>) = table.iter().partition(|(_, value)| value.is_table());
    let mut entries: Vec<_> =
        plain.into_iter().map(|(key, value)| (COMMANDS.as_slice(), key, value)).collect();
    for (section, value) in sections {
        let at = COMMANDS.iter().position(|command| command == section);
        let at =
            at.ok_or_else(|| format!("[{section}]: expected a section named {}", COMMANDS.join(", ")))?;
        entries.extend(
            value.as_table().into_iter().flatten().map(|(key, value)| (&COMMANDS[at..=at], key, value)),
        );
    }
    let folder = name.parent().unwrap_or(name);
    for (commands, key, value) in entries {
        let long = key.trim_start_matches('-').replace('_', "-");
        let find = |command: &str| options(parser, command).find(|option| option.get_long() == Some(&long));
        let Some(option) = commands.iter().find_map(|command| find(command)) else {
            let commands = commands.join(", ");
            return Err(format!(
                "`{key}`: expected a long option of {commands}, other than --output and --shard"
            ));
        };
        let is_for_running = commands.contains(&running) || running == "run";
        let own = option_words(find(running).unwrap_or(option), value, folder)
            .map_err(|problem| format!("`{key}`: {problem}"))?;
        if is_for_running && find(running).is_some() {
            words.insert(long, own);
        }
    }
    Ok(words)
}

/// The options of a command that a preset may set, with the common ones.
pub fn options<'a>(parser: &'a Command, command: &str) -> impl Iterator<Item = &'a Arg> + use<'a> {
    let own = parser.find_subcommand(command).into_iter().flat_map(Command::get_arguments);
    own.filter(|option| option.get_long().is_some_and(|long| !EXCLUDED.contains(&long)))
}

pub fn names() -> String {
    BUILT_IN.map(|(name, _)| name).join(", ")
}

fn built_in(name: &Path) -> Option<&'static str> {
    BUILT_IN.into_iter().find(|(own, _)| name.as_os_str().eq_ignore_ascii_case(own)).map(|(_, text)| text)
}

/// The text of a file, with the line ends that TOML allows.
fn read_text(path: &Path) -> Result<String, String> {
    let text = superdarn_io::read_text(path);
    let text = text.map_err(|error| format!("expected {} or a TOML file: {}", names(), error.kind()))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// A value as it would be typed. A relative path starts at the preset's own folder.
fn option_words(option: &Arg, value: &Value, folder: &Path) -> Result<Vec<OsString>, String> {
    let name = format!("--{}", option.get_long().unwrap_or_default());
    if !option.get_action().takes_values() {
        let is_set =
            value.as_bool().ok_or_else(|| format!("expected true or false, found {}", describe(value)))?;
        return Ok(Vec::from_iter(is_set.then(|| name.into())));
    }
    let text = |value: &Value| match value {
        Value::String(path) if option.get_value_hint() == ValueHint::AnyPath => Ok(folder.join(path).into()),
        Value::String(text) => Ok(OsString::from(text)),
        Value::Integer(number) => Ok(number.to_string().into()),
        Value::Float(number) => Ok(number.to_string().into()),
        Value::Datetime(time) => Ok(time.to_string().into()),
        other => Err(format!("expected a number or text, found {}", describe(other))),
    };
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let values = values.iter().map(text).collect::<Result<Vec<OsString>, _>>()?;
    if option.get_num_args().is_some_and(|count| count.max_values() > 1) {
        return Ok([vec![name.into()], values].concat());
    }
    let mut word = OsString::from(name + "=");
    word.push(values.join(",".as_ref()));
    Ok(vec![word])
}

fn describe(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("a value of type {}", value.type_str()), |text| format!("{text:?}"))
}
