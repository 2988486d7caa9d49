//! One reader for every dialect of sargam, and for Western note names.
//!
//! The text is folded to plain bytes, lexed by a script's table and sorted into notes and other lines (`page`). The
//! notes get their lengths (`rhythm`), their octaves and then their pitches. This file weighs the evidence on the way.

mod lexer;
mod octaves;
mod page;
mod pitches;
mod rhythm;
mod script;
mod words;

use lexer::{Kind, Token};
use octaves::Company;
use page::{Page, Verdict};
use rhythm::Written;
use script::{MA, PA, SA, Script, Swara, TICK};

use super::plain::Plain;
use super::{Dialect, Hints, ReadError, Reading, from_staff};
use crate::Boundary;

pub(super) fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let plain = Plain::new(text);
    let page = match hints.dialect {
        None => likeliest_page(&plain)?,
        Some(Dialect::Omenad) => Page::scan(&plain, Script::Omenad, false),
        Some(Dialect::Syllables) => Page::scan(&plain, Script::Syllables, false),
        Some(Dialect::Indic) => Page::scan(&plain, Script::Indic, false),
        Some(Dialect::Western) => Page::scan(&plain, Script::Western, false),
        Some(_) => Page::scan(&plain, Script::Letters, false),
    };
    let reading = read_page(&plain, &page, hints.dialect, false)?;
    if page.script != Script::Western {
        return Ok(reading);
    }
    let Reading { melody, spans, passed_over, .. } = reading;
    Ok(Reading { spans, passed_over, ..from_staff(melody.notes, Dialect::Western, hints)? })
}

pub(super) fn read_sangeet(text: &str) -> Result<Reading, ReadError> {
    let plain = Plain::new(text);
    read_page(&plain, &Page::scan(&plain, Script::Omenad, true), Some(Dialect::Omenad), true)
}

/// Whether a chant is in Western names. Small letters with no octave numbers are left to Volpiano.
pub(super) fn is_western(text: &str) -> bool {
    let page = Page::scan(&Plain::new(text), Script::Western, false);
    swaras(&page).filter(|(swara, _)| !swara.small || swara.octave.is_some()).count() * 2 > swaras(&page).count()
}

fn swaras(page: &Page) -> impl Iterator<Item = (Swara, &Token)> {
    page.rows()
        .flatten()
        .filter_map(|token| if let Kind::Note(swara) = token.kind { Some((swara, token)) } else { None })
}

/// The first Sa or Pa in the given case. They have no komal, so their case gives the dialect away.
fn first_fixed(page: &Page, small: bool) -> Option<&Token> {
    swaras(page).find(|(swara, _)| swara.small == small && matches!(swara.degree, SA | PA)).map(|(_, token)| token)
}

/// The text in the script that accounts for most of it.
fn likeliest_page(plain: &Plain) -> Result<Page, ReadError> {
    let mut pages = vec![Page::scan(plain, Script::Letters, false)];
    let capitals = first_fixed(&pages[0], false).is_some();
    for script in [Script::Omenad, Script::Syllables, Script::Indic, Script::Western] {
        let possible = script != Script::Indic || !plain.text.is_ascii();
        if (script == Script::Omenad && !capitals) || (possible && pages[0].is_rivalled_by(plain, script)) {
            pages.push(Page::scan(plain, script, false));
        }
    }
    let small = !capitals && first_fixed(&pages[0], true).is_some();
    let has_marks = |(swara, _): (Swara, _)| swara.before != [0; 3] || swara.after != [0; 3];
    let weight = |page: &Page| match page.script {
        Script::Omenad if capitals => 0,
        // Omenad has its own octave keys, so `n, s` is something else.
        Script::Omenad if page.weight() <= pages[0].weight() && swaras(&pages[0]).any(has_marks) => 0,
        Script::Omenad => page.weight() + u64::from(small),
        _ => page.weight(),
    };
    let best = (0..pages.len()).rev().max_by_key(|&index| weight(&pages[index])).unwrap_or(0);
    let page = pages.swap_remove(best);
    for other in &pages {
        let mut lines = page.lines.iter().zip(&other.lines);
        if let Some((line, _)) =
            lines.find(|(ours, it)| ours.verdict == Verdict::PassedOver && other.is_surely_notes(it))
        {
            page.check(plain)?;
            let message =
                "this line is in another dialect than the rest: rewrite it, or set the dialect to pass it over";
            return Err(plain.error(line.span.start as u32..line.span.end as u32, message));
        }
    }
    Ok(page)
}

fn read_page(plain: &Plain, page: &Page, given: Option<Dialect>, lenient: bool) -> Result<Reading, ReadError> {
    page.check(plain)?;
    let letters = page.script == Script::Letters;
    let s_holds = letters && small_s_holds(plain, page, given)?;
    let mut written = rhythm::lay_out(plain, page, s_holds, lenient)?;
    octaves::settle(plain, &mut written, given.is_some())?;
    let (dialect, other) = match (page.script, given) {
        (Script::Syllables, _) => (check_syllable_case(plain, &written).map(|()| Dialect::Syllables)?, None),
        (_, Some(dialect)) => (dialect, None),
        (Script::Letters, _) => letter_dialects(plain, &written)?,
        (Script::Omenad, _) => (Dialect::Omenad, None),
        (Script::Indic, _) => (Dialect::Indic, None),
        (Script::Western, _) => (Dialect::Western, None),
    };
    let read = |written, dialect| -> Result<Reading, ReadError> {
        Ok(Reading { passed_over: page.passed_over(), ..pitches::reading(plain, written, dialect)? })
    };
    let alternative = other.and_then(|other| read(written.clone(), other).ok()).map(Box::new);
    let reading = read(written, dialect)?;
    Ok(Reading { alternative: alternative.filter(|other| other.melody != reading.melody), ..reading })
}

/// Whether twelve-letter text has a small `s` for a hold. That takes a given dialect, and no small `p`.
fn small_s_holds(plain: &Plain, page: &Page, given: Option<Dialect>) -> Result<bool, ReadError> {
    let Some(first) = first_fixed(page, true) else { return Ok(false) };
    let is_note = |(swara, token): &(Swara, &Token)| {
        swara.small && (swara.degree == PA || (swara.degree == SA && token.span.len() > 1))
    };
    let culprit = match (given, swaras(page).find(is_note)) {
        (Some(_), None) if first_fixed(page, false).is_some() => return Ok(true),
        (Some(_), Some((_, token))) => token,
        _ => first,
    };
    let message = "letter case is unclear: a small s or p may be a note, a lower octave or a hold. Write Sa and Pa in one \
                   case and set dialect to sargam or sargam-m (S and P; small letters are komal, s is a hold) or to \
                   omenad (s and p; capitals are komal, l and u mark octaves)";
    Err(plain.error(culprit.span.clone(), message))
}

/// The dialect of twelve-letter text, and the other one if the spelling leaves two.
fn letter_dialects(plain: &Plain, notes: &[Written]) -> Result<(Dialect, Option<Dialect>), ReadError> {
    let any = |test: fn(Swara) -> bool| notes.iter().any(|note| test(note.swara));
    let small_ma = any(|swara| swara.degree == MA && swara.small);
    let plain_ma = any(|swara| swara.degree == MA && !swara.small && swara.shift == 0);
    let sharp_ma = any(|swara| swara.degree == MA && swara.shift > 0);
    let ticked =
        if plain_ma && any(|it| it.degree == MA && it.after[TICK] > 0) { octaves::ticked_mas(notes) } else { vec![] };
    let mut ticked = ticked.into_iter().filter(|&(index, _)| !notes[index].swara.small);
    let tivra_tick = ticked.clone().any(|(_, company)| company == Company::Madhya);
    if let Some((index, _)) = ticked.clone().next()
        && small_ma
        && ticked.all(|(_, company)| company == Company::Madhya)
    {
        let message = "beside m, this may be taar or tivra: write tivra Ma as M, and set dialect to sargam or sargam-m";
        return Err(plain.error(notes[index].span.clone(), message));
    }
    // Whoever marks komal with a sign does not mark tivra by case.
    let by_signs = any(|swara| swara.shift < 0) && !any(|swara| swara.small);
    let is_keyed = |swara: Swara| matches!(swara.degree, SA | PA) || octaves::marked(swara) != 0 || swara.shift != 0;
    Ok(if (sharp_ma && (plain_ma || !small_ma)) || (tivra_tick && !small_ma) || (plain_ma && by_signs) {
        (Dialect::SargamM, None)
    } else if plain_ma && !small_ma {
        (Dialect::Sargam, Some(Dialect::SargamM))
    } else {
        (Dialect::Sargam, (!any(is_keyed)).then_some(Dialect::Omenad))
    })
}

/// Some pages write komal syllables small, as in `Sa re Ga`, and others are only careless. Neither is guessed.
fn check_syllable_case(plain: &Plain, notes: &[Written]) -> Result<(), ReadError> {
    let capitals = notes.iter().any(|note| !note.swara.small && note.boundary < Boundary::Phrase);
    let meaningless =
        notes.iter().any(|Written { swara, .. }| swara.shift < 0 || (swara.small && matches!(swara.degree, SA | PA)));
    let capital_ma = notes.iter().any(|note| note.swara.degree == MA && !note.swara.small);
    // The second syllable of `Sare` is small whatever it means.
    let is_doubtful =
        |note: &&Written| note.swara.small && note.boundary > Boundary::None && (note.swara.degree != MA || capital_ma);
    match notes.iter().find(is_doubtful) {
        Some(note) if capitals && !meaningless => Err(plain.error(
            note.span.clone(),
            "a small syllable among capitals may be komal or not: use one case, with (k) for komal and (t) for tivra",
        )),
        _ => Ok(()),
    }
}
