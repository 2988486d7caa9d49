//! A document's named styles, each of which may build on another.

use std::collections::HashMap;

use super::layout::Look;

/// The longest chain of styles that is followed. A damaged file may have a loop.
const MAX_PARENTS: usize = 16;

#[derive(Default)]
pub(super) struct Styles(HashMap<String, (Look, Option<String>)>);

impl Styles {
    pub fn add(&mut self, name: Option<&str>, look: Look, parent: Option<&str>) {
        self.0.extend(name.map(|name| (name.to_owned(), (look, parent.map(str::to_owned)))));
    }

    pub fn look(&self, name: Option<&str>) -> Look {
        let chain =
            std::iter::successors(name.and_then(|name| self.0.get(name)), |(_, parent)| self.0.get(parent.as_ref()?));
        chain.take(MAX_PARENTS).fold(Look::default(), |look, (parent, _)| look.within(*parent))
    }
}
