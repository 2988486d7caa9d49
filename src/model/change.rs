//! What sets one model's examples apart from another's. Leaving a piece out then costs its own notes, not a whole build.

use std::sync::Arc;

use super::{Example, Model};
use crate::melody::Note;

/// How one label's examples differ.
pub(super) struct Change {
    pub(super) label: usize,
    /// Each melody, with 1 if it was added and -1 if it was taken away.
    melodies: Vec<(Arc<[Note]>, i32)>,
}

impl Change {
    /// Examples are the same if they share their notes' memory, as those taken from one pool do.
    pub(super) fn between(before: &Model, after: &Model) -> Vec<Self> {
        let (mut changes, mut added) = (Vec::<Self>::new(), after.examples.iter().peekable());
        let mut note = |example: &Example, times: i32| {
            if changes.last().is_none_or(|last| last.label != example.label) {
                changes.push(Self { label: example.label, melodies: Vec::new() });
            }
            changes.last_mut().expect("one was just added").melodies.push((example.notes.clone(), times));
        };
        for old in &before.examples {
            std::iter::from_fn(|| added.next_if(|new| new.label < old.label)).for_each(|new| note(new, 1));
            if added.next_if(|new| new.label == old.label && Arc::ptr_eq(&new.notes, &old.notes)).is_none() {
                note(old, -1);
            }
        }
        added.for_each(|new| note(new, 1));
        changes
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (&[Note], i32)> {
        self.melodies.iter().map(|(notes, times)| (&**notes, *times))
    }

    /// The same change to the examples' letters.
    pub(super) fn by_letters(&self) -> Self {
        let open = |(notes, times): (&[Note], i32)| (notes.iter().map(|note| note.natural()).collect(), times);
        Self { label: self.label, melodies: self.lines().map(open).collect() }
    }
}
