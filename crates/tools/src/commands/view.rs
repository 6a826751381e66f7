//! `superdarn view`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use superdarn::Context;
use superdarn::io::feed::Address;
use superdarn_view::{Live, Server, Viewer};

use crate::common::Common;
use crate::report;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).multiple(true))]
#[command(group = clap::ArgGroup::new("live").multiple(true))]
pub struct View {
    /// Rawacf, fitacf, grid or map files, or folders to search at any depth
    #[arg(value_name = "FILE|DIR", group = "data")]
    inputs: Vec<PathBuf>,
    /// An uncompressed file that is still being written; may be repeated
    #[arg(long, value_name = "FILE", groups = ["data", "live"])]
    follow: Vec<PathBuf>,
    /// A live feed: tcp://HOST:PORT for RST's, or zmq://HOST:PORT for Borealis's; may be repeated
    #[arg(long, value_name = "URL", groups = ["data", "live"])]
    feed: Vec<Address>,
    /// The hours of live data to keep, up to 144
    #[arg(long, value_name = "HOURS", default_value = "24", requires = "live", value_parser = parse_hours)]
    keep_hours: f64,
    /// The port on 127.0.0.1 to serve the page at, or 0 for any free one
    #[arg(long, default_value_t = 8150)]
    port: u16,
}

fn parse_hours(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&hours| hours > 0.0 && hours <= 144.0).ok_or("expected over 0, and up to 144")
}

impl View {
    pub fn run(self, common: &Common) -> Result<()> {
        let viewer = Viewer::new(&Context::new(common.tables()?).on([common.cpu()]))?;
        let server = Server::bind(&viewer, self.port)
            .map_err(|error| anyhow!("{error}; choose another with --port"))?;
        common.process(&self.inputs, |pipeline| Ok(viewer.load(&self.inputs, pipeline)?))?;
        for source in self.follow.into_iter().map(Live::File).chain(self.feed.into_iter().map(Live::Feed)) {
            viewer.watch(source, self.keep_hours * 3600.0, |text| {
                report::say(format_args!("superdarn: {text}"))
            })?;
        }
        writeln!(io::stdout(), "{}", server.url())?;
        if !common.quiet {
            report::say(format_args!("Open that address in a browser. Ctrl-C stops the viewer."));
        }
        server.run()
    }
}
