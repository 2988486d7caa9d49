//! Refuses to embed an artifact that is truncated or damaged.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/artifact/header.rs"]
mod header;

const SHIPPED: &str = "src/shipped.pakad";

fn main() {
    println!("cargo::rerun-if-changed={SHIPPED}");
    if std::env::var_os("CARGO_FEATURE_SHIPPED").is_some()
        && let Err(error) = header::ARTIFACT.payload(&std::fs::read(SHIPPED).unwrap_or_default())
    {
        println!("cargo::error={SHIPPED}: {error}. `git restore {SHIPPED}` brings the committed one back.");
    }
}
