//! What a field's name asks, and what its value answers.

use super::cues::has_cue;
use super::date::is_date;
use super::words::{Class, Word, words};

/// What a field has to do with who may see its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::formats) enum Key {
    /// `is_public`, where yes is public, or `hidden`, where it is not.
    Switch { opens: bool },
    /// `published_at` or `deleted_at`: any time is a yes, and none is a no.
    Stamp { opens: bool },
    /// `scheduled_for` or `release_date`. Only a date that is still to come counts.
    Start,
    /// `visibility`, however it is misspelt.
    Visibility,
    /// `status`, `sharing` or `privacy`. `opens` is what a yes would mean, if that is clear.
    Level { opens: Option<bool> },
    /// `state` or `hidden_from_pupils`, which may be about something else. Only an answer of private counts.
    Hint { opens: Option<bool> },
    /// A list of words.
    Tags,
    /// A name, or text that is sung.
    Title,
    /// Any other field. Its value may still be a remark.
    Other,
}

/// What a value says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    Public,
    Private,
    /// Public, but only from a date that is still to come.
    Scheduled,
    Blank,
    Unclear,
}

impl Key {
    pub fn of(name: &str) -> Self {
        // A form's question may list its answers: `Public? (yes/no)`.
        let asked = name.split(['(', '?']).next().filter(|asked| has_cue(asked)).unwrap_or(name);
        if !has_cue(asked) {
            return Self::Other;
        }
        Self::of_words(&words(asked))
    }

    /// The same, but it also tells a title from other text.
    pub fn of_field(name: &str) -> Self {
        match Self::of(name) {
            Self::Other if words(name).iter().any(|word| word.is(Class::Title)) => Self::Title,
            key => key,
        }
    }

    fn of_words(words: &[Word]) -> Self {
        use Class::*;
        let is_visibility = |word: &Word| {
            let text = &word.text;
            text.contains("visibility") || text.starts_with("vi") && strsim::osa_distance(text, "visibility") <= 2
        };
        if words.iter().any(is_visibility) {
            return Self::Visibility;
        }
        let has = |class| words.iter().any(|word| word.is(class));
        let says = |text: &str| words.iter().any(|word| word.text == text);
        let last = |classes: &[Class]| words.iter().rposition(|word| word.is_any(classes));
        let heads = [Private, Withdrawn, Opens, Shows, Hides, Level, Hint];
        let is_known = |word: &Word| word.is_filler() || word.is_any(&heads) || word.is_any(&[When, Not, Yes, No]);
        if says("only") && has(Circle) && words.iter().all(|word| is_known(word) || word.is(Circle)) {
            return Self::Switch { opens: false };
        }
        if says("opt") && (says("in") || says("out")) && words.len() <= 3 {
            return Self::Switch { opens: says("in") };
        }
        if says("who") && ["see", "view", "read", "access"].into_iter().any(says) {
            return Self::Level { opens: None };
        }
        match &words.iter().map(|word| &*word.text).collect::<Vec<_>>()[..] {
            ["publication", "date"] | ["date", "of", "publication"] => return Self::Stamp { opens: true },
            ["open", "access"] | ["is", "open", "access"] => return Self::Switch { opens: true },
            ["visible" | "viewable" | "readable", "by"] => return Self::Level { opens: None },
            _ => {}
        }
        if let Some(key) = Self::of_plain(words) {
            return key;
        }
        // In `hidden_from_public` the first word rules, and in `publish_status` the switch does.
        let closing = last(&[Private, Withdrawn, Hides]);
        let Some(at) = closing.or(last(&[Opens])).or(last(&[Shows])).or(last(&[Level])).or(last(&[Hint])) else {
            return if has(Tags) { Self::Tags } else { Self::Other };
        };
        let head = &words[at];
        let is_about_other = |word: &Word| word.is(Other) && !(head.is(Level) && matches!(&*word.text, "name" | "id"));
        if words[at + 1..].iter().any(is_about_other) || says("year") {
            return Self::Other;
        }
        let all_known = words.iter().enumerate().all(|(place, word)| is_known(word) || place > at && word.is(Other));
        if head.is(Hint) {
            return Self::Hint { opens: None };
        } else if head.is(Level) {
            let opens = match &*head.text {
                "status" | "स्थिति" => None,
                text => Some(!matches!(text, "privacy" | "confidentiality" | "गोपनीयता")),
            };
            return match (has(When), all_known || matches!(&*head.text, "privacy" | "sharing") && at + 1 == words.len())
            {
                (true, _) => Self::Other,
                (_, true) => Self::Level { opens },
                _ => Self::Hint { opens: None },
            };
        }
        let opens = closing.is_none() != words[..at].iter().any(|word| word.is(Not));
        let ends_with = |text: &str| words.last().is_some_and(|word| word.text == text);
        let is_time = words.iter().any(|word| word.is(When) && word.text != "on") || ends_with("on");
        let is_plain = head.is_any(&[Private, Opens]) || matches!(&*head.text, "deleted" | "hidden" | "archived");
        if !(all_known || is_plain && words[at + 1..].iter().all(is_known)) {
            let names_a_place =
                words.get(at + 1).is_some_and(|word| matches!(&*word.text, "from" | "to" | "with" | "in" | "on"));
            return if is_plain || names_a_place { Self::Hint { opens: Some(opens) } } else { Self::Other };
        }
        if is_time || ends_with("by") || ends_with("in") && at + 2 == words.len() {
            // `published_by` and `last_active_at` say nothing of who may look.
            let publishes = is_time && (head.is(Opens) || matches!(&*head.text, "pub" | "approved" | "released"));
            return if !opens || publishes { Self::Stamp { opens } } else { Self::Other };
        }
        if says("status") || has(Hint) { Self::Level { opens: Some(opens) } } else { Self::Switch { opens } }
    }

    /// The keys whose one word is so common that the name may have nothing else of weight.
    fn of_plain(words: &[Word]) -> Option<Self> {
        use Class::*;
        let says = |list: &str| words.iter().any(|word| list.split(' ').any(|known| known == word.text));
        let is_only = |class, beside: &str| {
            let is_beside = |word: &Word| word.is_filler() || beside.split(' ').any(|known| known == word.text);
            words.iter().any(|word| word.is(class)) && words.iter().all(|word| word.is(class) || is_beside(word))
        };
        if is_only(Password, "hash digest access share sharing required requires needs") && !says("user") {
            Some(Self::Stamp { opens: false })
        } else if is_only(Allows, "not no never dont skip enabled ai") {
            let opens = !says("not no never dont skip");
            let asks = !opens || says("is can may allow allowed ok enabled");
            Some(if asks { Self::Switch { opens } } else { Self::Hint { opens: Some(opens) } })
        } else if is_only(Locks, "") {
            Some(Self::Hint { opens: Some(false) })
        } else {
            let is_timed = says("at on date time from for after");
            (is_timed && is_only(Starts, "at on date time after go")).then_some(Self::Start)
        }
    }

    /// Whether a date in this field is when the piece becomes public.
    pub(super) fn dates_publication(self) -> bool {
        matches!(self, Self::Start | Self::Stamp { opens: true } | Self::Switch { opens: true })
    }

    /// Whether a piece with this field is public only if the field says so.
    pub fn decides(self) -> bool {
        matches!(self, Self::Switch { .. } | Self::Stamp { .. } | Self::Visibility | Self::Level { .. })
    }

    pub(super) fn answer(self, value: &str) -> Answer {
        // A password may be masked.
        if self == (Self::Stamp { opens: false }) && value.contains("***") {
            return Answer::Private;
        }
        let value = value.trim_matches(is_decoration);
        let (opens, takes_numbers) = match self {
            Self::Switch { opens } | Self::Stamp { opens } => (Some(opens), true),
            Self::Visibility => (Some(true), false),
            Self::Level { opens } => (opens, false),
            Self::Hint { opens } => (opens, true),
            Self::Start | Self::Tags | Self::Title | Self::Other => return Answer::Unclear,
        };
        let words = words(value.strip_suffix(".0").unwrap_or(value));
        let is_tick = matches!(value.trim_end_matches('\u{fe0f}'), "✓" | "✔" | "✅" | "☑");
        let never = ["0000-00-00", "0001-01-01", "1970-01-01"].iter().any(|zero| value.starts_with(zero));
        let is_null = matches!(&words[..], [word] if word.is(Class::Null)) || value.eq_ignore_ascii_case("n/a");
        if never || is_null || value.chars().all(|c| "-–—[]{}".contains(c)) {
            return if self == (Self::Stamp { opens: false }) { Answer::Public } else { Answer::Blank };
        }
        let yes = match &words[..] {
            _ if value.contains('?') || value.starts_with('-') => None,
            [word] if word.is_any(&[Class::Yes, Class::No]) => Some(word.is(Class::Yes)),
            [] if is_tick => Some(true),
            [] if matches!(value, "✗" | "✘" | "❌" | "☐") && opens == Some(true) => Some(false),
            _ => (takes_numbers && is_date(&words)).then_some(true),
        };
        match (yes, opens) {
            (Some(yes), Some(opens)) if yes != opens => Answer::Private,
            // Apps number their levels in either order.
            (Some(_), Some(_)) if takes_numbers || !value.starts_with(['0', '1']) => Answer::Public,
            (None, Some(false)) if value.eq_ignore_ascii_case("x") || matches!(self, Self::Stamp { .. }) => {
                Answer::Private
            }
            _ => level(value, &words),
        }
    }
}

/// What a value such as `published` or `friends only` says.
fn level(value: &str, words: &[Word]) -> Answer {
    use Class::*;
    let has = |classes: &[Class]| words.iter().any(|word| word.is_any(classes));
    let adds_nothing =
        |word: &Word| word.is(Filler) || matches!(&*word.text, "access" | "domain" | "status" | "visibility");
    match (has(&[Private, Withdrawn, Limited]), has(&[Not])) {
        (true, false) => Answer::Private,
        (false, true) if has(&[Public, Spread]) => Answer::Private,
        (false, false)
            if has(&[Public])
                && !value.contains('?')
                && words.iter().all(|word| word.is(Public) || adds_nothing(word)) =>
        {
            Answer::Public
        }
        _ => Answer::Unclear,
    }
}

/// What may stand around a key or a value without changing it.
pub(super) fn is_decoration(c: char) -> bool {
    c.is_whitespace() || "\"'`*_“”‘’\\;.\u{200b}\u{feff}".contains(c)
}
