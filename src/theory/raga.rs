//! A raga as the table gives it, and the rules that keep the table from contradicting itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names::fold;
use crate::melody::SWARAS;
use crate::{Boundary, Note};

/// A set of swaras, without octaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
}

impl std::fmt::Display for Swaras {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.iter().map(|class| SWARAS[class]).collect::<Vec<_>>().join(" "))
    }
}

/// A raga's place in the repertoire, which sets its prior.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Currency {
    Common,
    Known,
    Rare,
}

/// One entry of the table. `Line` is how a run of notes is held: as notes in memory, packed in an artifact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Raga<Line = Vec<Note>> {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) thaat: String,
    pub(crate) currency: Currency,
    pub(crate) vadi: Swaras,
    pub(crate) samvadi: Swaras,
    pub(crate) resting: Swaras,
    pub(crate) weak: Swaras,
    pub(crate) forbidden: Swaras,
    pub(crate) aroh: Line,
    pub(crate) avroh: Line,
    pub(crate) phrases: Vec<Line>,
    pub(crate) chalan: Vec<Line>,
}

impl<Line> Raga<Line> {
    /// The same raga with its lines held another way.
    pub(crate) fn convert<New, E>(&self, mut line: impl FnMut(&Line) -> Result<New, E>) -> Result<Raga<New>, E> {
        Ok(Raga {
            name: self.name.clone(),
            aliases: self.aliases.clone(),
            thaat: self.thaat.clone(),
            currency: self.currency,
            vadi: self.vadi,
            samvadi: self.samvadi,
            resting: self.resting,
            weak: self.weak,
            forbidden: self.forbidden,
            aroh: line(&self.aroh)?,
            avroh: line(&self.avroh)?,
            phrases: self.phrases.iter().map(&mut line).collect::<Result<_, _>>()?,
            chalan: self.chalan.iter().map(&mut line).collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> {
        [&self.aroh, &self.avroh].into_iter().chain(&self.phrases).chain(&self.chalan)
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

/// Each thaat's seven notes.
const THAATS: [(&str, &str); 10] = [
    ("Bilawal", "SRGmPDN"),
    ("Kalyan", "SRGMPDN"),
    ("Khamaj", "SRGmPDn"),
    ("Kafi", "SRgmPDn"),
    ("Asavari", "SRgmPdn"),
    ("Bhairavi", "SrgmPdn"),
    ("Bhairav", "SrGmPdN"),
    ("Purvi", "SrGMPdN"),
    ("Marwa", "SrGMPDN"),
    ("Todi", "SrgMPdN"),
];

impl Raga {
    /// The notes of aroh and avroh.
    pub(crate) fn scale(&self) -> Swaras {
        Swaras::of(self.aroh.iter().chain(&self.avroh))
    }

    /// Each way in which the entry contradicts itself.
    pub(crate) fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut none = |stray: Swaras, fault: &str| {
            if stray.len() > 0 {
                faults.push(format!("{fault}: {stray}"));
            }
        };
        let graces = self.lines().flatten().filter_map(|note| note.grace).map(|pitch| Note::new(pitch, Boundary::None));
        let sung = Swaras::of(self.lines().flatten()).with(Swaras::of(&graces.collect::<Vec<_>>()));
        let strong = self.vadi.with(self.samvadi).with(self.resting);
        none(sung.with(self.weak).without(self.forbidden.others()), "forbidden notes are used");
        none(self.scale().with(self.weak).with(self.forbidden).others(), "notes are neither used nor forbidden");
        none(strong.without(self.scale()), "vadi, samvadi or resting notes are in neither aroh nor avroh");
        none(strong.without(self.weak.others()), "vadi, samvadi or resting notes are also weak");
        none(Swaras(1).without(self.scale()), "aroh and avroh lack the tonic");

        let rise = |line: &[Note]| line.first().zip(line.last()).map_or(0, |(a, b)| b.pitch.cmp(&a.pitch) as i8);
        let fits_thaat = THAATS.iter().any(|(name, notes)| {
            // Ragas are filed by likeness too (Madhuvanti under Todi), so two notes may have only their other form.
            let other_form = |class: usize| [0, 2, 1, 4, 3, 6, 5, 7, 9, 8, 11, 10][class];
            let fits = |class: usize| notes.contains(SWARAS[class]) || self.scale().has(other_form(class));
            *name == self.thaat && self.scale().iter().filter(|&class| !fits(class)).count() <= 2
        });
        let rules = [
            (!fold(&self.name).is_empty(), "the name is empty"),
            (self.vadi.len() == 1 && self.samvadi.len() == 1, "vadi and samvadi must be one note each"),
            (self.vadi != self.samvadi, "vadi and samvadi are the same note"),
            (rise(&self.aroh) > 0, "the aroh does not rise"),
            (rise(&self.avroh) < 0, "the avroh does not fall"),
            (self.phrases.len() >= 2, "there must be at least two phrases"),
            (self.lines().all(|line| line.len() >= 2), "each phrase must have at least two notes"),
            (fits_thaat || self.thaat == "none", "the thaat must be one of the ten that fits the notes, or \"none\""),
        ];
        faults.extend(rules.iter().filter(|(holds, _)| !holds).map(|(_, fault)| (*fault).to_owned()));
        faults
    }
}

/// Each spelling that would name two ragas.
pub(crate) fn name_clashes(ragas: &[Raga]) -> Vec<String> {
    let mut owners: BTreeMap<String, usize> = BTreeMap::new();
    let mut clashes = Vec::new();
    for (index, raga) in ragas.iter().enumerate() {
        for name in raga.spellings() {
            let owner = *owners.entry(fold(name)).or_insert(index);
            if owner != index {
                clashes.push(format!("{}: the name {name:?} also means {}", raga.name, ragas[owner].name));
            }
        }
    }
    clashes
}
