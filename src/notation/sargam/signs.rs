//! The numbers and signs that stand around the notes of a line.

use crate::notation::plain::{KOMAL, run};

pub(super) fn blanks(bytes: &[u8]) -> usize {
    run(bytes, |byte| byte == b' ' || byte == b'\t')
}

/// The length of a line's bullet or number: `*`, `3.`, `(3)`, `iv)` or `b)`.
pub(super) fn numbering(line: &[u8]) -> usize {
    let bullets = run(line, |byte| b"*>#".contains(&byte));
    if bullets > 0 && matches!(line.get(bullets), Some(b' ' | b'\t')) {
        return bullets + 1;
    }
    let open = usize::from(matches!(line, [b'(' | b'[', ..]));
    let digits = run(&line[open..], |byte| byte.is_ascii_digit());
    let letters = match line[open..] {
        [b'a'..=b'c' | b'e' | b'f' | b'x'..=b'z', b')' | b'.', b' ' | b'\t', ..] => 1,
        _ => run(&line[open..], |byte| b"ivIV".contains(&byte)),
    };
    let end = open + digits.max(letters);
    match line[end..] {
        _ if end == open => 0,
        [b'.', b')', ..] => end + 2,
        // A time in a recording.
        [b':', b'0'..=b'5', b'0'..=b'9', b' ' | b'\t' | b')' | b']', ..] if digits > 0 => end + 4,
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

/// The length of what closes a label: its brackets, a colon or a dash, and any bold marks.
pub(super) fn closing(bytes: &[u8]) -> usize {
    let mut at = run(bytes, |byte| b")]*".contains(&byte) || byte == KOMAL);
    at += usize::from(matches!(bytes[at..], [b'.'] | [b'.', b' ', ..]));
    let gap = run(&bytes[at..], |byte| byte == b' ');
    at += match bytes[at + gap..] {
        [b':', b'-', ..] | [b'-' | b'=', b'>' | b':', ..] => gap + 2,
        [b':' | b'-' | b'=', ..] => gap + 1,
        _ => 0,
    };
    at + run(&bytes[at..], |byte| byte == b'*' || byte == KOMAL)
}

/// The length of `I`, `II` or `l`, where one stands alone for a danda.
pub(super) fn letter_bar(bytes: &[u8]) -> Option<usize> {
    let length = run(&bytes[..bytes.len().min(4)], |byte| byte == bytes[0]);
    let ends = bytes.get(length).is_none_or(|byte| b" \t|{}()".contains(byte));
    (matches!(bytes[0], b'I' | b'l') && length <= 2 && ends).then_some(length)
}

/// Whether a line has nothing but beat numbers, tala signs and rules.
pub(super) fn is_tala_row(line: &[u8]) -> bool {
    let is_sign = |byte: &u8| byte.is_ascii_digit() || b"xXoO+".contains(byte);
    line.iter().any(is_sign) && line.iter().all(|byte| is_sign(byte) || b" \t|-_.,'()Il".contains(byte))
}
