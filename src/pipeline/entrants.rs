//! Which pieces of a build can be examples, their order, and which of them are twins.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Built;
use super::gather::label_of;
use crate::artifact::PublicExample;
use crate::model::Recipe;
use crate::model::names::Names;
use crate::twins::{self, Fate};
use crate::{Melody, Piece, Visibility};

/// A public piece that may become an example. An example is as large as its piece, so only those that stay are kept as one.
pub(super) struct Entrant<'a> {
    pub(super) piece: &'a Piece,
    /// Its label's first place in the table, and that of the form that it fits.
    pub(super) label: usize,
    pub(super) entry: usize,
    /// The start of its example's order, which only examples of the same pitches share.
    rank: (bool, [u8; 32]),
}

pub(super) fn is_public(piece: &Piece) -> bool {
    piece.visibility == Visibility::Public
}

pub(super) fn example(piece: &Piece, label: usize, recipe: &Recipe) -> PublicExample {
    PublicExample::new(piece, recipe, label).expect("only a public piece is an entrant")
}

type Labelled<'a, L> = Vec<(&'a Piece, L)>;

/// The public pieces that can be examples, and the private ones of the recipe's tradition. The rest are reported.
pub(super) fn labelled<'a>(
    pieces: &[&'a Piece],
    recipe: &Recipe,
    built: &mut Built,
) -> (Labelled<'a, usize>, Labelled<'a, Option<usize>>) {
    let (names, skips, mut public, mut private) =
        (Names::new(&recipe.labels), &mut built.account.skips, Vec::new(), Vec::new());
    for &piece in pieces {
        let label = label_of(piece, recipe.tradition, &names);
        match label {
            Err(reason) => skips.count(reason),
            Ok(None) => {
                skips.count("a label that the table does not know");
                if let Some(label) = piece.label.as_ref().filter(|_| is_public(piece)) {
                    let suggest =
                        || names.suggest(label).into_iter().map(|at| recipe.labels[at].name.clone()).collect();
                    built.unknown.entry(label.clone()).or_insert_with(suggest);
                }
            }
            Ok(Some(_)) if !piece.tonic_known => skips.count("an unknown tonic"),
            Ok(Some(label)) => public.extend(is_public(piece).then_some((piece, label))),
        }
        // A public twin gives a private piece away, whether or not that has a label.
        if !is_public(piece) && piece.melody().tradition == recipe.tradition {
            private.push((piece, label.ok().flatten()));
        }
    }
    (public, private)
}

/// Public pieces in the order of their examples.
pub(super) fn in_order<'a>(public: Labelled<'a, usize>, recipe: &Recipe) -> Vec<Entrant<'a>> {
    let order = |piece, label| example(piece, label, recipe).example().order();
    let entrant = |(piece, label)| {
        let (composed, hash, _, entry) = order(piece, label);
        Entrant { piece, label, entry, rank: (composed, hash) }
    };
    let mut entrants: Vec<Entrant> = public.into_par_iter().map(entrant).collect();
    entrants.sort_by_key(|it| it.rank);
    // There may be very many copies of one piece, so their own notes stand in for their examples' where they can.
    let rest_of_order = |&Entrant { piece, label, entry, .. }: &Entrant<'a>| {
        let (notes, written) = (order(piece, label).2, &piece.melody().notes[..]);
        (if *notes == *written { Cow::Borrowed(written) } else { Cow::Owned(notes.to_vec()) }, entry)
    };
    entrants.chunk_by_mut(|a, b| a.rank == b.rank).for_each(|same| same.sort_by_cached_key(rest_of_order));
    entrants
}

/// Settles which twins stay, and reports them. Only a private piece may lack a label.
pub(super) fn thin(pieces: &[(&Piece, Option<usize>)], recipe: &Recipe, built: &mut Built) -> Vec<Fate> {
    let melodies: Vec<&Melody> = pieces.iter().map(|(piece, _)| piece.melody()).collect();
    let labels: Vec<u32> = pieces.iter().map(|(_, label)| label.unwrap_or(recipe.labels.len()) as u32).collect();
    let fates = twins::thin(&melodies, &labels);
    let name = |at: usize| pieces[at].1.map_or("", |label| &recipe.labels[label].name);
    let mut exposed = BTreeSet::new();
    for (at, (&(piece, label), fate)) in pieces.iter().zip(&fates).enumerate() {
        let (Fate::Dropped { kept: with, rule } | Fate::Conflict { with, rule }) = *fate else { continue };
        let (twin, its_label) = pieces[with];
        let is_conflict = label.zip(its_label).is_some_and(|(ours, theirs)| ours != theirs);
        let pairs = if is_conflict { &mut built.conflicts } else { &mut built.twins };
        if !is_public(piece) {
            pairs.private += 1;
            exposed.extend(is_public(twin).then_some(with));
        } else {
            pairs.public.add(|| match is_conflict {
                true => {
                    format!("kept both {} ({}) and {} ({}), twins by {rule}", piece.id, name(at), twin.id, name(with))
                }
                false => format!("dropped {}, a twin of {} by {rule}", piece.id, twin.id),
            });
        }
    }
    exposed.into_iter().for_each(|at| built.exposed.add(|| pieces[at].0.id.clone()));
    fates
}
