//! Each label's way of moving, as probabilities. Theory is the prior and examples add to its counts, so one
//! example helps and a label with none loses nothing.

use std::sync::OnceLock;

use libm::logf;

use super::events::{Counts, MOVES, PITCHES, START, Tally, moves};
pub(crate) use super::events::{Events, Move, classes_of};
use super::table::{ScoreTable, add};
use super::{Change, Label, Model, Recipe, Swaras, Tuning};
use crate::melody::Note;

/// A note that defines a label is missed once about this many notes have gone by.
const PATIENCE: f32 = 12.0;

// Where each part starts in a label's column.
/// The log of each pitch class's share: of the notes, of those held, of those that end lines, and of the time.
const SHARES: usize = 0;
const HOLDS: usize = 12;
const CADENCES: usize = 24;
const TIME: usize = 36;
/// One for each of the label's defining notes.
const DEFINING: usize = 48;
/// The log of how much likelier a note is after the two before it than anywhere. Zero for a foreign note, which `USES` has paid for.
const LIFTS: usize = 60;
/// By pitch class and number of uses: its term of the Dirichlet-multinomial. The first use of a note counts most.
const USES: usize = LIFTS + MOVES;

fn count(model: &Model, label: usize) -> Counts {
    let mut counts = Counts::EMPTY;
    model.lines(label).for_each(|line| counts.add(line));
    counts
}

/// What theory says of a label's notes before any line is counted.
struct Scale {
    shares: [f32; 12],
    resting: [f32; 12],
}

impl Scale {
    fn of(label: &Label) -> Self {
        let is = |set: Swaras, class: usize| f32::from(set.has(class));
        let shares = match &label.profile {
            Some(profile) => profile.classes().map(|share| share + 0.01),
            None => by_class(|c| is(label.forbidden.others(), c) - 0.7 * is(label.weak, c)),
        };
        let resting = by_class(|c| 0.5 + is(label.resting, c) + is(label.vadi, c) + 0.5 * is(label.samvadi, c));
        Self { shares, resting }
    }
}

fn by_class(value: impl FnMut(usize) -> f32) -> [f32; 12] {
    std::array::from_fn(value)
}

/// Counts as shares, with `worth` more observations that follow `fallback`.
fn smooth(counts: &[f32], worth: f32, fallback: &[f32; 12]) -> [f32; 12] {
    let each = worth / fallback.iter().sum::<f32>();
    let total = counts.iter().sum::<f32>() + worth;
    by_class(|class| (counts[class] + each * fallback[class]) / total)
}

impl Tuning {
    /// The log of a share, allowing for events that follow no rule.
    fn log_freely(&self, share: f32) -> f32 {
        logf((1.0 - self.freedom) * share + self.freedom / 12.0)
    }
}

/// Where a melody goes from `from` if nothing else is known: to a near note of the scale, seldom past a strong one.
fn steps(from: usize, shares: &[f32; 12]) -> [f32; 12] {
    let mut steps = [0.0; 12];
    for (direction, reach) in [(1, 6), (11, 5)] {
        let mut ease = 1.0;
        for to in (1..=reach).map(|distance| (from + direction * distance) % 12) {
            steps[to] = ease * shares[to].sqrt();
            ease *= 1.0 - 0.65 * (10.0 * shares[to]).min(1.0);
        }
    }
    steps.map(|step| step + 1e-6)
}

/// Fills a label's column from its counts, and gives their tally.
fn learn(label: &Label, counts: &Counts, tuning: &Tuning, column: &mut Vec<f32>) -> Tally {
    let (scale, tally) = (Scale::of(label), counts.tally());
    let shares = smooth(&tally.reached, tuning.scale_worth, &scale.shares);
    let resting = by_class(|class| shares[class] * scale.resting[class]);
    let logs = |shares: [f32; 12]| shares.map(|share| tuning.log_freely(share));
    let (anywhere, defining) = (logs(shares), label.defining());
    column.clear();
    column.extend(anywhere);
    for (counts, worth) in [(tally.held, 1.0), (tally.closing, 2.0), (tally.beats, 1.0)] {
        column.extend(logs(smooth(&counts, worth * tuning.resting_worth, &resting)));
    }
    column.extend(by_class(|class| f32::from(defining.has(class))));

    column.resize(USES, 0.0);
    let is_foreign = |class: usize| label.forbidden.has(class);
    let lift =
        |next: [f32; 12]| by_class(|c| if is_foreign(c) { 0.0 } else { tuning.log_freely(next[c]) - anywhere[c] });
    for b in 0..13 {
        let after = |a: usize| &counts.moves[(a * 13 + b) * 12..][..12];
        let fallback = if b == START { shares } else { steps(b, &shares) };
        let pair =
            smooth(&by_class(|c| (0..13).map(|a| after(a)[c]).sum::<u32>() as f32), tuning.backoff_worth, &fallback);
        let unseen = lift(pair);
        for a in 0..13 {
            let lifts = match after(a).iter().sum::<u32>() {
                0 => unseen,
                _ => lift(smooth(&by_class(|c| after(a)[c] as f32), tuning.backoff_worth, &pair)),
            };
            column[LIFTS + (a * 13 + b) * 12..][..12].copy_from_slice(&lifts);
        }
    }

    let most_uses = tuning.most_uses as usize;
    for (class, share) in shares.into_iter().enumerate() {
        // The foreign notes all have one share, and these logs are much of the time before a first answer.
        if let Some(same) = shares[..class].iter().position(|&other| other == share) {
            column.extend_from_within(USES + same * most_uses..USES + (same + 1) * most_uses);
            continue;
        }
        let mut sum = 0.0;
        column.extend((0..most_uses).map(|before| {
            sum += logf(tuning.constancy * (share + tuning.slip) + before as f32);
            sum
        }));
    }
    tally
}

pub(crate) struct Grammar {
    recipe: Recipe,
    table: ScoreTable,
    tallies: Vec<Tally>,
    /// By pitch: each label's log share of that octave, given the pitch class. It leans on all labels, so it is kept apart.
    register: [OnceLock<Vec<f32>>; PITCHES],
    /// By pitch: how often all labels together reach it.
    usual: OnceLock<[f32; PITCHES]>,
    /// Each label's counts, once a change has needed them.
    counts: Vec<OnceLock<Box<Counts>>>,
}

impl Grammar {
    pub(super) fn new(model: &Model) -> Self {
        let (Recipe { labels, tuning, .. }, mut tallies) = (&model.recipe, Vec::new());
        let table = ScoreTable::by_columns(USES + 12 * tuning.most_uses as usize, labels.len(), |label, column| {
            tallies.push(learn(&labels[label], &count(model, label), tuning, column));
        });
        let (register, counts) =
            ([const { OnceLock::new() }; PITCHES], labels.iter().map(|_| OnceLock::new()).collect());
        Self { recipe: model.recipe.clone(), table, tallies, register, usual: OnceLock::new(), counts }
    }

    /// The grammar after a few changes to the examples of `model`, which is this one's.
    pub(super) fn after(&self, model: &Model, changes: &[Change]) -> Self {
        let (mut table, mut tallies) = (self.table.clone(), self.tallies.clone());
        for change @ &Change { label, .. } in changes {
            let mut counts = Counts::clone(self.counts[label].get_or_init(|| count(model, label).into()));
            change.lines().for_each(|(line, times)| counts.change(line, times));
            tallies[label] = learn(&self.recipe.labels[label], &counts, &self.recipe.tuning, table.replace(label));
        }
        Self {
            recipe: self.recipe.clone(),
            table,
            tallies,
            register: [const { OnceLock::new() }; PITCHES],
            usual: OnceLock::new(),
            counts: Vec::new(),
        }
    }

    fn octave_shares(&self, pitch: usize) -> &[f32] {
        self.register[pitch].get_or_init(|| {
            let (class, worth) = (pitch % 12, self.recipe.tuning.octave_worth);
            let more = |sums: [f32; PITCHES], tally: &Tally| std::array::from_fn(|at| sums[at] + tally.pitches[at]);
            let usual = self.usual.get_or_init(|| self.tallies.iter().fold([0.0; _], more));
            let usual = |pitch: usize| 5.0 + usual[pitch];
            let more = worth * usual(pitch) / [class, class + 12, class + 24].map(usual).iter().sum::<f32>();
            self.tallies
                .iter()
                .map(|tally| logf((tally.pitches[pitch] + more) / (tally.reached[class] + worth)))
                .collect()
        })
    }

    fn sum(&self, part: usize, events: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        self.table.sum(events.map(|(row, weight)| (part + row, weight)))
    }

    /// How often each note is used, scaled down so that none is past the most that counts.
    fn uses(&self, events: &Events) -> [usize; 12] {
        let most_uses = self.recipe.tuning.most_uses as usize;
        let most = events.tally.reached.iter().copied().fold(most_uses as f32, f32::max);
        events.tally.reached.map(|count| ((count * most_uses as f32 / most).ceil() as usize).min(most_uses))
    }

    pub(crate) fn notes(&self, events: &Events) -> Vec<f32> {
        let (uses, most_uses) = (self.uses(events), self.recipe.tuning.most_uses as usize);
        self.sum(USES, (0..12).filter(|&class| uses[class] > 0).map(|class| (class * most_uses + uses[class] - 1, 1.0)))
    }

    /// How far each label's `notes` falls short of what a label with the melody's own shares would get, in nats.
    pub(crate) fn misfits(&self, events: &Events) -> Vec<f32> {
        let (uses, Tuning { constancy, slip, .. }) = (self.uses(events), &self.recipe.tuning);
        let all: usize = uses.iter().sum();
        let term = |&uses: &usize| {
            let start = constancy * (uses as f32 / all as f32 + slip);
            libm::lgammaf(start + uses as f32) - libm::lgammaf(start)
        };
        let own: f32 = uses.iter().filter(|&&uses| uses > 0).map(term).sum();
        self.notes(events).into_iter().map(|score| own - score).collect()
    }

    /// How much worse a label foresees a melody's moves than its bare shares do, in nats. Its own pieces are well below zero.
    pub(crate) fn aimlessness(&self, label: usize, events: &Events) -> f32 {
        -events.moves.iter().map(|it| self.table.get(LIFTS + it.code, label) * it.weight).sum::<f32>() / events.worth
    }

    pub(super) fn time(&self, events: &Events) -> Vec<f32> {
        self.sum(TIME, events.mean(&events.tally.beats))
    }

    pub(super) fn absences(&self, events: &Events) -> Vec<f32> {
        let missed = libm::expm1f(-events.tally.reached.iter().sum::<f32>() / PATIENCE);
        self.sum(DEFINING, (0..12).filter(|&class| events.tally.reached[class] == 0.0).map(|class| (class, missed)))
    }

    pub(super) fn moves(&self, events: &Events) -> Vec<f32> {
        self.sum(LIFTS, events.moves.iter().map(|it| (it.code, it.weight / events.worth)))
    }

    pub(super) fn holds(&self, events: &Events) -> Vec<f32> {
        self.sum(HOLDS, events.mean(&events.tally.held))
    }

    pub(super) fn cadences(&self, events: &Events) -> Vec<f32> {
        self.sum(CADENCES, events.mean(&events.tally.closing))
    }

    pub(super) fn register(&self, events: &Events) -> Vec<f32> {
        let mut sums = vec![0.0; self.tallies.len()];
        events
            .mean(&events.tally.pitches)
            .for_each(|(pitch, weight)| add(&mut sums, self.octave_shares(pitch), weight));
        sums
    }

    /// The notes that a label does not have.
    pub(crate) fn foreign(&self, label: usize) -> Swaras {
        self.recipe.labels[label].forbidden
    }

    /// The log share of a pitch class in a label.
    pub(crate) fn log_share(&self, label: usize, class: usize) -> f32 {
        self.table.get(SHARES + class, label)
    }

    /// The log probability of a move's last note, given the two before it.
    pub(crate) fn log_chance(&self, label: usize, a_move: usize) -> f32 {
        self.table.get(LIFTS + a_move, label) + self.log_share(label, a_move % 12)
    }

    /// The mean cost of a melody's moves under a label, in nats.
    pub(crate) fn surprise(&self, label: usize, notes: &[Note]) -> f32 {
        let (sum, count) = moves(notes).fold((0.0, 0), |(sum, count), m| (sum - self.log_chance(label, m), count + 1));
        sum / count.max(1) as f32
    }
}
