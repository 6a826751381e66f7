//! `radar_id`.

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use superdarn::jobs::{parse_clock_s, parse_day};
use superdarn::{Context, ErrorKind, Radar, Site, Time, Timestamp};
use superdarn_io::RadarListing;

use crate::rst::listing::general;
use crate::rst::{Flags, Tool};
use crate::{Usage, files};

pub const RADAR_ID: Tool = Tool {
    name: "radar_id",
    summary: "Describe the radars that are named by code or number, or all of them",
    flags: &[
        ("-i", "give the station number"),
        ("-c", "give the codes"),
        ("-n", "give the name"),
        ("-s", "give the status"),
        ("-o", "give the operator"),
        ("-st", "give the first date of the data"),
        ("-ed", "give the last date"),
        ("-h", "give the latitude, longitude, height, boresight, beams and gates"),
        ("-p", "give the hemisphere"),
        ("-a", "leave out the radars that were not running at the time"),
        ("-d YYYYMMDD", "the date [today]"),
        ("-t HH:MM", "the time on that date"),
        ("-l", "give each radar on one line"),
        ("-delim TEXT", "what follows each item [a line's end, or with -l a tab]"),
        ("-vb", "label the items"),
    ],
    different: &[],
    absent: &[],
    run: |flags, pipeline| {
        let (context, time) = (pipeline.context(), time(flags)?);
        let (network, listings) = (context.tables().network()?, listings(flags, context)?);
        let usual = if flags.has("-l") { "\t" } else { "\n" };
        let delimiter = flags.text("-delim").map_or(usual.into(), |text| text.to_string_lossy());
        let mut out = BufWriter::new(io::stdout().lock());
        for listing in chosen(flags, &listings)? {
            let is_running = listing.since.is_some_and(|since| since <= time)
                && listing.until.is_none_or(|until| time <= until);
            if flags.has("-a") && !is_running {
                continue;
            }
            let hardware = network.radar(listing.station).ok();
            let site = hardware.and_then(|radar| radar.site(time).ok()).filter(|_| is_running);
            for (_, label, item) in
                items(listing, hardware, site).into_iter().filter(|item| flags.has(item.0))
            {
                let label = if flags.has("-vb") && item.is_some() { label } else { "" };
                write!(out, "{label}{}{delimiter}", item.as_deref().unwrap_or("unknown"))?;
            }
            if flags.has("-l") {
                writeln!(out)?;
            }
        }
        Ok(out.flush()?)
    },
};

fn time(flags: &Flags) -> Result<Time, Usage> {
    match (flags.value_with("-d", parse_day)?, flags.value_with("-t", parse_clock_s)?) {
        (None, None) => Ok(Time::now()),
        (None, Some(_)) => Err(flags.mistake("give the date of -t with -d")),
        (Some(day), clock_s) => Ok(day + clock_s.unwrap_or(0.0)),
    }
}

/// The radars of `radar.dat`. Without it, the hardware files do for what they know.
fn listings(flags: &Flags, context: &Context) -> Result<Vec<RadarListing>> {
    match context.tables().radar_listings() {
        Err(error) if matches!(error.kind(), ErrorKind::MissingTable { .. }) => {}
        listings => return Ok(listings?),
    }
    if let Some(flag) = flags.last_of(&["-n", "-s", "-o", "-st", "-ed", "-a"]) {
        anyhow::bail!(
            "{flag} needs RST's superdarn/radar.dat; name RST's `tables` folder with --tables, or set RSTPATH"
        );
    }
    let listing = |radar: &Radar| RadarListing {
        station: radar.station,
        since: radar.sites.first().map(|site| site.since),
        codes: vec![radar.code.clone()],
        ..RadarListing::default()
    };
    let mut listings = Vec::from_iter(context.tables().network()?.radars().iter().map(listing));
    listings.sort_by_key(|listing| listing.station);
    Ok(listings)
}

/// The radars that are named, between spaces or commas, or else all of them.
fn chosen<'a>(flags: &Flags, listings: &'a [RadarListing]) -> Result<Vec<&'a RadarListing>, Usage> {
    let words = flags.files().iter().filter(|&word| word.as_os_str() != files::STANDARD);
    let words = Vec::from_iter(words.map(|word| word.to_string_lossy()));
    let find = |name: &str| {
        let is_named =
            |it: &&RadarListing| name.parse() == Ok(it.station) || it.codes.iter().any(|code| code == name);
        listings
            .iter()
            .find(is_named)
            .ok_or_else(|| flags.mistake(format!("no radar has the code or number `{name}`")))
    };
    match &words[..] {
        [] => Ok(listings.iter().collect()),
        words => {
            words.iter().flat_map(|word| word.split(',')).filter(|name| !name.is_empty()).map(find).collect()
        }
    }
}

/// Each item's flag, label and text, in the order of the output.
fn items(
    listing: &RadarListing,
    hardware: Option<&Radar>,
    site: Option<&Site>,
) -> [(&'static str, &'static str, Option<String>); 9] {
    let date = |day: Option<Time>| {
        day.map(Time::timestamp)
            .map_or("-".into(), |Timestamp { year, month, day, .. }| format!("{year:04}{month:02}{day:02}"))
    };
    let status = match listing.status {
        1 => "active",
        0 => "under construction",
        -1 => "defunct",
        _ => "",
    };
    let location = |site: &Site| {
        let numbers = [site.latitude_deg, site.longitude_deg, site.altitude_m, site.boresight_deg];
        format!("{},{},{}", numbers.map(|number| general(number, 6)).join(","), site.beams, site.gates)
    };
    let any_site = site.or(hardware.and_then(|radar| radar.sites.first()));
    [
        ("-i", "id:", Some(listing.station.to_string())),
        ("-c", "code:", Some(listing.codes.join(","))),
        ("-n", "name:", Some(format!("\"{}\"", listing.name))),
        ("-s", "status:", Some(status.into())),
        ("-o", "operator:", Some(format!("\"{}\"", listing.operator))),
        ("-st", "", Some(date(listing.since))),
        ("-ed", "", Some(date(listing.until))),
        ("-h", "location:", site.map(location)),
        ("-p", "pole:", any_site.map(|site| site.hemisphere().to_string())),
    ]
}
