//! A report as one self-contained page.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use super::report::{Band, Confusion, Slice};
use super::{Report, SHIPPED, Share};
use crate::escape::markup;
use crate::pipeline::trial::Scored;

/// A confusion matrix of up to this many labels is drawn whole, with large cells.
const FEW_LABELS: usize = 12;
const COMMONEST_CONFUSIONS: usize = 10;

impl Report {
    /// The report as one HTML page, which runs no script and makes no request.
    pub fn html(&self) -> String {
        Page(self).to_string()
    }
}

struct Page<'a>(&'a Report);

impl Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Report { tradition, hash, .. } = self.0;
        writeln!(
            f,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Pakad eval: {tradition} artifact {hash:.8}</title>
<style>
{}</style>
<main>"#,
            include_str!("html.css")
        )?;
        self.summary(f)?;
        self.configurations(f)?;
        self.paired_tests(f)?;
        self.confusions(f)?;
        self.conditions(f)?;
        self.calibration(f)?;
        writeln!(f, "<div class=pair>")?;
        bands(f, "Accuracy by length", "Length", &self.0.by_length)?;
        bands(f, "Accuracy by share answered", "Answered", &self.0.by_share_answered)?;
        for by in &self.0.by_column {
            bands(f, &format!("Accuracy by {}", markup(&by.column)), &markup(&by.column), &by.groups)?;
        }
        writeln!(f, "</div>\n</main>\n</html>")
    }
}

impl Page<'_> {
    fn summary(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report @ Report { tradition, labels, examples, hash, .. } = self.0;
        let class = if report.scored == Scored::ModelComposed { " class=warning" } else { "" };
        writeln!(f, "<h1>Pakad eval</h1>\n<p{class}>{}</p>", report.what_was_scored())?;
        // Model-composed pieces never make a headline.
        let shipped = report.slices[0].rows.iter().find(|row| row.configuration == SHIPPED);
        if let Some(row) = shipped.filter(|_| report.scored != Scored::ModelComposed) {
            writeln!(f, "<dl class=headline>")?;
            for (name, share) in [("Top-1", row.top1), ("Top-3", row.top3), ("Top-5", row.top5)] {
                writeln!(f, "<div><dt>{name} as shipped<dd>{}</div>", figure(share))?;
            }
            writeln!(f, "</dl>")?;
        }
        writeln!(
            f,
            "<dl class=facts>
<dt>Artifact<dd>{tradition}, {labels} labels, {examples} examples
<dt>BLAKE3<dd><code>{hash}</code>
<dt>Left out<dd>{} in the artifact or with a twin there, scored without it
<dt>Unknown<dd>{} with a label that the table lacks, counted as misses",
            report.left_out, report.unknown_labels
        )?;
        for (reason, count) in &report.skipped.0 {
            writeln!(f, "<dt>Skipped<dd>{count}: {}", markup(reason))?;
        }
        writeln!(f, "</dl>")
    }

    fn configurations(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<h2>Configurations</h2>
<p>Each figure has its count and its 95% Wilson interval, drawn from 0 to 100%. Coverage is the share of pieces whose
label has an example to learn from. An unshippable configuration learns from private pieces too.</p>"
        )?;
        for (place, slice) in self.0.slices.iter().enumerate() {
            if place == 1 {
                writeln!(f, "<h2>Slices</h2>\n<p>Open one to see every configuration on its pieces.</p>")?;
            }
            if place == 0 {
                slice_table(f, slice)?;
            } else if let Some(row) = slice.rows.iter().find(|row| row.configuration == SHIPPED) {
                let (name, top1) = (markup(&slice.name), figure(row.top1));
                writeln!(f, "<details><summary><span>{name}</span><span data-name='Top-1'>{top1}</span></summary>")?;
                slice_table(f, slice)?;
                writeln!(f, "</details>")?;
            }
        }
        Ok(())
    }

    fn paired_tests(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<h2>Paired tests</h2>
<p>The first candidates that each change fixes and breaks. By McNemar's exact test, <i>p</i> is the chance of a split this
uneven if neither configuration were better.</p>
<table class=counts><thead><tr><th>Change<th>Fixed<th>Broken<th><i>p</i><tbody>"
        )?;
        for test in &self.0.comparisons {
            let p = if test.p < 0.001 { "&lt;0.001".to_owned() } else { format!("{:.3}", test.p) };
            let (before, after) = (markup(test.before), markup(test.after));
            writeln!(f, "<tr><th scope=row>{before} → {after}<td>{}<td>{}<td>{p}", test.fixed, test.broken)?;
        }
        writeln!(f, "</table>")
    }

    fn conditions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<h2>Whole and changed</h2>
<table class=counts><thead><tr><th>Pieces<th>Top-1<th>Top-3<th>Calibration error<th>Answered<tbody>"
        )?;
        for condition in &self.0.conditions {
            let cells: Vec<String> = condition.cells().iter().map(|cell| markup(cell)).collect();
            writeln!(f, "<tr><th scope=row>{}", cells.join("<td>"))?;
        }
        writeln!(f, "</table>")
    }

    fn confusions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rows: Matrix = BTreeMap::new();
        for confusion in &self.0.confusions {
            rows.entry(&confusion.label).or_default().insert(&confusion.taken_for, confusion.pieces);
        }
        let few = rows.len() <= FEW_LABELS;
        let (rows, never_missed): (Matrix, Matrix) =
            rows.into_iter().partition(|(label, row)| few || row.keys().any(|taken_for| taken_for != label));
        // A mode's bare number would be lost among the counts.
        let prefix = self.0.tradition.theory().facts().prefix;
        writeln!(f, "<h2>Confusions</h2>")?;
        if !rows.is_empty() {
            writeln!(
                f,
                "<p>As shipped. A row is a label, with its count of pieces, and a column is the first candidate. Blue
is right and orange is wrong: the deeper the colour, the larger the share of the row.</p>"
            )?;
            matrix(f, &rows, prefix)?;
        }
        if !never_missed.is_empty() {
            let entry = |(label, row): (&&str, &Counts)| format!("{}&nbsp;({})", markup(label), row[label]);
            let entries: Vec<String> = never_missed.iter().map(entry).collect();
            let title = format!("Labels that were never missed, and so have no row: {}", entries.len());
            writeln!(f, "<details><summary><span>{title}</span></summary><p>{}</p></details>", entries.join(", "))?;
        }
        let wrong = self.0.confusions.iter().filter(|confusion| confusion.label != confusion.taken_for);
        let item = |Confusion { label, taken_for, pieces }: &Confusion| {
            format!("<li>{prefix}{} taken for {prefix}{}: <b>{pieces}</b>\n", markup(label), markup(taken_for))
        };
        match wrong.take(COMMONEST_CONFUSIONS).map(item).collect::<String>().as_str() {
            "" => Ok(()),
            items => writeln!(f, "<h3>Commonest</h3>\n<ul>{items}</ul>"),
        }
    }

    fn calibration(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "<h2>Calibration</h2>
<p>As shipped. Pieces are put in ten bins by their first candidate's probability. Honest probabilities lie on the
diagonal, and the mean gap from it is <b>{:.3}</b>.</p>
<div class=pair>
<svg viewBox='-17 -4 124 121' role=img aria-label='Accuracy against stated probability, as in the table'>",
            self.0.calibration_error
        )?;
        for tick in (0..=100).step_by(25) {
            let y = 100 - tick;
            writeln!(
                f,
                "<path class=grid d='M{tick} 0v100M0 {y}h100'/><text x={tick} y=106>{tick}%</text>\
                 <text x=-2 y={y} dy=1.3 class=end>{tick}%</text>"
            )?;
        }
        writeln!(
            f,
            "<path class=diagonal d='M0 100L100 0'/><text x=50 y=114>Stated probability</text>\
             <text transform='translate(-13.5 50)rotate(-90)'>Top-1 accuracy</text>"
        )?;
        for bin in &self.0.calibration {
            let x = 100.0 * bin.probability;
            let [y, low, high] = [bin.top1.value(), bin.top1.low, bin.top1.high].map(|share| 100.0 * (1.0 - share));
            writeln!(f, "<path class=interval d='M{x:.1} {low:.1}V{high:.1}'/><circle cx={x:.1} cy={y:.1} r='1.5'/>")?;
        }
        writeln!(f, "</svg>")?;
        let bins = self.0.calibration.iter().map(|bin| (percent(bin.probability), bin.top1));
        top1_table(f, "Stated", bins)?;
        writeln!(f, "</div>")
    }
}

/// How many pieces were taken for each label.
type Counts<'a> = BTreeMap<&'a str, usize>;
type Matrix<'a> = BTreeMap<&'a str, Counts<'a>>;

fn matrix(f: &mut Formatter<'_>, rows: &Matrix, prefix: &str) -> fmt::Result {
    // The rows' own labels come first, so that the right answers make a diagonal.
    let guessed: BTreeSet<&str> = rows.values().flat_map(Counts::keys).copied().collect();
    let columns: Vec<&str> =
        rows.keys().copied().chain(guessed.into_iter().filter(|label| !rows.contains_key(label))).collect();
    let size = if columns.len() <= FEW_LABELS { "few" } else { "many" };
    let slant = if columns.iter().any(|label| label.chars().count() > 2) { " upright" } else { "" };
    if columns.len() > FEW_LABELS {
        writeln!(f, "<p><i>Where the matrix is cut off, scroll it sideways or down.</i></p>")?;
    }
    write!(f, "<div class=scroll tabindex=0 role=region aria-label='Confusion matrix'>")?;
    write!(f, "<table class='matrix {size}{slant}'><thead><tr><td>")?;
    columns.iter().try_for_each(|label| write!(f, "<th scope=col><span>{}</span>", markup(label)))?;
    writeln!(f, "<tbody>")?;
    for (label, row) in rows {
        let (name, total) = (markup(label), row.values().sum::<usize>());
        write!(f, "<tr><th scope=row>{prefix}{name} <small>({total})</small>")?;
        for column in &columns {
            let class = if column == label { "right" } else { "wrong" };
            match row.get(column) {
                // The root keeps a rare confusion visible beside a full diagonal.
                Some(&pieces) => write!(
                    f,
                    "<td class={class} style='--depth:{:.2}' title='{name} taken for {}: {pieces} of {total}'>{pieces}",
                    (pieces as f64 / total as f64).sqrt(),
                    markup(column)
                ),
                None if column == label => write!(f, "<td class=own>"),
                None => write!(f, "<td>"),
            }?;
        }
        writeln!(f)?;
    }
    writeln!(f, "</table></div>")
}

fn slice_table(f: &mut Formatter<'_>, slice: &Slice) -> fmt::Result {
    writeln!(f, "<table class=slice><thead><tr><th>Configuration<th>Top-1<th>Top-3<th>Top-5<th>Coverage<tbody>")?;
    for row in &slice.rows {
        let class = match &*row.configuration {
            SHIPPED => " class=shipped",
            name if name.starts_with(' ') => " class=variant",
            _ => "",
        };
        let mark = if row.shippable { "" } else { " <small>unshippable</small>" };
        write!(f, "<tr{class}><th scope=row>{}{mark}", markup(row.configuration.trim()))?;
        for (name, share) in [("Top-1", row.top1), ("Top-3", row.top3), ("Top-5", row.top5)] {
            write!(f, "<td data-name='{name}'>{}", figure(share))?;
        }
        writeln!(f, "<td data-name=Coverage>{}", percent(row.coverage.value()))?;
    }
    writeln!(f, "</table>")
}

fn bands(f: &mut Formatter<'_>, title: &str, column: &str, bands: &[Band]) -> fmt::Result {
    writeln!(f, "<section><h2>{title}</h2>")?;
    top1_table(f, column, bands.iter().map(|band| (band.name.clone(), band.top1)))?;
    writeln!(f, "</section>")
}

fn top1_table(f: &mut Formatter<'_>, column: &str, mut rows: impl Iterator<Item = (String, Share)>) -> fmt::Result {
    writeln!(f, "<table class=bands><thead><tr><th>{column}<th>Top-1 as shipped<tbody>")?;
    rows.try_for_each(|(name, share)| writeln!(f, "<tr><th scope=row>{}<td>{}", markup(&name), figure(share)))?;
    writeln!(f, "</table>")
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A share in words, over a bar with its interval.
fn figure(share: Share) -> String {
    if share.of == 0 {
        return "<small>no pieces</small>".to_owned();
    }
    let [value, low, high] = [share.value(), share.low, share.high].map(|share| 100.0 * share);
    format!(
        "<b>{value:.1}%</b> <small>{}/{}</small> <small>[{low:.1}, {high:.1}]</small>\
         <span class=bar style='--low:{low:.1}%;--value:{value:.1}%;--high:{high:.1}%'></span>",
        share.count, share.of
    )
}
