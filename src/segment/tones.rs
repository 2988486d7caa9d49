//! The variable-order tone model, which spells a segment tone by tone and then ends it (Mochihashi et al. 2009).
//!
//! The contexts of a tone are the last 0, 1, 2… tones of its segment, and finally all of them *anchored* to the
//! segment's start. Each tone passes the shorter contexts and stops at one, where it is seated. The count of a tone
//! after a context is kept at the node of the two together, so a walk along a melody meets all that it needs.

use super::Options;
use super::restaurant::{Census, Count, Dish, Mix, Rng, Smoothing, pick};
use super::trie::{ABSENT, Node, ROOT, Trie};

/// The most contexts that a tone or an end can have.
pub(super) const DEPTHS: usize = Options::LONGEST + 2;

/// The depth at which each tone of a segment is seated, and then its end.
pub(super) type Depths = [u8; Options::LONGEST + 1];

/// Indexes a string's two roles: as a context anywhere in a segment, and as one that starts it.
pub(super) const FLOATING: usize = 0;
pub(super) const ANCHORED: usize = 1;

/// Indexes a string's two dishes: its last tone after its prefix, and the segment's end after itself.
pub(super) const TONE: usize = 0;
pub(super) const END: usize = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ToneCounts {
    pub restaurants: [Count; 2],
    /// By role, then by kind.
    pub dishes: [[Dish; 2]; 2],
    pub stops: u32,
    pub passes: u32,
}

impl ToneCounts {
    /// The chance of stopping here, under a Beta(1, 1) prior.
    fn stop(&self) -> f64 {
        (f64::from(self.stops) + 1.0) / (f64::from(self.stops) + f64::from(self.passes) + 2.0)
    }
}

/// What prediction needs of [`ToneCounts`], kept up to date and apart so that it stays in the cache.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ToneWeights {
    pub mixes: [Mix; 2],
    pub dishes: [[f64; 2]; 2],
    pub stop: f64,
}

impl Default for ToneWeights {
    fn default() -> Self {
        Self { mixes: Default::default(), dishes: Default::default(), stop: ToneCounts::default().stop() }
    }
}

/// The prediction of one tone or end, as its context grows.
#[derive(Clone, Copy)]
pub(super) struct Descent {
    /// The probability in the latest context.
    pub latest: f64,
    /// The probability of having stopped by now, and then predicting it.
    pub stopped: f64,
    /// The probability of having passed every context so far.
    pub passed: f64,
}

impl Descent {
    /// Takes in the next longer context, where the dish has this weight.
    #[inline(always)]
    pub fn through(self, context: &ToneWeights, weight: f64) -> Self {
        let latest = context.mixes[FLOATING].predict(weight, self.latest);
        let stopping = self.passed * context.stop;
        Self { latest, stopped: self.stopped + stopping * latest, passed: self.passed - stopping }
    }

    /// The probability if the segment starts with the latest context.
    #[inline(always)]
    pub fn anchored(self, context: &ToneWeights, weight: f64) -> f64 {
        self.stopped + self.passed * context.mixes[ANCHORED].predict(weight, self.latest)
    }
}

/// One tone or end of a segment: its floating contexts, shortest first, and the nodes that keep its dishes there.
struct Place {
    contexts: [Node; DEPTHS],
    dishes: [Node; DEPTHS],
    before: usize,
    kind: usize,
}

impl Place {
    /// The places of a segment, from its end back to its first tone.
    #[inline]
    fn each(trie: &Trie, segment: Node, mut visit: impl FnMut(&Self)) {
        let length = usize::from(trie.links[segment as usize].length);
        let mut place = Self { contexts: [ABSENT; DEPTHS], dishes: [ABSENT; DEPTHS], before: length, kind: END };
        let mut node = segment;
        for depth in (0..=length).rev() {
            place.contexts[depth] = node;
            node = trie.links[node as usize].suffix;
        }
        place.dishes = place.contexts;
        visit(&place);
        for before in (0..length).rev() {
            (place.before, place.kind) = (before, TONE);
            for depth in 0..=before {
                place.dishes[depth] = place.contexts[depth + 1];
                place.contexts[depth] = trie.links[place.dishes[depth] as usize].prefix;
            }
            visit(&place);
        }
    }

    /// The context, the dish's node and their role at a depth.
    #[inline]
    fn at(&self, depth: usize) -> (usize, usize, usize) {
        let length = depth.min(self.before);
        (self.contexts[length] as usize, self.dishes[length] as usize, depth - length)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tones {
    /// The probability of each tone, and of the end, before any is seen.
    uniform: f64,
    pub smoothing: [Smoothing; DEPTHS],
    pub counts: Vec<ToneCounts>,
    pub weights: Vec<ToneWeights>,
}

impl Tones {
    pub fn new(tones: usize) -> Self {
        let uniform = 1.0 / (tones + 1) as f64;
        Self { uniform, smoothing: Default::default(), counts: Vec::new(), weights: Vec::new() }
    }

    pub fn grow(&mut self, nodes: usize) {
        self.counts.resize_with(nodes, Default::default);
        self.weights.resize_with(nodes, Default::default);
    }

    #[inline]
    pub fn descent(&self) -> Descent {
        Descent { latest: self.uniform, stopped: 0.0, passed: 1.0 }
    }

    /// The probability of spelling these tones and then ending.
    pub fn probability(&self, trie: &Trie, tones: &[u8]) -> f64 {
        let mut contexts = [ROOT; DEPTHS];
        let mut product = 1.0;
        for before in 0..=tones.len() {
            let (mut descent, mut probability) = (self.descent(), 0.0);
            let mut longer = [ROOT; DEPTHS];
            for (depth, &node) in contexts[..=before].iter().enumerate() {
                let (dish, kind) = tones.get(before).map_or((node, END), |&tone| (trie.next(node, tone), TONE));
                let (context, dishes) = (&self.weights[node as usize], &self.weights[dish as usize].dishes);
                descent = descent.through(context, dishes[FLOATING][kind]);
                probability = descent.anchored(context, dishes[ANCHORED][kind]);
                longer[depth + 1] = dish;
            }
            product *= probability;
            contexts = longer;
        }
        product
    }

    /// Seats a segment's tones and its end, each at a depth drawn from its posterior.
    pub fn add(&mut self, trie: &Trie, segment: Node, rng: &mut Rng) -> Depths {
        let mut depths = Depths::default();
        Place::each(trie, segment, |place| {
            let (mut shorter, mut posterior) = ([self.uniform; DEPTHS + 1], [0.0; DEPTHS]);
            let mut passed = 1.0;
            for depth in 0..place.before + 2 {
                let (context, dish, role) = place.at(depth);
                let (context, weight) = (&self.weights[context], self.weights[dish].dishes[role][place.kind]);
                shorter[depth + 1] = context.mixes[role].predict(weight, shorter[depth]);
                let stopping = if role == ANCHORED { passed } else { passed * context.stop };
                posterior[depth] = stopping * shorter[depth + 1];
                passed -= stopping;
            }
            let stop = pick(&posterior[..place.before + 2], rng);
            depths[place.before] = stop as u8;
            self.change(place, stop, 1, |dish, restaurant, smoothing, depth| {
                dish.seat(restaurant, smoothing, shorter[depth], rng)
            });
        });
        depths
    }

    /// Undoes [`Tones::add`].
    pub fn remove(&mut self, trie: &Trie, segment: Node, depths: Depths, rng: &mut Rng) {
        Place::each(trie, segment, |place| {
            self.change(place, depths[place.before].into(), -1, |dish, restaurant, _, _| dish.unseat(restaurant, rng));
        });
    }

    /// Counts a stop and its passes, and moves a customer at each shorter context for as long as tables change.
    #[inline]
    fn change(
        &mut self,
        place: &Place,
        stop: usize,
        step: i32,
        mut move_customer: impl FnMut(&mut Dish, &mut Count, Smoothing, usize) -> bool,
    ) {
        for (depth, &context) in place.contexts[..=stop.min(place.before)].iter().enumerate() {
            let counts = &mut self.counts[context as usize];
            let count = if depth == stop { &mut counts.stops } else { &mut counts.passes };
            *count = count.wrapping_add_signed(step);
            self.weights[context as usize].stop = counts.stop();
        }
        for depth in (0..=stop).rev() {
            let (context, node, role) = place.at(depth);
            let (smoothing, mut restaurant) = (self.smoothing[depth], self.counts[context].restaurants[role]);
            let dish = &mut self.counts[node].dishes[role][place.kind];
            let tables_changed = move_customer(dish, &mut restaurant, smoothing, depth);
            self.weights[node].dishes[role][place.kind] = smoothing.weight(dish.count);
            self.weights[context].mixes[role] = smoothing.mix(restaurant);
            self.counts[context].restaurants[role] = restaurant;
            if !tables_changed {
                break;
            }
        }
    }

    /// Draws each depth's hyperparameters. The weights are stale until [`Tones::refresh`].
    pub fn resample(&mut self, trie: &Trie, nodes: &[Node], rng: &mut Rng) {
        let mut censuses: [Census; DEPTHS] = Default::default();
        for &node in nodes {
            let counts = &self.counts[node as usize];
            for role in [FLOATING, ANCHORED] {
                let depth = usize::from(trie.links[node as usize].length) + role;
                censuses[depth].restaurant(counts.restaurants[role]);
                censuses[depth].dish(&counts.dishes[role][END]);
                censuses[depth.saturating_sub(1)].dish(&counts.dishes[role][TONE]);
            }
        }
        for (smoothing, census) in self.smoothing.iter_mut().zip(&censuses) {
            *smoothing = census.resample(*smoothing, rng);
        }
    }

    /// Works out the weights from the counts.
    pub fn refresh(&mut self, trie: &Trie, nodes: &[Node]) {
        for &node in nodes {
            let (counts, weights) = (&self.counts[node as usize], &mut self.weights[node as usize]);
            weights.stop = counts.stop();
            for role in [FLOATING, ANCHORED] {
                let depth = usize::from(trie.links[node as usize].length) + role;
                let (own, prefix) = (self.smoothing[depth], self.smoothing[depth.saturating_sub(1)]);
                let [tone, end] = &counts.dishes[role];
                weights.mixes[role] = own.mix(counts.restaurants[role]);
                weights.dishes[role] = [prefix.weight(tone.count), own.weight(end.count)];
            }
        }
    }
}
