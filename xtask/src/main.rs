//! The repository's defaults around the library's pipeline.

mod bench;
mod defaults;
mod dist;
mod generate;
mod page;
mod web;
mod workspace;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// The commands that only the repository has. All others are `pakad`'s own.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    Dist(dist::Args),
    Page(page::Args),
    Bench(bench::Args),
    #[command(subcommand, hide = true)]
    BenchJob(bench::Job),
    Generate(generate::Args),
}

fn main() -> ExitCode {
    let name = std::env::args_os().nth(1).unwrap_or_default();
    if !name.to_str().is_some_and(<Command as clap::Subcommand>::has_subcommand) {
        // Every command line is run, so that one stale artifact does not hide another.
        let codes: Vec<ExitCode> =
            defaults::fill(std::env::args_os().collect()).into_iter().map(pakad::cli::main).collect();
        return codes.into_iter().find(|&code| code != ExitCode::SUCCESS).unwrap_or(ExitCode::SUCCESS);
    }
    let outcome = match Command::parse() {
        Command::Dist(args) => dist::run(&args, &mut io::stdout()),
        Command::Page(args) => page::run(&args, &mut io::stdout()),
        Command::Bench(args) => bench::bench(args),
        Command::BenchJob(job) => job.run(),
        Command::Generate(args) => generate::run(&args, &mut io::BufWriter::new(io::stdout())).map_err(Into::into),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
