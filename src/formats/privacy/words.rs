//! The words in which apps and people say who may see a piece.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A set of words. One word may be in several.
#[derive(Clone, Copy)]
pub(super) enum Class {
    /// Marks a piece wherever it stands as a clause.
    Private,
    /// Might be sung, so it marks a piece only as a tag or a whole line.
    Withdrawn,
    /// Short of public, as the value of a field such as `status`.
    Limited,
    /// Public, as the value of such a field.
    Public,
    /// Heads a field in which yes means public.
    Opens,
    /// The same, but so common that the rest of the field's name must be known too.
    Shows,
    /// Its opposite.
    Hides,
    /// Heads a field in which yes means public, if it stands nearly alone: `export`, `is_open`.
    Allows,
    /// Its opposite.
    Locks,
    /// Heads a field that closes a piece if it is filled in.
    Password,
    /// Heads a date before which a piece is not public.
    Starts,
    /// Heads a field that names who may see the piece.
    Level,
    /// Heads a field that sometimes does.
    Hint,
    Tags,
    /// Heads a field whose text is sung, or is a name.
    Title,
    /// Makes a field a time, as `at` does in `deleted_at`.
    When,
    /// Makes a field one about something else, as `url` does in `public_url`.
    Other,
    /// What a remark may forbid.
    Spread,
    /// Those to whom a piece may be kept, before `only`.
    Circle,
    Not,
    Yes,
    No,
    /// How databases write an empty value.
    Null,
    /// Adds nothing to a field's name or to a remark.
    Filler,
}

pub(super) const LISTS: [(Class, &str); 24] = [
    (
        Class::Private,
        "private privte pirvate priavte confidential unpublished unlisted draft drafts nonpublic unreleased embargoed privé privée privado \
         privat vertraulich niji gopniya gopaniya निजी गोपनीय अप्रकाशित मसौदा प्राइवेट ड्राफ्ट ড্রাফট অপ্রকাশিত ব্যক্তিগত ਨਿੱਜੀ",
    ),
    (
        Class::Withdrawn,
        "hidden secret internal personal restricted deleted removed archived trash trashed discarded withdrawn retracted \
         embargo protected sensitive unshared unapproved invisible wip nda noindex गुप्त व्यक्तिगत",
    ),
    (
        Class::Limited,
        "pending review reviewing moderation submitted scheduled future rejected declined denied revoked refused inactive \
         disabled closed locked blocked banned suspended spam flagged expired offline archive limited me self myself mine \
         owner author nobody only member members friend friends family follower followers student students subscriber \
         subscribers team staff admin admins group class org organization organisation invite invited link password \
         authenticated registered logged premium paid paywalled custom direct progress unfinished",
    ),
    (
        Class::Public,
        "public publicly published publish everyone everybody anyone anybody all world open visible listed live active \
         approved released granted unrestricted सार्वजनिक प्रकाशित sarvajanik",
    ),
    (Class::Opens, "public pubic pulbic publicly published publish publishable सार्वजनिक प्रकाशित sarvajanik"),
    (
        Class::Shows,
        "visible viewable shared share shareable sharable listed live released approved active enabled searchable \
         discoverable consent consented show display include distribute distributable redistribute redistributable \
         pub optin readable indexable ship shippable exportable moderated साझा",
    ),
    (
        Class::Hides,
        "hide delete del destroyed exclude excluded disabled inactive blocked banned suspended suppressed rejected \
         unpublish optout takedown deletion removal premium paywalled",
    ),
    (Class::Allows, "open export train training reuse"),
    (Class::Locks, "locked closed"),
    (Class::Password, "password passcode passphrase passwd pwd पासवर्ड"),
    (Class::Starts, "scheduled schedule release available live"),
    (
        Class::Level,
        "visibility discoverability privacy sharing status access permission permissions acl confidentiality दृश्यता गोपनीयता स्थिति",
    ),
    (Class::Hint, "state stage audience scope workflow moderation classification sensitivity availability security"),
    (Class::Tags, "tag tags label labels keyword keywords category categories flags folder collection collections"),
    (Class::Title, "title name incipit lyric lyrics text fulltext sahitya translation meaning slug id शीर्षक"),
    (Class::When, "at on date time datetime timestamp ts dt since until utc gmt"),
    (
        Class::Other,
        "id url uri link key token code name title count counts views note notes comment comments message reason domain \
         year place email phone profile image photo path version lyrics format",
    ),
    (
        Class::Spread,
        "share shared sharing publish published publishing publication public distribute distributed distribution \
         redistribute redistribution circulate circulated circulation release released upload uploaded post posted \
         forward forwarded disclose disclosed export exported copy साझा शेयर प्रकाशित प्रकाशन सार्वजनिक",
    ),
    (
        Class::Circle,
        "me member members friends family student students subscribers staff team class invite owner admin admins eyes \
         disciples shishyas छात्रों शिष्यों सदस्यों विद्यार्थियों",
    ),
    (Class::Not, "not no non un never dont cannot nahi nahin mat न ना नहीं मत"),
    (Class::Yes, "yes y true t 1 on checked enabled allowed haan han ji oui ja si sí wahr vrai verdadero हाँ हां जी सही"),
    (Class::No, "no n false f 0 off unchecked never nahi nahin non nein falsch faux falso नहीं ना गलत"),
    (Class::Null, "null none nil na nan nat undefined"),
    (
        Class::Filler,
        "is are was has be can may should must do does please pls this it the a an and or as to for of from in with by \
         my our very strictly highly still yet now currently keep kept make made mark marked set flag allow allowed ok \
         okay piece pieces composition compositions song songs bandish chant score notation melody post page item record \
         row entry content doc document file files copy material work use only soft user app site web website online \
         search gallery library catalog catalogue corpus dataset export meta metadata data attributes fields field \
         properties custom wp settings setting level type mode option control value bool boolean yn b c v rough first \
         publication publishing review approval editorial read view others we i you your would like want world password है हैं यह इसे करें करे रखें कृपया केवल सिर्फ के लिए हेतु उपयोग \
         रचना बंदिश karein kare karen karo hai",
    ),
];

static CLASSES: LazyLock<FxHashMap<&str, u32>> = LazyLock::new(|| {
    let mut classes = FxHashMap::default();
    for (class, list) in LISTS {
        list.split(' ').for_each(|word| *classes.entry(word).or_default() |= 1 << class as u32);
    }
    classes
});

/// A word in small letters, with the classes that it is in.
pub(super) struct Word {
    pub text: String,
    classes: u32,
}

impl Word {
    fn new(text: String) -> Self {
        Self { classes: CLASSES.get(&*text).copied().unwrap_or(0), text }
    }

    pub fn is(&self, class: Class) -> bool {
        self.classes >> class as u32 & 1 == 1
    }

    pub fn is_any(&self, classes: &[Class]) -> bool {
        classes.iter().any(|&class| self.is(class))
    }

    pub fn is_filler(&self) -> bool {
        self.is(Class::Filler) || self.text.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// Text with its full-width forms as ASCII. NFKC would do more, but a page would have to download its tables.
pub(in crate::formats) fn narrow(text: &str) -> String {
    text.chars().map(|c| if matches!(c, '！'..='～') { char::from((c as u32 - 0xfee0) as u8) } else { c }).collect()
}

/// Whether a sign makes no difference to its word.
pub(super) fn is_unsaid(c: char) -> bool {
    matches!(c, '\'' | '’' | '\u{93c}' | '\u{ad}' | '\u{200b}'..='\u{200d}')
}

/// The words of a text, whether it is written `is_public`, `Is Public`, `isPublic` or `ISPUBLIC`.
pub(super) fn words(text: &str) -> Vec<Word> {
    // A virama is no letter, but belongs to its word.
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '\u{94d}' | '\u{9cd}' | '\u{a71}');
    let mut text = narrow(text);
    text.retain(|c| !is_unsaid(c));
    let mut words = Vec::new();
    for run in text.split(|c| !in_word(c)).filter(|run| !run.is_empty()) {
        if push_known(&run.to_lowercase(), &mut words) {
            continue;
        }
        let humps = run.as_bytes().windows(2).enumerate().filter(|(_, pair)| {
            pair[0].is_ascii_lowercase() && (pair[1].is_ascii_uppercase() || pair[1].is_ascii_digit())
        });
        let mut start = 0;
        for end in humps.map(|(at, _)| at + 1).chain([run.len()]) {
            words.push(Word::new(run[start..end].to_lowercase()));
            start = end;
        }
    }
    words
}

/// Adds a known word, or up to four that are run together.
fn push_known(run: &str, words: &mut Vec<Word>) -> bool {
    fn split(run: &str, most: usize) -> Option<Vec<&str>> {
        if CLASSES.contains_key(run) {
            return Some(vec![run]);
        }
        (2..run.len().saturating_sub(1)).rev().filter(|_| most > 1).find_map(|end| {
            let first = run.get(..end).filter(|first| CLASSES.contains_key(first))?;
            Some([vec![first], split(&run[end..], most - 1)?].concat())
        })
    }
    let most = if run.is_ascii() && (5..32).contains(&run.len()) { 4 } else { 1 };
    split(run, most).map(|parts| words.extend(parts.into_iter().map(|part| Word::new(part.to_owned())))).is_some()
}
