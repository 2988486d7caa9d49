//! The checkout that a release is made from, and the outside tools that make it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Workspace {
    pub root: PathBuf,
    /// Where cargo builds.
    pub target: PathBuf,
}

impl Workspace {
    /// The one that the current folder is in.
    pub fn find() -> Result<Self> {
        let metadata = output(Command::new(cargo()).args(["metadata", "--no-deps", "--format-version", "1"]))?;
        let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
        let path = |key: &str| metadata[key].as_str().map(PathBuf::from).context("cargo gave no folder");
        Ok(Self { root: path("workspace_root")?, target: path("target_directory")? })
    }

    pub fn cargo(&self) -> Command {
        let mut command = Command::new(cargo());
        command.current_dir(&self.root);
        command
    }
}

fn cargo() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

/// Runs a tool. What it prints is progress, so it goes to standard error.
pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(io::stderr())).map(drop)
}

pub fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output().with_context(|| format!("{command:?} did not start"))?;
    ensure!(done.status.success(), "{command:?} failed");
    Ok(String::from_utf8(done.stdout)?)
}

/// What to say if a tool does not run.
pub fn missing(tool: &str, remedy: &str) -> Option<String> {
    let runs = Command::new(tool).arg("--version").output().is_ok_and(|done| done.status.success());
    (!runs).then(|| format!("{tool} is missing: {remedy}"))
}

/// Names every missing tool at once, before any long build.
pub fn require(missing: impl IntoIterator<Item = Option<String>>) -> Result<()> {
    let lines: Vec<String> = missing.into_iter().flatten().collect();
    ensure!(lines.is_empty(), "{}", lines.join("\n"));
    Ok(())
}

/// Copies a file, or a folder with all that is in it.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))
        });
    }
    fs::create_dir_all(to.parent().context("a copy needs a folder")?)?;
    fs::copy(from, to).map(drop).with_context(|| format!("{} could not be copied", from.display()))
}

/// Makes an empty folder, in place of any that an earlier run left.
pub fn empty_folder(path: &Path) -> Result<()> {
    let removed = if path.exists() { fs::remove_dir_all(path) } else { Ok(()) };
    removed.and_then(|()| fs::create_dir_all(path)).with_context(|| format!("{} could not be emptied", path.display()))
}
