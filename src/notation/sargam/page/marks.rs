//! Octave dots and komal lines that are typed on a row of their own, above or below their notes.

use std::ops::Range;

use super::{Line, Page, narrow};
use crate::notation::plain::{Plain, Remark};
use crate::notation::sargam::lexer::Kind;
use crate::notation::sargam::octaves;
use crate::notation::sargam::script::{MA, Swara};
use crate::notation::{NoticeKind, Role};

const TAB_STOP: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// So many octaves: up above a note, and down below it.
    Dots(i8),
    /// Komal, below a note.
    Underline,
    /// The same, but it may as well be a hold.
    Dash,
    /// Tivra, above Ma. Anywhere else it is a bar.
    Stroke,
}

/// The tokens that a row of signs would change, each with what it would become.
type Changes = Vec<(usize, Swara)>;

/// The signs of a line that has nothing else, each with its byte in the text.
fn signs(plain: &Plain, line: &Line) -> Option<Vec<(usize, Sign)>> {
    let span = plain.origin(narrow(&line.span));
    let all = plain.text[span.start as usize..span.end as usize].char_indices().filter(|(_, c)| !c.is_whitespace());
    let sign = |(at, c)| {
        let sign = match c {
            '.' | '·' | '˙' | '•' | '∙' | '⋅' => Sign::Dots(1),
            ':' | '¨' => Sign::Dots(2),
            '_' | '‾' | '¯' => Sign::Underline,
            '-' | '–' => Sign::Dash,
            '|' | '\'' | '।' => Sign::Stroke,
            _ => return None,
        };
        Some((span.start as usize + at, sign))
    };
    all.map(sign).collect()
}

/// Goes along a line, and gives the column of each byte that it is asked for. `by_cell` takes a tab for the end of a
/// table's cell, however wide that is.
fn ruler<'a>(text: &'a str, within: usize, by_cell: bool) -> impl FnMut(usize) -> usize + 'a {
    let (mut at, mut column) = (text[..within].rfind(['\n', '\r']).map_or(0, |end| end + 1), 0);
    let stop = if by_cell { 1 << 8 } else { TAB_STOP };
    move |byte| {
        for c in text[at..byte.max(at)].chars() {
            column = if c == '\t' { (column / stop + 1) * stop } else { column + usize::from(takes_room(c)) };
        }
        at = at.max(byte);
        column
    }
}

/// A combining mark takes none, and nor do most of the Indic scripts' signs, which share their places in each block.
fn takes_room(c: char) -> bool {
    match c {
        '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{feff}' => false,
        '\u{900}'..='\u{d7f}' => !matches!(c as u8 & 127, 0x01 | 0x02 | 0x3c | 0x41..=0x48 | 0x4d | 0x51..=0x54),
        _ => true,
    }
}

fn marked(mut swara: Swara, sign: Sign, is_above: bool) -> Option<Swara> {
    match sign {
        Sign::Dots(octaves) => swara.raise(if is_above { octaves } else { -octaves }),
        Sign::Underline | Sign::Dash if !is_above && swara.can_shift(-1) => swara.shift = -1,
        Sign::Stroke if is_above && swara.degree == MA => swara.shift = 1,
        _ => return None,
    }
    Some(swara)
}

impl Page {
    /// Gives the signs of each such row to their notes, and takes the row out of the lines.
    pub(super) fn attach_marks(&mut self, plain: &Plain) {
        let mut attached = Vec::new();
        for index in 0..self.lines.len() {
            let row = &self.lines[index];
            let Some(signs) = (row.tally.notes == 0).then(|| signs(plain, row)).flatten() else { continue };
            let is_beside = |&other: &usize| {
                let line = &self.lines[other];
                line.has_notes && line.tally.notes > 0 && line.number.abs_diff(row.number) == 1
            };
            let beside = || (index.saturating_sub(1)..self.lines.len().min(index + 2)).filter(is_beside);
            // Between two rows of notes, the signs are for the one that they make smoother.
            let fits = beside().filter_map(|line| Some((self.fit(plain, &signs, line, line > index)?, line)));
            let Some(((_, changes), line)) = fits.min_by_key(|((leaps, _), _)| *leaps) else {
                let is_spread = signs.len() < 3 || row.span.len() > signs.len();
                let has_dots = signs.iter().all(|(_, sign)| matches!(sign, Sign::Dots(_) | Sign::Underline));
                if has_dots && is_spread && beside().next().is_some() {
                    self.loose_marks.push(narrow(&row.span));
                }
                continue;
            };
            self.mark_rows.push((row.number, self.lines[line].number));
            changes.into_iter().for_each(|(token, swara)| self.tokens[token].kind = Kind::Note(swara));
            self.lines[line].tally.marked = true;
            attached.push(index);
        }
        let mut indices = 0..;
        self.lines.retain(|_| indices.next().is_some_and(|index| attached.binary_search(&index).is_err()));
    }

    /// What some signs would change in a line, if each has a note there, and the semitones of leaps that this would add.
    fn fit(&self, plain: &Plain, signs: &[(usize, Sign)], line: usize, is_above: bool) -> Option<(i32, Changes)> {
        let notes = self.lines[line].tokens.clone().filter_map(|token| match self.tokens[token].kind {
            Kind::Note(swara) => Some((token, swara)),
            _ => None,
        });
        let mut notes: Changes = notes.collect();
        let written = notes.clone();
        let targets = [true, false].into_iter().find_map(|by_cell| self.targets(plain, signs, &notes, by_cell))?;
        for &(note, sign) in &targets {
            notes[note].1 = marked(notes[note].1, sign, is_above)?;
        }
        let steps = |notes: &Changes| -> Vec<i32> {
            notes.windows(2).map(|pair| (octaves::pitch(pair[0].1) - octaves::pitch(pair[1].1)).abs()).collect()
        };
        let (after, last) = (steps(&notes), targets.last()?.0);
        let leaps = after.iter().sum::<i32>() - steps(&written).iter().sum::<i32>();
        let has = |test: fn(Sign) -> bool| targets.iter().any(|&(_, sign)| test(sign));
        // Signs that only fill the first cells may be holds, a held vowel of the lyrics, or a row that has lost its
        // spaces. In a font whose letters differ in width, dots fall on other notes, and make wide leaps.
        let is_filling = last + 1 == targets.len();
        let is_chance = if has(|sign| matches!(sign, Sign::Dots(_))) {
            leaps > 0 && (is_filling || after.iter().any(|&step| step >= octaves::LEAP && step != 12))
                || is_filling && !is_above && notes[..=last].iter().any(|(_, swara)| swara.degree < MA)
        } else {
            self.style.carnatic || is_filling && has(|sign| sign == Sign::Dash)
        };
        (!is_chance).then_some((leaps, notes))
    }

    /// The note that each sign stands by. A sign may be one column out, where only one note is so near.
    fn targets(
        &self,
        plain: &Plain,
        signs: &[(usize, Sign)],
        notes: &Changes,
        by_cell: bool,
    ) -> Option<Vec<(usize, Sign)>> {
        let bytes = |token: usize| plain.origin(self.tokens[token].span.clone());
        let mut column = ruler(plain.text, bytes(notes.first()?.0).start as usize, by_cell);
        let columns =
            notes.iter().map(|&(token, _)| column(bytes(token).start as usize)..column(bytes(token).end as usize));
        let columns: Vec<Range<usize>> = columns.collect();
        let (mut column, mut targets) = (ruler(plain.text, signs.first()?.0, by_cell), Vec::new());
        for &(byte, sign) in signs {
            let at = column(byte);
            let next = columns.partition_point(|note| note.end <= at);
            let before = next.checked_sub(1).filter(|&before| columns[before].end == at);
            let note = match (before, columns.get(next).map(|note| note.start.saturating_sub(at))) {
                (_, Some(0)) => next,
                _ if sign == Sign::Stroke => continue,
                (None, Some(1)) => next,
                (Some(before), None | Some(2..)) => before,
                _ => return None,
            };
            targets.push((note, sign));
        }
        // A line runs under all the letters of its note. Three dots are an ellipsis.
        targets.dedup_by(|next, last| next == last && !matches!(last.1, Sign::Dots(_)));
        targets.windows(3).all(|three| three[0].0 != three[2].0).then_some(targets)
    }

    /// Each row of marks that was read, with the role of its notes. `roles` are those of the other lines.
    pub(super) fn roles_of_marks(&self, roles: &[(usize, Role)]) -> Vec<(usize, Role)> {
        let role = |notes| roles.binary_search_by_key(&notes, |&(number, _)| number).ok().map(|at| roles[at].1);
        self.mark_rows.iter().filter_map(|&(number, notes)| Some((number, role(notes)?))).collect()
    }

    pub(super) fn remarks_on_marks(&self) -> impl Iterator<Item = Remark> {
        let message =
            "these marks are not in line with the notes beside them, and were not read as octave or komal signs";
        self.loose_marks.iter().map(move |span| (span.clone(), NoticeKind::PassedOver, message))
    }
}
