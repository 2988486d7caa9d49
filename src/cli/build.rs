//! `pakad build-corpus`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::api::ReadOptions;
use crate::pipeline::{Build, read_stored};

/// Build an artifact from public pieces
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad build-corpus --public published/ --private drafts/ --out ragas.pakad
  pakad build-corpus --public cantus/ --out chant.pakad")]
pub(super) struct Args {
    /// A file or folder whose pieces may ship; repeat for more
    #[arg(long, value_name = "SOURCE", required = true)]
    public: Vec<PathBuf>,
    /// A file or folder whose pieces never ship; repeat for more
    #[arg(long, value_name = "SOURCE")]
    private: Vec<PathBuf>,
    /// Where to write the artifact
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write nothing, and fail if the artifact at --out differs from what the sources give
    #[arg(long)]
    check: bool,
    /// Build past pieces that cannot be read, and list them in the report
    #[arg(long)]
    skip_bad: bool,
    /// Keep only the weights that the chants teach, and none of their melodies
    #[arg(long)]
    weights_only: bool,
    /// The raga table, as a TOML file or a folder of them, in place of the shipped one
    #[arg(long, value_name = "PATH")]
    table: Option<PathBuf>,
    /// A table whose ragas, forms and aliases are added to that one; repeat for more
    #[arg(long = "add-table", value_name = "PATH")]
    add_tables: Vec<PathBuf>,
    /// The tuning file, in place of the shipped one
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// The licence of pieces that name none
    #[arg(long, alias = "license", value_name = "TEXT")]
    licence: Option<String>,
    /// Whom to credit for pieces that name no source
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
    #[command(flatten)]
    hints: ReadOptions,
}

pub(super) fn run(args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let Args {
        public,
        private,
        out: path,
        check,
        skip_bad,
        weights_only,
        table,
        add_tables,
        tuning,
        licence,
        credit,
        hints,
    } = args;
    let build = Build {
        public,
        private,
        table,
        add_tables,
        tuning,
        licence,
        credit,
        hints: hints.hints(),
        skip_bad,
        weights_only,
    };
    if !check {
        build.check_output(&path)?;
    }
    let built = build.run()?;
    // The verdict comes before the report, so that a closed pipe can't turn a failure into a success.
    if !check {
        built.write(&path)?;
    } else if !read_stored(&path).is_ok_and(|bytes| bytes == built.bytes()) {
        anyhow::bail!("{} is stale or missing: run build-corpus without --check", path.display());
    }
    writeln!(out, "{built}{} {}", path.display(), if check { "is up to date" } else { "was written" })?;
    Ok(ExitCode::SUCCESS)
}
