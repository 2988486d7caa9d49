//! Lays a table's entries over the labels that there are already.

use serde_json::Value;

use crate::melody::Tradition;
use crate::model::names::Names;
use crate::model::{Label, MAX_LABELS};

/// An entry as it was written, and the place to name in its errors.
pub(crate) type Entry = (String, Value);

/// An entry that only gives a raga more names.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Aliases {
    name: String,
    aliases: Vec<String>,
}

/// What an added entry's form is called, if its name is taken and it does not say.
const OWN_FORM: &str = "own";

impl Tradition {
    /// Whether an entry is for this tradition's table, which knows these names.
    pub(crate) fn claims(self, (_, written): &Entry, knows: impl Fn(&str) -> bool) -> bool {
        let has_key = |tradition: Self| tradition.theory().facts().parent.is_some_and(|key| written.get(key).is_some());
        if Self::ALL.into_iter().any(has_key) {
            has_key(self)
        } else {
            knows(written["name"].as_str().unwrap_or_default())
        }
    }

    /// The labels with these entries added, or every contradiction.
    pub(crate) fn table(self, known: &[Label], entries: Vec<Entry>) -> Result<Vec<Label>, Vec<String>> {
        let (mut labels, mut aliases, mut problems, names) =
            (known.to_vec(), Vec::new(), Vec::new(), Names::new(known));
        for (place, written) in entries {
            let place = format!("{place}: {}", written["name"].as_str().unwrap_or("an entry"));
            if let Ok(more) = serde::Deserialize::deserialize(&written) {
                aliases.push((place, more));
                continue;
            }
            match self.theory().entry(written) {
                Err(fault) => problems.push(format!("{place}: {fault}")),
                Ok(mut label) => {
                    problems.extend(self.theory().faults(&label).iter().map(|fault| format!("{place}: {fault}")));
                    if let Some(first) = names.resolve(&label.name) {
                        label.name = known[first].name.clone();
                        label.facts.entry("form".into()).or_insert(OWN_FORM.into());
                    }
                    labels.push(label);
                }
            }
        }
        labels.sort_by(|a, b| a.key().cmp(&b.key()));
        let names = Names::new(&labels);
        for (place, Aliases { name, aliases }) in aliases {
            match names.resolve(&name) {
                Some(first) => labels[first].aliases.extend(aliases),
                None => problems.push(format!("{place}: it gives only aliases, but no raga has this name")),
            }
        }
        problems.extend(Names::clashes(&labels));
        if problems.is_empty() && !(1..=MAX_LABELS).contains(&labels.len()) {
            problems.push(format!("a table must have from 1 to {MAX_LABELS} ragas"));
        }
        if problems.is_empty() { Ok(labels) } else { Err(problems) }
    }
}
