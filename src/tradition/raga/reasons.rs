//! What separates two ragas in a melody: the notes that it uses, lacks and dwells on.

use crate::melody::Note;
use crate::model::{Label, Scorer, Swaras};

pub(super) fn contrast(scorer: &Scorer, notes: &[Note], labels: [usize; 2], names: &[&str; 12]) -> Vec<String> {
    let [first, second] = labels.map(|label| &scorer.labels()[label]);
    let (a, b) = (&first.name, &second.name);
    let used = Swaras::of(notes);
    let needs = |raga: &Label| raga.scale().without(raga.weak);
    let mut sentences = Vec::new();
    let ours = used.without(first.forbidden).without(second.forbidden.others());
    if ours.len() > 0 {
        sentences.push(format!("it uses {}, which {a} has and {b} does not", ours.names(names)));
    }
    let missing = needs(second).without(needs(first)).without(used);
    if missing.len() > 0 {
        sentences.push(format!("it lacks {}, which {b} needs and {a} does not", missing.names(names)));
    }
    let mut shares = [0.0; 12];
    notes.iter().for_each(|note| shares[note.class()] += 1.0);
    let share = |class: usize| shares[class] / notes.len() as f32;
    let usual = |class: usize| labels.map(|label| libm::expf(scorer.grammar().log_share(label, class)));
    let lead = |class: usize| (share(class) - usual(class)[1]).abs() - (share(class) - usual(class)[0]).abs();
    let telling = used.without(ours).iter().max_by(|&x, &y| lead(x).total_cmp(&lead(y)));
    if let Some(class) = telling.filter(|&class| lead(class) > 0.03) {
        let [here, in_a, in_b] = [share(class), usual(class)[0], usual(class)[1]].map(|x| (100.0 * x + 0.5) as u32);
        sentences.push(format!("{} is {here}% of the notes; {a} has about {in_a}% and {b} {in_b}%", names[class]));
    }
    if scorer.prior[labels[0]] > scorer.prior[labels[1]] {
        sentences.push(format!("{a} is the commoner raga"));
    }
    sentences
}
