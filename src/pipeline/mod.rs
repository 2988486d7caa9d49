//! The batch side: reads sources from disk, builds artifacts and evaluates them.

pub(crate) mod audit;
mod build;
mod built;
mod claims;
mod entrants;
mod error;
mod eval;
mod fit;
mod gather;
mod listing;
mod output;
pub mod sources;
mod table;
mod taught;
pub(crate) mod trial;
pub(crate) mod tune;

use std::io::{self, Read};
use std::path::Path;

pub use build::Build;
pub use built::Built;
pub use claims::{Claims, Dispute};
pub use error::Error;
pub(crate) use eval::eval_past;
pub use eval::{Report, eval};
pub use output::{Kind, Output};
pub use table::add_tables;
#[cfg(feature = "cli")]
pub(crate) use table::read_tuning;

use crate::Identifier;

/// The largest artifact or model that is loaded from a file.
const MAX_STORED: u64 = 1 << 28;

/// Loads an artifact from a file.
///
/// # Errors
/// If the file cannot be read, is over 256 MiB, or is not a sound artifact.
pub fn load(path: &Path) -> Result<Identifier, Error> {
    let bytes = read_stored(path).map_err(|error| Error::in_file(path, error))?;
    Identifier::from_bytes(&bytes).map_err(|error| Error::in_file(path, error))
}

fn is_artifact(path: &Path) -> bool {
    path.is_file() && Kind::ARTIFACT.is_at(path).unwrap_or(false)
}

/// The bytes of an artifact or a segmenter model.
///
/// # Errors
/// If the file cannot be read, or is over 256 MiB.
pub fn read_stored(path: &Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    // A pipe does not know its length.
    if length <= MAX_STORED {
        bytes.reserve(length as usize);
        if file.take(MAX_STORED + 1).read_to_end(&mut bytes)? as u64 <= MAX_STORED {
            return Ok(bytes);
        }
    }
    Err(io::Error::other("an artifact or a model may be 256 MiB at most"))
}

/// A progress bar on standard error, which shows only on a terminal. Without a total it counts.
pub(crate) fn progress(task: &str, total: Option<u64>) -> indicatif::ProgressBar {
    let template = if total.is_some() { "{prefix} {wide_bar} {pos}/{len} {eta}" } else { "{prefix} {human_pos}" };
    indicatif::ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::stderr())
        .with_style(indicatif::ProgressStyle::with_template(template).expect("the templates are valid"))
        .with_prefix(task.to_owned())
        .with_finish(indicatif::ProgressFinish::AndClear)
}
