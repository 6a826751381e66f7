//! Damaged input, `--strict` and `check`.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, expect};

/// Writes the file with some zeros in place of its first record's header, and without its last byte.
fn damage(desk: &Desk, from: &str, to: &str) {
    let mut bytes = desk.read(from);
    bytes[..8].fill(0);
    bytes.pop();
    desk.write(to, bytes);
}

#[test]
fn every_command_reports_damage_with_status_3_and_stops_at_it_if_strict() {
    let desk = Desk::new(10);
    for line in
        ["fit sas.rawacf -o sas.fitacf", "grid sas.fitacf -o sas.grid", "map sas.grid --bz 1 -o sas.map"]
    {
        desk.run(line);
    }
    for (kind, lines) in [
        (
            "rawacf",
            &["fit bad -o out", "convert bad -o out", "rst make_fit -fitacf3 bad", "rst dattorawacf bad"][..],
        ),
        ("fitacf", &["grid bad -o out", "rst make_grid bad", "rst make_snd bad", "info bad"]),
        ("grid", &["map bad --bz 1 -o out", "rst combine_grid bad bad", "rst map_grd bad", "dump bad"]),
        (
            "map",
            &["rst map_addhmb bad", "rst map_addimf -bz 1 bad", "rst map_addmodel bad", "rst map_fit bad"],
        ),
    ] {
        damage(&desk, &format!("sas.{kind}"), "bad");
        for line in lines {
            let message = desk.says(3, line);
            assert!(
                message.contains("bad: byte 0: the next") && message.contains("ends at byte"),
                "{line}: {message}"
            );
            desk.write("out", "earlier");
            let message = desk.says(1, &format!("{line} --strict"));
            assert!(
                message.contains("bad: byte 0") && !message.contains("ends at byte"),
                "{line}: {message}"
            );
            assert_eq!(desk.read("out"), b"earlier");
        }
    }
}

#[test]
fn a_fault_in_many_records_is_one_line_and_the_rest_are_fitted() {
    let desk = Desk::new(1);
    let mut bytes = desk.read("sas.rawacf");
    let (size, year) = (bytes.len() / 16, bytes.windows(8).position(|it| it == b"time.yr\0").unwrap() + 9);
    for record in [0, 5, 6] {
        bytes[record * size + year..][..2].copy_from_slice(&1970_i16.to_le_bytes());
    }
    desk.write("bad", bytes);
    let message = desk.says(3, "fit bad -o out");
    assert!(message.starts_with("superdarn: skipped: bad: record 1 at byte 0: 1970-04-11"), "{message}");
    assert!(message.ends_with("(and 2 more like it)\n") && message.lines().count() == 1, "{message}");
    assert!(desk.text("info out").contains("records  13"));
}

#[test]
fn a_cut_off_compressed_file_gives_its_whole_records() {
    let desk = Desk::new(4);
    for name in ["cut.gz", "cut.zst"] {
        desk.run(&format!("convert sas.rawacf -o {name}"));
        let bytes = desk.read(name);
        desk.write(name, &bytes[..bytes.len() - 1000]);
        assert!(desk.says(3, &format!("fit {name} -o out")).contains("the file is cut off"));
    }
}

#[test]
fn check_reports_each_file_of_a_folder_as_text_or_json() {
    let desk = Desk::new(1);
    assert!(desk.text("check .").ends_with("1 ok, 0 damaged, 0 unusable\n"));
    fs::create_dir(desk.0.path().join("old")).unwrap();
    damage(&desk, "sas.rawacf", "old/no-extension");
    desk.write("old/empty.fitacf.bz2", "");
    desk.write("old/radar.dat", "notes");

    let text = String::from_utf8(expect(3, &mut desk.command("check . --quiet")).stdout).unwrap();
    assert!(
        text.contains("no-extension: damaged: 14 good rawacf record(s)") && !text.contains("sas"),
        "{text}"
    );
    let report: Value =
        serde_json::from_slice(&expect(3, &mut desk.command("check . --json")).stdout).unwrap();
    assert_eq!(report["totals"], json!({"ok": 1, "damaged": 1, "unusable": 1, "other": 1}));
    assert_eq!(report["files"][0]["damage"][0]["cause"], "the file is empty");
    assert_eq!(report["files"][1]["damage"][0]["byte"], 0);
    assert!(desk.says(1, "check . --strict").contains("the file is empty"));
    assert!(desk.says(1, "check absent").contains("absent: No such file"));
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_is_read_and_a_full_disk_is_a_failure() {
    use std::os::unix::ffi::OsStrExt;

    let (desk, name) = (Desk::new(1), std::ffi::OsStr::from_bytes(b"caf\xe9 \n*.rawacf"));
    fs::write(desk.0.path().join(name), &desk.read("sas.rawacf")[9..]).unwrap();
    for line in ["fit -o out", "info", "check --json"] {
        expect(3, desk.command(line).arg(name));
    }
    for line in ["fit sas.rawacf -o -", "convert sas.rawacf -o -", "dump sas.rawacf --fields stid", "check ."]
    {
        let output = expect(1, desk.command(line).stdout(fs::File::create("/dev/full").unwrap()));
        assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"), "{line}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new(1);
    for line in ["dump sas.rawacf", "dump --json sas.rawacf", "convert sas.rawacf -o -", "check ."] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert!(expect(0, desk.command(line).stdout(writer)).stderr.is_empty(), "{line}");
    }
}
