//! A count in a report, with a line for each of its first few.

use std::fmt;

use crate::escape;

#[derive(Debug, Default)]
pub(super) struct Listing<const MOST: usize = 100> {
    pub(super) count: usize,
    lines: Vec<String>,
}

impl<const MOST: usize> Listing<MOST> {
    pub(super) fn add(&mut self, line: impl FnOnce() -> String) {
        self.count += 1;
        self.lines.extend((self.lines.len() < MOST).then(line));
    }

    /// `unnamed` more were counted elsewhere. `advice` says where to find the rest.
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, unnamed: usize, advice: &str) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "  {}", escape::terminal(line)))?;
        match self.count + unnamed - self.lines.len() {
            0 => Ok(()),
            more => writeln!(f, "  {more} not listed here{advice}"),
        }
    }
}
