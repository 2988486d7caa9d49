//! Quick upper bounds on a melody's likelihood under all models at once, from each one's [`Ceiling`].

use std::array::from_fn;

use multiversion::multiversion;

use super::WIDE;
use super::ceiling::{Ceiling, Start, Step};
use super::model::Model;

/// The models are taken in groups of this many, side by side.
const LANES: usize = 8;
type Lanes = [f32; LANES];

/// No factor or bound is less, so that nothing underflows.
const LEAST: f32 = 1e-15;

/// The factors of all models. Each table has rows, with a cell for each group.
#[derive(Clone, Debug)]
pub(super) struct Bounds {
    models: usize,
    tones: usize,
    /// The fields of each [`Step`], in order.
    steps: Vec<[Lanes; 6]>,
    /// The same for each [`Start`].
    starts: Vec<[Lanes; 3]>,
    /// One row, of [`Model::correction`].
    corrections: Vec<[Lanes; WIDE]>,
}

/// A group's bounds on the rest of a melody, by what the tone before it was.
#[derive(Clone, Copy)]
struct Rest<const W: usize> {
    /// The last of a segment.
    cut: Lanes,
    /// The first of a longer served segment, or a later tone of it.
    second: Lanes,
    later: Lanes,
    /// By its place from 1, a tone of a spelling that goes on.
    spelling: [Lanes; W],
    /// All these are to be multiplied by this power of two.
    exponents: [i32; LANES],
}

impl Bounds {
    pub fn of(models: &[Model]) -> Self {
        let (tones, groups) = (models[0].trie.tones, models.len().div_ceil(LANES));
        let mut steps = vec![[[1.0; LANES]; 6]; (tones + 1) * tones * groups];
        let mut starts = vec![[[1.0; LANES]; 3]; tones * groups];
        let mut corrections = vec![[[1.0; LANES]; WIDE]; groups];
        for (index, model) in models.iter().enumerate() {
            let (ceiling, group, lane) = (Ceiling::of(model), index / LANES, index % LANES);
            let put = |cell: &mut [Lanes], factors: &[f64]| {
                // The excess outweighs the rounding of the sums and products that a factor goes into.
                cell.iter_mut().zip(factors).for_each(|(lanes, &it)| lanes[lane] = LEAST.max(it as f32 * 1.000_001));
            };
            for (row, Step { served, second, later, last, spelled, ending }) in
                steps.chunks_mut(groups).zip(ceiling.steps)
            {
                put(&mut row[group], &[served, second, later, last, spelled, ending]);
            }
            for (row, Start { alone, spelled, ending }) in starts.chunks_mut(groups).zip(ceiling.starts) {
                put(&mut row[group], &[alone, spelled, ending]);
            }
            put(&mut corrections[group], &model.correction);
        }
        Self { models: models.len(), tones, steps, starts, corrections }
    }

    /// For each model, no less than what [`Lattice::fill`](super::lattice::Lattice::fill) gives.
    pub fn log_likelihoods<const W: usize>(&self, melody: &[u8]) -> Vec<f64> {
        let (groups, none) = (self.corrections.len(), [LEAST; LANES]);
        let end = Rest { cut: [1.0; LANES], second: none, later: none, spelling: [none; W], exponents: [0; LANES] };
        let mut rests = vec![end; groups];
        for (at, &tone) in melody.iter().enumerate().rev() {
            let (before, tone) = (at.checked_sub(1).map_or(self.tones, |at| melody[at].into()), usize::from(tone));
            let steps = &self.steps[(before * self.tones + tone) * groups..];
            step_back(&mut rests, steps, &self.starts[tone * groups..], &self.corrections);
        }
        let log = |(cut, exponent): (f32, i32)| libm::log(cut.into()) + f64::from(exponent) * std::f64::consts::LN_2;
        rests.iter().flat_map(|rest| rest.cut.into_iter().zip(rest.exponents)).take(self.models).map(log).collect()
    }
}

/// Puts one more tone in front of the rest. A bound that overflows stays infinite.
#[multiversion(targets("x86_64+avx2"))]
fn step_back<const W: usize>(
    rests: &mut [Rest<W>],
    steps: &[[Lanes; 6]],
    starts: &[[Lanes; 3]],
    corrections: &[[Lanes; WIDE]],
) {
    let max = |a: f32, b: f32| if a > b { a } else { b };
    for (((rest, step), start), correction) in rests.iter_mut().zip(steps).zip(starts).zip(corrections) {
        let ([served, second, later, last, spelled, ending], [alone, afresh, at_once]) = (step, start);
        let (mut ended, mut scaled) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let cut = rest.cut[lane];
            let next = served[lane] * max(rest.second[lane], alone[lane] * cut)
                + afresh[lane] * (rest.spelling[1][lane] + at_once[lane] * correction[1][lane] * cut);
            let exponent = ((next.to_bits() >> 23) as i32 - 127).min(126);
            let scale = f32::from_bits(((127 - exponent) as u32) << 23);
            let serving = max(rest.later[lane], last[lane] * cut) * scale;
            (rest.second[lane], rest.later[lane]) = (second[lane] * serving + LEAST, later[lane] * serving + LEAST);
            (rest.cut[lane], rest.exponents[lane]) = (next * scale, rest.exponents[lane] + exponent);
            (ended[lane], scaled[lane]) = (ending[lane] * cut, spelled[lane] * scale);
        }
        for length in 2..W {
            let going_on = |lane: usize| rest.spelling[length][lane] + correction[length][lane] * ended[lane];
            rest.spelling[length - 1] = from_fn(|lane| scaled[lane] * going_on(lane) + LEAST);
        }
    }
}
