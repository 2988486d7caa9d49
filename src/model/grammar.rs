//! Each label's way of moving, as probabilities. Theory is the prior and examples add to its counts, so one
//! example helps and a label with none loses nothing.

use libm::logf;

use super::table::ScoreTable;
use super::{Label, Model, Swaras, Tuning};
use crate::melody::{Boundary, Note};

/// Stands for the missing notes before the first of a line.
const START: usize = 12;
const MOVES: usize = 13 * 13 * 12;
/// Mandra, madhya and taar.
const PITCHES: usize = 36;
/// A note that is held for more beats than this says no more by it.
const LONGEST: f32 = 4.0;
/// A note that defines a label is missed once about this many notes have gone by.
const PATIENCE: f32 = 12.0;

/// The moves of a melody: the two pitch classes before each note and its own, as one number. Repeats are skipped.
fn moves(notes: &[Note]) -> impl Iterator<Item = usize> {
    let mut before = (START, START);
    notes.iter().filter_map(move |note| {
        if note.boundary >= Boundary::Phrase {
            before = (START, START);
        }
        let (a, b) = before;
        (note.class() != b).then(|| {
            before = (b, note.class());
            (a * 13 + b) * 12 + note.class()
        })
    })
}

/// The pitch classes of a move.
pub(crate) fn classes_of(a_move: usize) -> impl Iterator<Item = usize> {
    [a_move / 156, a_move / 12 % 13, a_move % 12].into_iter().filter(|&class| class != START)
}

/// How often each note is reached, held, used to end a line and reached in each octave, and for how many beats it sounds.
#[derive(Clone)]
struct Tally {
    reached: [f32; 12],
    held: [f32; 12],
    closing: [f32; 12],
    beats: [f32; 12],
    pitches: [f32; PITCHES],
}

impl Tally {
    const EMPTY: Self =
        Self { reached: [0.0; 12], held: [0.0; 12], closing: [0.0; 12], beats: [0.0; 12], pitches: [0.0; PITCHES] };

    fn add(&mut self, notes: &[Note]) {
        for line in notes.chunk_by(|_, next| next.boundary < Boundary::Phrase) {
            for same in line.chunk_by(|a, b| a.pitch == b.pitch) {
                let length: usize = same.iter().map(|note| usize::from(note.length)).sum();
                self.reached[same[0].class()] += 1.0;
                self.held[same[0].class()] += f32::from(length >= 2 * usize::from(Note::BEAT));
                self.beats[same[0].class()] += (length as f32 / f32::from(Note::BEAT)).min(LONGEST);
                let octave = same[0].pitch.div_euclid(12).clamp(-1, 1) + 1;
                self.pitches[octave as usize * 12 + same[0].class()] += 1.0;
            }
            self.closing[line[line.len() - 1].class()] += 1.0;
        }
    }
}

/// What the grammar counts in a melody.
pub(crate) struct Events {
    tally: Tally,
    /// Each different move, with how often it occurs.
    pub(crate) moves: Vec<(usize, usize)>,
    /// How many independent observations the melody is worth: notes are far from independent, so it grows slowly.
    worth: f32,
}

/// A refrain sung four times is not four times the evidence.
pub(crate) fn damp(count: usize) -> f32 {
    (count as f32 * (count as f32).sqrt()).sqrt()
}

impl Events {
    pub(crate) fn new(notes: &[Note]) -> Self {
        let mut tally = Tally::EMPTY;
        tally.add(notes);
        let mut all: Vec<u16> = moves(notes).map(|a_move| a_move as u16).collect();
        all.sort_unstable();
        let moves: Vec<_> = all.chunk_by(|a, b| a == b).map(|run| (usize::from(run[0]), run.len())).collect();
        let worth = moves.iter().map(|&(_, count)| damp(count)).sum::<f32>().sqrt().max(1.0);
        Self { tally, moves, worth }
    }

    /// Events weighted to give their mean times the melody's worth. A few events count for less than many.
    fn mean<'a>(&self, counts: &'a [f32]) -> impl Iterator<Item = (usize, f32)> + 'a {
        let each = self.worth / (counts.iter().sum::<f32>() + 5.0);
        counts.iter().enumerate().filter(|(_, count)| **count > 0.0).map(move |(row, count)| (row, count * each))
    }
}

/// What theory says of a label's notes before any line is counted.
struct Scale {
    shares: [f32; 12],
    resting: [f32; 12],
    foreign: Swaras,
}

impl Scale {
    fn of(label: &Label) -> Self {
        let is = |set: Swaras, class: usize| f32::from(set.has(class));
        let shares = match &label.profile {
            Some(profile) => profile.classes().map(|share| share + 0.01),
            None => by_class(|c| is(label.forbidden.others(), c) - 0.7 * is(label.weak, c)),
        };
        let resting = by_class(|c| 0.5 + is(label.resting, c) + is(label.vadi, c) + 0.5 * is(label.samvadi, c));
        Self { shares, resting, foreign: label.forbidden }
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

pub(crate) struct Grammar {
    tuning: Tuning,
    foreign: Vec<Swaras>,
    /// The log of each pitch class's share.
    shares: ScoreTable,
    /// By pitch class and number of uses: its term of the Dirichlet-multinomial. The first use of a note counts most.
    uses: ScoreTable,
    /// The log of how much likelier a note is after the two before it than anywhere. Zero for a foreign note, which `uses` has paid for.
    moves: ScoreTable,
    holds: ScoreTable,
    cadences: ScoreTable,
    time: ScoreTable,
    /// One for each of a label's defining notes.
    defining: ScoreTable,
    /// The log share of each octave, given the pitch class.
    register: ScoreTable,
}

impl Grammar {
    pub(super) fn new(model: &Model) -> Self {
        let (labels, tuning) = (model.recipe.labels.len(), &model.recipe.tuning);
        let rows = |rows| ScoreTable::zeros(rows, labels);
        let mut grammar = Self {
            tuning: tuning.clone(),
            foreign: Vec::new(),
            shares: rows(12),
            uses: rows(12 * tuning.most_uses as usize),
            moves: rows(MOVES),
            holds: rows(12),
            cadences: rows(12),
            time: rows(12),
            defining: rows(12),
            register: rows(PITCHES),
        };
        let mut tallies = vec![Tally::EMPTY; labels];
        for (label, theory) in model.recipe.labels.iter().enumerate() {
            let scale = &Scale::of(theory);
            theory.defining().iter().for_each(|class| grammar.defining.row_mut(class)[label] = 1.0);
            let mut counts = [0.0; MOVES];
            for line in model.lines(label) {
                tallies[label].add(line);
                moves(line).for_each(|a_move| counts[a_move] += 1.0);
            }
            let shares = smooth(&tallies[label].reached, tuning.scale_worth, &scale.shares);
            grammar.learn_notes(label, scale, &shares, &tallies[label]);
            grammar.learn_moves(label, scale.foreign, &shares, &counts);
        }
        grammar.learn_register(&tallies);
        grammar
    }

    fn learn_notes(&mut self, label: usize, scale: &Scale, shares: &[f32; 12], tally: &Tally) {
        let (tuning, most_uses) = (&self.tuning, self.tuning.most_uses as usize);
        self.foreign.push(scale.foreign);
        let resting = by_class(|class| shares[class] * scale.resting[class]);
        let held = smooth(&tally.held, tuning.resting_worth, &resting);
        let closing = smooth(&tally.closing, 2.0 * tuning.resting_worth, &resting);
        let beats = smooth(&tally.beats, tuning.resting_worth, &resting);
        for class in 0..12 {
            self.time.row_mut(class)[label] = tuning.log_freely(beats[class]);
            self.shares.row_mut(class)[label] = tuning.log_freely(shares[class]);
            self.holds.row_mut(class)[label] = tuning.log_freely(held[class]);
            self.cadences.row_mut(class)[label] = tuning.log_freely(closing[class]);
            let mut sum = 0.0;
            for before in 0..most_uses {
                sum += logf(tuning.constancy * (shares[class] + tuning.slip) + before as f32);
                self.uses.row_mut(class * most_uses + before)[label] = sum;
            }
        }
    }

    fn learn_moves(&mut self, label: usize, foreign: Swaras, shares: &[f32; 12], counts: &[f32; MOVES]) {
        let tuning = &self.tuning;
        let anywhere = shares.map(|share| tuning.log_freely(share));
        let lift =
            |next: [f32; 12]| by_class(|c| if foreign.has(c) { 0.0 } else { tuning.log_freely(next[c]) - anywhere[c] });
        for b in 0..13 {
            let after = |a: usize| &counts[(a * 13 + b) * 12..][..12];
            let fallback = if b == START { *shares } else { steps(b, shares) };
            let pair = smooth(&by_class(|c| (0..13).map(|a| after(a)[c]).sum()), tuning.backoff_worth, &fallback);
            let unseen = lift(pair);
            for a in 0..13 {
                let seen = after(a).iter().any(|&count| count > 0.0);
                let lifts = if seen { lift(smooth(after(a), tuning.backoff_worth, &pair)) } else { unseen };
                (0..12).for_each(|c| self.moves.row_mut((a * 13 + b) * 12 + c)[label] = lifts[c]);
            }
        }
    }

    fn learn_register(&mut self, tallies: &[Tally]) {
        let worth = self.tuning.octave_worth;
        for class in 0..12 {
            let pitches = [class, class + 12, class + 24];
            let usual = pitches.map(|pitch| 5.0 + tallies.iter().map(|tally| tally.pitches[pitch]).sum::<f32>());
            for (label, tally) in tallies.iter().enumerate() {
                for (pitch, count) in pitches.into_iter().zip(usual) {
                    let count = tally.pitches[pitch] + worth * count / usual.iter().sum::<f32>();
                    self.register.row_mut(pitch)[label] = logf(count / (tally.reached[class] + worth));
                }
            }
        }
    }

    /// How often each note is used, scaled down so that none is past the most that counts.
    fn uses(&self, events: &Events) -> [usize; 12] {
        let most_uses = self.tuning.most_uses as usize;
        let most = events.tally.reached.iter().copied().fold(most_uses as f32, f32::max);
        events.tally.reached.map(|count| ((count * most_uses as f32 / most).ceil() as usize).min(most_uses))
    }

    pub(crate) fn notes(&self, events: &Events) -> Vec<f32> {
        let (uses, most_uses) = (self.uses(events), self.tuning.most_uses as usize);
        self.uses.sum((0..12).filter(|&class| uses[class] > 0).map(|class| (class * most_uses + uses[class] - 1, 1.0)))
    }

    /// How far each label's `notes` falls short of what a label with the melody's own shares would get, in nats.
    pub(crate) fn misfits(&self, events: &Events) -> Vec<f32> {
        let (uses, Tuning { constancy, slip, .. }) = (self.uses(events), &self.tuning);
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
        -events.moves.iter().map(|&(a_move, count)| self.moves.row(a_move)[label] * damp(count)).sum::<f32>()
            / events.worth
    }

    pub(super) fn time(&self, events: &Events) -> Vec<f32> {
        self.time.sum(events.mean(&events.tally.beats))
    }

    pub(super) fn absences(&self, events: &Events) -> Vec<f32> {
        let missed = libm::expm1f(-events.tally.reached.iter().sum::<f32>() / PATIENCE);
        self.defining.sum((0..12).filter(|&class| events.tally.reached[class] == 0.0).map(|class| (class, missed)))
    }

    pub(super) fn moves(&self, events: &Events) -> Vec<f32> {
        self.moves.sum(events.moves.iter().map(|&(a_move, count)| (a_move, damp(count) / events.worth)))
    }

    pub(super) fn holds(&self, events: &Events) -> Vec<f32> {
        self.holds.sum(events.mean(&events.tally.held))
    }

    pub(super) fn cadences(&self, events: &Events) -> Vec<f32> {
        self.cadences.sum(events.mean(&events.tally.closing))
    }

    pub(super) fn register(&self, events: &Events) -> Vec<f32> {
        self.register.sum(events.mean(&events.tally.pitches))
    }

    /// The notes that a label does not have.
    pub(crate) fn foreign(&self, label: usize) -> Swaras {
        self.foreign[label]
    }

    /// The log share of a pitch class in a label.
    pub(crate) fn log_share(&self, label: usize, class: usize) -> f32 {
        self.shares.row(class)[label]
    }

    /// The log probability of a move's last note, given the two before it.
    pub(crate) fn log_chance(&self, label: usize, a_move: usize) -> f32 {
        self.moves.row(a_move)[label] + self.log_share(label, a_move % 12)
    }

    /// The mean cost of a melody's moves under a label, in nats.
    pub(crate) fn surprise(&self, label: usize, notes: &[Note]) -> f32 {
        let (sum, count) = moves(notes).fold((0.0, 0), |(sum, count), m| (sum - self.log_chance(label, m), count + 1));
        sum / count.max(1) as f32
    }
}
