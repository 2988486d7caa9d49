//! Runs the commands of the manual's walk-throughs, and compares what they print. The one in Rust is a doctest.

mod common;

/// Whether the output is as shown, where a line `...` stands for any lines.
fn is_as_shown(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| is_as_shown(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && is_as_shown(rest, &printed[1..]),
    }
}

#[test]
fn the_walkthroughs_print_what_they_show() {
    let (at, mut commands) = (common::folder(&[]), 0);
    let blocks = include_str!("../docs/walkthroughs.md").split("```console").skip(1);
    for step in blocks.flat_map(|block| block.split("```").next().unwrap().split("\n$ ").skip(1)) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(name) = command.strip_prefix("cat ") {
            std::fs::create_dir_all(at.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(at.path().join(name), shown).unwrap();
            continue;
        }
        let words = |(nth, part): (usize, &'static str)| {
            if nth % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
        };
        let args: Vec<&str> = command.split('"').enumerate().flat_map(words).skip(1).collect();
        let printed = common::pakad(at.path(), &args).ok();
        assert!(
            is_as_shown(&Vec::from_iter(shown.lines()), &Vec::from_iter(printed.lines())),
            "$ {command}\n{printed}"
        );
        commands += 1;
    }
    assert_eq!(commands, 6);
}
