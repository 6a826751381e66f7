//! Mistakes and bad files.

use superdarn::io::{Reader, Writer};
use superdarn::records::Rawacf;

use crate::Desk;

#[test]
fn wrong_usage_is_status_2_and_names_the_mistake() {
    let desk = Desk::new(1);
    for (line, expected) in [
        ("rst make_grid -old_aacgm sas.fitacf", "the flag -old_aacgm is not built"),
        ("rst make_grid -tl sixty sas.fitacf", "-tl sixty"),
        ("rst make_grid -tl", "expected SECONDS after -tl"),
        ("rst make_grid -i 0 sas.fitacf", "expected 1 to 86400 seconds"),
        ("rst map_addimf -d -00:30", "expected HH:MM"),
        ("rst make_fit sas.rawacf", "name one algorithm"),
        ("rst make_fit -fitacf3 sas.rawacf sas.rawacf", "expected one file, found 2"),
        ("rst map_plot -png", "the tool map_plot is not built"),
        ("fit sas.rawacf -o ./sas.rawacf", "is an input"),
        ("fit sas.rawacf -o out --device gpu", "expected auto, cpu, cuda or cuda:N"),
    ] {
        let message = desk.says(2, line);
        assert!(message.contains(expected), "{line}: {message}");
    }
    assert_eq!(desk.file_count(), 1);
}

#[test]
fn a_failure_is_status_1_and_keeps_the_earlier_output() {
    let desk = Desk::new(1);
    let whole = desk.read("sas.rawacf");
    desk.write("cut", &whole[..whole.len() - 100]);
    desk.write("empty", "");
    desk.write("text", "year,month\n2018,4\n");
    desk.write("out", "earlier");
    for (line, expected) in [
        ("fit cut -o out --strict", "cut: record 16"),
        ("fit empty -o out", "empty: the file is empty"),
        ("fit text -o out", "text: this is not a DMAP file"),
        ("map empty empty --bz 1 -o out", "no input has a grid"),
        ("run sas.rawacf --model ts18 -o folder", "ts18 was not found"),
        ("fit absent -o out", "absent: No such file"),
        ("grid sas.rawacf -o out", "expected fitacf records, found rawacf"),
        ("fit sas.rawacf -o out --tables .", "expected a tables folder"),
    ] {
        let message = desk.says(1, line);
        assert!(message.contains(expected), "{line}: {message}");
    }
    assert_eq!((desk.read("out"), desk.file_count()), (b"earlier".into(), 5));
}

#[test]
fn too_little_for_a_grid_is_a_warning_in_a_run_and_a_failure_by_itself() {
    let desk = Desk::new(2);
    assert!(desk.says(0, "run sas.rawacf -o out").contains("20180411 sas: no grid was made"));
    assert!(desk.says(1, "grid out/fitacf/sas.fitacf -o sas.grid").contains("no grid was made"));
    assert!(!desk.0.path().join("sas.grid").exists());
    assert!(desk.run("rst make_grid -tl 60 out/fitacf/sas.fitacf").is_empty());
}

#[test]
fn a_missing_table_or_radar_comes_with_its_remedy() {
    let desk = Desk::new(1);
    let message = desk.says(1, "map --without-data 120 --from 2018-04-11 --bz 1 --model ts18 -o out");
    assert!(message.contains("run `superdarn tables fetch`") && message.contains("--tables"), "{message}");

    let mut records =
        Vec::from_iter(Reader::<Rawacf>::open(desk.0.path().join("sas.rawacf")).unwrap().flatten());
    for (changed, status) in [(1, 3), (records.len(), 1)] {
        records[..changed].iter_mut().for_each(|record| record.sounding.station = 999);
        Writer::create(desk.0.path().join("new"))
            .unwrap()
            .write_all(records.iter().cloned().map(Ok))
            .unwrap();
        let message = desk.says(status, "fit new -o out");
        assert!(
            message.contains("station 999") && message.contains("`superdarn tables install"),
            "{message}"
        );
    }
}

#[test]
fn completions_and_manual_pages_have_each_commands_own_options() {
    let desk = Desk::new(1);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(desk.text(&format!("completions {shell}")).contains("imf-delay"), "{shell}");
    }
    desk.run("manual man1");
    let page = |name: &str| String::from_utf8(desk.read(&format!("man1/{name}.1"))).unwrap();
    assert!(page("superdarn").contains("superdarn\\-fit(1)"));
    assert!(page("superdarn-fit").contains("despeckle") && page("superdarn-plot-map").contains("time"));
}
