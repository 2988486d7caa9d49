//! How each script spells the swaras as syllables.

use std::sync::LazyLock;

use super::script::{Script, Style, Swara};
use crate::notation::plain::{Alphabet, fold, indic};

/// Sa to Ni, parted by `|`. After a spelling, `?` marks a variant, `!` one that is commoner in lyrics than in notes,
/// `-` komal and `+` tivra.
const TABLES: [&str; 7] = [
    "sa saa? | re ri? | ga gaa? | ma maa? | pa paa? | dha dhaa? da! | ni nee?",
    "sa saa | ri ree rii re? | ga gaa | ma maa | pa paa | da daa dha dhaa | ni nee nii",
    // The last is in visual order, as text copied from a PDF has it.
    "सा स? | रे रि? री! रा! र! | ग गा? | म मा? | प पा? | ध धा? | नि नी ना! न! िन?",
    "সা স? | রে রা র? রি! রী! ঋা- ঋ?- | গা গ জ্ঞা- জ্ঞ?- | মা ম হ্মা+ হ্ম?+ ক্ষা?+ ক্ষ?+ | পা প | ধা ধ দা- দ?- | \
     নি না নী? ন? ণা- ণ?- ণি!-",
    "ਸ ਸਾ | ਰੇ ਰਿ! ਰੀ! ਰਾ! ਰ! | ਗ ਗਾ? | ਮ ਮਾ? ਮੇ?+ | ਪ ਪਾ? | ਧ ਧਾ? | ਨੀ ਨਿ? ਨਾ! ਨ!",
    "ஸ ஸா ச சா ஷ! | ரி ரீ | க கா | ம மா | ப பா | த தா | நி நீ னி? னீ?",
    "స సా | రి రీ | గ గా | మ మా | ప పా | ద దా ధ ధా | ని నీ",
];

/// How well a spelling speaks for notes against lyrics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Rare = 1,
    Variant = 2,
    Usual = 4,
}

pub(super) struct Spelling {
    bytes: Vec<u8>,
    pub degree: u8,
    pub shift: i8,
    pub usage: Usage,
}

/// The spellings of a style, longest first. There are fewer than 64.
pub(super) fn table(style: Style) -> &'static [Spelling] {
    static PARSED: LazyLock<[Vec<Spelling>; 7]> = LazyLock::new(|| TABLES.map(parse));
    let index = match style.script {
        Script::Syllables => usize::from(style.carnatic),
        Script::Indic(Alphabet::Devanagari) if !style.carnatic => 2,
        Script::Indic(Alphabet::Bengali) => 3,
        Script::Indic(Alphabet::Gurmukhi) => 4,
        Script::Indic(Alphabet::Tamil) => 5,
        Script::Indic(_) => 6,
        _ => return &[],
    };
    &PARSED[index]
}

fn parse(table: &str) -> Vec<Spelling> {
    let spell = |degree, word: &str| Spelling {
        bytes: word.trim_end_matches(['?', '!', '-', '+']).chars().flat_map(fold).collect(),
        degree,
        shift: i8::from(word.ends_with('+')) - i8::from(word.ends_with('-')),
        usage: match (word.contains('?'), word.contains('!')) {
            (true, _) => Usage::Variant,
            (_, true) => Usage::Rare,
            _ => Usage::Usual,
        },
    };
    let groups = (0..).zip(table.split('|'));
    let mut rows: Vec<_> =
        groups.flat_map(|(degree, words)| words.split_whitespace().map(move |word| spell(degree, word))).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.bytes.len()));
    rows
}

/// The syllable that `bytes` starts with, its length and its row in `table`. Signs may follow any of its letters.
pub(super) fn syllable(bytes: &[u8], style: Style, table: &[Spelling]) -> Option<(Swara, usize, usize)> {
    const REPH: [u8; 2] = [indic('र'), indic('्')];
    if style.script == Script::Indic(Alphabet::Bengali)
        && let Some((mut swara, length, row)) = bytes.strip_prefix(&REPH).and_then(|rest| bare(rest, style, table))
    {
        swara.raise(1);
        return Some((swara, REPH.len() + length, row));
    }
    bare(bytes, style, table)
}

fn bare(bytes: &[u8], style: Style, table: &[Spelling]) -> Option<(Swara, usize, usize)> {
    let first = bytes.first()?.to_ascii_lowercase();
    table.iter().enumerate().filter(|(_, row)| row.bytes[0] == first).find_map(|(index, row)| {
        let long = style.carnatic
            && match row.bytes[..] {
                [.., before, last] => before == last || last == indic('ा') || last == indic('ी'),
                _ => false,
            };
        let small = bytes[0].is_ascii_lowercase();
        let mut swara = Swara { degree: row.degree, shift: row.shift, small, long, ..Swara::default() };
        let mut at = 0;
        for &expected in &row.bytes {
            while bytes.get(at)?.to_ascii_lowercase() != expected {
                swara.take_sign(bytes[at], style.script).then_some(())?;
                at += 1;
            }
            at += 1;
        }
        Some((swara, at, index))
    })
}
