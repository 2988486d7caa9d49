//! The segments that mark out each class.

use std::collections::BTreeMap;

use super::Segmenter;
use super::model::Model;

/// A segment that marks out a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Characteristic {
    /// Its symbols.
    pub symbols: Vec<u8>,
    /// Its uses in the class's training melodies, as they were last sampled.
    pub count: u64,
    /// Its uses in all other classes.
    pub elsewhere: u64,
}

impl Segmenter {
    /// For each class, or for the one model, up to `top` segments of two or more symbols that it uses repeatedly.
    ///
    /// They are ranked by the notes that they cover, times the log of how much more often the class uses them than
    /// all classes together do. With one model, the notes covered alone decide.
    pub fn characteristic(&self, top: usize) -> Vec<Vec<Characteristic>> {
        let uses = |model: &Model| -> Vec<(Vec<u8>, u64)> {
            let counts =
                model.trie.nodes().into_iter().map(|node| (node, model.counts[node as usize].followers.customers));
            let used = counts.filter(|&(_, count)| count > 0);
            used.map(|(node, count)| (self.alphabet.decode(&model.trie.spell(node)), count.into())).collect()
        };
        let by_class: Vec<_> = self.models.iter().map(uses).collect();
        let mut overall: BTreeMap<&[u8], u64> = BTreeMap::new();
        for (symbols, count) in by_class.iter().flatten() {
            *overall.entry(symbols).or_default() += count;
        }
        let total = overall.values().sum::<u64>() as f64;
        let rank = |uses: &Vec<(Vec<u8>, u64)>| {
            let share = uses.iter().map(|(_, count)| count).sum::<u64>() as f64 / total;
            let mut ranked = Vec::new();
            for (symbols, count) in uses.iter().filter(|(symbols, count)| symbols.len() > 1 && *count > 1) {
                let all = overall[&symbols[..]];
                let lift = if by_class.len() == 1 { 1.0 } else { libm::log(*count as f64 / (all as f64 * share)) };
                let segment = Characteristic { symbols: symbols.clone(), count: *count, elsewhere: all - count };
                ranked.push((*count as f64 * symbols.len() as f64 * lift, segment));
            }
            ranked.retain(|(score, _)| *score > 0.0);
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.symbols.cmp(&b.1.symbols)));
            ranked.into_iter().take(top).map(|(_, segment)| segment).collect()
        };
        by_class.iter().map(rank).collect()
    }
}
