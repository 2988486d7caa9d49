//! The report, as Markdown that also lines up in a terminal.

use clap::ValueEnum;

use super::corpus::Genre;
use super::profile::BINS;
use super::splits::MANUSCRIPT;
use super::statistics::{correlation, deviation, mean};
use super::{Column, Corpus, Curves, Method, Plan, Sampling, Score, Segments, cell, published};
use crate::Representation;

pub(crate) fn tables(corpus: &Corpus, plan: &Plan, scores: &[Score], curves: &[Curves]) -> String {
    let mut parts = vec![preamble(corpus, plan)];
    parts.extend(f1_table(scores, Sampling::Full, "Table 1: mode F1 on all chants"));
    parts.extend(f1_table(scores, Sampling::Manuscript, &format!("Table 2: mode F1 on {MANUSCRIPT}")));
    parts.extend(perplexity_table(scores));
    parts.extend(perplexity_and_f1(scores));
    parts.extend(f1_table(scores, Sampling::Grouped, "Mode F1 with each Cantus ID on one side of the split"));
    parts.extend(f1_table(scores, Sampling::Subsampled, "Mode F1 on a random sample of the manuscript's size"));
    parts.extend(curve_table(curves));
    parts.join("\n")
}

fn preamble(corpus: &Corpus, plan: &Plan) -> String {
    let [antiphons, responsories] = Genre::ALL.map(|genre| {
        let chants = corpus.chants(genre);
        let notes: usize = chants.iter().map(|chant| chant.melody.notes.len()).sum();
        format!("{} {genre} ({notes} notes)", chants.len())
    });
    let skipped: String =
        corpus.skipped.iter().map(|(reason, rows)| format!("Skipped for {reason}: {rows}.\n")).collect();
    format!(
        "# Lanz and Hajič (2025), reproduced\n\n\
         {antiphons} and {responsories}.\n{skipped}\
         Seeds: {} (the paper has 5). Epochs: {} (the paper has 200).\n\
         Cells are the mean ± standard deviation over the seeds, with the published figure in brackets.\n\
         These are the paper's plain random splits: a test chant may have a close variant among the training chants.\n\
         Data: the Cantus Database, through CantusCorpus (CC BY-NC-SA 4.0).\n",
        plan.seeds, plan.epochs
    )
}

fn f1_table(scores: &[Score], sampling: Sampling, title: &str) -> Option<String> {
    let row = |&method: &Method| {
        let cells = sampling.columns().map(|column| {
            summary(cell(scores, column, method).map(|score| score.f1), 1, published::f1(column, method))
        });
        (method.title().to_owned(), cells.collect())
    };
    let tested = |column| {
        let tested = scores.iter().find(|score| score.column == column).map(|score| score.tested.to_string());
        tested.unwrap_or_default()
    };
    let mut rows: Vec<_> = Method::value_variants().iter().map(row).collect();
    rows.push(("Test chants".to_owned(), sampling.columns().map(tested).collect()));
    table(title, sampling.columns().map(heading).collect(), rows)
}

fn perplexity_table(scores: &[Score]) -> Option<String> {
    type Measure = fn(&Segments) -> f64;
    let measures: [(&str, usize, Measure); 4] = [
        ("perplexity", 1, |segments| segments.fit.perplexity),
        ("Kneser-Ney", 1, |segments| segments.kneser_ney),
        ("notes per segment", 2, |segments| segments.fit.mean_length),
        ("bits per note", 3, |segments| segments.fit.bits_per_note),
    ];
    let mut rows = Vec::new();
    for (name, digits, measure) in measures {
        for (model, method) in [("NHPYLM", Method::Nhpylm), ("Classes", Method::Classes)] {
            let cells = Sampling::Manuscript.columns().map(|column| {
                let values = cell(scores, column, method).filter_map(|score| score.segments.as_ref()).map(measure);
                summary(values, digits, published::perplexity(column, method).filter(|_| name == "perplexity"))
            });
            rows.push((format!("{model}, {name}"), cells.collect()));
        }
    }
    table(&format!("Table 3: perplexity on {MANUSCRIPT}"), Sampling::Manuscript.columns().map(heading).collect(), rows)
}

/// Over the eight cells of Table 3, each with the F1 of the SVM on that model's segments.
fn perplexity_and_f1(scores: &[Score]) -> Option<String> {
    let (mut perplexity, mut bits, mut f1) = (Vec::new(), Vec::new(), Vec::new());
    for (model, svm) in [(Method::Nhpylm, Method::Nhpylm), (Method::Classes, Method::ClassesSvm)] {
        for column in Sampling::Manuscript.columns() {
            let fits = || cell(scores, column, model).filter_map(|score| Some(score.segments.as_ref()?.fit));
            fits().next().and(cell(scores, column, svm).next())?;
            perplexity.push(mean(fits().map(|fit| fit.perplexity)));
            bits.push(mean(fits().map(|fit| fit.bits_per_note)));
            f1.push(mean(cell(scores, column, svm).map(|score| score.f1)));
        }
    }
    let [perplexity, bits] = [perplexity, bits].map(|values| correlation(&values, &f1));
    let published = published::CORRELATION;
    Some(format!("Correlation with Table 2's F1: perplexity {perplexity:.2} ({published}), bits per note {bits:.2}.\n"))
}

fn curve_table(curves: &[Curves]) -> Option<String> {
    let landmarks = |curve: &[f64], digits: usize| {
        let values = [curve[0], curve[(BINS - 1) / 2], curve[BINS - 1], curve.iter().copied().fold(0.0, f64::max)];
        values.map(|value| format!("{value:.digits$}")).join(", ")
    };
    let row = |Curves { genre, published, profile }: &Curves| {
        let name = format!("{} {genre}", if *published { "The authors'" } else { "This run's" });
        (name, vec![landmarks(&profile.length, 2), landmarks(&profile.unique, 1)])
    };
    let headings = vec!["Notes per segment".to_owned(), "Segments of one mode, %".to_owned()];
    table("Figure 1: at the start, the middle, the end and the peak", headings, curves.iter().map(row).collect())
}

fn heading(column: Column) -> String {
    let intervals = column.representation == Representation::Intervals;
    format!("{}, {}", if intervals { "Intervals" } else { "Pitches" }, column.genre)
}

/// Empty if nothing was measured.
fn summary(values: impl Iterator<Item = f64>, digits: usize, published: Option<f64>) -> String {
    let values: Vec<f64> = values.collect();
    let spread = match values.len() {
        0 => return String::new(),
        1 => String::new(),
        _ => format!(" ± {:.digits$}", deviation(&values)),
    };
    let published = published.map(|figure| format!(" ({figure:.1})")).unwrap_or_default();
    format!("{:.digits$}{spread}{published}", mean(values))
}

/// Leaves out empty rows, and is `None` if there are no others.
fn table(title: &str, headings: Vec<String>, mut rows: Vec<(String, Vec<String>)>) -> Option<String> {
    rows.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
    rows.first()?;
    let rows = [(String::new(), headings)].into_iter().chain(rows);
    let mut lines: Vec<Vec<String>> = rows.map(|(name, cells)| [vec![name], cells].concat()).collect();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let line = |cells: &Vec<String>| {
        cells.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} ")).collect::<String>() + "|\n"
    };
    Some(format!("## {title}\n\n{}", lines.iter().map(line).collect::<String>()))
}
