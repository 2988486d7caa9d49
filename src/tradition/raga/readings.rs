//! The ways in which a raga's notes may be meant: one for each dialect that they allow, each place of Sa, and letters
//! whose variants are left open.

use std::borrow::Cow;

use super::Ragas;
use crate::melody::{Note, Piece, Reading, STEPS, lines};
use crate::model::{Label, Swaras, Tuning};
use crate::tradition::{Hypothesis, Lack, Trust, lowered};

/// Where the middle of a melody usually lies: between Ma and Pa.
const CENTRE: f32 = 6.0;

/// What a text shows of its notes' variants.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tradition) enum Variants {
    Given,
    /// Every note reads as shuddha, which it also would if the marks had been lost.
    Unmarked,
    /// Some or all are left to the reader's knowledge of the raga.
    Open,
}

impl Ragas {
    /// The melodies that the spelling and the tonic allow.
    pub(super) fn spelled<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>> {
        let readings = [&piece.reading].into_iter().chain(piece.reading.alternative.as_deref());
        if piece.tonic_known {
            readings.map(Hypothesis::as_written).collect()
        } else {
            readings.flat_map(|reading| (0..12).map(move |sa| self.with_sa_at(reading, sa))).collect()
        }
    }

    /// Those, and the letters alone where variants may be missing, each with its prior.
    pub(super) fn weighed<'a>(&self, piece: &'a Piece, tuning: &Tuning) -> Vec<Hypothesis<'a>> {
        let mut all = self.spelled(piece);
        let variants: Vec<Variants> =
            all.iter().map(|it| if piece.tonic_known { (self.variants)(it) } else { Variants::Given }).collect();
        all.iter_mut()
            .filter(|it| it.dialect != piece.reading.dialect)
            .for_each(|it| it.log_prior = libm::logf(tuning.other_dialect));
        for hypothesis in all.iter_mut().filter(|it| it.tonic.is_some()) {
            // Lines come to rest on Sa in every raga.
            let lines = || lines(&hypothesis.notes);
            let on_sa = lines().filter(|line| line[line.len() - 1].class() == 0).count();
            hypothesis.log_prior += tuning.endings * on_sa as f32 / (lines().count() + 3) as f32;
        }
        if variants.contains(&Variants::Open) {
            return all.into_iter().map(|it| letters(it, None)).collect();
        }
        if let Some(at) = variants.iter().position(|&it| it == Variants::Unmarked).filter(|_| tuning.lost_marks > 0.0) {
            let remark = "no note is marked komal or tivra, so it is read as if those marks had been lost";
            let lost =
                Hypothesis { log_prior: libm::logf(tuning.lost_marks), ..letters(all[at].clone(), Some(remark)) };
            all.iter_mut().for_each(|it| {
                (it.trust, it.log_prior) = (Trust::Letters, it.log_prior + libm::log1pf(-tuning.lost_marks))
            });
            // Teachers also leave Ma unmarked where the raga has only the tivra one.
            let raised = |note: &Note| Note { pitch: note.pitch + i8::from(note.class() == 5), ..*note };
            let notes: Cow<[Note]> = all[at].notes.iter().map(raised).collect();
            if all.iter().all(|it| it.notes != notes) {
                let (remark, log_prior) =
                    ("no Ma is marked tivra, but all are read so", libm::logf(tuning.lost_marks / 2.0));
                all.push(Hypothesis { notes, log_prior, remark: Some(remark.into()), ..all[at].clone() });
            }
            all.push(lost);
        }
        all
    }

    /// The melody relative to the written pitch class `sa`, in the octave that puts it around madhya saptak.
    fn with_sa_at<'a>(&self, reading: &'a Reading, sa: usize) -> Hypothesis<'a> {
        let notes = &reading.melody.notes;
        let mean = notes.iter().map(|note| i64::from(note.pitch)).sum::<i64>() as f32 / notes.len() as f32;
        let shift = sa as i32 + 12 * libm::roundf((mean - sa as f32 - CENTRE) / 12.0) as i32;
        let moved = |note: &Note| {
            let grace = note.grace.map(|grace| lowered(grace, shift));
            (self.spell)(Note { pitch: lowered(note.pitch, shift), grace, ..*note })
        };
        let names = if reading.dialect.tradition().is_some() { &self.facts.classes } else { &STEPS };
        let notes = notes.iter().map(moved).collect();
        Hypothesis { tonic: Some(names[sa]), trust: Trust::Tonic, notes, ..Hypothesis::as_written(reading) }
    }

    /// The form and the reading that agree best, where any letter that may be open takes that form's variant.
    pub(super) fn fitted<'a>(&self, piece: &'a Piece, forms: &[Label]) -> (usize, Cow<'a, [Note]>) {
        let mut best: Option<(usize, usize, Cow<'a, [Note]>)> = None;
        for reading in self.spelled(piece) {
            let variants = if piece.tonic_known { (self.variants)(&reading) } else { Variants::Given };
            for (form, raga) in forms.iter().enumerate() {
                let notes = if variants == Variants::Given {
                    reading.notes.clone()
                } else {
                    filled(&reading.notes, raga).into()
                };
                let foreign = notes.iter().filter(|note| raga.forbidden.has(note.class())).count();
                let lacking = raga.scale().without(raga.weak).without(Swaras::of(&*notes)).len();
                // A changed note is better than a foreign one, and worse than one that fits as it stands.
                let cost = 4 * foreign + 2 * lacking + usize::from(notes != reading.notes);
                if best.as_ref().is_none_or(|best| cost < best.0) {
                    best = Some((cost, form, notes));
                }
            }
        }
        best.map(|(_, form, notes)| (form, notes)).expect("a label has a form, and a piece a reading")
    }
}

pub(super) fn letters<'a>(written: Hypothesis<'a>, remark: Option<&str>) -> Hypothesis<'a> {
    let numbered = written.notes.iter().copied().filter(|note| note.accidental != 0).collect();
    let notes = written.notes.iter().map(|note| note.natural()).collect();
    Hypothesis {
        notes,
        numbered,
        lack: Lack::Variants,
        trust: Trust::Letters,
        remark: remark.map(String::from),
        ..written
    }
}

/// Gives each note that has no number the variant of its letter that the raga uses most.
pub(super) fn filled(notes: &[Note], raga: &Label) -> Vec<Note> {
    let usual: [Option<Note>; 7] = std::array::from_fn(|degree| {
        let mut same: Vec<Note> = raga.lines().flatten().copied().filter(|note| note.degree() == degree).collect();
        same.sort_by_key(|note| note.class());
        same.chunk_by(|a, b| a.class() == b.class()).max_by_key(|run| run.len()).map(|run| run[0])
    });
    let fill = |note: &Note| match usual[note.degree()].filter(|_| note.accidental == 0) {
        Some(usual) => {
            let pitch = lowered(note.pitch, note.class() as i32 - usual.class() as i32);
            Note { pitch, accidental: usual.accidental, ..*note }
        }
        None => *note,
    };
    notes.iter().map(fill).collect()
}
