//! Runs `dist` in a temporary copy of the repository, so that nobody's own files are touched.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const ID: &str = "zq7-secret-id";
const TITLE: &str = "Qwyjibo Unpublished Bandish";
const NOTES: &str = "N, R G M N D M G R M G R N, D, M, D, N, G R M D P M N R' G' M' G' R' N D M R G S";

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Every file under a folder, but for links and the paths that end in one of `left_out`.
fn files_but(folder: &Path, left_out: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let kept = paths.filter(|path| !left_out.iter().any(|name| path.ends_with(name)) && !path.is_symlink());
    kept.flat_map(|path| if path.is_dir() { files_but(&path, left_out) } else { vec![path] }).collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    files_but(folder, &[])
}

fn checkout() -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    let left_out = [".git", ".venv", "target", "dist", "node_modules", "bindings/js/build", "corpus-src/private"];
    for from in files_but(repository(), &left_out) {
        let to = copy.path().join(from.strip_prefix(repository()).unwrap());
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(&from, &to).unwrap();
        // With the same times, cargo reuses what it built in the repository.
        File::options()
            .write(true)
            .open(to)
            .unwrap()
            .set_modified(from.metadata().unwrap().modified().unwrap())
            .unwrap();
    }
    copy
}

fn dist(root: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.arg("dist").current_dir(root);
    command
}

fn refusal(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

#[test]
fn a_stale_artifact_is_refused_and_the_last_release_stays() {
    let root = checkout();
    fs::write(root.path().join("corpus-src/public/new.txt"), format!("raga: Yaman\ndialect: sargam\n{NOTES}")).unwrap();
    fs::create_dir(root.path().join("dist")).unwrap();
    fs::write(root.path().join("dist/last"), "").unwrap();
    let message = refusal(dist(root.path()).args(["--only", "artifact"]).output().unwrap());
    assert!(message.contains("src/shipped.pakad is stale: run `cargo xtask build-corpus`"), "{message}");
    assert_eq!(files(&root.path().join("dist")), [root.path().join("dist/last")]);
}

#[test]
fn every_missing_tool_is_named() {
    let root = checkout();
    let message = refusal(dist(root.path()).env("PATH", "").env("PAKAD_WASM_RUSTC", "absent").output().unwrap());
    for tool in ["rustup target add wasm32-unknown-unknown", "install Node.js", "pip install maturin"] {
        assert!(message.contains(tool), "{message}");
    }
}

#[test]
#[ignore = "needs npm, maturin and the wasm32 target; .ci/js runs it"]
fn a_release_has_no_trace_of_a_private_piece() {
    let root = checkout();
    let private = root.path().join("corpus-src/private");
    fs::create_dir(&private).unwrap();
    let piece = format!("id: {ID}\ntitle: {TITLE}\nraga: Yaman\ndialect: sargam\n{NOTES}\n");
    fs::write(private.join(format!("{ID}.txt")), piece).unwrap();
    succeed(dist(root.path()).env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()));

    let release = root.path().join("dist");
    let report: serde_json::Value = serde_json::from_slice(&fs::read(release.join("eval.json")).unwrap()).unwrap();
    assert_eq!((&report["scored"], &report["pieces"]), (&"private".into(), &1.into()), "the piece was read");
    let name = format!("pakad-ragas-{}.pakad", env!("CARGO_PKG_VERSION"));
    let sum = fs::read_to_string(release.join(format!("{name}.b3"))).unwrap();
    assert_eq!(sum, format!("{}  {name}\n", pakad::Identifier::shipped().hash()));
    assert!(sum.starts_with(report["hash"].as_str().unwrap()));

    // An artifact packs its notes past any search. So each copy must be the one that was built without the piece.
    let artifacts =
        [("ragas", "shipped"), ("carnatic", "shipped-carnatic"), ("chant", "shipped-chant")].map(|(name, file)| {
            let committed = fs::read(repository().join(format!("src/{file}.pakad"))).unwrap();
            let released = release.join(format!("pakad-{name}-{}.pakad", env!("CARGO_PKG_VERSION")));
            assert!(fs::read(released).unwrap() == committed, "{name}");
            committed
        });
    let archives: Vec<PathBuf> = files(&release).iter().filter_map(|file| unpack(file)).collect();
    assert_eq!(archives.len(), 3);
    for folder in archives.iter().chain([&release.join("page")]) {
        let has = |artifact: &Vec<u8>| files(folder).iter().any(|file| holds(&fs::read(file).unwrap(), artifact));
        assert!(artifacts.iter().all(has), "{}", folder.display());
    }

    let opening = &NOTES[..30];
    for file in files(&release) {
        let bytes =
            [file.strip_prefix(&release).unwrap().as_os_str().as_encoded_bytes(), &fs::read(&file).unwrap()].concat();
        for trace in [ID, "Qwyjibo", opening, &opening.replace(' ', "")] {
            assert!(!holds(&bytes, trace.as_bytes()), "{} holds {trace}", file.display());
        }
    }
}

/// Unpacks an archive into a folder beside it.
fn unpack(file: &Path) -> Option<PathBuf> {
    let name = file.to_str()?;
    let words: &[&str] = match file.extension()?.to_str()? {
        "tgz" | "crate" => &["tar", "-xzf", name],
        "whl" => &["python3", "-m", "zipfile", "-e", name, "."],
        _ => return None,
    };
    let folder = file.with_added_extension("unpacked");
    fs::create_dir(&folder).unwrap();
    succeed(Command::new(words[0]).args(&words[1..]).current_dir(&folder));
    Some(folder)
}
