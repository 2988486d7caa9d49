//! Lists of Volpiano, with one melody to a line.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::fields::{Field, Fields};
use super::privacy::{self, Privacy};
use crate::Piece;
use crate::notation::{self, Dialect, Hints, ReadError};

fn is_staff(line: &str) -> bool {
    let clef = line.trim_start_matches([' ', '\t', '\u{feff}', '-']).strip_prefix(['1', '2']);
    let rest = clef.map(|rest| rest.trim_start_matches(['i', 'y', 'z', 'w', 'x']));
    rest.is_some_and(|rest| rest.starts_with("--") || rest.starts_with(['–', '—'])) && notation::is_volpiano(line)
}

fn has_double_bar(staff: &str) -> bool {
    staff.contains(['4', '5']) || staff.contains("33")
}

/// Whether a line is only the six syllables of a differentia, which belongs to the chant above it.
fn is_differentia(staff: &str) -> bool {
    let notes = staff.trim_matches(|c: char| !c.is_alphabetic());
    let mut syllables = notes.split("--");
    !notes.contains("---") && syllables.clone().count() == 6 && syllables.next() == syllables.next()
}

fn header(line: &str) -> Option<(Option<Field>, &str)> {
    line.split_once([':', '：']).map(|(key, value)| (Field::named(key), value))
}

/// Where each melody but the first starts, with its headers. A long chant may also be written over several lines, each
/// with a clef: then its double bar comes only at its end, or one title stands over all its stanzas.
pub(super) fn later_melodies(text: &str) -> Vec<usize> {
    if !text.contains("--") && !text.contains('—') {
        return Vec::new();
    }
    let lines: Vec<Range<usize>> = notation::lines(text.as_bytes()).collect();
    let line = |index: usize| text[lines[index].clone()].trim();
    let staves: Vec<_> = (0..lines.len()).filter(|&it| is_staff(line(it)) && !is_differentia(line(it))).collect();
    let [first, .., last] = staves[..] else { return Vec::new() };
    let is_name = |index| matches!(header(line(index)), Some((Some(Field::Id | Field::Title | Field::Incipit), _)));
    let is_field = |index| matches!(header(line(index)), Some((Some(_), _)));
    if (0..first).any(is_name) && !(first..last).any(is_field) {
        return Vec::new();
    }
    let ended = staves[..staves.len() - 1].iter().filter(|&&it| has_double_bar(line(it))).count();
    let is_bare = || (first..last).all(|it| line(it).is_empty() || is_staff(line(it)));
    let is_barred = |staff: usize| line(staff).trim_end_matches('-').ends_with('3');
    let is_list = 2 * ended >= staves.len() - 1
        || !has_double_bar(line(last)) && is_bare() && staves.iter().all(|&it| is_barred(it) == is_barred(last));
    let start = |pair: &[usize]| {
        let between = || pair[0] + 1..pair[1];
        let field = between().find(|&it| is_field(it));
        let after_blank = between().rfind(|&it| line(it).is_empty() && field.is_none_or(|field| it < field));
        let ends = is_list
            || field.is_some()
            || (pair[0]..pair[1]).any(|it| line(it).contains("--") && has_double_bar(line(it)));
        ends.then(|| lines[after_blank.map(|blank| blank + 1).or(field).unwrap_or(pair[1])].start)
    };
    staves.windows(2).filter_map(start).collect()
}

pub(super) fn read<'a>(
    name: &'a str,
    text: &'a str,
    starts: Vec<usize>,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Piece, ReadError>> {
    let melodies = Excerpt::split(text, starts);
    // A line between two melodies could be meant for either, so a mark anywhere holds for all.
    let mut privacy = Privacy::new(hints);
    privacy.text(text);
    // A field that only the top of the file gives is every melody's, unless it is a name.
    let fields_of = |text: &'a str| text.lines().filter_map(header).filter_map(|(field, value)| Some((field?, value)));
    let mut shared: Vec<_> = fields_of(melodies[0].text).take(64).collect();
    shared.retain(|(field, _)| !matches!(field, Field::Id | Field::Title | Field::Incipit) && !field.is_melody());
    for (own, _) in melodies[1..].iter().flat_map(|melody| fields_of(melody.text)) {
        shared.retain(|(field, _)| *field != own);
    }
    melodies.into_iter().map(move |melody| {
        let mut fields = Fields::under(privacy.clone());
        fields.dialect = Some(Dialect::Volpiano);
        let mut headers = Vec::new();
        for span in notation::lines(melody.text.as_bytes()) {
            let line = &melody.text[span.clone()];
            if let Some((Some(field), value)) = header(line).filter(|_| !is_staff(line)) {
                fields.set_header(field, value).map_err(|error| privacy.guard(melody.place(span.start, error)))?;
            }
            if !is_staff(line) && (header(line).is_some() || privacy::is_mark(line)) {
                headers.push(span);
            }
        }
        shared
            .iter()
            .try_for_each(|&(field, value)| fields.set_header(field, value))
            .map_err(|it| privacy.guard(it))?;
        fields.piece(melody.id(name, false), hints, |hints| melody.read(&headers, hints))
    })
}
