//! Finds the rows in a JSON value, however an app has wrapped them, and reads each.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::entry::{Entry, Sink, Skip};
use super::fields::{Field, Fields, plain};
use super::layout::{Layout, Rank, USUAL_NAMES, holds_notes};
use super::places::advance;
use super::privacy::{Key, Privacy, is_private_name};
use super::row::Cells;
use super::tree::{Member, Node};
use crate::Mark;
use crate::notation::{Cause, Hints, ReadError};

/// How many objects and arrays may lie around a row.
const MAX_DEPTH: usize = 12;

/// What the objects around a row say of it.
#[derive(Clone)]
struct Around<'a> {
    privacy: Privacy,
    /// The innermost first.
    members: Vec<&'a Member<'a>>,
}

/// The rows of one file.
pub(super) struct Export<'a> {
    name: &'a str,
    hints: &'a Hints,
    /// That of the last row, which the next is likely to share.
    layout: Layout,
    /// The keys that are known to name melodies, or not to.
    ranks: rustc_hash::FxHashMap<String, Option<Rank>>,
    /// The number of the last row.
    pub number: usize,
    /// A byte of the text that is being read, with its line and column. Rows come in order, so it only moves on.
    cursor: (usize, (usize, usize)),
    /// Whether that text is the first on its line.
    starts_line: bool,
}

impl<'a> Export<'a> {
    pub fn new(name: &'a str, hints: &'a Hints) -> Self {
        let (layout, ranks) = Default::default();
        Self { name, hints, layout, ranks, number: 0, cursor: (0, (1, 1)), starts_line: true }
    }

    /// Sends on the rows in one value, whose own text `json` starts at `place`.
    pub fn send(
        &mut self,
        node: &Node,
        json: &str,
        place: (usize, usize),
        starts_line: bool,
        each: Sink,
    ) -> ControlFlow<()> {
        (self.cursor, self.starts_line) = ((0, place), starts_line);
        if matches!(node, Node::Object(_)) || self.count_rows(node, 0) > 0 {
            let around = Around { privacy: Privacy::new(self.hints), members: Vec::new() };
            return self.descend(node, json, &around, 0, each);
        }
        let error = ReadError::new("bad JSON: expected an object for each piece").on_line(place.0);
        each(Entry::Bad(ReadError { column: Some(place.1), ..error }), None)
    }

    fn rank(&mut self, (key, value): &Member) -> Option<Rank> {
        let rank = self.ranks.get(&**key).copied().unwrap_or_else(|| {
            let rank = Rank::of(key, self.hints);
            // Rows may be keyed by their ids.
            if self.ranks.len() < 1000 {
                self.ranks.insert(key.to_string(), rank);
            }
            rank
        });
        // What an object or a list of objects holds may be the row, as in `"melody": {"gabc": …}`.
        rank.filter(|_| !matches!(value, Node::Object(_)) && value.as_cell().is_some())
    }

    /// How many rows there are at or under a node: 0, 1, or more for several or a list of them.
    fn count_rows(&mut self, node: &Node, depth: usize) -> usize {
        match node {
            Node::List(items) if depth < MAX_DEPTH => {
                2 * usize::from(items.iter().any(|item| self.count_rows(item, depth + 1) > 0))
            }
            Node::Object(members) if depth < MAX_DEPTH => match members.iter().filter_map(|it| self.rank(it)).max() {
                Some(Rank::Usual | Rank::Own) => 1,
                // An author or a comment may have `notes` too.
                rank => match members.iter().map(|(_, value)| self.count_rows(value, depth + 1)).sum() {
                    0 => usize::from(rank.is_some() && self.has_notes(members)),
                    count => count,
                },
            },
            _ => 0,
        }
    }

    fn has_notes(&self, members: &[Member]) -> bool {
        let mut notes =
            members.iter().filter(|(key, _)| plain(key) == "notes").filter_map(|(_, value)| value.as_cell());
        notes.any(|cell| holds_notes(&cell, self.hints))
    }

    fn descend<'n>(
        &mut self,
        node: &'n Node<'n>,
        json: &str,
        around: &Around<'n>,
        depth: usize,
        each: Sink,
    ) -> ControlFlow<()> {
        let members = match node {
            Node::Object(members) => members,
            Node::List(items) => {
                return items.iter().try_for_each(|item| self.descend(item, json, around, depth + 1, each));
            }
            Node::Null | Node::Text(..) => return ControlFlow::Continue(()),
        };
        if members.iter().any(|member| self.rank(member) > Some(Rank::Doubtful)) {
            return self.send_row(members, json, around, each);
        }
        let counts: Vec<usize> = members.iter().map(|(_, value)| self.count_rows(value, depth + 1)).collect();
        let total: usize = counts.iter().sum();
        if total == 0 {
            return self.send_row(members, json, around, each);
        }
        let mut inner = Around { privacy: around.privacy.clone(), members: Vec::new() };
        for (member @ (key, value), _) in members.iter().zip(&counts).filter(|(_, count)| **count == 0) {
            if !is_bookkeeping(member) {
                inner.privacy.node(Key::of_field(key), key, value);
            }
            // Around one row, as in `{"id": 1, "fields": {…}}`, all is the row's. Around many, a name is the collection's.
            if self.rank(member).is_none() && (total == 1 || is_shared(member)) {
                inner.members.push(member);
            }
        }
        inner.members.extend(around.members.iter().filter(|member| total == 1 || is_shared(member)));
        if total > 1 {
            inner.members.truncate(Field::COUNT);
        }
        members.iter().zip(counts).filter(|(_, count)| *count > 0).try_for_each(|((key, value), _)| {
            let mut inner = inner.clone();
            if is_private_name(key) || Key::of(key) == (Key::Switch { opens: false }) {
                inner.privacy.hold(Mark::Field(key.chars().take(40).collect()));
            }
            self.descend(value, json, &inner, depth + 1, each)
        })
    }

    fn send_row(&mut self, own: &[Member], json: &str, around: &Around, each: Sink) -> ControlFlow<()> {
        let mut members: Vec<&Member> = own.iter().collect();
        if !around.members.is_empty() {
            let mut said = [false; Field::COUNT];
            let mut is_new =
                |key: &str| Field::named(key).is_none_or(|field| !std::mem::replace(&mut said[field as usize], true));
            own.iter().for_each(|(key, _)| _ = is_new(key));
            members.extend(around.members.iter().filter(|(key, _)| is_new(key)));
        }
        if !members.iter().map(|(key, _)| key.trim()).eq(&self.layout.names) {
            self.layout = Layout::of(members.iter().map(|(key, _)| &**key), self.hints);
        }
        self.number += 1;
        let (id, start) = (self.move_to(own, json), self.cursor);
        let Self { layout, hints, .. } = &*self;

        let mut privacy = around.privacy.clone();
        own.iter().zip(&layout.keys).for_each(|((name, value), &key)| privacy.node(key, name, value));
        let cells = members.iter().zip(&layout.is_read).map(|((_, value), &is_read)| match value.text() {
            Some(text) => Cow::Borrowed(text),
            None if is_read => value.as_cell().unwrap_or_default(),
            None if hints.keep_columns => value.to_cell().into(),
            None => Cow::Borrowed(""),
        });
        let cells: Vec<Cow<str>> = cells.collect();
        let cells: Vec<&str> = cells.iter().map(|cell| &**cell).collect();
        let place = |column: usize, at: usize| {
            let (key, value) = members[column];
            let from = offset_in(json, key).filter(|_| value.text().is_some())?;
            Some(advance(start.1, json.get(start.0..from + locate(&json[from..], at)?)?))
        };
        let line = start.1.0;
        let (mut entry, mut row) =
            Cells { layout, cells: &cells, number: self.number, line, place: &place }.read(privacy, id, hints);
        let mut melodies = layout.melodies.iter().map(|&(at, _)| members[at]);
        if let Some((key, _)) = melodies.find(|(_, value)| value.as_cell().is_none()) {
            entry = Entry::Bad(ReadError::new(format!("{key} must be a string")).on_line(line));
        } else if layout.melodies.is_empty() && layout.cantus.is_none() {
            row.is_stray_mark = row.private && layout.fields.is_empty();
            let names = hints.column.as_deref().unwrap_or(USUAL_NAMES);
            let error = ReadError::new(format!("this object has no field named {names}: name yours with --column"));
            entry = Entry::Bad(error.because(Cause::NoMelodyColumn).on_line(line));
        } else if layout.melodies.is_empty() {
            entry = Entry::Skipped(Skip::NoMelody);
        }
        each(entry, Some(&row))
    }

    /// Moves the cursor to an object, and gives the id that it has if it names none.
    fn move_to(&mut self, members: &[Member], json: &str) -> String {
        let (from, place) = self.cursor;
        let key = members.iter().find_map(|(key, _)| offset_in(json, key)).filter(|&key| key >= from);
        let at = key.and_then(|key| json[from..key].rfind('{')).map_or(from, |brace| from + brace);
        self.cursor = (at, advance(place, &json[from..at]));
        let (line, column) = self.cursor.1;
        let before = json[..at].trim_end_matches([' ', '\t']);
        // Objects that share a line need their columns to tell them apart.
        match before.ends_with('\n') || before.is_empty() && self.starts_line {
            true => format!("{}:{line}", self.name),
            false => format!("{}:{line}:{column}", self.name),
        }
    }
}

/// What a server says of its reply, and not of the pieces in it.
fn is_bookkeeping((key, value): &Member) -> bool {
    let is_success = |text: &str| {
        ["ok", "success", "200", "true", "complete", "completed"].iter().any(|word| text.eq_ignore_ascii_case(word))
    };
    key.eq_ignore_ascii_case("status") && value.text().is_some_and(is_success)
}

/// Whether a member of a wrapper is a default for the rows in it.
fn is_shared((key, value): &Member) -> bool {
    let Some(text) = value.text() else { return false };
    match Field::named(key) {
        Some(Field::Raga | Field::Genre | Field::Licence | Field::Source) => true,
        Some(Field::Mode) => crate::notation::mode_field(text).0.is_some(),
        Some(field @ (Field::Tradition | Field::Dialect | Field::Tonic)) => Fields::default().set(field, text).is_ok(),
        _ => false,
    }
}

/// Where a key stands in the text that it was parsed from. One with an escape in it was copied, and has no place.
fn offset_in(json: &str, key: &str) -> Option<usize> {
    key.as_ptr().addr().checked_sub(json.as_ptr().addr()).filter(|&at| at < json.len())
}

/// The byte that spells byte `at` of a member's string. `json` starts inside the member's key.
fn locate(json: &str, at: usize) -> Option<usize> {
    let mut rest = json.splitn(3, '"').nth(2)?;
    let mut decoded = 0;
    while decoded < at {
        let first = rest.chars().next()?;
        let (spelled, length) = match rest.strip_prefix("\\u") {
            // Each half of a surrogate pair stands for two bytes.
            Some(hex) => (6, char::from_u32(u32::from_str_radix(hex.get(..4)?, 16).ok()?).map_or(2, char::len_utf8)),
            None if first == '\\' => (2, 1),
            None => (first.len_utf8(), first.len_utf8()),
        };
        rest = rest.get(spelled..)?;
        decoded += length;
    }
    Some(json.len() - rest.len())
}
