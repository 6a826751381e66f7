//! A URL's parameters.

use std::collections::HashMap;
use std::str::FromStr;

use superdarn_core::{Error, Result, Time};
use superdarn_io::AnyRecord;

use crate::store::Store;
use crate::timeline::Entry;

pub struct Query(HashMap<String, String>);

impl Query {
    pub fn parse(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse =
            |text: &String| text.parse().map_err(|_| Error::invalid(format!("{name} cannot be {text}")));
        self.0.get(name).map(parse).transpose()
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| Error::invalid(format!("{name} is missing")))
    }

    pub fn time(&self, name: &str) -> Result<Time> {
        self.get(name).map(Time::from_unix_s)
    }

    /// The records of `source` that start at or after `from` and before `to`, and that are of `channel`
    /// and `beam` and came after the serial number `since`, where these are given.
    pub fn select(&self, store: &Store) -> Result<Vec<Entry>> {
        let (channel, beam) = (self.optional::<i16>("channel")?, self.optional::<i16>("beam")?);
        let since = self.optional("since")?.unwrap_or(0);
        let is_wanted = |record: &AnyRecord| {
            record.sounding().is_none_or(|it| {
                channel.is_none_or(|channel| channel == it.channel) && beam.is_none_or(|beam| beam == it.beam)
            })
        };
        let entries =
            store.source(&self.get::<String>("source")?)?.between(self.time("from")?, self.time("to")?);
        Ok(entries.filter(|entry| entry.serial > since && is_wanted(&entry.record)).cloned().collect())
    }
}
