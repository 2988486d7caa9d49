//! Refuses to embed an artifact that is truncated or damaged.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/artifact/header.rs"]
mod header;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_SHIPPED").is_none() {
        return;
    }
    let files = std::fs::read_dir("src").into_iter().flatten().flatten().map(|entry| entry.path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "pakad")) {
        let name = file.display();
        println!("cargo::rerun-if-changed={name}");
        if let Err(error) = header::ARTIFACT.payload(&std::fs::read(&file).unwrap_or_default()) {
            println!("cargo::error={name}: {error}. `git restore {name}` brings the committed one back.");
        }
    }
}
