//! What the traditions of India share: labels from a table of ragas, and notes counted from Sa.

mod readings;
mod reasons;

use super::{Facts, Hypothesis, Theory};
use crate::melody::{Boundary, Note, Piece};
use crate::model::names::fold;
use crate::model::{Label, Scorer, Swaras};

/// A tradition of ragas, given by what it does its own way.
pub(super) struct Ragas {
    pub(super) facts: Facts,
    pub(super) note_name: fn(Note) -> String,
    pub(super) entry: fn(serde_json::Value) -> Result<Label, String>,
    /// The rules of its table besides those of every raga, each with whether it holds.
    pub(super) rules: fn(&Label) -> Vec<(bool, &'static str)>,
}

impl Theory for Ragas {
    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn note_name(&self, note: Note) -> String {
        (self.note_name)(note)
    }

    fn built_in(&self) -> Option<Vec<Label>> {
        None
    }

    fn entry(&self, written: serde_json::Value) -> Result<Label, String> {
        (self.entry)(written)
    }

    fn faults(&self, raga: &Label) -> Vec<String> {
        let graces = raga.lines().flatten().filter_map(|note| note.grace).map(|pitch| Note::new(pitch, Boundary::None));
        let sung = Swaras::of(raga.lines().flatten()).with(Swaras::of(&graces.collect::<Vec<_>>()));
        let (scale, strong) = (raga.scale(), raga.vadi.with(raga.samvadi).with(raga.resting));
        let strays = [
            (sung.with(raga.weak).without(raga.forbidden.others()), "forbidden notes are used"),
            (scale.with(raga.weak).with(raga.forbidden).others(), "notes are neither used nor forbidden"),
            (strong.without(scale), "vadi, samvadi or resting notes are in neither aroh nor avroh"),
            (strong.without(raga.weak.others()), "vadi, samvadi or resting notes are also weak"),
            (Swaras(1).without(scale), "aroh and avroh lack the tonic"),
        ];
        let strays = strays.into_iter().filter(|(stray, _)| stray.len() > 0);
        let rise = |line: &[Note]| line.first().zip(line.last()).map_or(0, |(a, b)| b.pitch.cmp(&a.pitch) as i8);
        let rules = [
            (!fold(&raga.name).is_empty(), "the name is empty"),
            (rise(&raga.aroh) > 0, "the aroh does not rise"),
            (rise(&raga.avroh) < 0, "the avroh does not fall"),
            (raga.lines().all(|line| line.len() >= 2), "each phrase must have at least two notes"),
        ];
        let broken = rules.into_iter().chain((self.rules)(raga)).filter(|(holds, _)| !holds);
        let strays = strays.map(|(stray, fault)| format!("{fault}: {}", stray.names(&self.facts.classes)));
        strays.chain(broken.map(|(_, fault)| fault.to_owned())).collect()
    }

    fn readings<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>> {
        readings::of(piece, &self.facts.classes)
    }

    fn hypotheses<'a>(&self, piece: &'a Piece, _: &Scorer) -> Vec<Hypothesis<'a>> {
        self.readings(piece)
    }

    /// It only steps through its notes, over about an octave, turning once at most.
    fn bare_scale(&self, notes: &[Note]) -> Option<Swaras> {
        if notes.len() > 64 {
            return None;
        }
        let scale = Swaras::of(notes);
        let mut pitches: Vec<i32> = notes.iter().map(|note| note.pitch.into()).collect();
        pitches.dedup();
        let between = |pair: &[i32]| pair[0].min(pair[1]) + 1..pair[0].max(pair[1]);
        let skips = |pair: &[i32]| between(pair).any(|pitch| scale.has(pitch.rem_euclid(12) as usize));
        let turns = pitches.windows(3).filter(|run| (run[0] < run[1]) != (run[1] < run[2])).count();
        let span = pitches.iter().max()? - pitches.iter().min()?;
        (scale.len() >= 5 && span >= 9 && turns <= 1 && !pitches.windows(2).any(skips)).then_some(scale)
    }

    fn contrast(&self, scorer: &Scorer, notes: &[Note], labels: [usize; 2]) -> Vec<String> {
        reasons::contrast(scorer, notes, labels, &self.facts.classes)
    }
}
