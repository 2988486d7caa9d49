//! What separates two ragas in a melody: the notes that it uses, lacks and dwells on.

use crate::melody::Note;
use crate::model::{Label, Scorer, Swaras};
use crate::tradition::{Hypothesis, Lack};

pub(super) fn contrast(scorer: &Scorer, taken: &Hypothesis, labels: [usize; 2]) -> Vec<String> {
    let settles = would_settle(scorer, taken, &labels);
    let (scorer, notes) = (taken.view(scorer), &*taken.notes);
    let name = |class: usize| taken.class_name(class, scorer.model.recipe.tradition);
    let names = |swaras: Swaras| swaras.iter().map(name).collect::<Vec<_>>().join(" ");
    let [first, second] = labels.map(|label| &scorer.labels()[label]);
    let (a, b) = (&first.name, &second.name);
    let used = Swaras::of(notes);
    let needs = |raga: &Label| raga.scale().without(raga.weak);
    let mut sentences = Vec::new();
    let ours = used.without(first.forbidden).without(second.forbidden.others());
    if ours.len() > 0 {
        sentences.push(format!("it uses {}, which {a} has and {b} does not", names(ours)));
    }
    let missing = needs(second).with(second.defining()).without(needs(first).with(first.defining())).without(used);
    if missing.len() > 0 {
        sentences.push(format!("it lacks {}, which {b} needs and {a} does not", names(missing)));
    }
    let mut shares = [0.0; 12];
    notes.iter().for_each(|note| shares[note.class()] += 1.0);
    let share = |class: usize| shares[class] / notes.len() as f32;
    let usual = |class: usize| labels.map(|label| libm::expf(scorer.grammar().log_share(label, class)));
    let lead = |class: usize| (share(class) - usual(class)[1]).abs() - (share(class) - usual(class)[0]).abs();
    let telling = used.without(ours).iter().max_by(|&x, &y| lead(x).total_cmp(&lead(y)));
    if let Some(class) = telling.filter(|&class| lead(class) > 0.03) {
        let [here, in_a, in_b] = [share(class), usual(class)[0], usual(class)[1]].map(|x| (100.0 * x + 0.5) as u32);
        sentences.push(format!("{} is {here}% of the notes; {a} has about {in_a}% and {b} {in_b}%", name(class)));
    }
    if scorer.prior[labels[0]] > scorer.prior[labels[1]] {
        sentences.push(format!("{a} is the commoner raga"));
    }
    sentences.extend(settles);
    sentences
}

/// Of the letters that the piece leaves open, the one whose variant parts these ragas into the most groups.
pub(super) fn would_settle(scorer: &Scorer, taken: &Hypothesis, labels: &[usize]) -> Option<String> {
    let has = |notes: &[Note], degree: usize| notes.iter().any(|note| note.degree() == degree);
    let is_open =
        |&degree: &usize| taken.lack == Lack::Variants && has(&taken.notes, degree) && !has(&taken.numbered, degree);
    let groups = |degree: usize| {
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for raga in labels.iter().map(|&label| &scorer.labels()[label]) {
            let mut own: Vec<Note> =
                raga.aroh.iter().chain(&raga.avroh).copied().filter(|note| note.degree() == degree).collect();
            own.sort_by_key(|note| note.class());
            own.dedup_by_key(|note| note.class());
            let name = |note: &Note| Note { pitch: note.class() as i8, ..*note }.name(scorer.model.recipe.tradition);
            let variant = own.iter().map(name).collect::<Vec<_>>().join(" with ");
            match groups.iter_mut().find(|(known, _)| *known == variant) {
                Some((_, ragas)) => ragas.push(&raga.name),
                None if variant.is_empty() => {}
                None => groups.push((variant, vec![&raga.name])),
            }
        }
        // It helps most if the first raga is alone with its variant.
        let is_alone = groups.first().is_some_and(|(_, ragas)| ragas.len() == 1);
        (groups.len(), is_alone, degree, groups)
    };
    let (count, _, degree, groups) = (0..7).filter(is_open).map(groups).max().filter(|best| best.0 > 1)?;
    let each: Vec<String> =
        groups.iter().map(|(variant, ragas)| format!("{variant} in {}", ragas.join(" and "))).collect();
    let does = if count == labels.len() { "settle it" } else { "narrow it most" };
    Some(format!("the variant of {} would {does}: {}", Note::LETTERS[degree], each.join(", ")))
}
