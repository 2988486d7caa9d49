use super::*;
use crate::{Mark, Visibility};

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
fn a_slip_in_visibility_is_never_public() {
    for value in ["pubic", "public?", "1"] {
        for (name, bytes) in files("visibility", value) {
            let is_public = |entry: &Entry| matches!(entry, Entry::Piece(piece) if piece.mark.is_none());
            assert!(!entries(name, &bytes).iter().any(is_public), "{}", String::from_utf8_lossy(&bytes));
        }
        refused("a.txt", format!("S R G P\nvisibility: {value}"), "a.txt:2: visibility must be public or private");
        refused("a.csv", format!("notation,visibility\nS P,{value}"), "visibility must be public or private");
    }
}

/// The marks of a piece with this field, in each format that has fields.
fn marks(field: &str) -> Vec<Option<Mark>> {
    let (key, value) = field.split_once('=').unwrap();
    let named = format!("<miscellaneous-field name='{key}'>{value}</miscellaneous-field>");
    let texts = [
        ("a.txt", format!("{key}: {value}\nS R G P")),
        ("a.gabc", format!("{key}: {value};\n%%\n(c4) Ky(d)ri(ef)e(g.) (::)")),
        ("a.csv", format!("notation,{key}\nS R G P,\"{value}\"")),
        ("a.jsonl", format!(r#"{{"notation":"S R G P","{key}":"{value}"}}"#)),
        ("a.jsonl", format!(r#"{{"notation":"S R G P","a":[{{"b":{{"{key}":"{value}"}}}}]}}"#)),
        ("a.csv", format!("notation,extra\nS R G P,\"{{\"\"{key}\"\": \"\"{value}\"\"}}\"")),
        ("a.xml", scores::musicxml(&named, "C4")),
    ];
    let midi = piece("a.mid", scores::midi_saying(&format!("{key}: {value}"), &[&[(0, 96, 60)]]));
    texts.iter().map(|(name, text)| piece(name, text).mark).chain([midi.mark]).collect()
}

#[track_caller]
fn assert_none(wrong: impl Iterator<Item = impl std::fmt::Debug>) {
    let wrong: Vec<_> = wrong.map(|case| format!("{case:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn fields_keep_a_piece_out_in_any_spelling() {
    let fields = "is_public=false|IsPublic=No|ISPUBLIC=0|is-public=f|Public?=N|public=0.0|public=|public=NULL|\
        Make this public? (yes/no)=no|private=true|isPrivate=1|private=x|private=✓|private=|keep_private=Y|\
        not_public=true|privacy=friends|privacy_level=only me|privacy=on|privacyStatus=unlisted|sharing=off|\
        sharing=anyone with the link|shared=false|can_share=no|ok to share=no|do_not_share=yes|donotpublish=1|\
        status=draft|status=Pending review|status=|post_status=trash|publication_status=not published|\
        moderation_status=rejected|state=archived|workflow_state=in_review|access=members|access_level=restricted|\
        audience=followers|published=no|published_at=|publishedAt=None|date_published=0000-00-00 00:00:00|\
        pub_date=|deleted_at=2026-01-02|deletedOn=1767312000|deleted_by=asha|is_deleted=t|\
        _deleted=true|archived_at=Jan 2, 2026|discarded_at=2026-01-02T10:00:00Z|draft=true|hidden=TRUE|unlisted=yes|\
        confidential=Y|members_only=true|is_active=0|approved=false|visible=no|listed=false|consent=no|opt_out=1|\
        exclude_from_corpus=true|hidden_from_pupils=yes|show_in_gallery=false|visible_to=students|embargo_until=2030-01-01|\
        composition.is_public=false|visibility=hidden|visibility=|visibility=not public|tags=bandish, private|\
        Share with others?=No|Who can view=friends|viewable_by=owner|deletion_date=2026-01-02|post_password=x|\
        password_protected=1|open_access=no|publication_date=|privte=true|export=no|allow_export=0|can_export=|\
        do_not_export=1|is_open=false|open=no|allow_ai_training=false|locked=true|is_closed=1|password=hunter2|\
        Password=1234|passcode=********|access_password=public|has_password=true|comment=do not export|\
        labels=WIP|type=private|comment=do not share|licence=For personal use only|निजी=हाँ|सार्वजनिक=नहीं|स्थिति=निजी";
    let is_clear = |mark: &Option<Mark>| mark.as_ref().is_some_and(|mark| !matches!(mark, Mark::Unclear(_)));
    assert_none(fields.split('|').map(|field| (field, marks(field))).filter(|(_, marks)| !marks.iter().all(is_clear)));
}

#[test]
fn other_fields_hold_nothing_back() {
    let fields = "is_public=true|Public?=Yes|public=1.0|private=0|isPrivate=FALSE|hidden=no|draft=false|deleted_at=|\
        deleted_at=NULL|archived_at=0001-01-01T00:00:00Z|status=published|post_status=publish|privacy=Public|\
        sharing=everyone|access=open access|published=1920|published_at=2026-01-02 10:00|published_at=Jan 2, 2026|\
        publisher=Sangeet Press|published_by=Sangeet Press|published_in=Bombay|publication=Kramik Pustak Malika|\
        year_published=|public_id=x7|public_url=|public_domain=no|share_count=0|share_url=|private_notes=slowly|\
        copyright_status=unknown|status_code=200|last_accessed=|access_date=2026-01-02|state=Maharashtra|state=|\
        audience=beginners|show_lyrics=false|hide_author=true|title=Private|title=Private lesson 3|title=Hidden|\
        name=A draft of air|title=Do not share my sorrow|lyrics=secret|tags=morning, friends|comment=not private|\
        comment=learnt in a private lesson|source=https://private.example.org/drafts/1?access=a|सार्वजनिक=हाँ|\
        comment=no copy of it survives|office-part=Introitus|display_name=Asha|release_date=|export=yes|\
        export=2026-01-02|export_date=|exported=false|exported_at=2026-01-02|export_format=0|is_open=true|open=|\
        open_strings=0|locked=false|password=|password=NULL|has_password=0|user_password=x|scheduled_for=|\
        published_at=2 days ago|concert_date=2030-01-01|release_date=2020-01-01";
    assert_none(
        fields.split('|').map(|field| (field, marks(field))).filter(|(_, marks)| marks.iter().any(Option::is_some)),
    );
}

#[test]
fn a_value_that_is_not_understood_is_marked_and_still_read() {
    for field in ["is_public=maybe", "status=2", "status_id=3", "status=final", "privacy=0", "private=ask"] {
        let name = field.split('=').next().unwrap();
        assert_eq!(marks(field), vec![Some(Mark::Unclear(name.into())); 8]);
    }
}

#[test]
fn a_piece_is_not_public_before_its_date() {
    let ahead = "2026-06-17|2026-06-15T12:30:00Z|2026-06-15 09:00:00.5-04:00|2026-06-15T18:00+0530|2027|2026-07|9999-12-31|\
        20260620|17/06/2026|6/17/26 10:00|1/7/2026|July 1, 2026|1-Jul-26|Wed, 01 Jul 2026 10:00:00 GMT|August 2026|\
        Wed Jul 1 10:00:00 2026|10:00 01-07-2026|1781524900|1781524900000|46200|46200.5";
    let past = "2026-06-15|2026-06-15T11:30:00Z|2026-06-15T17:00:00+05:30|2026-06-15 17:29|2026-06-16 01:00|2026|1920|\
        20260601|14/06/2026|1/2/98|June 1, 2026|1781524700|1781524700000|46100|2024-02-29";
    for name in ["published_at", "published", "pub_date", "scheduled_for", "release_date", "visible_from"] {
        let marked = |date: &&str| marks(&format!("{name}={date}")).iter().flatten().count();
        assert_none(ahead.split('|').filter(|date| marked(date) < 8).map(|date| (name, date)));
        assert_none(past.split('|').filter(|date| marked(date) > 0).map(|date| (name, date)));
    }
    let mark = |fields: &str| piece("a.jsonl", format!(r#"{{"notation":"S R G P",{fields}}}"#)).mark;
    assert_eq!(mark(r#""published_at":{"$date":"2027-01-02"}"#), Some(Mark::Scheduled("published_at".into())));
    assert_eq!(mark(r#""published_at":"2027-01-02","draft":true"#), Some(Mark::Field("draft".into())));
}

#[test]
fn remarks_mark_a_piece_and_lyrics_do_not() {
    let mark = |line: &str| piece("a.txt", format!("raga: Durga\n{line}\nS R m P D P")).mark;
    let remarks = "PRIVATE - do not share|Private|*** CONFIDENTIAL ***|# draft|[DRAFT v2]|Raag Durga (private)|\
        Please don't share this with anyone|Not for publication|not to be circulated|Strictly private and confidential|\
        For my students only|Internal use only|Guruji's bandish is private|keep this private|Unpublished|\
        == DRAFT ==|Private composition of my guru|Do not upload to the internet|Do not share my notation with anyone|\
        work in progress|not yet published|Do not copy or distribute|title: Evening [draft]|निजी|कृपया साझा न करें|\
        गोपनीय - केवल शिष्यों के लिए|share mat karo|<!-- private -->|visibility - private|#private #durga|Share: not on Facebook|share:|\
        Share with: Facebook friends|This will not be published, so email me|Do not share by email|ड्राफ़्ट|केवल शिष्यों के लिए";
    assert_none(remarks.split('|').filter(|line| mark(line).is_none()));
    let lines = "Private lesson 3|A draft of air|hidden, hidden is my love|do not share my sorrow|only you|\
        मोरी नहीं माने|Published by Sangeet Press, Hathras|This is not private|my secret garden|Share this: Facebook|Share this:|\
        SHARE: Twitter, WhatsApp|Share this post: Click to share on X (Opens in new window) Email|साझा करें: Facebook|\
        Your email address will not be published. Required fields are marked *|Mail (will not be published)";
    assert_none(lines.split('|').filter(|line| mark(line).is_some()));
    assert_eq!(piece("a.gabc", "%%\n(c4) my(d) secret(f) hidden(g) draft(f) (::)").mark, None);
    assert_eq!(piece("a.gabc", "% do not distribute\n%%\n(c4) a(d) b(f)").mark, Some(Mark::Remark));
}

#[test]
fn marks_are_found_in_what_databases_nest() {
    let mark = |member: &&str| piece("a.jsonl", format!(r#"{{"notation":"S R G P",{member}}}"#)).mark;
    let private = [
        r#""Public":{"type":"checkbox","checkbox":false}"#,
        r#""Status":{"select":{"name":"Draft","color":"red"}}"#,
        r#""deleted_at":{"$date":"2026-01-02"}"#,
        r#""published_at":{"NULL":true}"#,
        r#""sharing":{"enabled":false}"#,
        r#""shared_with":[]"#,
        r#""tags":[{"id":3,"name":"private"}]"#,
        r#""meta":[{"meta_key":"_is_public","meta_value":"0"}]"#,
        r#""pairs":[["is_public",false]]"#,
        r#""extra":"{'is_public': False, 'a': 1}""#,
        r#""extra":"a=1&private=1""#,
    ];
    assert_none(private.iter().filter(|member| mark(member).is_none()));
    let public = [
        r#""Status":{"select":{"name":"Published","color":"red"}}"#,
        r#""deleted_at":{"Time":"0001-01-01T00:00:00Z","Valid":false}"#,
        r#""fields":[{"name":"private","value":false}]"#,
        r#""tags":[]"#,
        r#""export":{"count":0,"zipped":false}"#,
    ];
    assert_none(public.iter().filter(|member| mark(member).is_some()));
}

#[test]
fn names_of_files_and_folders_mark_what_they_hold() {
    let private =
        ["private", "Drafts", "_drafts", "x.private", "yaman_private", "Private notes", "trash", "do-not-share"];
    assert_none(private.iter().filter(|name| !is_private_name(name)));
    let public = ["public-domain", "a-draft-of-air", "privateer", "archive", "hidden-gems", "yaman-1"];
    assert_none(public.iter().filter(|name| is_private_name(name)));
}

#[test]
fn errors_quote_nothing_of_a_private_piece() {
    for (name, text) in [
        ("a.txt", "title: Zed\nprivate: yes\nS R G m Z P D"),
        ("a.txt", "PRIVATE\ntonic: Zed\nS R G m P D"),
        ("a.csv", "id,title,public,notation\nZed,Zed,no,S R G m Z P D"),
        ("a.jsonl", r#"{"title":"Zed","notation":"S R G m Z P D","draft":true}"#),
    ] {
        let error = refused(name, text, name);
        assert!(error.line.is_some() && !error.to_string().contains('Z'), "{error}");
    }
}

#[test]
fn a_remark_under_a_table_cannot_pass_unnoticed() {
    refused("a.csv", "id,notation\na,S R G P\nvisibility: private,\n", "above the header");
    refused("a.csv", "id,notation\na,S R G P\nDo not share\n", "above the header");
    refused("a.jsonl", "{\"notation\":\"S P\"}\n{\"visibility\":\"private\"}", "no field named notation");
}

#[test]
fn a_header_inside_a_rows_notation_counts() {
    let row = r#"{"notation":"visibility: private\nS R G P"}"#;
    assert_eq!(piece("a.jsonl", row).visibility, Visibility::Private);
}
