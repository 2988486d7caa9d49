//! The text before a pair of round brackets: what is sung, and the rubrics around it.

use unicode_normalization::char::decompose_canonical;

use crate::notation::ReadError;

/// The longest tag, or name of a special character.
const MAX_TAG: usize = 24;

/// What a rubric says of the notes that follow it. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rubric {
    #[default]
    None,
    /// A stanza's or a verse's number.
    Number,
    /// ℟ or `Ant.`: the chant itself goes on.
    Chant,
    /// ℣
    Verse,
    /// `Ps.`
    Psalm,
}

impl Rubric {
    fn of(word: &str) -> Self {
        let name = word.trim_matches(|c: char| !c.is_alphanumeric() && !"℣℟".contains(c));
        let is = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
        if is(&["ps", "psalm", "psalmus", "cant", "canticum"]) {
            Self::Psalm
        } else if is(&["℣", "v", "vs", "vbar", "vbarsmall", "versus"]) {
            Self::Verse
        } else if is(&["℟", "r", "rbar", "rbarsmall", "ant", "abar", "antiphona"]) {
            Self::Chant
        } else if name.parse::<u8>().is_ok() {
            Self::Number
        } else {
            Self::None
        }
    }
}

#[derive(Default)]
pub(super) struct Syllable {
    text: String,
    pub rubric: Rubric,
    pub starts_word: bool,
    /// Whether it lies between `<eu>` and `</eu>`.
    pub is_ending: bool,
    ending_is_open: bool,
}

impl Syllable {
    /// Reads on from byte `at`, and gives the byte of the bracket that ends the syllable, unless the score ends first.
    pub fn read(&mut self, score: &str, mut at: usize) -> Result<Option<usize>, ReadError> {
        self.text.clear();
        (self.rubric, self.starts_word, self.is_ending) = (Rubric::None, false, self.ending_is_open);
        // Where italics or colour began, in the text.
        let mut styled = 0;
        let mut is_spaced = false;
        while let Some(sign) = score[at..].chars().next() {
            let (start, rest) = (at, &score[at + sign.len_utf8()..]);
            at += sign.len_utf8();
            match sign {
                '(' => {
                    self.drop_abbreviations();
                    return Ok(Some(start));
                }
                // A comment swallows its line end, so the word goes on.
                '%' => {
                    let after = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start_matches(['\n', '\r']);
                    at = score.len() - after.len();
                }
                '$' => at += rest.chars().next().inspect(|&escaped| self.text.push(escaped)).map_or(0, char::len_utf8),
                // A translation.
                '[' => at += rest.find(['[', ']', '(']).filter(|&end| rest[end..].starts_with(']')).unwrap_or(0),
                '<' => {
                    let Some(tag) = near(rest, ">").filter(|tag| !tag.contains(['(', '<'])) else { continue };
                    at += tag.len() + 1;
                    match tag {
                        "v" | "alt" => {
                            let end = if tag == "v" { "</v>" } else { "</alt>" };
                            let unclosed = || ReadError::at(score, start..score.len(), format!("no {end} closes this"));
                            let (inside, _) = score[at..].split_once(end).ok_or_else(unclosed)?;
                            at += inside.len() + end.len();
                            match inside.trim_matches(['{', '}', '\\', '\'']) {
                                ligature @ ("ae" | "oe") => self.special(ligature),
                                _ => self.rubric = self.rubric.max(rubric_in(inside).min(Rubric::Verse)),
                            }
                        }
                        "sp" => {
                            if let Some(name) = near(&score[at..], "</sp>") {
                                at += name.len();
                                self.special(name);
                            }
                        }
                        "eu" => (self.ending_is_open, self.is_ending) = (true, true),
                        "/eu" => {
                            self.ending_is_open = false;
                            self.is_ending &= !self.text.is_empty();
                        }
                        "i" | "c" => styled = self.text.len(),
                        // Italics also mark the syllables that prepare a cadence, which run on into their notes.
                        "/i" | "/c" if !score[at..].starts_with('(') || self.text.ends_with("ij.") => {
                            let inside = self.text.get(styled..).unwrap_or_default();
                            if inside.ends_with(['.', ':', ' ']) || score[at..].starts_with([' ', '~', '.', '\n']) {
                                self.rubric = self.rubric.max(rubric_in(inside));
                                self.text.truncate(self.text.len() - inside.len());
                            }
                            styled = self.text.len();
                        }
                        _ => {}
                    }
                }
                '{' | '}' | ']' | '\u{feff}' => {}
                _ if sign.is_whitespace() || sign == '~' => {
                    if sign != '~' && !std::mem::replace(&mut is_spaced, true) {
                        self.starts_word = !self.text.contains(char::is_alphabetic);
                    }
                    if !self.text.is_empty() && !self.text.ends_with(' ') {
                        self.text.push(' ');
                    }
                }
                _ => self.text.push(sign),
            }
        }
        Ok(None)
    }

    fn special(&mut self, name: &str) {
        self.text.push_str(match name {
            "V/" => "℣ ",
            "R/" => "℟ ",
            "ae" => "æ",
            "oe" => "œ",
            "'ae" | "'æ" => "ǽ",
            "'oe" | "'œ" => "œ́",
            "(" | ")" => name,
            _ => "",
        });
    }

    /// Takes out the signs, numbers and abbreviations that lead the text, such as `*`, `2.` and `Ps.`.
    fn drop_abbreviations(&mut self) {
        let mut rest = self.text.trim();
        while !rest.is_empty() {
            let length = rest.find([' ', '.']).map_or(rest.len(), |end| end + 1);
            let (word, after) = (rest[..length].trim_end(), rest[length..].trim_start());
            let rubric = Rubric::of(word);
            // `V` alone is a syllable of *Evovae*, or a word in some languages.
            let is_named = rubric != Rubric::None && (word.ends_with(['.', '/']) || !word.is_ascii());
            let is_short = word.ends_with('.') && !after.is_empty() && !word.starts_with(|c| "aeouvAEOU".contains(c));
            if !is_named && !is_short && word.contains(char::is_alphabetic) {
                break;
            }
            (self.rubric, rest) = (self.rubric.max(rubric), after);
        }
        let start = self.text.trim_end().len() - rest.len();
        self.text.drain(..start);
    }

    pub fn sung(&self) -> &str {
        self.text.trim_end_matches([' ', '*', '†', '+'])
    }

    pub fn letters(&self) -> impl Iterator<Item = char> {
        letters(&self.text)
    }
}

/// The letters of a text, small and without accents or ligatures.
pub(super) fn letters(text: &str) -> impl Iterator<Item = char> {
    let unaccented = text.chars().map(|letter| {
        let mut base = None;
        decompose_canonical(letter, |part| _ = base.get_or_insert(part));
        base.unwrap_or(letter)
    });
    let small = unaccented.filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase);
    small.flat_map(|letter| if letter == 'æ' { [Some('a'), Some('e')] } else { [Some(letter), None] }).flatten()
}

fn rubric_in(text: &str) -> Rubric {
    text.split([' ', '\\', '{', '}', '.', '~']).map(Rubric::of).max().unwrap_or_default()
}

/// What comes before `end`, if that is close by.
fn near<'a>(text: &'a str, end: &str) -> Option<&'a str> {
    text[..text.floor_char_boundary(MAX_TAG + end.len())].split_once(end).map(|(before, _)| before)
}
