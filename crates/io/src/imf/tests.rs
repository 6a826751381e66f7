use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use superdarn_core::Timestamp;

use super::*;

fn sample(vx_km_s: Option<f32>, kp: Option<f32>) -> ImfSample {
    ImfSample { time: Timestamp::new(2018, 4, 11, 18, 0, 0).time(), field_nt: [1.5, -2.0, 3.25], vx_km_s, kp }
}

#[track_caller]
fn assert_reads(text: &str, expected: ImfSample) {
    assert_eq!(parse(text, "").map_err(|error| error.to_string()), Ok(vec![expected]), "{text}");
}

fn message(text: &str) -> String {
    parse(text, "").unwrap_err().to_string()
}

const MINUTE_ROW: &str = "2018 101 18  0 51 51   4   1 100   3120     60  0.05     61    4.30    1.50   -1.00    3.60   \
    -2.00    3.25    0.03    0.21   421.5  -420.0    12.0   -30.1   5.20   81234.  1.85  -1.37   1.52   11.2  240.10  \
    -60.20   12.00   13.50   -0.40    0.20   120   -70    50    -2   -14    11    17   0.85  6.6";

#[test]
fn a_row_reads_the_same_however_it_was_saved() {
    for text in [
        "2018 04 11 18 0 00 1.5 -2 3.25\n",
        "2018.0 4.0 11.0 18.0 0.0 0.0 1.5 -2.0 3.25",
        "2.018e+03 4.000e+00 1.100e+01 1.800e+01 0.000e+00 0.000e+00 1.5e0 -2e0 3.25e0",
        "IMF Bx By Bz from OMNI\n2018 04 11 18 0 00 1,5 -2,0 3,25 from the ACE spacecraft",
        "\u{feff}IMF for April 2018\r\nyr,mo,dy,hr,mt,sc,bx,by,bz\r\n\r\n2018,4,11,18,0,0,1.5,-2,3.25,,\r\n,,,\r\n",
        "2018;4;11;18;0;0;1,5;\u{2212}2;3,25;a quiet day",
        "\"2018\",\"4\",\"11\",\"18\",\"0\",\"0\",\"1,5\",\"-2\",\"3,25\"",
        "Bz,By,Bx,Second,Minute,Hour,Day,Month,Year\n3.25,-2,1.5,0,0,18,11,4,2018",
        ",time,B,IMF_Bz (nT),IMF_By (nT),IMF_Bx (nT),note\n7,2018-04-11 18:00,4.1,3.25,-2,1.5,\"quiet, steady\"",
        "time Bz (nT) By (nT) Bx (nT)\n2018-04-11 18:00 3.25 -2 1.5",
        "year doy hour minute bx by bz\n2018 101 18 0 1.5 -2 3.25",
        "2018-04-11T18:00:00Z, 1.5, -2, 3.25 # quiet",
        "2018-04-11 18:00:00+00:00,1.5,-2,3.25",
        "2018/04/11 18:00\t1.5\t-2\t3.25",
    ] {
        assert_reads(text, sample(None, None));
    }
    assert_reads("2018 4 11 18 0 0 1.5 -2 3.25 -420 2.7 ACE", sample(Some(-420.0), Some(2.7)));
}

#[test]
fn omnis_whole_files_give_gsm_components_and_vx() {
    assert_reads(MINUTE_ROW, sample(Some(-420.0), None));
    assert_reads(&format!("{MINUTE_ROW}     0.21     0.11     0.05"), sample(Some(-420.0), None));
    let hourly = "2018 101 18 2519 51 52 60 35 4.3 4.1 10.0 300.0 1.5 -1.0 3.6 -2.0 3.25 0.1 0.9 0.5 0.5 0.5 81234. 5.2 420. \
        1.0 -2.0 0.030 1.85 9000. 0.3 4. 0.5 0.5 0.002 -1.37 1.52 11.2 27 12 -14 120 999999.99 0.21 0.11 0.05 0.04 0.03 -1 12 \
        69.0 0.8 -70 50 6.6";
    assert_reads(hourly, sample(Some(-420.0), Some(2.7)));
    assert!(
        message(&format!("{MINUTE_ROW}\n{}", &MINUTE_ROW[..120])).starts_with("line 2: expected at least")
    );
}

#[test]
fn an_omniweb_listing_is_read_by_its_list_of_parameters() {
    let page = "<HTML>\n<B>Listing for omni_min data from 2018041118 to 2018041118</B><hr><pre>Selected parameters:\n \
        1 # of points in IMF averages\n 2 BX, nT (GSE, GSM)\n 3 BY, nT (GSE)\n 4 BZ, nT (GSE)\n 5 BY, nT (GSM)\n \
        6 BZ, nT (GSM)\n 7 Speed, km/s\n\nYYYY DOY HR MN 1 2 3 4 5 6 7\n\
        2018 101 18  0   4    1.50   -1.00    3.60   -2.00    3.25   420.0\n</pre><hr><HR>\n";
    assert_reads(page, sample(Some(-420.0), None));
    assert_eq!(parse(&page.repeat(2), "").unwrap().len(), 2);
    assert!(message(&page.replace("(GSM)", "(GSE)")).contains("GSE coordinates"));
    assert!(message(&page.replace("BZ", "RMS")).contains("lack By or Bz"));
    let hourly = " 1 BX, nT (GSE, GSM)\n 2 BY, nT (GSM)\n 3 BZ, nT (GSM)\n 4 Kp index\n\nYEAR DOY HR 1 2 3 4\n2018 101 18 1.5 -2.0 3.25 27";
    assert_reads(hourly, sample(None, Some(2.7)));
}

#[test]
fn a_subset_takes_its_columns_from_the_format_file_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("omni_min.lst");
    fs::write(&path, "2018 101 18  0   3120    1.50   -2.00    3.25   5.20\n").unwrap();
    assert!(read_imf(&path).unwrap_err().to_string().contains(".fmt file"));
    let legend = "  FORMAT OF THE SUBSETTED FILE\n\n    ITEMS      FORMAT\n\n 1 Year      I4\n 2 Day      I4\n 3 Hour      I3\n \
        4 Minute      I3\n 5 Timeshift      I7\n 6 BX, nT (GSE, GSM)      F8.2\n 7 BY, nT (GSM)      F8.2\n \
        8 BZ, nT (GSM)      F8.2\n 9 Proton Density, n/cc      F7.2\n";
    fs::write(path.with_extension("fmt"), legend).unwrap();
    assert_eq!(read_imf(&path).unwrap(), [sample(None, None)]);
}

#[test]
fn the_usual_subsets_are_told_by_their_values() {
    assert_reads("2018 101 18 0 1.50 -2.00 3.25", sample(None, None));
    assert_reads("2018 101 18 0 4.30 1.50 -2.00 3.25", sample(None, None));
    assert_reads("2018 101 18 0 4.30 1.50 -2.00 3.25 420.0", sample(Some(-420.0), None));
    assert_reads("2018 101 18 1.5 -2.0 3.25 -420.", sample(Some(-420.0), None));
    // As RST's columns this would be the fifth of January.
    let january = parse(
        "2018 1 5 0 9999.99 9999.99 9999.99 9999.99 99999.9\n2018 1 5 1 5.00 1.00 3.00 -2.00 400.0",
        "",
    )
    .unwrap();
    assert_eq!(
        (january[1].time.to_string(), january[1].field_nt),
        ("2018-01-01 05:01:00".into(), [1.0, 3.0, -2.0])
    );
    for unclear in ["2018 101 18 0 4.30 -2.00 3.25", "2018 101 18 0 -1.00 3.60 -2.00 3.25"] {
        assert!(message(unclear).contains(".fmt file"), "{unclear}");
    }
}

#[test]
fn a_bad_row_is_named() {
    let second = |row: &str| message(&format!("2018 4 11 18 0 0 1 2 3\n\n{row}"));
    assert_eq!(second("2018 4 11 18 1 0 1 x 3"), "line 3: expected a number, found `x`");
    for (row, expected) in [
        ("2018 4 11 18", "found 4"),
        ("11/04/2018 18:01:00 1 2 3", "a date such as 2018-04-11"),
        ("2018 2 30 18 1 0 1 2 3", "is not a date"),
        ("2018.5 4 11 18 1 0 1 2 3", "expected a year"),
        ("2018-04-11T17:00:00-05:00 1 2 3", "found the offset -05:00"),
        ("2018-04-11 19:00:00 +0200 1 2 3", "found the offset +0200"),
        ("time Bz By Bx\n2018 4 11 18 1 0 1 2 3", "another order"),
        ("2018 4 11 18 1 -1.5 2 3 -400", "expected a second"),
        ("2018 4 11 18 1 0 1 2 3 4 5 6", "found 12 columns"),
    ] {
        assert!(second(row).contains(expected), "{row}: {}", second(row));
    }
    assert!(
        message("2018 101 18 0 1.0 2.0 3.0\n2018 366 18 0 1.0 2.0 3.0")
            .contains("line 2: expected a day of the year")
    );
}

#[test]
fn an_empty_cell_shifts_no_column() {
    let [sample] = parse("2018,4,11,17,0,0,,2,3,-400", "").unwrap()[..] else { panic!("one row") };
    assert!(
        sample.field_nt[0].is_nan() && sample.field_nt[1..] == [2.0, 3.0] && sample.vx_km_s == Some(-400.0)
    );
    let [whole, gapped] = ["2018-04-11 17:00\t1\t2\t3\t-400\n", "2018-04-11 17:01\t\t2\t3\t-400\n"];
    assert!(
        message(&[whole, gapped].concat()).contains("empty")
            && message(&[gapped, whole].concat()).contains("empty")
    );
}

#[test]
fn boundaries_and_delays_come_back_in_time_order() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "actual,median,time\r\n58,-1,2018-04-11 19:00\r\n61.5,61.5,2018-04-11 18:00\r\n")
        .unwrap();
    let latitudes: Vec<_> =
        read_boundaries(&file).unwrap().iter().map(|row| (row.boundary_deg, row.unsmoothed_deg)).collect();
    assert_eq!(latitudes, [(Some(61.5), Some(61.5)), (None, Some(58.0))]);
    fs::write(&file, "# delays\n2018.0 4 11 18 0 0 1 15 Wind\n").unwrap();
    assert_eq!(read_delays(&file).unwrap(), [DelaySample { time: sample(None, None).time, delay_s: 4500.0 }]);
    assert!(read_boundaries(&file).unwrap_err().to_string().contains("line 2: expected a latitude"));
    fs::write(&file, "2018".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert!(read_delays(&file).unwrap_err().to_string().contains("UTF-16"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn no_jumble_of_cells_panics(
        cells in prop::collection::vec(
            prop::sample::select(vec![
                "2018 ", "2018,", "101 ", "4 ", "4,", "1.5 ", "420.0 ", "2018-04-11", "18:00", "-05:00", " ", ",", ";", "\t", "\"",
                "\n", "\n1 BY, nT\n2 BZ, nT\n", "by ", "bz ", "bx,", "by,bz", "year ", "é", "nan ",
            ]),
            0..24,
        )
    ) {
        let text = cells.concat();
        prop_assert!(parse(&text, "").map_or(true, |samples| samples.len() <= text.lines().count()));
    }
}
