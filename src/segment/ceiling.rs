//! The most that one model can give to a tone, knowing only the tone before.
//!
//! A segment is either served from a table, or spelled afresh. Wherever the model would look further back than one
//! tone, the bound takes the context that would be best for the melody. It is close for a melody of another class,
//! whose steps the model has mostly never seen.

use rustc_hash::FxHashMap;

use super::model::Model;
use super::tones::{ANCHORED, Descent, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node};

/// What the model can give to one tone after another. A flag is 1 if some served segment has the step, or else 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    /// For a served segment that starts with the tone.
    pub served: f64,
    /// Flags: as its second tone, as a later one, and as its last.
    pub second: f64,
    pub later: f64,
    pub last: f64,
    /// For spelling the tone, and for then ending the spelling.
    pub spelled: f64,
    pub ending: f64,
}

/// What the model can give to a segment's first tone.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    /// 1 if the tone alone is a served segment, or else 0.
    pub alone: f64,
    /// For spelling afresh from the tone, and for then ending at once.
    pub spelled: f64,
    pub ending: f64,
}

pub(super) struct Ceiling {
    /// A row for each tone before, and a last one for the melody's start.
    pub steps: Vec<Step>,
    /// By tone.
    pub starts: Vec<Start>,
}

impl Ceiling {
    pub fn of(model: &Model) -> Self {
        let tones = model.trie.tones;
        let mut ceiling =
            Self { steps: vec![Step::default(); (tones + 1) * tones], starts: vec![Start::default(); tones] };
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
            if let [tone] = segment[..] {
                self.starts[usize::from(tone)].alone = 1.0;
            }
            for (at, &[before, tone]) in (1..).zip(segment.array_windows()) {
                let step = &mut self.steps[usize::from(before) * tones + usize::from(tone)];
                *if at == 1 { &mut step.second } else { &mut step.later } = 1.0;
                if at + 1 == segment.len() {
                    step.last = 1.0;
                }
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
                    let afresh = model.single_smoothing.mix(model.singles).backoff;
                    for (tone, start) in self.starts.iter_mut().enumerate() {
                        (start.spelled, start.ending) = (afresh * anchored(tone), floating(tones));
                    }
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
                        self.starts[last].ending = anchored(tones);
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
}
