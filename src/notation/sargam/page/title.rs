//! Finds the raga's name in a title such as `Raag Durga (Jhaptaal)`.

use std::ops::Range;

use crate::notation::plain::KOMAL;
use crate::notation::sargam::words::{self, Class, Said};

/// The most words in a raga's name, and in a title.
const NAME: usize = 4;
const TITLE: usize = 16;

/// A raga's name in a line.
#[derive(Clone)]
pub(super) struct Name {
    pub span: Range<usize>,
    /// Whether the line is a title, and not a sentence or a verse that mentions the raga.
    pub is_title: bool,
    /// Whether it has more to show for a title than its words: a tala, a capital or a colon.
    pub is_plain: bool,
}

pub(super) fn name(bytes: &[u8], line: Range<usize>) -> Option<Name> {
    let words: Vec<_> = words::split(bytes, line.clone())
        .take(TITLE + 1)
        .map(|word| (words::class(&bytes[word.clone()]), word))
        .collect();
    let raga = words.iter().position(|(class, _)| *class == Some(Class::Raga))?;
    // `Similar raga: Deshkar` and `Pakad of raag Deshkar` are no titles, but only the first speaks of another raga.
    let before = Said::of(&bytes[line.start..words[raga].1.start]);
    let gap = |index: usize| bytes[words[index - 1].1.end..words[index].1.start].iter().filter(|&&byte| byte != KOMAL);
    // Text from a PDF may have several spaces between all its words.
    let spaces = |index: usize| gap(index).all(|&byte| byte == b' ').then(|| gap(index).count());
    let space = (1..words.len()).filter_map(spaces).min();
    let joins = |index: usize| match spaces(index) {
        None => gap(index).eq(b"-") || gap(index).eq(b"'"),
        spaces => spaces == space,
    };
    let is_capital = |index: usize| bytes[words[index].1.start].is_ascii_uppercase();
    let is_name = |index: usize| matches!(words[index].0, None | Some(Class::Link | Class::Qualifier(_)));
    if before.is_fact() && (raga == 0 || joins(raga)) {
        return None;
    }

    // `Name of raga: Yaman`, `राग का नाम - यमन`
    let first = (raga + 1..words.len()).find(|&index| words[index].0 != Some(Class::Link));
    let first = first.filter(|&first| {
        let is_led_to = gap(first).all(|byte| b" \t:-=*_|.\"'".contains(byte)) && (first == raga + 1 || !joins(first));
        // Adi is a tala, and Adi Basant a raga.
        let opens_name = matches!(words[first].0, Some(Class::Tala | Class::Row | Class::Form))
            && first + 1 < words.len()
            && joins(first + 1)
            && is_name(first + 1);
        is_led_to && (is_name(first) || opens_name)
    });
    // `Yaman Raag - Eri Aali`
    let follows_name = raga > 0 && joins(raga) && words[raga - 1].0.is_none() && (raga < 3 || !joins(raga - 1));
    let (start, mut end) = match first {
        Some(first) if !follows_name || joins(first) || gap(first).any(|&byte| byte == b':') => {
            (first, (first + 1..words.len()).find(|&index| !joins(index) || !is_name(index)).unwrap_or(words.len()))
        }
        _ if follows_name => ((0..raga).rev().take_while(|&index| joins(index + 1) && is_name(index)).last()?, raga),
        _ => return None,
    };
    let said = Said::of(&bytes[line.clone()]);
    let is_sentence =
        said.has_verb && !words[end..].is_empty() && joins(end.max(1)) || before.has_verb || words.len() > TITLE;
    let is_run_on = end - start > NAME;
    if is_sentence || is_run_on {
        // Only capitals tell where a name ends in a sentence.
        let capitals = (start..end).take_while(|&index| is_capital(index)).count();
        let is_alone = (start + 1..end).next().is_none_or(|next| words[next].0 == Some(Class::Link));
        end = start
            + if capitals > 0 { capitals } else { usize::from(is_alone && !bytes[words[start].1.start].is_ascii()) };
    }
    while end > start && words[end - 1].0 == Some(Class::Link) {
        end -= 1;
    }
    let is_set_off = raga == 0 || start < raga || !joins(raga) || words[raga - 1].0.is_some() || is_capital(raga);
    let has_colon = start > raga && !joins(start);
    (end > start).then(|| Name {
        span: words[start].1.start..words[end - 1].1.end,
        is_title: !is_sentence && !is_run_on && is_set_off,
        is_plain: said.has_form || is_capital(start) || has_colon,
    })
}
