//! Builds the npm package and the page.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result};

use crate::defaults::SHIPPED;
use crate::workspace::{VERSION, Workspace, copy, empty_folder, missing, run};

const SOURCE: &str = "bindings/js";
const TARGET: &str = "wasm32-unknown-unknown";
/// The packages that a build runs.
const TOOLS: [&str; 3] = ["typescript", "esbuild", "binaryen"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// The compiler for WebAssembly, which may be another than the usual one.
fn rustc() -> OsString {
    env::var_os("PAKAD_WASM_RUSTC").or_else(|| env::var_os("RUSTC")).unwrap_or_else(|| "rustc".into())
}

pub fn missing_tools() -> [Option<String>; 2] {
    let library = Command::new(rustc()).args(["--print", "target-libdir", "--target", TARGET]).output();
    let has_target = library.is_ok_and(|done| Path::new(String::from_utf8_lossy(&done.stdout).trim()).is_dir());
    let remedy = format!("run `rustup target add {TARGET}`, or set PAKAD_WASM_RUSTC to a rustc that has it");
    [
        (!has_target).then(|| format!("the {TARGET} target of {} is missing: {remedy}", rustc().display())),
        missing(NPM, "install Node.js 20.19 or later"),
    ]
}

/// Builds the page, and returns its folder. The package is the `lib` folder in it.
pub fn build(workspace: &Workspace) -> Result<PathBuf> {
    let source = workspace.root.join(SOURCE);
    let (site, files) = (source.join("build"), source.join("build/lib/pakad"));
    if TOOLS.iter().any(|tool| !source.join("node_modules").join(tool).exists()) {
        run(Command::new(NPM).args(["ci", "--include=dev", "--no-audit", "--no-fund"]).current_dir(&source))?;
    }
    // Most of each build runs on one core.
    let (core, full) = thread::scope(|scope| {
        let full = scope.spawn(|| module(workspace, "full"));
        (module(workspace, ""), full.join().expect("a build does not panic"))
    });
    let modules = [("core.wasm", core?), ("pakad.wasm", full?)];
    empty_folder(&site)?;
    run(Command::new(NPM).args(["run", "--silent", "compile"]).current_dir(&source))?;
    modules.iter().try_for_each(|(name, module)| copy(module, &files.join(name)))?;
    for shipped in SHIPPED {
        copy(&workspace.root.join(shipped.file), &files.join(format!("{}.pakad", shipped.name())))?;
    }
    copy(&source.join("page/index.html"), &site.join("index.html"))?;
    copy(&source.join("page/icon.svg"), &site.join("page/icon.svg"))?;
    Ok(site)
}

/// Builds the module with these features. The core is also shrunk, since every first answer waits for it.
fn module(workspace: &Workspace, features: &str) -> Result<PathBuf> {
    let mut flags = vec!["-Cstrip=symbols".to_owned(), "-Ctarget-feature=+simd128".to_owned()];
    flags.extend(features.is_empty().then(|| "--cfg=answers_only".to_owned()));
    // Panic messages name source files, which would put the builder's home folder in the module.
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    flags.extend(home.map(|home| format!("--remap-path-prefix={}=cargo", home.display())));
    // Both builds write a file of one name, so in one folder each would make the other stale.
    let target = workspace.target.join(if features.is_empty() { "web/core" } else { "web/full" });
    run(workspace
        .cargo()
        .args(["build", "--locked", "--package", "pakad-js", "--profile", "wasm", "--target", TARGET])
        .args(["--features", features, "--target-dir"])
        .arg(&target)
        .env("RUSTC", rustc())
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
    let (built, shrunk) = (target.join(TARGET).join("wasm/pakad_js.wasm"), target.join("shrunk.wasm"));
    if !features.is_empty() {
        return Ok(built);
    }
    let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    if modified(&shrunk) < modified(&built) {
        let mut shrink = Command::new(NPM);
        shrink.args(["run", "--silent", "shrink", "--"]).arg(&built).arg("--output").arg(&shrunk);
        run(shrink.current_dir(workspace.root.join(SOURCE)))?;
    }
    Ok(shrunk)
}

/// Packs a built package, with its manual and licences, into a tarball in `out`.
pub fn pack(workspace: &Workspace, site: &Path, out: &Path) -> Result<()> {
    let staging = tempfile::tempdir()?;
    let package = staging.path();
    copy(&site.join("lib"), &package.join("build/lib"))?;
    copy(&workspace.root.join("docs/javascript.md"), &package.join("README.md"))?;
    for entry in fs::read_dir(&workspace.root)? {
        let name = entry?.file_name();
        if name.as_encoded_bytes().starts_with(b"LICENSE") {
            copy(&workspace.root.join(&name), &package.join(name))?;
        }
    }
    let manifest = fs::read(workspace.root.join(SOURCE).join("package.json"))?;
    let mut manifest: serde_json::Value = serde_json::from_slice(&manifest)?;
    let fields = manifest.as_object_mut().context("package.json is no object")?;
    fields.retain(|key, _| !["private", "scripts", "devDependencies"].contains(&key.as_str()));
    fields.insert("version".into(), VERSION.into());
    fs::write(package.join("package.json"), format!("{manifest:#}\n"))?;
    run(Command::new(NPM).args(["pack", "--loglevel=warn", "--pack-destination"]).arg(out).current_dir(package))
}
