//! Holds a chant against one mode: its final, its range and its formulas.

use super::modes::{self, FINALS};
use super::readings::{lowered_note, proper, staff_step};
use crate::learn::highest;
use crate::melody::{Boundary, Caveat, Note, Piece, Tradition, white_key};
use crate::model::formulas::Spelling;
use crate::model::{Label, Scorer};
use crate::tradition::review::{Fault, stretches};
use crate::tradition::{FindingKind, Review, lowered};

/// The steps below and above its final that an authentic mode may reach, and a plagal one: the octave, and the licence
/// that theorists allow at each end.
const RANGES: [(i32, i32); 2] = [(-2, 8), (-4, 5)];
/// About how many semitones above its final each of the two lies on average.
const CENTRES: [f32; 2] = [4.5, 1.5];
const FEWEST_IN_A_STRETCH: usize = 12;
/// The log odds by which a mode on another final must lead in a stretch.
const LEAD: f32 = 9.0;

pub(super) fn of(scorer: &Scorer, piece: &Piece, entry: usize) -> Review {
    let (label, all, notes) = (&scorer.labels()[entry], &piece.melody().notes, proper(&piece.reading));
    let mut review = Review { entry, notes: all.clone(), assumed: Vec::new(), faults: Vec::new() };
    let (Some(mode), Some(&last)) = (modes::number(label), notes.last()) else { return review };
    if notes.len() < all.len() {
        review.assumed.push(format!("only the chant before its verse is checked, which is notes 1-{}", notes.len()));
    }
    let (name, title) = (|note: Note| note.name(Tradition::Chant), Tradition::Chant.title(&label.name));
    let is_transposed = is_transposed(piece, notes, label, mode);
    let final_note = if is_transposed { last } else { Note::new(FINALS[mode], Boundary::None) };
    let shift = i32::from(final_note.pitch) - i32::from(FINALS[mode]);
    if is_transposed {
        review.assumed.push(format!("it is taken as transposed, with its final on {}", name(last)));
    } else if last.pitch != final_note.pitch {
        let sentence = format!(
            "it ends on {}, but the final of {title} is {}: look at the last notes, the clef and the mode",
            name(last),
            name(final_note)
        );
        review.faults.push((FindingKind::Final, notes.len() - 1..notes.len(), sentence));
    }

    let moved: Vec<Note> = notes.iter().map(|note| lowered_note(*note, shift)).collect();
    let is_foreign = |&at: &usize| label.forbidden.has(notes[at].class()) && label.forbidden.has(moved[at].class());
    review.faults.extend((0..notes.len()).filter(is_foreign).map(|at| {
        let sentence = format!("{} is not a note of {title}: look at its accidental, and at the clef", name(notes[at]));
        (FindingKind::Foreign, at..at + 1, sentence)
    }));

    let (low, high) = RANGES[mode % 2];
    let [low, high] = [low, high].map(|steps| staff_step(&final_note) + steps);
    let beyond = |note: &Note| staff_step(note) - staff_step(note).clamp(low, high);
    let mut end = 0;
    for run in notes.chunk_by(|a, b| beyond(a).signum() == beyond(b).signum()) {
        end += run.len();
        let Some(&furthest) = run.iter().filter(|note| beyond(note) != 0).max_by_key(|note| beyond(note).abs()) else {
            continue;
        };
        let (way, is_the_others) =
            if beyond(&furthest) > 0 { ("above", mode % 2 == 1) } else { ("below", mode % 2 == 0) };
        let advice =
            if is_the_others { format!("it may be in mode {}", (mode ^ 1) + 1) } else { "look at the clef".into() };
        let [from, to] = [low, high].map(|step| name(natural_at(step)));
        let sentence = format!("{} lies {way} the range of {title}, which is {from} to {to}: {advice}", name(furthest));
        review.faults.push((FindingKind::Range, end - run.len()..end, sentence));
    }
    review.faults.extend(drifts(scorer, &moved, entry, &title));
    review
}

fn natural_at(step: i32) -> Note {
    Note::new(lowered(0, -white_key(step)), Boundary::None)
}

/// Whether a last note that is not the final stands for it: the source says so, or the whole chant lies that much higher
/// or lower, at a pitch where the mode's intervals can be written.
fn is_transposed(piece: &Piece, notes: &[Note], label: &Label, mode: usize) -> bool {
    let shift = notes.last().map_or(0, |last| i32::from(last.pitch) - i32::from(FINALS[mode]));
    let mean = notes.iter().map(|note| f32::from(note.pitch)).sum::<f32>() / notes.len() as f32;
    let above = mean - f32::from(FINALS[mode]) - CENTRES[mode % 2];
    // A chant is often moved up a fifth for the sake of a few notes that cannot be written at home.
    let strange = notes.iter().filter(|&&note| label.forbidden.has(lowered_note(note, shift).class())).count();
    let keeps_intervals = strange <= if shift == 7 { notes.len() / 10 } else { 0 };
    let is_usual = matches!(shift.rem_euclid(12), 0 | 7) || notes.iter().any(|note| note.accidental != 0);
    let lies_there = (above - shift as f32).abs() < above.abs();
    shift != 0 && (piece.caveat == Some(Caveat::Transposed) || is_usual && keeps_intervals && lies_there)
}

fn drifts(scorer: &Scorer, notes: &[Note], entry: usize, title: &str) -> Vec<Fault> {
    let Some(repertoire) = &scorer.model.recipe.repertoire else { return Vec::new() };
    let rival = |notes: &[Note]| {
        let scores = repertoire.formulas.likelihoods(Spelling::Plain, notes).notes;
        // The two modes on one final share their formulas, and the range tells them apart.
        let (best, own) = (highest(&scores), scores[entry].max(*scores.get(entry ^ 1)?));
        (scores[best] - own >= LEAD).then_some(best)
    };
    let fault = |(at, rival): (_, usize)| {
        let rival = Tradition::Chant.title(&scorer.labels()[rival].name);
        (
            FindingKind::Stretch,
            at,
            format!("this stretch moves as {rival} does, and not as {title}: compare another source"),
        )
    };
    stretches(notes, FEWEST_IN_A_STRETCH, rival).into_iter().map(fault).collect()
}
