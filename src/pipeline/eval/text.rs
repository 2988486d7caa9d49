//! A report as plain text.

use std::fmt::{self, Display, Formatter};

use super::Report;
use super::report::Condition;
use crate::escape;
use crate::pipeline::trial::Scored;

/// Writes rows as aligned columns, indented.
fn table(f: &mut Formatter<'_>, title: &str, rows: impl IntoIterator<Item = Vec<String>>) -> fmt::Result {
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    writeln!(f, "\n{}", escape::terminal(title))?;
    for row in &rows {
        let line: String = row.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column))).collect();
        writeln!(f, "{}", escape::terminal(line.trim_end()))?;
    }
    if rows.is_empty() { writeln!(f, "  none") } else { Ok(()) }
}

impl Condition {
    pub(super) fn cells(&self) -> Vec<String> {
        let [top1, top3] = [self.top1, self.top3].map(|share| share.map(|it| it.to_string()).unwrap_or_default());
        let error = self.calibration_error.map(|error| format!("{error:.3}")).unwrap_or_default();
        vec![self.name.clone(), top1, top3, error, self.answered.to_string()]
    }
}

impl Report {
    /// What was scored, in a sentence.
    pub(crate) fn what_was_scored(&self) -> String {
        let pieces = self.pieces;
        match self.scored {
            Scored::Private => format!("Scored {pieces} private pieces."),
            Scored::Public => format!("No labelled private data: scored {pieces} of the artifact's own examples."),
            Scored::ModelComposed => format!(
                "No real private data: scored {pieces} model-composed pieces. This checks the pipeline and is no measure of accuracy."
            ),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "Artifact {}: {}, {} labels, {} examples.", self.hash, self.tradition, self.labels, self.examples)?;
        writeln!(f, "{}", self.what_was_scored())?;
        writeln!(f, "{} are in the artifact or have a twin there, and were scored without it.", self.left_out)?;
        writeln!(f, "{} have a label that the table does not know, and count as misses.", self.unknown_labels)?;
        writeln!(f, "{}Each figure has its count and its 95% Wilson interval.", self.skipped)?;
        for slice in &self.slices {
            let head = ["configuration", "top-1", "top-3", "top-5", "coverage"].map(String::from).into();
            let rows = slice.rows.iter().map(|row| {
                let name = format!("{}{}", row.configuration, if row.shippable { "" } else { " (unshippable)" });
                let coverage = format!("{:.1}%", 100.0 * row.coverage.value());
                vec![name, row.top1.to_string(), row.top3.to_string(), row.top5.to_string(), coverage]
            });
            table(f, &slice.name, std::iter::once(head).chain(rows))?;
        }
        let comparisons = self.comparisons.iter().map(|c| {
            let p = if c.p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {:.3}", c.p) };
            vec![format!("{} -> {}", c.before, c.after), format!("fixed {}", c.fixed), format!("broke {}", c.broken), p]
        });
        table(f, "first candidates changed, with McNemar's exact test", comparisons)?;
        let wrong = self.confusions.iter().filter(|c| c.label != c.taken_for).take(10);
        table(
            f,
            "as shipped: commonest confusions",
            wrong.map(|c| vec![format!("{} taken for {}", c.label, c.taken_for), c.pieces.to_string()]),
        )?;
        let by_column = self.by_column.iter().map(|it| (it.column.as_str(), &it.groups));
        for (title, bands) in
            [("length", &self.by_length), ("share answered", &self.by_share_answered)].into_iter().chain(by_column)
        {
            table(
                f,
                &format!("as shipped: top-1 by {title}"),
                bands.iter().map(|band| vec![band.name.clone(), band.top1.to_string()]),
            )?;
        }
        let head = ["pieces", "top-1", "top-3", "calibration error", "answered"].map(String::from).into();
        table(
            f,
            "as shipped: whole and changed",
            std::iter::once(head).chain(self.conditions.iter().map(Condition::cells)),
        )?;
        let bins = self
            .calibration
            .iter()
            .map(|bin| vec![format!("said {:.1}%", 100.0 * bin.probability), format!("right {}", bin.top1)]);
        table(f, &format!("as shipped: calibration error {:.3}", self.calibration_error), bins)
    }
}
