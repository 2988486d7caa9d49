//! One model, against enumeration and against its own counts.

use super::super::restaurant::{Census, Count, Dish, Smoothing};
use super::super::tones::{ANCHORED, END, FLOATING, TONE};
use super::super::trie::{ABSENT, EDGE, Node, ROOT};
use super::*;

#[test]
fn what_follows_any_segment_sums_to_one() {
    for seed in 0..12 {
        let max_length = 1 + seed as usize % 5;
        let (model, ..) = small_model(seed, max_length);
        let segments: Vec<_> =
            (1..=max_length).flat_map(strings).map(|s| (model.trie.find(&s), model.base(&s))).collect();
        for first in model.trie.nodes().into_iter().chain([EDGE, ABSENT]) {
            let going_on: f64 = segments.iter().map(|&(second, base)| model.probability(first, second, base)).sum();
            assert_close(going_on + model.probability(first, EDGE, model.ending), 1.0);
        }
    }
}

#[test]
fn the_tone_models_lengths_agree_with_enumeration() {
    for seed in 0..8 {
        let (model, ..) = small_model(seed, 6);
        let spelled = lengths::spelled(&model.tones, &model.trie, &model.trie.nodes(), 6);
        for (length, probability) in spelled.into_iter().enumerate() {
            assert_close(probability, strings(length).map(|tones| model.tones.probability(&model.trie, &tones)).sum());
        }
    }
}

#[test]
fn the_tone_model_sums_to_one() {
    for seed in 0..8 {
        let (model, ..) = small_model(seed, 3);
        // Longer spellings than these have a probability too small to see.
        assert_close(lengths::spelled(&model.tones, &model.trie, &model.trie.nodes(), 2000).iter().sum(), 1.0);
    }
}

/// The uses of each pair of segments, by their spelling.
fn pair_counts(model: &Model) -> BTreeMap<[Vec<u8>; 2], u32> {
    model.pairs.iter().map(|((a, b), dish)| ([a, b].map(|node| model.trie.spell(node)), dish.count.customers)).collect()
}

/// Each level has the customers that the level below sends it, and the kept weights are those of the counts.
fn assert_consistent(model: &Model) {
    let (nodes, links) = (model.trie.nodes(), &model.trie.links);
    let mut sent = vec![0; links.len()];
    let mut followers = vec![Count::default(); links.len()];
    for ((first, second), dish) in model.pairs.iter() {
        sent[second as usize] += dish.count.tables;
        followers[first as usize] += dish.count;
        assert_eq!(model.pairs.weight(first, second), model.pair_smoothing.weight(dish.count));
    }
    let (mut singles, mut spelled) = (Count::default(), 0);
    for node in nodes.iter().chain(&[EDGE]).map(|&node| node as usize) {
        let counts = &model.counts[node];
        assert_eq!((counts.dish.count.customers, counts.followers), (sent[node], followers[node]));
        singles += counts.dish.count;
        spelled += if node == EDGE as usize { 0 } else { counts.dish.count.tables * u32::from(links[node].length + 1) };
    }
    assert_eq!(singles, model.singles);

    let tones = &model.tones.counts;
    let mut served = vec![[Count::default(); 2]; links.len()];
    let (mut tables_below, mut stopped_below, mut stopped) = (vec![0; links.len()], vec![0; links.len()], 0);
    for node in nodes.iter().rev().map(|&node| node as usize) {
        let counts = &tones[node];
        for role in [FLOATING, ANCHORED] {
            served[node][role] += counts.dishes[role][END].count;
            served[links[node].prefix as usize][role] += counts.dishes[role][TONE].count;
        }
        assert_eq!(counts.restaurants, served[node]);
        let [floating, anchored] = counts.restaurants;
        assert_eq!(floating.customers, counts.stops + anchored.tables + tables_below[node]);
        assert_eq!(counts.passes, anchored.customers + stopped_below[node]);
        tables_below[links[node].suffix as usize] += floating.tables;
        stopped_below[links[node].suffix as usize] += counts.stops + counts.passes;
        stopped += counts.stops + anchored.customers;
    }
    assert_eq!(stopped, spelled);

    let mut fresh = model.clone();
    fresh.refresh(&nodes);
    assert_eq!(model.tones.weights, fresh.tones.weights);
    for (kept, fresh) in model.weights.iter().zip(&fresh.weights) {
        assert_eq!((kept.dish, kept.followers), (fresh.dish, fresh.followers));
        assert_eq!((fresh.after & !kept.after, fresh.before & !kept.before), (0, 0));
    }
}

fn add_at_random(model: &mut Model, melody: &[u8], rng: &mut Rng) -> Vec<Node> {
    let (cuts, mut segments) = (train::random_cuts(model, melody, rng), Vec::new());
    model.add(melody, &cuts, &mut segments, rng);
    segments
}

#[test]
fn adding_and_removing_a_melody_restores_the_counts() {
    for seed in 0..12 {
        let (mut model, _, mut rng) = small_model(seed, 1 + seed as usize);
        let (before, strings) = (pair_counts(&model), model.trie.nodes().len());
        for _ in 0..10 {
            let segments = add_at_random(&mut model, &random_tones(40, TONES, &mut rng), &mut rng);
            assert_ne!(pair_counts(&model), before);
            assert_consistent(&model);
            model.remove(&segments, &mut rng);
            assert_eq!((pair_counts(&model), model.trie.nodes().len()), (before.clone(), strings));
            assert_consistent(&model);
        }
    }
}

#[test]
fn removing_every_melody_leaves_nothing() {
    let mut rng = Rng::seed_from_u64(1);
    let mut model = Model::new(TONES.into(), 7);
    let added: Vec<_> = corpus(7, &mut rng).iter().map(|melody| add_at_random(&mut model, melody, &mut rng)).collect();
    model.resample(&mut rng);
    added.iter().for_each(|segments| model.remove(segments, &mut rng));
    assert_eq!((model.trie.nodes(), model.pairs.iter().count(), model.singles), (vec![ROOT], 0, Count::default()));
    assert!(model.counts.iter().all(|counts| *counts == Default::default()));
    assert!(model.weights.iter().all(|weights| *weights == Default::default()));
    assert!(model.tones.counts.iter().all(|counts| *counts == Default::default()));
}

fn check_against_enumeration<const W: usize>(max_length: usize) {
    let mut lattice = Lattice::<W>::default();
    for seed in 0..4 {
        let (model, melodies, mut rng) = small_model(seed, max_length);
        let known = melodies.iter().take(4).map(|melody| melody[..melody.len().min(11)].to_vec());
        for melody in known.chain([9, 0, 1, 5].map(|length| random_tones(length, TONES, &mut rng))) {
            let all = divisions(melody.len(), max_length);
            let logs: Vec<_> = all.iter().map(|lengths| model.log_probability(&melody, lengths)).collect();
            assert_close(lattice.fill(&model, &melody).exp(), logs.iter().map(|log| log.exp()).sum());
            assert!(all.contains(&lattice.best()));
            let best = lattice.best();
            assert_eq!(lattice.log_probability(&best), model.log_probability(&melody, &best));
            assert_close(model.log_probability(&melody, &best), logs.into_iter().fold(f64::MIN, f64::max));
        }
    }
}

#[test]
fn forward_sums_and_viterbi_agree_with_enumeration() {
    [1, 3, 7].into_iter().for_each(check_against_enumeration::<NARROW>);
    [2, 8, 15].into_iter().for_each(check_against_enumeration::<WIDE>);
}

#[test]
fn the_samplers_frequencies_agree_with_enumeration() {
    const DRAWS: f64 = 40_000.0;
    for seed in 0..4 {
        let (model, melodies, mut rng) = small_model(seed, 4);
        let melody = &melodies.concat()[..7];
        let (mut lattice, mut cuts, mut drawn) = (Lattice::<NARROW>::default(), Vec::new(), BTreeMap::new());
        let likelihood = lattice.fill(&model, melody);
        for _ in 0..DRAWS as usize {
            lattice.sample(&mut cuts, &mut rng);
            *drawn.entry(cuts.iter().map(|cut| cut.length).collect::<Vec<_>>()).or_insert(0.0) += 1.0;
        }
        assert_close(cuts[0].base, model.base(&melody[..cuts[0].length]));
        for lengths in divisions(melody.len(), 4) {
            let expected = DRAWS * (model.log_probability(melody, &lengths) - likelihood).exp();
            let found = drawn.remove(&lengths).unwrap_or(0.0);
            assert!((found - expected).abs() < 4.0 * expected.sqrt() + 2.0, "{lengths:?}: {found}, not {expected}");
        }
        assert!(drawn.is_empty());
    }
}

#[test]
fn resampling_finds_the_hyperparameters_that_seated_the_customers() {
    let mut rng = Rng::seed_from_u64(2);
    for truth in [Smoothing { discount: 0.2, strength: 5.0 }, Smoothing { discount: 0.7, strength: 1.0 }] {
        let mut census = Census::default();
        for _ in 0..300 {
            // With one dish, the seating is the bare Chinese restaurant process. Half of the customers leave again.
            let (mut dish, mut restaurant) = (Dish::default(), Count::default());
            (0..200).for_each(|_| _ = dish.seat(&mut restaurant, truth, 1.0, &mut rng));
            (0..100).for_each(|_| _ = dish.unseat(&mut restaurant, &mut rng));
            census.dish(&dish);
            census.restaurant(restaurant);
        }
        let found = (0..600).fold(Smoothing::default(), |smoothing, _| census.resample(smoothing, &mut rng));
        assert!((found.discount - truth.discount).abs() < 0.04, "{found:?}");
        assert!((found.strength / truth.strength - 1.0).abs() < 0.3, "{found:?}");
    }
}

#[test]
fn resampling_finds_the_mean_of_a_poisson_that_is_cut_off() {
    let mut rng = Rng::seed_from_u64(3);
    for truth in [0.5, 3.0, 9.0] {
        let terms: Vec<_> = lengths::poisson(truth, 7).collect();
        let tones = (0..20_000).map(|_| restaurant::pick(&terms, &mut rng) as f64 + 1.0).sum();
        let found =
            (0..9).fold(lengths::INITIAL_MEAN, |mean, _| lengths::resample_mean(mean, 7, 20_000.0, tones, &mut rng));
        assert!((found / truth - 1.0).abs() < 0.05, "{found}, not {truth}");
    }
}
