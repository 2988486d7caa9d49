//! Why a chant is in one mode rather than another: its final, range and reciting tone, and the formulas in it.

use std::ops::Range;

use super::modes::{self, FINALS, NAMES, TENORS};
use crate::melody::{Boundary, Note, STEPS, Tradition};
use crate::model::{Scorer, Swaras};
use crate::tradition::{Hypothesis, Lack, names};

/// The most formulas that are cited.
const MOST_CITED: usize = 3;
/// A formula is a mode's if at least this many of its chants have it, and more of them than of any other mode.
const FEWEST_CHANTS: u32 = 5;

/// The mode's most telling formulas in the notes, none overlapping, in order of place, each with every mode's count.
pub(super) fn formulas<'a>(scorer: &'a Scorer, notes: &[Note], mode: usize) -> Vec<(Range<usize>, &'a [u32])> {
    let Some(repertoire) = &scorer.model.recipe.repertoire else { return Vec::new() };
    let mut found = repertoire.formulas.found(notes);
    found.retain(|(at, counts)| {
        let leads = counts.iter().filter(|&&count| count >= counts[mode]).count() == 1;
        leads && counts[mode] >= FEWEST_CHANTS && Swaras::of(&notes[at.clone()]).len() >= 3
    });
    // The mode's share of those that have it, held down where they are few.
    let telling = |counts: &[u32]| counts[mode] as f32 / counts.iter().fold(20.0, |sum, &count| sum + count as f32);
    found.sort_by(|a, b| telling(b.1).total_cmp(&telling(a.1)));
    let mut cited: Vec<(Range<usize>, &[u32])> = Vec::new();
    for (at, counts) in found {
        let is_new = |(other, _): &(Range<usize>, _)| {
            let pitches = |at: &Range<usize>| notes[at.clone()].iter().map(|note| note.pitch);
            (at.end <= other.start || other.end <= at.start) && pitches(&at).ne(pitches(other))
        };
        if cited.len() < MOST_CITED && cited.iter().all(is_new) {
            cited.push((at, counts));
        }
    }
    cited.sort_by_key(|(at, _)| at.start);
    cited
}

pub(super) fn contrast(scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
    let notes = &*taken.notes;
    let pitches = || notes.iter().map(|note| note.pitch);
    let mut counts = [0; 128];
    notes.iter().for_each(|note| counts[usize::from(note.symbol())] += 1);
    let commonest = notes.iter().max_by_key(|note| counts[usize::from(note.symbol())]).map(|note| note.pitch);
    let name = |pitch: Option<i8>| {
        let own = notes.iter().find(|note| Some(note.pitch) == pitch);
        own.map_or(Note::new(0, Boundary::None), |&note| note).name(Tradition::Chant)
    };
    let [last, low, high, commonest] = [pitches().next_back(), pitches().min(), pitches().max(), commonest].map(name);
    let ends = if taken.lack == Lack::End { "so far it".to_owned() } else { format!("it ends on {last},") };
    let chant = format!("{ends} ranges from {low} to {high} and dwells most on {commonest}");

    let describe = |mode: usize| {
        let [final_note, tenor] = [FINALS, TENORS].map(|notes| STEPS[notes[mode] as usize % 12]);
        let (number, name, range) = (mode + 1, NAMES[mode], ["above", "around"][mode % 2]);
        format!("mode {number} ({name}), untransposed, ends on {final_note}, lies {range} it and recites on {tenor}")
    };
    let modes = labels.into_iter().filter_map(|label| modes::number(&scorer.labels()[label])).map(describe);

    let cite = |(at, counts): (Range<usize>, &[u32])| {
        let verb = match (at.len() < crate::model::formulas::LONGEST, at.start) {
            (true, 0) => "opens",
            (true, _) => "closes",
            (false, _) => "is in",
        };
        let [a, b] = labels.map(|label| format!("of mode {}", scorer.labels()[label].name));
        let (formula, ours, theirs) = (names(&notes[at], Tradition::Chant), counts[labels[0]], counts[labels[1]]);
        format!("flats aside, the formula {formula} {verb} {ours} known chants {a}, and {theirs} {b}")
    };
    [chant].into_iter().chain(modes).chain(formulas(scorer, notes, labels[0]).into_iter().map(cite)).collect()
}
