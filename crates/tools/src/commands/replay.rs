//! `superdarn replay`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use superdarn::io::feed::{Address, Publisher};
use superdarn::io::{AnyRecord, Reader};
use superdarn::{Context, Error};

use crate::common::Common;
use crate::report;

#[derive(clap::Args)]
pub struct Replay {
    /// A file of any kind, which may be compressed
    input: PathBuf,
    /// Where to serve it: tcp://HOST:PORT as RST does, or zmq://HOST:PORT; port 0 takes any free one
    #[arg(long, value_name = "URL", default_value = "tcp://127.0.0.1:8151")]
    listen: Address,
    /// How many times as fast as the radar made it, or inf for no pauses
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = parse_speed)]
    speed: f64,
    /// Start again a second after the end, until stopped
    #[arg(long = "loop")]
    repeats: bool,
}

fn parse_speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&speed| speed > 0.0).ok_or("expected a number above 0")
}

impl Replay {
    pub fn run(self, common: &Common) -> Result<()> {
        let context = Context::new(common.tables()?).strict(common.strict);
        let open = || {
            let reader = Reader::<AnyRecord>::open(&self.input)?.with_tables(context.tables());
            let mut records = context.salvage(reader);
            // A useless file fails here, and not when the first subscriber comes.
            let first = records.next().transpose()?;
            Ok::<_, Error>(first.map(Ok).into_iter().chain(records))
        };
        let (mut records, mut publisher) = (open()?, Publisher::bind(&self.listen)?);
        writeln!(io::stdout(), "{}", publisher.address())?;
        if !common.quiet {
            report::say(format_args!("Waiting for: superdarn view --feed {}", publisher.address()));
        }
        loop {
            let sent = publisher.replay(records, self.speed);
            report::findings(&context);
            let sent = sent?;
            if !self.repeats {
                if !common.quiet {
                    report::say(format_args!("{sent} record(s) sent"));
                }
                return Ok(());
            }
            thread::sleep(Duration::from_secs(1));
            records = open()?;
        }
    }
}
