//! The artifact's content. Its types are private, and its writer takes public pieces only.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Note;
use crate::corpus::{Base, Corpus, Example};
use crate::envelope::{self, ARTIFACT, LoadError};
use crate::score::Learned;
use crate::theory::Theory;
use crate::theory::modes::Profiles;
use crate::tuning::Tuning;

/// Whom an artifact's pieces come from, and under what terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Credit {
    /// The pieces' `source`, if they give one.
    pub source: Option<String>,
    /// The pieces' `licence`, if they give one.
    pub licence: Option<String>,
    /// How many public pieces say so, before twins are dropped and the cap applies.
    pub pieces: usize,
}

/// Notes as places in the palette. The commonest come first, so most take one byte.
type Packed = Vec<u32>;

/// Format 1. Released formats must keep opening, so any change here or in a type used here needs a new version.
#[derive(Serialize, Deserialize)]
struct Stored {
    credits: Vec<Credit>,
    tuning: Tuning,
    /// Each different note: pitch, length, ornaments and boundary together.
    palette: Vec<Note>,
    theory: Theory<Packed>,
    /// Label, whether model-composed, and notes. Ids and titles are left out.
    examples: Vec<(usize, bool, Packed)>,
    learned: Option<Learned>,
    profiles: Option<Profiles>,
}

/// The most ragas that a table may have. Scoring takes about 10 KB of memory for each.
pub(crate) const MAX_LABELS: usize = 2000;

pub(crate) fn read(bytes: &[u8]) -> Result<(Corpus, Vec<Credit>), LoadError> {
    unpack(envelope::open(&ARTIFACT, bytes)?).map_err(LoadError::Inconsistent)
}

fn unpack(stored: Stored) -> Result<(Corpus, Vec<Credit>), String> {
    let Stored { credits, tuning, palette, theory, examples, learned, profiles } = stored;
    tuning.validate()?;
    let in_range = |note: &Note| Note::RANGE.contains(&note.pitch) && Note::RANGE.contains(&note.grace.unwrap_or(0));
    if !palette.iter().all(in_range) {
        return Err("a note is out of range".into());
    }
    let line = |packed: &Packed| -> Result<Vec<Note>, String> {
        if packed.is_empty() || packed.iter().any(|&place| place as usize >= palette.len()) {
            return Err("a melody is empty or has a note that is not in the palette".into());
        }
        Ok(packed.iter().map(|&place| palette[place as usize]).collect())
    };
    if !(1..=MAX_LABELS).contains(&theory.len()) {
        return Err(format!("it must have from 1 to {MAX_LABELS} labels"));
    }
    let theory = theory.convert(line)?;
    if let Some(fault) = theory.ragas().iter().find_map(|raga| raga.faults().pop()) {
        return Err(fault);
    }
    if !examples.is_sorted_by_key(|example| example.0) || examples.last().is_some_and(|last| last.0 >= theory.len()) {
        return Err("an example's label is unknown or out of order".into());
    }
    if learned.as_ref().is_some_and(|learned| !learned.is_sound(theory.len())) {
        return Err("the learned weights do not match the labels".into());
    }
    let example = |(label, composed, notes)| Ok(Example { label, composed, notes: line(&notes)?.into() });
    let examples = examples.into_iter().map(example).collect::<Result<_, String>>()?;
    Ok((Corpus { base: Base { theory: Arc::new(theory), tuning }, examples, learned, profiles }, credits))
}

pub(crate) use writer::{PublicExample, write};

mod writer {
    use std::cmp::Reverse;
    use std::convert::Infallible;

    use rustc_hash::FxHashMap;

    use super::*;
    use crate::{Piece, Visibility};

    /// An example that may ship. Its field is private, so `new` is the only way to an artifact.
    pub(crate) struct PublicExample(Example);

    impl PublicExample {
        pub(crate) fn new(piece: &Piece, label: usize) -> Option<Self> {
            (piece.visibility == Visibility::Public).then(|| Self(Example::of(piece, label)))
        }

        pub(crate) fn example(&self) -> &Example {
            &self.0
        }
    }

    pub(crate) fn write(base: Base, examples: Vec<PublicExample>, credits: Vec<Credit>) -> Vec<u8> {
        let Corpus { base, examples, learned, profiles } =
            Corpus::build(base, examples.into_iter().map(|public| public.0).collect());
        let mut counts: FxHashMap<Note, usize> = FxHashMap::default();
        let table = base.theory.ragas().iter().flat_map(|raga| raga.lines()).flatten();
        table
            .chain(examples.iter().flat_map(|example| &*example.notes))
            .for_each(|note| *counts.entry(*note).or_default() += 1);
        let mut palette: Vec<Note> = counts.keys().copied().collect();
        palette.sort_by_key(|note| (Reverse(counts[note]), *note));
        let places: FxHashMap<Note, u32> = palette.iter().copied().zip(0..).collect();
        let pack = |notes: &[Note]| notes.iter().map(|note| places[note]).collect::<Packed>();
        let Ok(theory) = base.theory.convert(|line| Ok::<_, Infallible>(pack(line)));
        let examples = examples.iter().map(|example| (example.label, example.composed, pack(&example.notes))).collect();
        envelope::seal(
            &ARTIFACT,
            &Stored { credits, tuning: base.tuning, palette, theory, examples, learned, profiles },
        )
    }
}
