//! A segmenter as bytes. Only counts and hyperparameters are stored; any that pass the checks give a distribution.

use serde::{Deserialize, Serialize};

use super::model::Model;
use super::pairs::Pairs;
use super::restaurant::{Count, Smoothing};
use super::tones::{ANCHORED, DEPTHS, END, FLOATING, TONE};
use super::trie::{EDGE, Node, ROOT};
use super::{Alphabet, Options, Segmenter, lengths};
use crate::envelope::{self, Format};
use crate::{LoadError, Representation, Tradition};

const FORMAT: Format = Format { magic: *b"PAKADSEG", version: 1 };

/// What a saved segmenter was trained on. Its counts give those melodies away, so their terms apply to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The melodies' tradition.
    pub tradition: Tradition,
    /// How their notes became symbols.
    pub representation: Representation,
    /// The terms that they come under.
    pub licences: Vec<String>,
    /// Whom to credit.
    pub credits: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    provenance: Provenance,
    symbols: Vec<u8>,
    classes: Vec<String>,
    models: Vec<SavedModel>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedModel {
    max_length: u8,
    mean_length: f64,
    single_smoothing: Smoothing,
    pair_smoothing: Smoothing,
    tone_smoothing: [Smoothing; DEPTHS],
    /// The melody's end in the restaurant without context.
    ends: Count,
    /// The empty string, whose number is [`ROOT`], and then the others, shortest first.
    strings: Vec<SavedString>,
    /// In ascending order.
    pairs: Vec<(Node, Node, Count)>,
}

#[derive(Serialize, Deserialize)]
struct SavedString {
    prefix: Node,
    last: u8,
    stops: u32,
    passes: u32,
    dishes: [[Count; 2]; 2],
    segment: Count,
}

impl Segmenter {
    /// The bytes of a model file. The training melodies can be recovered from them.
    pub fn to_bytes(&self, provenance: &Provenance) -> Vec<u8> {
        let saved = Saved {
            provenance: provenance.clone(),
            symbols: self.alphabet.symbols.clone(),
            classes: self.classes.clone(),
            models: self.models.iter().map(SavedModel::of).collect(),
        };
        envelope::seal(&FORMAT, &saved)
    }

    /// Reads what [`Segmenter::to_bytes`] wrote. Fails on anything else, damaged files included.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Provenance), LoadError> {
        let saved: Saved = envelope::open(&FORMAT, bytes)?;
        saved.restore().map_err(|fault| LoadError::Inconsistent(fault.into()))
    }
}

impl Saved {
    fn restore(self) -> Result<(Segmenter, Provenance), &'static str> {
        let Self { provenance, symbols, classes, models } = self;
        check(symbols.is_sorted_by(|a, b| a < b), "its symbols are out of order")?;
        check(classes.is_sorted_by(|a, b| a < b), "its classes are out of order")?;
        check(models.len() == classes.len().max(1), "it does not have one model for each class")?;
        check(models.iter().all(|model| model.max_length == models[0].max_length), "its models do not match")?;
        let alphabet = Alphabet::of(symbols.into_iter());
        let models = models.iter().map(|model| model.restore(&alphabet)).collect::<Result<_, _>>()?;
        Ok((Segmenter { alphabet, classes, models }, provenance))
    }
}

impl SavedModel {
    pub fn of(model: &Model) -> Self {
        let mut nodes = model.trie.nodes();
        // By spelling, so that the numbers don't depend on the order in which training met the strings.
        nodes.sort_by_cached_key(|&node| (model.trie.links[node as usize].length, model.trie.spell(node)));
        let mut numbers: Vec<Node> = (0..).take(model.trie.links.len()).collect();
        (ROOT..).zip(&nodes).for_each(|(number, &node)| numbers[node as usize] = number);
        let strings = nodes.iter().map(|&node| {
            let (links, tones) = (model.trie.links[node as usize], &model.tones.counts[node as usize]);
            SavedString {
                prefix: numbers[links.prefix as usize],
                last: links.last,
                stops: tones.stops,
                passes: tones.passes,
                dishes: tones.dishes.each_ref().map(|dishes| dishes.each_ref().map(|dish| dish.count)),
                segment: model.counts[node as usize].dish.count,
            }
        });
        let pairs = model
            .pairs
            .iter()
            .map(|((first, second), dish)| (numbers[first as usize], numbers[second as usize], dish.count));
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable_by_key(|&(first, second, _)| (first, second));
        Self {
            max_length: model.max_length as u8,
            mean_length: model.mean_length,
            single_smoothing: model.single_smoothing,
            pair_smoothing: model.pair_smoothing,
            tone_smoothing: model.tones.smoothing,
            ends: model.counts[EDGE as usize].dish.count,
            strings: strings.collect(),
            pairs,
        }
    }

    pub fn restore(&self, alphabet: &Alphabet) -> Result<Model, &'static str> {
        let mut smoothings = self.tone_smoothing.iter().chain([&self.single_smoothing, &self.pair_smoothing]);
        let in_range = (1..=Options::LONGEST).contains(&self.max_length.into())
            && lengths::MEANS.contains(&self.mean_length)
            && smoothings.all(|smoothing| smoothing.bounded() == *smoothing);
        check(in_range, "a hyperparameter is out of range")?;
        let mut model = Model::new(alphabet.tones(), self.max_length.into());
        (model.single_smoothing, model.pair_smoothing) = (self.single_smoothing, self.pair_smoothing);
        (model.tones.smoothing, model.mean_length) = (self.tone_smoothing, self.mean_length);
        model.counts[EDGE as usize].dish = serve(self.ends, &mut model.singles)?.into();

        for (node, string) in (ROOT..).zip(&self.strings) {
            if node == ROOT {
                let unused = [string.segment, string.dishes[FLOATING][TONE], string.dishes[ANCHORED][TONE]];
                check(unused == [Count::default(); 3], "its empty segment has counts")?;
            } else {
                let fits = (ROOT..node).contains(&string.prefix)
                    && usize::from(string.last) < alphabet.symbols.len()
                    && model.trie.links[string.prefix as usize].length < self.max_length;
                check(fits && model.trie.extend(string.prefix, string.last) == node, "its segments are out of order")?;
                model.grow();
            }
            let (node, counts) = (node as usize, &mut model.tones.counts);
            (counts[node].stops, counts[node].passes) = (string.stops, string.passes);
            for role in [FLOATING, ANCHORED] {
                for (kind, context) in [(TONE, model.trie.links[node].prefix as usize), (END, node)] {
                    let count = serve(string.dishes[role][kind], &mut counts[context].restaurants[role])?;
                    counts[node].dishes[role][kind] = count.into();
                }
            }
            model.counts[node].dish = serve(string.segment, &mut model.singles)?.into();
        }

        check(self.pairs.is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1)), "its pairs of segments are out of order")?;
        model.pairs = Pairs::with_capacity(self.pairs.len());
        for &(first, second, count) in &self.pairs {
            let is_used = |node| model.counts.get(node as usize).is_some_and(|counts| counts.dish.count.tables > 0);
            check(is_used(first) && is_used(second), "it pairs a segment that it does not have")?;
            let count = serve(count, &mut model.counts[first as usize].followers)?;
            model.pairs.update(first, second, self.pair_smoothing, |dish| *dish = count.into());
        }
        model.refresh(&model.trie.nodes());
        check(model.correction.iter().all(|factor| factor.is_finite()), "it can't spell segments of some length")?;
        Ok(model)
    }
}

/// Adds a dish's count to its restaurant's, if it is possible, and gives it back.
fn serve(dish: Count, restaurant: &mut Count) -> Result<Count, &'static str> {
    let possible = (dish.customers.min(1)..=dish.customers).contains(&dish.tables);
    check(possible && restaurant.customers.checked_add(dish.customers).is_some(), "a count is impossible")?;
    *restaurant += dish;
    Ok(dish)
}

fn check(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}
