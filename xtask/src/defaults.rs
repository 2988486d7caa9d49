//! Fills in the repository's paths for the flags that a command line leaves out.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The shipped artifact of Hindustani ragas.
pub const ARTIFACT: &str = "src/shipped.pakad";
pub const PUBLIC: &str = "corpus-src/public";
pub const CARNATIC_PUBLIC: &str = "corpus-src/carnatic-public";
pub const PRIVATE: &str = "corpus-src/private";
pub const TABLE: &str = "corpus-src/ragas";
pub const TUNING: &str = "corpus-src/tuning.toml";

/// An artifact that is built into the library.
pub struct Shipped {
    pub tradition: &'static str,
    pub file: &'static str,
    from: Sources,
}

enum Sources {
    /// A table and public pieces, in the repository.
    Repository { table: &'static str, public: &'static str },
    /// Real music under `PAKAD_DATA`, of which only weights are kept, and the music that tests them.
    Data { public: &'static str, tests: &'static [&'static str] },
}

/// Every shipped artifact. A command line that names no tradition means the first.
pub const SHIPPED: &[Shipped] = &[
    Shipped { tradition: "raga", file: ARTIFACT, from: Sources::Repository { table: TABLE, public: PUBLIC } },
    Shipped {
        tradition: "carnatic",
        file: "src/shipped-carnatic.pakad",
        from: Sources::Repository { table: "corpus-src/carnatic-ragas", public: CARNATIC_PUBLIC },
    },
    Shipped {
        tradition: "chant",
        file: "src/shipped-chant.pakad",
        from: Sources::Data { public: "gregobase", tests: &["gregobase", "chant/cantus"] },
    },
];

/// A path in the repository, relative to the current folder where it lies inside that.
pub fn path(inside: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the repository");
    let (path, here) = (root.join(inside), std::env::current_dir().unwrap_or_default());
    path.strip_prefix(here).unwrap_or(&path).to_owned()
}

/// The command lines to run. A bare `build-corpus` or `eval` gives one for every artifact whose sources are at hand.
pub fn fill(words: Vec<OsString>) -> Vec<Vec<OsString>> {
    let data = std::env::var_os("PAKAD_DATA").map(PathBuf::from);
    let text: Vec<_> = words.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    let text: Vec<&str> = text.iter().flat_map(|word| word.splitn(2, '=')).collect();
    if let ["build-corpus" | "eval"] | ["build-corpus", "--check"] = text[..] {
        let at_hand = |shipped: &&Shipped| {
            let is_missing = matches!(shipped.from, Sources::Data { .. }) && data.is_none();
            if is_missing {
                eprintln!("{} is passed over, as PAKAD_DATA is not set", shipped.file);
            }
            !is_missing
        };
        return SHIPPED.iter().filter(at_hand).map(|it| it.fill(words.clone(), data.as_deref())).collect();
    }
    let named = SHIPPED.iter().find(|it| text.windows(2).any(|pair| pair == ["--tradition", it.tradition]));
    vec![named.unwrap_or(&SHIPPED[0]).fill(words.clone(), data.as_deref())]
}

impl Shipped {
    /// What a release calls it.
    pub fn name(&self) -> &'static str {
        if self.file == ARTIFACT { "ragas" } else { self.tradition }
    }

    /// Its table and its pieces, if they are in the repository.
    pub fn sources(&self) -> Option<[&'static str; 2]> {
        if let Sources::Repository { table, public } = self.from { Some([table, public]) } else { None }
    }

    fn fill(&self, mut words: Vec<OsString>, data: Option<&Path>) -> Vec<OsString> {
        let has = |flag: &str| words.iter().any(|word| word.to_string_lossy().split('=').next() == Some(flag));
        // Another corpus must not replace a shipped artifact unasked, nor be scored on this one's private pieces.
        let ours = !has("--public") && !has("--corpus");
        let in_data = |inside: &str| data.filter(|_| ours).map(|data| data.join(inside));
        let private = Some(path(PRIVATE)).filter(|folder| folder.exists());
        let (public, table, tests) = match self.from {
            Sources::Repository { table, public } => {
                (Some(path(public)), Some(path(table)), Vec::from_iter(private.clone().filter(|_| ours)))
            }
            Sources::Data { public, tests } => {
                (in_data(public), None, tests.iter().flat_map(|it| in_data(it)).collect())
            }
        };
        let command = words.get(1).and_then(|command| command.to_str()).unwrap_or_default();
        // With no artifact named, the embedded ones are these same files, and the pieces' tradition chooses among them.
        let corpus = (!has("--private") || has("--tradition")).then(|| path(self.file));
        let (corpus, tuning) = (("--corpus", corpus), ("--tuning", Some(path(TUNING))));
        let tests = tests.into_iter().map(|test| ("--private", Some(test)));
        let defaults: Vec<(&str, Option<PathBuf>)> = match command {
            "build-corpus" => {
                vec![("--public", public), ("--out", ours.then(|| path(self.file))), ("--table", table), tuning]
            }
            "eval" => tests.chain([corpus]).collect(),
            "tune" => tests.chain([corpus, tuning]).collect(),
            _ => Vec::new(),
        };
        let missing = defaults.into_iter().filter(|(flag, _)| !has(flag));
        let mut added: Vec<OsString> =
            missing.filter_map(|(flag, path)| Some([flag.into(), path?.into()])).flatten().collect();
        if command == "build-corpus" {
            // Always, so that no --public, however wide, can take the private folder in.
            added.extend(private.into_iter().flat_map(|folder| ["--private".into(), folder.into()]));
        }
        // A few of GregoBase's scores are faulty.
        let flags: &[&str] = match (command, &self.from) {
            ("build-corpus", Sources::Data { .. }) => &["--weights-only", "--skip-bad"],
            ("eval", Sources::Data { .. }) => &["--skip-bad"],
            _ => &[],
        };
        added.extend(flags.iter().filter(|flag| ours && !has(flag)).map(OsString::from));
        words.extend(added);
        words
    }
}
