use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::crowd::Crowd;
use super::edits::Pattern;
use super::index::Costs;
use super::profile::LONG;
use super::seats::SEATS;
use super::sieve::Sieve;
use super::*;
use crate::melody::fingerprint::Fingerprint;
use crate::{Boundary, Note, Tradition};

fn chant(pitches: &[u8]) -> Melody {
    let notes = pitches.iter().map(|&pitch| Note::new(pitch as i8, Boundary::None)).collect();
    Melody { tradition: Tradition::Chant, notes }
}

fn refs(melodies: &[Melody]) -> Vec<&Melody> {
    melodies.iter().collect()
}

fn tune(random: &mut Random, len: usize, pitches: u8) -> Vec<u8> {
    (0..len).map(|_| random.random_range(0..pitches)).collect()
}

/// The tune after that many edits: of one kind or mixed, and scattered, bunched or evenly spread.
fn vary(random: &mut Random, tune: &[u8], edits: usize, pitches: u8) -> Vec<u8> {
    let mut varied = tune.to_vec();
    let (kind, layout) = (random.random_range(0..5), random.random_range(0..5));
    for edit in 0..edits {
        let last = varied.len().saturating_sub(1);
        let at = match layout {
            0 => edit.min(last),
            1 => last.saturating_sub(edit),
            2 => last * (edit + 1) / (edits + 1),
            _ => random.random_range(0..=last),
        };
        let pitch = random.random_range(0..=pitches);
        match if kind < 3 { kind } else { random.random_range(0..3) } {
            0 if !varied.is_empty() => varied[at] = pitch,
            1 if !varied.is_empty() => _ = varied.remove(at),
            _ => varied.insert(at, pitch),
        }
    }
    varied
}

/// Variants of variants, many of them just within a rule or just outside it.
fn corpus(random: &mut Random, count: usize, lengths: std::ops::Range<usize>) -> Vec<Melody> {
    let pitches = [2, 3, 7, 30][random.random_range(0..4)];
    let mut tunes: Vec<Vec<u8>> = Vec::new();
    for _ in 0..count {
        let len = random.random_range(lengths.clone());
        let model = tunes.get(random.random_range(0..=tunes.len())).cloned();
        let model = model.unwrap_or_else(|| tune(random, len, pitches));
        let edits = (model.len() / 10 + random.random_range(0..4)).saturating_sub(1);
        tunes.push(match random.random_range(0..10) {
            0 => tune(random, len, pitches),
            1 => model,
            2 => model.iter().map(|pitch| (pitch + 12) % 60).collect(),
            3 => vary(random, &model, 1, pitches),
            _ => vary(random, &model, edits, pitches),
        });
    }
    let mut melodies: Vec<_> = tunes.iter().map(|tune| chant(tune)).collect();
    melodies.iter_mut().step_by(7).for_each(|melody| melody.tradition = Tradition::Raga);
    melodies
}

fn is_near(a: &[u8], b: &[u8]) -> bool {
    let longer = a.len().max(b.len());
    a.len().abs_diff(b.len()) * 10 <= longer && strsim::generic_levenshtein(&a.to_vec(), &b.to_vec()) * 10 <= longer
}

fn all_with_all(melodies: &[Melody]) -> Vec<Twin> {
    let symbols: Vec<Vec<u8>> =
        melodies.iter().map(|m| m.notes.iter().map(|note| note.pitch as u8).collect()).collect();
    let prints: Vec<_> = melodies.iter().map(|melody| Fingerprint::of(&melody.notes)).collect();
    let twin = |(a, b): (usize, usize)| {
        let rule = match () {
            _ if melodies[a].tradition != melodies[b].tradition => return None,
            _ if symbols[a] == symbols[b] => Rule::Hash,
            _ if prints[a].similarity(&prints[b]) >= 0.9999 => Rule::Fingerprint,
            _ if is_near(&symbols[a], &symbols[b]) => Rule::Edit,
            _ => return None,
        };
        Some(Twin { a, b, rule })
    };
    (0..melodies.len()).flat_map(|a| (a + 1..melodies.len()).map(move |b| (a, b))).filter_map(twin).collect()
}

/// By the racks alone, by motifs alone, and by motifs until they lead to too many pieces.
const PLANS: [Costs; 3] = [
    Costs { fewest: usize::MAX, entry: 0, distance: 0 },
    Costs { fewest: 0, entry: 0, distance: 0 },
    Costs { fewest: 5, entry: 1, distance: 8 },
];

fn sorted(index: Index) -> Vec<Twin> {
    let mut twins: Vec<_> = each_pair_in(index).collect();
    twins.sort_unstable();
    twins
}

/// Checks every search against comparing all with all, and gives the twins.
fn check(melodies: &[Melody], random: &mut Random) -> Vec<Twin> {
    let twins = all_with_all(melodies);
    let indexes = || PLANS.map(|costs| Index::with(costs, &refs(melodies)));
    indexes().into_iter().for_each(|index| assert_eq!(sorted(index), twins));

    let labels: Vec<u32> = melodies.iter().map(|_| random.random_range(0..3)).collect();
    let mut fates = vec![Fate::Kept; melodies.len()];
    for &Twin { a, b, rule } in &twins {
        match (fates[a], fates[b]) {
            (Fate::Dropped { .. }, _) | (_, Fate::Dropped { .. }) => {}
            _ if labels[a] == labels[b] => fates[b] = Fate::Dropped { kept: a, rule },
            (_, Fate::Kept) => fates[b] = Fate::Conflict { with: a, rule },
            _ => {}
        }
    }
    indexes().into_iter().for_each(|index| assert_eq!(thin_in(index, &labels), fates));
    assert_eq!(stays(&refs(melodies), &labels), Vec::from_iter(fates.iter().map(Fate::stays)));

    let mut firsts: Vec<usize> = (0..melodies.len()).collect();
    for twin in &twins {
        let (keep, merge) = (firsts[twin.a].min(firsts[twin.b]), firsts[twin.a].max(firsts[twin.b]));
        firsts.iter_mut().filter(|first| **first == merge).for_each(|first| *first = keep);
    }
    let number = |&first: &usize| (0..first).filter(|&piece| firsts[piece] == piece).count() as u32;
    let numbers: Vec<u32> = firsts.iter().map(number).collect();
    indexes().into_iter().for_each(|index| assert_eq!(groups_in(index), numbers));

    let (kept, asked) = melodies.split_at(melodies.len() / 2);
    let lookup = Lookup::new(kept);
    for (b, melody) in (kept.len()..).zip(asked) {
        let theirs = twins.iter().filter(|twin| twin.b == b && twin.a < kept.len());
        assert_eq!(lookup.twins_of(melody), theirs.map(|twin| twin.a).collect::<Vec<_>>());
    }
    twins
}

#[test]
fn searches_agree_with_comparing_all_with_all() {
    let mut random = Random::seed_from_u64(1);
    let mut found = [0; 3];
    let plans =
        [(60, 60, 0..25), (60, 60, 20..100), (30, 30, 100..300), (6, 14, 300..900), (5, 10, LONG - 90..LONG + 90)];
    for (rounds, count, lengths) in plans {
        for _ in 0..rounds {
            for twin in check(&corpus(&mut random, count, lengths.clone()), &mut random) {
                found[twin.rule as usize] += 1;
            }
        }
    }
    assert!(found.iter().all(|&count| count > 500), "{found:?}");
}

#[test]
fn edit_twins_of_every_length_are_found_in_either_order() {
    let mut random = Random::seed_from_u64(2);
    for len in (10..400).cycle().take(2000).chain(400..LONG + 200) {
        let longer = tune(&mut random, len, 60);
        let mut other = longer.clone();
        // Evenly spread edits leave the fewest motifs whole.
        let deletions = [0, len / 10, random.random_range(0..=len / 10)][random.random_range(0..3)];
        for edit in (0..len / 10).rev() {
            let at = edit * 10 + random.random_range(0..10);
            other.splice(at..=at, (edit >= deletions).then_some(60));
        }
        let (longer, other) = (chant(&longer), chant(&other));
        for both in [[&longer, &other], [&other, &longer]] {
            for costs in &PLANS[..2] {
                assert_eq!(sorted(Index::with(*costs, &both)).len(), 1, "{len} notes");
            }
        }
    }
}

#[test]
fn the_banded_distance_agrees_with_the_full_table() {
    let mut random = Random::seed_from_u64(3);
    let mut near = 0;
    for len in (0..150).cycle().take(3000).chain((600..2100).step_by(13)) {
        let pitches = random.random_range(1..12);
        let a = tune(&mut random, len, pitches);
        let edits = len / 10 + random.random_range(0..=len / 30 + 2);
        let b = vary(&mut random, &a, edits, pitches);
        let expected = is_near(&a, &b);
        near += usize::from(expected);
        for (a, b) in [(&a, &b), (&b, &a)] {
            assert_eq!(Pattern::new(a).is_near(b), expected, "{a:?} {b:?}");
        }
    }
    assert!((800..2400).contains(&near), "{near}");
}

#[test]
fn a_crowd_agrees_with_one_distance_at_a_time() {
    let mut random = Random::seed_from_u64(9);
    let (mut near, mut all) = (0, 0);
    for len in (9..200).chain([319, 640, 1300, 2000]) {
        let pitches = random.random_range(1..12);
        let model = tune(&mut random, len, pitches);
        let mut variant = |fewest, most| {
            let edits = random.random_range(fewest..=most);
            vary(&mut random, &model, edits, pitches)
        };
        let tunes: Vec<_> = (0..SEATS - len % 70).map(|_| variant(len / 20, len / 7)).collect();
        let mut crowd = Crowd::new(tunes.iter().map(Vec::len).max().unwrap());
        tunes.iter().enumerate().for_each(|(seat, tune)| crowd.seat(seat, tune));
        for ours in [variant(0, 0), variant(0, len / 20), variant(len / 10, len / 5)] {
            let pattern = Pattern::new(&ours);
            let expected: Vec<_> = (0..tunes.len()).filter(|&seat| pattern.is_near(&tunes[seat])).collect();
            assert_eq!(Vec::from_iter(crowd.near(&ours).iter()), expected, "{len} notes");
            (near, all) = (near + expected.len(), all + tunes.len());
        }
    }
    assert!((all / 5..all * 4 / 5).contains(&near), "{near} of {all}");
}

#[test]
fn the_sieve_passes_every_twin_and_few_strangers() {
    let mut random = Random::seed_from_u64(11);
    let (mut twins, mut strangers) = (0, 0);
    for len in (384..2000).step_by(41) {
        let ours = tune(&mut random, len, 7);
        let mut tunes: Vec<_> = (0..100).map(|at| vary(&mut random, &ours, len / 10 + at % 2 * len / 100, 7)).collect();
        tunes.extend((0..10).map(|_| tune(&mut random, len, 7)));
        let pattern = Pattern::new(&ours);
        for (seat, tune) in tunes.iter().enumerate() {
            // The narrowest lengths give the narrowest windows.
            let mut sieve = Sieve::new(tune.len()..=tune.len());
            sieve.seat(seat, tune);
            let (passes, is_twin) = (sieve.candidates(&ours).iter().eq([seat]), pattern.is_near(tune));
            assert!(passes || !is_twin, "{len} notes");
            (twins, strangers) = (twins + usize::from(is_twin), strangers + usize::from(passes && seat >= 100));
        }
    }
    assert!(twins > 2000 && strangers < 10, "{twins} {strangers}");
}

#[test]
fn twins_in_racks_of_different_scales_agree_with_comparing_all_with_all() {
    let mut random = Random::seed_from_u64(12);
    let model = tune(&mut random, 40, 4);
    let melody = |at: usize| {
        let mut tune = vary(&mut random, &model, 1 + at % 3, 3);
        // One foreign note moves a twin to another rack, and a transposition moves a stranger.
        tune[at % 30] = [0, 5, 6][at % 3];
        chant(&Vec::from_iter(tune.iter().map(|pitch| pitch + 5 * u8::from(at.is_multiple_of(4)))))
    };
    let melodies: Vec<_> = (0..1600).map(melody).collect();
    assert!(check(&melodies, &mut random).len() > 10_000);
}

#[test]
fn long_copies_on_the_edge_of_the_edit_rule_agree_with_one_distance_at_a_time() {
    let mut random = Random::seed_from_u64(10);
    let model = tune(&mut random, 2000, 7);
    let tunes: Vec<_> = (0..120).map(|at| vary(&mut random, &model, 100 + at % 60, 7)).collect();
    let all = (0..tunes.len()).flat_map(|a| (a + 1..tunes.len()).map(move |b| (a, b)));
    let expected: Vec<_> = all.filter(|&(a, b)| Pattern::new(&tunes[a]).is_near(&tunes[b])).collect();
    let melodies: Vec<_> = tunes.iter().map(|tune| chant(tune)).collect();
    assert_eq!(pairs(&refs(&melodies)).iter().map(|twin| (twin.a, twin.b)).collect::<Vec<_>>(), expected);
    assert!((500..6500).contains(&expected.len()), "{}", expected.len());
}

#[test]
fn long_fingerprint_twins_may_differ_in_their_triples_and_lengths() {
    let round = [0, 2, 4, 5, 7];
    let melodies = [round.repeat(100), [round.repeat(4000), vec![11]].concat(), round.repeat(300), round.repeat(2)];
    let twins = check(&melodies.map(|tune| chant(&tune)), &mut Random::seed_from_u64(4));
    assert_eq!(twins, [(0, 1), (0, 2), (1, 2)].map(|(a, b)| Twin { a, b, rule: Rule::Fingerprint }));
}

#[test]
fn only_pitches_count() {
    let plain = chant(&[2, 4, 5, 7]);
    let mut dressed = plain.clone();
    dressed.notes[1] = Note { length: 96, grace: Some(5), liquescent: true, ..Note::new(4, Boundary::Word) };
    let raga = Melody { tradition: Tradition::Raga, ..plain.clone() };
    assert_eq!(pairs(&[&plain, &raga, &dressed]), [Twin { a: 0, b: 2, rule: Rule::Hash }]);
    assert_eq!(pairs(&[]), []);
}

#[test]
fn a_twin_of_a_dropped_piece_stays() {
    let first: Vec<u8> = (0..20).collect();
    let (second, third) = ([&[30, 30], &first[2..]].concat(), [&[30, 30, 30, 30], &first[4..]].concat());
    let melodies = [&first, &second, &third, &third].map(|tune| chant(tune));
    let fates = thin(&refs(&melodies), &[1, 1, 1, 2]);
    let (dropped, conflict) =
        (Fate::Dropped { kept: 0, rule: Rule::Edit }, Fate::Conflict { with: 2, rule: Rule::Hash });
    assert_eq!(fates, [Fate::Kept, dropped, Fate::Kept, conflict]);
    assert_eq!(groups(&refs(&melodies)), [0; 4]);
}

#[test]
fn very_long_pieces_are_compared_exactly() {
    let mut random = Random::seed_from_u64(5);
    let first = tune(&mut random, 100_000, 12);
    let changed = |count| {
        let mut tune = first.clone();
        tune.iter_mut().step_by(9).take(count).for_each(|pitch| *pitch = 13);
        chant(&tune)
    };
    assert_eq!(pairs(&[&changed(0), &changed(10_000)]), [Twin { a: 0, b: 1, rule: Rule::Edit }]);
    assert_eq!(pairs(&[&changed(0), &changed(10_001)]), []);
}

#[test]
fn many_near_copies_make_one_group() {
    let mut random = Random::seed_from_u64(6);
    let model = tune(&mut random, 60, 8);
    // More than an entry's run can count.
    let melodies: Vec<_> = (0..100_000).map(|_| chant(&vary(&mut random, &model, 2, 40))).collect();
    let fates = thin(&refs(&melodies), &vec![0; melodies.len()]);
    assert!(fates[1..].iter().all(|fate| matches!(fate, Fate::Dropped { kept: 0, .. })));
    assert!(groups(&refs(&melodies)).iter().all(|&group| group == 0));
}

#[test]
fn crowds_on_the_edge_of_the_edit_rule_agree_with_comparing_all_with_all() {
    let mut random = Random::seed_from_u64(7);
    let model = tune(&mut random, 21, 8);
    // Enough to fill several rows of a rack.
    let melodies: Vec<_> = (0..1200).map(|at| chant(&vary(&mut random, &model, 1 + at % 3, 40))).collect();
    assert!(check(&melodies, &mut random).len() > 10_000);
}

#[test]
fn real_chants_agree_with_comparing_all_with_all() {
    let Some(data) = crate::test_data() else { return };
    for (file, count) in [("antiphons.csv", 800), ("responsories.csv", 300)] {
        let mut table = csv::Reader::from_path(data.join("chant/cantus").join(file)).unwrap();
        let rows = table.deserialize::<std::collections::BTreeMap<String, String>>().take(count);
        let read = |text: &str| crate::notation::read(text, &Default::default()).unwrap().melody;
        let melodies: Vec<_> = rows.map(|row| read(&row.unwrap()["volpiano"])).collect();
        assert!(check(&melodies, &mut Random::seed_from_u64(8)).len() > 50);
    }
}
