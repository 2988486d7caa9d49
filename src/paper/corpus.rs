//! Reads CantusCorpus, and keeps the chants that the paper keeps.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::Melody;
use crate::notation::{self, Dialect, Hints};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Genre {
    Antiphons,
    Responsories,
}

impl Genre {
    pub const ALL: [Self; 2] = [Self::Antiphons, Self::Responsories];
}

impl std::fmt::Display for Genre {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["antiphons", "responsories"][*self as usize])
    }
}

pub(super) struct Chant {
    pub id: String,
    pub incipit: String,
    /// What all manuscripts' versions of one text share. It may be empty.
    pub cantus_id: String,
    /// The manuscript.
    pub siglum: String,
    /// `1` to `8`.
    pub mode: String,
    pub melody: Melody,
}

/// The chants that pass the filters, in the order of their ids.
#[derive(Default)]
pub(crate) struct Corpus {
    by_genre: [Vec<Chant>; 2],
    /// How many rows each filter took out.
    pub(super) skipped: BTreeMap<&'static str, usize>,
}

#[derive(serde::Deserialize)]
struct Row {
    id: String,
    incipit: String,
    cantus_id: String,
    mode: String,
    siglum: String,
    genre_id: String,
    full_text: String,
    volpiano: String,
}

impl Corpus {
    /// Reads every CSV file in the folder's `cantus/`.
    pub(crate) fn read(data: &Path) -> Result<Self> {
        let folder = data.join("cantus");
        let advice = || format!("{} must be a folder with CantusCorpus's chant table, as CSV", folder.display());
        let entries = std::fs::read_dir(&folder).with_context(advice)?;
        let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "csv"));
        files.sort();
        ensure!(!files.is_empty(), advice());

        let mut corpus = Self::default();
        let mut kept = Vec::new();
        for file in files {
            let name = || file.display().to_string();
            for row in csv::Reader::from_path(&file).with_context(name)?.deserialize::<Row>() {
                let row = row.with_context(name)?;
                match row.admit() {
                    Ok((genre, melody)) => kept.push((row, genre, melody)),
                    Err(reason) => *corpus.skipped.entry(reason).or_default() += 1,
                }
            }
        }
        kept.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        let mut seen = HashSet::new();
        for (Row { id, incipit, cantus_id, mode, siglum, volpiano, .. }, genre, melody) in kept {
            // Duplicates go by the notes and signs as written, so a redundant flat tells two chants apart.
            let written: String = volpiano.chars().take_while(|&key| key != '4').filter(is_note_or_sign).collect();
            if seen.insert((genre, written)) {
                corpus.by_genre[genre as usize].push(Chant { id, incipit, cantus_id, siglum, mode, melody });
            } else {
                *corpus.skipped.entry("a duplicate melody").or_default() += 1;
            }
        }
        Ok(corpus)
    }

    pub(super) fn chants(&self, genre: Genre) -> &[Chant] {
        &self.by_genre[genre as usize]
    }
}

fn is_note_or_sign(key: &char) -> bool {
    key.is_ascii_alphabetic() || "89()".contains(*key)
}

impl Row {
    /// The filters of Cornelissen, Zuidema and Burgoyne (2020), in their order. The error is the reason to skip.
    fn admit(&self) -> Result<(Genre, Melody), &'static str> {
        let require = |passed: bool, reason| if passed { Ok(()) } else { Err(reason) };
        let volpiano = &self.volpiano;
        require(volpiano.contains(|key| is_note_or_sign(&key)), "no notes")?;
        require(matches!(self.mode.as_bytes(), [b'1'..=b'8']), "no plain mode from 1 to 8")?;
        require(!self.full_text.is_empty() && self.full_text != self.incipit, "only an incipit")?;
        let genre = match &*self.genre_id {
            "genre_a" => Genre::Antiphons,
            "genre_r" => Genre::Responsories,
            _ => return Err("another genre"),
        };
        require(volpiano.starts_with('1') && !volpiano.contains('2'), "not in the treble clef")?;
        require(!volpiano.contains("6------6"), "missing pitches")?;
        // The reader forgives slips such as spaces, which the paper's filter does not.
        let is_volpiano =
            |key: char| (key.is_ascii_alphanumeric() || "()-.,[]{".contains(key)) && !"0tuvTUV".contains(key);
        require(volpiano.chars().all(is_volpiano), "not Volpiano")?;
        require(volpiano.contains("---"), "no word boundary")?;
        let hints = Hints { dialect: Some(Dialect::Volpiano), ..Hints::default() };
        // The paper stops at the first double bar, even where the reader would go on with the chant or its verse.
        let end = ["4", "5", "33"].into_iter().filter_map(|bar| volpiano.find(bar)).min().unwrap_or(volpiano.len());
        Ok((
            genre,
            notation::read(&volpiano[..end], &hints).map_err(|_| "no readable notes before the double bar")?.melody,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_filter_counts_what_it_skips() {
        let table = "id,incipit,cantus_id,mode,siglum,genre_id,full_text,volpiano
            z,A,,1,X,genre_a,A b,1---d--f---d---4---h--h
            a,A,,2,X,genre_a,A b,1---df7---d---4
            b,A,,1,X,genre_r,A b,1---df---d---4---f--gh--g---fe--f---ed--c---df--e--d---3
            c,A,,1,X,genre_a,A b,1---df---id
            d,A,,1,X,genre_a,A b,
            e,A,,1T,X,genre_a,A b,1---d
            f,A,,1,X,genre_a,A,1---d
            g,A,,1,X,genre_h,A b,1---d
            h,A,,1,X,genre_a,A b,2---d
            i,A,,1,X,genre_a,A b,1---d---6------6---d
            j,A,,1,X,genre_a,A b,1---d---4--- h
            k,A,,1,X,genre_a,A b,1--d
            l,A,,1,X,genre_a,A b,1---4---d";
        let data = tempfile::tempdir().unwrap();
        std::fs::create_dir(data.path().join("cantus")).unwrap();
        std::fs::write(data.path().join("cantus/chant.csv"), table).unwrap();
        let corpus = Corpus::read(data.path()).unwrap();
        let ids = |genre| corpus.chants(genre).iter().map(|chant| chant.id.trim()).collect::<String>();
        assert_eq!(Genre::ALL.map(ids), ["ac", "b"]);
        assert_eq!(corpus.chants(Genre::Responsories)[0].melody.notes.len(), 3);
        assert_eq!(corpus.skipped.into_values().collect::<Vec<_>>(), [1; 10]);
    }
}
