//! Training, decoding, ranking and saving.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::artifact::Format;
use crate::artifact::envelope::seal;
use crate::{LoadError, Representation, Tradition};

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

#[test]
fn no_likelihood_is_above_its_bound() {
    for seed in 0..60 {
        let (model, melodies, mut rng) = small_model(seed, 1 + seed as usize % Options::LONGEST);
        let (bounds, mut lattice) = (Bounds::of(std::slice::from_ref(&model)), Lattice::<WIDE>::default());
        let strange = [30, 300, 3000].map(|length| random_tones(length, TONES, &mut rng));
        for melody in (0..5).flat_map(strings).chain(strange).chain([melodies.concat()]).chain(melodies) {
            let bound = bounds.log_likelihoods::<WIDE>(&melody)[0];
            assert!(lattice.fill(&model, &melody) <= bound + 1e-9, "seed {seed}: {melody:?}");
        }
    }
}

#[test]
fn bounds_rule_classes_out_and_change_no_ranking() {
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
        let bounds = Bounds::of(&segmenter.models).log_likelihoods::<WIDE>(&tested[0]).into_iter();
        assert!(bounds.filter(|&bound| bound < own).count() >= 15);
    }
}

#[test]
fn a_lattice_keeps_nothing_from_the_melody_before() {
    let mut used = Lattice::<NARROW>::default();
    for seed in 0..20 {
        let (model, melodies, mut rng) = small_model(seed, 1 + seed as usize % 7);
        for melody in [melodies.concat(), random_tones(900, TONES, &mut rng), Vec::new()].iter().chain(&melodies) {
            let mut new = Lattice::<NARROW>::default();
            assert_eq!((used.fill(&model, melody), used.best()), (new.fill(&model, melody), new.best()));
        }
    }
}
