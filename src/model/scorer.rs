//! Gives every label a score for a run of notes. Each signal has a file; this one blends them.

use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use super::figures::Figures;
use super::grammar::{Events, Grammar};
use super::heuristic::Heuristic;
use super::neighbours::Neighbours;
use super::profiles::Logs;
use super::spaces::{Fingerprints, Passages};
use super::table::{add, softmax};
use super::{Change, Currency, ENOUGH_EXAMPLES, Example, Label, Model, Recipe, Signal, Terms, Tuning};
use crate::melody::Note;

/// A way to rank the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ranker {
    /// The article's six signals, or the modes' profiles.
    Heuristic,
    /// The heuristic, reranked by the article's vote.
    Article,
    /// The tuning's blend of signals.
    Blend,
    /// The same, as if every label were as common as any other.
    FlatPriors,
}

impl Ranker {
    pub(crate) fn blends(self) -> bool {
        matches!(self, Self::Blend | Self::FlatPriors)
    }
}

/// The article's scores run from 0 to 1. This stretches them so that the best reading or tonic prevails.
const ARTICLE_SHARPNESS: f32 = 50.0;

/// A melody that shares more passages than this with a label's examples is a version of them, and no other label's.
const SAME_MELODY: f32 = 0.3;

/// What is found out about one run of notes under one scorer, so that no signal or reading finds it again.
#[derive(Default)]
pub(crate) struct Memo {
    events: OnceLock<Events>,
    terms: OnceLock<Terms>,
    theory: OnceLock<Vec<f32>>,
    nearest: OnceLock<Vec<Option<f32>>>,
    passages: OnceLock<Vec<f32>>,
}

impl Memo {
    pub(crate) fn events(&self, notes: &[Note]) -> &Events {
        self.events.get_or_init(|| Events::new(notes))
    }

    pub(crate) fn terms(&self, notes: &[Note]) -> &Terms {
        self.terms.get_or_init(|| Terms::of(notes))
    }
}

/// A model, with the tables that score against it. Each is built when it is first needed.
pub(crate) struct Scorer {
    pub(crate) model: Model,
    /// Each label's log prior, up to a constant.
    pub(crate) prior: Vec<f32>,
    pub(crate) weights: Vec<(Signal, f32)>,
    /// The entries that are forms of one label, for each label.
    pub(crate) forms: Vec<Range<usize>>,
    /// A scorer whose tables serve for this one too, but for these changes.
    like: Option<(Arc<Self>, Vec<Change>)>,
    by_letters: OnceLock<Arc<Self>>,
    heuristic: OnceLock<Heuristic>,
    grammar: OnceLock<Grammar>,
    figures: OnceLock<Figures>,
    fingerprints: OnceLock<Neighbours<Fingerprints>>,
    passages: OnceLock<Neighbours<Passages>>,
    profiles: OnceLock<Option<Logs>>,
}

impl Scorer {
    pub(crate) fn new(model: Model) -> Self {
        let (labels, tuning) = (&model.recipe.labels, &model.recipe.tuning);
        let prior = |label: &Label| match label.currency {
            Currency::Common => 0.0,
            Currency::Known => libm::logf(tuning.known),
            Currency::Rare => libm::logf(tuning.rare),
        };
        let (prior, mut weights) = (labels.iter().map(prior).collect(), tuning.blend.clone());
        if model.profiles().is_some() {
            // Such a blend is fitted with many examples of every label. Its signals count for less where the labels that
            // have examples have few, and the profiles, which give a probability themselves, make up for all that are short.
            let counts = (0..labels.len()).map(|label| model.range(label).len()).filter(|&count| count > 0);
            // It takes many more to outweigh a repertoire, though the first few count most.
            let share = |count: usize| match model.recipe.repertoire {
                Some(_) => (count as f32 / tuning.repertoire_worth).sqrt(),
                None => count as f32 / ENOUGH_EXAMPLES as f32,
            };
            let enough: Vec<f32> = counts.map(|count| share(count).min(1.0)).collect();
            let total: f32 = enough.iter().sum();
            weights.values_mut().for_each(|weight| *weight *= total / enough.len().max(1) as f32);
            *weights.entry(Signal::Theory).or_default() += 1.0 - total / labels.len() as f32;
        }
        let weights = weights.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        let firsts = (0..labels.len()).filter(|&at| at == 0 || labels[at - 1].name != labels[at].name);
        let forms = firsts.map(|first| model.recipe.forms(first)).collect();
        let (by_letters, heuristic, grammar, figures, fingerprints, passages, profiles) = Default::default();
        Self {
            model,
            prior,
            weights,
            forms,
            like: None,
            by_letters,
            heuristic,
            grammar,
            figures,
            fingerprints,
            passages,
            profiles,
        }
    }

    /// The scorer of other examples under the same recipe. It is quick to make if they are mostly this one's.
    pub(crate) fn with_examples(self: &Arc<Self>, examples: Vec<Example>) -> Self {
        let scorer = Self::new(Model::build(self.model.recipe.clone(), examples));
        let changes = Change::between(&self.model, &scorer.model);
        let is_like = self.like.is_none() && changes.len() * 4 <= self.labels().len();
        Self { like: is_like.then(|| (self.clone(), changes)), ..scorer }
    }

    /// The same labels and examples with every variant left open, which scores a melody of letters alone.
    pub(crate) fn by_letters(&self) -> &Arc<Self> {
        self.by_letters.get_or_init(|| {
            let Model { recipe, examples, .. } = &self.model;
            let open = |it: &Example| Example { notes: it.notes.iter().map(|note| note.natural()).collect(), ..*it };
            let Some((like, changes)) = &self.like else {
                let recipe = Recipe { labels: recipe.labels.iter().map(Label::by_letters).collect(), ..recipe.clone() };
                return Arc::new(Self::new(Model::build(recipe, examples.iter().map(open).collect())));
            };
            let (like, mut letters) = (like.by_letters(), Vec::with_capacity(examples.len()));
            for label in 0..recipe.labels.len() {
                match changes.iter().any(|change| change.label == label) {
                    true => letters.extend(examples[self.model.range(label)].iter().map(open)),
                    false => letters.extend_from_slice(&like.model.examples[like.model.range(label)]),
                }
            }
            let scorer = Self::new(Model::build(like.model.recipe.clone(), letters));
            Arc::new(Self { like: Some((like.clone(), changes.iter().map(Change::by_letters).collect())), ..scorer })
        })
    }

    pub(crate) fn grammar(&self) -> &Grammar {
        self.grammar.get_or_init(|| match &self.like {
            Some((like, changes)) => like.grammar().after(&like.model, changes),
            None => Grammar::new(&self.model),
        })
    }

    fn figures(&self) -> &Figures {
        self.figures.get_or_init(|| match &self.like {
            Some((like, changes)) => like.figures().after(changes),
            None => Figures::new(&self.model),
        })
    }

    /// Each label's log probability, up to a constant that other readings of the same notes share.
    /// `trust` scales the evidence against the prior.
    pub(crate) fn blend(&self, notes: &[Note], memo: &Memo, weights: &[(Signal, f32)], trust: f32) -> Vec<f32> {
        let mut scores = self.prior.clone();
        weights
            .iter()
            .for_each(|&(signal, weight)| add(&mut scores, &self.signal(signal, notes, memo), trust * weight));
        scores
    }

    pub(crate) fn signal(&self, signal: Signal, notes: &[Note], memo: &Memo) -> Vec<f32> {
        let by_grammar = |score: fn(&Grammar, &Events) -> Vec<f32>| score(self.grammar(), memo.events(notes));
        match signal {
            Signal::Theory => memo.theory.get_or_init(|| self.theory(notes)).clone(),
            Signal::Notes => by_grammar(Grammar::notes),
            Signal::Moves => by_grammar(Grammar::moves),
            Signal::Holds => by_grammar(Grammar::holds),
            Signal::Cadences => by_grammar(Grammar::cadences),
            Signal::Register => by_grammar(Grammar::register),
            Signal::Time => by_grammar(Grammar::time),
            Signal::Absences => by_grammar(Grammar::absences),
            Signal::Figures => self.figures().scores(notes),
            Signal::Nearest => or_best(self.nearest(notes, memo), f32::INFINITY),
            Signal::Passages => {
                let passages = self.passages.get_or_init(|| Neighbours::new(&self.model.examples));
                memo.passages.get_or_init(|| or_best(passages.nearest::<2>(&self.model, notes), SAME_MELODY)).clone()
            }
            Signal::Learned => {
                let margins = self.model.learned.as_ref().map(|learned| learned.margins(memo.terms(notes)));
                let margin = |label| margins.as_ref().filter(|_| !self.model.range(label).is_empty()).map(|m| m[label]);
                or_best((0..self.prior.len()).map(margin).collect(), f32::INFINITY)
            }
        }
    }

    pub(crate) fn labels(&self) -> &[Label] {
        &self.model.recipe.labels
    }

    pub(crate) fn tuning(&self) -> &Tuning {
        &self.model.recipe.tuning
    }

    /// The fingerprint similarity of each label's nearest example.
    fn nearest(&self, notes: &[Note], memo: &Memo) -> Vec<Option<f32>> {
        let fingerprints = self.fingerprints.get_or_init(|| Neighbours::new(&self.model.examples));
        memo.nearest.get_or_init(|| fingerprints.nearest::<1>(&self.model, notes)).clone()
    }

    /// The article's six signals or, by the profiles, each label's log probability if the melody is at its usual pitch.
    fn theory(&self, notes: &[Note]) -> Vec<f32> {
        let scores = self.profile_scores(notes, 0..=0);
        if scores.is_empty() {
            return self.heuristic.get_or_init(|| Heuristic::new(self.labels())).score(
                self.labels(),
                self.tuning(),
                notes,
            );
        }
        let total = softmax(&mut scores.clone());
        scores.into_iter().map(|score| score - total).collect()
    }

    /// How well each label's profile fits, at each of these transpositions. It is empty where there are no profiles.
    pub(crate) fn profile_scores(&self, notes: &[Note], shifts: RangeInclusive<i8>) -> Vec<f32> {
        let Some(logs) = self.profiles() else { return Vec::new() };
        let mut scores = self.tuning().weigh(&logs.fits(notes, shifts));
        scores.chunks_mut(logs.shares.len()).for_each(|scores| add(scores, &logs.shares, 1.0));
        scores
    }

    pub(crate) fn profiles(&self) -> Option<&Logs> {
        self.profiles.get_or_init(|| self.model.profiles().map(|profiles| Logs::new(&profiles))).as_ref()
    }

    /// The published method's scores.
    pub(crate) fn article(&self, ranker: Ranker, notes: &[Note], memo: &Memo) -> Vec<f32> {
        let (mut scores, are_logs) = (self.signal(Signal::Theory, notes, memo), self.profiles().is_some());
        if are_logs {
            softmax(&mut scores);
        }
        if ranker == Ranker::Article {
            // The last vote is for "none of these", so that a small model abstains instead of dragging every piece its way.
            let rerank = self.tuning();
            let similarities = self.nearest(notes, memo).into_iter().chain([Some(rerank.null)]);
            let mut votes: Vec<f32> = similarities.map(|s| s.map_or(f32::NEG_INFINITY, |s| s / rerank.tau)).collect();
            softmax(&mut votes);
            scores.iter_mut().zip(votes).for_each(|(score, vote)| *score += rerank.alpha * (vote - *score));
        }
        scores.into_iter().map(|score| if are_logs { libm::logf(score) } else { score * ARTICLE_SHARPNESS }).collect()
    }
}

/// A label without examples gets the best score of those with, up to `most`, so that it loses nothing by it.
fn or_best(scores: Vec<Option<f32>>, most: f32) -> Vec<f32> {
    let best = scores.iter().flatten().copied().reduce(f32::max).unwrap_or(0.0);
    scores.into_iter().map(|score| score.unwrap_or(best.min(most))).collect()
}
