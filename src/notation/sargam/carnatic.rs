//! What is particular to Carnatic notation: how a page shows that it is, its case and octave marks, and its variants.

use super::lexer::Kind;
use super::octaves;
use super::page::{Line, Page};
use super::pitches;
use super::rhythm::{self, Written};
use super::script::{DOT, GA, MA, NI, PA, SA, Script, Style, Swara, TICK};
use super::words::{Class, Said};
use crate::melody::WHITE_KEYS;
use crate::notation::plain::{Alphabet, Plain, Remark};
use crate::notation::{Dialect, Hints, NoticeKind, ReadError, Reading, Role};
use crate::{Boundary, Note};

/// The page, if it has nothing but numbered swaras. It then needs no reading as Hindustani to show what it is.
pub(super) fn plainly_numbered(plain: &Plain) -> Option<Page> {
    // `G3` and `D2` are Western names too.
    let is_numbered = |pair: &[u8]| b"RMNrmn".contains(&pair[0]) && b"123".contains(&pair[1]);
    plain.bytes.windows(2).take(80).any(is_numbered).then_some(())?;
    let page = Page::scan(plain, Style { carnatic: true, ..Style::of(Script::Letters) });
    let is_plain = |Line { role, labelled, tally, .. }: &Line| {
        *role == Role::Notes && !labelled && tally.is_clean() && 10 * tally.numbered >= tally.notes
    };
    page.lines.iter().all(is_plain).then_some(page)
}

/// Whether a text is Carnatic, going by how it was read as Hindustani. The likeliest page comes first.
pub(super) fn is_evident(plain: &Plain, pages: &[Page]) -> bool {
    let page = &pages[0];
    let is_heading = |line: &&Line| line.labelled || line.said.is_heading() || line.role == Role::Title;
    let vote = |line: &Line| match line.said.topic {
        Some(Class::Beats) => (line.said.topic, Said::of(&plain.bytes[line.span.clone()]).south.signum()),
        topic => (topic, line.said.south.signum()),
    };
    // A word counts once, however often a section's name comes back. A remark on the other tradition's name is outvoted.
    let mut votes: Vec<_> = page.lines.iter().filter(is_heading).map(vote).collect();
    votes.sort();
    votes.dedup();
    let words: i32 = votes.iter().map(|&(_, side)| i32::from(side)).sum();
    let numbers = |page: &Page, test: fn(&Line) -> bool| {
        let lines = page.lines.iter().filter(|line| line.has_notes && test(line));
        let (numbered, notes) = lines.fold((0, 0), |sum, line| (sum.0 + line.tally.numbered, sum.1 + line.tally.notes));
        page.style.script != Script::Western && numbered > 0 && 10 * numbered >= notes
    };
    let mut music = page.lines.iter().filter(|line| line.sounds());
    match page.style.script {
        _ if numbers(page, Line::sounds) => true,
        _ if words >= 0 && pages.iter().any(|page| numbers(page, |line| line.said.topic == Some(Class::Scale))) => true,
        Script::Western => words > 0,
        Script::Indic(Alphabet::Southern | Alphabet::Tamil) => words >= 0 || has_karvai(plain, music),
        _ if words < 0 => words == -1 && has_karvai(plain, music) && !is_twelve_letters(page),
        _ if is_twelve_letters(page) => words > 1 || words == 1 && has_karvai(plain, music),
        _ if words > 0 => true,
        // Small and capital Sa side by side are no Hindustani dialect, so there a lone comma is enough.
        _ => {
            has_karvai(plain, music.clone())
                || mixes_cases(page) && music.any(|line| has_loose_sign(&plain.bytes[line.body.clone()]))
        }
    }
}

/// Whether Sa and Pa are always capitals among small letters, as they are where small is komal.
fn is_twelve_letters(page: &Page) -> bool {
    let small = || page.all_swaras().filter(|(swara, _)| swara.small);
    page.style.script == Script::Letters
        && small().next().is_some()
        && small().all(|(swara, _)| !matches!(swara.degree, SA | PA))
}

fn mixes_cases(page: &Page) -> bool {
    let has = |small| page.swaras().any(|(swara, _)| swara.small == small && matches!(swara.degree, SA | PA));
    page.style.script == Script::Letters && has(true) && has(false)
}

fn has_loose_sign(line: &[u8]) -> bool {
    line.contains(&b';') || line.windows(3).any(|it| it == b" , ") || line.ends_with(b"||")
}

/// Whether commas and semicolons stand where neither punctuation nor a mandra mark would.
fn has_karvai<'a>(plain: &Plain, lines: impl Iterator<Item = &'a Line>) -> bool {
    let (mut sure, mut loose, mut attached, mut cells, mut has_cycles) = (0, 0, 0, 0, false);
    for line in lines {
        let body = plain.bytes[line.body.clone()].trim_ascii();
        cells += line.tally.sound;
        if !body.contains(&b',') && !body.contains(&b';') {
            continue;
        }
        has_cycles |= body.ends_with(b"||");
        let is_sign = |cell: &[u8]| !cell.is_empty() && cell.iter().all(|byte| b",;".contains(byte));
        let mut last: &[u8] = b"|";
        for cell in body.split(|byte| b" \t".contains(byte)).filter(|cell| !cell.is_empty()) {
            let beside = |other: &[u8]| is_sign(other) || other.starts_with(b"|");
            sure += u32::from(is_sign(cell) && (cell.len() > 1 || beside(last)) || is_sign(last) && beside(cell));
            sure += u32::from(cell.windows(3).any(|it| it == b",,,"));
            loose += u32::from(cell == b",");
            attached += u32::from(!is_sign(cell) && cell.contains(&b','));
            last = cell;
        }
    }
    sure > 0 && 40 * (sure + loose) >= cells || has_cycles && loose > attached
}

/// Reads a page that was lexed as Carnatic. `others` may have its scale lines, in another script.
pub(super) fn read(
    plain: &Plain,
    page: &mut Page,
    others: &[Page],
    hints: &Hints,
    remarks: &mut Vec<Remark>,
) -> Result<Reading, ReadError> {
    let has_karvai = page.rows().flatten().any(|token| matches!(token.kind, Kind::Karvai));
    let case = meaning_of_capitals(page);
    page.rewrite(|kind| match kind {
        Kind::Hold if has_karvai || case == Capitals::Long => *kind = Kind::Break(Boundary::Beat),
        Kind::Note(swara) => {
            // An underline is a faster speed, and no sign makes a swara komal.
            swara.shift = 0;
            match case {
                Capitals::Long => swara.long = !swara.small,
                Capitals::Upper if !swara.small => swara.raise(1),
                _ => {}
            }
        }
        Kind::Qualifier(_) => *kind = Kind::Break(Boundary::None),
        _ => {}
    });
    let mut notes = rhythm::lay_out(plain, page)?;
    settle_dots(&mut notes);

    let scale = std::iter::once(&*page).chain(others).map(variants).find(|scale| *scale != [0; 7]).unwrap_or_default();
    let mut has_three = scale.iter().any(|numbers| numbers & 1 << 3 != 0);
    for Written { swara, span, .. } in &mut notes {
        if (swara.degree, swara.number) == (MA, 3) {
            if hints.strict {
                return Err(plain.error(span.clone(), "Ma has only two variants"));
            }
            remarks.push((span.clone(), NoticeKind::Unread, "Ma has only two variants, so this number was dropped"));
            swara.number = 0;
        }
        has_three |= swara.number == 3;
        let numbers = scale[usize::from(swara.degree)];
        if swara.number == 0 && numbers.is_power_of_two() {
            swara.number = numbers.ilog2() as u8;
        }
    }
    if let Some(note) =
        notes.iter().find(|note| note.swara.number == 3).filter(|_| hints.dialect == Some(Dialect::Swaras12))
    {
        return Err(plain.error(note.span.clone(), "the twelve names have no number 3: set dialect to swaras"));
    }

    let open = pitches::reading(plain, notes, Dialect::Swaras, page.theory_marks_octaves())?;
    let differs = !has_three && open.melody.notes.iter().any(|note| note.accidental > 0 && is_renumbered(*note));
    Ok(match hints.dialect {
        Some(Dialect::Swaras12) => numbered(open, Dialect::Swaras12),
        None if differs => {
            let alternative = Some(Box::new(numbered(open.clone(), Dialect::Swaras12)));
            Reading { alternative, ..numbered(open, Dialect::Swaras) }
        }
        _ => numbered(open, Dialect::Swaras),
    })
}

/// The degree of a note that still has its letter's shuddha pitch.
fn degree(note: Note) -> usize {
    WHITE_KEYS.iter().position(|&step| step as usize == note.class()).unwrap_or(0)
}

fn is_renumbered(note: Note) -> bool {
    matches!(degree(note) as u8, GA | NI)
}

/// Gives each numbered swara the pitch of its variant, and its number in the sixteen names.
fn numbered(mut reading: Reading, dialect: Dialect) -> Reading {
    for note in reading.melody.notes.iter_mut().filter(|note| note.accidental > 0) {
        let number = note.accidental as u8 + u8::from(dialect == Dialect::Swaras12 && is_renumbered(*note));
        let swara = Note::swara(Note::LETTERS[degree(*note)], number, note.pitch.div_euclid(12), note.boundary);
        (note.pitch, note.accidental) = swara.map_or((note.pitch, 0), |swara| (swara.pitch, swara.accidental));
    }
    Reading { dialect, ..reading }
}

/// For each letter, a bit for each number that the page's scale lines give it.
fn variants(page: &Page) -> [u8; 7] {
    let numbered = || page.lines.iter().filter(|line| page.style.carnatic && line.has_notes && line.tally.numbered > 0);
    let is_named = |line: &Line| line.said.topic == Some(Class::Scale);
    let has_named = numbered().any(is_named);
    let is_scale = |line: &&Line| {
        if has_named {
            is_named(line)
        } else {
            line.role == Role::Theory && !line.said.is_theory() && line.said.topic != Some(Class::Raga)
                || line.role == Role::Theory && page.is_scale(line)
        }
    };
    let mut numbers = [0; 7];
    // A second pair of scale lines would be the parent raga's, or another school's.
    for swara in numbered().filter(is_scale).take(2).flat_map(|line| page.swaras_of(line)) {
        if swara.number > 0 && (swara.degree, swara.number) != (MA, 3) {
            numbers[usize::from(swara.degree)] |= 1 << swara.number;
        }
    }
    numbers
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Capitals {
    Nothing,
    Long,
    Upper,
}

/// Capitals among small letters are long notes, unless the melody only ever steps up to them from the octave's top.
fn meaning_of_capitals(page: &Page) -> Capitals {
    let has = |small| page.swaras().any(|(swara, _)| swara.small == small);
    if page.style.script != Script::Letters || !has(true) || !has(false) {
        return Capitals::Nothing;
    }
    let pairs = page.swaras().zip(page.swaras().skip(1)).filter(|((a, _), (b, _))| a.small != b.small);
    let distance = |((a, _), (b, _)): ((Swara, _), (Swara, _))| {
        if a.small { 7 + b.degree - a.degree } else { 7 + a.degree - b.degree }
    };
    let (steps, leaps): (Vec<_>, Vec<_>) = pairs.map(distance).partition(|&degrees| degrees <= 4);
    if steps.len() >= 2 && steps.len() >= 5 * leaps.len() { Capitals::Upper } else { Capitals::Long }
}

/// A dot after a swara is the lower octave, unless dots before swaras are, or the upper octave makes far smaller leaps.
fn settle_dots(notes: &mut [Written]) {
    if notes.iter().any(|note| note.swara.before[DOT] > 0) {
        return octaves::share_out(notes, DOT);
    }
    if notes.iter().all(|note| note.swara.after[DOT] == 0) {
        return;
    }
    let travel = |notes: &[Written]| {
        notes.windows(2).map(|pair| (octaves::height(&pair[0]) - octaves::height(&pair[1])).abs()).sum::<i32>()
    };
    let flip = |notes: &mut [Written]| {
        notes
            .iter_mut()
            .for_each(|Written { swara, .. }| std::mem::swap(&mut swara.before[DOT], &mut swara.after[DOT]));
    };
    let has_upper = notes.iter().any(|note| note.swara.octave > Some(0) || note.swara.after[TICK] > 0);
    let has_sa = notes.iter().any(|note| note.swara.degree == SA && note.swara.after[DOT] > 0);
    let as_upper = travel(notes);
    flip(notes);
    if !has_upper && has_sa && as_upper < travel(notes) {
        flip(notes);
    }
}
