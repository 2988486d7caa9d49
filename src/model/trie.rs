//! The formulas as a tree, in which all the places of a melody are followed at once.

use std::hint::select_unpredictable;

use crate::learn::cache::prefetch;

/// The most symbols in a run.
pub(crate) const LONGEST: usize = 6;
/// How many observations the chance after a shorter context counts for.
const BACKOFF_WORTH: f32 = 20.0;
/// The chance of a symbol of which nothing is known.
pub(super) const BLIND: f32 = 0.05;

/// A value for each label. They fit in one vector register.
pub(super) type ByLabel<T = f32> = [T; 8];

/// The chance of a symbol after a context, from its chance after a shorter one, its count, and that of all symbols there.
#[inline]
pub(super) fn refine(chance: f32, count: f32, onward: f32) -> f32 {
    (count + BACKOFF_WORTH * chance) / (onward + BACKOFF_WORTH)
}

/// The node of every run that is not known.
const UNKNOWN: u32 = 0;
/// The node that the spellings go on from.
const ROOT: u32 = 1;

/// The ways on from a node, for 32 symbols: a bit for each that it has, and the node of the first of them.
#[derive(Clone, Copy, Default)]
struct Ways {
    symbols: u32,
    first: u32,
}

/// Nodes are numbered by length and then as words sort, so that those that go on from one are together.
pub(super) struct Trie {
    /// Each symbol's place among those that occur. The others have one place more.
    places: [u8; 256],
    /// By node, `width` for each.
    ways: Vec<Ways>,
    width: usize,
    /// By node: the chance of its last symbol after the others.
    chances: Vec<ByLabel>,
    /// By node, but for the longest: the counts of all that go on from it.
    onward: Vec<ByLabel>,
    /// By node: its place among the stored runs.
    rows: Vec<u32>,
}

impl Trie {
    /// From runs as [`Formulas`](super::formulas::Formulas) stores them.
    pub(super) fn new(lengths: &[u8], symbols: &[u8], counts: &[u32]) -> Self {
        let (mut occurs, mut next) = ([false; 256], [0; LONGEST + 1]);
        symbols.iter().for_each(|&symbol| occurs[usize::from(symbol)] = true);
        let place =
            |symbol: usize| occurs[..if occurs[symbol] { symbol } else { 256 }].iter().filter(|&&it| it).count();
        let places: [u8; 256] = std::array::from_fn(|symbol| place(symbol) as u8);
        lengths.iter().for_each(|&length| next[usize::from(length)] += 1);
        let mut nodes = ROOT as usize + 1;
        next.iter_mut().for_each(|next| (*next, nodes) = (nodes, nodes + *next));

        let (width, contexts) = (usize::from(places[0]) / 32 + 1, next[LONGEST]);
        let (ways, onward) = (vec![Ways::default(); contexts * width], vec![ByLabel::default(); contexts]);
        let mut trie = Self { places, ways, width, chances: vec![[BLIND; _]; nodes], onward, rows: vec![0; nodes] };
        let (mut parents, mut last) = (vec![UNKNOWN; nodes], [ROOT as usize; LONGEST + 2]);
        for (row, counts) in counts.chunks(counts.len() / lengths.len()).enumerate() {
            let (length, place) = (usize::from(lengths[row]), usize::from(places[usize::from(symbols[row])]));
            let (node, parent) = (next[length], last[length]);
            (next[length], last[length + 1]) = (node + 1, node);
            (trie.rows[node], parents[node]) = (row as u32, parent as u32);
            let ways = &mut trie.ways[parent * width + place / 32];
            *ways = Ways { symbols: ways.symbols | 1 << (place % 32), first: node as u32 - ways.symbols.count_ones() };
            if length > 0 {
                // Its counts stand in for its chances, until those of the shorter runs are known.
                let counts: ByLabel = std::array::from_fn(|label| counts.get(label).map_or(0.0, |&count| count as f32));
                trie.onward[parent] = std::array::from_fn(|label| trie.onward[parent][label] + counts[label]);
                trie.chances[node] = counts;
            }
        }
        // By node: that of the same run without its first symbol.
        let mut backs = vec![UNKNOWN; nodes];
        for (node, &parent) in parents.iter().enumerate().filter(|&(_, &parent)| parent > ROOT) {
            let is_single = parents[parent as usize] == ROOT;
            backs[node] =
                if is_single { parent } else { trie.after(backs[parent as usize], symbols[trie.rows[node] as usize]) };
            let (shorter, counts) = (trie.chances[backs[node] as usize], trie.chances[node]);
            let onward = trie.onward[parent as usize];
            trie.chances[node] = std::array::from_fn(|label| refine(shorter[label], counts[label], onward[label]));
        }
        trie
    }

    #[inline(always)]
    fn after(&self, node: u32, symbol: u8) -> u32 {
        let place = self.places[usize::from(symbol)];
        let (ways, bit) = (self.ways[node as usize * self.width + usize::from(place / 32)], 1 << (place % 32));
        select_unpredictable(ways.symbols & bit == 0, UNKNOWN, ways.first + (ways.symbols & (bit - 1)).count_ones())
    }

    /// The chance of each symbol but the first, after those before it.
    pub(super) fn chances(&self, spelling: u8, symbols: &[u8]) -> Vec<ByLabel> {
        chances(self, &walk(self, spelling, symbols))
    }

    /// Where each known run of the greatest length starts, and its place among the stored runs.
    pub(super) fn longest(&self, spelling: u8, symbols: &[u8]) -> impl Iterator<Item = (usize, usize)> + use<'_> {
        let nodes = walk(self, spelling, symbols).into_iter().skip(LONGEST - 1).map(|nodes| nodes[LONGEST]).enumerate();
        nodes.filter(|&(_, node)| node != UNKNOWN).map(|(at, node)| (at, self.rows[node as usize] as usize))
    }
}

/// For each symbol, the nodes of the runs that end on it, by length. No step waits for the one before, and none takes a
/// branch, so that their trips to memory overlap.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn walk(trie: &Trie, spelling: u8, symbols: &[u8]) -> Vec<[u32; LONGEST + 1]> {
    let mut nodes = vec![[UNKNOWN; LONGEST + 1]; symbols.len()];
    let empty = trie.after(ROOT, spelling);
    for (nodes, &symbol) in nodes.iter_mut().zip(symbols) {
        (nodes[0], nodes[1]) = (empty, trie.after(empty, symbol));
    }
    for length in 2..=LONGEST {
        for at in 1..symbols.len() {
            nodes[at][length] = trie.after(nodes[at - 1][length - 1], symbols[at]);
        }
    }
    nodes
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn chances(trie: &Trie, nodes: &[[u32; LONGEST + 1]]) -> Vec<ByLabel> {
    let known = |nodes: &[u32]| nodes[1..].iter().filter(|&&node| node != UNKNOWN).count();
    let mut longest = Vec::with_capacity(nodes.len());
    // The contexts that are known, but never with the symbol that follows here.
    let (mut unseen, mut count) = (vec![(0, UNKNOWN); nodes.len() * LONGEST], 0);
    for (at, [before, nodes]) in nodes.array_windows().enumerate() {
        prefetch(*longest.push_mut(&trie.chances[nodes[known(nodes)] as usize]));
        for length in 0..LONGEST {
            unseen[count] = (at as u32, before[length]);
            count += usize::from((before[length] != UNKNOWN) & (nodes[length + 1] == UNKNOWN));
        }
    }
    unseen[..count].iter().for_each(|&(_, context)| prefetch(&trie.onward[context as usize]));
    let mut chances: Vec<ByLabel> = longest.into_iter().copied().collect();
    for &(at, context) in &unseen[..count] {
        let (chances, onward) = (&mut chances[at as usize], trie.onward[context as usize]);
        *chances = std::array::from_fn(|label| refine(chances[label], 0.0, onward[label]));
    }
    chances
}
