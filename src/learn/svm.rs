//! A one-vs-rest linear SVM with the squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).
//!
//! The problem is liblinear's: the intercept is the weight of a constant feature, and is penalised like the others.
//! Eight classes are solved side by side, so that one pass over a row serves them all. No sum crosses lanes, which
//! keeps the weights the same at every vector width.

use std::array::from_fn;
use std::ops::ControlFlow;

use multiversion::multiversion;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::cache::prefetch;
use super::sparse::{Entry, SparseMatrix};

const LANES: usize = 8;
/// liblinear's limit. Only a very large C comes near it.
const MOST_PASSES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options<'a> {
    /// The cost of an error against the size of the weights. Positive and finite.
    pub(crate) c: f32,
    /// What each row's cost is multiplied by, or nothing if all are alike. Positive and finite.
    pub(crate) factors: &'a [f32],
    /// Training ends when each class's projected gradients span no more than this.
    pub(crate) tolerance: f32,
    /// Whether other threads may take a share of the classes.
    pub(crate) is_parallel: bool,
}

impl Default for Options<'_> {
    /// liblinear's defaults.
    fn default() -> Self {
        Self { c: 1.0, factors: &[], tolerance: 0.1, is_parallel: true }
    }
}

/// A trained model.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Svm {
    /// Feature-major: `weights[column * classes + class]`.
    pub(crate) weights: Vec<f32>,
    /// One for each class.
    pub(crate) intercepts: Vec<f32>,
}

impl Svm {
    /// Learns from `(row, class)` pairs, so that folds can share one matrix. `on_pass` may break, which gives `None`.
    pub(crate) fn train(
        rows: &SparseMatrix,
        examples: &[(usize, usize)],
        classes: usize,
        options: Options,
        mut on_pass: impl FnMut() -> ControlFlow<()>,
    ) -> Option<Self> {
        let example = |&(row, class): &(usize, usize)| {
            let (ridge, row) = (0.5 / (options.c * options.factors.get(row).unwrap_or(&1.0)), rows.row(row));
            let curvature = row.iter().map(|(_, value)| value * value).sum::<f32>() + 1.0 + ridge;
            Example { row, class, ridge, curvature }
        };
        let examples = examples.iter().map(example).collect();
        let problem = Problem { examples, width: rows.width(), classes, tolerance: options.tolerance };
        let mut blocks: Vec<Block> = (0..classes).step_by(LANES).map(|first| Block::new(&problem, first)).collect();
        for _ in 0..MOST_PASSES {
            if blocks.iter().all(|block| block.solved) {
                break;
            }
            on_pass().continue_value()?;
            let shares = blocks.par_iter_mut().with_min_len(if options.is_parallel { 1 } else { usize::MAX });
            shares.filter(|block| !block.solved).for_each(|block| pass(block, &problem));
        }
        let mut weights = Vec::with_capacity(rows.width() * classes);
        for column in 0..rows.width() {
            weights.extend((0..classes).map(|class| blocks[class / LANES].weights[column].0[class % LANES]));
        }
        let intercepts = (0..classes).map(|class| blocks[class / LANES].intercepts[class % LANES]).collect();
        Some(Self { weights, intercepts })
    }

    /// Each class's decision value, which is positive on that class's side of its margin.
    pub(crate) fn decide(&self, row: &[Entry]) -> Vec<f32> {
        let mut values = self.intercepts.clone();
        for &(column, value) in row {
            let weights = &self.weights[column as usize * values.len()..];
            values.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * value);
        }
        values
    }
}

struct Problem<'a> {
    examples: Vec<Example<'a>>,
    width: usize,
    classes: usize,
    tolerance: f32,
}

#[derive(Clone, Copy)]
struct Example<'a> {
    row: &'a [Entry],
    class: usize,
    /// What the squared loss adds to the dual's diagonal, and the diagonal with it.
    ridge: f32,
    curvature: f32,
}

/// One column's weights, aligned so that they never straddle two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lanes([f32; LANES]);

/// The solver's state for eight classes.
struct Block {
    first_class: usize,
    weights: Vec<Lanes>,
    intercepts: [f32; LANES],
    duals: Vec<[f32; LANES]>,
    /// The examples that are still visited.
    active: Vec<usize>,
    /// An example that is this far outside the margin of every class is set aside.
    slack: [f32; LANES],
    random: Xoshiro256PlusPlus,
    solved: bool,
}

impl Block {
    fn new(problem: &Problem, first_class: usize) -> Self {
        Self {
            first_class,
            weights: vec![Lanes::default(); problem.width],
            intercepts: [0.0; LANES],
            duals: vec![[0.0; LANES]; problem.examples.len()],
            active: (0..problem.examples.len()).collect(),
            slack: [f32::INFINITY; LANES],
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            solved: false,
        }
    }
}

/// Visits each active example once, in random order.
#[multiversion(targets("x86_64+avx2"))]
fn pass(block: &mut Block, problem: &Problem) {
    let tolerance = problem.tolerance;
    let complete = block.active.len() == problem.examples.len();
    // A lane without a class has the sign 0, and so never a gradient.
    let rest: [f32; LANES] = from_fn(|lane| if block.first_class + lane < problem.classes { -1.0 } else { 0.0 });
    let (mut highest, mut lowest) = ([0.0f32; LANES], [0.0f32; LANES]);
    block.active.shuffle(&mut block.random);
    let (weights, mut kept) = (&mut block.weights[..], 0);
    for position in 0..block.active.len() {
        // The order is random, so the processor can't guess which rows come next.
        if let Some(&[next, later]) = block.active[position + 1..].first_chunk() {
            prefetch(&problem.examples[later]);
            prefetch(&block.duals[later]);
            problem.examples[next].row.iter().step_by(64 / size_of::<Entry>()).for_each(|entry| prefetch(entry));
        }
        let example = block.active[position];
        let Example { row, class, ridge, curvature } = problem.examples[example];
        let signs: [f32; LANES] = from_fn(|lane| if block.first_class + lane == class { 1.0 } else { rest[lane] });
        let values = dot(weights, row, block.intercepts);
        let duals = &mut block.duals[example];
        let gradients: [f32; LANES] = from_fn(|lane| signs[lane] * (values[lane] - signs[lane]) + ridge * duals[lane]);
        if (0..LANES).all(|lane| duals[lane] == 0.0 && gradients[lane] >= block.slack[lane]) {
            continue;
        }
        block.active[kept] = example;
        kept += 1;

        let projected: [f32; LANES] =
            from_fn(|lane| if duals[lane] == 0.0 { gradients[lane].min(0.0) } else { gradients[lane] });
        highest = from_fn(|lane| highest[lane].max(projected[lane]));
        lowest = from_fn(|lane| lowest[lane].min(projected[lane]));
        // A step this small is not worth a second trip through the row.
        if projected.iter().all(|gradient| gradient.abs() < 0.1 * tolerance) {
            continue;
        }
        let moved: [f32; LANES] = from_fn(|lane| (duals[lane] - gradients[lane] / curvature).max(0.0));
        let steps: [f32; LANES] = from_fn(|lane| signs[lane] * (moved[lane] - duals[lane]));
        *duals = moved;
        add(&mut block.intercepts, &steps, 1.0);
        for &(column, value) in row {
            add(&mut weights[column as usize].0, &steps, value);
        }
    }
    block.active.truncate(kept);
    block.slack = highest;
    if (0..LANES).all(|lane| highest[lane] - lowest[lane] <= tolerance) {
        // The examples that were set aside must be checked before the answer stands.
        block.solved = complete;
        block.active = (0..problem.examples.len()).collect();
    }
}

#[inline(always)]
fn add(sums: &mut [f32; LANES], lanes: &[f32; LANES], factor: f32) {
    *sums = from_fn(|lane| sums[lane] + lanes[lane] * factor);
}

#[inline(always)]
fn dot(weights: &[Lanes], row: &[Entry], mut total: [f32; LANES]) -> [f32; LANES] {
    // Four sums, so that an addition need not wait for the one before.
    let mut sums = [[0.0; LANES]; 4];
    let (fours, remainder) = row.as_chunks::<4>();
    for four in fours {
        for (sum, &(column, value)) in sums.iter_mut().zip(four) {
            add(sum, &weights[column as usize].0, value);
        }
    }
    for &(column, value) in remainder {
        add(&mut total, &weights[column as usize].0, value);
    }
    // Without the box, the compiler splits one of the sums over several registers.
    std::hint::black_box(sums).iter().for_each(|sum| add(&mut total, sum, 1.0));
    total
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn train(rows: &SparseMatrix, labels: &[usize], classes: usize, c: f32) -> Svm {
        let examples: Vec<_> = labels.iter().copied().enumerate().collect();
        Svm::train(rows, &examples, classes, Options { c, tolerance: 1e-4, ..Options::default() }, || {
            ControlFlow::Continue(())
        })
        .unwrap()
    }

    fn random_case(seed: u64) -> (SparseMatrix, Vec<usize>, usize) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let classes = random.random_range(2..20);
        let labels: Vec<usize> = (0..200).map(|_| random.random_range(0..classes)).collect();
        let mut rows = SparseMatrix::new(40);
        for &label in &labels {
            let entry = |column: u32| {
                let telling = column as usize % classes == label;
                random.random_bool(if telling { 0.9 } else { 0.15 }).then(|| (column, random.random()))
            };
            rows.push(&(0..40).filter_map(entry).collect::<Vec<_>>());
        }
        (rows, labels, classes)
    }

    /// The figures are those of scikit-learn's `LinearSVC(C=2, tol=1e-10)` on the same matrix.
    #[test]
    fn agrees_with_scikit_learn() {
        let labels: Vec<usize> = (0..30).map(|row| row % 3).collect();
        let mut rows = SparseMatrix::new(4);
        for row in 0..30u32 {
            let value = |column: u32| (row * row + 3 * row * column + column) % 7 + 4 * u32::from(row % 3 == column);
            let entries = (0..4).map(|column| (column, value(column) as f32 / 8.0));
            rows.push(&entries.filter(|entry| entry.1 != 0.0).collect::<Vec<_>>());
        }
        let svm = train(&rows, &labels, 3, 2.0);
        let weights =
            [2.7606, -1.9826, -0.8499, -1.2318, 1.7247, -0.8708, -1.2022, -1.9867, 2.8385, -1.0982, -0.0976, 0.6301];
        let intercepts = [0.2395, 0.0815, -1.022];
        for (ours, theirs) in svm.weights.iter().chain(&svm.intercepts).zip(weights.iter().chain(&intercepts)) {
            assert!((ours - theirs).abs() < 1e-3, "{svm:?}");
        }
    }

    #[test]
    fn the_primal_gradient_vanishes() {
        for seed in 0..12 {
            let (rows, labels, classes) = random_case(seed);
            let c = [0.1, 1.0, 5.0][seed as usize % 3];
            let svm = train(&rows, &labels, classes, c);
            let mut gradient = [svm.weights.clone(), svm.intercepts.clone()].concat();
            for (row, &label) in rows.iter().zip(&labels) {
                for (class, decision) in svm.decide(row).into_iter().enumerate() {
                    let sign = if class == label { 1.0 } else { -1.0 };
                    let pull = 2.0 * c * sign * (1.0 - sign * decision).max(0.0);
                    for &(column, value) in row.iter().chain(&[(40, 1.0)]) {
                        gradient[column as usize * classes + class] -= pull * value;
                    }
                }
            }
            assert!(gradient.iter().all(|slope| slope.abs() < 0.01 * c), "seed {seed}: {gradient:?}");
        }
    }

    #[test]
    fn the_thread_count_changes_nothing() {
        for seed in 0..4 {
            let (rows, labels, classes) = random_case(seed);
            let [one, three] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| train(&rows, &labels, classes, 1.0))
            });
            assert_eq!(one, three);
        }
    }
}
