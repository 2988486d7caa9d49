//! When not to answer.

use super::ranking::Taken;
use super::{Candidate, Identifier};
use crate::melody::Tradition;
use crate::model::Swaras;

/// Why an identification names no single answer. It serialises as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Abstention<'a> {
    /// There are too few notes, or too few different ones.
    TooFewNotes,
    /// It only runs up or down a scale, which these ragas share.
    BareScale(Vec<&'a str>),
    /// These labels fit about equally well.
    Tie(Vec<&'a str>),
    /// The notes are letters alone, and their movement cannot choose between these labels.
    Shortlist {
        /// The likeliest, best first.
        labels: Vec<&'a str>,
        /// Which one variant would settle it, in a sentence.
        question: String,
    },
    /// Even the first candidate fits badly.
    FitsNothing,
}

impl std::fmt::Display for Abstention<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list = |labels: &[&str]| match labels.split_at_checked(6) {
            Some((first, rest)) if rest.len() > 1 => format!("{} and {} more", first.join(", "), rest.len()),
            _ => labels.join(", "),
        };
        match self {
            Self::TooFewNotes => write!(f, "too few notes to tell"),
            Self::BareScale(labels) => write!(f, "a bare scale, which fits {}", labels.join(", ")),
            Self::Tie(labels) => {
                // Labels that no table names are numbers, which say nothing without their noun.
                let facts = Tradition::ALL.into_iter().map(|it| it.theory().facts()).find(|it| it.parent.is_none());
                let noun = facts.filter(|_| labels.iter().all(|label| label.parse::<u8>().is_ok()));
                write!(f, "a tie between {}", noun.map_or(String::new(), |it| format!("{}s ", it.noun)))?;
                match &labels[..] {
                    [first @ .., last] if labels.len() <= 12 => write!(f, "{} and {last}", first.join(", ")),
                    _ => f.write_str(&list(labels)),
                }
            }
            Self::Shortlist { labels, question } => write!(f, "a shortlist of {}; {question}", list(labels)),
            Self::FitsNothing => write!(f, "it fits nothing known"),
        }
    }
}

impl serde::Serialize for Abstention<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

const LONGEST_SHORTLIST: usize = 5;
/// Under this probability, letters alone get a shortlist even if no other label is close.
const SURE_ENOUGH: f32 = 0.4;

impl Identifier {
    pub(super) fn abstention<'a>(&self, taken: &Taken, ranked: &[Candidate<'a>], none: f32) -> Option<Abstention<'a>> {
        let (Taken { scorer, hypothesis }, first) = (taken, &ranked[0]);
        let (limits, notes) = (scorer.tuning(), &*hypothesis.notes);
        let those =
            |keep: &dyn Fn(&Candidate) -> bool| ranked.iter().filter(|c| keep(c)).map(|c| c.label).collect::<Vec<_>>();
        let ties = |candidate: &Candidate| candidate.probability >= limits.tie * first.probability;
        if let Some(sharing) = self.theory().bare_scale(scorer, hypothesis) {
            let listed = those(&|candidate| sharing[candidate.entry] || ties(candidate));
            return Some(if sharing.contains(&true) { Abstention::BareScale(listed) } else { Abstention::FitsNothing });
        }
        if (notes.len() as f32) < limits.fewest_notes || Swaras::of(notes).len() < 3 {
            return Some(Abstention::TooFewNotes);
        }
        let grammar = hypothesis.view(scorer).grammar();
        let foreign = notes.iter().filter(|note| grammar.foreign(first.entry).has(note.class())).count();
        let misfits = foreign as f32 > limits.most_foreign * notes.len() as f32;
        if none > first.probability || misfits || grammar.surprise(first.entry, notes) > limits.most_surprise {
            return Some(Abstention::FitsNothing);
        }
        let near =
            ranked.iter().take(LONGEST_SHORTLIST).filter(|it| it.probability >= limits.tie / 2.0 * first.probability);
        let (labels, entries): (Vec<_>, Vec<_>) = near.map(|it| (it.label, it.entry)).unzip();
        let is_unsure = first.probability < SURE_ENOUGH || ranked.get(1).is_some_and(ties);
        if let Some(question) = is_unsure.then(|| self.theory().would_settle(scorer, hypothesis, &entries)).flatten() {
            return Some(Abstention::Shortlist { labels, question });
        }
        Some(those(&ties)).filter(|tied| tied.len() > 1).map(Abstention::Tie)
    }
}

#[test]
fn a_tie_says_what_its_numbers_are() {
    assert_eq!(Abstention::Tie(vec!["5", "8", "7"]).to_string(), "a tie between modes 5, 8 and 7");
    assert_eq!(Abstention::Tie(vec!["Asavari", "Jaunpuri"]).to_string(), "a tie between Asavari and Jaunpuri");
}
