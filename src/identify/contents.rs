//! What an artifact says of itself and of its labels.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Identifier;
use crate::artifact::Credit;
use crate::melody::{Note, Piece, Tradition};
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

/// A raga as the table gives it, in its tradition's spelling. What the table does not give is empty.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of the raga table")]
pub struct RagaFacts<'a> {
    pub name: &'a str,
    pub tradition: Tradition,
    pub form: &'a str,
    pub aliases: &'a [String],
    pub thaat: &'a str,
    pub mela: Option<u8>,
    pub aroh: String,
    pub avroh: String,
    /// How many of the seven swaras it has going up and coming down, such as `audav-sampurna`.
    pub jati: String,
    pub phrases: Vec<String>,
    /// In a Carnatic raga, its jiva swaras.
    pub vadi: String,
    pub samvadi: String,
    pub resting: String,
    pub weak: String,
    pub forbidden: String,
    pub anya: &'a str,
    pub time: &'a str,
    pub allied: Vec<&'a str>,
    /// The raga of the other Indian tradition that is most like it, where this table names one.
    pub counterpart: &'a str,
    /// The raga's further forms.
    pub other_forms: Vec<Self>,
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

    /// The artifact's examples as labelled pieces, with ids made from `name`. An artifact does not record which credit
    /// is whose, so each piece has all that may be its own.
    pub fn examples(&self, name: &str) -> impl Iterator<Item = Piece> {
        let terms = [false, true].map(|composed| {
            let is_composed = |credit: &&Credit| credit.source.as_deref().is_some_and(Piece::says_model_composed);
            let credits = self.credits.iter().filter(|credit| is_composed(credit) == composed);
            let joined = |text: fn(&Credit) -> Option<&str>| {
                let all: BTreeSet<&str> = credits.clone().filter_map(text).collect();
                (!all.is_empty()).then(|| Vec::from_iter(all).join("; "))
            };
            (joined(|credit| credit.source.as_deref()), joined(|credit| credit.licence.as_deref()))
        });
        // A user's own pieces are in the model too, and are not the artifact's.
        let examples = self.own.as_ref().map_or(&self.scorer, |own| &own.artifact).model.examples.iter();
        examples.zip(1..).map(move |(example, number)| {
            let (source, licence) = terms[usize::from(example.composed)].clone();
            let (id, label) = (format!("{name}:{number}"), Some(self.label(example.label).to_owned()));
            Piece { id, label, source, licence, ..example.melody(self.tradition()).into() }
        })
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
        let mut forms = self.recipe().forms(self.names().resolve(name)?).filter_map(|form| self.facts(form));
        forms.next().map(|first| RagaFacts { other_forms: forms.collect(), ..first })
    }

    fn facts(&self, entry: usize) -> Option<RagaFacts<'_>> {
        let raga = Some(&self.scorer.labels()[entry]).filter(|label| !label.aroh.is_empty())?;
        let sargam = |line: &[Note]| written(line, self.tradition());
        let name = |class: usize| match raga.lines().flatten().find(|note| note.class() == class) {
            Some(&note) => Note { pitch: class as i8, ..note }.name(self.tradition()),
            None => self.theory().facts().classes[class].to_owned(),
        };
        let names = |swaras: Swaras| swaras.iter().map(name).collect::<Vec<_>>().join(" ");
        let [up, down] = [&raga.aroh, &raga.avroh].map(|line| {
            let swaras = (0..7).filter(|&degree| line.iter().any(|note| note.degree() == degree)).count();
            ["surtar", "audav", "shadav", "sampurna"][swaras.saturating_sub(4)]
        });
        Some(RagaFacts {
            tradition: self.tradition(),
            form: raga.fact("form"),
            mela: raga.fact("mela").parse().ok(),
            jati: if up == down { up.to_owned() } else { format!("{up}-{down}") },
            anya: raga.fact("anya"),
            time: raga.fact("time"),
            allied: raga.fact("allied").split(", ").filter(|name| !name.is_empty()).collect(),
            counterpart: raga.fact("counterpart"),
            other_forms: Vec::new(),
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
    let (theory, mut text) = (tradition.theory(), String::with_capacity(8 * notes.len()));
    for &note in notes {
        if let Some(pitch) = note.grace {
            text.push('{');
            theory.write_note(Note { pitch, ..note }, &mut text);
            text.push('}');
        }
        theory.write_note(note, &mut text);
        text.extend((1..note.length / Note::BEAT).map(|_| theory.facts().hold));
        text.push(' ');
    }
    text.pop();
    text
}
