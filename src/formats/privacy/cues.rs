//! A quick test for the words of which every mark has one. Nearly all notation and most prose is let go here, unsplit.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::{Class, LISTS, is_unsaid};

struct Cues {
    /// A bit for each hash of four bytes, which rules out nearly every place in a text.
    hashes: Vec<u64>,
    /// The words in Latin letters, by their first four bytes.
    words: FxHashMap<u32, Vec<&'static str>>,
    /// The first three characters of each of the others.
    indic: FxHashSet<[char; 3]>,
}

impl Cues {
    /// The last four bytes after one more, in small letters and with a space for any other sign.
    fn shift(last_four: u32, byte: u8) -> u32 {
        last_four << 8 | u32::from(if byte.is_ascii_alphabetic() { byte | 0x20 } else { b' ' })
    }

    fn bit(four: u32) -> (usize, u64) {
        let hash = four.wrapping_mul(0x9e37_79b1) >> 16;
        (hash as usize / 64, 1 << (hash % 64))
    }
}

/// Each three characters in a row.
fn triples(text: &str) -> impl Iterator<Item = [char; 3]> {
    text.chars().filter(|&c| !is_unsaid(c)).scan([' '; 3], |last, c| {
        *last = [last[1], last[2], c];
        Some(*last)
    })
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    use Class::*;
    let is_cue = |class| {
        matches!(class, Private | Withdrawn | Opens | Shows | Hides | Allows | Locks | Password | Starts)
            || matches!(class, Level | Hint | Tags | Spread)
    };
    let lists = LISTS.into_iter().filter(|&(class, _)| is_cue(class)).map(|(_, list)| list);
    let mut cues = Cues { hashes: vec![0; 1 << 10], words: FxHashMap::default(), indic: FxHashSet::default() };
    // The parts of "visibility" are for its misspellings.
    for word in lists.chain(["only केवल सिर्फ opt who pubd progress visi bility"]).flat_map(|list| list.split(' '))
    {
        let stem = word.split(|c: char| !c.is_ascii()).next().unwrap_or_default();
        if stem.is_empty() {
            cues.indic.extend(triples(word).nth(2));
        } else if stem.len() >= 3 {
            let four = stem.bytes().chain([b' ']).take(4).fold(0, Cues::shift);
            let (at, bit) = Cues::bit(four);
            cues.hashes[at] |= bit;
            cues.words.entry(four).or_default().push(stem);
        }
    }
    cues
});

/// Whether a text could hold a mark.
pub(super) fn has_cue(text: &str) -> bool {
    let (Cues { hashes, words, indic }, bytes, mut four) = (&*CUES, text.as_bytes(), 0);
    // Full-width forms and invisible signs could hide any word.
    let could_hide = |c| matches!(c, '！'..='～' | '\u{ad}' | '\u{200b}'..='\u{200d}');
    if !text.is_ascii() && (text.contains(could_hide) || triples(text).any(|three| indic.contains(&three))) {
        return true;
    }
    // Every word has three letters in a row, which notes with spaces between them have not.
    let is_letter = |byte: u8| (byte | 0x20).wrapping_sub(b'a') < 26;
    if !bytes.array_windows().fold(false, |any, &[a, b, c]| any | is_letter(a) & is_letter(b) & is_letter(c)) {
        return false;
    }
    for end in 0..=bytes.len() {
        four = Cues::shift(four, bytes.get(end).copied().unwrap_or(b' '));
        let (at, bit) = Cues::bit(four);
        let stands =
            |word: &&str| bytes[end - 3..].get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
        if hashes[at] & bit != 0 && words.get(&four).is_some_and(|words| words.iter().any(stands)) {
            return true;
        }
    }
    false
}
