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
    /// The artifact's examples and the user's, in order, each with whether it is the user's.
    pool: Vec<(Example, bool)>,
    /// For each label, the places in the pool of those that stay when twins are dropped.
    kept: Vec<Vec<usize>>,
    /// All the melodies that the user's may mean, and the place in the pool of each.
    lookup: Lookup,
    places: Vec<usize>,
    /// The pool's twin groups. They take a search among all labels, which waits until a twin is asked about.
    groups: OnceLock<Vec<u32>>,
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
        let labels: Vec<u32> = pool.iter().map(|(example, _)| example.label as u32).collect();
        let stays = twins::stays(&Vec::from_iter(&taken), &labels);
        let (mut kept, mut melodies, mut places) =
            (vec![Vec::new(); self.recipe().labels.len()], Vec::new(), Vec::new());
        for (at, (&(example, meant), taken)) in pool.iter().zip(taken).enumerate() {
            melodies.extend_from_slice(meant);
            melodies.extend(Some(taken).filter(|taken| !meant.is_empty() && !meant.contains(taken)));
            places.resize(melodies.len(), at);
            kept[example.label].extend(stays[at].then_some(at));
        }
        let pool = pool.into_iter().map(|(example, meant)| (example.clone(), !meant.is_empty())).collect();
        let (lookup, (groups, trained)) = (Lookup::new(&melodies), Default::default());
        let own = Own { artifact, mine, pool, kept, lookup, places, groups, trained };
        let model = Model::build(self.recipe().clone(), own.examples(|_| false));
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
        let twins = self.meanings(piece).flat_map(|melody| own.lookup.twins_of(&melody));
        let twins: BTreeSet<u32> = twins.map(|at| own.group(own.places[at])).collect();
        let without = |leaves_out: &dyn Fn(u32) -> bool| {
            Arc::new(self.scorer.with_examples(own.examples(|at| leaves_out(own.group(at)))))
        };
        if twins.is_empty() {
            self.scorer.clone()
        } else if self.recipe().trains() {
            let folds = twins.iter().fold(0, |folds, group| folds | 1 << (group % FOLDS));
            own.trained[folds].get_or_init(|| without(&|group| folds >> (group % FOLDS) & 1 == 1)).clone()
        } else {
            without(&|group| twins.contains(&group))
        }
    }
}

impl Own {
    fn group(&self, place: usize) -> u32 {
        let groups = self.groups.get_or_init(|| {
            let tradition = self.artifact.model.recipe.tradition;
            let melodies: Vec<Melody> = self.pool.iter().map(|(example, _)| example.melody(tradition)).collect();
            twins::groups(&Vec::from_iter(&melodies))
        });
        groups[place]
    }

    /// As many examples as a model takes, without those of the user's whose places are left out.
    fn examples(&self, leaves_out: impl Fn(usize) -> bool) -> Vec<Example> {
        let (cap, counts) = (self.artifact.tuning().cap as usize, |&&at: &&usize| !(self.pool[at].1 && leaves_out(at)));
        let places = self.kept.iter().flat_map(|places| places.iter().filter(counts).take(cap));
        places.map(|&at| self.pool[at].0.clone()).collect()
    }
}
