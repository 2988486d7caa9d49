//! The library's side of the benchmarks of `search` and `similar`.

use anyhow::Result;
use pakad::search::{Collection, SearchOptions, SimilarOptions};
use pakad::{Boundary, Identifier, Melody, Piece};
use serde_json::{Value, json};

use super::jobs::timed;

const QUERIES: usize = 1000;
const PHRASES: usize = 100;
const PHRASE_NOTES: usize = 12;

/// So many pieces at even distances, as the peers choose them.
fn spread(collection: &Collection, count: usize) -> impl Iterator<Item = &Piece> {
    collection.pieces().iter().step_by(collection.pieces().len() / count).take(count)
}

/// The top ten of a thousand pieces. The first query builds the index.
pub fn similar(collection: &Collection) -> Value {
    let ask = |piece| collection.similar(piece, &SimilarOptions::default()).similar.len();
    let (_, index) = timed(|| ask(&collection.pieces()[0]));
    let (_, seconds) = timed(|| spread(collection, QUERIES).map(ask).sum::<usize>());
    json!({"index_cpu_seconds": index, "cpu_seconds": seconds})
}

/// The middle twelve notes of a hundred pieces, within two edits, as the mean and the slowest query.
pub fn search(collection: &Collection, transposed: bool) -> Result<Value> {
    let mut options = SearchOptions::default();
    (options.edits, options.transposed) = (2, transposed);
    let phrase = |piece: &Piece| {
        let Melody { tradition, notes } = piece.melody();
        let start = notes.len().checked_sub(PHRASE_NOTES)? / 2;
        let notes =
            notes[start..start + PHRASE_NOTES].iter().map(|&note| pakad::Note { boundary: Boundary::None, ..note });
        Some(Melody { tradition: *tradition, notes: notes.collect() }.names())
    };
    let phrases: Vec<String> = spread(collection, PHRASES).filter_map(phrase).collect();
    let ask = |phrase: &str| timed(|| collection.search(phrase, &options).map(|found| found.matches().len()));
    let (_, index) = ask(&phrases[0]);
    let (mut matches, mut total, mut slowest) = (0, 0.0, 0.0_f64);
    for (found, seconds) in phrases.iter().map(|phrase| ask(phrase)) {
        (matches, total, slowest) = (matches + found?, total + seconds, slowest.max(seconds));
    }
    let count = phrases.len() as f64;
    Ok(
        json!({"index_cpu_seconds": index, "cpu_seconds": total / count, "slowest": slowest, "matches": matches as f64 / count}),
    )
}

/// Both, on generated chants.
pub fn at_scale(count: usize) -> Result<Value> {
    let read = |(id, (_, volpiano)): (usize, (u8, String))| {
        pakad::notation::read(&volpiano, &Default::default()).map(|reading| Piece::new(id.to_string(), reading))
    };
    let pieces = crate::generate::chants(count, 0).enumerate().map(read).collect::<Result<_, _>>()?;
    let collection = Collection::new(pieces, Identifier::shipped());
    let (plain, transposed, similar) = (search(&collection, false)?, search(&collection, true)?, similar(&collection));
    Ok(json!({
        "search_index": plain["index_cpu_seconds"],
        "search": plain["cpu_seconds"],
        "search_slowest": plain["slowest"],
        "transposed": transposed["cpu_seconds"],
        "transposed_slowest": transposed["slowest"],
        "similar_index": similar["index_cpu_seconds"],
        "similar": similar["cpu_seconds"].as_f64().map(|seconds| seconds / QUERIES as f64),
    }))
}
