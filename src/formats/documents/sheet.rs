//! A spreadsheet's cells, as a table of pieces or as a page.

use std::collections::BTreeMap;

use super::archive::MAX_UNPACKED;
use super::layout::{UNDERLINE, side_by_side};
use crate::formats::privacy::Privacy;
use crate::formats::stream;
use crate::notation::ReadError;

#[derive(Default)]
pub(super) struct Workbook {
    pub sheets: Vec<Sheet>,
    /// The bytes of the sheets' text, with what their cells cost.
    size: usize,
}

pub(super) struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// The cells that are not empty, by their row and column, counted from 1.
    rows: BTreeMap<usize, BTreeMap<usize, String>>,
    height: usize,
    width: usize,
}

impl Workbook {
    pub fn start_sheet(&mut self, name: &str, is_hidden: bool) {
        self.sheets.push(Sheet { name: name.to_owned(), is_hidden, rows: BTreeMap::new(), height: 0, width: 0 });
    }

    /// Fills a cell of the last sheet.
    pub fn set(&mut self, row: usize, column: usize, text: &str) -> Result<(), ReadError> {
        /// What a cell costs besides its text, so that a short one cannot be repeated without end; and an empty one.
        const CELL: usize = 32;
        const EMPTY: usize = 4;
        let Some(sheet) = self.sheets.last_mut().filter(|_| !text.trim().is_empty()) else { return Ok(()) };
        let (row, column, area) = (row.max(1), column.max(1), sheet.height * sheet.width);
        (sheet.height, sheet.width) = (sheet.height.max(row), sheet.width.max(column));
        let grown = sheet.height.saturating_mul(sheet.width) - area;
        self.size = grown.saturating_mul(EMPTY).saturating_add(self.size + text.len() + CELL);
        if self.size > MAX_UNPACKED {
            return Err(stream::too_large("spreadsheet's text", MAX_UNPACKED));
        }
        sheet.rows.entry(row).or_default().insert(column, text.to_owned());
        Ok(())
    }
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Every row as the spreadsheet shows it, empty ones too.
    fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        (1..=self.height).map(|row| {
            let mut cells = vec![""; self.width];
            self.rows.get(&row).into_iter().flatten().for_each(|(column, cell)| cells[column - 1] = cell);
            cells
        })
    }

    /// Whether it is a grid with a beat to a cell, even if a title or a row's name reads like a column of melodies.
    pub fn is_grid(&self) -> bool {
        let is_beat = |cell: &&String| cell.chars().filter(|&c| c != UNDERLINE).count() <= 4;
        let has_beats =
            |cells: &&BTreeMap<usize, String>| cells.len() >= 4 && cells.values().skip(1).all(|it| is_beat(&it));
        let is_long = |cells: &&BTreeMap<usize, String>| cells.len() > 1 || cells.values().any(|it| it.len() > 40);
        let first = self.rows.values().find(|cells| cells.len() > 1);
        first.is_some_and(|cells| has_beats(&cells))
            && 2 * self.rows.values().filter(has_beats).count() > self.rows.values().filter(is_long).count()
    }

    /// Shows the privacy rule each cell, and each as the value of the cell to its left and of its column's first.
    pub fn show(&self, privacy: &mut Privacy) {
        let top = self.rows.values().find(|cells| cells.len() > 1);
        for cells in self.rows.values() {
            let is_top = top.is_some_and(|top| std::ptr::eq(top, cells));
            let mut left = None;
            for (column, cell) in cells {
                privacy.text(cell);
                let above = top.filter(|_| !is_top).and_then(|top| top.get(column));
                // Which way the sheet runs is unknown.
                let keys = left.into_iter().chain(above).filter(|key| key.len() < 64);
                keys.for_each(|key| privacy.possible_field(key, cell));
                left = Some(cell);
            }
        }
    }

    /// Its lines, until they have more than so many bytes.
    pub fn page(&self, most: usize) -> String {
        let mut page = String::new();
        for row in self.rows() {
            let lines = side_by_side(&row.iter().map(|cell| cell.lines().collect()).collect::<Vec<_>>());
            lines.iter().for_each(|line| page.extend([line.trim_end(), "\n"]));
            if page.len() > most {
                break;
            }
        }
        page
    }

    pub fn csv(&self) -> String {
        let mut csv = csv::Writer::from_writer(Vec::new());
        // Writing to memory cannot fail, and every row has the same width.
        self.rows().for_each(|row| _ = csv.write_record(row));
        String::from_utf8(csv.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}
