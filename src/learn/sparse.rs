//! A sparse matrix, stored row by row.

/// A column, and the value in it.
pub(crate) type Entry = (u32, f32);

/// Compressed sparse rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SparseMatrix {
    width: usize,
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl SparseMatrix {
    /// No rows yet, and `width` columns.
    pub(crate) fn new(width: usize) -> Self {
        Self { width, starts: vec![0], entries: Vec::new() }
    }

    /// Adds a row. Its columns may come in any order, but each only once.
    pub(crate) fn push(&mut self, row: &[Entry]) {
        debug_assert!(row.iter().all(|&(column, _)| (column as usize) < self.width));
        self.entries.extend_from_slice(row);
        self.starts.push(self.entries.len());
    }

    /// Changes the columns in place. `change` rewrites a row's first entries, and says how many of them stay.
    pub(super) fn rewrite(&mut self, width: usize, mut change: impl FnMut(&mut [Entry]) -> usize) {
        let (mut start, mut filled) = (0, 0);
        for end in &mut self.starts[1..] {
            let kept = change(&mut self.entries[start..*end]);
            self.entries.copy_within(start..start + kept, filled);
            filled += kept;
            start = std::mem::replace(end, filled);
        }
        self.entries.truncate(filled);
        self.entries.shrink_to_fit();
        self.width = width;
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn row(&self, index: usize) -> &[Entry] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    #[cfg(test)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Entry]> {
        (0..self.len()).map(|index| self.row(index))
    }
}
