//! FITACF 3 beside procdarn, file by file, since procdarn refuses a file without XCFs.

use std::process::Command;

use anyhow::Result;

use super::{Bench, stopwatch, table};
use crate::files::files_in;
use crate::process::output_of;

const OURS: &str = r#""$SUPERDARN" fit "$IN" -o out.fitacf"#;
const RST: &str = r#"make_fit -fitacf3 "$IN" >out.fitacf"#;
const PROCDARN: &str =
    r#""$PYTHON" -c 'import sys, procdarn; procdarn.fitacf3_file(sys.argv[1], "out.fitacf")' "$IN""#;
/// These runs of RST only repeat those of the main table.
const MOST_RST_RUNS: u32 = 2;

pub fn report(bench: &Bench) -> Result<()> {
    let Some(python) = python_with_procdarn() else {
        eprintln!("python3 cannot import procdarn, so that is not timed.");
        return Ok(());
    };
    table::start(
        "FITACF 3 on one core, file by file. procdarn's time includes starting Python, and its output is not compared.",
        &["File", "Ours, s", "RST, s", "procdarn, s", "procdarn / ours"],
    );
    for file in files_in(&bench.inputs.rawacf()?)? {
        let ours_s = bench.time(&bench.job("ours", OURS, &file))?.seconds;
        let rst = bench
            .has_rst
            .then(|| stopwatch::time(&[bench.job("rst", RST, &file)], bench.runs.min(MOST_RST_RUNS)));
        let rst_s = rst.transpose()?.map(|cost| cost.seconds);
        let procdarn = bench.time(&bench.job("procdarn", PROCDARN, &file).env("PYTHON", &python));
        let (time, ratio) = match procdarn {
            Ok(cost) => (table::figure(cost.seconds), table::figure(cost.seconds / ours_s)),
            Err(error) => {
                (format!("fails: {}", error.to_string().lines().last().unwrap_or_default()), String::new())
            }
        };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        table::row(&[&name, &table::figure(ours_s), &table::optional(rst_s), &time, &ratio]);
    }
    Ok(())
}

/// The interpreter itself, since what PATH has may be a slow script that finds it.
fn python_with_procdarn() -> Option<String> {
    let path = output_of(Command::new("python3").args(["-c", "import sys, procdarn; print(sys.executable)"]));
    Some(path.ok()?.lines().next()?.to_owned())
}
