//! Format 1 of artifacts, which is frozen. It is only read, and becomes format 2 as it is.

use serde::Deserialize;

use super::v2::{self, Packed};

#[derive(Deserialize)]
pub(super) struct Artifact {
    credits: Vec<v2::Credit>,
    tuning: Tuning,
    palette: Vec<v2::Note>,
    theory: Theory,
    examples: Vec<v2::Example>,
    learned: Option<v2::Weights>,
    profiles: Option<Box<Profiles>>,
}

#[derive(Deserialize)]
struct Tuning {
    /// For ragas, then for chant.
    traditions: [Blend; 2],
    trust: f32,
    fewest_notes: u64,
    abstain: [f32; 3],
    prior: [f32; 4],
    modes: Vec<(String, f32)>,
    heuristic: [f32; 10],
    rerank: [f32; 3],
}

/// The cap, the doubt, and the signals' weights by their places in `SIGNALS`.
type Blend = (u64, f32, Vec<(u32, f32)>);

const SIGNALS: [&str; 9] =
    ["theory", "notes", "moves", "holds", "cadences", "register", "nearest", "passages", "learned"];

#[derive(Deserialize)]
enum Theory {
    Ragas(Vec<Raga>),
    Modes,
}

#[derive(Deserialize)]
struct Raga {
    name: String,
    aliases: Vec<String>,
    thaat: String,
    currency: v2::Currency,
    swaras: [u16; 5],
    aroh: Packed,
    avroh: Packed,
    phrases: Vec<Packed>,
    chalan: Vec<Packed>,
}

#[derive(Deserialize)]
struct Profiles {
    shares: [u16; 8],
    aspects: [[[u16; 32]; 7]; 8],
}

impl Artifact {
    /// Format 1 left the modes to the library, so a chant artifact comes out with no labels.
    pub(super) fn migrate(self) -> v2::Artifact {
        let Self { credits, tuning, palette, theory, examples, learned, profiles } = self;
        let (tradition, labels) = match theory {
            Theory::Ragas(ragas) => ("raga", ragas.into_iter().map(Raga::migrate).collect()),
            Theory::Modes => ("chant", Vec::new()),
        };
        let profiles = profiles.map(|profiles| {
            let modes = [2, 2, 4, 4, 5, 5, 7, 7].into_iter().zip(profiles.shares).zip(profiles.aspects);
            modes.map(|((home, share), aspects)| v2::Profile { home, share, aspects }).collect()
        });
        let (tradition, tuning, learned) = (tradition.into(), tuning.migrate(), learned.map(|weights| (1, weights)));
        v2::Artifact { tradition, credits, tuning, palette, labels, examples, learned, profiles }
    }
}

impl Raga {
    fn migrate(self) -> v2::Label {
        let Self { name, aliases, thaat, currency, swaras, aroh, avroh, phrases, chalan } = self;
        let facts = vec![("thaat".into(), thaat)];
        v2::Label { name, aliases, facts, currency, swaras, aroh, avroh, phrases, chalan, profile: None }
    }
}

impl Tuning {
    fn migrate(self) -> Vec<(String, f32)> {
        let mut knobs = Vec::new();
        let mut add = |table: &str, names: &str, values: &[f32]| {
            knobs.extend(names.split(' ').zip(values).map(|(name, &value)| (format!("{table}.{name}"), value)));
        };
        for (tradition, (cap, doubt, blend)) in ["raga", "chant"].into_iter().zip(self.traditions) {
            add(tradition, "cap doubt", &[cap as f32, doubt]);
            for (signal, weight) in blend {
                add(&format!("{tradition}.blend"), SIGNALS.get(signal as usize).unwrap_or(&"unknown"), &[weight]);
            }
        }
        add("tonic", "trust", &[self.trust]);
        add("abstain", "fewest_notes", &[self.fewest_notes as f32]);
        add("abstain", "tie foreign surprise", &self.abstain);
        add("prior", "known rare affinal transposed", &self.prior);
        self.modes.iter().for_each(|(name, weight)| add("modes", name, &[*weight]));
        let heuristic = "note_set vadi variants pakad boundaries movement recall forbidden samvadi rank";
        add("heuristic", heuristic, &self.heuristic);
        add("rerank", "alpha tau null", &self.rerank);
        knobs
    }
}
