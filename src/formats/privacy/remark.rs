//! Marks in people's own words, such as `PRIVATE - do not share`, and in the names of files.

use super::cues::has_cue;
use super::key::Key;
use super::words::{Class, Word, words};

/// Where words stand, which settles how readily they are taken as a mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Title,
    Line,
    Tags,
}

/// Whether one line has a clause that marks its piece.
pub(super) fn marks(line: &str, setting: Setting) -> bool {
    let clauses = clauses(line, setting);
    let is_alone = clauses.len() == 1;
    // A comment form promises that `your email address will not be published`.
    let is_promise = |said: &[Word]| {
        let opening = words(&line[..line.floor_char_boundary(24)]);
        said.iter().any(|word| matches!(&*word.text, "will" | "never"))
            && opening.iter().take(3).any(|word| matches!(&*word.text, "email" | "mail"))
    };
    clauses.into_iter().filter(|(clause, _)| has_cue(clause)).any(|(clause, in_brackets)| {
        let words = words(clause);
        forbids(&words) && !is_promise(&words)
            || match setting {
                Setting::Title => in_brackets && is_only(&words, &[Class::Private]),
                Setting::Line if !is_alone && !in_brackets => is_only(&words, &[Class::Private]) || declares(&words),
                Setting::Line => is_only(&words, &[Class::Private, Class::Withdrawn]) || declares(&words),
                Setting::Tags => {
                    is_only(&words, &[Class::Private, Class::Withdrawn])
                        || clause.split(' ').any(|tag| is_only(&super::words::words(tag), &[Class::Private]))
                }
            }
    })
}

/// Whether a line is a mark and nothing else, so that it holds no notes.
pub(in crate::formats) fn is_mark(line: &str) -> bool {
    let are_marks = |clauses: Vec<_>| !clauses.is_empty() && clauses.iter().all(|&(it, _)| marks(it, Setting::Line));
    has_cue(line) && are_marks(clauses(line, Setting::Line))
}

/// Whether `name: value` is a web page's row of buttons, as `Share this: Facebook` is. They may be on the lines below.
pub(super) fn is_invitation(name: &str, value: &str) -> bool {
    const BUTTONS: &str = "facebook twitter tweet whatsapp telegram pinterest linkedin reddit tumblr instagram pocket \
                           mastodon bluesky threads email print";
    let value = value.to_ascii_lowercase();
    // A field that asks has a small letter or a question mark.
    let is_label = !name.starts_with('s') && !name.contains(['?', '_']);
    words(name).first().is_some_and(|word| matches!(&*word.text, "share" | "साझा"))
        && !words(&value).iter().any(|word| word.is(Class::Not))
        && (BUTTONS.split(' ').any(|button| value.contains(button))
            || is_label && !value.contains(char::is_alphanumeric))
}

/// Whether the name of a folder or a file marks what it holds: `drafts`, `yaman.private.txt`.
pub(crate) fn is_private_name(name: &str) -> bool {
    let at_an_end = |part: &str| {
        let words = words(part);
        let mut telling = words.iter().filter(|word| !word.is_filler());
        [telling.next(), telling.next_back()].into_iter().flatten().any(|word| word.is(Class::Private))
            && words.first().is_none_or(|word| !matches!(&*word.text, "a" | "the" | "not" | "non"))
    };
    has_cue(name) && name.split('.').any(|part| at_an_end(part) || marks(part, Setting::Line))
}

/// The stretches between punctuation that have a letter, and whether each is in brackets or a hashtag.
fn clauses(line: &str, setting: Setting) -> Vec<(&str, bool)> {
    let (mut clauses, mut start, mut opener) = (Vec::new(), 0, ' ');
    for (at, c) in line.char_indices().chain([(line.len(), '\n')]) {
        let rest = line.get(at + c.len_utf8()..).unwrap_or_default();
        let ends = match c {
            '.' | '-' | '/' => rest.starts_with([' ', '-']) || c == '/' && setting == Setting::Tags,
            _ => "\n\t,;:=!|#%()[]{}<>–—।：".contains(c),
        };
        if ends {
            let clause = &line[start..at];
            // In gabc, a syllable runs into its notes. A key is judged by its value.
            let is_other = c == '(' && !clause.ends_with(' ') && rest.starts_with(|c| matches!(c, 'a'..='m'))
                || matches!(c, ':' | '=' | '：')
                    && !rest.starts_with('=')
                    && (Key::of(clause).decides() || clause.to_ascii_lowercase().contains("note"));
            if !is_other && clause.contains(char::is_alphabetic) {
                clauses.push((clause, matches!(opener, '(' | '[' | '#')));
            }
            (start, opener) = (at + c.len_utf8(), c);
        }
    }
    clauses
}

/// `Strictly private and confidential`, `Draft 2`, `work in progress`.
fn is_only(words: &[Word], classes: &[Class]) -> bool {
    let is_mark = |word: &Word| word.is_any(classes) || word.text == "progress" && words.len() == 3;
    let adds_nothing = |word: &Word| word.is_filler() || matches!(&*word.text, "version" | "note" | "notes");
    words.iter().any(is_mark)
        && words.iter().all(|word| is_mark(word) || adds_nothing(word) || word.is(Class::Withdrawn))
}

/// `Guruji's bandish is private`, `keep this one confidential`, `Private composition of …`.
fn declares(words: &[Word]) -> bool {
    let Some(at) = words.iter().position(|word| word.is(Class::Private)) else { return false };
    let is_verb = |word: &Word| matches!(&*word.text, "is" | "are" | "keep" | "kept" | "marked" | "stay" | "remain");
    let is_the_piece =
        |word: &Word| matches!(&*word.text, "composition" | "notation" | "copy" | "document" | "material");
    at == 0 && words.get(1).is_some_and(is_the_piece)
        || words[..at].iter().any(is_verb)
            && !words[..at].iter().any(|word| word.is(Class::Not))
            && ends_well(&words[at + 1..])
}

/// `Do not share`, `not for publication`, `साझा न करें`, `members only`.
fn forbids(words: &[Word]) -> bool {
    let is_ban = |at: usize| {
        let mut after = words[at + 1..].iter().take(5).take_while(|word| {
            word.is_filler() || word.is(Class::Spread) || matches!(&*word.text, "meant" | "intended" | "ready")
        });
        // A `copy` or a `post` may be a thing, as in "no copy of it survives".
        let is_verb = |word: &Word| word.is(Class::Spread) && !(word.is(Class::Filler) && words[at].text == "no");
        let in_hindi = !words[at].text.is_ascii() || matches!(&*words[at].text, "mat" | "nahi" | "nahin");
        after.position(is_verb).is_some_and(|verb| ends_well(&words[at + verb + 2..]))
            || in_hindi && words[at.saturating_sub(3)..at].iter().any(|word| word.is(Class::Spread))
    };
    let is_circle = |word: &Word| word.is(Class::Circle) || matches!(&*word.text, "personal" | "private" | "internal");
    let is_only = |word: &Word| matches!(&*word.text, "only" | "केवल" | "सिर्फ");
    (0..words.len()).any(|at| words[at].is(Class::Not) && is_ban(at))
        || words.iter().any(is_only)
            && words.iter().any(is_circle)
            && words.iter().all(|word| is_circle(word) || word.is_filler())
}

/// Whether what follows a ban leaves it one about the piece, unlike `my sorrow` after `do not share`.
fn ends_well(rest: &[Word]) -> bool {
    const LINKS: &str = "with without outside beyond until before or and this these it on to by via anywhere further";
    let is_link = |word: &Word| LINKS.split(' ').any(|link| link == word.text);
    rest.iter().find(|word| is_link(word) || !word.is_filler()).is_some_and(is_link)
        || rest.iter().all(|word| word.is_filler() || word.is_any(&[Class::Spread, Class::Opens, Class::Private]))
}
