//! The ragas' scores under one hypothesis, and that of a raga that the table lacks.

use super::scale;
use crate::model::grammar::Events;
use crate::model::table::add;
use crate::model::{Memo, Scorer, Signal, Swaras};
use crate::tradition::{Hypothesis, Lack};

/// Few ragas have more notes than this, and they take their time to show them.
const USUAL_NOTES: usize = 8;

pub(super) fn of(scorer: &Scorer, taken: &Hypothesis, weights: &[(Signal, f32)]) -> Vec<f32> {
    let (view, tuning) = (taken.view(scorer), scorer.tuning());
    // Not the hypothesis's memo, which is of `scorer`: the view may be another.
    let (memo, trust) = (Memo::default(), taken.trust.of(tuning));
    let events = memo.events(&taken.notes);
    let mut scores =
        scale::scores(view, &taken.notes).unwrap_or_else(|| view.blend(&taken.notes, &memo, weights, trust));
    let mut misfits = view.grammar().misfits(events);
    if taken.lack == Lack::Variants && !taken.numbered.is_empty() {
        // The numbers that are given count by how likely they are, given their letters.
        let letters: Vec<_> = taken.numbered.iter().map(|note| note.natural()).collect();
        let mut given = scorer.grammar().notes(&Events::new(&taken.numbered));
        add(&mut given, &view.grammar().notes(&Events::new(&letters)), -1.0);
        add(&mut scores, &given, weights.iter().find(|(signal, _)| *signal == Signal::Notes).map_or(0.0, |it| it.1));
        add(&mut misfits, &given, -1.0);
    }
    // A raga that the table lacks would move much like its nearest one, and have the very notes of the piece.
    let best = crate::learn::highest(&scores);
    let crowd = Swaras::of(&*taken.notes).len().saturating_sub(USUAL_NOTES) as f32;
    let odds = tuning.none_misfit * misfits[best]
        + tuning.none_aimless * view.grammar().aimlessness(best, events)
        + tuning.none_crowded * crowd * crowd / (taken.notes.len() as f32).sqrt();
    scores.push(scores[best] - view.prior[best] + libm::logf(tuning.none_prior) + odds);
    scores
}
