//! The shape of `src/`, as docs/architecture.md gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each source file's path inside `src/`, and its code without comments or tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let source = |file: std::path::PathBuf| {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (name.ends_with(".rs") && !name.contains("tests")).then(|| {
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            (name, code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
        })
    };
    files.filter_map(source).collect()
}

#[test]
fn few_files_name_a_tradition() {
    let may = ["tradition/", "notation/", "formats/", "paper/", "artifact/v1.rs", "segment/stored.rs"];
    let names = |code: &str| {
        let variants =
            ["Raga", "Chant", "Carnatic"].map(|name| [format!("Tradition::{name}"), format!("Self::{name},")]);
        let strings = ["raga", "chant", "carnatic", "hindustani"].map(|name| format!("\"{name}\""));
        variants.as_flattened().iter().chain(&strings).any(|name| code.contains(name))
    };
    let files = sources().into_iter().filter(|(name, code)| !may.iter().any(|it| name.starts_with(it)) && names(code));
    let files: Vec<String> = files.map(|(name, _)| name).collect();
    assert!(files.contains(&"melody/dialect.rs".into()) && files.len() <= 3, "{files:?}");
}

/// The first name of each path that follows `crate::`, inside braces too.
fn imported(code: &str) -> Vec<&str> {
    let word =
        |text: &'_ str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().len();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| &path.trim_start()[..word(path)]).collect()
}

#[test]
fn imports_run_one_way() {
    let sources = sources();
    let lib = &sources.iter().find(|(name, _)| name == "lib.rs").unwrap().1;
    // What the crate's root re-exports belongs to the module that it comes from.
    let mut homes = BTreeMap::new();
    for (module, names) in
        lib.split("pub use ").skip(1).map(|it| it.split(';').next().unwrap().split_once("::").unwrap())
    {
        homes.extend(names.split(|c: char| !c.is_alphanumeric()).map(|name| (name, module)));
    }
    let mut needs: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (module, code) in sources.iter().filter_map(|(name, code)| Some((name.split_once('/')?.0, code))) {
        let others =
            imported(code).into_iter().filter(|name| !name.is_empty()).map(|name| *homes.get(name).unwrap_or(&name));
        needs.entry(module).or_default().extend(others.filter(|other| *other != module));
    }
    assert!(needs["melody"].is_empty() && needs["cli"].contains("identify"), "{needs:?}");
    while let Some(free) =
        needs.iter().find(|(_, others)| others.iter().all(|it| !needs.contains_key(it))).map(|it| *it.0)
    {
        needs.remove(free);
    }
    assert!(needs.is_empty(), "these are in a cycle, or need one: {needs:?}");
}
