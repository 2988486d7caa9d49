//! The mode field of the Cantus Database and of GregoBase, which is free text.

use crate::Caveat;

const NAMES: [&str; 8] = [
    "1 i dorian protusauthentic protusauthentus",
    "2 ii hypodorian protusplagal protusplagalis",
    "3 iii phrygian deuterusauthentic deuterusauthentus",
    "4 iv hypophrygian deuterusplagal deuterusplagalis",
    "5 v lydian tritusauthentic tritusauthentus",
    "6 vi hypolydian tritusplagal tritusplagalis",
    "7 vii mixolydian tetrardusauthentic tetrardusauthentus",
    "8 viii hypomixolydian tetrardusplagal tetrardusplagalis",
];

/// The mode, `"1"` to `"8"`, if the field gives one that can be trusted, and whatever else it says.
pub(crate) fn mode_field(field: &str) -> (Option<String>, Option<Caveat>) {
    let field = field.trim().trim_end_matches([';', '.']).to_ascii_lowercase();
    let field = field.trim_start_matches("modus").trim_start_matches("mode").trim_end_matches("mode").trim();
    // A spreadsheet turns a column of digits into `7.0`.
    let field = field.strip_suffix(".0").unwrap_or(field);
    let joined = field.replace([' ', '-'], "");
    let numeral = joined.len() <= 4 && joined.len() < field.len();
    if let Some(mode) = NAMES.iter().position(|names| !numeral && names.split(' ').any(|name| name == joined)) {
        return (Some((mode + 1).to_string()), None);
    }
    let parts = field.split(['/', ',', '-', '–', ' ']).map(|part| part.trim_matches(['?', '*', 't', 's']));
    let modes: Vec<_> = parts.filter(|part| !part.is_empty() && *part != "or").collect();
    let is_mode = |part: &&str| NAMES.iter().any(|names| names.split(' ').take(2).any(|name| name == *part));
    match modes[..] {
        [] if field.contains('?') && field.contains('t') => (None, Some(Caveat::Doubtful)),
        [] | ["r"] => (None, None),
        [_, _, ..] if modes.iter().all(is_mode) => (None, Some(Caveat::Several)),
        [mode] if is_mode(&mode) && field.contains('?') => (None, Some(Caveat::Doubtful)),
        [mode @ ("1" | "2" | "3" | "4" | "5" | "6" | "7" | "8")] if field.contains(['t', 's', '*']) => {
            (Some(mode.to_owned()), Some(if field.contains('t') { Caveat::Transposed } else { Caveat::Special }))
        }
        _ => (None, Some(Caveat::Unrecognised)),
    }
}
