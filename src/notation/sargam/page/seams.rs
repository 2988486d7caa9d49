//! Finds where one piece gives way to another with no title that names a raga, by how the page is laid out.
//!
//! No one sign is enough, since a rule or a gap may also part two verses. One gets a notice, and more may part the piece.

use super::outline::Row;
use crate::notation::Role;
use crate::notation::sargam::script::NI;
use crate::notation::sargam::words::Class;

/// What a strong sign counts, and what it takes to part a piece.
const STRONG: u32 = 2;
const SURE: u32 = 3;
/// The most rows that are looked at above a piece's first notes.
const HEAD: usize = 40;

/// A place where another piece may start.
pub(super) struct Seam {
    pub row: usize,
    pub is_sure: bool,
    /// Whether its notes are another raga's.
    pub is_foreign: bool,
}

/// Whether the rows have any place that is worth a closer look, which needs their roles.
pub(super) fn may_have_any(rows: &[Row]) -> bool {
    let is_head = |row: &&Row| row.is_field && !row.said.is_section() || row.title().is_some() || row.said.is_heading();
    rows.iter().skip_while(is_head).skip(1).any(|row| (row.follows_blank() || row.is_rule) && !row.goes_on())
}

/// The seams among the rows of what has been taken for one piece.
pub(super) fn seams(bytes: &[u8], rows: &[Row]) -> Vec<Seam> {
    let notes: Vec<usize> = (0..rows.len()).filter(|&at| rows[at].role == Role::Notes).collect();
    let blanks = |gap: &[usize]| rows[gap[0] + 1..=gap[1]].iter().map(|row| row.blanks).max().unwrap_or(0);
    let is_break = |gap: &[usize]| blanks(gap) > 0 || rows[gap[0]..gap[1]].iter().any(|row| row.is_rule);
    let blocks: Vec<&[usize]> = notes.chunk_by(|&a, &b| !is_break(&[a, b])).collect();
    let [first, _, ..] = blocks[..] else { return Vec::new() };
    // What stands between all the lines parts nothing.
    let usual = notes.windows(2).map(blanks).min().unwrap_or(0).max(1);
    let is_ruled = blocks.len() == notes.len() && notes.len() > 2;
    let head = &rows[first[0].saturating_sub(HEAD)..first[0]];
    let is_named = rows[0].title().is_some() || rows[0].is_titled || opens_with_name(rows, 0, first);
    let variants = |block: &[usize]| block.iter().fold(0, |all, &at| all | rows[at].variants);
    let count = |at: usize| rows[at].count(bytes).map(|(digits, _)| digits);
    let is_number = |row: &Row| row.count(bytes).is_some_and(|(_, is_alone)| is_alone);
    let opens = |rows: &[Row]| rows.iter().any(Row::opens);

    let (mut seams, mut so_far, mut opening, mut has_antara) = (Vec::new(), variants(first), first[0], false);
    for pair in blocks.windows(2) {
        let (last, block) = (pair[0][pair[0].len() - 1], pair[1]);
        has_antara |= rows[pair[0][0]..=last].iter().any(Row::goes_on);
        // It starts with the paragraph after the lyrics of the last notes, or after a rule that underlines no heading.
        let is_rule = |at: usize| {
            rows[at].is_rule
                && (rows[at].follows_blank()
                    || !rows[at - 1].said.is_heading() && !rows[at - 1].follows_blank()
                    || at == last + 1)
        };
        let rule = (last + 1..block[0]).find(|&at| is_rule(at));
        let from = rule.map(|rule| rule + 1).or_else(|| (last + 1..=block[0]).find(|&at| rows[at].follows_blank()));
        let start = from.and_then(|from| (from..=block[0]).find(|&at| !rows[at].is_rule)).unwrap_or(block[0]);
        let lead = &rows[start..=block[0]];
        let clashes = clashes(so_far, variants(block));
        so_far |= variants(block);
        if rows[last + 1..=block[0]].iter().any(Row::goes_on) {
            has_antara = true;
            continue;
        }
        let has_name = is_named && opens_with_name(rows, start, block);
        let is_repeated =
            |row: &Row| head.iter().any(|other| row.fact(bytes).is_some_and(|key| other.fact(bytes) == Some(key)));
        let signs = [
            (rule.is_some() && !is_ruled, STRONG),
            (has_name, STRONG),
            (has_name && count(start).is_some() && count(0).is_some(), 1),
            (is_number(&rows[start]) && head.iter().any(is_number), STRONG),
            (count(block[0]) == Some(b"1") && count(last).is_some(), STRONG),
            (lead.iter().any(is_repeated), STRONG),
            // A piece may come back to its sthayi.
            (opens(lead) && has_antara && rows[block[0]].opening != rows[opening].opening, STRONG),
            (blanks(&[last, block[0]]) > usual, 1),
        ];
        let shown: u32 = signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum();
        let is_sure = shown + clashes.min(STRONG) >= SURE;
        if shown > 0 || clashes >= STRONG {
            seams.push(Seam { row: start, is_sure, is_foreign: clashes > 0 });
        }
        if is_sure {
            (so_far, opening, has_antara) = (variants(block), block[0], false);
        }
    }
    seams
}

/// Whether a block of notes has a name over it, from the row `start`, and not the first of its lines of lyrics.
fn opens_with_name(rows: &[Row], start: usize, block: &[usize]) -> bool {
    let row = &rows[start];
    let is_sung_above = |&at: &usize| {
        rows[at - 1].role == Role::Other
            && rows[at - 1].said.topic < Some(Class::Beats)
            && rows[at - 1].said.unknown > 0
    };
    let ends_with_notes = rows.get(block[block.len() - 1] + 1).is_none_or(|next| next.follows_blank() || next.is_rule);
    row.could_be_name
        && row.role == Role::Other
        && start < block[0]
        && !(start + 1 == block[0] && ends_with_notes && block.iter().all(is_sung_above))
}

/// How many swaras two sets have in different variants only. Ni alone does not count, as so many ragas have both.
fn clashes(ours: u32, theirs: u32) -> u32 {
    let clash = |degree: &u32| {
        let [ours, theirs] = [ours, theirs].map(|variants| variants >> (4 * degree) & 15);
        ours != 0 && theirs != 0 && ours & theirs == 0
    };
    let others = (0..u32::from(NI)).filter(clash).count() as u32;
    others + u32::from(others > 0 && clash(&NI.into()))
}
