//! A user's own entries on top of the tables.

use std::sync::Arc;

use super::Identifier;
use crate::melody::Tradition;
use crate::model::{Example, Label, Model, Recipe, Scorer};

impl Identifier {
    /// This identifier with ragas, forms and aliases added. Each entry has the fields of the raga table, and comes with
    /// the place that its errors name. Add entries before [pieces](Self::with).
    ///
    /// # Errors
    /// Lists every way in which the entries contradict themselves or the tables.
    pub fn with_entries(&self, entries: Vec<(String, serde_json::Value)>) -> Result<Self, Vec<String>> {
        let tabled = || Tradition::ALL.into_iter().filter(|it| it.theory().facts().parent.is_some());
        let knows = |tradition, name: &str| self.of(tradition).is_ok_and(|it| it.names().resolve(name).is_some());
        let mut shares = Tradition::ALL.map(|_| Vec::new());
        for entry in entries {
            // An entry that no table claims goes to this one, which says what is wrong with it.
            let claimed: Vec<Tradition> = tabled().filter(|&it| it.claims(&entry, |name| knows(it, name))).collect();
            let takers = if claimed.is_empty() { vec![self.tradition()] } else { claimed };
            takers.into_iter().for_each(|tradition| shares[tradition as usize].push(entry.clone()));
        }
        self.each_changed(shares, |identifier, entries| {
            let Model { recipe, examples, .. } = &identifier.scorer.model;
            if identifier.own.is_some() {
                return Err(vec!["add a table's entries first, and your own pieces after them".into()]);
            }
            let labels = recipe.tradition.table(&recipe.labels, entries)?;
            let moved = |example: &Example| {
                let label = labels.binary_search_by_key(&recipe.labels[example.label].key(), Label::key);
                Example { label: label.expect("no entry is taken away"), ..example.clone() }
            };
            let examples = examples.iter().map(moved).collect();
            let model = Model::build(Recipe { labels: labels.into(), ..recipe.clone() }, examples);
            Ok(identifier.copy(Arc::new(Scorer::new(model)), None))
        })
    }

    /// A copy in which `change` has remade the identifier of each tradition that has a share.
    pub(super) fn each_changed<T>(
        &self,
        shares: [Vec<T>; Tradition::ALL.len()],
        change: impl Fn(&Self, Vec<T>) -> Result<Self, Vec<String>>,
    ) -> Result<Self, Vec<String>> {
        let same = |it: &Self| it.copy(it.scorer.clone(), it.own.clone());
        let mut all = Vec::new();
        for (tradition, share) in Tradition::ALL.into_iter().zip(shares) {
            if !share.is_empty() {
                all.push(change(self.of(tradition).map_err(|error| vec![error.to_string()])?, share)?);
            } else {
                all.extend(self.loaded(tradition).map(same));
            }
        }
        let own = all.iter().position(|it| it.tradition() == self.tradition()).expect("its own tradition is loaded");
        let mut changed = all.swap_remove(own);
        all.into_iter().for_each(|other| changed.adopt(other));
        Ok(changed)
    }
}
