//! Looks for a phrase: what counts as the same note, and which of the matches that overlap are kept.

use serde::Deserialize;

use super::Collection;
use super::found::{Found, Hit};
use super::scan::{Pattern, Repeats, Stretch, Text};
use crate::api::{Error, ErrorKind, ReadOptions};
use crate::melody::{Dialect, Tradition};
use crate::notation::{Hints, Phrase, read_phrase};
use crate::tradition::{Place, Transposition};

const MOST_NOTES: usize = 1000;
const MOST_EDITS: usize = 20;

/// The end of a piece that a match must touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    /// Its first note
    Start,
    /// Its last note
    End,
}

// A doc comment here would replace the command's own help.
#[allow(missing_docs)]
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Find it at any pitch: by semitones in a raga, and by steps in chant or where the phrase is letters alone
    #[cfg_attr(feature = "cli", arg(long))]
    pub transposed: bool,
    /// Allow so many notes to be added, dropped or changed
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", default_value_t = 0))]
    pub edits: usize,
    /// Find it only where a piece starts or ends
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub at: Option<Anchor>,
    /// Take a note in any octave as the same
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(alias = "ignoreOctaves")]
    pub ignore_octaves: bool,
    /// Take a repeated note as one
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(alias = "ignoreRepeats")]
    pub ignore_repeats: bool,
    /// Go by letters alone, so that B flat is B, and komal is shuddha
    #[cfg_attr(feature = "cli", arg(long, visible_alias = "ignore-flats"))]
    #[serde(alias = "ignoreAccidentals")]
    pub ignore_accidentals: bool,
    /// The phrase's notation, where it differs from the pieces' or its spelling does not show it
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIALECT"))]
    #[serde(alias = "phraseDialect", deserialize_with = "crate::api::parsed")]
    pub phrase_dialect: Option<Dialect>,
}

/// A phrase as one tradition reads it.
pub(super) struct Query {
    pub(super) tradition: Tradition,
    pub(super) phrase: Phrase,
}

impl Collection {
    /// Finds a phrase, in any notation, in the pieces of every tradition that can read it.
    ///
    /// # Errors
    /// If none can, or the phrase has no more notes than the edits allowed.
    pub fn search(&self, phrase: &str, options: &SearchOptions) -> Result<Found<'_>, Error> {
        self.search_with(phrase, options, &ReadOptions::default())
    }

    /// The same, where the phrase needs a tonic, or is likely to be in the dialect that was given for the pieces.
    ///
    /// # Errors
    /// As [`search`](Self::search).
    pub fn search_with(&self, phrase: &str, options: &SearchOptions, read: &ReadOptions) -> Result<Found<'_>, Error> {
        let (mut queries, mut unread) = (Vec::new(), Vec::new());
        for tradition in Tradition::ALL.into_iter().filter(|&it| !self.shelves[it as usize].pieces.is_empty()) {
            let read_as =
                |dialect| read_phrase(phrase, tradition, &Hints { dialect, ..read.hints() }, options.transposed);
            let as_the_pieces = read.dialect.filter(|it| it.tradition().is_some() && options.phrase_dialect.is_none());
            match as_the_pieces
                .and_then(|it| read_as(Some(it)).ok())
                .map_or_else(|| read_as(options.phrase_dialect), Ok)
            {
                Ok(phrase) => queries.push(Query { tradition, phrase }),
                Err(error) => unread.push((tradition, error)),
            }
        }
        if let Some((tradition, error)) = unread.first().filter(|_| queries.is_empty()) {
            let (mut error, pieces) = (Error::from(error.clone()), tradition.theory().facts().repertoire);
            error.message = format!("the phrase cannot be read for a search in {pieces}: {}", error.message);
            return Err(error);
        }
        let hits = self.hits(&queries, options)?;
        Ok(Found {
            collection: self,
            hits,
            queries,
            unread: unread.into_iter().map(|it| it.0).collect(),
            options: options.clone(),
        })
    }

    /// In order of piece and place.
    pub(super) fn hits(&self, queries: &[Query], options: &SearchOptions) -> Result<Vec<Hit>, Error> {
        let mut hits = Vec::new();
        for query in queries {
            self.hits_of(query, options, &mut hits)?;
        }
        hits.sort_unstable_by_key(|hit| hit.piece);
        Ok(hits.chunk_by_mut(|a, b| a.piece == b.piece).fold(Vec::new(), keep_best))
    }

    fn hits_of(
        &self,
        Query { tradition, phrase }: &Query,
        options: &SearchOptions,
        hits: &mut Vec<Hit>,
    ) -> Result<(), Error> {
        let any_octave = options.ignore_octaves || !phrase.has_octaves;
        let repeats = match (options.ignore_repeats, any_octave) {
            (false, _) => Repeats::Kept,
            (true, false) => Repeats::SamePitch,
            (true, true) => Repeats::SameClass,
        };
        let mut notes: Vec<Place> = tradition.places(&phrase.notes).collect();
        notes.dedup_by(|place, before| repeats.hold(*before, *place));
        if notes.len() > MOST_NOTES {
            return Err(Error::new(ErrorKind::Usage, format_args!("a phrase may have at most {MOST_NOTES} notes")));
        } else if options.edits >= notes.len().min(MOST_EDITS + 1) {
            let most = MOST_EDITS.min(notes.len().saturating_sub(1));
            return Err(Error::new(ErrorKind::Usage, format_args!("this phrase allows no more edits than {most}")));
        }
        let moves_by_step = match tradition.theory().facts().transposition {
            Transposition::BySemitone => false,
            Transposition::ByStep => true,
            Transposition::AsSpelled => notes.iter().any(|note| note.is_open),
        };
        let by_step = options.ignore_accidentals || options.transposed && moves_by_step;
        let is_same = |ours: Place, theirs: Place, shift: i32| {
            let by_letter = ours.is_open || theirs.is_open;
            let apart = theirs.height(by_step || by_letter) - ours.height(by_step || by_letter) - shift;
            // An open letter has no pitch to move by semitones.
            (by_step || !by_letter || shift == 0)
                && (apart == 0 || (any_octave || theirs.floats) && apart % Place::octave(by_step || by_letter) == 0)
        };
        let text = self.text(*tradition, repeats);
        let shifts = match (options.transposed, any_octave, Place::octave(by_step)) {
            (false, ..) => 0..=0,
            (true, true, octave) => -(octave - 1) / 2..=octave / 2,
            (true, false, _) => {
                let span = |places: &[Place]| {
                    let heights = || places.iter().map(|place| place.height(by_step));
                    (heights().min().unwrap_or(0), heights().max().unwrap_or(0))
                };
                let (ours, theirs) = (span(&notes), span(&text.alphabet));
                (theirs.0 - ours.1).min(0)..=(theirs.1 - ours.0).max(0)
            }
        };
        let pattern = |shift: i32| {
            let same = |&ours: &Place| text.alphabet.iter().map(|&theirs| is_same(ours, theirs, shift)).collect();
            let pattern: Pattern = notes.iter().map(same).collect();
            (pattern.iter().filter(|same| !same.contains(&true)).count() <= options.edits).then_some((shift, pattern))
        };
        let (shifts, patterns): (Vec<i32>, Vec<Pattern>) = shifts.filter_map(pattern).unzip();
        let may = |stretch: &Stretch, starts, ends| match options.at {
            None => true,
            Some(Anchor::Start) => starts && stretch.notes.start == 0,
            Some(Anchor::End) => {
                ends && stretch.notes.end as usize == self.pieces[stretch.piece as usize].melody().notes.len()
            }
        };
        text.find(&patterns, options.edits, may, |pattern, stretch, at, edits| {
            let (start, end, misfit) = (at.start as u32, at.end as u32, at.len().abs_diff(notes.len()) as u32);
            hits.push(Hit {
                piece: stretch.piece,
                start,
                end,
                edits: edits as u8,
                shift: shifts[pattern] as i8,
                misfit,
            });
        });
        Ok(())
    }

    /// A piece whose label favours its other reading is there in both.
    fn text(&self, tradition: Tradition, repeats: Repeats) -> &Text {
        let shelf = &self.shelves[tradition as usize];
        shelf.texts[repeats as usize].get_or_init(|| {
            let readings = shelf.pieces.iter().flat_map(|&(piece, favours_other)| {
                let reading = &self.pieces[piece as usize].reading;
                let readings = [reading].into_iter().chain(reading.alternative.as_deref().filter(|_| favours_other));
                readings.map(move |reading| {
                    let notes = &reading.melody.notes;
                    let floats = reading.lacks_octaves && notes.iter().any(|note| !(0..12).contains(&note.pitch));
                    let places = tradition.places(notes).map(move |place| Place { floats, ..place });
                    (piece, places.zip(notes.iter().map(|note| note.boundary)))
                })
            });
            Text::new(readings, repeats)
        })
    }
}

/// Adds one piece's matches: every exact one, and each other that overlaps no better one.
fn keep_best(mut kept: Vec<Hit>, hits: &mut [Hit]) -> Vec<Hit> {
    hits.sort_unstable_by_key(|hit| (hit.edits, hit.shift.unsigned_abs(), hit.misfit, hit.start, hit.end, hit.shift));
    let first = kept.len();
    for hit in hits.iter() {
        let own = &kept[first..];
        let at = own.partition_point(|other| other.start < hit.start);
        let clashes = |other: &Hit| match hit.edits {
            0 => other.start == hit.start,
            _ => other.start < hit.end && hit.start < other.end,
        };
        if !own[at.saturating_sub(1)..own.len().min(at + 1)].iter().any(clashes) {
            kept.insert(first + at, *hit);
        }
    }
    kept
}
