//! The words and numbers that stand around the notes of a page.

use crate::notation::plain::{fold, is_letter, run};

/// Names of sections, which notes may follow.
const SECTIONS: &str = "sthayi sthai sthaayi sthayee asthayi asthai astai antara antra antaraa sanchari abhog manjha \
    mukhda mukhra aroh aroha aaroh aaroha arohan arohana arohanam avroh avroha avaroh avaroha avrohan avarohan \
    avarohana avarohanam pakad pakar chalan alap aalap alaap taan tan tihai toda jhala gat bandish alankar palta \
    sargam notes notation line verse chorus intro interlude ascent descent ascending descending \
    स्थायी स्थाई अस्थाई अंतरा अन्तरा संचारी आभोग आरोह अवरोह पकड पकड\u{93c} पक\u{95c} चलन आलाप तान \
    স্থা\u{9df}ী স্থায\u{9bc}ী সঞ্চারী আরোহণ অবরোহ অবরোহণ ਸਥਾਈ ਅਸਥਾਈ ਅੰਤਰਾ ਪਕੜ";

/// Words that open a line about the music. The swaras that it names are no melody.
const FACTS: &str = "vadi vaadi samvadi samvaadi samavadi samwadi nyas nyasa varjit varjya vishranti thaat jati jaati \
    time lyric lyrics bol bols theka chords वादी संवादी सम्वादी न्यास वर्जित वर्ज्य थाट जाति समय ठेका বাদী সমবাদী সম্বাদী";

const QUALIFIERS: [(&str, i8); 3] = [
    ("komal flat कोमल ক\u{9c7}\u{9be}মল", -1),
    ("tivra teevra tivr teevr tivar teevar tibra sharp तीव्र তীব্র ਤੀਵਰ কড\u{9bc}ি ক\u{9dc}ি", 1),
    ("shuddha shuddh shudh shudha suddha शुद्ध ਸ\u{a3c}ੁੱਧ", 0),
];

fn is_among(list: &str, word: &[u8]) -> bool {
    let mut known = list.split(' ');
    if !word.is_ascii() {
        return known.any(|known| !known.is_ascii() && known.chars().flat_map(fold).eq(word.iter().copied()));
    }
    // The search of the whole list is quick, and nearly always fails.
    str::from_utf8(&word.to_ascii_lowercase()).is_ok_and(|word| list.contains(word) && known.any(|known| known == word))
}

pub(super) fn is_fact(word: &[u8]) -> bool {
    is_among(FACTS, word)
}

/// The semitones by which a word such as `komal` moves a swara.
pub(super) fn qualifier(word: &[u8]) -> Option<i8> {
    QUALIFIERS.iter().find(|(list, _)| is_among(list, word)).map(|&(_, shift)| shift)
}

/// The shift and the length of `(k)`, `(t)` or `(komal)` at the start of `bytes`.
pub(super) fn bracketed_qualifier(bytes: &[u8]) -> Option<(i8, usize)> {
    let word = &bytes[1..1 + run(&bytes[1..], is_letter)];
    let shift = match word {
        b"k" | b"K" => -1,
        b"t" | b"T" => 1,
        [_, _, _, ..] => qualifier(word)?,
        _ => return None,
    };
    (bytes.get(word.len() + 1) == Some(&b')')).then_some((shift, word.len() + 2))
}

/// The length of a heading such as `Antara 2 -` at the start of `bytes`, where `word` is the length of the first word.
pub(super) fn section(bytes: &[u8], word: usize) -> Option<usize> {
    if !is_among(SECTIONS, &bytes[..word]) {
        return None;
    }
    let mut at = word + blanks(&bytes[word..]);
    let dash = usize::from(matches!(bytes[at..], [b'-', b'0'..=b'9', ..]));
    at += dash + run(&bytes[at + dash..], |byte| byte.is_ascii_digit());
    at += run(&bytes[at..], |byte| b")]*".contains(&byte));
    at += usize::from(matches!(bytes[at..], [b'.'] | [b'.', b' ', ..]));
    at += blanks(&bytes[at..]);
    at += usize::from(matches!(bytes[at..], [b'-' | b'=', ..]));
    Some(at + colon(&bytes[at..]))
}

/// The length of the `:` or `:-` that closes a label, with any bold marks after it.
pub(super) fn colon(bytes: &[u8]) -> usize {
    match bytes {
        [b':', b'-', ..] => 2,
        [b':', rest @ ..] => 1 + run(rest, |byte| byte == b'*'),
        _ => 0,
    }
}

pub(super) fn blanks(bytes: &[u8]) -> usize {
    run(bytes, |byte| byte == b' ' || byte == b'\t')
}

/// The length of a line's bullet or number: `*`, `3.`, `(3)`, `iv)` or `b)`.
pub(super) fn numbering(line: &[u8]) -> usize {
    if let [b'*' | b'>' | b'#', b' ', ..] = line {
        return 2;
    }
    let open = usize::from(matches!(line, [b'(' | b'[', ..]));
    let digits = run(&line[open..], |byte| byte.is_ascii_digit());
    let letters = match line[open..] {
        [b'a'..=b'c', b')' | b'.', b' ', ..] => 1,
        _ => run(&line[open..], |byte| b"ivIV".contains(&byte)),
    };
    let end = open + digits.max(letters);
    match line[end..] {
        _ if end == open => 0,
        [b'.', b')', ..] => end + 2,
        [b'.' | b')' | b']' | b':', ..] => end + 1,
        [b'-', ..] if digits > 0 => end + 1,
        [b' ' | b'\t' | b'|', ..] if digits > 0 => end,
        _ => 0,
    }
}

/// The length of `x2`, `2x`, `(2)` or `(2 times)` at the start of `bytes`.
pub(super) fn repeat(bytes: &[u8]) -> Option<usize> {
    let times = |at: usize| usize::from(matches!(bytes.get(at), Some(b'x' | b'X')));
    let open = usize::from(matches!(bytes, [b'(' | b'[', ..]));
    let start = open + times(open);
    let digits = run(&bytes[start..], |byte| byte.is_ascii_digit());
    let mut end = start + digits;
    end += if bytes[end..].starts_with(b" times") { 6 } else { times(end) };
    let closed = open == 0 || matches!(bytes.get(end), Some(b')' | b']'));
    (digits > 0 && closed && end + open > digits).then_some(end + open)
}
