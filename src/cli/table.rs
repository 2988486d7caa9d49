//! CSV output, in which a source's other columns follow the command's own.

use std::io::{self, BufReader, BufWriter, Seek, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::api::Columns;
use crate::escape;

/// Rows wait until every file's columns are known: in memory up to so many bytes, and then on disk.
const HELD: usize = 4 << 20;

pub(super) struct Table {
    names: Vec<String>,
    /// How many of them are the command's own.
    own: usize,
    rows: csv::Writer<BufWriter<SpooledTempFile>>,
}

impl Table {
    pub(super) fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let rows = csv::WriterBuilder::new().flexible(true).from_writer(BufWriter::new(SpooledTempFile::new(HELD)));
        Self { own: names.len(), names, rows }
    }

    /// Adds a row whose cells are the reply's fields of the same names.
    pub(super) fn reply(&mut self, reply: &impl Serialize, columns: Columns) -> anyhow::Result<()> {
        // By way of text, which keeps an `f32` as short as `--json` has it.
        let fields: serde_json::Value = serde_json::from_slice(&serde_json::to_vec(reply)?)?;
        let cell = |name: &String| match &fields[name] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => escape::cell(text).into_owned(),
            number => number.to_string(),
        };
        let cells = self.names[..self.own].iter().map(cell).collect();
        self.add(cells, columns)
    }

    /// Adds a row of text.
    pub(super) fn row(&mut self, cells: impl Iterator<Item = String>, columns: Columns) -> anyhow::Result<()> {
        self.add(cells.map(|cell| escape::cell(&cell).into_owned()).collect(), columns)
    }

    fn add(&mut self, mut cells: Vec<String>, columns: Columns) -> anyhow::Result<()> {
        for (nth, (name, value)) in columns.0.iter().enumerate() {
            // Rows mostly have their columns in the same order.
            let others = &self.names[self.own..];
            let known = if others.get(nth) == Some(name) { Some(nth) } else { others.iter().position(|it| it == name) };
            let at = self.own + known.unwrap_or(others.len());
            self.names.extend(known.is_none().then(|| name.clone()));
            cells.resize(cells.len().max(at + 1), String::new());
            cells[at] = if value.parse::<f64>().is_ok() { value.clone() } else { escape::cell(value).into_owned() };
        }
        Ok(self.rows.write_record(cells)?)
    }

    pub(super) fn write(mut self, out: &mut dyn Write) -> anyhow::Result<()> {
        for at in self.own..self.names.len() {
            while self.names[..at].contains(&self.names[at]) {
                self.names[at].insert_str(0, "source_");
            }
        }
        let mut rows = self
            .rows
            .into_inner()
            .map_err(|error| error.into_error())?
            .into_inner()
            .map_err(|error| error.into_error())?;
        rows.rewind()?;
        let mut writer = csv::Writer::from_writer(out);
        // A closed pipe must still be known for one.
        let plain = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        writer.write_record(self.names.iter().map(|name| escape::cell(name).into_owned())).map_err(plain)?;
        let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(BufReader::new(rows));
        for row in reader.into_byte_records() {
            writer
                .write_record(row?.iter().chain(std::iter::repeat(&b""[..])).take(self.names.len()))
                .map_err(plain)?;
        }
        Ok(writer.flush()?)
    }
}
