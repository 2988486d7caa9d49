//! Reasons that a musician can check against the notation.

use std::ops::Range;

use serde::Serialize;

use super::contents::written;
use super::ranking::Taken;
use super::{Abstention, Identification, Identifier};
use crate::melody::{Melody, Note, Piece, Tradition};
use crate::model::grammar::{Events, Move, classes_of};
use crate::model::{Label, Scorer};
use crate::tradition::{Hypothesis, Lack, names};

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
    /// The notes as they were taken, where that is not as they were read: from another Sa, or in another dialect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
    #[serde(skip)]
    pub(super) left_out: bool,
}

/// One occurrence of a characteristic phrase.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PhraseMatch {
    /// The piece's own notes, named from the Sa that was taken.
    pub phrase: String,
    /// The table's phrase that they follow, in any octave and rhythm.
    pub follows: String,
    /// The piece's notes that make it.
    pub notes: Range<usize>,
}

impl Evidence {
    pub(super) fn is_left_out(&self) -> bool {
        self.left_out
    }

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
        let taken: Option<Vec<&str>> = self.notes.as_ref().map(|notes| notes.split(' ').collect());
        let name = |at: usize| match &taken {
            Some(taken) => taken.get(at).map(|&name| name.to_owned()),
            None => notes.get(at).map(|note| note.name(*tradition)),
        };
        let foreign: Vec<String> =
            self.foreign.iter().filter_map(|&at| Some(format!("{} at note {}", name(at)?, at + 1))).collect();
        sentences.extend((!foreign.is_empty()).then(|| format!("these do not belong: {}", some(foreign))));
        sentences.extend(self.contrast.iter().cloned());
        sentences
    }
}

impl Identifier {
    /// The reasons for an answer that [`identify`](Self::identify) gave for this piece.
    pub fn explain(&self, piece: &Piece, answer: &Identification) -> Evidence {
        let Taken { scorer, hypothesis: taken } = &answer.taken;
        let (Some(first), notes, tradition) = (answer.candidates.first(), &*taken.notes, piece.melody().tradition)
        else {
            return Evidence::default();
        };
        let view = taken.view(scorer);
        let foreign = view.grammar().foreign(first.entry);
        let mut contrast = match answer.candidates.get(1) {
            _ if matches!(answer.abstained, Some(Abstention::BareScale(_))) => {
                vec!["only movement can tell ragas with the same notes apart, and a scale shows none".to_owned()]
            }
            Some(second) if second.tonic != first.tonic => {
                let [a, b] =
                    [first, second].map(|c| format!("{} takes {} as Sa", c.label, c.tonic.unwrap_or_default()));
                vec![format!("{a}, and {b}")]
            }
            Some(second) => contrast(scorer, taken, [first.entry, second.entry]),
            None => Vec::new(),
        };
        contrast.splice(..0, taken.remark.clone());
        let mut phrases = phrases(&view.labels()[first.entry], notes, tradition);
        phrases.extend(tradition.theory().formulas(scorer, taken, first.entry).into_iter().map(|at| {
            let [phrase, follows] =
                [&piece.melody().notes, notes].map(|it| names(it.get(at.clone()).unwrap_or(&[]), tradition));
            PhraseMatch { phrase, follows, notes: at }
        }));
        Evidence {
            phrases,
            foreign: (0..notes.len()).filter(|&at| foreign.has(notes[at].class())).collect(),
            contrast,
            left_out: false,
            notes: (notes != piece.melody().notes && taken.lack != Lack::Variants).then(|| names(notes, tradition)),
        }
    }
}

/// The pitch class of each run of one swara, and where each starts and the last ends.
fn runs(notes: &[Note], classes: &mut Vec<u8>, starts: &mut Vec<usize>) {
    classes.clear();
    starts.clear();
    for (at, class) in notes.iter().map(|note| note.class() as u8).enumerate() {
        if classes.last() != Some(&class) {
            classes.push(class);
            starts.push(at);
        }
    }
    starts.push(notes.len());
}

/// Where the raga's phrases occur, in any octave and rhythm. A phrase inside a longer one is left out.
fn phrases(raga: &Label, notes: &[Note], tradition: Tradition) -> Vec<PhraseMatch> {
    let (mut classes, mut starts) = (Vec::with_capacity(notes.len()), Vec::with_capacity(notes.len() + 1));
    let (mut wanted, mut unused, mut found) = (Vec::with_capacity(32), Vec::with_capacity(32), Vec::with_capacity(64));
    runs(notes, &mut classes, &mut starts);
    let triple = |run: [u8; 3]| run.iter().fold(0, |code, &class| code * 12 + u16::from(class));
    let triples: Vec<u16> = classes.array_windows().map(|&run| triple(run)).collect();
    for (number, phrase) in raga.phrases.iter().enumerate() {
        runs(phrase, &mut wanted, &mut unused);
        let Some(opening) = wanted.first_chunk().map(|&run| triple(run)) else { continue };
        let opens = triples.iter().enumerate().filter(|&(_, &run)| run == opening);
        let places = opens.map(|(at, _)| at).filter(|&at| classes[at..].starts_with(&wanted));
        found.extend(places.map(|at| (starts[at]..starts[at + wanted.len()], number)));
    }
    found.sort_unstable_by_key(|(notes, number)| (notes.start, usize::MAX - notes.end, *number));
    found.dedup_by(|next, kept| next.0.end <= kept.0.end);
    // A phrase that comes again is mostly sung alike, and copying its text is quicker than spelling it.
    let mut firsts: Vec<Option<PhraseMatch>> = vec![None; raga.phrases.len()];
    let quoted = |(at, number): (Range<usize>, usize)| {
        let spelling = |at: &Range<usize>| notes[at.clone()].iter().map(|note| (note.pitch, note.accidental));
        let first = firsts[number].get_or_insert_with(|| {
            let (phrase, follows) = (names(&notes[at.clone()], tradition), written(&raga.phrases[number], tradition));
            PhraseMatch { phrase, follows, notes: at.clone() }
        });
        let is_alike = spelling(&first.notes).eq(spelling(&at));
        let phrase = if is_alike { first.phrase.clone() } else { names(&notes[at.clone()], tradition) };
        PhraseMatch { phrase, follows: first.follows.clone(), notes: at }
    };
    found.into_iter().map(quoted).collect()
}

/// What separates the first of two labels from the second.
fn contrast(scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
    let tradition = scorer.model.recipe.tradition;
    let mut sentences = tradition.theory().contrast(scorer, taken, labels);
    let [a, b] = labels.map(|label| tradition.title(&scorer.labels()[label].name));
    sentences.extend(telling_moves(scorer, taken, labels, [&a, &b]));
    if sentences.is_empty() {
        sentences.push(format!("no single note or move tells {a} from {b}"));
    }
    sentences
}

/// The two moves that most favour the first candidate, leaving out those with a note that the second lacks.
fn telling_moves(scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2], [a, b]: [&str; 2]) -> Vec<String> {
    let (grammar, notes) = (taken.view(scorer).grammar(), &*taken.notes);
    let foreign = grammar.foreign(labels[1]);
    let lead = |a_move| grammar.log_chance(labels[0], a_move) - grammar.log_chance(labels[1], a_move);
    let moves = Events::new(notes).moves;
    let shared = moves.iter().filter(|it| classes_of(it.code).filter(|&class| !foreign.has(class)).count() == 3);
    let mut moves: Vec<(f32, &Move)> = shared.map(|it| (lead(it.code), it)).filter(|&(lead, _)| lead > 0.7).collect();
    moves.sort_by(|a, b| (b.0 * b.1.weight).total_cmp(&(a.0 * a.1.weight)));
    let sentence = |&(_, &Move { code, count, .. }): &(f32, &Move)| {
        let names: Vec<_> =
            classes_of(code).map(|class| taken.class_name(class, scorer.model.recipe.tradition)).collect();
        let times = if count == 1 { "once".to_owned() } else { format!("{count} times") };
        format!("{} after {} ({times}) is more usual in {a} than in {b}", names[2], names[..2].join(" "))
    };
    moves.iter().take(2).map(sentence).collect()
}
