//! What letter case means on a Hindustani page.

use super::lexer::{Kind, Token};
use super::octaves::{self, Company};
use super::page::Page;
use super::rhythm::Written;
use super::script::{MA, PA, SA, Swara, TICK};
use crate::Boundary;
use crate::notation::plain::{Plain, Remark};
use crate::notation::{Dialect, NoticeKind, ReadError};

/// The fewest notes that show a page's habit.
const HABIT: usize = 16;

/// The first Sa or Pa in the given case. They have no komal, so their case gives the dialect away.
pub(super) fn first_fixed(page: &Page, small: bool) -> Option<&Token> {
    page.all_swaras().find(|(swara, _)| swara.small == small && matches!(swara.degree, SA | PA)).map(|(_, token)| token)
}

/// Settles what a small `s` or `p` is among twelve letters: a hold, or on some song sites a mandra note.
pub(super) fn settle_small_fixed(plain: &Plain, page: &mut Page, remarks: &mut Vec<Remark>) -> Result<(), ReadError> {
    let is_small = |(swara, _): &(Swara, &Token)| swara.small && matches!(swara.degree, SA | PA);
    let Some((_, first)) = page.swaras().find(is_small) else { return Ok(()) };
    let is_note = |it: &(Swara, &Token)| is_small(it) && (it.0.degree == PA || it.1.span.len() > 1);
    let (note, given) = (page.swaras().find(is_note), page.style.given);
    let has_capital = |degree| page.swaras().any(|(swara, _)| swara.degree == degree && !swara.small);
    let is_long = !given && page.swaras().nth(HABIT).is_some() && has_capital(SA);
    let span = first.span.clone();
    if note.is_none() && (given && (has_capital(SA) || has_capital(PA)) || is_long && has_capital(PA)) {
        remarks.extend((!given).then_some((span, NoticeKind::Assumed, "a small s was taken for a hold")));
        page.rewrite(|kind| {
            if let Kind::Note(Swara { degree: SA, small: true, .. }) = kind {
                *kind = Kind::LetterHold;
            }
        });
        return Ok(());
    }
    // Such a page has no small letter below Pa, and marks komal by a sign.
    if is_long && page.swaras().all(|(swara, _)| !swara.small || swara.degree >= MA) && rises_to_capitals(page) {
        remarks.push((span, NoticeKind::Assumed, "small p, d and n were taken for the lower octave"));
        page.rewrite(|kind| match kind {
            Kind::Note(swara) if swara.small && swara.degree > MA => (swara.small, swara.octave) = (false, Some(-1)),
            _ => {}
        });
        return Ok(());
    }
    let message = "letter case is unclear: a small s or p may be a note, a lower octave or a hold. Write Sa and Pa in one \
                   case and set dialect to sargam or sargam-m (S and P; small letters are komal, s is a hold) or to \
                   omenad (s and p; capitals are komal, l and u mark octaves)";
    Err(plain.error(note.filter(|_| given).map_or(span, |(_, token)| token.span.clone()), message))
}

/// Whether the small letters from Pa up keep company with the foot of the octave, and never with its top.
fn rises_to_capitals(page: &Page) -> bool {
    let is_low = |swara: Swara| swara.small && swara.degree > MA;
    let pairs =
        page.swaras().zip(page.swaras().skip(1)).map(|((a, _), (b, _))| if is_low(a) { (a, b) } else { (b, a) });
    let neighbours = pairs.filter(|&(low, other)| is_low(low) && !is_low(other));
    let (near, far): (Vec<_>, Vec<_>) = neighbours.partition(|(_, other)| other.degree < MA && other.after[TICK] == 0);
    near.len() > 3 * far.len()
}

/// The dialect of twelve-letter text, and the other one if the spelling leaves two.
pub(super) fn letter_dialects(plain: &Plain, notes: &[Written]) -> Result<(Dialect, Option<Dialect>), ReadError> {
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

/// Some pages write komal syllables small, as in `Sa re Ga`, and others are only careless. It takes a long
/// page that keeps Sa and Pa in capitals to tell.
pub(super) fn settle_syllables(
    plain: &Plain,
    notes: &mut [Written],
    remarks: &mut Vec<Remark>,
) -> Result<(), ReadError> {
    let capitals = notes.iter().any(|note| !note.swara.small && note.boundary < Boundary::Phrase);
    let meaningless =
        notes.iter().any(|Written { swara, .. }| swara.shift < 0 || (swara.small && matches!(swara.degree, SA | PA)));
    let capital_ma = notes.iter().any(|note| note.swara.degree == MA && !note.swara.small);
    // The second syllable of `Sare` is small whatever it means.
    let is_doubtful =
        |note: &&Written| note.swara.small && note.boundary > Boundary::None && (note.swara.degree != MA || capital_ma);
    let Some(note) = notes.iter().find(is_doubtful).filter(|_| capitals && !meaningless) else { return Ok(()) };
    if notes.len() < HABIT
        || notes.iter().any(|note| note.swara.small && note.boundary == Boundary::None && !note.grace)
    {
        let message =
            "a small syllable among capitals may be komal or not: use one case, with (k) for komal and (t) for tivra";
        return Err(plain.error(note.span.clone(), message));
    }
    remarks.push((note.span.clone(), NoticeKind::Assumed, "small syllables were taken for komal, and ma for shuddha"));
    let small_ma = notes.iter().any(|note| note.swara.degree == MA && note.swara.small);
    for Written { swara, .. } in notes.iter_mut().filter(|note| note.swara.shift == 0) {
        swara.shift = if swara.degree == MA { i8::from(small_ma && !swara.small) } else { -i8::from(swara.small) };
    }
    Ok(())
}
