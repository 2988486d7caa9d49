//! The batch side: reads sources from disk, builds artifacts and evaluates them.

pub mod sources;

use std::io::{self, Write};
use std::path::Path;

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
