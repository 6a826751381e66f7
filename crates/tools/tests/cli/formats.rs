//! `convert`, `dump` and RST's converters.

use serde_json::{Value, json};

use crate::Desk;

const GRD: &str = "2013 3 16 6 0 0 2013 3 16 6 2 0\n2\n\
                   1 18\nst_id chn nvec freq0 major_rev minor_rev prog_id noise_mean noise_sd gsct \
                   v_min v_max p_min p_max w_min w_max ve_min ve_max\nunits\ntypes\n\
                   5 0 2 10770.7 0 91 503 56.75 nan 1 35. 2000. 3. 50. 10. 1000. 0. 200.\n\
                   2 8\ngmlong gmlat kvect st_id chn grid_index vlos vlos_sd\nunits\ntypes\n\
                   317.032 74.5 -171.57 5 0 14136 490.638 35.3553\n\
                   318.634 73.5 -158.759 5 0 13142 569.091 44.7214\n";

fn dumped(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_slice(&desk.run(&format!("dump --json {arguments}"))).unwrap()
}

#[test]
fn a_legacy_file_is_converted_and_mapped_whatever_its_name() {
    let desk = Desk::new(1);
    desk.write("old", GRD);
    desk.run("convert old -o new");
    assert_eq!(desk.run("rst gridtogrdmap old"), desk.read("new"));
    assert_eq!(desk.run("map old --bz -2 -o -"), desk.run("map new --bz -2 -o -"));
    let expected = json!([{"start.hour": 6, "noise.sd": [null], "vector.mlon": [317.032, 318.634]}]);
    assert_eq!(dumped(&desk, "new --fields start.hour,noise.sd,vector.mlon"), expected);
    assert!(desk.says(1, "rst dattorawacf old").contains("expected rawacf records, found grid"));
    assert!(desk.says(2, "convert old -o old").contains("is an input"));
}

#[test]
fn convert_changes_the_compression_of_dmap_and_nothing_else() {
    let desk = Desk::new(1);
    desk.run("convert sas.rawacf -o sas.zst");
    assert!(desk.run("convert sas.zst -o -") == desk.read("sas.rawacf"));
}

#[test]
fn dump_shows_the_chosen_records_with_their_shapes() {
    let desk = Desk::new(1);
    let text = desk.text("dump sas.rawacf --records 3 --fields bmnum,ptab");
    let words: Vec<_> = text.split_whitespace().collect();
    assert_eq!(words[..6], ["record", "3", "bmnum", "i16", "2", "ptab"], "{text}");
    let records = dumped(&desk, "sas.rawacf --records 15-");
    let len = |value: &Value| value.as_array().unwrap().len();
    assert_eq!((len(&records), len(&records[1]["acfd"]), len(&records[1]["acfd"][0][0])), (2, 60, 2));
    assert_eq!(dumped(&desk, "sas.rawacf --records 17"), json!([]));
    assert!(desk.says(0, "dump sas.rawacf --fields beam").contains("no record has the field `beam`"));
    assert!(desk.says(2, "dump sas.rawacf --records 0").contains("from 1"));
}

#[test]
fn make_snd_keeps_the_chosen_channel() {
    let desk = Desk::new(1);
    desk.run("fit sas.rawacf -o sas.fitacf");
    desk.write("sas.snd", desk.run("rst make_snd sas.fitacf"));
    assert!(desk.text("info sas.snd").contains("kind     snd"));
    assert_eq!(dumped(&desk, "sas.snd --fields v,tfreq"), dumped(&desk, "sas.fitacf --fields v,tfreq"));
    assert!(desk.run("rst make_snd -cn b sas.fitacf").is_empty());
}
