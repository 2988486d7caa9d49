use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::index::Index;
use super::neighbours::{Neighbours, Space};
use super::spaces::{Fingerprints, Passages};
use super::*;
use crate::melody::Boundary;

fn line(pitches: &[i8]) -> Vec<Note> {
    pitches.iter().map(|&pitch| Note::new(pitch, Boundary::Beat)).collect()
}

fn tuning(knobs: &[(&str, f32)]) -> TuningFile {
    TuningFile(Arc::new(knobs.iter().map(|&(name, value)| (name.to_owned(), value)).collect()))
}

/// Two labels on one scale: the first climbs by step, and the second skips its second note on the way up.
fn siblings(examples: &[(usize, &[i8])]) -> Scorer {
    let label = |name: &str, aroh: &[i8]| Label {
        name: name.into(),
        forbidden: Swaras::of(&line(&[0, 2, 4, 7, 9])).others(),
        aroh: line(aroh),
        avroh: line(&[12, 9, 7, 4, 2, 0]),
        ..Label::default()
    };
    let labels = [label("steps", &[0, 2, 4, 7, 9, 12]), label("skips", &[0, 4, 7, 9, 12])];
    let recipe = Recipe::new(Tradition::default(), labels, &tuning(&[("blend.notes", 1.0), ("blend.moves", 1.0)]));
    let example = |&(label, notes): &(usize, &[i8])| Example { label, composed: false, notes: line(notes).into() };
    Scorer::new(Model::build(recipe, examples.iter().map(example).collect()))
}

fn lead(scorer: &Scorer, signal: Signal, pitches: &[i8]) -> f32 {
    let scores = scorer.signal(signal, &line(pitches), &Memo::default());
    scores[0] - scores[1]
}

#[test]
fn moves_tell_labels_with_one_scale_apart() {
    let scorer = siblings(&[]);
    assert!(lead(&scorer, Signal::Moves, &[0, 2, 4, 7]) > 0.0 && lead(&scorer, Signal::Moves, &[0, 4, 7, 9]) < 0.0);
}

#[test]
fn one_example_draws_its_own_moves_to_its_label() {
    let turn = [7, 2, 9, 4, 7, 2, 9, 4];
    let leads =
        [siblings(&[(1, &turn)]), siblings(&[]), siblings(&[(0, &turn)])].map(|it| lead(&it, Signal::Moves, &turn));
    assert!(leads[0] < leads[1] && leads[1] < leads[2], "{leads:?}");
}

#[test]
fn a_label_without_examples_loses_nothing_by_it() {
    assert_eq!(lead(&siblings(&[(0, &[0, 2, 4, 7, 4, 2, 0])]), Signal::Nearest, &[0, 2, 4, 7, 4, 2, 0]), 0.0);
}

#[test]
fn a_foreign_note_costs_more_than_a_rare_one() {
    let scorer = siblings(&[]);
    let score = |last: i8| scorer.blend(&line(&[0, 2, 4, 2, 0, last]), &Memo::default(), &scorer.weights, 1.0)[0];
    assert!(score(9) - score(8) > 3.0);
}

#[test]
fn leaving_examples_out_gives_what_a_new_build_would() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let walk = |random: &mut Xoshiro256PlusPlus| line(&Vec::from_iter((0..30).map(|_| random.random_range(-5..16))));
    let mut recipe = siblings(&[]).model.recipe;
    let label = |at: usize| Label {
        name: format!("{at:02}"),
        chalan: vec![walk(&mut random)],
        ..recipe.labels[at % 2].clone()
    };
    recipe.labels = (0..12).map(label).collect();
    recipe.tuning.cap = 3.0;
    let example = |at: usize| Example { label: at % 12, composed: false, notes: walk(&mut random).into() };
    let pool: Vec<Example> = (0..40).map(example).collect();
    let all = Arc::new(Scorer::new(Model::build(recipe.clone(), pool.clone())));
    for left_out in 0..pool.len() {
        let rest: Vec<Example> =
            pool.iter().enumerate().filter(|(at, _)| at / 2 != left_out / 2).map(|(_, it)| it.clone()).collect();
        let (quick, anew) = (all.with_examples(rest.clone()), Scorer::new(Model::build(recipe.clone(), rest)));
        let notes = &pool[left_out].notes;
        for (quick, anew) in [(&quick, &anew), (quick.by_letters(), anew.by_letters())] {
            for signal in [
                Signal::Notes,
                Signal::Moves,
                Signal::Holds,
                Signal::Cadences,
                Signal::Register,
                Signal::Time,
                Signal::Figures,
            ] {
                let [a, b] = [quick, anew].map(|scorer| scorer.signal(signal, notes, &Memo::default()));
                assert!(a.iter().zip(&b).all(|(a, b)| (a - b).abs() < 1e-3), "{signal:?}: {a:?} {b:?}");
            }
        }
    }
}

#[test]
fn a_knob_for_one_tradition_overrules_the_shared_one() {
    let [own, other, ..] = Tradition::ALL;
    let file = tuning(&[("doubt", 0.2), (&format!("{own}.doubt"), 0.3), ("of.a.later.release", 1.0)]);
    assert_eq!((file.of(own).doubt, file.of(other).doubt, file.of(own).tie), (0.3, 0.2, 0.6));
    assert_eq!(file.check(), Ok(vec!["of.a.later.release"]));
    assert_eq!(tuning(&[("abstain.tie", f32::NAN)]).check(), Err("abstain.tie must be from 0 to 1".into()));
    assert_eq!(serde_json::from_value::<TuningFile>(serde_json::to_value(&file).unwrap()).unwrap(), file);
}

#[test]
fn the_builder_keeps_each_labels_first_examples() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut recipe = siblings(&[]).model.recipe;
    for cap in 1..8 {
        let example = |at: i8| Example { label: random.random_range(0..2), composed: false, notes: line(&[at]).into() };
        let examples: Vec<Example> = (0..10).map(example).collect();
        recipe.tuning.cap = cap as f32;
        let model = Model::build(recipe.clone(), examples.clone());
        for label in 0..2 {
            assert!(examples.iter().filter(|it| it.label == label).take(cap).eq(&model.examples[model.range(label)]));
        }
    }
}

/// The nearest examples by comparing with every one, as the search must find them.
fn search_agrees_with_comparing_all<S: Space, const N: usize>() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(N as u64);
    for (count, longest, pitches) in [(1, 9, 3), (40, 8, 5), (700, 60, 3), (700, 90, 12), (60, 3000, 5), (20, 9000, 12)]
    {
        let mut melody = || {
            let length = random.random_range(1..=longest);
            line(&Vec::from_iter((0..length).map(|_| random.random_range(0..pitches))))
        };
        let example = |at: usize| Example { label: usize::from(at % 7 == 1), composed: false, notes: melody().into() };
        let mut recipe = siblings(&[]).model.recipe;
        recipe.tuning.cap = f32::MAX;
        let model = Model::build(recipe, (0..count).map(example).collect());
        let (space, indexed) = (S::new(&model.examples), Neighbours::<S>::new(&model.examples));
        let vectors = Vec::from_iter(model.examples.iter().map(|example| space.vector(&example.notes)));
        let (index, own) = (Index::new(space.keys(), &vectors), model.examples.iter().take(5));
        for notes in (0..20).map(|_| melody()).chain(own.map(|example| example.notes.to_vec())) {
            let all = index.similarities(&space.vector(&notes));
            let nearest = |range: std::ops::Range<usize>| {
                let mut all = all[range].to_vec();
                all.sort_by(f32::total_cmp);
                let best = &all[all.len().saturating_sub(N)..];
                (!best.is_empty()).then(|| best.iter().sum::<f32>() / best.len() as f32)
            };
            let expected = Vec::from_iter(model.ranges().map(nearest));
            assert_eq!(indexed.nearest::<N>(&model, &notes), expected);
            assert_eq!(Neighbours::<S>::new(&model.examples).nearest::<N>(&model, &notes), expected, "a first query");
        }
    }
}

#[test]
fn the_nearest_fingerprints_are_those_of_comparing_all() {
    search_agrees_with_comparing_all::<Fingerprints, 1>();
}

#[test]
fn the_nearest_passages_are_those_of_comparing_all() {
    search_agrees_with_comparing_all::<Passages, 2>();
}
