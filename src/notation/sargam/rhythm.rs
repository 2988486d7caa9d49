//! Gives each written note its length and its boundary, and sets the grace notes apart.

use std::ops::Range;

use super::lexer::{Kind, Token};
use super::page::Page;
use super::script::{Script, Swara};
use crate::notation::plain::Plain;
use crate::notation::{MAX_NOTES, ReadError};
use crate::{Boundary, Note};

/// A main note or a grace note, with no pitch yet.
#[derive(Clone)]
pub(super) struct Written {
    pub swara: Swara,
    pub span: Range<u32>,
    pub boundary: Boundary,
    pub length: u16,
    pub grace: bool,
}

#[derive(Default)]
struct Rhythm {
    notes: Vec<Written>,
    /// The last main note.
    sounding: Option<usize>,
    /// The note that sounds in each part of the current beat.
    slots: Vec<Option<usize>>,
    /// The parts that an Omenad bracket still has room for.
    room: u8,
    boundary: Boundary,
    /// Whether each part has a length of its own, as in Carnatic notation, instead of a share of one beat.
    counts_units: bool,
    /// Whether notes that run together are then twice as fast.
    halves: bool,
}

impl Rhythm {
    #[inline]
    fn divide(&mut self, boundary: Boundary) {
        let (beat, parts) = (u32::from(Note::BEAT), self.slots.len() as u32);
        let faster = self.halves && self.slots.first() != self.slots.last();
        for (index, slot) in (0..).zip(self.slots.drain(..)) {
            if let Some(note) = slot.map(|note| &mut self.notes[note]) {
                let share = if parts == 1 || self.counts_units {
                    beat >> u8::from(faster)
                } else {
                    beat * (index + 1) / parts - beat * index / parts
                };
                note.length = note.length.saturating_add(share as u16).max(1);
            }
        }
        self.room = 0;
        self.boundary = self.boundary.max(boundary);
    }

    #[inline]
    fn fill(&mut self) {
        self.slots.push(self.sounding);
        if self.room == 1 {
            self.divide(Boundary::Beat);
        }
        self.room = self.room.saturating_sub(1);
    }

    fn hold(&mut self) {
        // The beat starts on the hold, so the note after it does not start one.
        if self.boundary == Boundary::Beat {
            self.boundary = Boundary::None;
        }
        self.fill();
    }
}

/// Lays out the melody of a page.
pub(super) fn lay_out(plain: &Plain, page: &Page) -> Result<Vec<Written>, ReadError> {
    let (lenient, counts_units) = (page.style.lenient, page.style.carnatic);
    let halves = counts_units && !page.swaras().any(|(swara, _)| swara.long);
    let notes = Vec::with_capacity((page.tokens.len() * 2 / 3).min(MAX_NOTES));
    let mut rhythm = Rhythm { notes, counts_units, halves, ..Rhythm::default() };
    let mut qualifiers = Vec::new();
    let mut main_notes = 0;
    let is_one_row = page.rows().nth(1).is_none();
    for row in page.rows() {
        rhythm.divide(Boundary::Phrase);
        let mut grace: Option<&Token> = None;
        let (mut round, mut hyphenated_until) = (false, 0);
        for (index, token) in row.iter().enumerate() {
            match token.kind {
                Kind::Note(swara) => {
                    let grace = grace.is_some() || round;
                    let boundary = if grace { Boundary::None } else { std::mem::take(&mut rhythm.boundary) };
                    rhythm.notes.push(Written { swara, span: token.span.clone(), boundary, length: 0, grace });
                    if !grace {
                        rhythm.sounding = Some(rhythm.notes.len() - 1);
                        rhythm.fill();
                        if swara.long {
                            rhythm.fill();
                        }
                        main_notes += 1;
                    }
                }
                Kind::Unread(_) => {
                    rhythm.divide(Boundary::Gap);
                    rhythm.sounding = None;
                }
                Kind::Hold | Kind::LetterHold | Kind::Karvai if grace.is_some() => {}
                Kind::Karvai => rhythm.hold(),
                Kind::Hold => {
                    if !counts_units && rhythm.slots.len() == 1 && rhythm.room == 0 && index > hyphenated_until {
                        hyphenated_until = index + hyphenated(&row[index..]);
                    }
                    if index < hyphenated_until { rhythm.divide(Boundary::Beat) } else { rhythm.hold() }
                }
                // On a page of some length, a piece may open with empty beats.
                Kind::LetterHold if rhythm.notes.is_empty() && is_one_row => {
                    return Err(
                        plain.error(token.span.clone(), "this letter would be a hold, but no note is before it")
                    );
                }
                Kind::LetterHold => rhythm.hold(),
                Kind::Break(Boundary::None) => {}
                Kind::Break(Boundary::Beat) if grace.is_some() => {}
                Kind::Break(Boundary::Beat) if rhythm.room > 0 && !rhythm.slots.is_empty() && !lenient => {}
                Kind::Break(boundary) => {
                    grace = grace.filter(|_| !lenient);
                    rhythm.divide(boundary);
                }
                // An inner bracket leaves the beat to the outer one.
                Kind::Bracket(_) if rhythm.room > 0 || grace.is_some() => {}
                Kind::Bracket(parts) => {
                    if !rhythm.slots.is_empty() {
                        rhythm.divide(Boundary::Beat);
                    }
                    rhythm.room = parts;
                }
                Kind::Grace(opens) if opens == grace.is_some() && !lenient => return Err(unpaired(plain, token)),
                Kind::Grace(opens) => grace = opens.then_some(token),
                Kind::Round(opens) => {
                    round = opens && page.style.script != Script::Western && leads_in(&row[index + 1..])
                }
                Kind::Qualifier(shift) => {
                    let is_note = |token: &&Token| !matches!(token.kind, Kind::Break(Boundary::Beat));
                    let touches = |token: Option<&Token>| token.is_some_and(|it| matches!(it.kind, Kind::Note(_)));
                    let next = touches(row[index + 1..].iter().find(is_note)).then_some(rhythm.notes.len());
                    let last = touches(row[..index].iter().rfind(is_note)).then(|| rhythm.notes.len().checked_sub(1));
                    qualifiers.push((shift, token, [next, last.flatten()]));
                }
            }
        }
        if let Some(token) = grace.filter(|_| !lenient) {
            return Err(unpaired(plain, token));
        }
    }
    rhythm.divide(Boundary::Phrase);
    match main_notes {
        0 => return Err(ReadError::no_notes()),
        1..=MAX_NOTES => {}
        _ => return Err(ReadError::too_many_notes()),
    }

    // A page puts `komal` before its notes throughout, or else after them throughout.
    let mut notes = rhythm.notes;
    let misfit = |side: usize| {
        qualifiers.iter().find(|(shift, _, sides)| {
            !sides[side].and_then(|note| notes.get(note)).is_some_and(|note| note.swara.can_shift(*shift))
        })
    };
    let side = match (misfit(0), misfit(1)) {
        (None, _) => 0,
        (_, None) => 1,
        (Some((_, token, _)), _) => return Err(plain.error(token.span.clone(), "this does not fit the note after it")),
    };
    for (shift, _, sides) in qualifiers {
        if let Some(note) = sides[side] {
            notes[note].swara.shift = shift;
        }
    }
    Ok(notes)
}

fn unpaired(plain: &Plain, token: &Token) -> ReadError {
    plain.error(token.span.clone(), "the brackets of a grace note do not pair up")
}

/// How many tokens run `-R-G` to the end of a word, if there are two notes or more: those hyphens only separate.
fn hyphenated(tokens: &[Token]) -> usize {
    let is_pair = |pair: &&[Token]| matches!((pair[0].kind, pair[1].kind), (Kind::Hold, Kind::Note(_)));
    let length = 2 * tokens.chunks_exact(2).take_while(is_pair).count();
    let ends = tokens.get(length).is_none_or(|token| matches!(token.kind, Kind::Break(_)));
    if length >= 4 && ends { length } else { 0 }
}

/// Whether round brackets hold notes alone and touch the next note, as in `(R)G`. Otherwise they hold main notes.
fn leads_in(tokens: &[Token]) -> bool {
    let inside = tokens.iter().take_while(|token| matches!(token.kind, Kind::Note(_))).count();
    matches!(tokens[inside..], [Token { kind: Kind::Round(false), .. }, Token { kind: Kind::Note(_), .. }, ..])
}
