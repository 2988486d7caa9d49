//! The batch side: reads sources from disk, builds artifacts and evaluates them.

pub(crate) mod audit;
mod build;
mod error;
mod eval;
mod fit;
mod gather;
pub mod sources;
mod table;
pub(crate) mod trial;
pub(crate) mod tune;

use std::io::{self, Read, Write};
use std::path::Path;

pub use build::{Build, Built};
pub use error::Error;
pub use eval::{Report, eval};

use crate::Identifier;

/// The largest artifact that is loaded from a file.
const MAX_ARTIFACT: u64 = 1 << 28;

/// Loads an artifact from a file.
///
/// # Errors
/// If the file cannot be read, is over 256 MiB, or is not a sound artifact.
pub fn load(path: &Path) -> Result<Identifier, Error> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
        length if length > MAX_ARTIFACT => Err(io::Error::other("an artifact may be 256 MiB at most")),
        length => {
            bytes.reserve(length as usize);
            file.take(MAX_ARTIFACT).read_to_end(&mut bytes)
        }
    });
    read.map_err(|error| Error::in_file(path, error))?;
    Identifier::from_bytes(&bytes).map_err(|error| Error::in_file(path, error))
}

/// Writes a file whole or not at all: `verify` sees the bytes read back before they replace what was there.
pub fn write_atomically(path: &Path, bytes: &[u8], verify: impl FnOnce(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where tempfile's own are owner-only.
    let mut file =
        tempfile::Builder::new().prefix(".pakad-").make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    verify(&std::fs::read(file.path())?)?;
    file.persist(path)?;
    Ok(())
}

/// A progress bar on standard error, which shows only on a terminal. Without a total it counts.
pub(crate) fn progress(task: &str, total: Option<u64>) -> indicatif::ProgressBar {
    let template = if total.is_some() { "{prefix} {wide_bar} {pos}/{len} {eta}" } else { "{prefix} {human_pos}" };
    indicatif::ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::stderr())
        .with_style(indicatif::ProgressStyle::with_template(template).expect("the templates are valid"))
        .with_prefix(task.to_owned())
        .with_finish(indicatif::ProgressFinish::AndClear)
}
