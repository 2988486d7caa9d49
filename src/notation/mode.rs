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

/// Words that may follow a psalm tone's ending, or stand for one. The first three mean that it is transposed.
const QUALIFIERS: [&str; 9] = ["t", "tr", "transp", "alt", "irreg", "per", "sol", "star", "textsuperscript"];

/// The mode, `"1"` to `"8"`, if the field gives one that can be trusted, and whatever else it says.
pub(crate) fn mode_field(field: &str) -> (Option<String>, Option<Caveat>) {
    // Nearly every row of a large export has a lone digit.
    if let [b'1'..=b'8'] = field.as_bytes() {
        return (Some(field.to_owned()), None);
    }
    let field = bare(field).to_ascii_lowercase();
    match (without_ending(&field), split(&field)) {
        ((None, Some(Caveat::Unrecognised)), Some(_)) if field.contains('?') => (None, Some(Caveat::Doubtful)),
        ((None, Some(Caveat::Unrecognised)), Some((mode, ending))) => {
            let last = words(ending).last().unwrap_or_default();
            let is_transposed = qualifier(last).is_some_and(|index| index < 3);
            (Some(mode.to_string()), is_transposed.then_some(Caveat::Transposed))
        }
        (plain, _) => plain,
    }
}

/// The psalm tone's ending as the field spells it: the `G*` of `VIII G*`. The tonus peregrinus has no mode, and
/// counts as an ending.
pub(crate) fn mode_ending(field: &str) -> Option<String> {
    let field = bare(Some(field).filter(|field| field.contains(char::is_alphabetic))?);
    let small = field.to_ascii_lowercase();
    if small == "p" || words(&small).any(|word| word == "per" || word.starts_with("pereg")) {
        return Some("peregrinus".to_owned());
    }
    let (_, ending) = split(&small).filter(|_| without_ending(&small).1 == Some(Caveat::Unrecognised))?;
    let ending = field[field.len() - ending.len()..].replace("\\textsuperscript", "").replace(['{', '}', ')'], "");
    Some(ending).filter(|ending| ending.contains(char::is_alphabetic) && !ending.eq_ignore_ascii_case("t"))
}

/// A field without the word "mode" and the punctuation around it.
fn bare(field: &str) -> &str {
    let field = field.trim().trim_end_matches([';', '.']);
    let opens = |word: &&str| field.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let word = ["modus", "mode", "modo", "tonus", "tone", "ton"].into_iter().find(opens).unwrap_or_default();
    field[word.len()..].trim_start_matches(['.', ':']).trim()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn qualifier(word: &str) -> Option<usize> {
    QUALIFIERS.iter().position(|known| word == *known || known.len() > 2 && word.starts_with(known))
}

/// The mode and the rest of a field such as `8g`, `viii. g2` or `4 a*`. An ending is named for its last note.
fn split(field: &str) -> Option<(usize, &str)> {
    let roman = field.len() - field.trim_start_matches(['i', 'v']).len();
    let (numeral, rest) = field.split_at_checked(roman.max(1))?;
    let mode = NAMES.iter().position(|names| names.split(' ').any(|name| name == numeral))?;
    let ending = rest.trim_start_matches(|c: char| c.is_whitespace() || ".,:-–_(~*".contains(c));
    let is_known = |word: &str| matches!(word.as_bytes(), [b'a'..=b'h']) || qualifier(word).is_some();
    // A digit that follows no letter is a second mode, and `it` is a word.
    let has_second_mode = ending.split([',', '/', '-']).skip(1).any(|part| part.trim().starts_with(char::is_numeric));
    let is_ending = ending.starts_with(char::is_alphabetic) && words(ending).all(is_known) && !has_second_mode;
    (is_ending && field != "it" || ending.is_empty()).then_some((mode + 1, ending))
}

/// Reads a field in small letters by the conventions of Cantus.
fn without_ending(field: &str) -> (Option<String>, Option<Caveat>) {
    let field = field.trim_end_matches("mode").trim();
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
