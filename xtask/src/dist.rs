//! `cargo xtask dist`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use pakad::Identifier;
use pakad::pipeline::{self, Build};

use crate::defaults::{ARTIFACT, PRIVATE, PUBLIC, TABLE, TUNING};
use crate::web;
use crate::workspace::{VERSION, Workspace, copy, empty_folder, missing, require, run as run_tool};

/// Replace dist/ with a release: the artifact and its eval, the packages and the page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask dist
  cargo xtask dist --only artifact,js")]
pub struct Args {
    /// The parts to make, in place of all
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The artifact, its sum, its manifest and its eval
    Artifact,
    /// The npm tarball and the page
    Js,
    /// The packaged crate
    Crate,
    /// The Python wheel
    Wheel,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let wants = |part| args.only.is_empty() || args.only.contains(&part);
    let workspace = Workspace::find()?;
    let for_js = wants(Part::Js).then(web::missing_tools).into_iter().flatten();
    require(for_js.chain(wants(Part::Wheel).then(|| missing("maturin", "run `pip install maturin`"))))?;
    let bytes = fresh_artifact(&workspace.root)?;

    // A failure halfway leaves the last release as it was.
    let staging = workspace.target.join("dist");
    empty_folder(&staging)?;
    if wants(Part::Artifact) {
        write_artifact(&workspace.root, &bytes, &staging)?;
    }
    if wants(Part::Js) {
        let site = web::build(&workspace)?;
        web::pack(&workspace, &site, &staging)?;
        copy(&site, &staging.join("page"))?;
    }
    if wants(Part::Crate) {
        run_tool(workspace.cargo().args([
            "package",
            "--package",
            "pakad",
            "--locked",
            "--no-verify",
            "--allow-dirty",
        ]))?;
        let name = format!("pakad-{VERSION}.crate");
        copy(&workspace.target.join("package").join(&name), &staging.join(name))?;
    }
    if wants(Part::Wheel) {
        let build = ["build", "--release", "--locked", "-m", "bindings/python/Cargo.toml", "--out"];
        run_tool(Command::new("maturin").args(build).arg(&staging).current_dir(&workspace.root))?;
    }

    let dist = workspace.root.join("dist");
    empty_folder(&dist)?;
    copy(&staging, &dist)?;
    let mut made = fs::read_dir(&dist)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    made.sort();
    made.iter().try_for_each(|path| Ok(writeln!(out, "{}", path.display())?))
}

fn private_sources(root: &Path) -> Vec<PathBuf> {
    Some(root.join(PRIVATE)).filter(|folder| folder.exists()).into_iter().collect()
}

/// The shipped artifact, if it is what the sources give.
fn fresh_artifact(root: &Path) -> Result<Vec<u8>> {
    let build = Build {
        public: vec![root.join(PUBLIC)],
        private: private_sources(root),
        table: Some(root.join(TABLE)),
        tuning: Some(root.join(TUNING)),
        ..Build::default()
    };
    let shipped = fs::read(root.join(ARTIFACT)).unwrap_or_default();
    ensure!(build.run()?.bytes() == shipped, "{ARTIFACT} is stale: run `cargo xtask build-corpus`");
    Ok(shipped)
}

fn write_artifact(root: &Path, bytes: &[u8], folder: &Path) -> Result<()> {
    let identifier = Identifier::from_bytes(bytes)?;
    let report = pipeline::eval(&identifier, &private_sources(root), &Default::default())?;
    let name = format!("pakad-ragas-{VERSION}.pakad");
    fs::write(folder.join(&name), bytes)?;
    fs::write(folder.join(format!("{name}.b3")), format!("{}  {name}\n", identifier.hash()))?;
    fs::write(folder.join("manifest.json"), serde_json::to_string_pretty(&identifier.manifest())? + "\n")?;
    fs::write(folder.join("eval.txt"), report.to_string())?;
    fs::write(folder.join("eval.html"), report.html())?;
    fs::write(folder.join("eval.json"), serde_json::to_string_pretty(&report)? + "\n")?;
    Ok(())
}
