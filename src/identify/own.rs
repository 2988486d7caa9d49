//! A user's own pieces as further examples. They stay in memory, and none ever scores itself or its twin.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::Identifier;
use crate::melody::{Melody, Piece, Tradition};
use crate::model::{Example, Model, Scorer};
use crate::tradition::Hypothesis;
use crate::twins::{self, Lookup};

/// Where a part is trained, a piece's twins are left out with all others of their fold.
pub(crate) const FOLDS: u32 = 5;

pub(super) struct Own {
    /// The scorer as it was without them.
    pub(super) artifact: Arc<Scorer>,
    /// Each of them as an example, with the melodies that it may mean.
    mine: Vec<(Example, Vec<Melody>)>,
    /// The examples that a model is built from, each with its twin group if it is the user's.
    pool: Vec<(Example, Option<u32>)>,
    /// All those melodies, and the group of each.
    lookup: Lookup,
    groups: Vec<u32>,
    /// By the set of folds that is left out.
    trained: [OnceLock<Arc<Scorer>>; 1 << FOLDS],
}

impl Identifier {
    /// This identifier with labelled pieces added as examples, and the pieces that could not be: those whose label is
    /// missing or unknown. Private pieces are welcome, since nothing of the result can be saved.
    ///
    /// ```
    /// let mine = pakad::formats::read_text("raga: Deshkar\nP D - P G P D S' D P G P G R S", &Default::default())?;
    /// let (identifier, unused) = pakad::Identifier::shipped().with([&mine]);
    /// assert!(unused.is_empty() && identifier.identify(&mine).is_ok());
    /// # Ok::<(), pakad::ReadError>(())
    /// ```
    pub fn with<'a>(&self, pieces: impl IntoIterator<Item = &'a Piece>) -> (Self, Vec<&'a Piece>) {
        let (mut taken, mut unused) = (Tradition::ALL.map(|_| Vec::new()), Vec::new());
        for piece in pieces {
            let example = self.answering(piece).ok().and_then(|identifier| {
                let label = identifier.names().resolve(piece.label.as_ref()?)?;
                Some(identifier.recipe().example(piece, label))
            });
            match example {
                Some(example) => taken[piece.melody().tradition as usize].push((example, piece)),
                None => unused.push(piece),
            }
        }
        let grown = self.each_changed(taken, |identifier, added| Ok(identifier.grown(added)));
        (grown.expect("each piece that was taken has an identifier"), unused)
    }

    fn grown(&self, added: Vec<(Example, &Piece)>) -> Self {
        let tradition = self.tradition();
        let artifact = self.own.as_ref().map_or(&self.scorer, |own| &own.artifact).clone();
        let mut mine = self.own.as_ref().map_or_else(Vec::new, |own| own.mine.clone());
        mine.extend(added.into_iter().map(|(example, piece)| (example, self.meanings(piece).collect())));
        let theirs = artifact.model.examples.iter().map(|example| (example, &[][..]));
        let mut pool: Vec<_> = theirs.chain(mine.iter().map(|(example, meant)| (example, &meant[..]))).collect();
        pool.sort_by_cached_key(|(example, _)| example.order());
        let taken: Vec<Melody> = pool.iter().map(|(example, _)| example.melody(tradition)).collect();
        let all: Vec<&Melody> = taken.iter().collect();
        let labels: Vec<u32> = pool.iter().map(|(example, _)| example.label as u32).collect();
        let (fates, all_groups) = (twins::thin(&all, &labels), twins::groups(&all));
        let (mut kept, mut melodies, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (example, meant)) in pool.into_iter().enumerate() {
            let group = (!meant.is_empty()).then_some(all_groups[at]);
            melodies.extend(meant.iter().chain(group.map(|_| all[at]).filter(|it| !meant.contains(it))).cloned());
            groups.resize(melodies.len(), all_groups[at]);
            kept.extend(fates[at].stays().then(|| (example.clone(), group)));
        }
        let own =
            Own { artifact, mine, pool: kept, lookup: Lookup::new(melodies), groups, trained: Default::default() };
        let model = Model::build(self.recipe().clone(), own.pool.iter().map(|(example, _)| example.clone()).collect());
        self.copy(Arc::new(Scorer::new(model)), Some(Arc::new(own)))
    }

    fn meanings(&self, piece: &Piece) -> impl Iterator<Item = Melody> {
        let melody = |reading: Hypothesis| Melody { tradition: self.tradition(), notes: reading.notes.into_owned() };
        self.theory().readings(piece).into_iter().map(melody)
    }

    /// The scorer that may judge a piece: one without the user's pieces that are its twins.
    pub(super) fn judge(&self, piece: &Piece) -> Arc<Scorer> {
        let Some(own) = &self.own else { return self.scorer.clone() };
        crate::beyond_answers();
        let twins: BTreeSet<u32> =
            self.meanings(piece).flat_map(|it| own.lookup.twins_of(&it)).map(|at| own.groups[at]).collect();
        if twins.is_empty() {
            self.scorer.clone()
        } else if self.recipe().trains() {
            let folds = twins.iter().fold(0, |folds, group| folds | 1 << (group % FOLDS));
            own.trained[folds]
                .get_or_init(|| own.scorer(&self.scorer, |group| folds >> (group % FOLDS) & 1 == 1))
                .clone()
        } else {
            own.scorer(&self.scorer, |group| twins.contains(&group))
        }
    }
}

impl Own {
    fn scorer(&self, like: &Arc<Scorer>, leaves_out: impl Fn(u32) -> bool) -> Arc<Scorer> {
        let kept = self.pool.iter().filter(|(_, group)| !group.is_some_and(&leaves_out));
        Arc::new(like.with_examples(kept.map(|(it, _)| it.clone()).collect()))
    }
}
