//! Holds a piece against one raga, and words each finding for a student.

use std::borrow::Cow;
use std::ops::Range;

use super::readings::filled;
use super::rules::{Rules, runs};
use super::{Ragas, Variants, scores};
use crate::learn::highest;
use crate::melody::{Boundary, Note, Piece};
use crate::model::{Label, Scorer, Swaras};
use crate::tradition::review::{Fault, stretches};
use crate::tradition::{FindingKind, Hypothesis, Review, lowered};

/// A shorter piece is only a phrase, and need hold no pakad.
const FEWEST_FOR_A_PAKAD: usize = 16;
const FEWEST_IN_A_STRETCH: usize = 12;
/// The log odds by which another raga must lead in a stretch.
const LEAD: f32 = 5.0;

impl Ragas {
    pub(super) fn reviewed(&self, scorer: &Scorer, piece: &Piece, forms: Range<usize>) -> Review {
        let readings = self.spelled(piece);
        let variants = |reading| if piece.tonic_known { (self.variants)(reading) } else { Variants::Given };
        let try_with = |(reading, entry): (usize, usize)| {
            let (raga, written) = (&scorer.labels()[entry], &readings[reading]);
            // Only letters that are open take the raga's variants. A shuddha Ma is not made tivra to suit it.
            let notes = if variants(written) == Variants::Open {
                settled(&written.notes, raga)
            } else {
                written.notes.to_vec()
            };
            let foreign = notes.iter().filter(|note| raga.forbidden.has(note.class())).count();
            let lacking = raga.scale().without(raga.weak).without(Swaras::of(&notes)).len();
            let faults = self.faults_of(scorer, entry, &notes);
            // One stray note does not make it a form in which many of the rest would be weak.
            let weak = notes.iter().filter(|note| raga.weak.has(note.class())).count();
            (
                (4 * foreign + weak + faults.len() + lacking, foreign),
                reading,
                Review { entry, notes, assumed: Vec::new(), faults },
            )
        };
        let tries = (0..readings.len()).flat_map(|reading| forms.clone().map(move |entry| (reading, entry)));
        let (cost, reading, mut review) =
            tries.map(try_with).min_by_key(|it| it.0).expect("a label has a form, and a piece a reading");
        let (taken, variants) = (&readings[reading], variants(&readings[reading]));
        let name = &scorer.labels()[review.entry].name;
        let assumed = [
            (taken.dialect != piece.reading.dialect)
                .then(|| format!("it is read as {}, which suits {name}", taken.dialect)),
            taken.tonic.map(|tonic| format!("Sa is taken to be the written {tonic}, which suits {name}")),
            (variants == Variants::Open).then(|| format!("letters with no number are taken as the variants of {name}")),
            (variants == Variants::Unmarked && cost.1 > 0).then(|| {
                "no note is marked komal or tivra: if the marks were lost or left out, put them in".to_owned()
            }),
        ];
        review.assumed.extend(assumed.into_iter().flatten());
        let drifts = self.drifts(scorer, taken, &review, forms);
        review.faults.extend(drifts);
        review
    }

    fn spelled_out(&self, notes: &[Note]) -> String {
        notes.iter().map(|&note| self.note_name(note)).collect::<Vec<_>>().join(" ")
    }

    fn faults_of(&self, scorer: &Scorer, entry: usize, notes: &[Note]) -> Vec<Fault> {
        let (raga, model) = (&scorer.labels()[entry], &scorer.model);
        let rules = Rules::new(raga, model.examples[model.range(entry)].iter().map(|example| &*example.notes));
        let (name, runs, [aroh, avroh, ..]) = (&raga.name, runs(notes), self.facts.terms);
        let foreign = (0..notes.len()).filter(|&at| raga.forbidden.has(notes[at].class()));
        let mut faults: Vec<Fault> =
            foreign.map(|at| (FindingKind::Foreign, at..at + 1, self.foreign(notes[at], raga))).collect();
        for (kind, at) in rules.broken(&runs) {
            let made: Vec<Note> = runs[at.clone()].iter().map(|run| notes[run.notes.start]).collect();
            let (all, [from, second]) = (self.spelled_out(&made), [made[0], made[1]].map(|note| self.note_name(note)));
            let [up, down] = [&raga.aroh, &raga.avroh].map(|line| self.spelled_out(line));
            let sentence = match kind {
                FindingKind::Ascent => format!(
                    "{all} climbs through {second}, which {name} leaves out going up: skip it or turn back from it, as the {aroh} is {up}"
                ),
                FindingKind::Descent => format!(
                    "{all} falls through {second}, which {name} leaves out coming down: skip it, as the {avroh} is {down}"
                ),
                _ => format!(
                    "{name} does not go straight from {from} to {second}: follow the {aroh} {up} and the {avroh} {down}"
                ),
            };
            faults.push((kind, runs[at.start].notes.end - 1..runs[at.end - 1].notes.start + 1, sentence));
        }
        if notes.len() >= FEWEST_FOR_A_PAKAD && !rules.has_pakad(&runs) {
            let sentence = format!("no phrase that marks {name} occurs: work in {}", self.pakad(raga));
            faults.push((FindingKind::MissingPakad, 0..notes.len(), sentence));
        }
        faults
    }

    fn pakad(&self, raga: &Label) -> String {
        raga.phrases.iter().take(2).map(|phrase| self.spelled_out(phrase)).collect::<Vec<_>>().join(" or ")
    }

    /// Offers the raga's own variant of the letter, or else its notes on either side.
    fn foreign(&self, note: Note, raga: &Label) -> String {
        let own = |distance: i8| {
            let pitch = note.pitch.saturating_add(distance);
            let known = raga.lines().flatten().find(|it| it.class() == Note::new(pitch, Boundary::None).class())?;
            Some(Note { pitch, ..*known })
        };
        let variant = [-1, 1, -2, 2].into_iter().filter_map(own).find(|it| it.degree() == note.degree());
        let name = |note: Note| format!("{}{}", self.note_name(note), (self.in_words)(note));
        let remedy = match variant {
            Some(variant) => name(variant),
            None => {
                let sides = [-1, 1].into_iter().filter_map(|way| (1..12).find_map(|distance| own(way * distance)));
                format!("{}, or leave it out", sides.map(|note| self.note_name(note)).collect::<Vec<_>>().join(" or "))
            }
        };
        format!("{} is not a note of {}: use {remedy}", name(note), raga.name)
    }

    /// The stretches that another raga explains far better, with its notes alone and one of its phrases.
    fn drifts(&self, scorer: &Scorer, taken: &Hypothesis, review: &Review, forms: Range<usize>) -> Vec<Fault> {
        let labels = scorer.labels();
        let blank = Hypothesis { notes: Cow::Borrowed(&[]), ..taken.clone() };
        let rival = |notes: &[Note]| {
            let stretch = Hypothesis { notes: Cow::Borrowed(notes), ..blank.clone() };
            let scores = scores::of(scorer, &stretch, &scorer.weights);
            let (best, own) = (highest(&scores[..labels.len()]), scores[forms.start + highest(&scores[forms.clone()])]);
            let fits = notes.iter().all(|note| !labels[best].forbidden.has(note.class()));
            let has_pakad = || Rules::new(&labels[best], std::iter::empty()).has_pakad(&runs(notes));
            (scores[best] - own >= LEAD && fits && has_pakad()).then_some(best)
        };
        let raga = &labels[review.entry];
        let fault = |(at, rival): (Range<usize>, usize)| {
            let (rival, name, pakad) = (&labels[rival].name, &raga.name, self.pakad(raga));
            (FindingKind::Stretch, at, format!("this stretch sounds like {rival}: bring {name} back with {pakad}"))
        };
        stretches(&review.notes, FEWEST_IN_A_STRETCH, rival).into_iter().map(fault).collect()
    }
}

/// Gives each open letter the raga's variant. Of two, that is the aroh's where the melody goes up, and else the avroh's.
fn settled(written: &[Note], raga: &Label) -> Vec<Note> {
    let (mut notes, mut rises) = (filled(written, raga), false);
    for at in (0..notes.len()).rev() {
        let (note, next) = (written[at], written.get(at + 1).filter(|next| next.pitch != written[at].pitch));
        rises = next.map_or(rises, |next| next.pitch > note.pitch);
        let line = if rises { &raga.aroh } else { &raga.avroh };
        if let Some(own) = line.iter().find(|own| note.accidental == 0 && own.degree() == note.degree()) {
            let pitch = lowered(note.pitch, note.class() as i32 - own.class() as i32);
            notes[at] = Note { pitch, accidental: own.accidental, ..note };
        }
    }
    notes
}
