//! The ways to take a chant: at which pitch it is written, whether it is whole, and whether it is chant at all.

use std::borrow::Cow;

use libm::{expf, logf};

use crate::melody::{Boundary, Note, Reading, Section, SectionKind};
use crate::model::formulas::{Likelihoods, Spelling};
use crate::model::profiles::{self, SHIFTS};
use crate::model::table::{add, softmax};
use crate::model::{Memo, Repertoire, Scorer, Signal};
use crate::tradition::{Hypothesis, Lack, lowered};

/// The chant before any verse, whose last note is the final.
pub(super) fn proper(reading: &Reading) -> &[Note] {
    let first = reading.sections.first().filter(|it| it.kind == SectionKind::Chant && !it.notes.is_empty());
    first.and_then(|section| reading.melody.notes.get(..section.notes.end)).unwrap_or(&reading.melody.notes)
}

/// The notes that are weighed: the chant, and its verses as far as they come back to its final. A psalm tone is left
/// out, since it ends off the final, and most books give only its ending or nothing.
pub(super) fn weighed(reading: &Reading) -> &[Note] {
    let (notes, chant) = (reading.melody.notes.as_slice(), proper(reading));
    let is_melody = |section: &&Section| matches!(section.kind, SectionKind::Chant | SectionKind::Verse);
    let fronts = reading.sections.iter().take_while(is_melody).filter_map(|it| notes.get(..it.notes.end));
    let last = |notes: &[Note]| notes.last().map(|note| note.pitch);
    fronts.filter(|front| last(front) == last(chant)).last().unwrap_or(chant)
}

pub(super) fn hypotheses<'a>(reading: &'a Reading, scorer: &Scorer) -> Vec<Hypothesis<'a>> {
    let written = Hypothesis::as_written(reading);
    let Some(repertoire) = &scorer.model.recipe.repertoire else {
        let with_prior = |(shift, share)| Hypothesis { log_prior: logf(share), ..moved_back(&written, shift) };
        return shifts(&written.notes, scorer, 0.01).into_iter().map(with_prior).collect();
    };
    let notes = weighed(reading);
    let is_cut = notes.len() < written.notes.len();
    let remark =
        is_cut.then(|| format!("only notes 1-{} are weighed, and not the verse or psalm tone after them", notes.len()));
    let goes_on = reading.sections.iter().skip(1).any(|section| !section.notes.is_empty());
    let written = Hypothesis { notes: Cow::Borrowed(notes), remark, ..written };
    let tries: Vec<(Hypothesis, Fit)> = shifts(notes, scorer, 0.003)
        .into_iter()
        .map(|(shift, _)| {
            let moved = moved_back(&written, shift);
            let memo = Memo::default();
            let fit = Fit::of(&moved.notes, &memo, shift, repertoire, scorer);
            (Hypothesis { memo: Some(memo.into()), ..moved }, fit)
        })
        .collect();

    // Each is a probability for every mode at every pitch.
    let shares = |of: fn(&Fit) -> &Vec<f32>| {
        let mut scores: Vec<f32> = tries.iter().flat_map(|(_, fit)| of(fit)).copied().collect();
        let total = softmax(&mut scores);
        (scores, total)
    };
    let ((whole, _), (opening, _)) = (shares(|fit| &fit.whole), shares(|fit| &fit.opening));
    let ends = tries.iter().flat_map(|(_, fit)| &fit.end);
    let would_end: f32 = opening.iter().zip(ends).map(|(share, &end)| share * expf(end)).sum();
    let tuning = scorer.tuning();
    let odds = logf(tuning.beginning)
        - tuning.beginning_length * logf(notes.len() as f32 / 20.0)
        - tuning.beginning_cadence * logf(would_end.max(1e-30) / 0.1);
    let is_beginning = if goes_on { 0.0 } else { 1.0 / (1.0 + expf(-odds)) };
    let none = none_of_these(&tries[0].0, shares(|fit| &fit.plain).1, scorer);

    let (labels, mut all) = (scorer.labels().len(), Vec::new());
    for (lack, prior, shares) in [(Lack::Nothing, 1.0 - is_beginning, &whole), (Lack::End, is_beginning, &opening)] {
        for ((moved, _), modes) in tries.iter().zip(shares.chunks(labels)) {
            let share: f32 = modes.iter().sum();
            // The first is always kept, as the published methods need a whole chant.
            if prior * share >= 0.001 || all.is_empty() {
                let known = modes.iter().map(|mode| logf(mode / share)).chain([none]).collect();
                let mut taken =
                    Hypothesis { lack, log_prior: logf((prior * share).max(1e-30)), known, ..moved.clone() };
                if lack == Lack::End {
                    taken.say("it is taken as only the beginning of a chant, so its last note need not be the final");
                }
                all.push(taken);
            }
        }
    }
    all
}

/// Where a repertoire weighed the hypotheses, their priors are settled, and the examples only choose among the modes.
pub(super) fn scores(scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32> {
    let memo = taken.memo();
    let Some((&none, theory)) = taken.known.split_last() else {
        return [scorer.blend(&taken.notes, &memo, weights, 1.0), vec![f32::NEG_INFINITY]].concat();
    };
    let mut weights = weights.to_vec();
    let trust = weights.extract_if(.., |(signal, _)| *signal == Signal::Theory).map(|(_, weight)| weight).sum();
    let is_whole = taken.lack == Lack::Nothing;
    // The other signals go by a whole chant's final and range.
    weights.retain(|(signal, _)| is_whole || *signal == Signal::Passages);
    let mut scores = scorer.blend(&taken.notes, &memo, &weights, 1.0);
    add(&mut scores, theory, if is_whole { trust } else { 1.0 });
    let total = softmax(&mut scores.clone());
    scores.into_iter().map(|score| score - total).chain([none]).collect()
}

/// Each pitch that the chant may have been transposed from, with its share by the profiles. The written pitch always
/// comes first, since examples may know it though the profiles do not.
fn shifts(notes: &[Note], scorer: &Scorer, worth_trying: f32) -> Vec<(i8, f32)> {
    let mut scores = scorer.profile_scores(notes, SHIFTS);
    let at_shift = |(shift, modes)| softmax(modes) + scorer.tuning().log_prior_of_shift(shift);
    let mut shares: Vec<f32> = SHIFTS.zip(scores.chunks_mut(scorer.labels().len())).map(at_shift).collect();
    softmax(&mut shares);
    let mut likely: Vec<_> = SHIFTS.zip(shares).filter(|&(shift, it)| shift == 0 || it >= worth_trying).collect();
    likely.sort_by_key(|&(shift, _)| shift != 0);
    likely
}

/// Each mode's scores for the notes at one pitch.
struct Fit {
    whole: Vec<f32>,
    opening: Vec<f32>,
    /// The log probability that a chant would end here.
    end: Vec<f32>,
    /// The log probability of the mode and the staff positions together.
    plain: Vec<f32>,
}

impl Fit {
    fn of(notes: &[Note], memo: &Memo, shift: i8, repertoire: &Repertoire, scorer: &Scorer) -> Self {
        let (tuning, profiles) = (scorer.tuning(), scorer.profiles().expect("a repertoire has them"));
        let plain = repertoire.formulas.likelihoods(Spelling::Plain, notes);
        // A melody that is typed with one separator throughout says nothing of its syllables.
        let syllables = notes.iter().filter(|note| note.boundary >= Boundary::Syllable).count();
        let has_text = syllables < notes.len() && syllables > 1 + notes.len() / 30;
        let sung = has_text.then(|| repertoire.formulas.likelihoods(Spelling::Sung, notes));
        let mixed = |part: fn(&Likelihoods) -> &Vec<f32>| -> Vec<f32> {
            let both = part(&plain).iter().zip(part(sung.as_ref().unwrap_or(&plain)));
            both.map(|(plain, sung)| plain + tuning.sung * (sung - plain)).collect()
        };
        let (formulas, end) = (mixed(|it| &it.notes), mixed(|it| &it.end));

        // Notes are far from independent, so their evidence grows with the root of their number.
        let each = (notes.len() as f32).sqrt().recip();
        let pitch = tuning.log_prior_of_shift(shift);
        let mut whole = vec![pitch; profiles.shares.len()];
        let mut opening: Vec<f32> = profiles.shares.iter().map(|share| pitch + share).collect();
        let plain = opening.iter().zip(&plain.notes).map(|(prior, notes)| prior + notes).collect();
        let fits = profiles.fits(notes, 0..=0);
        let by = |aspects: usize| tuning.weigh(&fits[..aspects]);
        let margins = repertoire.learned.margins(memo.terms(notes));
        add(&mut whole, &margins, tuning.whole_learned);
        add(&mut whole, &formulas, tuning.whole_formulas * each);
        add(&mut whole, &end, tuning.whole_formulas * each);
        add(&mut whole, &by(profiles::ASPECTS.len()), tuning.whole_profiles);
        add(&mut opening, &formulas, tuning.beginning_formulas * each);
        add(&mut opening, &by(profiles::OF_A_BEGINNING), tuning.beginning_profiles);
        Self { whole, opening, end, plain }
    }
}

/// The log odds that the notes are no chant, given their log probability as one. What is no chant is drawn at random:
/// either each note from a range, or each step up to some size.
fn none_of_these(written: &Hypothesis, as_chant: f32, scorer: &Scorer) -> f32 {
    /// About how many ranges there are to choose from, or first notes and sizes of step.
    const CHOICES: f32 = 50.0;
    /// A melody that shares this much with an example is a version of it, however unlike the repertoire.
    const VERSION: f32 = 0.5;
    let (notes, memo) = (&*written.notes, written.memo());
    let steps: Vec<i32> = notes.iter().map(staff_step).collect();
    let range = steps.iter().max().zip(steps.iter().min()).map_or(0, |(high, low)| high - low);
    let leap = steps.windows(2).map(|pair| (pair[0] - pair[1]).abs()).max().unwrap_or(0);
    let at_random = -logf(CHOICES) - notes.len() as f32 * logf((range.min(2 * leap) + 1).max(4) as f32);
    let (prior, evidence) = (logf(scorer.tuning().foreign_melody), at_random - as_chant);
    let is_version = || scorer.blend(notes, &memo, &[(Signal::Passages, 1.0)], 1.0).into_iter().any(|it| it >= VERSION);
    if evidence > 0.0 && !scorer.model.examples.is_empty() && is_version() {
        prior
    } else {
        (prior + evidence).min(30.0)
    }
}

/// A note's line or space, counted from middle C.
pub(super) fn staff_step(note: &Note) -> i32 {
    let natural = i32::from(note.pitch) - i32::from(note.accidental);
    7 * natural.div_euclid(12) + [0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6][natural.rem_euclid(12) as usize]
}

/// A note `shift` semitones lower, in the usual spelling of that pitch.
pub(super) fn lowered_note(note: Note, shift: i32) -> Note {
    const ACCIDENTALS: [i8; 12] = [0, 1, 0, -1, 0, 0, 1, 0, -1, 0, -1, 0];
    let note = Note { pitch: lowered(note.pitch, shift), ..note };
    Note { accidental: ACCIDENTALS[note.class()], ..note }
}

/// The chant as it would be if it is written `shift` semitones above its usual pitch.
fn moved_back<'a>(written: &Hypothesis<'a>, shift: i8) -> Hypothesis<'a> {
    let mut moved = written.clone();
    if shift != 0 {
        for note in moved.notes.to_mut() {
            *note = lowered_note(*note, shift.into());
        }
        let (semitones, way) = (shift.abs(), if shift > 0 { "above" } else { "below" });
        moved.say(&format!(
            "it is written {semitones} semitones {way} the usual pitch, and is described as if moved back"
        ));
    }
    moved
}

impl Hypothesis<'_> {
    fn say(&mut self, remark: &str) {
        self.remark = Some(self.remark.take().map_or_else(|| remark.to_owned(), |first| format!("{first}; {remark}")));
    }
}
