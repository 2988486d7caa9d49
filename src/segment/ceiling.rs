//! A quick upper bound on a melody's likelihood under one model, from its tones two at a time.
//!
//! A segment is either served from a table, or spelled afresh. Wherever the model would look further back than one
//! tone, the bound takes the context that would be best for the melody. It is close for a melody of another class,
//! whose steps the model has mostly never seen.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::cache::prefetch;
use super::model::Model;
use super::paths::RESCALE;
use super::tones::{ANCHORED, Descent, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node};

/// The most that the model can give to one tone after another.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Step {
    /// For a served segment that starts with it.
    served: f64,
    /// Within a served segment: 1 if one has this step, or else 0.
    within: f64,
    /// For spelling it.
    spelled: f64,
    /// For ending a spelling after it.
    ending: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Ceiling {
    /// A row for each tone before, and a last one for the melody's start.
    steps: Vec<Step>,
    /// For each tone, the probability of starting a spelling with it, and of then ending at once.
    first: Vec<(f64, f64)>,
}

impl Ceiling {
    pub fn of(model: &Model) -> Self {
        let tones = model.trie.tones;
        let mut ceiling = Self { steps: vec![Step::default(); (tones + 1) * tones], first: Vec::new() };
        let nodes = model.trie.nodes();
        ceiling.serve(model, &nodes);
        ceiling.spell(model, &nodes);
        ceiling
    }

    /// Takes in the segments and pairs that have tables.
    fn serve(&mut self, model: &Model, nodes: &[Node]) {
        let tones = model.trie.tones;
        let singles = model.single_smoothing.mix(model.singles);
        let mut starting = vec![0.0; tones];
        for &node in nodes.iter().filter(|&&node| model.weights[node as usize].dish > 0.0) {
            let segment = model.trie.spell(node);
            starting[usize::from(segment[0])] += singles.share * model.weights[node as usize].dish;
            for step in segment.windows(2) {
                self.steps[usize::from(step[0]) * tones + usize::from(step[1])].within = 1.0;
            }
        }
        self.steps.iter_mut().zip(starting.iter().cycle()).for_each(|(step, &starting)| step.served = starting);
        let mut after = FxHashMap::<(Node, usize), f64>::default();
        for ((first, second), _) in model.pairs.iter().filter(|&((_, second), _)| second != EDGE) {
            *after.entry((first, model.trie.spell(second)[0].into())).or_default() += model.pairs.weight(first, second);
        }
        for ((first, tone), weight) in after {
            let before = if first == EDGE { tones } else { model.trie.links[first as usize].last.into() };
            let served = &mut self.steps[before * tones + tone].served;
            *served = served.max(model.weights[first as usize].followers.predict(weight, starting[tone]));
        }
    }

    /// Takes in the tone model.
    fn spell(&mut self, model: &Model, nodes: &[Node]) {
        let tones = model.trie.tones;
        let (trie, weights) = (&model.trie, &model.tones.weights);
        // For each string, the descent of each tone and then of the end.
        let mut descents: Vec<Vec<Descent>> = vec![Vec::new(); trie.links.len()];
        descents[ABSENT as usize] = vec![model.tones.descent(); tones + 1];
        for &node in nodes {
            let (links, context) = (trie.links[node as usize], &weights[node as usize]);
            let dishes = |next: usize| {
                let (node, kind) = if next < tones { (trie.next(node, next as u8), TONE) } else { (node, END) };
                weights[node as usize].dishes.map(|dishes| dishes[kind])
            };
            let shorter = descents[links.suffix as usize].iter().enumerate();
            let own: Vec<_> = shorter.map(|(next, descent)| descent.through(context, dishes(next)[FLOATING])).collect();
            // The segment starts with this string, or with a longer one that the model does not know.
            let anchored = |next: usize| own[next].anchored(context, dishes(next)[ANCHORED]);
            let floating = |next: usize| own[next].anchored(&weights[ABSENT as usize], 0.0);
            let last = usize::from(links.last);
            match links.length {
                0 => {
                    self.first = (0..tones).map(|tone| (anchored(tone), floating(tones))).collect();
                    for (step, tone) in self.steps.iter_mut().zip((0..tones).cycle()) {
                        (step.spelled, step.ending) = (floating(tone), floating(tones));
                    }
                }
                // Shortest first, so the first string of a tone or a step replaces what held without it.
                length => {
                    for (tone, step) in self.steps[last * tones..][..tones].iter_mut().enumerate() {
                        let known = if length == 1 { 0.0 } else { step.spelled };
                        step.spelled = known.max(anchored(tone)).max(floating(tone));
                    }
                    if length == 1 {
                        self.first[last].1 = anchored(tones);
                        self.steps[last..].iter_mut().step_by(tones).for_each(|step| step.ending = floating(tones));
                    } else {
                        let step = &mut self.steps[usize::from(trie.links[links.prefix as usize].last) * tones + last];
                        let known = if length == 2 { 0.0 } else { step.ending };
                        step.ending = known.max(anchored(tones)).max(floating(tones));
                    }
                }
            }
            descents[node as usize] = own;
        }
    }

    /// No less than what [`Lattice::fill`](super::lattice::Lattice::fill) gives, but for rounding.
    pub fn log_likelihood<const W: usize>(&self, model: &Model, melody: &[u8]) -> f64 {
        let tones = model.trie.tones;
        for step in melody.windows(2).rev() {
            prefetch(self.steps.as_ptr().wrapping_add(usize::from(step[0]) * tones + usize::from(step[1])));
        }
        let afresh = model.single_smoothing.mix(model.singles).backoff;
        // The bounds on the rest of the melody: after a cut, within a served segment, and by length within a spelling.
        let (mut cut, mut serving, mut spelling) = (1.0, 0.0, [0.0; W]);
        let mut rescalings = 0.0;
        for (at, &tone) in melody.iter().enumerate().rev() {
            let before = at.checked_sub(1).map_or(tones, |before| melody[before].into());
            let (step, (starting, alone)) =
                (self.steps[before * tones + usize::from(tone)], self.first[usize::from(tone)]);
            let served = if serving > cut { serving } else { cut };
            let spelled = spelling[1] + alone * model.correction[1] * cut;
            let ended = step.ending * cut;
            let longer = |length: usize| step.spelled * (spelling[length] + model.correction[length] * ended);
            spelling = from_fn(|length| if length + 1 < W { longer(length + 1) } else { 0.0 });
            (cut, serving) = (step.served * served + afresh * starting * spelled, step.within * served);
            if cut > RESCALE {
                return f64::INFINITY;
            } else if cut < 1.0 / RESCALE {
                (cut, serving, spelling) = (cut * RESCALE, serving * RESCALE, spelling.map(|rest| rest * RESCALE));
                rescalings += 1.0;
            }
        }
        libm::log(cut) - rescalings * libm::log(RESCALE)
    }
}
