//! From public pieces to an artifact's bytes.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{ARTIFACT, BOUNDARIES, CURRENCIES, Credit, envelope, v2};
use crate::melody::{Note, Piece, Visibility};
use crate::model::profiles::Profile;
use crate::model::{Example, Label, Learned, Model, Recipe, Repertoire};

/// An example that may ship. Its field is private, so `new` is the only way to an artifact.
pub(crate) struct PublicExample(Example);

impl PublicExample {
    pub(crate) fn new(piece: &Piece, recipe: &Recipe, label: usize) -> Option<Self> {
        (piece.visibility == Visibility::Public).then(|| Self(recipe.example(piece, label)))
    }

    pub(crate) fn example(&self) -> &Example {
        &self.0
    }
}

pub(crate) fn write(recipe: Recipe, examples: Vec<PublicExample>, credits: Vec<Credit>) -> Vec<u8> {
    seal(Model::build(recipe, examples.into_iter().map(|public| public.0).collect()), credits)
}

/// An artifact of what the examples teach, without them. The error says why they cannot teach it.
pub(crate) fn write_weights(
    recipe: Recipe,
    examples: Vec<PublicExample>,
    credits: Vec<Credit>,
) -> Result<Vec<u8>, String> {
    let examples: Vec<Example> = examples.into_iter().map(|public| public.0).collect();
    recipe.cannot_learn(&examples).map_or(Ok(()), Err)?;
    Ok(seal(Model::build(recipe.taught(examples), Vec::new()), credits))
}

fn seal(Model { recipe, examples, learned, profiles }: Model, credits: Vec<Credit>) -> Vec<u8> {
    let mut counts: FxHashMap<Note, usize> = FxHashMap::default();
    let table = recipe.labels.iter().flat_map(Label::lines).flatten();
    table.chain(examples.iter().flat_map(|it| &*it.notes)).for_each(|note| *counts.entry(*note).or_default() += 1);
    let mut palette: Vec<Note> = counts.keys().copied().collect();
    palette.sort_by_key(|note| (Reverse(counts[note]), *note));
    let places: FxHashMap<Note, u32> = palette.iter().copied().zip(0..).collect();
    let pack = |notes: &[Note]| notes.iter().map(|note| places[note]).collect::<v2::Packed>();
    let label = |label: &Label| v2::Label {
        name: label.name.clone(),
        aliases: label.aliases.clone(),
        facts: label.facts.clone().into_iter().collect(),
        currency: number(&CURRENCIES, label.currency),
        swaras: [label.vadi, label.samvadi, label.resting, label.weak, label.forbidden].map(|swaras| swaras.0),
        aroh: pack(&label.aroh),
        avroh: pack(&label.avroh),
        phrases: label.phrases.iter().map(|line| pack(line)).collect(),
        chalan: label.chalan.iter().map(|line| pack(line)).collect(),
        profile: label.profile.as_deref().map(profile).map(Box::new),
    };
    let note = |&Note { pitch, accidental, length, grace, liquescent, boundary }: &Note| v2::Note {
        pitch,
        accidental,
        length,
        grace,
        liquescent,
        boundary: number(&BOUNDARIES, boundary),
    };
    let stored = v2::Artifact {
        tradition: recipe.tradition.to_string(),
        credits: credits.into_iter().map(|credit| (credit.source, credit.licence, credit.pieces as u64)).collect(),
        tuning: recipe.tuning.file.bearing_on(recipe.tradition).collect(),
        palette: palette.iter().map(note).collect(),
        labels: recipe.labels.iter().map(label).collect(),
        examples: examples.iter().map(|it| (it.label as u64, it.composed, pack(&it.notes))).collect(),
        learned: learned.as_ref().map(weights),
        profiles: profiles.map(|profiles| profiles.iter().map(profile).collect()),
    };
    match recipe.repertoire.as_deref() {
        Some(taught) => envelope::seal(&ARTIFACT, &(stored, repertoire(taught))),
        None => envelope::seal(&ARTIFACT, &stored),
    }
}

fn weights(
    &Learned { schema, ref gaps, ref idf, ref weights, step, ref intercepts, .. }: &Learned,
) -> (u32, v2::Weights) {
    let (gaps, idf, weights, intercepts) = (gaps.clone(), idf.clone(), weights.clone(), intercepts.clone());
    (schema, v2::Weights { gaps, idf, weights, step, intercepts })
}

fn repertoire(Repertoire { learned, formulas, marks }: &Repertoire) -> v2::Repertoire {
    v2::Repertoire {
        learned: weights(learned),
        lengths: formulas.lengths.clone(),
        symbols: formulas.symbols.clone(),
        counts: formulas.counts.clone(),
        marks: marks.iter().zip([&0].into_iter().chain(marks)).map(|(mark, before)| mark - before).collect(),
    }
}

fn number<T: PartialEq>(all: &[T], one: T) -> u32 {
    all.iter().position(|it| *it == one).expect("each has a stored number") as u32
}

fn profile(&Profile { home, share, aspects }: &Profile) -> v2::Profile {
    v2::Profile { home, share, aspects }
}
