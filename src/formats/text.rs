//! Pages of text: one piece or several, each with any `key: value` headers.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::excerpt::Excerpt;
use super::fields::{Field, Fields, plain, unquoted};
use super::privacy::{self, Key, Privacy};
use crate::notation::{self, Dialect, Hints, NoticeKind, Part, ReadError, Role, Tonic};
use crate::{Piece, Tradition};

/// Headers that Pakad has no use for, whose values may look like notes, as in `key: G`. Any other unknown key may name
/// a section, as in `Sthayi: S R G`, so its line is left to the notation reader.
const UNUSED: &str = "laya tempo jati time key composer author artist year date feast finalis comment tags";
/// Headers that the notation reader has to see, since they tell it the tradition.
const TELLING: &str = "tala taal tal thaat vadi samvadi";

/// The pieces of a page.
pub(super) fn read<'a>(
    name: &'a str,
    text: &'a str,
    hints: &'a Hints,
) -> impl Iterator<Item = Result<Piece, ReadError>> + 'a {
    let is_chant = hints.dialect.and_then(Dialect::tradition) == Some(Tradition::Chant) || notation::is_volpiano(text);
    let whole = || vec![Part { span: 0..text.len(), line: 1, own: 0..text.len(), ..Part::default() }];
    let parts = if is_chant { whole() } else { notation::parts(text, hints) };
    let is_alone = parts.len() == 1;
    // A mark that is not surely one piece's holds for all, and so do the terms at the top.
    let mut privacy = Privacy::new(hints);
    privacy.text(&if is_alone { text.into() } else { without(text, parts.iter().map(|part| part.own.clone())) });
    let top = &text[..parts.first().map_or(0, |part| part.own.start)];
    let headers = lines(top).filter_map(|line| header(&top[line]));
    let shared: Vec<_> = headers.filter_map(|(key, value)| field(key, value)).filter(is_shared).take(64).collect();
    let mut ids = FxHashSet::default();
    parts.into_iter().map(move |part| {
        let excerpt = Excerpt::new(text, part.span.clone(), part.line);
        let mut privacy = privacy.clone();
        if !is_alone && privacy.verdict().is_ok() {
            privacy.text(&text[part.own.clone()]);
            let before = part.line + notation::lines(&text.as_bytes()[part.span.start..part.own.start]).count() - 2;
            privacy.verdict().map_err(|slip| ReadError { line: slip.line.map(|line| line + before), ..slip })?;
        }
        let mut piece = Headers::of(excerpt, &shared, privacy)?.piece(&excerpt.id(name, is_alone), &part, hints)?;
        if !ids.insert(piece.id.clone()) {
            piece.id = excerpt.id(&piece.id, false);
        }
        Ok(piece)
    })
}

fn is_shared((field, _): &(Field, &str)) -> bool {
    matches!(field, Field::Tradition | Field::Dialect | Field::Tonic | Field::Licence | Field::Source)
}

/// The text with some stretches left out, but for their line ends.
fn without<'a>(text: &'a str, spans: impl Iterator<Item = Range<usize>>) -> Cow<'a, str> {
    let (mut rest, mut at) = (String::new(), 0);
    for span in spans {
        rest += &text[at..span.start];
        rest.extend(text[span.clone()].matches(['\r', '\n']));
        at = span.end;
    }
    (rest + &text[at..]).into()
}

/// The header lines of one piece.
struct Headers<'a> {
    excerpt: Excerpt<'a>,
    fields: Fields<'a>,
    /// What the notation reader is not to see.
    hidden: Vec<Range<usize>>,
    /// The number and the role of each.
    roles: Vec<(usize, Role)>,
    /// The raga's name without the tala or the remark that follows it in its field.
    raga: Option<String>,
}

impl<'a> Headers<'a> {
    fn of(excerpt: Excerpt<'a>, shared: &[(Field, &'a str)], privacy: Privacy) -> Result<Self, ReadError> {
        let mut headers =
            Self { excerpt, fields: Fields::under(privacy), hidden: Vec::new(), roles: Vec::new(), raga: None };
        let (mut raga_key, mut worded_mode) = (None, None);
        for (number, span) in (excerpt.first_line()..).zip(notation::lines(excerpt.text.as_bytes())) {
            let line = &excerpt.text[span.clone()];
            let is_among = |list: &str, key: &str| list.split(' ').any(|known| known == key);
            let (role, is_hidden) = match header(line).map(|(key, value)| (key, value, field(key, value))) {
                Some((_, value, Some((field, _)))) if field.is_melody() => {
                    let fields = &mut headers.fields;
                    fields.dialect = fields.dialect.or((field == Field::Volpiano).then_some(Dialect::Volpiano));
                    headers.hidden.push(span.start..span.end - value.len());
                    continue;
                }
                Some((key, value, Some((Field::Raga, _)))) => {
                    let name = cleaned(value);
                    // A page may name its raga again, or in a second script.
                    if *raga_key.get_or_insert(key) == key && headers.raga != name {
                        headers.set(Field::Raga, value, span.start)?;
                        headers.raga = headers.raga.or(name);
                    }
                    (Role::Field, false)
                }
                Some((_, value, Some((Field::Mode, _)))) if !value.contains(|c: char| c.is_ascii_digit()) => {
                    worded_mode = worded_mode.or(Some((value, span.start)));
                    (Role::Field, true)
                }
                Some((_, _, Some((field, value)))) => {
                    headers.set(field, value, span.start)?;
                    (if matches!(field, Field::Title | Field::Incipit) { Role::Title } else { Role::Field }, true)
                }
                Some((key, value, None)) if is_number(value) || Key::of(key).decides() => (Role::Field, true),
                Some((key, ..)) if is_among(UNUSED, &plain(key)) || Key::of(key) == Key::Start => (Role::Field, true),
                Some((key, ..)) if is_among(TELLING, &plain(key)) => (Role::Field, false),
                _ if privacy::is_mark(line) => (Role::Other, true),
                _ => continue,
            };
            headers.roles.push((number, role));
            headers.hidden.extend(is_hidden.then_some(span));
        }
        // `Mode: Dorian` over sargam only compares the raga with a mode.
        if let Some((value, at)) = worded_mode.filter(|_| raga_key.is_none() && !headers.has_sargam()) {
            headers.set(Field::Mode, value, at)?;
        }
        for &(field, value) in shared {
            if headers.fields.get(field).is_none() {
                headers.set(field, value, 0)?;
            }
        }
        Ok(headers)
    }

    fn set(&mut self, field: Field, value: &'a str, at: usize) -> Result<(), ReadError> {
        self.fields.set_header(field, value).map_err(|error| self.fields.privacy.guard(self.excerpt.place(at, error)))
    }

    fn has_sargam(&self) -> bool {
        let reading = self.excerpt.read(&self.hidden, &Hints::default());
        let is_sargam = |dialect: Dialect| dialect != Dialect::Omenad && dialect.tradition() != Some(Tradition::Chant);
        reading
            .is_ok_and(|it| is_sargam(it.dialect) && it.melody.notes.iter().any(|note| !matches!(note.degree(), 2 | 5)))
    }

    fn piece(self, id: &str, part: &Part, hints: &Hints) -> Result<Piece, ReadError> {
        let mut piece = self.fields.piece(id, hints, |hints| self.excerpt.read(&self.hidden, hints))?;
        if piece.melody().tradition != Tradition::Chant {
            piece.label = self.raga.or_else(|| part.raga.clone());
        }
        let reading = &mut piece.reading;
        let is_header = |line: &usize| self.roles.binary_search_by_key(line, |&(number, _)| number).is_ok();
        reading.passed_over.retain(|line| !is_header(line));
        reading.notices.retain(|notice| !notice.line.as_ref().is_some_and(is_header));
        if !reading.roles.is_empty() {
            reading.roles.retain(|(line, _)| !is_header(line));
            reading.roles.extend(&self.roles);
            reading.roles.sort_by_key(|&(line, _)| line);
        }
        let aside = "the lines from here describe another raga, with no composition, and were passed over";
        let seam = "another piece may start here, and was read as more of this one: if so, give it a `title:` line";
        for (lines, message, kind) in
            [(&part.asides, aside, NoticeKind::PassedOver), (&part.seams, seam, NoticeKind::Assumed)]
        {
            reading.notices.extend(lines.iter().map(|&line| ReadError::new(message).on_line(line).notice(kind)));
        }
        Ok(piece)
    }
}

/// The field that a header sets, with its value, unless the key has its everyday sense, as in `Tradition: Gwalior`.
fn field<'a>(key: &str, value: &'a str) -> Option<(Field, &'a str)> {
    let field = Field::named(key)?;
    let parses = |value: &str| match field {
        Field::Tradition => value.parse::<Tradition>().is_ok(),
        Field::Dialect => value.parse::<Dialect>().is_ok(),
        Field::Tonic => value.parse::<Tonic>().is_ok(),
        _ => true,
    };
    let bare = unquoted(value.trim_end().trim_end_matches(';'));
    // `Tonic: C# (Kali 1)`, `Tradition: Carnatic music`
    let first = bare.split([' ', '(', ',']).next().unwrap_or(bare);
    // One word under Pakad's own key is a slip, which must not pass in silence.
    let is_slip = key.trim().bytes().all(|byte| byte.is_ascii_lowercase()) && first == bare;
    if parses(bare) || is_slip { Some((field, value)) } else { parses(first).then_some((field, first)) }
}

/// The name in a raga's field. A choice such as `Desh/Sorath`, or a doubt, stays as it is.
fn cleaned(value: &str) -> Option<String> {
    let value = unquoted(value.trim_end().trim_end_matches(';'));
    let name = notation::raga_named(&format!("raga: {value}")).or_else(|| notation::raga_named(value));
    let is_whole = |name: &String| {
        let rest = value.split_once(name.as_str()).map_or("", |(_, rest)| rest);
        !rest.trim_start().starts_with(['/', '&', '+', '?']) && !rest.starts_with(char::is_alphanumeric)
    };
    name.filter(is_whole).or_else(|| (!value.is_empty()).then(|| value.to_owned()))
}

/// A value such as that of `bpm: 80`, whose key alone would look like notes.
fn is_number(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.chars().all(|c| c.is_ascii_digit() || " \t./".contains(c))
}

/// The bytes of each line that is not empty.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    notation::lines(text.as_bytes()).filter(|line| !line.is_empty())
}

/// The key and value of a line that could be a header. One that is commented out is not.
fn header(line: &str) -> Option<(&str, &str)> {
    let (key, value) = if line.is_ascii() { line.split_once(':') } else { line.split_once([':', '：']) }?;
    let key = key.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    key.starts_with(char::is_alphabetic).then_some((key, value))
}
