//! What is known of a label before any example is seen.

use std::collections::BTreeMap;

use super::profiles::Profile;
use crate::melody::{Boundary, Note};

/// A set of swaras, without octaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Swaras(pub(crate) u16);

impl Swaras {
    pub(crate) fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        Self(notes.into_iter().fold(0, |set, note| set | 1 << note.class()))
    }

    pub(crate) fn has(self, class: usize) -> bool {
        self.0 >> class & 1 == 1
    }

    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        (0..12).filter(move |&class| self.has(class))
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The rest of the twelve.
    pub(crate) fn others(self) -> Self {
        Self(0xfff).without(self)
    }

    /// Space-separated, by these names for the twelve.
    pub(crate) fn names(self, classes: &[&str; 12]) -> String {
        self.iter().map(|class| classes[class]).collect::<Vec<_>>().join(" ")
    }
}

/// A label's place in the repertoire, which sets its prior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Currency {
    #[default]
    Common,
    Known,
    Rare,
}

/// The most labels that a model may have. Scoring takes about 10 KB of memory for each.
pub(crate) const MAX_LABELS: usize = 2000;

/// A raga or a mode, with all that theory says of it. What a tradition has no use for is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    /// What is shown but never scored, such as the thaat.
    pub(crate) facts: BTreeMap<String, String>,
    pub(crate) currency: Currency,
    pub(crate) vadi: Swaras,
    pub(crate) samvadi: Swaras,
    pub(crate) resting: Swaras,
    pub(crate) weak: Swaras,
    pub(crate) forbidden: Swaras,
    pub(crate) aroh: Vec<Note>,
    pub(crate) avroh: Vec<Note>,
    pub(crate) phrases: Vec<Vec<Note>>,
    pub(crate) chalan: Vec<Vec<Note>>,
    pub(crate) profile: Option<Box<Profile>>,
}

impl Label {
    /// A label with nothing but those of these facts that are given.
    pub(crate) fn with_facts<const N: usize>(facts: [(&str, String); N]) -> Self {
        let given = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
        Self { facts: given.map(|(name, fact)| (name.to_owned(), fact)).collect(), ..Self::default() }
    }

    /// The lines that theory teaches.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Vec<Note>> {
        [&self.aroh, &self.avroh].into_iter().chain(&self.phrases).chain(&self.chalan)
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// The notes of aroh and avroh.
    pub(crate) fn scale(&self) -> Swaras {
        Swaras::of(self.aroh.iter().chain(&self.avroh))
    }

    /// The notes that it cannot do without: those of its pakad that aroh or avroh has too.
    pub(crate) fn defining(&self) -> Swaras {
        Swaras::of(self.phrases.iter().take(1).flatten()).without(self.scale().others())
    }

    /// The label as it looks when no variant is marked.
    pub(super) fn by_letters(&self) -> Self {
        let line = |line: &Vec<Note>| line.iter().map(|note| note.natural()).collect::<Vec<_>>();
        let letters = |swaras: Swaras| {
            let written = |class| self.lines().flatten().copied().find(|note| note.class() == class);
            let note = |class| written(class).unwrap_or(Note::new(class as i8, Boundary::None)).natural();
            Swaras::of(&swaras.iter().map(note).collect::<Vec<_>>())
        };
        let allowed = self.forbidden.others();
        Self {
            name: self.name.clone(),
            currency: self.currency,
            vadi: letters(self.vadi),
            samvadi: letters(self.samvadi),
            resting: letters(self.resting),
            weak: letters(self.weak).without(letters(allowed.without(self.weak))),
            forbidden: letters(allowed).others(),
            aroh: line(&self.aroh),
            avroh: line(&self.avroh),
            phrases: self.phrases.iter().map(line).collect(),
            chalan: self.chalan.iter().map(line).collect(),
            ..Self::default()
        }
    }

    /// What tells it from the other entries of its table, and orders them.
    pub(crate) fn key(&self) -> (&str, &str) {
        (&self.name, self.fact("form"))
    }

    pub(crate) fn fact(&self, name: &str) -> &str {
        self.facts.get(name).map_or("", String::as_str)
    }
}
