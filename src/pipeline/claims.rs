//! Finds what is said to be both public and private: one file by two paths, or one id twice in a file.

use std::collections::HashMap;
use std::path::PathBuf;

use super::output::identity;
use super::sources::Origin;
use crate::formats::{Entry, Row};
use crate::{Mark, Visibility};

/// A file whose public pieces must not be published. The message names both places, and quotes nothing.
#[derive(Clone, Debug)]
pub struct Dispute {
    /// The file, as it was walked.
    pub file: PathBuf,
    /// What is wrong.
    pub message: String,
}

/// What the entries of a run have said so far. Show it each one, in the order of the walk.
#[derive(Debug, Default)]
pub struct Claims {
    public_files: Vec<PathBuf>,
    private_files: Vec<PathBuf>,
    /// The file that is being read, and how many entries it has had.
    file: (PathBuf, usize),
    /// For each of that file's ids: whether it is private, and where it first stood.
    ids: HashMap<String, (bool, Place)>,
    disputes: Vec<Dispute>,
}

/// A row's number and line, or else a piece's number.
type Place = (usize, Option<usize>);

impl Claims {
    /// Takes one entry.
    pub fn see(&mut self, origin: &Origin, entry: &Entry, row: Option<&Row>) {
        if self.file.0 != origin.file {
            (self.file, self.ids) = ((origin.file.clone(), 0), HashMap::new());
            // A link that leaves its source says nothing of what it leads to.
            if matches!(origin.mark, Some(Mark::Source | Mark::Name)) {
                self.private_files.push(origin.file.clone());
            }
        }
        self.file.1 += 1;
        let place = row.map_or((self.file.1, None), |row| (row.number, Some(row.line)));
        let (id, private) = match (entry, row) {
            _ if origin.mark.is_some() => return,
            (Entry::Piece(piece), _) => (&*piece.id, piece.visibility == Visibility::Private),
            (_, Some(row)) if row.is_stray_mark => {
                let here = self.name(place);
                return self.dispute(format!(
                    "{here}: this mark of privacy belongs to no piece: put it in a field of each, or at the top of the file"
                ));
            }
            // A row may withdraw a piece without repeating its notes.
            (_, Some(&Row { id: Some(id), private: true, .. })) => (id, true),
            _ => return,
        };
        if !private && self.public_files.last() != Some(&origin.file) {
            self.public_files.push(origin.file.clone());
        }
        let (was_private, first) = *self.ids.entry(id.to_owned()).or_insert((private, place));
        if was_private != private {
            let (public, private) = if private { (first, place) } else { (place, first) };
            let (public, private) = (self.name(public), self.name(private));
            self.dispute(format!("one id is public at {public} and private at {private}: remove one of them"));
        }
    }

    fn name(&self, (number, line): Place) -> String {
        let file = self.file.0.display();
        line.map_or_else(|| format!("{file} (piece {number})"), |line| format!("{file}:{line} (row {number})"))
    }

    fn dispute(&mut self, message: String) {
        self.disputes.push(Dispute { file: self.file.0.clone(), message });
    }

    /// Everything that is both public and private.
    pub fn disputes(mut self) -> Vec<Dispute> {
        let private: HashMap<_, _> =
            self.private_files.iter().filter_map(|file| Some((identity(file)?, file))).collect();
        for file in self.public_files.into_iter().filter(|_| !private.is_empty()) {
            if let Some(other) = identity(&file).and_then(|identity| private.get(&identity)) {
                let (public, private) = (file.display(), other.display());
                let message = format!("one file is public as {public} and private as {private}: remove one of them");
                self.disputes.push(Dispute { file, message });
            }
        }
        self.disputes
    }
}
