//! A segmenter as bytes. Only counts and hyperparameters are stored; any that pass the checks give a distribution.

use serde::{Deserialize, Serialize};

use super::model::Model;
use super::pairs::Pairs;
use super::restaurant::{Count, Smoothing};
use super::stored::{v1, v2};
use super::tones::{ANCHORED, END, FLOATING, TONE};
use super::trie::{EDGE, Node, ROOT};
use super::{Alphabet, Options, Segmenter, lengths};
use crate::artifact::{Format, LoadError, envelope};
use crate::melody::{Representation, Tradition, named};

const FORMAT: Format = Format { magic: *b"PAKADSEG", version: 2 };
const REPRESENTATIONS: [(&str, Representation); 3] = [
    ("pitches", Representation::Pitches),
    ("intervals", Representation::Intervals),
    ("collapsed", Representation::Collapsed),
];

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

impl Segmenter {
    /// The bytes of a model file. The training melodies can be recovered from them.
    pub fn to_bytes(&self, provenance: &Provenance) -> Vec<u8> {
        let Provenance { tradition, representation, licences, credits } = provenance.clone();
        let (symbols, classes) = (self.alphabet.symbols.clone(), self.classes.clone());
        let models = self.models.iter().map(v2::Model::of).collect();
        let content = v2::Content { licences, credits, symbols, classes, models };
        let representation = REPRESENTATIONS[representation as usize].0.to_owned();
        envelope::seal(&FORMAT, &v2::Segmenter { tradition: tradition.to_string(), representation, content })
    }

    /// Reads what [`Segmenter::to_bytes`] wrote, in this release or an earlier one. Fails on anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Provenance), LoadError> {
        let stored: v2::Segmenter = match FORMAT.payload(bytes)? {
            (1, payload) => envelope::decode::<v1::Segmenter>(payload)?.migrate(),
            (_, payload) => envelope::decode(payload)?,
        };
        stored.restore().map_err(LoadError::Inconsistent)
    }
}

impl v2::Segmenter {
    fn restore(self) -> Result<(Segmenter, Provenance), String> {
        let v2::Content { licences, credits, symbols, classes, models } = self.content;
        let representation = named("representation", &REPRESENTATIONS, &self.representation)?;
        let provenance = Provenance { tradition: self.tradition.parse()?, representation, licences, credits };
        check(symbols.is_sorted_by(|a, b| a < b), "its symbols are out of order")?;
        check(classes.is_sorted_by(|a, b| a < b), "its classes are out of order")?;
        check(models.len() == classes.len().max(1), "it does not have one model for each class")?;
        check(models.iter().all(|model| model.max_length == models[0].max_length), "its models do not match")?;
        let alphabet = Alphabet::of(symbols.into_iter());
        let models = models.iter().map(|model| model.restore(&alphabet)).collect::<Result<_, _>>()?;
        Ok((Segmenter { alphabet, classes, models, bounds: Default::default() }, provenance))
    }
}

impl v2::Model {
    pub fn of(model: &Model) -> Self {
        let mut nodes = model.trie.nodes();
        // By spelling, so that the numbers don't depend on the order in which training met the strings.
        nodes.sort_by_cached_key(|&node| (model.trie.links[node as usize].length, model.trie.spell(node)));
        let mut numbers: Vec<Node> = (0..).take(model.trie.links.len()).collect();
        (ROOT..).zip(&nodes).for_each(|(number, &node)| numbers[node as usize] = number);
        let strings = nodes.iter().map(|&node| {
            let (links, tones) = (model.trie.links[node as usize], &model.tones.counts[node as usize]);
            v2::Spelling {
                prefix: numbers[links.prefix as usize],
                last: links.last,
                stops: tones.stops,
                passes: tones.passes,
                dishes: tones.dishes.each_ref().map(|dishes| dishes.each_ref().map(|dish| stored(dish.count))),
                segment: stored(model.counts[node as usize].dish.count),
            }
        });
        let pairs = model
            .pairs
            .iter()
            .map(|((first, second), dish)| (numbers[first as usize], numbers[second as usize], stored(dish.count)));
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable_by_key(|&(first, second, _)| (first, second));
        let smoothing = [&[model.single_smoothing, model.pair_smoothing][..], &model.tones.smoothing].concat();
        Self {
            max_length: model.max_length as u8,
            mean_length: model.mean_length,
            smoothing: std::array::from_fn(|at| (smoothing[at].discount, smoothing[at].strength)),
            ends: stored(model.counts[EDGE as usize].dish.count),
            strings: strings.collect(),
            pairs,
        }
    }

    pub fn restore(&self, alphabet: &Alphabet) -> Result<Model, &'static str> {
        let all = self.smoothing.map(|(discount, strength)| Smoothing { discount, strength });
        let [single, pair, tones @ ..] = all;
        let in_range = (1..=Options::LONGEST).contains(&self.max_length.into())
            && lengths::MEANS.contains(&self.mean_length)
            && all.iter().all(|smoothing| smoothing.bounded() == *smoothing);
        check(in_range, "a hyperparameter is out of range")?;
        let mut model = Model::new(alphabet.tones(), self.max_length.into());
        (model.single_smoothing, model.pair_smoothing) = (single, pair);
        (model.tones.smoothing, model.mean_length) = (tones, self.mean_length);
        model.counts[EDGE as usize].dish = serve(self.ends, &mut model.singles)?.into();

        for (node, string) in (ROOT..).zip(&self.strings) {
            if node == ROOT {
                let unused = [string.segment, string.dishes[FLOATING][TONE], string.dishes[ANCHORED][TONE]];
                check(unused == [(0, 0); 3], "its empty segment has counts")?;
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
            model.pairs.insert(first, second, count.into(), pair);
        }
        model.refresh(&model.trie.nodes());
        check(model.correction.iter().all(|factor| factor.is_finite()), "it can't spell segments of some length")?;
        Ok(model)
    }
}

/// Adds a dish's count to its restaurant's, if it is possible, and gives it back.
fn serve((customers, tables): v2::Count, restaurant: &mut Count) -> Result<Count, &'static str> {
    let dish = Count { customers, tables };
    let possible = (dish.customers.min(1)..=dish.customers).contains(&dish.tables);
    check(possible && restaurant.customers.checked_add(dish.customers).is_some(), "a count is impossible")?;
    *restaurant += dish;
    Ok(dish)
}

fn stored(count: Count) -> v2::Count {
    (count.customers, count.tables)
}

fn check(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}
