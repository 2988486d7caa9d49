//! Fills in the repository's paths for the flags that a command line leaves out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The shipped artifact.
pub const ARTIFACT: &str = "src/shipped.pakad";
pub const PUBLIC: &str = "corpus-src/public";
pub const PRIVATE: &str = "corpus-src/private";
pub const TABLE: &str = "corpus-src/ragas";
pub const TUNING: &str = "corpus-src/tuning.toml";

/// A path in the repository, relative to the current folder where it lies inside that.
pub fn path(inside: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the repository");
    let (path, here) = (root.join(inside), std::env::current_dir().unwrap_or_default());
    path.strip_prefix(here).unwrap_or(&path).to_owned()
}

pub fn fill(mut words: Vec<OsString>) -> Vec<OsString> {
    let has = |flag: &str| words.iter().any(|word| word.to_string_lossy().split('=').next() == Some(flag));
    // Another corpus must not replace the shipped artifact unasked, nor be scored on this one's private pieces.
    let ours = !has("--public") && !has("--corpus");
    let private = ("--private", PRIVATE, ours && path(PRIVATE).exists());
    let defaults = match words.get(1).and_then(|command| command.to_str()) {
        Some("build-corpus") => {
            vec![
                ("--public", PUBLIC, true),
                ("--out", ARTIFACT, ours),
                ("--table", TABLE, true),
                ("--tuning", TUNING, true),
            ]
        }
        Some("eval") => vec![("--corpus", ARTIFACT, true), private],
        Some("tune") => vec![("--corpus", ARTIFACT, true), private, ("--tuning", TUNING, true)],
        _ => Vec::new(),
    };
    let missing = defaults.into_iter().filter(|&(flag, _, applies)| applies && !has(flag));
    let added: Vec<OsString> = missing.flat_map(|(flag, inside, _)| [flag.into(), path(inside).into()]).collect();
    words.extend(added);
    // Always, so that no --public, however wide, can take the private folder in.
    if words.get(1).is_some_and(|command| command == "build-corpus") && path(PRIVATE).exists() {
        words.extend(["--private".into(), path(PRIVATE).into()]);
    }
    words
}
