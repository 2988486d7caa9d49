//! Resolves a label however it is romanised. Identity comes from the table's aliases; likeness only suggests.

use std::collections::BTreeMap;

use unicode_normalization::char::decompose_canonical;

use super::Label;

/// Every known spelling, folded, with the number of its label.
pub(crate) struct Names(BTreeMap<String, usize>);

impl Names {
    pub(crate) fn new(labels: &[Label]) -> Self {
        let first = |label: &Label| labels.partition_point(|other| other.name < label.name);
        // Of two names that fold alike, the commoner label keeps the loose spellings.
        let mut labels: Vec<&Label> = labels.iter().collect();
        labels.sort_by_key(|label| std::cmp::Reverse(label.currency as u8));
        let keys = |label: &Label| label.spellings().map(fold).chain([exact(&label.name)]).collect::<Vec<_>>();
        Self(labels.iter().flat_map(|label| keys(label).into_iter().map(|key| (key, first(label)))).collect())
    }

    /// Each spelling that would name two labels. Canonical names are told apart by their exact letters, as Kanada and Kannada are.
    pub(crate) fn clashes(labels: &[Label]) -> Vec<String> {
        let names = Self::new(labels);
        let all = labels.iter().flat_map(|label| label.spellings().map(move |name| (&label.name, name)));
        let clash = |(own, name): (&String, &str)| {
            let other = &labels[names.resolve(name)?].name;
            (other != own).then(|| format!("{own}: the name {name:?} also means {other}"))
        };
        let twice = labels.windows(2).filter(|pair| pair[0].key() == pair[1].key());
        all.filter_map(clash)
            .chain(twice.map(|pair| format!("{}: it is in the table twice: give one entry a `form`", pair[0].name)))
            .collect()
    }

    pub(crate) fn resolve(&self, name: &str) -> Option<usize> {
        let find = |name: &str| self.0.get(&exact(name)).or_else(|| self.0.get(&fold(name))).copied();
        // "Bhoop (Bhupali)" gives one raga twice, but in "Dhanashri (Purvi ang)" the brackets change it.
        find(name).or_else(|| name.split_once('(').and_then(|(a, b)| find(a).filter(|&label| find(b) == Some(label))))
    }

    /// Up to three labels that `name` may have meant, likeliest first.
    pub(crate) fn suggest(&self, name: &str) -> Vec<usize> {
        let name: String = fold(name).chars().take(60).collect();
        let mut likeness: Vec<(f64, usize)> = self
            .0
            .iter()
            .filter(|(known, _)| !known.starts_with('='))
            .map(|(known, &label)| (strsim::jaro_winkler(&name, known), label))
            .collect();
        likeness.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut labels = Vec::new();
        for (likeness, label) in likeness {
            if likeness >= 0.8 && labels.len() < 3 && !labels.contains(&label) {
                labels.push(label);
            }
        }
        labels
    }
}

/// A name's own letters, as a key that no folded name can be.
fn exact(name: &str) -> String {
    format!("={}", name.trim().to_lowercase())
}

/// Spellings that romanisations and printers choose between freely, in the order that they are applied.
const SAME: [(&str, &str); 17] = [
    ("ee", "i"),
    ("oo", "u"),
    ("ow", "au"),
    ("ou", "au"),
    ("w", "v"),
    ("b", "v"),
    ("y", "i"),
    ("f", "p"),
    ("ी", "ि"),
    ("ू", "ु"),
    ("ब", "व"),
    ("ँ", "ं"),
    ("ङ्", "ं"),
    ("ञ्", "ं"),
    ("ण्", "ं"),
    ("न्", "ं"),
    ("म्", "ं"),
];

/// Words that go with a name and are no part of it, as `SAME` leaves them.
const NO_NAME: [&str; 21] = [
    "rag",
    "raga",
    "raag",
    "raaga",
    "ragam",
    "raagam",
    "raagu",
    "ragu",
    "mishra",
    "misra",
    "mode",
    "राग",
    "रागु",
    "रागं",
    "रागमु",
    "राकं",
    "रागिनि",
    "रागिणि",
    "मिश्र",
    "मिसर",
    "मिशर",
];

/// A letter without its diacritics. Unicode lays all Indian scripts out alike, so each falls on its Devanagari fellow.
fn devanagari(c: char) -> Option<char> {
    let c = match c {
        // Gurmukhi's tippi is a nasal, and its addak only doubles a letter.
        '\u{a70}' => 'ं',
        '\u{a71}' => return None,
        '\u{980}'..='\u{d7f}' => char::from_u32(0x900 + c as u32 % 0x80)?,
        _ => c,
    };
    (!matches!(c, '\u{300}'..='\u{36f}' | '\u{93c}' | '\u{200c}' | '\u{200d}')).then_some(c)
}

/// What is left of a name once case, diacritics, vowel length, aspiration and the words "raga" and "mishra" are gone.
pub(crate) fn fold(name: &str) -> String {
    // `nfd()` would link the compatibility tables too, which a page would have to download.
    let mut parts = Vec::new();
    name.chars().for_each(|c| decompose_canonical(c, |part| parts.push(part)));
    let plain: String = parts.into_iter().filter_map(devanagari).flat_map(char::to_lowercase).collect();
    let mut key = String::new();
    for word in plain.split(|c: char| !c.is_alphanumeric() && c != '्') {
        let word = SAME.iter().fold(word.to_owned(), |word, (from, to)| match word.contains(from) {
            true => word.replace(from, to),
            false => word,
        });
        if !NO_NAME.contains(&word.as_str()) {
            key.push_str(&word);
        }
    }
    let mut letters: Vec<char> = key.chars().collect();
    letters.dedup_by(|c, before| c.is_alphabetic() && (c == before || *c == 'h' && !"aeiou".contains(*before)));
    // Hindi drops the final a that Sanskrit spellings keep, and the south adds an m to it.
    let is_long = letters.len() > 5 && letters.ends_with(&['a', 'm']);
    letters.pop_if(|_| is_long);
    letters.pop_if(|c| *c == 'a');
    letters.into_iter().collect()
}
