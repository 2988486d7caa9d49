//! The length correction: the tone model's own distribution of lengths is divided out, and a Poisson put in.

use rand::RngExt;

use super::restaurant::Rng;
use super::tones::{ANCHORED, Descent, END, FLOATING, TONE, Tones};
use super::trie::{Node, ROOT, Trie};

/// The shape and rate of the Gamma prior on the Poisson's mean.
const PRIOR: (f64, f64) = (6.0, 1.0 / 1.2);
pub(super) const INITIAL_MEAN: f64 = PRIOR.0 / PRIOR.1;
pub(super) const MEANS: std::ops::RangeInclusive<f64> = 1e-3..=1e3;

/// λᵏ/k! for k from 1 to `max_length`: the Poisson, still to be normalised over those lengths.
pub(super) fn poisson(mean: f64, max_length: usize) -> impl Iterator<Item = f64> {
    (1..=max_length).scan(1.0, move |term, length| {
        *term *= mean / length as f64;
        Some(*term)
    })
}

/// Draws λ, given how many segments the base has spelled and their tones in all. The Gamma prior is not conjugate
/// to a Poisson that is cut off, so these are Metropolis steps on ln λ, of many sizes.
pub(super) fn resample_mean(mut mean: f64, max_length: usize, segments: f64, tones: f64, rng: &mut Rng) -> f64 {
    let log_posterior = |mean: f64| {
        (PRIOR.0 + tones) * libm::log(mean) - PRIOR.1 * mean - segments * libm::log(poisson(mean, max_length).sum())
    };
    let mut current = log_posterior(mean);
    for step in 0..32 {
        let proposal = mean * libm::exp((2.0 * rng.random::<f64>() - 1.0) / f64::from(1 << (step % 8)));
        let proposed = log_posterior(proposal);
        if MEANS.contains(&proposal) && libm::log(rng.random()) < proposed - current {
            (mean, current) = (proposal, proposed);
        }
    }
    mean
}

/// What flows through one string while the tone model spells one more tone.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// The probability of the unfinished spellings that end with this string.
    mass: f64,
    /// The part of `mass` that also ends with a longer string of the trie.
    longer: f64,
    /// The mass that draws from this string's restaurant, by role: having stopped there, or backed off to it.
    drawing: [f64; 2],
    /// The mass that is served this string's last tone at a table of its prefix, or of a longer context.
    served: f64,
}

/// The probability that the tone model spells a segment of each length from 0 to `max_length`.
///
/// This is exact, where the literature simulates. A spelling's future depends only on which strings of the trie it
/// ends with, so it is enough to follow the mass that ends with each. `nodes` come shortest first.
pub(super) fn spelled(tones: &Tones, trie: &Trie, nodes: &[Node], max_length: usize) -> Vec<f64> {
    let mut places = vec![0u32; trie.links.len()];
    // For each string: the places of its prefix and suffix, its weights, the chance of passing its shorter
    // suffixes, and the prediction of its last tone by the contexts shorter than its prefix.
    let mut strings = Vec::with_capacity(nodes.len());
    let mut descents: Vec<Descent> = Vec::with_capacity(nodes.len());
    let mut up_to = vec![0; max_length + 2];
    for (place, &node) in nodes.iter().enumerate() {
        places[node as usize] = place as u32;
        let (links, weights) = (trie.links[node as usize], &tones.weights[node as usize]);
        let (prefix, suffix) = (places[links.prefix as usize] as usize, places[links.suffix as usize] as usize);
        up_to[links.length.into()..].fill(place + 1);
        if node == ROOT {
            strings.push((0, 0, weights, 1.0, tones.descent()));
            descents.push(tones.descent());
        } else {
            let (_, _, shorter, reach, _) = strings[suffix];
            strings.push((prefix, suffix, weights, reach * (1.0 - shorter.stop), descents[suffix]));
            descents.push(descents[suffix].through(strings[prefix].2, weights.dishes[FLOATING][TONE]));
        }
    }

    let mut flows = vec![Flow::default(); nodes.len()];
    flows[0].mass = 1.0;
    let mut lengths = Vec::new();
    for length in 0..=max_length {
        let first_whole = if length == 0 { 0 } else { up_to[length - 1] };
        let mut ending = 0.0;
        for place in (0..up_to[length]).rev() {
            let (_, suffix, weights, reach, _) = strings[place];
            let flow = &mut flows[place];
            let passing = reach * (1.0 - weights.stop) * (flow.mass - flow.longer);
            // Past the trie's last context every restaurant is empty, and hands the mass straight back.
            let (anchored, back) =
                if place < first_whole { (0.0, 1.0) } else { (passing, weights.mixes[ANCHORED].backoff) };
            flow.drawing = [flow.drawing[FLOATING] + reach * weights.stop * flow.mass + passing * back, anchored];
            let Flow { mass, drawing, .. } = *flow;
            for role in [FLOATING, ANCHORED] {
                ending += drawing[role] * weights.mixes[role].share * weights.dishes[role][END];
            }
            let backing_off = drawing[FLOATING] * weights.mixes[FLOATING].backoff;
            if place == 0 {
                ending += backing_off * tones.descent().latest;
            } else {
                flows[suffix].longer += mass;
                flows[suffix].drawing[FLOATING] += backing_off;
            }
        }
        lengths.push(ending);
        if length == max_length {
            break;
        }
        // Longest first, so that a string reads its prefix's flow before that is replaced.
        for place in (1..up_to[length + 1]).rev() {
            let (prefix, suffix, weights, _, shorter) = strings[place];
            let (before, mixes) = (flows[prefix], &strings[prefix].2.mixes);
            let at_table = |role: usize| before.drawing[role] * mixes[role].share * weights.dishes[role][TONE];
            let served = flows[place].served + at_table(FLOATING) + at_table(ANCHORED);
            let backed_off = before.drawing[FLOATING] * mixes[FLOATING].backoff * shorter.latest;
            flows[suffix].served += served;
            flows[place] = Flow { mass: served + backed_off + before.mass * shorter.stopped, ..Flow::default() };
        }
        // A sum, since subtracting what has ended would lose the precision that rare lengths need.
        let known = &flows[1..up_to[1]];
        let each_other = flows[0].drawing[FLOATING] * strings[0].2.mixes[FLOATING].backoff * tones.descent().latest;
        let mass = known.iter().map(|flow| flow.mass).sum::<f64>() + (trie.tones - known.len()) as f64 * each_other;
        flows[0] = Flow { mass, ..Flow::default() };
    }
    lengths
}
