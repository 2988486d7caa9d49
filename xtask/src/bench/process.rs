//! Runs a program, and measures it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

pub struct Run {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub megabytes: u64,
    last_line: String,
}

impl Run {
    /// A number from the JSON that it printed last.
    pub fn get(&self, key: &str) -> Result<f64> {
        serde_json::from_str::<serde_json::Value>(&self.last_line)?[key]
            .as_f64()
            .with_context(|| format!("no {key} in {}", self.last_line))
    }
}

pub fn run(command: &mut Command) -> Result<Run> {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn().with_context(|| format!("{command:?} did not start"))?;
    let last_line = BufReader::new(child.stdout.take().context("no output")?)
        .lines()
        .map_while(Result::ok)
        .last()
        .unwrap_or_default();
    let ended = child.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    Ok(Run {
        wall_seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        megabytes: ended.rusage.maxrss.div_ceil(1_000_000),
        last_line,
    })
}
