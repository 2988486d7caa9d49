use super::*;
use crate::Visibility;

/// Every way to give a piece this key and value.
fn files(key: &str, value: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (tag, gabc) = (key.trim(), "%%\n(c4) Ky(d)ri(ef)e(g.) (::)\n");
    let texts = [
        ("a.txt", format!("{key}:{value}\nS R G P")),
        ("a.txt", format!("visibility: public\nS R G P\n\n{key}:{value}")),
        ("a.txt", format!("\u{feff}{key}:{value}\nvisibility: public\nS R G P")),
        ("a.txt", format!("title: Evening; {key} ={value}\nS R G P")),
        ("a.txt", format!("# **{tag}:** {value}\nS R G P")),
        ("a.txt", format!("{key}：{value}\n1---d--f---4")),
        ("a.gabc", format!("name: a; {key}:{value};\n{gabc}")),
        ("a.gabc", format!("{gabc}% {key}:{value};")),
        ("a.jsonl", format!(r#"{{"notation":"S R G P","{key}":"{value}"}}"#)),
        ("a.jsonl", format!(r#"{{"{key}":"{value}","{key}":"public","notation":"S R G P"}}"#)),
        ("a.jsonl", format!(r#"{{"meta":[{{"{key}":"{value}"}}],"notation":"S R G P"}}"#)),
        ("a.csv", format!("notation,{key}\nS R G P,{value}")),
        ("a.csv", format!("{key},notation,visibility\n{value},S R G P,public")),
        ("a.csv", format!("{key}:{value},\nid,notation\na,S R G P")),
        ("a.xml", sangeet(&format!("<{tag}>{value}</{tag}>"), CELLS)),
        ("a.xml", sangeet(&format!("<A {tag}='{value}'/>"), CELLS)),
        ("a.xml", sangeet("", CELLS) + &format!("<!-- {key}:{value} -->")),
        ("a.xml", scores::musicxml(&format!("<miscellaneous-field name='{key}'>{value}</miscellaneous-field>"), "C4")),
        ("a.xml", scores::musicxml(&format!("<rights>{key}:{value}</rights>"), "C4")),
    ];
    let midi = ("a.mid", scores::midi_saying(&format!("{key}:{value}"), &[&[(0, 96, 60)]]));
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain([midi]).collect()
}

#[test]
fn private_holds_however_it_is_written() {
    for key in ["visibility", "VISIBILITY", " Visibility "] {
        for (value, wanted) in
            [("private", Visibility::Private), ("  PriVate ", Visibility::Private), (" Public", Visibility::Public)]
        {
            for (name, bytes) in files(key, value) {
                assert_eq!(piece(name, &bytes).visibility, wanted, "{}", String::from_utf8_lossy(&bytes));
            }
        }
    }
}

#[test]
fn a_key_that_is_meant_as_visibility_counts() {
    for key in ["visiblity", "Visability", "ｖｉｓｉｂｉｌｉｔｙ", "piece_visibility", "Visibility (public/private)"]
    {
        let files = [
            ("a.txt", format!("{key}: private\nS P")),
            ("a.csv", format!("notation,{key}\nS P,private")),
            ("a.jsonl", format!(r#"{{"notation":"S P","{key}":"private"}}"#)),
        ];
        files.iter().for_each(|(name, text)| assert_eq!(piece(name, text).visibility, Visibility::Private, "{text}"));
    }
}

#[test]
fn any_other_value_is_an_error() {
    for value in ["privat", "hidden", "not public", "public?", "0"] {
        for (name, bytes) in files("visibility", value) {
            refused(name, bytes, "visibility must be public or private");
        }
    }
    refused("a.txt", "visibility:\n  private\nS R G P", "visibility must be");
    refused("a.jsonl", r#"{"visibility":false,"notation":"S P"}"#, "visibility must be");
}

#[test]
fn a_remark_under_a_table_cannot_pass_unnoticed() {
    refused("a.csv", "id,notation\na,S R G P\nvisibility: private,\n", "above the header");
    refused("a.jsonl", "{\"notation\":\"S P\"}\n{\"visibility\":\"private\"}", "no field named notation");
}

#[test]
fn a_header_inside_a_rows_notation_counts() {
    let row = r#"{"notation":"visibility: private\nS R G P"}"#;
    assert_eq!(piece("a.jsonl", row).visibility, Visibility::Private);
}
