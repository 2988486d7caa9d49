//! What an artifact says of itself and of its labels.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Identifier;
use crate::artifact::Credit;
use crate::melody::{Note, Tradition};
use crate::model::{Swaras, TuningFile};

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
    tuning: &'a TuningFile,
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
        let model = &self.scorer.model;
        Manifest {
            format: self.format,
            bytes: self.size,
            hash: &self.hash,
            tradition: self.tradition(),
            examples: model.examples.len(),
            model_composed: model.examples.iter().filter(|example| example.composed).count(),
            credits: &self.credits,
            labels: self.labels().collect(),
            tuning: &model.recipe.tuning.file,
        }
    }

    /// Every label, with how many examples of it the artifact holds.
    pub fn labels(&self) -> impl Iterator<Item = (&str, usize)> {
        let examples =
            |forms: &std::ops::Range<usize>| forms.clone().map(|form| self.scorer.model.range(form).len()).sum();
        self.scorer.forms.iter().map(move |forms| (self.label(forms.start), examples(forms)))
    }

    /// A label's canonical spelling, from any romanisation or alias.
    pub fn resolve(&self, name: &str) -> Option<&str> {
        self.names().resolve(name).map(|label| self.label(label))
    }

    /// The labels that an unknown name may have meant.
    pub fn suggest(&self, name: &str) -> Vec<&str> {
        self.names().suggest(name).into_iter().map(|label| self.label(label)).collect()
    }

    /// Looks a raga up by any of its names.
    pub fn raga(&self, name: &str) -> Option<RagaFacts<'_>> {
        let raga = Some(&self.scorer.labels()[self.names().resolve(name)?]).filter(|label| !label.aroh.is_empty())?;
        let sargam = |line: &[Note]| written(line, self.tradition());
        let names = |swaras: Swaras| swaras.names(&self.theory().facts().classes);
        Some(RagaFacts {
            name: &raga.name,
            aliases: &raga.aliases,
            thaat: raga.fact("thaat"),
            aroh: sargam(&raga.aroh),
            avroh: sargam(&raga.avroh),
            phrases: raga.phrases.iter().map(|phrase| sargam(phrase)).collect(),
            vadi: names(raga.vadi),
            samvadi: names(raga.samvadi),
            resting: names(raga.resting),
            weak: names(raga.weak),
            forbidden: names(raga.forbidden),
        })
    }
}

/// A line of the table, with its grace notes and its held beats.
pub(super) fn written(notes: &[Note], tradition: Tradition) -> String {
    let written = |note: &Note| {
        let grace = note.grace.map(|pitch| format!("{{{}}}", Note { pitch, ..*note }.name(tradition)));
        let holds = " -".repeat(usize::from(note.length / Note::BEAT).saturating_sub(1));
        format!("{}{}{holds}", grace.unwrap_or_default(), note.name(tradition))
    };
    notes.iter().map(written).collect::<Vec<_>>().join(" ")
}
