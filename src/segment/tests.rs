use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::restaurant::{Census, Count, Dish, Smoothing};
use super::tones::{ANCHORED, END, FLOATING, TONE};
use super::trie::{ABSENT, EDGE, Node, ROOT};
use super::*;
use crate::artifact::Format;
use crate::artifact::envelope::seal;
use crate::{LoadError, Representation, Tradition};

/// The tones of the small models. They are trained on all but the last.
const TONES: u8 = 4;

fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn random_tones(length: usize, tones: u8, rng: &mut Rng) -> Vec<u8> {
    (0..length).map(|_| rng.random_range(0..tones)).collect()
}

fn compose(motifs: &[Vec<u8>], length: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    (0..length).map(|_| motifs.choose(rng).unwrap().clone()).collect()
}

/// Melodies made of a few motifs, so that long segments and their pairs recur.
fn corpus(max_length: usize, rng: &mut Rng) -> Vec<Vec<u8>> {
    let motifs: Vec<_> = (0..6).map(|_| random_tones(rng.random_range(1..=max_length), TONES - 1, rng)).collect();
    (0..30).map(|_| compose(&motifs, rng.random_range(1..8), rng).concat()).collect()
}

fn small_model(seed: u64, max_length: usize) -> (Model, Vec<Vec<u8>>, Rng) {
    let mut rng = Rng::seed_from_u64(seed);
    let melodies = corpus(max_length, &mut rng);
    let options = Options { epochs: 1 + 3 * (seed as usize % 4), seed, max_length };
    (train::train::<WIDE>(&melodies, TONES.into(), &options, &mut rng, &go_on).unwrap(), melodies, rng)
}

fn strings(length: usize) -> impl Iterator<Item = Vec<u8>> {
    let tones = usize::from(TONES);
    (0..tones.pow(length as u32))
        .map(move |code| (0..length as u32).map(|at| (code / tones.pow(at) % tones) as u8).collect())
}

/// Every way to divide so many notes.
fn divisions(notes: usize, max_length: usize) -> Vec<Vec<usize>> {
    if notes == 0 {
        return vec![Vec::new()];
    }
    let ending_with =
        |last| divisions(notes - last, max_length).into_iter().map(move |rest| [rest, vec![last]].concat());
    (1..=max_length.min(notes)).flat_map(ending_with).collect()
}

#[track_caller]
fn assert_close(a: f64, b: f64) {
    assert!((a - b).abs() <= 1e-10 * a.abs().max(b.abs()), "{a} is not {b}");
}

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

#[test]
fn unseen_symbols_share_one_tones_probability() {
    let options = Options { epochs: 3, ..Options::default() };
    let segmenter = Segmenter::train(&[b"abab".to_vec(), b"ba".to_vec()], None, &options, &go_on).unwrap();
    let by_symbol: f64 = (0..=255).map(|symbol| segmenter.segment(&[b'a', symbol]).log_likelihood().exp()).sum();
    let by_tone: f64 =
        (0..3).map(|tone| Lattice::<NARROW>::default().fill(&segmenter.models[0], &[0, tone]).exp()).sum();
    assert_close(by_symbol, by_tone);

    let every_symbol: Vec<u8> = (0..=255).collect();
    let segmenter = Segmenter::train(std::slice::from_ref(&every_symbol), None, &options, &go_on).unwrap();
    assert!(segmenter.segment(&every_symbol).log_probability.is_finite());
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

#[test]
fn a_planted_vocabulary_is_recovered() {
    for seed in 0..3 {
        let mut rng = Rng::seed_from_u64(seed);
        let motifs: Vec<_> = (0..20).map(|index| random_tones(3 + index % 4, 12, &mut rng)).collect();
        let melodies: Vec<_> = (0..200).map(|_| compose(&motifs, 8, &mut rng).concat()).collect();
        let options = Options { epochs: 50, seed, max_length: 7 };
        let segmenter = Segmenter::train(&melodies, None, &options, &go_on).unwrap();
        // Motifs that happen to share a part may be divided there.
        let listed = segmenter.characteristic(20).remove(0).iter().filter(|top| motifs.contains(&top.symbols)).count();
        let melody = compose(&motifs, 200, &mut rng).concat();
        let found = segmenter.segment(&melody);
        let whole = found.split(&melody).filter(|segment| motifs.iter().any(|motif| motif == segment)).count();
        assert!(listed >= 18 && whole >= 180, "{listed} of 20 motifs, {whole} of their 200 uses");
    }
}

#[test]
fn long_melodies_do_not_underflow() {
    let mut rng = Rng::seed_from_u64(4);
    let melodies = [random_tones(20_000, 12, &mut rng), vec![3; 5_000]];
    for max_length in [7, 15] {
        let segmenter = Segmenter::train(&melodies, None, &Options { epochs: 2, seed: 0, max_length }, &go_on).unwrap();
        let fit = Fit::of([&segmenter.segment(&random_tones(30_000, 12, &mut rng))]).unwrap();
        assert!((fit.bits_per_note - 12f64.log2()).abs() < 0.25, "{fit:?}");

        let melody = random_tones(30_000, 200, &mut rng);
        let found = segmenter.segment(&melody);
        assert_eq!(found.lengths.iter().sum::<usize>(), melody.len());
        assert!(found.log_probability.is_finite() && found.log_probability < found.log_likelihood());
        let (model, melody) = (&segmenter.models[0], segmenter.alphabet.encode(&melody));
        let (mut lattice, mut cuts) = (Lattice::<WIDE>::default(), Vec::new());
        lattice.fill(model, &melody);
        lattice.sample(&mut cuts, &mut rng);
        let sampled: Vec<_> = cuts.iter().map(|cut| cut.length).collect();
        assert!(model.log_probability(&melody, &sampled) < model.log_probability(&melody, &found.lengths));
    }
    // With only one segmentation, the rescaled sum must be that one's probability.
    let single = Segmenter::train(&melodies, None, &Options { epochs: 1, seed: 0, max_length: 1 }, &go_on).unwrap();
    let found = single.segment(&melodies[0]);
    assert_close(found.log_likelihood(), found.log_probability);
}

fn provenance() -> Provenance {
    let (licences, credits) = (vec!["CC0".into()], vec!["model-composed".into()]);
    Provenance { tradition: Tradition::Raga, representation: Representation::Pitches, licences, credits }
}

/// Five classes, each with its own motifs.
fn labelled() -> (Vec<Vec<u8>>, Vec<String>) {
    let mut rng = Rng::seed_from_u64(5);
    let class =
        |name: &str| corpus(6, &mut rng).into_iter().map(|melody| (melody, name.to_owned())).collect::<Vec<_>>();
    ["e", "d", "c", "b", "a"].map(class).concat().into_iter().unzip()
}

#[test]
fn the_seed_decides_the_model_and_the_threads_do_not() {
    let (melodies, classes) = labelled();
    let bytes = |threads, seed| {
        let train = || Segmenter::train(&melodies, Some(&classes), &Options { epochs: 5, seed, max_length: 7 }, &go_on);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(train)
            .unwrap()
            .to_bytes(&provenance())
    };
    assert!([2, 3, 8].iter().all(|&threads| bytes(threads, 0) == bytes(1, 0)));
    assert_ne!(bytes(1, 1), bytes(1, 0));
}

#[test]
fn classes_are_decided_by_likelihood_and_survive_saving() {
    let (melodies, classes) = labelled();
    let segmenter =
        Segmenter::train(&melodies, Some(&classes), &Options { epochs: 20, ..Options::default() }, &go_on).unwrap();
    assert_eq!(segmenter.classes(), ["a", "b", "c", "d", "e"]);
    let (loaded, kept) = Segmenter::from_bytes(&segmenter.to_bytes(&provenance())).unwrap();
    assert_eq!(kept, provenance());
    let mut right = 0;
    for (melody, class) in melodies.iter().zip(&classes) {
        let found = segmenter.segment(melody);
        assert_eq!(found, loaded.segment(melody));
        assert!(found.log_likelihoods.iter().all(|&other| other <= found.log_likelihoods[found.class.unwrap()]));
        let paths = segmenter.models.iter().map(|model| model.log_probability(melody, &found.lengths).exp());
        assert_close(found.log_probability.exp(), paths.sum::<f64>() / 5.0);
        right += usize::from(segmenter.classes()[found.class.unwrap()] == *class);
    }
    assert!(right >= 135, "{right} of 150");
}

#[test]
fn no_likelihood_is_above_its_ceiling() {
    for seed in 0..60 {
        let (model, melodies, mut rng) = small_model(seed, 1 + seed as usize % Options::LONGEST);
        let (ceiling, mut lattice) = (Ceiling::of(&model), Lattice::<WIDE>::default());
        let strange = [30, 300, 3000].map(|length| random_tones(length, TONES, &mut rng));
        for melody in (0..5).flat_map(strings).chain(strange).chain([melodies.concat()]).chain(melodies) {
            let bound = ceiling.log_likelihood::<WIDE>(&model, &melody);
            assert!(lattice.fill(&model, &melody) <= bound + 1e-9, "seed {seed}: {melody:?}");
        }
    }
}

#[test]
fn ceilings_rule_classes_out_and_change_no_ranking() {
    let mut rng = Rng::seed_from_u64(6);
    let mut in_scale = |lowest: u8| random_tones(60, 4, &mut rng).into_iter().map(|tone| tone + lowest).collect();
    let mut melodies: Vec<Vec<u8>> = (0..24).map(|class| in_scale(class / 2)).collect();
    melodies.push(Vec::new());
    let classes: Vec<_> = (0..melodies.len()).map(|class| format!("{class:02}")).collect();
    let tested: Vec<Vec<u8>> = (0..16).map(in_scale).chain([vec![], vec![3], vec![200; 9]]).collect();
    for max_length in [2, 7, 12] {
        let options = Options { epochs: 4, seed: 0, max_length };
        let mut segmenter = Segmenter::train(&melodies, Some(&classes), &options, &go_on).unwrap();
        // These two always tie.
        segmenter.models[5] = segmenter.models[4].clone();
        for melody in tested.iter().chain(&melodies) {
            let found = segmenter.segment(melody);
            assert_eq!((segmenter.classify(melody), segmenter.lengths(melody)), (found.class, found.lengths));
            let mut ranked: Vec<usize> = (0..classes.len()).collect();
            ranked.sort_by(|&a, &b| found.log_likelihoods[b].total_cmp(&found.log_likelihoods[a]));
            for (place, class) in ranked.into_iter().enumerate() {
                assert_eq!(segmenter.place(melody, class, 5), (place < 5).then_some(place));
            }
        }
        let own = segmenter.segment(&tested[0]).log_likelihoods[0];
        let bounds = segmenter.models.iter().map(|model| Ceiling::of(model).log_likelihood::<WIDE>(model, &tested[0]));
        assert!(bounds.filter(|&bound| bound < own).count() >= 15);
    }
}

#[test]
fn perplexity_is_a_mean_over_melodies_and_bits_a_mean_over_notes() {
    let found = |lengths: &[usize], path: f64, likelihoods: [f64; 2]| Segmentation {
        lengths: lengths.to_vec(),
        class: Some(0),
        log_likelihoods: likelihoods.map(f64::ln).to_vec(),
        log_probability: path.ln(),
    };
    let set = [
        found(&[1, 2], 1.0 / 16.0, [3.0 / 16.0, 1.0 / 16.0]),
        found(&[5], 1.0 / 9.0, [0.5; 2]),
        found(&[], 0.1, [0.1; 2]),
    ];
    let fit = Fit::of(&set).unwrap();
    assert_close(fit.perplexity, 6.0);
    assert_close(fit.bits_per_note, 0.5);
    assert_close(fit.mean_length, 8.0 / 3.0);
    assert_eq!(Fit::of(&set[2..]), None);
}

#[test]
fn training_refuses_bad_input_and_stops_when_asked() {
    let (one, options) = ([vec![1, 2]], Options::default());
    let error =
        |melodies: &[Vec<u8>], classes, options| Segmenter::train(melodies, classes, &options, &go_on).unwrap_err();
    assert_eq!(error(&[vec![]], None, options), TrainError::NoNotes);
    assert_eq!(error(&one, Some(&[]), options), TrainError::Classes(1, 0));
    assert_eq!(error(&one, None, Options { epochs: 0, ..options }), TrainError::NoEpochs);
    for max_length in [0, 16] {
        assert_eq!(error(&one, None, Options { max_length, ..options }), TrainError::MaxLength(max_length));
    }
    let calls = AtomicUsize::new(0);
    let third = || if calls.fetch_add(1, Ordering::Relaxed) == 2 { ControlFlow::Break(()) } else { go_on() };
    assert_eq!(Segmenter::train(&one, None, &options, &third).unwrap_err(), TrainError::Interrupted);
    assert_eq!(calls.into_inner(), 3);
}

#[test]
fn no_change_to_a_saved_model_panics() {
    let melodies = [b"abcabcabd".to_vec(), b"ddcab".to_vec(), Vec::new()];
    let classes = ["x", "y", "z"].map(String::from);
    let segmenter =
        Segmenter::train(&melodies, Some(&classes), &Options { epochs: 2, ..Options::default() }, &go_on).unwrap();
    let bytes = segmenter.to_bytes(&provenance());
    // A right length and hash let each change through to the checks on the content.
    let header = seal(&Format { magic: [0; 8], version: 1 }, &()).len();
    let reseal = |payload: &[u8]| {
        let front = [&bytes[..12], &(payload.len() as u64).to_le_bytes()].concat();
        [&front, &blake3::hash(&[&front, payload].concat()).as_bytes()[..], payload].concat()
    };
    assert_eq!(reseal(&bytes[header..]), bytes);
    let (mut opened, mut refused) = (0, 0);
    for at in 0..bytes.len() - header {
        let old = bytes[header + at];
        for new in [&[0][..], &[old.wrapping_add(1)], &[old.wrapping_sub(1)], &[127], &[252, 255, 255, 255, 255], &[]] {
            let mut payload = bytes[header..].to_vec();
            payload.splice(at..=at, new.iter().copied());
            match Segmenter::from_bytes(&reseal(&payload)) {
                Ok((changed, _)) => {
                    opened += 1;
                    let found = changed.segment(b"abcddcab?");
                    assert!(found.lengths.iter().sum::<usize>() == 9 && found.log_likelihood() < 0.0);
                    assert_eq!(changed.classify(b"abcddcab?"), found.class);
                    assert_eq!(changed.characteristic(3).len(), 3);
                }
                Err(LoadError::Inconsistent(_)) => refused += 1,
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!(opened > 100 && refused > 100, "{opened} opened, {refused} refused");
}
