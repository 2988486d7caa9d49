//! Keeps a repertoire from judging the pieces that taught it. It holds none of them, only their marks.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::identify::FOLDS;
use crate::model::{Example, Recipe, mark};

/// A repertoire can be learned again if at least this share of what taught it is at hand.
const ENOUGH: f32 = 0.9;

#[derive(Default)]
pub(super) struct Taught {
    /// The pieces at hand that taught it, with their twin groups.
    examples: Vec<(Example, u32)>,
    groups: HashSet<u32>,
    can_relearn: bool,
    without_fold: [OnceLock<Recipe>; FOLDS as usize],
}

impl Taught {
    pub(super) fn among(pool: &[(Example, u32)], recipe: &Recipe) -> Self {
        let Some(repertoire) = &recipe.repertoire else { return Self::default() };
        let is_marked = |(example, _): &&(Example, u32)| repertoire.marks.binary_search(&mark(&example.notes)).is_ok();
        let mut examples: Vec<_> = pool.iter().filter(is_marked).cloned().collect();
        let groups = examples.iter().map(|&(_, group)| group).collect();
        // The builder dropped twins, and each piece that it kept left one mark.
        let mut found = HashSet::new();
        examples.retain(|(example, _)| found.insert(mark(&example.notes)));
        let can_relearn = found.len() as f32 >= ENOUGH * repertoire.marks.len() as f32;
        Self { examples, groups, can_relearn, ..Self::default() }
    }

    /// Whether a group taught the repertoire, which can be learned again without it.
    pub(super) fn can_leave_out(&self, group: u32) -> bool {
        self.can_relearn && self.groups.contains(&group)
    }

    /// Whether a group taught the repertoire, and so cannot be judged fairly.
    pub(super) fn spoils(&self, group: u32) -> bool {
        !self.can_relearn && self.groups.contains(&group)
    }

    /// The recipe as it would be without these groups, which share a fold, unless that is as it is.
    pub(super) fn without(&self, recipe: &Recipe, mut groups: impl Iterator<Item = u32>) -> Option<Recipe> {
        let fold = groups.find(|&group| self.can_leave_out(group))? % FOLDS;
        let Recipe { labels, repertoire, .. } = self.without_fold[fold as usize].get_or_init(|| {
            let others = self.examples.iter().filter(|(_, group)| group % FOLDS != fold);
            recipe.taught(others.map(|(example, _)| example.clone()).collect())
        });
        Some(Recipe { labels: labels.clone(), repertoire: repertoire.clone(), ..recipe.clone() })
    }
}
