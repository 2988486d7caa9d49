//! Reasons that a musician can check against the notation.

use std::ops::Range;

use serde::Serialize;

use super::contents::sargam;
use super::{Abstention, Identification, Identifier, hypotheses};
use crate::melody::{STEPS, SWARAS};
use crate::score::grammar::{Heard, classes_of, damp};
use crate::theory::modes::{FINALS, MODE_NAMES, TENORS};
use crate::theory::{Raga, Swaras};
use crate::{Boundary, Melody, Note, Piece, Tradition};

/// Why the first candidate comes first. Notes are counted from 0, as in [`Melody::notes`](crate::Melody::notes).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// Its characteristic phrases that occur, in order of place.
    pub phrases: Vec<PhraseMatch>,
    /// The notes that do not belong to it.
    pub foreign: Vec<usize>,
    /// What separates it from the second candidate, in sentences.
    pub contrast: Vec<String>,
}

/// One occurrence of a characteristic phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PhraseMatch {
    /// The phrase, as the table has it.
    pub phrase: String,
    /// The piece's notes that make it.
    pub notes: Range<usize>,
}

impl Evidence {
    /// All of it in sentences, for the piece that it is about. Here notes are counted from 1.
    pub fn sentences(&self, piece: &Piece) -> Vec<String> {
        fn some(mut places: Vec<String>) -> String {
            if places.len() > 5 {
                let more = format!("and {} more", places.drain(4..).count());
                places.push(more);
            }
            places.join(", ")
        }
        let mut phrases: Vec<(&str, Vec<String>)> = Vec::new();
        for found in &self.phrases {
            let place = format!("{}-{}", found.notes.start + 1, found.notes.end);
            match phrases.iter_mut().find(|(phrase, _)| *phrase == found.phrase) {
                Some((_, places)) => places.push(place),
                None => phrases.push((&found.phrase, vec![place])),
            }
        }
        let mut sentences: Vec<String> =
            phrases.into_iter().map(|(phrase, at)| format!("the phrase {phrase} is at notes {}", some(at))).collect();
        let Melody { tradition, notes } = piece.melody();
        let foreign: Vec<String> = self
            .foreign
            .iter()
            .filter_map(|&at| Some(format!("{} at note {}", notes.get(at)?.name(*tradition), at + 1)))
            .collect();
        sentences.extend((!foreign.is_empty()).then(|| format!("these do not belong: {}", some(foreign))));
        sentences.extend(self.contrast.iter().cloned());
        sentences
    }
}

impl Identifier {
    /// The reasons for an answer that [`identify`](Self::identify) gave for this piece.
    pub fn explain(&self, piece: &Piece, answer: &Identification) -> Evidence {
        let Ok(identifier) = self.answering(piece.melody()) else { return Evidence::default() };
        let Some(taken) = hypotheses(piece, &identifier.scorer).into_iter().nth(answer.hypothesis) else {
            return Evidence::default();
        };
        let (notes, theory) = (&*taken.notes, identifier.theory());
        let Some(first) = answer.candidates.first().filter(|first| first.index < theory.len()) else {
            return Evidence::default();
        };
        let foreign = identifier.scorer.grammar().foreign(first.index);
        let mut contrast = match answer.candidates.get(1).filter(|second| second.index < theory.len()) {
            _ if matches!(answer.abstained, Some(Abstention::BareScale(_))) => {
                vec!["only movement can tell ragas with the same notes apart, and a scale shows none".to_owned()]
            }
            Some(second) if second.tonic != first.tonic => {
                let [a, b] =
                    [first, second].map(|c| format!("{} takes {} as Sa", c.label, c.tonic.unwrap_or_default()));
                vec![format!("{a}, and {b}")]
            }
            Some(second) => Contrast { identifier, notes, labels: [first.index, second.index] }.sentences(),
            None => Vec::new(),
        };
        if taken.transposed != 0 {
            let (semitones, way) = (taken.transposed.abs(), if taken.transposed > 0 { "above" } else { "below" });
            contrast.insert(
                0,
                format!("it is written {semitones} semitones {way} the usual pitch, and is described as if moved back"),
            );
        }
        Evidence {
            phrases: theory.ragas().get(first.index).map_or_else(Vec::new, |raga| phrases(raga, notes)),
            foreign: (0..notes.len()).filter(|&at| foreign.has(notes[at].class())).collect(),
            contrast,
        }
    }
}

/// Each run of one swara, as its pitch class and its notes.
fn runs(notes: &[Note]) -> (Vec<usize>, Vec<Range<usize>>) {
    let mut end = 0;
    let runs = notes.chunk_by(|a, b| a.class() == b.class()).map(|run| {
        end += run.len();
        (run[0].class(), end - run.len()..end)
    });
    runs.unzip()
}

/// Where the raga's phrases occur, in any octave and rhythm. A phrase inside a longer one is left out.
fn phrases(raga: &Raga, notes: &[Note]) -> Vec<PhraseMatch> {
    let (classes, places) = runs(notes);
    let mut found = Vec::new();
    for phrase in &raga.phrases {
        let wanted: Vec<usize> = phrase.chunk_by(|a, b| a.class() == b.class()).map(|run| run[0].class()).collect();
        let matches = |(_, run): &(usize, &[usize])| wanted.len() >= 3 && run[0] == wanted[0] && run.iter().eq(&wanted);
        let mut written = None;
        for (at, _) in classes.windows(wanted.len()).enumerate().filter(matches) {
            let phrase = written.get_or_insert_with(|| sargam(phrase)).clone();
            found.push(PhraseMatch { phrase, notes: places[at].start..places[at + wanted.len() - 1].end });
        }
    }
    found.sort_by_key(|found| (found.notes.start, usize::MAX - found.notes.end));
    found.dedup_by(|next, kept| next.notes.end <= kept.notes.end);
    found
}

/// The first two candidates, side by side.
struct Contrast<'a> {
    identifier: &'a Identifier,
    notes: &'a [Note],
    labels: [usize; 2],
}

impl Contrast<'_> {
    fn sentences(&self) -> Vec<String> {
        let mut sentences = match self.identifier.theory().ragas() {
            [] => self.modes(),
            ragas => self.ragas(self.labels.map(|label| &ragas[label])),
        };
        sentences.extend(self.moves());
        if sentences.is_empty() {
            sentences.push(format!("no single note or move tells {} from {}", self.name(0), self.name(1)));
        }
        sentences
    }

    fn name(&self, which: usize) -> String {
        let label = self.identifier.theory().label(self.labels[which]);
        if self.identifier.tradition() == Tradition::Chant { format!("mode {label}") } else { label.to_owned() }
    }

    /// A pitch class's name, without an octave.
    fn class(&self, class: usize) -> &'static str {
        if self.identifier.tradition() == Tradition::Raga { SWARAS[class] } else { STEPS[class] }
    }

    fn ragas(&self, [first, second]: [&Raga; 2]) -> Vec<String> {
        let (a, b) = (&first.name, &second.name);
        let used = Swaras::of(self.notes);
        let needs = |raga: &Raga| raga.scale().without(raga.weak);
        let mut sentences = Vec::new();
        let ours = used.without(first.forbidden).without(second.forbidden.others());
        if ours.len() > 0 {
            sentences.push(format!("it uses {ours}, which {a} has and {b} does not"));
        }
        let missing = needs(second).without(needs(first)).without(used);
        if missing.len() > 0 {
            sentences.push(format!("it lacks {missing}, which {b} needs and {a} does not"));
        }
        let grammar = self.identifier.scorer.grammar();
        let mut shares = [0.0; 12];
        self.notes.iter().for_each(|note| shares[note.class()] += 1.0);
        let share = |class: usize| shares[class] / self.notes.len() as f32;
        let usual = |class: usize| self.labels.map(|label| libm::expf(grammar.log_share(label, class)));
        let lead = |class: usize| (share(class) - usual(class)[1]).abs() - (share(class) - usual(class)[0]).abs();
        let telling = used.without(ours).iter().max_by(|&x, &y| lead(x).total_cmp(&lead(y)));
        if let Some(class) = telling.filter(|&class| lead(class) > 0.03) {
            let [here, in_a, in_b] = [share(class), usual(class)[0], usual(class)[1]].map(|x| (100.0 * x + 0.5) as u32);
            sentences
                .push(format!("{} is {here}% of the notes; {a} has about {in_a}% and {b} {in_b}%", self.class(class)));
        }
        let prior = self.labels.map(|label| self.identifier.scorer.prior[label]);
        if prior[0] > prior[1] {
            sentences.push(format!("{a} is the commoner raga"));
        }
        sentences
    }

    fn modes(&self) -> Vec<String> {
        let pitches = || self.notes.iter().map(|note| note.pitch);
        let mut counts = [0; 128];
        self.notes.iter().for_each(|note| counts[usize::from(note.symbol())] += 1);
        let commonest = self.notes.iter().max_by_key(|note| counts[usize::from(note.symbol())]).map(|note| note.pitch);
        let [last, low, high, commonest] = [pitches().next_back(), pitches().min(), pitches().max(), commonest]
            .map(|pitch| Note::new(pitch.unwrap_or(0), Boundary::None).name(Tradition::Chant));
        let mut sentences =
            vec![format!("it ends on {last}, ranges from {low} to {high} and dwells most on {commonest}")];
        for (which, mode) in self.labels.into_iter().enumerate() {
            let [final_note, tenor] = [FINALS, TENORS].map(|notes| self.class(notes[mode] as usize % 12));
            let range = ["above", "around"][mode % 2];
            let (name, greek) = (self.name(which), MODE_NAMES[mode]);
            sentences.push(format!(
                "{name} ({greek}), untransposed, ends on {final_note}, lies {range} it and recites on {tenor}"
            ));
        }
        sentences
    }

    /// The two moves that most favour the first candidate, leaving out those with a note that the second lacks.
    fn moves(&self) -> Vec<String> {
        let grammar = self.identifier.scorer.grammar();
        let foreign = grammar.foreign(self.labels[1]);
        let lead = |a_move| grammar.log_chance(self.labels[0], a_move) - grammar.log_chance(self.labels[1], a_move);
        let mut moves = Heard::new(self.notes).moves;
        moves.retain(|&(a_move, _)| lead(a_move) > 0.7 && classes_of(a_move).filter(|&c| !foreign.has(c)).count() == 3);
        moves.sort_by(|a, b| (lead(b.0) * damp(b.1)).total_cmp(&(lead(a.0) * damp(a.1))));
        let sentence = |&(a_move, count): &(usize, usize)| {
            let names: Vec<&str> = classes_of(a_move).map(|class| self.class(class)).collect();
            let (odds, a, b) = ((libm::expf(lead(a_move)) + 0.5) as u32, self.name(0), self.name(1));
            let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
            format!("{} after {} ({times}) is {odds} times as likely in {a} as in {b}", names[2], names[..2].join(" "))
        };
        moves.iter().take(2).map(sentence).collect()
    }
}
