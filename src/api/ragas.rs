//! Looks ragas up in every table that an identifier has.

use super::{Error, ErrorKind};
use crate::identify::{Identifier, RagaFacts};
use crate::melody::Tradition;

/// The ragas of this name, or all, in one tradition or in each. One name may mean a raga in each table.
///
/// # Errors
/// If there is no table, or the name is in none. The error suggests names that are.
pub fn ragas<'a>(
    identifier: &'a Identifier,
    name: Option<&str>,
    tradition: Option<Tradition>,
) -> Result<Vec<RagaFacts<'a>>, Error> {
    let tabled = Tradition::ALL.into_iter().filter(|it| it.theory().facts().parent.is_some());
    let tables: Vec<&Identifier> = tabled.filter_map(|it| identifier.of(it).ok()).collect();
    let asked: Vec<&Identifier> =
        tables.iter().copied().filter(|it| tradition.is_none_or(|one| one == it.tradition())).collect();
    let all = |table: &&'a Identifier| table.labels().filter_map(|(name, _)| table.raga(name)).collect::<Vec<_>>();
    let mut found: Vec<RagaFacts> = match name {
        Some(name) => asked.iter().filter_map(|table| table.raga(name)).collect(),
        None => asked.iter().flat_map(all).collect(),
    };
    // Only one of two tables need name the pair.
    for raga in found.iter_mut().filter(|raga| raga.counterpart.is_empty()) {
        let others =
            tables.iter().filter(|table| table.tradition() != raga.tradition).flat_map(|it| it.scorer.labels());
        let other = others.filter(|it| it.fact("counterpart") == raga.name).min_by_key(|it| it.currency as u8);
        raga.counterpart = other.map_or("", |other| &other.name);
    }
    match name {
        _ if !found.is_empty() => Ok(found),
        Some(name) if !asked.is_empty() => Err(Error::new(ErrorKind::Read, unknown_name(&asked, name))),
        _ => Err(Error::new(
            ErrorKind::Read,
            format_args!("this corpus is of {}, and has no such ragas", identifier.theory().facts().repertoire),
        )),
    }
}

/// Says that a label is unknown, and what it may have meant.
pub fn unknown_name(identifiers: &[&Identifier], name: &str) -> String {
    match identifiers.iter().flat_map(|it| it.suggest(name)).collect::<Vec<_>>().join(" or ").as_str() {
        "" => format!("the name \"{name}\" is unknown"),
        similar => format!("the name \"{name}\" is unknown; did you mean {similar}?"),
    }
}
