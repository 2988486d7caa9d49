//! A sparse matrix, stored row by row.

/// A column, and the value in it.
pub(crate) type Entry = (u32, f32);

/// Compressed sparse rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rows {
    width: usize,
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl Rows {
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

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn row(&self, index: usize) -> &[Entry] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Entry]> {
        (0..self.len()).map(|index| self.row(index))
    }
}
