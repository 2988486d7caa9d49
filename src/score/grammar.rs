//! Each label's way of moving, as probabilities. Theory is the prior and examples add to its counts, so one
//! example helps and a label with none loses nothing.

use libm::logf;

use super::rows::Rows;
use crate::corpus::Corpus;
use crate::theory::modes::Profiles;
use crate::theory::{Swaras, Theory};
use crate::{Boundary, Note};

/// Stands for the missing notes before the first of a line.
const START: usize = 12;
const MOVES: usize = 13 * 13 * 12;
/// Mandra, madhya and taar.
const PITCHES: usize = 36;

// How many observations each estimate's fallback is worth.
const SCALE_WORTH: f32 = 8.0;
const BACKOFF_WORTH: f32 = 6.0;
const RESTING_WORTH: f32 = 10.0;
const OCTAVE_WORTH: f32 = 15.0;
/// How closely one piece keeps to its label's note shares, as a Dirichlet concentration.
const CONSTANCY: f32 = 30.0;
/// The share of a foreign note, as from a slip of the pen.
const SLIP: f32 = 0.0005;
/// The share of moves, holds and cadences that follow no rule.
const FREEDOM: f32 = 0.05;
/// Past this many uses of one note, a longer piece says nothing new about its notes.
const MOST_USES: usize = 48;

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

/// How often each note is reached, held, used to end a line, and reached in each octave.
#[derive(Clone)]
struct Tally {
    reached: [f32; 12],
    held: [f32; 12],
    closing: [f32; 12],
    pitches: [f32; PITCHES],
}

impl Tally {
    const EMPTY: Self = Self { reached: [0.0; 12], held: [0.0; 12], closing: [0.0; 12], pitches: [0.0; PITCHES] };

    fn add(&mut self, notes: &[Note]) {
        for line in notes.chunk_by(|_, next| next.boundary < Boundary::Phrase) {
            for same in line.chunk_by(|a, b| a.pitch == b.pitch) {
                let length: usize = same.iter().map(|note| usize::from(note.length)).sum();
                self.reached[same[0].class()] += 1.0;
                self.held[same[0].class()] += f32::from(length >= 2 * usize::from(Note::BEAT));
                let octave = same[0].pitch.div_euclid(12).clamp(-1, 1) + 1;
                self.pitches[octave as usize * 12 + same[0].class()] += 1.0;
            }
            self.closing[line[line.len() - 1].class()] += 1.0;
        }
    }
}

/// A melody as the grammar hears it.
pub(crate) struct Heard {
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

impl Heard {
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

fn scales(theory: &Theory) -> Vec<Scale> {
    let is = |set: Swaras, class: usize| f32::from(set.has(class));
    match theory {
        Theory::Ragas(ragas) => Vec::from_iter(ragas.iter().map(|raga| Scale {
            shares: by_class(|c| is(raga.forbidden.others(), c) - 0.7 * is(raga.weak, c)),
            resting: by_class(|c| 0.5 + is(raga.resting, c) + is(raga.vadi, c) + 0.5 * is(raga.samvadi, c)),
            foreign: raga.forbidden,
        })),
        // The gamut is the white keys and B flat, at whatever pitch a mode is written.
        Theory::Modes => Vec::from_iter((0..theory.len()).map(|mode| Scale {
            shares: Profiles::built_in().classes(mode).map(|share| share + 0.01),
            resting: [1.0; 12],
            foreign: Swaras(0b0001_0100_1010),
        })),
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

fn log_freely(share: f32) -> f32 {
    logf((1.0 - FREEDOM) * share + FREEDOM / 12.0)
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
    foreign: Vec<Swaras>,
    /// The log of each pitch class's share.
    shares: Rows,
    /// By pitch class and number of uses: its term of the Dirichlet-multinomial. The first use of a note counts most.
    uses: Rows,
    /// The log of how much likelier a note is after the two before it than anywhere. Zero for a foreign note, which `uses` has paid for.
    moves: Rows,
    holds: Rows,
    cadences: Rows,
    /// The log share of each octave, given the pitch class.
    register: Rows,
}

impl Grammar {
    pub(crate) fn new(corpus: &Corpus) -> Self {
        let theory = &*corpus.base.theory;
        let labels = theory.len();
        let rows = |rows| Rows::zeros(rows, labels);
        let mut grammar = Self {
            foreign: Vec::new(),
            shares: rows(12),
            uses: rows(12 * MOST_USES),
            moves: rows(MOVES),
            holds: rows(12),
            cadences: rows(12),
            register: rows(PITCHES),
        };
        let mut tallies = vec![Tally::EMPTY; labels];
        for (label, scale) in scales(theory).iter().enumerate() {
            let table = theory.ragas().get(label).into_iter().flat_map(|raga| raga.lines()).map(Vec::as_slice);
            let mut counts = [0.0; MOVES];
            for line in table.chain(corpus.examples[corpus.range(label)].iter().map(|example| &*example.notes)) {
                tallies[label].add(line);
                moves(line).for_each(|a_move| counts[a_move] += 1.0);
            }
            let shares = smooth(&tallies[label].reached, SCALE_WORTH, &scale.shares);
            grammar.learn_notes(label, scale, &shares, &tallies[label]);
            grammar.learn_moves(label, scale.foreign, &shares, &counts);
        }
        grammar.learn_register(&tallies);
        grammar
    }

    fn learn_notes(&mut self, label: usize, scale: &Scale, shares: &[f32; 12], tally: &Tally) {
        self.foreign.push(scale.foreign);
        let resting = by_class(|class| shares[class] * scale.resting[class]);
        let held = smooth(&tally.held, RESTING_WORTH, &resting);
        let closing = smooth(&tally.closing, 2.0 * RESTING_WORTH, &resting);
        for class in 0..12 {
            self.shares.row_mut(class)[label] = log_freely(shares[class]);
            self.holds.row_mut(class)[label] = log_freely(held[class]);
            self.cadences.row_mut(class)[label] = log_freely(closing[class]);
            let mut sum = 0.0;
            for before in 0..MOST_USES {
                sum += logf(CONSTANCY * (shares[class] + SLIP) + before as f32);
                self.uses.row_mut(class * MOST_USES + before)[label] = sum;
            }
        }
    }

    fn learn_moves(&mut self, label: usize, foreign: Swaras, shares: &[f32; 12], counts: &[f32; MOVES]) {
        let anywhere = shares.map(log_freely);
        let lift = |next: [f32; 12]| by_class(|c| if foreign.has(c) { 0.0 } else { log_freely(next[c]) - anywhere[c] });
        for b in 0..13 {
            let after = |a: usize| &counts[(a * 13 + b) * 12..][..12];
            let fallback = if b == START { *shares } else { steps(b, shares) };
            let pair = smooth(&by_class(|c| (0..13).map(|a| after(a)[c]).sum()), BACKOFF_WORTH, &fallback);
            let unseen = lift(pair);
            for a in 0..13 {
                let seen = after(a).iter().any(|&count| count > 0.0);
                let lifts = if seen { lift(smooth(after(a), BACKOFF_WORTH, &pair)) } else { unseen };
                (0..12).for_each(|c| self.moves.row_mut((a * 13 + b) * 12 + c)[label] = lifts[c]);
            }
        }
    }

    fn learn_register(&mut self, tallies: &[Tally]) {
        for class in 0..12 {
            let pitches = [class, class + 12, class + 24];
            let usual = pitches.map(|pitch| 5.0 + tallies.iter().map(|tally| tally.pitches[pitch]).sum::<f32>());
            for (label, tally) in tallies.iter().enumerate() {
                for (pitch, count) in pitches.into_iter().zip(usual) {
                    let count = tally.pitches[pitch] + OCTAVE_WORTH * count / usual.iter().sum::<f32>();
                    self.register.row_mut(pitch)[label] = logf(count / (tally.reached[class] + OCTAVE_WORTH));
                }
            }
        }
    }

    pub(super) fn notes(&self, heard: &Heard) -> Vec<f32> {
        let most = heard.tally.reached.iter().copied().fold(MOST_USES as f32, f32::max);
        let uses = heard.tally.reached.map(|count| ((count * MOST_USES as f32 / most).ceil() as usize).min(MOST_USES));
        self.uses.sum((0..12).filter(|&class| uses[class] > 0).map(|class| (class * MOST_USES + uses[class] - 1, 1.0)))
    }

    pub(super) fn moves(&self, heard: &Heard) -> Vec<f32> {
        self.moves.sum(heard.moves.iter().map(|&(a_move, count)| (a_move, damp(count) / heard.worth)))
    }

    pub(super) fn holds(&self, heard: &Heard) -> Vec<f32> {
        self.holds.sum(heard.mean(&heard.tally.held))
    }

    pub(super) fn cadences(&self, heard: &Heard) -> Vec<f32> {
        self.cadences.sum(heard.mean(&heard.tally.closing))
    }

    pub(super) fn register(&self, heard: &Heard) -> Vec<f32> {
        self.register.sum(heard.mean(&heard.tally.pitches))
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
