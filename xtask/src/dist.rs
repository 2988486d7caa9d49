//! `cargo xtask dist`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use pakad::Identifier;
use pakad::pipeline::{self, Build};

use crate::defaults::{ARTIFACT, PRIVATE, SHIPPED, Shipped, TUNING};
use crate::web;
use crate::workspace::{VERSION, Workspace, copy, empty_folder, missing, require, run as run_tool};

/// Replace dist/ with a release: the artifacts and their evals, the packages and the page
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
    /// The artifacts, with their sums, manifests and evals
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
    let artifacts = SHIPPED.iter().map(|it| fresh_artifact(&workspace.root, it)).collect::<Result<Vec<_>>>()?;

    // A failure halfway leaves the last release as it was.
    let staging = workspace.target.join("dist");
    empty_folder(&staging)?;
    if wants(Part::Artifact) {
        SHIPPED
            .iter()
            .zip(&artifacts)
            .try_for_each(|(it, bytes)| write_artifact(&workspace.root, it, bytes, &staging))?;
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

/// A shipped artifact, if it is what the sources give. One whose sources lie outside the repository is taken as it is.
fn fresh_artifact(root: &Path, shipped: &Shipped) -> Result<Vec<u8>> {
    let bytes = fs::read(root.join(shipped.file)).unwrap_or_default();
    if let Some([table, public]) = shipped.sources() {
        let build = Build {
            public: vec![root.join(public)],
            private: private_sources(root),
            table: Some(root.join(table)),
            tuning: Some(root.join(TUNING)),
            ..Build::default()
        };
        ensure!(build.run()?.bytes() == bytes, "{} is stale: run `cargo xtask build-corpus`", shipped.file);
    }
    Ok(bytes)
}

fn write_artifact(root: &Path, shipped: &Shipped, bytes: &[u8], folder: &Path) -> Result<()> {
    let identifier = Identifier::from_bytes(bytes)?;
    let name = format!("pakad-{}-{VERSION}.pakad", shipped.name());
    fs::write(folder.join(&name), bytes)?;
    fs::write(folder.join(format!("{name}.b3")), format!("{}  {name}\n", identifier.hash()))?;
    let suffix = if shipped.file == ARTIFACT { String::new() } else { format!("-{}", shipped.name()) };
    let write = |stem: &str, extension: &str, text| fs::write(folder.join(format!("{stem}{suffix}.{extension}")), text);
    write("manifest", "json", serde_json::to_string_pretty(&identifier.manifest())? + "\n")?;
    // An artifact of weights alone has no examples to fall back on.
    if shipped.sources().is_some() {
        let report = pipeline::eval(&identifier, &private_sources(root), &Default::default())?;
        write("eval", "txt", report.to_string())?;
        write("eval", "html", report.html())?;
        write("eval", "json", serde_json::to_string_pretty(&report)? + "\n")?;
    }
    Ok(())
}
