//! Format 2 of artifacts, which is frozen. It uses no type from the rest of the crate, so nothing there can change it.
//!
//! The tradition, the knobs and a label's facts are stored by name, so that adding one needs no new version.

use serde::{Deserialize, Serialize};

/// The payload is this and then, if it has one, its [`Repertoire`].
#[derive(Serialize, Deserialize)]
pub(super) struct Artifact<Notes = Packed> {
    pub tradition: String,
    pub credits: Vec<Credit>,
    pub tuning: Vec<(String, f32)>,
    /// Each different note: pitch, length, ornaments and boundary together.
    pub palette: Vec<Note>,
    pub labels: Vec<Label>,
    pub examples: Vec<Example<Notes>>,
    /// The version of the terms' schema, and their weights.
    pub learned: Option<(u32, Weights)>,
    pub profiles: Option<Vec<Profile>>,
}

/// The fields of an [`Artifact`] as far as its palette.
pub(super) type Front = (String, Vec<Credit>, Vec<(String, f32)>, Vec<Note>);

/// Source, licence and number of pieces.
pub(super) type Credit = (Option<String>, Option<String>, u64);

/// Notes as places in the palette. The commonest come first, so most take one byte.
pub(super) type Packed = Vec<u32>;

/// Label, whether model-composed, and notes. Ids and titles are left out.
pub(super) type Example<Notes = Packed> = (u64, bool, Notes);

#[derive(Serialize, Deserialize)]
pub(super) struct Note {
    pub pitch: i8,
    pub accidental: i8,
    pub length: u16,
    pub grace: Option<i8>,
    pub liquescent: bool,
    /// From 0: none, beat, neume, syllable, word, vibhag, phrase or gap.
    pub boundary: u32,
}

/// From 0: common, known or rare.
pub(super) type Currency = u32;

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub name: String,
    pub aliases: Vec<String>,
    pub facts: Vec<(String, String)>,
    pub currency: Currency,
    /// Vadi, samvadi, resting, weak and forbidden, with a bit for each semitone.
    pub swaras: [u16; 5],
    pub aroh: Packed,
    pub avroh: Packed,
    pub phrases: Vec<Packed>,
    pub chalan: Vec<Packed>,
    pub profile: Option<Box<Profile>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Profile {
    pub home: i8,
    pub share: u16,
    pub aspects: [[u16; 32]; 7],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Weights {
    pub gaps: Vec<u32>,
    pub idf: Vec<u8>,
    pub weights: Vec<i8>,
    pub step: f32,
    pub intercepts: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Repertoire {
    pub learned: (u32, Weights),
    /// Each run's length and last symbol, in order of key, and its count for each label.
    pub lengths: Vec<u8>,
    pub symbols: Vec<u8>,
    pub counts: Vec<u32>,
    /// The marks in rising order, each as its distance from the one before.
    pub marks: Vec<u32>,
}
