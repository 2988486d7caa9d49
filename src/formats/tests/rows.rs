use super::*;

#[test]
fn a_bad_row_does_not_stop_the_rest() {
    let lines = "{\"notation\":\"S R G P\"}\n\n{\"notation\":\n[1]\n{\"tune\":\"S\"}\n{\"notation\":null}\n\
                 {\"notation\":[[1]]}\n{\"ID\":12,\"Mode\":7,\"volpiano\":\"1---g---4\"}";
    let found = summary("a.jsonl", lines);
    let wanted = [
        "a.jsonl:1 = S R G P",
        "a.jsonl:3:12: bad JSON",
        "a.jsonl:4:1: bad JSON",
        "a.jsonl:5: row 5: this object has no field named notation",
        "skipped: no melody",
        "a.jsonl:7: row 7: notation must be a string",
        "12 = G4",
    ];
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| a.starts_with(b)), "{found:#?}");
    assert_eq!(piece("a.jsonl", lines).label.as_deref(), Some("7"));
}

#[test]
fn json_arrays_give_each_object_its_own_id() {
    let object = "{\"notation\":\"S R\"}";
    assert_eq!(summary("a.json", format!("[\n  {object},\n  {object}\n]")), ["a.json:2 = S R", "a.json:3 = S R"]);
    assert_eq!(summary("a.json", format!("[{object},{object}]")), ["a.json:1:2 = S R", "a.json:1:21 = S R"]);
    assert_eq!(summary("a.json", "{\n\"notation\": \"S R\"\n}"), ["a.json:1 = S R"]);
    refused("a.json", format!("[{object},"), "bad JSON");
}

#[test]
fn a_bad_note_is_placed_in_the_file() {
    for (name, text) in [
        ("a.jsonl", "\n{\"title\":\"notation\",\"notation\":\"S R G m\\nP D S\\u2019 N Z D P\"}"),
        ("a.json", "[{\n\"title\": \"ā\",\n\"notation\": \"S R G m Z P D\"}]"),
        ("a.csv", "Songs\n\nid,title,notation\n\n\n1,\"ā \"\"b\"\"\",S R G m Z P D"),
        ("a.csv", "title;notation\n\"a\nb\";\"S R G m\nP D N Z D P\"\n"),
        ("a.csv", "title,notation\na, \"S R G m Z P D\"\n"),
    ] {
        let error = refused(name, text, "Z");
        let line = text.lines().nth(error.line.unwrap() - 1).unwrap();
        assert_eq!(line.chars().nth(error.column.unwrap() - 1), Some('Z'), "{text}: {error}");
    }
}

#[test]
fn tables_are_read_as_they_are_saved() {
    for text in [
        "id,notation\na,\"N, S R P\"\n",
        "ID ; Notation \n\n;\na;N, S R P\n;\n",
        "\"id\"\t\"notation\"\na\tN, S R P",
        "Notation\n\nid|notation\na|N, S R P\nid|notation\n",
        "sep=;\nid;notation;\na;N, S R P;\n",
    ] {
        let pieces: Vec<_> =
            summary("a.csv", text).into_iter().filter(|line| !line.contains("above the header")).collect();
        assert_eq!(pieces, ["a = N, S R P"], "{text}");
    }
    assert_eq!(summary("a.csv", "notation\nN, S R P\n"), ["a.csv:2 = N, S R P"]);
    assert_eq!(summary("stdin", "Raag Durga, notation\nS R m P\nD P"), ["stdin = S R m P D P"]);
}

#[test]
fn rows_that_would_be_misread_are_refused() {
    refused("a.csv", "id,notation\na,P S N,\n", "put quotes around");
    refused("a.csv", "id,notation,visibility\na,S R P\n", "has 3 cells and this row has 2");
    assert_eq!(refused("a.csv", "notation,title\n\nS P,\"a\nS R,b\n", "never closed").line, Some(3));
    refused("a.csv", "id,notes\na,slowly\n", "no header row");
    refused("a.csv", "notation,volpiano\nS R,1---g", "both notation and volpiano");
}

#[test]
fn a_cantus_export_counts_its_skips() {
    let text =
        "id,incipit,mode,source_id,volpiano,notes\na,Ave,8,s,,\nb,Ave,*,s,1---3,\nc,Ecce,7?,s,1---g--h---4,S R G\n";
    assert_eq!(summary("a.csv", text), ["skipped: no melody", "skipped: Volpiano without notes", "c = G4 A4"]);
    let piece = piece("a.csv", text);
    assert_eq!((piece.title.as_deref(), piece.label, piece.source), (Some("Ecce"), None, None));
}

#[test]
fn rows_are_streamed_until_the_caller_stops() {
    struct Endless(&'static [u8], usize);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let count = (&self.0[self.1 % self.0.len()..]).read(buffer)?;
            self.1 += count;
            Ok(count)
        }
    }
    let tables: [(_, &[u8], &[u8]); 2] =
        [("a.csv", b"id,volpiano\n", b"chant_000000000000001,\n"), ("a.jsonl", b"", b"{\"notation\":\"\"}        \n")];
    for (name, header, row) in tables {
        let mut left = 2 * MAX_PIECE_BYTES / row.len();
        let flow = read(name, header.chain(Endless(row, 0)), &Hints::default(), |entry| {
            assert!(matches!(entry, Entry::Skipped(Skip::NoMelody)));
            left -= 1;
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(flow.is_break() && left == 0);
    }
}

#[test]
fn any_written_table_reads_back() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for round in 0..300 {
        let mut table = csv::WriterBuilder::new().delimiter(b",;\t|"[round % 4]).from_writer(Vec::new());
        table.write_record(["title", "notation"]).unwrap();
        let mut wanted = Vec::new();
        for _ in 0..5 {
            let mut pick =
                |from: &[&'static str]| (0..6).map(|_| from[random.random_range(0..from.len())]).collect::<Vec<_>>();
            let title = format!("a{}z", pick(&[",", ";", "\t", "|", "\"", "\n", "ā", " "]).concat());
            let notes = format!("S P {}", pick(&["N,", "R", "g", "m", "S'"]).join(" ")) + " N,";
            table.write_record([&title, &notes]).unwrap();
            wanted.push(Some((title, notes)));
        }
        let found = entries("a.csv", table.into_inner().unwrap()).into_iter().map(|entry| match entry {
            Entry::Piece(piece) => Some((piece.title.clone()?, piece.melody().names())),
            _ => None,
        });
        assert_eq!(found.collect::<Vec<_>>(), wanted);
    }
}

fn pieces_with(name: &str, text: &str, hints: &Hints) -> Vec<Piece> {
    let piece = |entry| match entry {
        Entry::Piece(piece) => piece,
        other => panic!("{text}: {other:?}"),
    };
    entries_with(name, text, hints).into_iter().map(piece).collect()
}

#[test]
fn columns_go_by_their_usual_names() {
    let melodies = ["melody", "Sargam", "swaras", "swar", "Notation (sargam)", "sargam_notes", "Notes", "स्वरलिपि"];
    let labels = ["raag", "Rag", "ragam", "Raga Name", "raagName", "राग", "Rāga", "raga"];
    for (melody, label) in melodies.into_iter().zip(labels) {
        let table = format!("{label},melody_id,{melody}\nDurga,7,S R m P D\n");
        let object = format!(r#"{{"{label}":"Durga","{melody}":"S R m P D"}}"#);
        for (name, text) in [("a.csv", &table), ("stdin", &table), ("a.json", &object)] {
            let piece = piece(name, text);
            assert_eq!((&*piece.melody().names(), piece.label.as_deref()), ("S R m P D", Some("Durga")), "{text}");
        }
    }
    assert_eq!(summary("a.csv", "id,notes,sargam\na,G G,S R\n"), ["a = S R"]);
    assert_eq!(summary("a.csv", "id,gabc,sargam\na,,S R\nb,(c4) a(d),\n"), ["a = S R", "b = D4"]);
    assert_eq!(piece("a.csv", "raga_name,raga,sargam\nRaag Durga,Durga,S R").label.as_deref(), Some("Durga"));
    assert_eq!(summary("a.txt", "Sargam\nS R m P\nD P"), ["a.txt = S R m P D P"]);
    refused("a.csv", "sargam,swaras\nS R,Sa Re Ga", "--column");
    refused("a.tsv", "raga\tvadi\tnotes\nDurga\tm\tS R m P D", "no header row");
}

#[test]
fn a_column_may_be_named() {
    let hints = Hints { column: Some("My tune".into()), ..Hints::default() };
    for (name, text) in [
        ("a.csv", "notation,my_tune\nBhatkhande,S R m P"),
        ("stdin", "My tune\nS R m P"),
        ("a.json", r#"{"rows":[{"notation":"Bhatkhande","myTune":"S R m P"}]}"#),
    ] {
        assert_eq!(pieces_with(name, text, &hints)[0].melody().names(), "S R m P");
    }
    assert!(format!("{:?}", entries_with("a.csv", "notation\nS R", &hints)).contains("column named My tune"));
}

#[test]
fn json_rows_are_found_inside_any_wrapper() {
    let (a, b) = (r#"{"id":"a","sargam":"S R"}"#, r#"{"id":"b","sargam":"S G"}"#);
    for text in [
        format!(r#"{{"status":"ok","id":9,"notes":"weekly","mode":"full","rows":[{a},{b}]}}"#),
        format!("{{\"data\": {{\"songs\": [\n{a},\n{b}\n]}}}}"),
        format!(r#"{{"data":{{"edges":[{{"node":{a}}},{{"node":{b}}}]}}}}"#),
        format!(r#"{{"x":{a},"y":{b},"user":{{"notes":"hello"}}}}"#),
        format!("{{\"page\":1,\"items\":[{a}]}}\n{{\"page\":2,\"items\":[{b}]}}"),
        r#"[{"id":"a","fields":{"sargam":["S","R"]}},{"id":"b","melody":{"notation":"S G"}}]"#.to_owned(),
    ] {
        assert_eq!(summary("a.json", &text), ["a = S R", "b = S G"], "{text}");
        assert!(pieces_with("a.json", &text, &on_c()).iter().all(|piece| piece.mark.is_none()), "{text}");
    }
    let text = r#"{"name":"All","licence":"CC0","raga":"Kafi","rows":[{"sargam":"S g"},{"raag":{"name":"Desh"},"sargam":"S R"}]}"#;
    let pieces = pieces_with("a.json", text, &on_c());
    let facts: Vec<_> = pieces.iter().map(|it| (&*it.id, it.row, it.label.as_deref(), it.title.is_some())).collect();
    assert_eq!(facts, [("a.json:1:53", Some(1), Some("Kafi"), false), ("a.json:1:70", Some(2), Some("Desh"), false)]);
    assert_eq!(pieces[1].licence.as_deref(), Some("CC0"));
}

#[test]
fn a_wrapper_may_make_its_rows_private() {
    let row = r#"{"sargam":"S R"}"#;
    for (text, private) in [
        (format!(r#"{{"rows":[{row},{row}],"meta":{{"public":false}}}}"#), [true, true]),
        (format!(r#"{{"published":[{row}],"drafts":[{row}]}}"#), [false, true]),
        (
            format!(r#"[{{"deleted_at":"2026-01-02","fields":{row}}},{{"deleted_at":null,"fields":{row}}}]"#),
            [true, false],
        ),
    ] {
        let found: Vec<_> = pieces_with("a.json", &text, &on_c()).iter().map(|piece| piece.mark.is_some()).collect();
        assert_eq!(found, private, "{text}");
    }
    assert!(piece("a.csv", "Status,Draft,\nid,raga,notation\na,Desh,S R").mark.is_some());
    assert!(piece("a.csv", "Status,Published,\nid,raga,notation\na,Desh,S R").mark.is_none());
}

#[test]
fn every_cantus_layout_has_its_terms() {
    let melody = "1---d--f---g--fe---d---4";
    for (name, text) in [
        ("a.csv", format!("id,cantus_id,siglum,genre_id,full_text,volpiano,notes\n1,1,X,A,Ave Maria * nos,{melody},")),
        ("a.csv", format!("chantlink,cantus_id,siglum,genre,full_text,melody,db\nx,1,X,A,Ave Maria nos,{melody},CD")),
        (
            "a.csv",
            format!("shelfmark,cantus_id,genre,incipit,fulltext_ms,volpiano\nX,1,A,Ave,Ave Maria nos | Ps,{melody}"),
        ),
        (
            "a.json",
            format!(r#"[{{"siglum":"X","cantus_id":"1","genre":"A","incipit":"Ave Maria nos","melody":"{melody}"}}]"#),
        ),
    ] {
        let piece = &pieces_with(name, &text, &Hints { keep_columns: true, ..Hints::default() })[0];
        assert_eq!((piece.licence.as_deref(), piece.genre.as_deref()), (Some("CC-BY-NC-SA-4.0"), Some("A")), "{text}");
        assert!(piece.mark.is_none() && piece.source.as_ref().is_some_and(|source| source.contains("Cantus")));
        assert_eq!(piece.reading.lyrics.sung_to(2..5), Some("Maria"), "{text}");
        assert!(piece.columns.contains(&("cantus_id".into(), "1".into())));
        assert!(pieces_with(name, &text, &on_c())[0].columns.is_empty());
    }
}

#[test]
fn other_fields_are_kept_as_they_were_written() {
    let text = r#"{"id":1,"mode":8,"ending":"G*","n":null,"tags":["a",2],"notation":"(c4) a(g)"}"#;
    let piece = &pieces_with("a.jsonl", text, &Hints { keep_columns: true, ..Hints::default() })[0];
    let columns: Vec<_> = piece.columns.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(columns, ["mode=8", "ending=G*", "n=", r#"tags=["a",2]"#]);
    assert_eq!(piece.ending.as_deref(), Some("G*"));
}

#[test]
fn rows_are_named_as_a_spreadsheet_shows_them() {
    let text = "Songs\nid,title,public,notation\n1,a,yes,\"S R\nG P\"\n\n7,Evening,yes,S R G m Z P D\n";
    refused("a.csv", text, "a.csv:6:23: row 5 (id 7, \"Evening\"): ");
    refused("a.csv", text.replace("Evening,yes", "Evening,no"), "a.csv:6:22: row 5: ");
    let piece = piece("a.csv", "id,volpiano\n\nb,1---g--h---g---4---k--k--j--k--h--g---3");
    let notice = piece.reading.notices[0].to_string();
    assert!(piece.row == Some(3) && notice.starts_with("3:22: row 3 (id b): "), "{notice}");
}

#[test]
fn an_open_quote_never_swallows_a_row_in_silence() {
    for rows in [
        "1,a,\"S R G P\n2,b,\"S R m P\"",
        "1,\"a,S R G P\n2,\"b\",S R m P",
        "1,\"a,S R G P\n2,b\",S R m P",
        "1,a,\"S R G P\n2,b,S R m P\"",
        "1,\"a,S R G P\n2,b,S R m P\n3,\"c, d\",S R",
    ] {
        let found = summary("a.csv", format!("id,title,notation\n{rows}\n9,z,S G\n"));
        assert!(found[0].starts_with("a.csv:2: row 2 (id 1): a quote") && found[1] == "9 = S G", "{found:?}");
    }
    assert_eq!(summary("a.csv", "id,title,notation\n1,a,\"S R\nN,D,P S\"\n"), ["1 = S R N, D, P S"]);
}

#[test]
fn a_cell_may_hold_a_whole_page() {
    let piece = |text| piece("a.csv", text);
    let page = piece("id,notation\n1,\"title: Evening\nraga: Yaman\nvadi: G\ndialect: sargam\nN, R G M\"");
    assert_eq!((&*page.id, page.title.as_deref(), page.label.as_deref()), ("1", Some("Evening"), Some("Yaman")));
    assert_eq!(page.melody().names(), "N, R G M");
    let score = piece("id,gabc\n1,\"name: Kyrie;\nmode: 1;\n%%\n(c4) Ky(d)ri(f) (::)\"");
    assert_eq!((&*score.melody().names(), score.label.as_deref()), ("D4 F4", Some("1")));
}
