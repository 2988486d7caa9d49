//! Reproduces Lanz and Hajič (2025): each method is scored on each split, and reported beside the published figures.

mod corpus;
mod figures;
mod forest;
mod kneser_ney;
mod methods;
mod profile;
mod published;
mod splits;
mod statistics;
mod tables;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;

pub(crate) use corpus::Corpus;
use corpus::Genre;
pub(crate) use figures::{figure_1, segmented_melodies};
use methods::Experiment;
pub(crate) use methods::Method;
use profile::Profile;
pub(crate) use profile::{Curves, curves};
pub(crate) use splits::Sampling;
use splits::Split;
pub(crate) use tables::tables;

use crate::Representation;
use crate::segment::Fit;

/// What to run.
pub(crate) struct Plan {
    pub samplings: Vec<Sampling>,
    pub methods: Vec<Method>,
    pub seeds: u32,
    pub epochs: usize,
}

/// One column of one table.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Column {
    #[serde(rename = "split")]
    sampling: Sampling,
    genre: Genre,
    representation: Representation,
}

/// How one method did on one split.
#[derive(serde::Serialize)]
pub(crate) struct Score<'a> {
    #[serde(flatten)]
    column: Column,
    seed: u32,
    method: Method,
    tested: usize,
    /// Support-weighted F1, in percent.
    f1: f64,
    /// In percent.
    accuracy: f64,
    #[serde(flatten)]
    segments: Option<Segments<'a>>,
}

/// What a segmenter made of the test chants.
#[derive(serde::Serialize)]
struct Segments<'a> {
    #[serde(flatten)]
    fit: Fit,
    kneser_ney: f64,
    /// Each chant, with the lengths of its segments.
    #[serde(skip)]
    chants: Vec<(&'a corpus::Chant, Vec<usize>)>,
}

/// Runs the plan on all cores. `on_progress` hears what fraction of the work is done.
pub(crate) fn run<'a>(corpus: &'a Corpus, plan: &Plan, on_progress: &(dyn Fn(f64) + Sync)) -> Result<Vec<Score<'a>>> {
    let mut jobs = Vec::new();
    for column in plan.samplings.iter().flat_map(|sampling| sampling.columns()) {
        for seed in 0..plan.seeds {
            let split = column.sampling.split(corpus.chants(column.genre), seed);
            let split = split.with_context(|| format!("the {} split of the {}", column.sampling, column.genre))?;
            let methods = plan.methods.iter().copied().filter(|method| method.suits(column)).collect();
            jobs.push(Experiment::new(column, seed, split, methods, plan.epochs));
        }
    }
    let total: usize = jobs.iter().map(Experiment::work).sum();
    let done = AtomicUsize::new(0);
    let advance = |work| on_progress((done.fetch_add(work, Ordering::Relaxed) + work) as f64 / total as f64);

    // The longest jobs start first, so that no core is left alone with one at the end.
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|&job| std::cmp::Reverse(jobs[job].work()));
    let finished = order.into_iter().par_bridge().map(|job| Ok((job, jobs[job].run(&advance)?)));
    let mut finished = finished.collect::<Result<Vec<_>>>()?;
    finished.sort_by_key(|&(job, _)| job);
    Ok(finished.into_iter().flat_map(|(_, scores)| scores).collect())
}

/// One cell of a table: a score for each seed.
fn cell<'s, 'a>(scores: &'s [Score<'a>], column: Column, method: Method) -> impl Iterator<Item = &'s Score<'a>> {
    scores.iter().filter(move |score| score.column == column && score.method == method)
}

/// What the figures are drawn from: for each seed, the manuscript's test chants as the models of each mode cut them.
fn figure_segments<'s, 'a>(scores: &'s [Score<'a>], genre: Genre) -> impl Iterator<Item = &'s Segments<'a>> {
    let column = Column { sampling: Sampling::Manuscript, genre, representation: Representation::Pitches };
    cell(scores, column, Method::Classes).filter_map(|score| score.segments.as_ref())
}

/// Cuts anything that has an item for each note.
fn cut<T: Clone>(mut items: &[T], lengths: &[usize]) -> Vec<Vec<T>> {
    lengths.iter().map(|&length| items.split_off(..length).expect("the lengths add up").to_vec()).collect()
}
