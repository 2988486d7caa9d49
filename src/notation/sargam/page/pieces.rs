//! Finds where each piece of a text starts, and the raga that its title names.

use std::ops::Range;

use super::narrow;
use super::outline::{self, Row};
use super::seams::{self, Seam};
use super::title::{self, Name};
use crate::notation::error::lines;
use crate::notation::plain::{Plain, is_letter};
use crate::notation::sargam::words::Class;
use crate::notation::{Hints, Role};

/// One piece of a text. Ranges are bytes of the text, and cover whole lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub span: Range<usize>,
    /// Its first line's number.
    pub line: usize,
    /// What is surely about this piece and no other: from the paragraph of its title to that of its last notes.
    pub own: Range<usize>,
    /// The raga that its title names, or failing that the title of the pieces that it is among.
    pub raga: Option<String>,
    /// The first line of each stretch after it that describes some other raga, and has no composition.
    pub asides: Vec<usize>,
    /// The lines at which another piece may start, though the page does not make that sure.
    pub seams: Vec<usize>,
}

/// What a stretch of rows has had so far.
#[derive(Default)]
struct Stretch {
    /// Its rows, the row of its title, and its last row of notes.
    rows: Range<usize>,
    title: usize,
    last: Option<usize>,
    has_melody: bool,
    /// The row that names its raga.
    named: Option<usize>,
    /// Whether that name heads more than this piece.
    hands_down: bool,
    is_titled: bool,
    has_scale: bool,
    has_opening: bool,
    has_later_section: bool,
    /// Whether its first notes share their line with its title.
    is_inline: bool,
}

/// The raga that a title names.
pub(crate) fn raga_named(title: &str) -> Option<String> {
    let plain = Plain::new(title);
    title::name(&plain.bytes, 0..plain.bytes.len()).map(|name| spelled(&plain, &name))
}

fn spelled(plain: &Plain, name: &Name) -> String {
    let span = plain.origin(narrow(&name.span));
    plain.text[span.start as usize..span.end as usize].replace('\u{332}', "")
}

/// The pieces of a text: one, unless titles or a fresh start part its notes.
pub(crate) fn parts(text: &str, hints: &Hints) -> Vec<Part> {
    let plain = Plain::new(text);
    let bytes = &*plain.bytes;
    let mut rows = outline::rows(bytes);

    let count = |test: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
    let is_head = |row: &Row| row.is_titled || row.title().is_some();
    let mut body = rows.iter().skip_while(|row| row.is_field && row.said.topic < Some(Class::Section) || is_head(row));
    let heads =
        || rows.iter().enumerate().filter(|(index, row)| *index == 0 || row.follows_blank()).map(|(_, row)| row);
    let is_notebook = heads().nth(1).is_some() && heads().all(|row| row.is_bare_name);
    let may_part = is_notebook
        || seams::may_have_any(&rows)
        || body.any(is_head)
        || count(&|row| row.title().is_some()) > 1
        || count(&Row::opens) > 1
        || count(&|row| row.said.first == Some(Class::Scale)) > 2
        || count(&|row| row.said.has_form && row.said.is_heading() && !row.is_field) > 1;
    if may_part {
        outline::find_notes(&plain, hints, &mut rows);
    }
    // Each paragraph is a name and then notes. Were the names lyrics, there would be more of them.
    let has_words = |row: &Row| bytes[row.span.clone()].iter().any(|&byte| is_letter(byte));
    let is_music = |row: &Row| row.role != Role::Other || row.said.is_heading() || !has_words(row);
    let is_tune = |rows: &[Row]| rows.len() > 1 && rows[1..].iter().all(is_music);
    if is_notebook
        && rows.chunk_by(|_, row| !row.follows_blank()).all(|rows| rows[0].role == Role::Other && is_tune(rows))
    {
        rows.chunk_by_mut(|_, row| !row.follows_blank()).for_each(|rows| rows[0].is_titled = true);
    }
    let mut stretches = stretches(bytes, &rows);
    let mut doubts = Vec::new();
    for Stretch { rows: own, is_titled, .. } in &stretches {
        for Seam { row, is_sure, is_foreign } in seams::seams(bytes, &rows[own.clone()]) {
            // Whoever writes `title:` has said what the piece is.
            let (row, is_sure) = (&mut rows[own.start + row], is_sure && !is_titled);
            (row.is_seam, row.is_foreign) = (is_sure, is_sure && is_foreign);
            doubts.extend((!is_sure).then_some(row.number));
        }
    }
    if rows.iter().any(|row| row.is_seam) {
        stretches = self::stretches(bytes, &rows);
    }
    let mut doubts = doubts.into_iter().peekable();

    let starts: Vec<_> = lines(text.as_bytes()).map(|line| line.start).collect();
    let start_of = |row: usize| rows.get(row).map_or(text.len(), |row| starts[row.number - 1]);
    let has_melody = stretches.iter().any(|stretch| stretch.has_melody);
    let (mut parts, mut handed_down, mut asides): (Vec<Part>, _, _) = (Vec::new(), None, Vec::new());
    for (index, stretch) in stretches.iter().enumerate() {
        let name = stretch.named.and_then(|row| rows[row].name.as_ref());
        if name.is_some() || rows.get(stretch.title).is_some_and(|row| row.is_foreign) {
            handed_down = name.filter(|_| stretch.hands_down);
        }
        let line = if index == 0 { 1 } else { rows[stretch.rows.start].number };
        if has_melody && !stretch.has_melody && !stretch.is_titled {
            parts.last_mut().map_or(&mut asides, |part| &mut part.asides).push(line);
            continue;
        }
        // With no blank line between two pieces, what lies between their notes and the title may be about either.
        let is_parted = rows.get(stretch.rows.start).is_some_and(|row| row.follows_blank()) && index > 0;
        let after_notes = stretch.last.map_or(stretch.rows.end, |last| last + 1);
        let blank = (after_notes..=stretch.rows.end).find(|&row| rows.get(row).is_none_or(|row| row.follows_blank()));
        let own = start_of(if is_parted { stretch.rows.start } else { stretch.title })
            ..start_of(blank.unwrap_or(after_notes));
        // What the layout alone parts may yet be one piece, so nothing in it is surely about one side.
        let is_at_seam = |stretch: &Stretch| rows.get(stretch.title).is_some_and(|row| row.is_seam);
        let is_unsure = stretches[index..].iter().take(2).any(is_at_seam);
        parts.push(Part {
            span: starts[line - 1]..start_of(stretch.rows.end),
            line,
            own: if is_unsure { own.start..own.start } else { own },
            raga: name.or(handed_down).map(|name| spelled(&plain, name)),
            asides: std::mem::take(&mut asides),
            seams: std::iter::from_fn(|| {
                doubts.next_if(|&line| rows.get(stretch.rows.end).is_none_or(|next| line < next.number))
            })
            .collect(),
        });
    }
    parts
}

fn stretches(bytes: &[u8], rows: &[Row]) -> Vec<Stretch> {
    // For each row, the next one that has notes, and the section that they are in if it is named on the way.
    let mut ahead = vec![(None, None); rows.len() + 1];
    for (index, row) in rows.iter().enumerate().rev() {
        let (notes, section) = if row.role == Role::Other { ahead[index + 1] } else { (Some(index), None) };
        let is_named =
            row.said.topic >= Some(Class::Section) && (row.said.is_heading() || row.said.first == row.said.topic);
        ahead[index] = (notes, section.or(row.said.topic.filter(|_| is_named)));
    }
    let mut all = Vec::new();
    let mut now = Stretch::default();
    for (index, row) in rows.iter().enumerate() {
        if let (Some(last), (Some(_), section)) = (now.last, ahead[index])
            && let Some(title) = now.parted_at(bytes, rows, index, section)
        {
            // The title's paragraph goes with it, unless the notes before are in that paragraph too.
            let start = (last + 1..=title).rev().find(|&row| rows[row].follows_blank()).unwrap_or(title);
            now.rows.end = start;
            all.push(std::mem::replace(&mut now, Stretch { rows: start..start, title, ..Stretch::default() }));
        }
        if all.is_empty() && !now.is_titled && now.named.is_none() && now.last.is_none() {
            now.title =
                if row.is_titled || row.title().is_some() || row.role != Role::Other { index } else { now.title };
        }
        now.take(rows, index);
        if row.role == Role::Notes {
            now.has_opening |= rows[now.last.map_or(now.rows.start, |last| last + 1)..=index].iter().any(Row::opens);
        }
        now.last = if row.role == Role::Other { now.last } else { Some(index) };
    }
    now.rows.end = rows.len();
    all.push(now);
    all
}

impl Stretch {
    fn take(&mut self, rows: &[Row], index: usize) {
        let row = &rows[index];
        // A title is surer than a sentence, and one with a tala surer than the names in a site's menu.
        let rank = |row: &Row| {
            let is_title = row.title().is_some();
            (is_title, is_title && row.is_field && row.said.first == Some(Class::Raga), is_title && row.said.has_form)
        };
        let is_better = |named: usize| {
            rank(row) > rank(&rows[named])
                || row.title().is_some()
                    && rank(row) == rank(&rows[named])
                    && self.last.is_none()
                    && !is_translation(row, &rows[named])
        };
        if row.name.is_some()
            && self.named.is_none_or(|named| !self.has_melody && is_better(named))
            && (row.title().is_some() || !self.has_melody)
        {
            (self.named, self.hands_down) = (Some(index), !self.is_titled);
        }
        self.is_titled |= row.is_titled;
        self.has_scale |= row.said.first == Some(Class::Scale) && !self.has_melody;
        self.has_later_section |= self.has_opening && row.said.first == Some(Class::Section);
        self.is_inline |= !self.has_melody && row.role == Role::Notes && row.title().is_some();
        self.has_melody |= row.role == Role::Notes;
    }

    /// The row of the next piece's title, if the row `index` shows that one starts. `section` is its first notes'.
    fn parted_at(&self, bytes: &[u8], rows: &[Row], index: usize, section: Option<Class>) -> Option<usize> {
        let (row, last) = (&rows[index], self.last?);
        let goes_on = row.said.continues || section == Some(Class::Section) || self.has_opening && section.is_none();
        if row.is_seam
            || row.is_titled && (self.is_titled || row.follows_blank()) && (self.has_melody || self.is_titled)
        {
            return Some(index);
        }
        if let Some(name) = row.title() {
            let spelling = |name: &Name| bytes[name.span.clone()].to_ascii_lowercase();
            let own = self.named.and_then(|named| rows[named].title());
            let is_same = own.is_some_and(|own| spelling(own) == spelling(name));
            let starts = match row.role {
                Role::Notes => self.is_inline && !is_same,
                Role::Theory => own.is_some() && !is_same && !self.has_melody,
                // A verse may open with the word too.
                _ if index == last + 1 && !row.follows_blank() && !name.is_plain && section.is_none() => false,
                // A running head repeats the title, and a composition's own title follows its raga's description.
                _ if is_same => {
                    self.has_melody
                        && !goes_on
                        && (section == Some(Class::Opening) || row.said.has_form || row.is_field && row.follows_blank())
                        && !row.said.is_theory()
                }
                // A hymn's own heading may come between a sthayi and its antara.
                _ if section == Some(Class::Section)
                    && self.has_opening
                    && !self.has_later_section
                    && !row.is_field =>
                {
                    false
                }
                _ if own.is_none() => self.has_melody && (row.follows_blank() || !row.is_field),
                _ => {
                    !row.said.continues
                        && (self.has_melody || !self.named.is_some_and(|named| is_translation(row, &rows[named])))
                }
            };
            return starts.then_some(index);
        }
        let is_form =
            row.said.topic == Some(Class::Form) || row.said.topic == Some(Class::Tala) && row.said.unknown > 0;
        let starts_afresh = row.opens() && self.has_later_section
            || row.said.first == Some(Class::Scale) && self.has_scale && self.has_melody;
        let is_heading = |row: &Row| {
            row.said.has_form && !row.is_field
                || row.follows_blank() && row.said.topic.is_none() && (1..=6).contains(&row.said.unknown)
        };
        if starts_afresh {
            return ((last + 1).max(index.saturating_sub(12))..index).find(|&row| is_heading(&rows[row]));
        }
        // `Bandish 2 - Ektaal`, where the piece before had such a heading too.
        let is_like = |first: &Row| {
            first.said.has_form && first.said.topic == row.said.topic && first.said.is_heading() && !first.is_field
        };
        let is_next = is_form
            && row.follows_blank()
            && row.role == Role::Other
            && !row.is_field
            && row.said.is_heading()
            && self.has_melody
            && section != Some(Class::Section);
        (is_next && rows[self.rows.start..last].iter().take(40).any(is_like)).then_some(index)
    }
}

/// Whether one title is in Latin letters and the other is not.
fn is_translation(a: &Row, b: &Row) -> bool {
    a.is_latin != b.is_latin
}
