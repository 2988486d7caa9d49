use super::*;

#[test]
fn a_bad_row_does_not_stop_the_rest() {
    let lines = "{\"notation\":\"S R G P\"}\n\n{\"notation\":\n[1]\n{\"notes\":\"S\"}\n{\"notation\":null}\n\
                 {\"notation\":[\"S\"]}\n{\"ID\":12,\"Mode\":7,\"volpiano\":\"1---g---4\"}";
    let found = summary("a.jsonl", lines);
    let wanted = [
        "a.jsonl:1 = S R G P",
        "a.jsonl:3:12: bad JSON",
        "a.jsonl:4:1: bad JSON",
        "a.jsonl:5: this object has no field named notation",
        "skipped: no melody",
        "a.jsonl:7: notation must be a string",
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
    refused("a.csv", "id,notes\na,S R\n", "no header row");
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
