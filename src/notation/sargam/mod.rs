//! One reader for every dialect of sargam, for Carnatic swaras and for Western note names.
//!
//! The text is folded to plain bytes and lexed in each script that it may be in (`dialects`), and its lines get their
//! roles (`page`). The melody's notes then get their lengths (`rhythm`), their octaves and their pitches.

mod carnatic;
mod case;
mod dialects;
mod lexer;
mod octaves;
mod page;
mod pitches;
mod rhythm;
mod script;
mod signs;
mod spellings;
mod words;

use page::Page;
pub(crate) use page::{Part, parts, raga_named};
use script::{Script, Style};

use super::plain::{Plain, Remark};
use super::{Dialect, Hints, ReadError, Reading, Role, from_staff};

pub(super) fn read(text: &str, hints: &Hints) -> Result<Reading, ReadError> {
    let plain = Plain::new(text);
    let mut pages = dialects::pages(&plain, hints);
    pages.iter_mut().for_each(|page| page.find_melody(&plain.bytes));
    let (page, others) = pages.split_first_mut().ok_or_else(ReadError::no_notes)?;
    page.settle();
    read_page(&plain, page, others, hints)
}

pub(super) fn read_sangeet(text: &str) -> Result<Reading, ReadError> {
    let plain = Plain::new(text);
    let mut page = Page::scan(&plain, Style { given: true, lenient: true, ..Style::of(Script::Omenad) });
    read_page(&plain, &mut page, &[], &Hints { dialect: Some(Dialect::Omenad), ..Hints::default() })
}

/// Whether a chant is in Western names. Small letters with no octave numbers are left to Volpiano.
pub(super) fn is_western(text: &str) -> bool {
    let page = Page::scan(&Plain::new(text), Style::of(Script::Western));
    page.swaras().filter(|(swara, _)| !swara.small || swara.octave.is_some()).count() * 2 > page.swaras().count()
}

fn read_page(plain: &Plain, page: &mut Page, others: &[Page], hints: &Hints) -> Result<Reading, ReadError> {
    let Style { script, carnatic, .. } = page.style;
    if !carnatic && script != Script::Western {
        page.refuse_misshifted();
    }
    let mut remarks = page.check(plain, hints.strict)?;
    dialects::check_others(plain, page, others, &mut remarks)?;
    let mut reading = match carnatic {
        true => carnatic::read(plain, page, others, hints, &mut remarks)?,
        false => read_notes(plain, page, hints.dialect, &mut remarks)?,
    };
    if script == Script::Western {
        reading = Reading { spans: reading.spans, ..from_staff(reading.melody.notes, Dialect::Western, hints)? };
    }
    reading.roles = page.roles();
    reading.passed_over =
        reading.roles.iter().filter(|(_, role)| *role != Role::Notes).map(|(line, _)| *line).collect();
    reading.notices.extend(plain.notices(remarks));
    reading.lyrics = page.lyrics(plain, &reading.spans);
    if let Some(other) = &mut reading.alternative {
        other.passed_over.clone_from(&reading.passed_over);
    }
    Ok(reading)
}

/// Reads Hindustani sargam, or Western names.
fn read_notes(
    plain: &Plain,
    page: &mut Page,
    given: Option<Dialect>,
    remarks: &mut Vec<Remark>,
) -> Result<Reading, ReadError> {
    let script = page.style.script;
    if script == Script::Letters {
        case::settle_small_fixed(plain, page, remarks)?;
    }
    let mut written = rhythm::lay_out(plain, page)?;
    let indic = matches!(script, Script::Indic(_));
    pitches::settle_signs(&mut written, indic);
    octaves::settle(plain, &mut written, given.is_some(), indic)?;
    let (dialect, other) = match (script, given) {
        (Script::Syllables, _) => {
            (case::settle_syllables(plain, &mut written, remarks).map(|()| Dialect::Syllables)?, None)
        }
        (_, Some(dialect)) => (dialect, None),
        (Script::Letters, _) => case::letter_dialects(plain, &written)?,
        (Script::Omenad, _) => (Dialect::Omenad, None),
        (Script::Indic(_), _) => (Dialect::Indic, None),
        (Script::Western, _) => (Dialect::Western, None),
    };
    let marks_octaves = page.theory_marks_octaves();
    let alternative =
        other.and_then(|other| pitches::reading(plain, written.clone(), other, marks_octaves).ok()).map(Box::new);
    let reading = pitches::reading(plain, written, dialect, marks_octaves)?;
    Ok(Reading { alternative: alternative.filter(|other| other.melody != reading.melody), ..reading })
}
