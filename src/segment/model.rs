//! One nested model: segment bigrams, which back off to single segments, which back off to the tone model.

use rand::RngExt;

use super::pairs::Pairs;
use super::restaurant::{Census, Count, Dish, Mix, Rng, Smoothing};
use super::tones::{Depths, Tones};
use super::trie::{ABSENT, EDGE, Node, ROOT, Trie};
use super::{Options, lengths};
use crate::learn::cache::prefetch;

#[derive(Clone, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct SegmentCounts {
    /// The segment in the restaurant without context.
    pub dish: Dish,
    /// How each of that dish's tables was spelled.
    spellings: Vec<Depths>,
    /// The restaurant of what follows it. Its customers are the segment's uses.
    pub followers: Count,
}

/// What prediction needs of [`SegmentCounts`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct SegmentWeights {
    pub dish: f64,
    pub followers: Mix,
    /// The [`mark`]s of the segments seen after it and before it. They rule out most pairs without a look-up.
    pub after: u32,
    pub before: u32,
}

/// One bit of 32, by a multiplicative hash.
#[inline]
pub(super) fn mark(node: Node) -> u32 {
    1 << (node.wrapping_mul(0x9e37_79b1) >> 27)
}

/// A segment about to be added.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub length: usize,
    /// Its node, or [`ABSENT`] if it has none yet.
    pub node: Node,
    /// Its [`Model::base`], which the lattice has already worked out.
    pub base: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub max_length: usize,
    pub trie: Trie,
    pub tones: Tones,
    pub counts: Vec<SegmentCounts>,
    pub weights: Vec<SegmentWeights>,
    pub pairs: Pairs,
    /// The restaurant without context.
    pub singles: Count,
    pub single_smoothing: Smoothing,
    pub pair_smoothing: Smoothing,
    /// The Poisson's λ.
    pub mean_length: f64,
    /// By length, what turns a spelling's probability into the base's. Zero for lengths that are not allowed.
    pub correction: [f64; Options::LONGEST + 1],
    /// The base's probability that the melody ends.
    pub ending: f64,
}

impl Model {
    /// An empty model of melodies whose tones are below `tones`.
    pub fn new(tones: usize, max_length: usize) -> Self {
        let mut model = Self {
            max_length,
            trie: Trie::new(tones),
            tones: Tones::new(tones),
            counts: Vec::new(),
            weights: Vec::new(),
            pairs: Pairs::with_capacity(0),
            singles: Count::default(),
            single_smoothing: Smoothing::default(),
            pair_smoothing: Smoothing::default(),
            mean_length: lengths::INITIAL_MEAN,
            correction: Default::default(),
            ending: 1.0 / (tones + 1) as f64,
        };
        model.grow();
        model.refresh(&[ROOT]);
        model
    }

    /// Makes room for the trie's new nodes.
    pub fn grow(&mut self) {
        let nodes = self.trie.links.len();
        if self.counts.len() < nodes {
            self.counts.resize_with(nodes, Default::default);
            self.weights.resize_with(nodes, Default::default);
            self.tones.grow(nodes);
        }
    }

    /// The probability of a segment under the length-corrected tone model.
    pub fn base(&self, segment: &[u8]) -> f64 {
        self.tones.probability(&self.trie, segment) * self.correction[segment.len()]
    }

    /// The probability of a segment, or of the melody's end, after another.
    pub fn probability(&self, first: Node, second: Node, base: f64) -> f64 {
        let single = self.single_smoothing.mix(self.singles).predict(self.weights[second as usize].dish, base);
        self.weights[first as usize].followers.predict(self.pairs.weight(first, second), single)
    }

    /// The log-probability of a melody cut into segments of these lengths, its end included.
    pub fn log_probability(&self, mut melody: &[u8], lengths: &[usize]) -> f64 {
        let (mut previous, mut sum) = (EDGE, 0.0);
        for &length in lengths {
            let segment;
            (segment, melody) = melody.split_at(length);
            let node = self.trie.find(segment);
            sum += libm::log(self.probability(previous, node, self.base(segment)));
            previous = node;
        }
        sum + libm::log(self.probability(previous, EDGE, self.ending))
    }

    /// Starts to bring into the cache what removing these segments will need.
    pub fn prefetch(&self, segments: &[Node]) {
        for &[first, second] in segments.array_windows() {
            self.pairs.ask(first, second);
            prefetch(self.counts.as_ptr().wrapping_add(second as usize));
            prefetch(self.weights.as_ptr().wrapping_add(second as usize));
        }
    }

    /// Seats a melody, and lists its segments between two [`EDGE`]s for [`Model::remove`].
    pub fn add(&mut self, mut melody: &[u8], cuts: &[Cut], segments: &mut Vec<Node>, rng: &mut Rng) {
        segments.clear();
        segments.push(EDGE);
        for cut in cuts {
            let (segment, mut node) = (melody.split_off(..cut.length).expect("the cuts add up"), cut.node);
            if node == ABSENT {
                node = segment.iter().fold(ROOT, |node, &tone| self.trie.extend(node, tone));
                self.grow();
            }
            prefetch(self.counts.as_ptr().wrapping_add(node as usize));
            segments.push(node);
        }
        segments.push(EDGE);
        self.pairs.open(segments, self.pair_smoothing);
        let mut singles = self.single_smoothing.mix(self.singles);
        for (pair, &[first, second]) in segments.array_windows().enumerate() {
            let base = cuts.get(pair).map_or(self.ending, |cut| cut.base);
            let single = singles.predict(self.weights[second as usize].dish, base);
            if self.pairs.dish(pair).seat(&mut self.counts[first as usize].followers, self.pair_smoothing, single, rng)
            {
                self.seat_single(first, second, base, rng);
                singles = self.single_smoothing.mix(self.singles);
            }
        }
        self.close_pairs(segments);
    }

    /// Undoes [`Model::add`].
    pub fn remove(&mut self, segments: &[Node], rng: &mut Rng) {
        self.pairs.open(segments, self.pair_smoothing);
        for (pair, &[first, second]) in segments.array_windows().enumerate() {
            if self.pairs.dish(pair).unseat(&mut self.counts[first as usize].followers, rng) {
                self.unseat_single(first, second, rng);
            }
        }
        self.close_pairs(segments);
    }

    /// Brings the weights of a melody's pairs up to date. Seating does not read them, so it need not wait for them.
    fn close_pairs(&mut self, segments: &[Node]) {
        self.pairs.close(self.pair_smoothing);
        for &node in &segments[1..] {
            self.weights[node as usize].followers = self.pair_smoothing.mix(self.counts[node as usize].followers);
        }
    }

    /// Seats the customer that a pair's new table sends down.
    fn seat_single(&mut self, first: Node, second: Node, base: f64, rng: &mut Rng) {
        self.weights[first as usize].after |= mark(second);
        self.weights[second as usize].before |= mark(first);
        let counts = &mut self.counts[second as usize];
        if counts.dish.seat(&mut self.singles, self.single_smoothing, base, rng) && second != EDGE {
            self.trie.hold(second);
            counts.spellings.push(self.tones.add(&self.trie, second, rng));
        }
        self.weights[second as usize].dish = self.single_smoothing.weight(counts.dish.count);
    }

    /// Removes the customer of a pair's table that has closed.
    fn unseat_single(&mut self, first: Node, second: Node, rng: &mut Rng) {
        if self.counts[first as usize].followers.customers == 0 {
            self.weights[first as usize].after = 0;
        }
        let counts = &mut self.counts[second as usize];
        if counts.dish.unseat(&mut self.singles, rng) && second != EDGE {
            // Which table had which spelling affects nothing, so it is not kept.
            let depths = counts.spellings.swap_remove(rng.random_range(0..counts.spellings.len() as u32) as usize);
            self.tones.remove(&self.trie, second, depths, rng);
            self.trie.release(second);
        }
        self.weights[second as usize].dish = self.single_smoothing.weight(counts.dish.count);
        if counts.dish.count.customers == 0 {
            self.weights[second as usize].before = 0;
        }
    }

    /// Draws every hyperparameter from its posterior.
    pub fn resample(&mut self, rng: &mut Rng) {
        let nodes = self.trie.nodes();
        let (mut singles, mut pairs) = (Census::default(), Census::default());
        let (mut spellings, mut tones) = (0.0, 0.0);
        singles.restaurant(self.singles);
        for &node in nodes.iter().chain(&[EDGE]) {
            let counts = &self.counts[node as usize];
            singles.dish(&counts.dish);
            pairs.restaurant(counts.followers);
            spellings += counts.spellings.len() as f64;
            tones += counts.spellings.len() as f64 * f64::from(self.trie.links[node as usize].length);
        }
        self.pairs.iter().for_each(|(_, dish)| pairs.dish(dish));
        self.single_smoothing = singles.resample(self.single_smoothing, rng);
        self.pair_smoothing = pairs.resample(self.pair_smoothing, rng);
        self.mean_length = lengths::resample_mean(self.mean_length, self.max_length, spellings, tones, rng);
        self.tones.resample(&self.trie, &nodes, rng);
        self.refresh(&nodes);
    }

    /// Works out the weights and the length correction from the counts. `nodes` are [`Trie::nodes`].
    pub fn refresh(&mut self, nodes: &[Node]) {
        for &node in nodes.iter().chain(&[EDGE]) {
            let counts = &self.counts[node as usize];
            self.weights[node as usize] = SegmentWeights {
                dish: self.single_smoothing.weight(counts.dish.count),
                followers: self.pair_smoothing.mix(counts.followers),
                after: 0,
                before: 0,
            };
        }
        for ((first, second), _) in self.pairs.iter() {
            self.weights[first as usize].after |= mark(second);
            self.weights[second as usize].before |= mark(first);
        }
        self.pairs.refresh(self.pair_smoothing);
        self.tones.refresh(&self.trie, nodes);
        let spelled = lengths::spelled(&self.tones, &self.trie, nodes, self.max_length);
        let poisson = || lengths::poisson(self.mean_length, self.max_length);
        let scale = (1.0 - self.ending) / poisson().sum::<f64>();
        for (length, term) in (1..).zip(poisson()) {
            self.correction[length] = scale * term / spelled[length];
        }
    }
}
