//! Tells rows of lyrics from rows of notes, where both spell swaras, and lays the lyrics under their notes.
//!
//! Each row has a cost as notes and a cost as lyrics, and so has each change between rows that come in pairs and
//! notes that stand alone. The roles that cost least over the whole page are taken.

use std::ops::Range;

use super::{Line, Page};
use crate::notation::plain::{KOMAL, Plain, is_letter, run};
use crate::notation::sargam::lexer::Tally;
use crate::notation::sargam::script::{DHA, RE, SA, Script};
use crate::notation::sargam::signs;
use crate::notation::sargam::spellings::{self, Usage};
use crate::notation::{Lyrics, Role};

/// Notes with no lyrics of their own, notes beside their lyrics, and lyrics.
const ALONE: usize = 0;
const PAIRED: usize = 1;
const SUNG: usize = 2;

/// Costs, in tenths of a natural logarithm of the odds against.
const NEVER: u32 = 1 << 20;
const WORD_AMONG_NOTES: u32 = 50;
const RARE_SPELLING: u32 = 35;
const OTHER_SPELLING: u32 = 15;
const MARK_IN_LYRICS: u32 = 120;
const LYRICS_START: u32 = 30;
const LYRICS_STOP: u32 = 50;
const OUT_OF_STEP: u32 = 60;
/// For a row of nothing but swaras, on a page that shows no lyrics elsewhere.
const UNHEARD_OF: u32 = 40;

/// The cells of a row, without its bars.
fn cells(bytes: &[u8], line: &Line) -> impl Iterator<Item = Range<usize>> {
    let (mut at, end) = (line.body.start, line.body.end);
    let is_gap = |byte| matches!(byte, b' ' | b'\t' | b'|');
    let all = std::iter::from_fn(move || {
        let start = at + run(&bytes[at..end], |byte| is_gap(byte) || byte == KOMAL);
        at = start + run(&bytes[start..end], |byte| !is_gap(byte));
        (start < at).then_some(start..at)
    });
    all.filter(|cell| signs::letter_bar(&bytes[cell.clone()]).is_none())
}

/// What the page's rows of notes have in common.
struct Habits {
    /// Bits for the rows of the table of spellings that the notes do not use, and for the rare among those.
    foreign: u64,
    rare: u64,
    /// Whether the notes have capitals, so that a row without any is lyrics.
    capitalised: bool,
    has_lyrics: bool,
    /// Whether the lyrics write a held vowel as `S`.
    holds_by_s: bool,
    /// Whether the avagraha is kept for the lyrics, and the notes have dashes, as in Bhatkhande's books.
    holds_by_dash: bool,
}

impl Page {
    /// A writer spells each swara one way, and it is the way of the rows that have nothing but swaras.
    fn habits(&self) -> Habits {
        let table = spellings::table(self.style);
        let clean = || self.lines.iter().filter(|line| line.has_notes && line.tally.is_clean()).map(|line| &line.tally);
        let mut scores = vec![0; table.len()];
        for tally in clean() {
            let weight = if tally.marked || tally.degrees.count_ones() > 5 { 3 } else { 1 };
            for (row, score) in scores.iter_mut().enumerate().filter(|(row, _)| tally.spellings >> row & 1 == 1) {
                // A few syllables of lyrics may be all swaras, so they say nothing for a rare spelling.
                let counts = table[row].usage != Usage::Rare || tally.marked || tally.degrees.count_ones() > 3;
                *score += u32::from(counts) * weight * table[row].usage as u32;
            }
        }
        let (mut foreign, mut rare) = (0, 0);
        for (row, spelling) in table.iter().enumerate() {
            let rivals =
                table.iter().zip(&scores).filter(|(it, _)| (it.degree, it.shift) == (spelling.degree, spelling.shift));
            let best = rivals.map(|(_, &score)| score).max().unwrap_or(0);
            let is_rare = spelling.usage == Usage::Rare;
            // Carnatic pages lengthen a vowel for a long note, so they spell each swara in two ways.
            let is_outdone = best > 0 && 2 * scores[row] <= best && (is_rare || !self.style.carnatic);
            foreign |= u64::from(is_outdone || is_rare && scores[row] < 2) << row;
            rare |= u64::from(is_rare) << row;
        }
        let is_sung = |pair: &[Line]| pair[0].sounds() && pair[1].role == Role::Lyrics;
        Habits {
            foreign,
            rare: rare & foreign,
            capitalised: self.style.script == Script::Syllables && clean().any(|tally| tally.capitals && !tally.small),
            has_lyrics: self.lines.windows(2).any(is_sung),
            holds_by_dash: self.lines.iter().any(|line| line.tally.avagrahas > 0 && line.tally.wordy > 0)
                && clean().filter(|tally| tally.holds > tally.avagrahas).count()
                    >= clean().filter(|tally| tally.avagrahas > 0).count(),
            holds_by_s: self.lines.iter().any(|line| line.tally.degrees == 1 << SA && line.tally.wordy > 0),
        }
    }

    /// What a row that is mostly swaras costs as notes, and as lyrics.
    fn costs(&self, line: &Line, above: Option<&Line>, habits: &Habits) -> (u32, u32) {
        let Tally { notes, sas, sound, wordy, remarks, degrees, spellings, marked, .. } = line.tally;
        let marked = marked || line.tally.karvai > 0 && wordy == 0 && !self.style.script.is_syllabic();
        let as_lyrics = if line.said.topic.is_some() { NEVER } else { u32::from(marked) * MARK_IN_LYRICS };
        if notes == 0 {
            return (0, 5);
        } else if !self.style.script.is_syllabic() {
            let held = if wordy > 0 || habits.holds_by_s { sas } else { 0 };
            return (WORD_AMONG_NOTES * wordy.min(1000), as_lyrics + 25 * (notes - held).min(5000) + 3 * held.min(8));
        }
        let (foreign, rare) = (
            (line.tally.last_spellings & habits.foreign | spellings & habits.rare).count_ones(),
            (spellings & habits.rare).count_ones(),
        );
        let spells_words = notes > sound && rare > 0;
        let is_small = habits.capitalised && line.tally.small && !line.tally.capitals && !marked;
        let as_notes = WORD_AMONG_NOTES
            * (wordy.min(1000) + 4 * u32::from(is_small) + u32::from(line.labelled && notes < 4))
            + 2 * RARE_SPELLING * u32::from(habits.holds_by_dash && line.tally.avagrahas > 0)
            + OTHER_SPELLING * (foreign - rare + remarks.min(1000))
            + RARE_SPELLING * (rare + 2 * u32::from(spells_words));
        // A sargam is sung to its own syllables.
        let echoes = above.is_some_and(|above| !marked && self.degrees(above).eq(self.degrees(line)));
        let by_chance = match echoes && habits.has_lyrics && !self.style.carnatic {
            true => 35,
            false => {
                (5 * notes.saturating_sub(foreign)).min(40) + 10 * degrees.count_ones().saturating_sub(1 + foreign)
            }
        };
        (as_notes, as_lyrics + by_chance + if habits.has_lyrics || wordy + rare > 0 { 0 } else { UNHEARD_OF })
    }

    /// Gives the rows that are mostly swaras their roles.
    pub(super) fn tell_lyrics(&mut self, bytes: &[u8]) {
        let is_doubtful =
            |line: &Line| line.role == Role::Notes && (line.tally.wordy > 0 || line.tally.degrees <= 1 << SA);
        if !self.style.script.is_syllabic() && !self.lines.iter().any(is_doubtful) {
            return;
        }
        let habits = self.habits();
        let is_row = |line: &Line| matches!(line.role, Role::Notes | Role::Lyrics);
        // Rows of beats and strokes come between a pair without parting it.
        let indices: Vec<_> =
            (0..self.lines.len()).filter(|&it| !matches!(self.lines[it].role, Role::Tala | Role::Strokes)).collect();
        let mut sung = Vec::new();
        for run in indices.split(|&index| !is_row(&self.lines[index])) {
            let (mut totals, mut steps, mut above) = ([0, 0, u64::from(LYRICS_START)], Vec::new(), None);
            for &index in run {
                let line = &self.lines[index];
                let width = cells(bytes, line).count();
                let (as_notes, as_lyrics) = match line.role {
                    Role::Notes => self.costs(line, above.map(|(above, _)| above), &habits),
                    _ => (NEVER, 0),
                };
                let moves = above.map(|(above, its): (&Line, usize)| {
                    let step = match its.abs_diff(width) {
                        _ if line.role == Role::Lyrics => 0,
                        // Carnatic lyrics lie only roughly under their notes.
                        _ if self.style.carnatic => OUT_OF_STEP / 3,
                        0 => 0,
                        difference if 4 * difference <= its && width < its => OUT_OF_STEP / 3,
                        _ => OUT_OF_STEP,
                    };
                    let stop =
                        if line.labelled || line.number > above.number + 1 { LYRICS_STOP / 2 } else { LYRICS_STOP };
                    [[0, LYRICS_START, LYRICS_START + step], [NEVER, NEVER, step], [stop, 0, LYRICS_START]]
                });
                let from = [ALONE, PAIRED, SUNG].map(|to| match moves {
                    None => (totals[to], to),
                    Some(moves) => {
                        (0..3).map(|from| (totals[from] + u64::from(moves[from][to]), from)).min().unwrap_or_default()
                    }
                });
                totals = [ALONE, PAIRED, SUNG]
                    .map(|to| from[to].0 + u64::from(if to == SUNG { as_lyrics } else { as_notes }));
                steps.push(from.map(|(_, from)| from as u8));
                above = Some((line, width));
            }
            let mut state = (0..3).min_by_key(|&state| totals[state]).unwrap_or(ALONE);
            for (&index, from) in run.iter().zip(steps).rev() {
                sung.extend((state == SUNG).then_some(index));
                state = from[state].into();
            }
        }
        // Lyrics need notes to be sung to.
        let sounding = self.lines.iter().filter(|line| line.sounds()).count();
        let has_other = sung.iter().filter(|&&index| self.lines[index].sounds()).count() < sounding;
        for index in sung {
            let line = &mut self.lines[index];
            if has_other || !line.tally.is_clean() {
                line.role = Role::Lyrics;
            }
        }
    }

    /// `d r` under a row of notes are a plectrum's strokes, though they spell komal Dha and Re.
    pub(super) fn tell_strokes(&mut self, bytes: &[u8]) {
        const PLUCKED: u8 = 1 << DHA | 1 << RE;
        for index in 1..self.lines.len() {
            let [above, line] = &mut self.lines[index - 1..=index] else { continue };
            let is_plucked =
                line.sounds() && line.tally.degrees & !PLUCKED == 0 && !line.tally.marked && line.tally.notes > 2;
            if is_plucked && above.sounds() && above.tally.degrees & !PLUCKED != 0 {
                let is_small = !line.tally.capitals && above.tally.capitals;
                let in_step = cells(bytes, above).count() == cells(bytes, line).count();
                if in_step
                    && !bytes[line.body.clone()].contains(&b',')
                    && (is_small || line.tally.degrees == PLUCKED && line.tally.notes > 3)
                {
                    line.role = Role::Strokes;
                }
            }
        }
    }

    /// The row of lyrics next to a line, below it or else above it, if it has a cell for each of the line's.
    pub(super) fn lyrics_beside(&self, bytes: &[u8], index: usize, below: bool) -> Option<&Line> {
        let is_row = |line: &&Line| !matches!(line.role, Role::Tala | Role::Strokes);
        let row = match below {
            true => self.lines[index + 1..].iter().take(3).find(is_row),
            false => self.lines[..index].iter().rev().take(3).find(is_row),
        };
        row.filter(|row| {
            row.role == Role::Lyrics && cells(bytes, row).count() == cells(bytes, &self.lines[index]).count()
        })
    }

    /// The syllables that lie under notes, or over them, cell for cell. `spans` are the notes' bytes in the text.
    pub fn lyrics(&self, plain: &Plain, spans: &[Range<u32>]) -> Lyrics {
        let (bytes, mut lyrics) = (&*plain.bytes, Lyrics::default());
        let pairs = |below| {
            let rows = self.lines.iter().enumerate().filter(|(_, line)| line.sounds());
            rows.filter_map(move |(index, line)| Some((line, self.lyrics_beside(bytes, index, below)?)))
        };
        let origin = |cell: Range<usize>| plain.origin(cell.start as u32..cell.end as u32);
        for (notes, row) in pairs(pairs(true).count() >= pairs(false).count()) {
            for (cell, syllable) in cells(bytes, notes).zip(cells(bytes, row)) {
                if bytes[syllable.clone()].iter().any(|&byte| is_letter(byte) && !b"Ss".contains(&byte)) {
                    // A syllable under a hold is sung to the note that is held.
                    let (cell, syllable) = (origin(cell), origin(syllable));
                    let begun = |byte: u32| spans.partition_point(|span| span.start < byte);
                    let note = begun(cell.start).min(begun(cell.end).saturating_sub(1));
                    lyrics.push(note, &plain.text[syllable.start as usize..syllable.end as usize], true);
                }
            }
        }
        lyrics
    }
}
