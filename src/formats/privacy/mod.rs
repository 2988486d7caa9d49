//! The one rule for what is public. A reader shows it all that a source says about a piece, and doubt keeps the piece out.

mod cues;
mod date;
mod key;
mod remark;
mod words;

use std::time::UNIX_EPOCH;

use cues::has_cue;
pub(super) use key::Key;
use key::{Answer, is_decoration};
use remark::Setting;
pub(super) use remark::is_mark;
pub(crate) use remark::is_private_name;
pub(super) use words::narrow;

use super::tree::{Member, Node};
use crate::Mark;
use crate::notation::{self, Hints, ReadError};

/// What has been said so far about one piece. Nothing can make it public again.
///
/// In a file of several pieces, what is said of the whole goes into one of these, and each piece starts from a clone.
#[derive(Clone, Debug, Default)]
pub(super) struct Privacy {
    mark: Option<Mark>,
    /// `visibility` is Pakad's own field, so a slip in it is an error for every command.
    slip: Option<ReadError>,
    /// In seconds since 1970, if the caller has a clock.
    now: Option<i64>,
}

impl Privacy {
    pub fn new(hints: &Hints) -> Self {
        let now = hints.now.and_then(|now| now.duration_since(UNIX_EPOCH).ok());
        Self { now: now.map(|now| now.as_secs() as i64), ..Self::default() }
    }

    /// Takes any field, whether or not Pakad has a use for it, and even if it is empty.
    pub fn field(&mut self, name: &str, value: &str) {
        match Key::of(name) {
            Key::Other if !has_cue(value) => {}
            _ => self.keyed(Key::of_field(name), name, value),
        }
    }

    /// Takes two cells that may be a field and its value, or may have nothing to do with each other. So only a clear
    /// answer counts.
    pub fn possible_field(&mut self, name: &str, value: &str) {
        let mut said = Self::default();
        said.field(name, value);
        if let Ok(Some(mark @ Mark::Field(_))) = said.verdict() {
            self.hold(mark);
        } else if self.is_scheduled(Key::of(name), value) {
            self.answered(Key::Start, name, Answer::Scheduled);
        }
    }

    /// Takes text that stands under a name, such as an element's, which tells only whether it is a title.
    pub fn text_under(&mut self, name: &str, text: &str) {
        if has_cue(text) {
            self.lines(text, if Key::of_field(name) == Key::Title { Setting::Title } else { Setting::Line });
        }
    }

    /// The same, for a reader that has worked out each column's key beforehand.
    pub fn keyed(&mut self, key: Key, name: &str, value: &str) {
        if value.trim_start().starts_with(['{', '['])
            && let Ok(node) = serde_json::from_str::<Node>(value)
        {
            return self.node(key, name, &node);
        }
        match key {
            Key::Title => self.title(value),
            Key::Tags => self.lines(value, Setting::Tags),
            Key::Other => self.text(value),
            _ => {
                self.answered(key, name, self.answer(key, value));
                if !key.decides() {
                    self.text(value);
                }
            }
        }
    }

    /// Takes free text of any length: a page, a line or a comment, with any `key: value` in it.
    pub fn text(&mut self, text: &str) {
        self.lines(text, Setting::Line);
    }

    /// Takes a title or lyrics, where a word such as "private" is only a word.
    pub fn title(&mut self, text: &str) {
        self.lines(text, Setting::Title);
    }

    /// Takes a JSON value, with all that is nested in it.
    pub fn node(&mut self, key: Key, name: &str, node: &Node) {
        match node {
            Node::Text(text, _) => self.keyed(key, name, text),
            Node::Null => self.keyed(key, name, ""),
            // `"status": {"name": "Draft", "color": "red"}` has one answer among its parts.
            _ if key.decides() => {
                let mut answers = Vec::new();
                self.gather_answers(key, node, &mut answers);
                let found = [Answer::Private, Answer::Scheduled, Answer::Public, Answer::Unclear]
                    .into_iter()
                    .find(|a| answers.contains(a));
                self.answered(key, name, found.unwrap_or_else(|| key.answer("")));
            }
            Node::List(items) => {
                if let [Node::Text(name, _), value] = &items[..]
                    && key != Key::Tags
                    && Key::of(name).decides()
                    && value.text().is_none_or(|value| Key::of(name).answer(value) != Answer::Unclear)
                {
                    return self.node(Key::of(name), name, value);
                }
                items.iter().for_each(|item| self.node(key, name, item));
            }
            Node::Object(members) => {
                if let Some((name, value)) = named_value(members) {
                    return self.node(Key::of(name), name, value);
                }
                for (inner, value) in members {
                    let inherits =
                        matches!(key, Key::Hint { .. } | Key::Start) || key == Key::Tags && Key::of(name) == Key::Tags;
                    // In `"export": {"count": 0}`, the zero is no answer.
                    let key = if key == (Key::Hint { opens: Some(true) }) && inner != "value" {
                        Key::Hint { opens: None }
                    } else {
                        key
                    };
                    match Key::of_field(inner) {
                        Key::Title | Key::Other if inherits => self.node(key, name, value),
                        own => self.node(own, inner, value),
                    }
                }
            }
        }
    }

    fn gather_answers(&mut self, key: Key, node: &Node, answers: &mut Vec<Answer>) {
        match node {
            Node::Null => {}
            Node::Text(text, _) => answers.push(self.answer(key, text)),
            Node::List(items) => items.iter().for_each(|item| self.gather_answers(key, item, answers)),
            // DynamoDB writes a null as `{"NULL": true}`.
            Node::Object(members) => members.iter().filter(|(inner, _)| inner != "NULL").for_each(|(inner, value)| {
                let own = Key::of(inner);
                if own.decides() {
                    self.node(own, inner, value);
                    answers.push(Answer::Public);
                } else {
                    self.gather_answers(key, value, answers);
                }
            }),
        }
    }

    fn lines(&mut self, text: &str, setting: Setting) {
        if !has_cue(text) {
            return;
        }
        for (index, line) in notation::lines(text.as_bytes()).map(|line| &text[line]).enumerate() {
            if !has_cue(line) {
                continue;
            }
            let is_title = line.split_once([':', '：']).is_some_and(|(key, _)| Key::of_field(key) == Key::Title);
            let setting = if is_title { Setting::Title } else { setting };
            let was_sound = self.slip.is_none();
            self.fields_in(line, setting);
            if let Some(slip) = self.slip.as_mut().filter(|_| was_sound) {
                slip.line = Some(index + 1);
            }
            if remark::marks(line, setting) || says_visibility_private(line) {
                self.hold(Mark::Remark);
            }
        }
    }

    /// Finds each `key: value` and `key=value` in a line.
    fn fields_in(&mut self, line: &str, setting: Setting) {
        const SIGNS: [char; 3] = [':', '=', '：'];
        const ENDS: [char; 8] = [';', ',', '#', '}', '|', '&', '%', '\t'];
        let mut start = 0;
        for (at, sign) in line.match_indices(SIGNS) {
            let before = &line[start..at];
            let name = before.rsplit(|c| ENDS.contains(&c) || "{[<".contains(c)).next().unwrap_or(before);
            let is_header = start == 0 && !before[..before.len() - name.len()].contains(char::is_alphanumeric);
            let is_field =
                is_header || name.trim_end().ends_with(['"', '\'']) || before.trim_end_matches(name).ends_with(';');
            start = at + sign.len();
            let name = name.trim_matches(|c: char| is_decoration(c) || "-/>!".contains(c));
            let last_word = name.rsplit([' ', '(', '?']).next().unwrap_or(name);
            let Some((key, name)) =
                [name, last_word].into_iter().map(|name| (Key::of(name), name)).find(|(key, _)| *key != Key::Other)
            else {
                continue;
            };
            // A value is a few words, so a line with many keys is still read in one pass.
            let rest = &line[start..line.ceil_char_boundary(start + 200)];
            let rest = rest.trim_start_matches(['>', '\t', ' ']);
            if key == Key::Tags {
                if remark::marks(rest, Setting::Tags) {
                    self.hold(Mark::Field(last_word.into()));
                }
                continue;
            }
            let value = rest.split(ENDS).next().unwrap_or(rest);
            let value = value.trim_end().trim_end_matches("-->").trim_end_matches([')', ']', '/', '>']);
            // A date may have a comma in it.
            let answer = match self.answer(key, value) {
                Answer::Unclear if matches!(key, Key::Start | Key::Stamp { .. } | Key::Switch { .. }) => {
                    self.answer(key, rest)
                }
                answer => answer,
            };
            // `Click to email a link to a friend` would pass for a circle of friends.
            if (answer != Answer::Private || rest.starts_with("Click")) && remark::is_invitation(name, rest) {
                continue;
            }
            // A long name may be a sentence with a title in it, which no report should repeat.
            let name = if name.split(' ').count() > 2 { last_word } else { name };
            let is_prose = !is_field || setting == Setting::Title && is_header || name.len() < before.trim().len() / 3;
            match answer {
                Answer::Unclear if key == Key::Visibility && !is_header => self.hold(Mark::Unclear(name.into())),
                Answer::Unclear | Answer::Blank if is_prose && key != Key::Visibility => {}
                answer => self.answered(key, name, answer),
            }
        }
    }

    fn answer(&self, key: Key, value: &str) -> Answer {
        match key.answer(value) {
            Answer::Public | Answer::Unclear if self.is_scheduled(key, value) => Answer::Scheduled,
            answer => answer,
        }
    }

    fn is_scheduled(&self, key: Key, value: &str) -> bool {
        key.dates_publication() && self.now.is_some_and(|now| date::seconds(value).is_some_and(|then| then > now))
    }

    fn answered(&mut self, key: Key, name: &str, answer: Answer) {
        let name = || name.trim().chars().take(40).collect();
        match answer {
            Answer::Private => self.hold(Mark::Field(name())),
            Answer::Scheduled => self.hold(Mark::Scheduled(name())),
            Answer::Blank if key.decides() => self.hold(Mark::Blank(name())),
            Answer::Unclear if key.decides() => {
                if key == Key::Visibility {
                    self.slip.get_or_insert_with(|| ReadError::new("visibility must be public or private"));
                }
                self.hold(Mark::Unclear(name()));
            }
            _ => {}
        }
    }

    /// Keeps the first mark, but any other before one that fails a build: the piece is out either way.
    pub fn hold(&mut self, mark: Mark) {
        let fails = |mark: &Mark| matches!(mark, Mark::Unclear(_) | Mark::Scheduled(_));
        if self.mark.as_ref().is_none_or(|held| fails(held) && !fails(&mark)) {
            self.mark = Some(mark);
        }
    }

    pub fn is_private(&self) -> bool {
        self.mark.is_some()
    }

    /// Why the piece is private, if it is.
    pub fn verdict(&self) -> Result<Option<Mark>, ReadError> {
        self.slip.clone().map_or_else(|| Ok(self.mark.clone()), Err)
    }

    /// An error about this piece, fit for a log that others read.
    pub fn guard(&self, error: ReadError) -> ReadError {
        if self.is_private() { conceal(error) } else { error }
    }
}

/// An error without anything that it quotes.
pub(super) fn conceal(error: ReadError) -> ReadError {
    let message = match (error.message.find('"'), error.message.rfind('"')) {
        (Some(first), Some(last)) if first < last => {
            format!("{}…{}", &error.message[..first], &error.message[last + 1..])
        }
        _ => error.message,
    };
    ReadError { text: None, message, ..error }
}

/// The two words with no sign between them, as in `visibility - private`.
fn says_visibility_private(line: &str) -> bool {
    line.to_ascii_lowercase().split("visibility").skip(1).any(|rest| {
        rest.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_start_matches("is ").starts_with("private")
    })
}

/// A field that is written as `{"name": "visibility", "value": "private"}`.
fn named_value<'n, 'a>(members: &'n [Member<'a>]) -> Option<(&'n str, &'n Node<'a>)> {
    let is_value = |key: &str| {
        let key = key.to_ascii_lowercase();
        key.contains("value") || matches!(&*key, "val" | "v" | "answer" | "checked" | "content")
    };
    let (_, value) = members.iter().find(|(key, _)| is_value(key))?;
    let others = || members.iter().filter(|(key, _)| !is_value(key));
    // Where a key has an answer of its own, as in `{"status": "private", "value": 3}`, this is no such pair.
    let name = others().filter_map(|(_, name)| name.text()).find(|name| Key::of(name).decides())?;
    others().all(|(key, _)| !Key::of(key).decides()).then_some((name, value))
}
