//! What an artifact says of itself and of its labels.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Identifier;
use crate::envelope::ARTIFACT;
use crate::theory::Raga;
use crate::tuning::Tuning;
use crate::{Credit, Note, Tradition};

/// An artifact's counts and terms. It serialises with the tuning too.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Manifest<'a> {
    /// The format version.
    pub format: u32,
    /// The artifact's size.
    pub bytes: usize,
    /// The BLAKE3 hash of its bytes, in hexadecimal.
    pub hash: &'a str,
    /// The tradition that it is for.
    pub tradition: Tradition,
    /// How many pieces it holds.
    pub examples: usize,
    /// How many of those a model composed.
    pub model_composed: usize,
    /// The sources and licences of its pieces.
    pub credits: &'a [Credit],
    /// How many examples each label has.
    pub labels: BTreeMap<&'a str, usize>,
    tuning: &'a Tuning,
}

/// A raga as the table gives it, in twelve-letter sargam.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the raga table")]
pub struct RagaFacts<'a> {
    pub name: &'a str,
    pub aliases: &'a [String],
    pub thaat: &'a str,
    pub aroh: String,
    pub avroh: String,
    pub phrases: Vec<String>,
    pub vadi: String,
    pub samvadi: String,
    pub resting: String,
    pub weak: String,
    pub forbidden: String,
}

impl Identifier {
    /// What the artifact holds, and under what terms.
    pub fn manifest(&self) -> Manifest<'_> {
        let corpus = &self.scorer.corpus;
        Manifest {
            format: ARTIFACT.version,
            bytes: self.size,
            hash: &self.hash,
            tradition: self.tradition(),
            examples: corpus.examples.len(),
            model_composed: corpus.examples.iter().filter(|example| example.composed).count(),
            credits: &self.credits,
            labels: self.labels().collect(),
            tuning: &corpus.base.tuning,
        }
    }

    /// Every label, with how many examples of it the artifact holds.
    pub fn labels(&self) -> impl Iterator<Item = (&str, usize)> {
        (0..self.theory().len()).map(|label| (self.theory().label(label), self.scorer.corpus.range(label).len()))
    }

    /// A label's canonical spelling, from any romanisation or alias.
    pub fn resolve(&self, name: &str) -> Option<&str> {
        self.names().resolve(name).map(|label| self.theory().label(label))
    }

    /// The labels that an unknown name may have meant.
    pub fn suggest(&self, name: &str) -> Vec<&str> {
        self.names().suggest(name).into_iter().map(|label| self.theory().label(label)).collect()
    }

    /// Looks a raga up by any of its names.
    pub fn raga(&self, name: &str) -> Option<RagaFacts<'_>> {
        let raga: &Raga = self.theory().ragas().get(self.names().resolve(name)?)?;
        Some(RagaFacts {
            name: &raga.name,
            aliases: &raga.aliases,
            thaat: &raga.thaat,
            aroh: sargam(&raga.aroh),
            avroh: sargam(&raga.avroh),
            phrases: raga.phrases.iter().map(|phrase| sargam(phrase)).collect(),
            vadi: raga.vadi.to_string(),
            samvadi: raga.samvadi.to_string(),
            resting: raga.resting.to_string(),
            weak: raga.weak.to_string(),
            forbidden: raga.forbidden.to_string(),
        })
    }
}

/// A line of the table, with its grace notes and its held beats.
pub(super) fn sargam(notes: &[Note]) -> String {
    let written = |note: &Note| {
        let grace = note.grace.map(|pitch| format!("{{{}}}", Note { pitch, ..*note }.name(Tradition::Raga)));
        let holds = " -".repeat(usize::from(note.length / Note::BEAT).saturating_sub(1));
        format!("{}{}{holds}", grace.unwrap_or_default(), note.name(Tradition::Raga))
    };
    notes.iter().map(written).collect::<Vec<_>>().join(" ")
}
