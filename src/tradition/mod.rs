//! What each tradition supplies, through one trait. Nothing outside this folder asks which tradition it has.

mod carnatic;
mod chant;
mod hindustani;
mod place;
mod raga;
mod review;
mod table;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use place::{Place, Transposition};
pub use review::FindingKind;
pub(crate) use review::Review;
pub(crate) use table::Entry;

use crate::melody::{Boundary, Dialect, Melody, Note, Piece, Reading, Tradition};
use crate::model::{Example, Label, Memo, Recipe, Scorer, Signal, Tuning};

/// The registry.
impl Tradition {
    pub(crate) fn theory(self) -> &'static dyn Theory {
        match self {
            Self::Raga => &hindustani::THEORY,
            Self::Chant => &chant::Modes,
            Self::Carnatic => &carnatic::THEORY,
        }
    }
}

/// A tradition's part. No method has a default, so that a new tradition inherits nothing in silence.
pub(crate) trait Theory: Sync {
    fn facts(&self) -> &Facts;

    /// Writes a note's name, with its octave.
    fn write_note(&self, note: Note, text: &mut String);

    /// A note as melodies are compared and drawn.
    fn place(&self, note: Note) -> Place;

    /// Where a piece departs from the label whose forms are these entries, in the form and the reading that suit it best.
    fn review(&self, scorer: &Scorer, piece: &Piece, forms: std::ops::Range<usize>) -> Review;

    /// Its labels, where no table supplies them. Such a tradition can be answered with no artifact at all.
    fn built_in(&self) -> Option<Vec<Label>>;

    /// Reads an entry of its table.
    fn entry(&self, written: serde_json::Value) -> Result<Label, String>;

    /// Each way in which a label contradicts itself.
    fn faults(&self, label: &Label) -> Vec<String>;

    /// The melodies that the piece itself may mean. A twin of any of them is its twin.
    fn readings<'a>(&self, piece: &'a Piece) -> Vec<Hypothesis<'a>>;

    /// All the ways to take a piece that are worth scoring.
    fn hypotheses<'a>(&self, piece: &'a Piece, scorer: &Scorer) -> Vec<Hypothesis<'a>>;

    /// Under one hypothesis and with these weights: each entry's log probability, and last that of none of them, all up
    /// to a constant that the piece's other hypotheses share.
    fn scores(&self, scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32>;

    /// Which of a label's forms a piece of it is in, and its notes as that label settles them.
    fn settle<'a>(&self, piece: &'a Piece, forms: &[Label]) -> (usize, Cow<'a, [Note]>);

    /// If the melody is only a scale, and so shows no way of moving: whether each entry has that scale.
    fn bare_scale(&self, scorer: &Scorer, taken: &Hypothesis) -> Option<Vec<bool>>;

    /// Where the notes hold formulas that were learned of an entry, beside any phrases that the table gives it.
    fn formulas(&self, scorer: &Scorer, taken: &Hypothesis, entry: usize) -> Vec<std::ops::Range<usize>>;

    /// What a musician would say separates the first of two entries from the second in these notes.
    fn contrast(&self, scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String>;

    /// Where the notation leaves something open that would tell these entries apart: the one thing that would do most.
    fn would_settle(&self, scorer: &Scorer, taken: &Hypothesis, labels: &[usize]) -> Option<String>;

    /// The ways in which the eval also scores each piece, as users bring pieces that are less than whole.
    fn trials(&self) -> &[Trial];
}

/// A change to the pieces, which gives a row of the eval.
pub(crate) struct Trial {
    pub(crate) name: &'static str,
    /// The changed piece, from the piece, the labels and a seed, or `None` to leave it out. Without its label, it has no right answer.
    pub(crate) change: fn(&Piece, &[Label], u64) -> Option<Piece>,
}

/// What is simply so of a tradition.
pub(crate) struct Facts {
    /// What a label is called.
    pub(crate) noun: &'static str,
    /// What goes before a label's name in a sentence.
    pub(crate) prefix: &'static str,
    /// One of its pieces, in a sentence.
    pub(crate) a_piece: &'static str,
    /// Its pieces, in a sentence.
    pub(crate) repertoire: &'static str,
    /// The field of its table that gives a raga's parent scale, by which an entry is known as its own.
    pub(crate) parent: Option<&'static str>,
    /// What it calls aroh, avroh, vadi, resting notes and phrases.
    pub(crate) terms: [&'static str; 5],
    /// What follows a note for each further beat.
    pub(crate) hold: &'static str,
    /// The pitch classes' names.
    pub(crate) classes: [&'static str; 12],
    pub(crate) transposition: Transposition,
    pub(crate) folds: Folds,
    /// Whether a build may let a piece's label choose between two dialects, and need not ask which is meant.
    pub(crate) label_settles_dialect: bool,
    /// The artifact that is built into the library. It is empty without the feature `shipped`.
    pub(crate) shipped: &'static [u8],
}

/// What a fitted weight must not have seen of the pieces that score it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Folds {
    /// Their label. With hundreds of labels, most that users bring were never tuned on.
    ByLabel,
    /// Their twins.
    ByTwins,
}

/// One way in which a piece's notes may be meant.
#[derive(Clone)]
pub(crate) struct Hypothesis<'a> {
    pub(crate) dialect: Dialect,
    /// The written note that is taken as Sa, where the piece does not say.
    pub(crate) tonic: Option<&'static str>,
    /// What the reasons must say of it.
    pub(crate) remark: Option<String>,
    pub(crate) lack: Lack,
    /// Where the notes are letters alone: those of them whose variants were given all the same.
    pub(crate) numbered: Vec<Note>,
    pub(crate) trust: Trust,
    pub(crate) log_prior: f32,
    /// What theory says of each entry and of none of them, as logs, if weighing the hypothesis has found that already.
    pub(crate) known: Vec<f32>,
    /// Shared with the other hypotheses that have these notes, if there are any.
    pub(crate) memo: Option<Arc<Memo>>,
    pub(crate) notes: Cow<'a, [Note]>,
}

/// How much the signals count against the prior. All of a piece's hypotheses have the same, so that they can be compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trust {
    Full,
    /// Less, where Sa is searched for: among twelve tries, some will fit by chance.
    Tonic,
    /// More, where there are only letters: the notes then tell little, and movement must outweigh the prior.
    Letters,
}

impl Trust {
    pub(crate) fn of(self, tuning: &Tuning) -> f32 {
        [1.0, tuning.trust, tuning.letters_trust][self as usize]
    }

    pub(crate) fn knob(self) -> Option<&'static str> {
        [None, Some("tonic.trust"), Some("letters.trust")][self as usize]
    }
}

/// What a hypothesis takes the notation to have left out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lack {
    Nothing,
    /// Komal or shuddha, or a swara's number: its notes are letters alone.
    Variants,
    /// The rest of the melody: these notes are only its beginning.
    End,
}

impl<'a> Hypothesis<'a> {
    /// A pitch class's name, as these notes spell it or would.
    pub(crate) fn class_name(&self, class: usize, tradition: Tradition) -> Cow<'static, str> {
        let open = (self.lack == Lack::Variants).then(|| Note::new(class as i8, Boundary::None));
        let own = self
            .notes
            .iter()
            .find(|note| note.class() == class)
            .filter(|_| tradition.theory().facts().parent.is_some());
        match own.copied().or(open) {
            Some(note) => Note { pitch: class as i8, ..note }.name(tradition).into(),
            None => tradition.theory().facts().classes[class].into(),
        }
    }

    /// The scorer that knows the labels as these notes show them.
    pub(crate) fn view<'s>(&self, scorer: &'s Scorer) -> &'s Scorer {
        if self.lack == Lack::Variants { scorer.by_letters() } else { scorer }
    }

    pub(crate) fn memo(&self) -> Arc<Memo> {
        self.memo.clone().unwrap_or_default()
    }

    fn as_written(reading: &'a Reading) -> Self {
        let notes = Cow::Borrowed(reading.melody.notes.as_slice());
        Self {
            dialect: reading.dialect,
            tonic: None,
            remark: None,
            lack: Lack::Nothing,
            numbered: Vec::new(),
            trust: Trust::Full,
            log_prior: 0.0,
            known: Vec::new(),
            memo: None,
            notes,
        }
    }
}

/// A pitch `shift` semitones lower, or whole octaves from there if that is out of range.
fn lowered(pitch: i8, shift: i32) -> i8 {
    let pitch = i32::from(pitch) - shift;
    (pitch.div_euclid(12).clamp(-5, 4) * 12 + pitch.rem_euclid(12)) as i8
}

/// Embeds an artifact from `src/`.
macro_rules! shipped {
    ($file:literal) => {{
        #[cfg(feature = "shipped")]
        let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $file));
        #[cfg(not(feature = "shipped"))]
        let bytes = b"";
        bytes
    }};
}
use shipped;

/// The bytes of the shipped artifact of Hindustani ragas.
#[cfg(feature = "shipped")]
pub static SHIPPED: &[u8] = hindustani::THEORY.facts.shipped;

impl Recipe {
    /// A piece as an example of the label whose first entry is here.
    pub(crate) fn example(&self, piece: &Piece, label: usize) -> Example {
        let (form, notes) = self.tradition.theory().settle(piece, &self.labels[self.forms(label)]);
        Example { label: label + form, composed: piece.is_model_composed(), notes: notes.into() }
    }
}

impl Note {
    /// Its name: `N,` or `S'` in a Hindustani raga, `N3.` in a Carnatic one, `Bb4` in a chant.
    pub fn name(self, tradition: Tradition) -> String {
        names(&[self], tradition)
    }
}

impl Melody {
    /// The names of the main notes, space-separated.
    pub fn names(&self) -> String {
        names(&self.notes, self.tradition)
    }
}

pub(crate) fn names(notes: &[Note], tradition: Tradition) -> String {
    let (theory, mut text) = (tradition.theory(), String::with_capacity(4 * notes.len()));
    for &note in notes {
        theory.write_note(note, &mut text);
        text.push(' ');
    }
    text.pop();
    text
}

impl Tradition {
    /// A label as a sentence has it: `Yaman` or `mode 7`.
    pub fn title(self, label: &str) -> String {
        format!("{}{label}", self.theory().facts().prefix)
    }
}
