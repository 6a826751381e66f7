//! Fills `fuzz/corpus` with small sound inputs for each target.

use std::error::Error;
use std::fs;
use std::path::Path;

use superdarn::records::Snd;
use superdarn_fuzz::{SAMPLES, TABLE_FILES, encode};

use superdarn_parity::legacy as writers;

/// A fit as Borealis sends it.
const JSON: &str = r#"{"stid": 5, "time.yr": 2024, "time.mo": 5, "time.dy": 10, "time.hr": 18, "time.mt": 0,
    "time.sc": 41, "nave": 30, "lagfr": 1200, "smsep": 300.0, "bmnum": 7, "nrang": 75, "frang": 180, "rsep": 45,
    "tfreq": 10500, "fitacf.revision.major": 3, "combf": "a \"NaN\"", "ltab": [[0, 0], [26, 27]],
    "slist": [3, 9], "v": [-120.5, NaN], "w_l": [Infinity, 9], "x_v": [0.0, 0.0], "elv": [21.5, 30.0]}"#;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut iqdat, mut rawacf) = (SAMPLES.iqdats[0].clone(), SAMPLES.rawacfs[0].clone());
    let (fit, mut map) = (&SAMPLES.fits[0], SAMPLES.maps[0].clone());
    // Short inputs are tried faster, and a change to one more often hits its structure.
    iqdat.sequences.truncate(1);
    iqdat.values.truncate(64);
    rawacf.gates.truncate(2);
    for products in [&mut rawacf.acf, &mut rawacf.xcf] {
        products.truncate(2 * rawacf.sounding.lags as usize);
    }
    map.grid.vectors.truncate(3);
    map.model_vectors.truncate(3);
    map.coefficients.truncate(3);
    map.boundary.truncate(3);

    let legacy = [
        [writers::dat_header(), writers::dat(&rawacf).repeat(2)].concat(),
        [writers::fit_header(), writers::fit(fit).repeat(2)].concat(),
        writers::grd(&map.grid).repeat(2),
        writers::map(&map).repeat(2),
    ];
    let dmap = [
        encode(&[iqdat])?,
        encode(&[rawacf])?,
        encode(&SAMPLES.fits[..1])?,
        encode(&[Snd::from(fit.clone())])?,
        encode(&[map.grid.clone()])?,
        encode(&[map])?,
    ];
    save("messages", [JSON.into(), dmap[2].clone()])?;
    save("records", dmap.map(|record| record.repeat(2)).into_iter().chain(legacy))?;
    save("stages", (0..15).map(|n| [&[n / 3, n % 3][..], &[3, 15, 0, 0, 1, 0, 0, 0]].concat()))?;
    save("text", series().map(String::into_bytes))?;
    save("tables", (0..).zip(tables()).map(|(choice, text)| [&[choice], text.as_bytes()].concat()))
}

fn series() -> [String; 10] {
    let omni = |minute| format!("2018 101 18 {minute}{}\n", " 4.25".repeat(42));
    [
        "2018 4 11 18 0 0 1.5 3.0 -4.0 -450 2.3\n2018 4 11 18 1 0 9999.99 9999.99 9999.99\n".into(),
        "time,Bx,By,Bz,Vx\r\n2018-04-11 18:00:00,1.5,3,-4,-450\r\n2018-04-11T18:01:00Z,1,,NaN,\r\n".into(),
        omni(0) + &omni(1),
        "Selected parameters:\n 1 BX, nT (GSE, GSM)\n 2 BY, nT (GSM)\n 3 BZ, nT (GSM)\n\n\
         YYYY DOY HR MN 1 2 3\n2018 101 18 0 1.5 3.0 -4.0\n"
            .into(),
        "2018 101 18 0 1.5 3.0 -4.0\n\x0c 1 Year I4\n 2 Day I4\n 3 Hour I3\n 4 Minute I3\n\
         5 BX, nT (GSE, GSM) F8.2\n 6 BY, nT (GSM) F8.2\n 7 BZ, nT (GSM) F8.2\n"
            .into(),
        "# year mo dy hr mt sc median actual\n2018 4 11 18 0 0 62 61\n2018 4 11 18 2 0 -1 -1\n".into(),
        "2018 4 11 18 0 0 0 30\n2018 4 11 19 0 0 1 5\n".into(),
        "time,lat,lon,azimuth\n2018-04-11 18:00:00,65.1,-147.5,20\n2018-04-11 18:02,66,212.5,-3\n".into(),
        "MLAT (deg);MLT\n70,5;12\n72;13,5\n".into(),
        "1.5\t\t3\n4\t5\tNaN\n".into(),
    ]
}

fn tables() -> [String; TABLE_FILES.len()] {
    [
        include_str!("../../crates/io/data/hdw/hdw.dat.sas").into(),
        "1 0 8000 9500 20200102 00:00:00 20200304 23:59:59 -0.05 0.001 1e3 1 # new cable\n".into(),
        format!("title\ntitle\ntitle\n60.0 1 1\n{}", "1 0 -2.5 0.5\n".repeat(4)),
        include_str!("../../crates/io/data/igrf/igrf13coeffs.txt").into(),
        include_str!("../../crates/io/data/aacgm/aacgm_coeffs-14-2020.asc").into(),
    ]
}

fn save(target: &str, inputs: impl IntoIterator<Item = Vec<u8>>) -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder)?;
    Ok((0..).zip(inputs).try_for_each(|(n, input)| fs::write(folder.join(format!("seed-{n}")), input))?)
}
