//! What is known about each label before any example is seen.

pub(crate) mod modes;
pub(crate) mod names;
mod raga;

pub(crate) use raga::{Currency, Raga, Swaras, name_clashes};
use serde::{Deserialize, Serialize};

use crate::{Note, Tradition};

/// A tradition's labels and their theory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Theory<Line = Vec<Note>> {
    /// The raga table, in order of name.
    Ragas(Vec<Raga<Line>>),
    /// The eight church modes.
    Modes,
}

impl<Line> Theory<Line> {
    pub(crate) fn tradition(&self) -> Tradition {
        match self {
            Self::Ragas(_) => Tradition::Raga,
            Self::Modes => Tradition::Chant,
        }
    }

    /// The ragas, of which chant has none.
    pub(crate) fn ragas(&self) -> &[Raga<Line>] {
        match self {
            Self::Ragas(ragas) => ragas,
            Self::Modes => &[],
        }
    }

    /// How many labels there are.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Ragas(ragas) => ragas.len(),
            Self::Modes => modes::MODES.len(),
        }
    }

    pub(crate) fn label(&self, label: usize) -> &str {
        match self {
            Self::Ragas(ragas) => &ragas[label].name,
            Self::Modes => modes::MODES[label],
        }
    }

    pub(crate) fn names(&self) -> names::Names {
        match self {
            Self::Ragas(ragas) => names::Names::new(
                ragas.iter().enumerate().flat_map(|(label, raga)| raga.spellings().map(move |name| (label, name))),
            ),
            Self::Modes => {
                names::Names::new([modes::MODES, modes::MODE_NAMES].iter().flat_map(|names| (0..).zip(*names)))
            }
        }
    }

    /// The same theory with its lines of notes held another way.
    pub(crate) fn convert<New, E>(&self, mut line: impl FnMut(&Line) -> Result<New, E>) -> Result<Theory<New>, E> {
        Ok(match self {
            Self::Ragas(ragas) => {
                Theory::Ragas(ragas.iter().map(|raga| raga.convert(&mut line)).collect::<Result<_, _>>()?)
            }
            Self::Modes => Theory::Modes,
        })
    }
}
