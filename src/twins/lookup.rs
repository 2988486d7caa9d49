//! Finds the twins of any melody among some that are kept.

use super::edits;
use super::profile::{Judge, LONG, Pieces, Profile, Sketch};
use crate::melody::Melody;

pub(crate) struct Lookup {
    melodies: Vec<Melody>,
    /// Each one's length, the hash of its triples and its sketch, which between them rule nearly all out.
    keys: Vec<(usize, u64, Sketch)>,
}

fn key(melody: &Melody) -> (usize, u64, Sketch) {
    let profile = Profile::of(melody);
    (melody.notes.len(), profile.triples, Sketch::of(&profile.symbols))
}

impl Lookup {
    pub(crate) fn new(melodies: Vec<Melody>) -> Self {
        Self { keys: melodies.iter().map(key).collect(), melodies }
    }

    /// The places of a melody's twins.
    pub(crate) fn twins_of(&self, melody: &Melody) -> Vec<usize> {
        let (ours, triples, sketch) = key(melody);
        let is_candidate = |&at: &usize| {
            let (theirs, their_triples, their_sketch) = &self.keys[at];
            let is_close = ours.abs_diff(*theirs) <= edits::allowed(ours, *theirs);
            *their_triples == triples
                || ours.max(*theirs) > LONG
                || is_close && sketch.may_be_near(their_sketch, [ours, *theirs])
        };
        let candidates: Vec<usize> = (0..self.keys.len()).filter(is_candidate).collect();
        let all: Vec<&Melody> = candidates.iter().map(|&at| &self.melodies[at]).chain([melody]).collect();
        let (pieces, mut judge, last) = (Pieces::of(&all), Judge::default(), candidates.len());
        (0..last).filter(|&other| judge.rule(&pieces, last, other).is_some()).map(|other| candidates[other]).collect()
    }
}
