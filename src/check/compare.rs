//! What tells two ragas apart, by their entries in the table.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::api::{self, Error};
use crate::identify::{Identifier, RagaFacts};
use crate::melody::{Note, Tradition};
use crate::model::{Label, Swaras};
use crate::tradition::names;

/// The most phrases, and the most moves, that are given for each raga.
const MOST: usize = 4;

/// Two ragas side by side, as `pakad ragas A B --json` prints them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The notes that both have, as the first spells them.
    pub shared_notes: String,
    /// Each raga, with what the other lacks.
    pub ragas: [Side<'a>; 2],
}

/// One raga of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side<'a> {
    /// Its entry.
    #[serde(flatten)]
    pub facts: RagaFacts<'a>,
    /// Its notes that the other does not have.
    pub own_notes: String,
    /// Its phrases with a turn that no line of the other has.
    pub own_phrases: Vec<String>,
    /// Moves among the shared notes that it makes often, and the other seldom or never.
    pub own_moves: Vec<String>,
}

/// Compares two ragas: in one table where one has both names, and otherwise across the two.
///
/// # Errors
/// If a name is in no table. The error suggests names that are.
pub fn compare<'a>(
    identifier: &'a Identifier,
    names: [&str; 2],
    tradition: Option<Tradition>,
) -> Result<Comparison<'a>, Error> {
    let [firsts, seconds] = names.map(|name| api::ragas(identifier, Some(name), tradition));
    let (firsts, seconds) = (firsts?, seconds?);
    let pairs = firsts.iter().flat_map(|a| seconds.iter().map(move |b| [a, b]));
    let [a, b] = pairs.min_by_key(|[a, b]| a.tradition != b.tradition).expect("a name that is found has an entry");
    let entry = |facts: &RagaFacts| -> Result<&Label, Error> {
        let labels = identifier.of(facts.tradition)?.scorer.labels();
        Ok(labels.iter().find(|label| label.name == facts.name).expect("the facts are of this table"))
    };
    let (ours, theirs) = (entry(a)?, entry(b)?);
    Ok(Comparison {
        shared_notes: spelled(ours.forbidden.with(theirs.forbidden).others(), ours, a.tradition),
        ragas: [side(a, ours, theirs), side(b, theirs, ours)],
    })
}

fn spelled(swaras: Swaras, raga: &Label, tradition: Tradition) -> String {
    let name = |class: usize| match raga.lines().flatten().find(|note| note.class() == class) {
        Some(&note) => Note { pitch: class as i8, ..note }.name(tradition),
        None => tradition.theory().facts().classes[class].to_owned(),
    };
    swaras.iter().map(name).collect::<Vec<_>>().join(" ")
}

/// Each three different notes in a row, by their pitch classes.
fn moves(line: &[Note]) -> Vec<([usize; 3], [Note; 3])> {
    let notes: Vec<Note> = line.chunk_by(|a, b| a.class() == b.class()).map(|run| run[0]).collect();
    notes.array_windows().map(|&three: &[Note; 3]| (three.map(Note::class), three)).collect()
}

fn side<'a>(facts: &RagaFacts<'a>, raga: &Label, other: &Label) -> Side<'a> {
    let [ours, theirs] = [raga, other].map(|raga| {
        let mut counts = BTreeMap::new();
        raga.lines()
            .flat_map(|line| moves(line))
            .for_each(|(key, notes)| counts.entry(key).or_insert((0_usize, notes)).0 += 1);
        counts
    });
    let elsewhere = |key: &[usize; 3]| theirs.get(key).map_or(0, |it| it.0);
    let is_telling = |(key, (count, _)): &([usize; 3], (usize, _))| {
        *count >= 2 + 4 * elsewhere(key) && key.iter().all(|&class| !other.forbidden.has(class))
    };
    let mut telling: Vec<_> = ours.into_iter().filter(is_telling).collect();
    telling.sort_by_key(|(key, (count, _))| std::cmp::Reverse(count - 4 * elsewhere(key)));
    let is_own = |(phrase, _): &(&Vec<Note>, _)| moves(phrase).iter().any(|(key, _)| elsewhere(key) == 0);
    Side {
        facts: RagaFacts { other_forms: Vec::new(), ..facts.clone() },
        own_notes: spelled(other.forbidden.without(raga.forbidden), raga, facts.tradition),
        own_phrases: raga.phrases.iter().zip(&facts.phrases).filter(is_own).take(MOST).map(|it| it.1.clone()).collect(),
        own_moves: telling.iter().take(MOST).map(|(_, (_, notes))| names(notes, facts.tradition)).collect(),
    }
}
