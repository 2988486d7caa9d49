//! Finds the script that a page's notes are in, and the tradition that they belong to.

use super::carnatic;
use super::case::first_fixed;
use super::page::{Line, Page, narrow};
use super::script::{SA, Script, Style, Swara};
use crate::Tradition;
use crate::notation::plain::{Alphabet, Plain, Remark};
use crate::notation::{Dialect, Hints, NoticeKind, ReadError, Role};

/// The text in each style that finds notes in it, the likeliest first.
pub(super) fn pages(plain: &Plain, hints: &Hints) -> Vec<Page> {
    let given = |script| Style { given: true, ..Style::of(script) };
    let tradition = hints.dialect.and_then(Dialect::tradition).or(hints.tradition);
    match hints.dialect {
        _ if tradition == Some(Tradition::Carnatic) && hints.dialect != Some(Dialect::Western) => {
            likeliest(plain, true)
        }
        None if tradition.is_none()
            && let Some(page) = carnatic::plainly_numbered(plain) =>
        {
            vec![page]
        }
        None => {
            let mut pages = likeliest(plain, false);
            prefer_sargam(&mut pages, hints);
            if tradition.is_none() && carnatic::is_evident(plain, &pages) { likeliest(plain, true) } else { pages }
        }
        Some(Dialect::Indic) => heaviest_first(alphabets(plain).map(|script| Page::scan(plain, given(script)))),
        Some(dialect) => {
            let script = match dialect {
                Dialect::Omenad => Script::Omenad,
                Dialect::Syllables => Script::Syllables,
                Dialect::Western => Script::Western,
                _ => Script::Letters,
            };
            vec![Page::scan(plain, given(script))]
        }
    }
}

/// A lesson may give each line in Western names too. Those are of no use without a tonic.
fn prefer_sargam(pages: &mut [Page], hints: &Hints) {
    if let [first, second, ..] = pages
        && first.style.script == Script::Western
        && hints.tonic.is_none()
        && 3 * second.swaras().count() > 2 * first.swaras().count()
        && second.swaras().any(|(swara, _)| swara.degree == SA)
    {
        std::mem::swap(first, second);
    }
}

/// The Indic scripts that the text has lines in.
fn alphabets(plain: &Plain) -> impl Iterator<Item = Script> {
    let mut found: Vec<Alphabet> = Vec::new();
    if !plain.text.is_ascii() {
        for alphabet in crate::notation::lines(&plain.bytes).filter_map(|line| plain.alphabet(line)) {
            found.extend((!found.contains(&alphabet)).then_some(alphabet));
        }
    }
    found.into_iter().map(Script::Indic)
}

fn heaviest_first(pages: impl Iterator<Item = Page>) -> Vec<Page> {
    let mut pages: Vec<_> = pages.collect();
    pages.sort_by_cached_key(|page| std::cmp::Reverse(page.weight()));
    pages
}

fn likeliest(plain: &Plain, carnatic: bool) -> Vec<Page> {
    let style = |script| Style { carnatic: carnatic && script != Script::Western, ..Style::of(script) };
    // With no Latin letter, no other style can find a note.
    if !plain.bytes.iter().any(u8::is_ascii_alphabetic) {
        let pages = heaviest_first(alphabets(plain).map(|script| Page::scan(plain, style(script))));
        if pages.first().is_some_and(|page| page.weight() > 0) {
            return pages;
        }
    }
    let mut pages = vec![Page::scan(plain, style(Script::Letters))];
    let capitals = carnatic || first_fixed(&pages[0], false).is_some();
    for script in [Script::Omenad, Script::Syllables].into_iter().chain(alphabets(plain)).chain([Script::Western]) {
        let is_wanted = match script {
            Script::Omenad if carnatic => false,
            _ => script == Script::Omenad && !capitals || pages[0].is_rivalled_by(plain, style(script)),
        };
        pages.extend(is_wanted.then(|| Page::scan(plain, style(script))));
    }
    if pages.len() > 1 {
        let letters = pages[0].weight();
        let small = !capitals && first_fixed(&pages[0], true).is_some();
        let has_marks = pages[0].swaras().any(|(swara, _): (Swara, _)| swara.before != [0; 3] || swara.after != [0; 3]);
        pages.sort_by_cached_key(|page| {
            std::cmp::Reverse(match (page.style.script, page.weight()) {
                (Script::Omenad, _) if capitals => 0,
                // Omenad has its own octave keys, so `n, s` is something else.
                (Script::Omenad, weight) if weight <= letters && has_marks => 0,
                (Script::Omenad, weight) => weight + u64::from(small),
                (_, weight) => weight,
            })
        });
    }
    pages
}

/// Accounts for the lines that are notes in another script than the melody's.
///
/// They may spell the melody again, or be a few letters from an old font. Otherwise they would be a loss, and fail.
pub(super) fn check_others(
    plain: &Plain,
    page: &Page,
    others: &[Page],
    remarks: &mut Vec<Remark>,
) -> Result<(), ReadError> {
    let notes = |page: &Page| page.lines.iter().filter(|line| line.sounds()).map(|line| line.tally.notes).sum::<u32>();
    for other in others {
        let is_loose = |line: &&Line| {
            let ours = page.lines.partition_point(|it| it.number < line.number);
            line.sounds()
                && line.tally.notes > 2
                && page.lines.get(ours).is_some_and(|it| !it.has_notes && it.role != Role::Tala)
        };
        let loose: Vec<_> = other.lines.iter().filter(is_loose).collect();
        let sure: Vec<_> = loose.iter().filter(|line| other.is_surely_notes(line)).collect();
        if let Some(line) = sure.first() {
            let ours: rustc_hash::FxHashSet<Vec<u8>> =
                page.lines.iter().filter(|line| line.has_notes).map(|line| page.degrees(line).collect()).collect();
            let new = sure.iter().filter(|line| !ours.contains(&other.degrees(line).collect::<Vec<_>>()));
            let is_gloss = other.style.script == Script::Western && 2 * notes(other) >= notes(page);
            if !is_gloss && 8 * new.map(|line| line.tally.notes).sum::<u32>() > notes(page) {
                let message =
                    "this line is in another dialect than the rest: rewrite it, or set the dialect to pass it over";
                return Err(plain.error(narrow(&line.span), message));
            }
        }
        let noticed = loose.iter().filter(|line| other.is_surely_notes(line) || line.tally.is_clean());
        remarks.extend(noticed.map(|line| {
            (narrow(&line.span), NoticeKind::PassedOver, "this line spells notes in another dialect than the melody's")
        }));
    }
    remarks.sort_by_key(|remark| remark.0.start);
    remarks.dedup_by(|a, b| (&a.0, a.1) == (&b.0, b.1));
    Ok(())
}
