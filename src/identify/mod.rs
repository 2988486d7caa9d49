//! The identifier that apps call.

mod contents;
mod doubt;
mod evidence;
mod extend;
mod own;
mod ranking;

use std::sync::{Arc, OnceLock};

pub use contents::{Manifest, RagaFacts};
pub use doubt::Abstention;
pub use evidence::{Evidence, PhraseMatch};
pub(crate) use own::FOLDS;
pub use ranking::{Candidate, Identification, OtherReading};
use serde::Serialize;

use crate::artifact::{self, Credit, LoadError};
use crate::melody::{Columns, Notice, Piece, Tradition};
use crate::model::names::Names;
use crate::model::{Model, Ranker, Recipe, Scorer};
use crate::notation::{Cause, ReadError};
use crate::tradition::Theory;

/// A loaded artifact, ready to identify. Share one between threads.
pub struct Identifier {
    pub(crate) scorer: Arc<Scorer>,
    own: Option<Arc<own::Own>>,
    credits: Vec<Credit>,
    hash: String,
    size: usize,
    format: u32,
    /// Whether the user named no corpus, so that every shipped one may answer.
    is_shipped: bool,
    names: OnceLock<Names>,
    /// Those that answer the other traditions, each made when it is first needed.
    others: [OnceLock<Box<Identifier>>; Tradition::ALL.len()],
}

/// All that is said of one piece, as `pakad identify --json` and the bindings give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The piece's id.
    pub id: &'a str,
    /// The piece's own label, in canonical spelling if the table knows it.
    pub label: Option<&'a str>,
    /// The piece's tradition.
    pub tradition: Tradition,
    /// The best few candidates, and any doubt.
    #[serde(flatten)]
    pub identification: Identification<'a>,
    /// Why the first candidate comes first.
    #[serde(skip_serializing_if = "Evidence::is_left_out")]
    pub evidence: Evidence,
    /// What the reader left out or assumed.
    pub notices: &'a [Notice],
    /// The other columns of the piece's row, if it kept them.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns<'a>,
}

impl Identifier {
    /// Loads an artifact.
    ///
    /// # Errors
    /// If the bytes are not an artifact, or are truncated, damaged, inconsistent or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (model, credits, format) = artifact::read(bytes)?;
        Ok(Self { credits, hash: blake3::hash(bytes).to_string(), size: bytes.len(), format, ..Self::new(model) })
    }

    /// The artifacts that are built into the library, each decoded on first use. It describes itself as the Hindustani
    /// one, and [`of`](Self::of) gives the others.
    #[cfg(feature = "shipped")]
    pub fn shipped() -> &'static Self {
        static SHIPPED: OnceLock<Identifier> = OnceLock::new();
        SHIPPED.get_or_init(|| Self::embedded(Tradition::default()).expect("the feature embeds it"))
    }

    fn embedded(tradition: Tradition) -> Option<Self> {
        let bytes = Some(tradition.theory().facts().shipped).filter(|bytes| !bytes.is_empty())?;
        Some(Self { is_shipped: true, ..Self::from_bytes(bytes).expect("build.rs checked the shipped artifacts") })
    }

    pub(crate) fn new(model: Model) -> Self {
        Self::scoring_by(Scorer::new(model))
    }

    pub(crate) fn scoring_by(scorer: Scorer) -> Self {
        let (own, credits, hash, size, format, is_shipped, names, others) = Default::default();
        Self { scorer: Arc::new(scorer), own, credits, hash, size, format, is_shipped, names, others }
    }

    /// The same artifact, scoring another way.
    fn copy(&self, scorer: Arc<Scorer>, own: Option<Arc<own::Own>>) -> Self {
        let (credits, hash, (names, others)) = (self.credits.clone(), self.hash.clone(), Default::default());
        Self { scorer, own, credits, hash, names, others, ..*self }
    }

    /// Lets another artifact answer the pieces of its tradition, unless that is this one's own.
    pub fn adopt(&mut self, other: Self) {
        let slot = other.tradition() as usize;
        self.others[slot] = OnceLock::from(Box::new(other));
    }

    /// The tradition that the artifact is for.
    pub fn tradition(&self) -> Tradition {
        self.recipe().tradition
    }

    /// Whether it already has an artifact for a tradition, its own or an adopted one.
    pub fn has(&self, tradition: Tradition) -> bool {
        self.loaded(tradition).is_some()
    }

    fn loaded(&self, tradition: Tradition) -> Option<&Self> {
        if tradition == self.tradition() { Some(self) } else { self.others[tradition as usize].get().map(|it| &**it) }
    }

    /// The identifier that answers a tradition's pieces for this one.
    ///
    /// # Errors
    /// If this is your own artifact, and the tradition is another that needs a table. Chant needs none.
    pub fn of(&self, tradition: Tradition) -> Result<&Self, ReadError> {
        let (other, theory) = (&self.others[tradition as usize], tradition.theory());
        if let Some(loaded) = self.loaded(tradition) {
            return Ok(loaded);
        }
        let built_in = theory.built_in().map(|labels| Recipe::new(tradition, labels, &self.recipe().tuning.file));
        let shipped = (self.is_shipped || built_in.is_some()).then(|| Self::embedded(tradition)).flatten();
        let made = shipped.or_else(|| Some(Self::new(Model::build(built_in?, Vec::new())))).ok_or_else(|| {
            let (piece, corpus) = (theory.facts().a_piece, self.theory().facts().repertoire);
            ReadError::new(format!("this is {piece}, but the corpus is of {corpus}")).because(Cause::NoCorpus)
        })?;
        Ok(other.get_or_init(|| Box::new(made)))
    }

    /// The BLAKE3 hash of the artifact's bytes, in hexadecimal.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Ranks every label for a piece, by its notes alone. A piece of another tradition goes to [`of`](Self::of).
    ///
    /// # Errors
    /// If nothing here can answer its tradition.
    pub fn identify(&self, piece: &Piece) -> Result<Identification<'_>, ReadError> {
        Ok(self.answering(piece)?.identify_by(Ranker::Blend, piece))
    }

    /// Identifies and explains a piece, and keeps the `top` candidates.
    ///
    /// # Errors
    /// As [`identify`](Self::identify).
    pub fn answer<'a>(&'a self, piece: &'a Piece, top: usize) -> Result<Answer<'a>, ReadError> {
        self.answer_in_brief(piece, top, false)
    }

    pub(crate) fn answer_in_brief<'a>(
        &'a self,
        piece: &'a Piece,
        top: usize,
        is_brief: bool,
    ) -> Result<Answer<'a>, ReadError> {
        let identifier = self.answering(piece)?;
        let mut identification = identifier.identify_by(Ranker::Blend, piece);
        let evidence = if is_brief {
            Evidence { left_out: true, ..Evidence::default() }
        } else {
            identifier.explain(piece, &identification)
        };
        // A copy, or each answer that is kept would hold the room for every label.
        identification.candidates = identification.candidates.iter().take(top).copied().collect();
        let label = piece.label.as_deref().map(|label| identifier.resolve(label).unwrap_or(label));
        Ok(Answer {
            id: &piece.id,
            label,
            tradition: piece.melody().tradition,
            identification,
            evidence,
            notices: &piece.reading.notices,
            columns: Columns::of(piece),
        })
    }

    fn answering(&self, piece: &Piece) -> Result<&Self, ReadError> {
        if piece.melody().notes.is_empty() { Err(ReadError::no_notes()) } else { self.of(piece.melody().tradition) }
    }

    pub(crate) fn recipe(&self) -> &Recipe {
        &self.scorer.model.recipe
    }

    pub(crate) fn theory(&self) -> &'static dyn Theory {
        self.tradition().theory()
    }

    pub(crate) fn label(&self, label: usize) -> &str {
        &self.scorer.labels()[label].name
    }

    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self.scorer.labels()))
    }
}
