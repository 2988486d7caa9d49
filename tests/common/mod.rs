//! What the end-to-end tests share.
#![allow(dead_code, reason = "each test file uses a part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The folder of real music that `PAKAD_DATA` names. Tests that need it skip when the variable is unset.
pub fn data() -> Option<PathBuf> {
    let Some(folder) = std::env::var_os("PAKAD_DATA") else {
        // Written past the test runner, which would hide it.
        let _ = writeln!(std::io::stderr(), "skipped, as PAKAD_DATA is not set: {}", std::thread::current().name()?);
        return None;
    };
    Some(std::fs::canonicalize(folder).expect("PAKAD_DATA names a folder"))
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}", self.err);
        self.out
    }

    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pakad"));
    command.current_dir(folder).args(args).stdin(Stdio::null());
    command
}

pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().expect("no signal"), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `pakad` in a folder.
pub fn pakad(folder: &Path, args: &[&str]) -> Run {
    run(&mut command(folder, args))
}

/// A temporary folder with these files in it.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
