//! What each column of a table, or each member of a JSON object, is for.

use super::fields::{Field, plain};
use super::privacy::Key;
use crate::notation::{self, Dialect, Hints};

/// The words that name a column of melodies, alone or together, as in `Notation (sargam)`. Each is spelt
/// as [`plain`] leaves it.
const MELODY_WORDS: &str = "notations notation volpiano gabc melody melodies sargam swaralipi swarlipi swarams swaram \
                            swaras swara swars swar svaras svara सरगम सवरलिपि सवर";
/// What may stand beside them.
const MELODY_FILLERS: &str = "notes note in text full raw string code score the main sequence";
/// Names that count where no column has the field's own. They are too common to count on a page.
const STAND_INS: [(&str, Field); 9] = [
    ("chantlink", Field::Id),
    ("songtitle", Field::Title),
    ("songname", Field::Title),
    ("composition", Field::Title),
    ("bandish", Field::Title),
    ("ragas", Field::Raga),
    ("genreid", Field::Genre),
    ("genrename", Field::Genre),
    ("ending", Field::Ending),
];
/// The columns that may hold a chant's words, the most trusted first.
const TEXTS: [&str; 7] =
    ["fulltext", "fulltextstandardized", "fulltextmanuscript", "fulltextms", "text", "lyrics", "incipit"];

pub(super) const USUAL_NAMES: &str = "notation, melody, sargam, swaras, gabc or volpiano";

/// How surely a name is that of a column of melodies. Only the surest columns of a table count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// `notes`, which may as well hold remarks.
    Doubtful,
    Usual,
    Own,
}

impl Rank {
    pub fn of(name: &str, hints: &Hints) -> Option<Self> {
        let name = plain(name);
        if let Some(column) = &hints.column {
            return (plain(column) == name).then_some(Self::Own);
        }
        match &*name {
            "notation" | "volpiano" => return Some(Self::Own),
            "notes" => return Some(Self::Doubtful),
            _ => {}
        }
        (name.len() < 64 && spells_melody(&name, false)).then_some(Self::Usual)
    }
}

/// Whether a plain name is made of the words above, with one of the first kind among them unless one was `found`.
fn spells_melody(name: &str, found: bool) -> bool {
    let goes_on = |words: &str, found| {
        words.split(' ').any(|word| name.strip_prefix(word).is_some_and(|rest| spells_melody(rest, found)))
    };
    if name.is_empty() { found } else { goes_on(MELODY_WORDS, true) || goes_on(MELODY_FILLERS, found) }
}

/// Whether a line could name a column of melodies. Most lines end here, which keeps a folder of text files quick.
pub(super) fn may_name_melodies(line: &str, hints: &Hints) -> bool {
    const CUES: [&str; 9] = ["not", "volp", "gabc", "melod", "sarg", "swar", "svar", "सरग", "स्वर"];
    let line = line.to_ascii_lowercase();
    let mut names = line.split(['|', ';', ',', '\t']).filter(|name| CUES.iter().any(|cue| name.contains(cue)));
    hints.column.is_some() || names.any(|name| Rank::of(name, hints).is_some())
}

/// Whether a cell is plainly a melody, and no remark.
pub(super) fn holds_notes(cell: &str, hints: &Hints) -> bool {
    let hints = Hints { tonic: hints.tonic.or("C".parse().ok()), ..hints.clone() };
    notation::read(cell, &hints).is_ok_and(|reading| reading.melody.notes.len() > 1)
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub names: Vec<String>,
    pub keys: Vec<Key>,
    pub fields: Vec<(usize, Field)>,
    /// The columns of melodies, each with the dialect that its name implies. A row fills one of them.
    pub melodies: Vec<(usize, Option<Dialect>)>,
    pub rank: Option<Rank>,
    pub texts: Vec<usize>,
    /// Whether each column is a field or a melody.
    pub is_read: Vec<bool>,
    /// The named columns other than the melodies and the id.
    pub others: Vec<usize>,
    /// Whom to credit, if these are the columns of a Cantus export.
    pub cantus: Option<&'static str>,
}

impl Layout {
    pub fn of<'a>(names: impl Iterator<Item = &'a str>, hints: &Hints) -> Self {
        let names: Vec<String> = names.map(|name| name.trim().to_owned()).collect();
        let plains: Vec<String> = names.iter().map(|name| plain(name)).collect();
        let find = |name: &str| plains.iter().position(|plain| plain == name);
        let has = |any: &[&str]| any.iter().any(|name| find(name).is_some());
        let cantus = has(&["cantusid"]) && has(&["siglum", "shelfmark", "holdinginstitution", "chantlink"]);
        let cantus = cantus.then(|| match has(&["db", "chantlink"]) {
            true => "Cantus Index (the Cantus Database and its partners)",
            false => "Cantus Database (Lacoste, Bailey, Steiner)",
        });

        // Under `notes`, Cantus keeps remarks and a table of ragas keeps scales.
        let has_other_notes = cantus.is_some()
            || has(&["vadi", "aroh", "aroha", "arohanam"]) && !has(&["id", "title", "name", "composition", "bandish"]);
        let rank_of = |name: &String| Rank::of(name, hints).filter(|&rank| rank > Rank::Doubtful || !has_other_notes);
        let ranks: Vec<_> = names.iter().map(rank_of).collect();
        let rank = ranks.iter().copied().max().flatten();
        let dialect = |name: &str| match name {
            _ if name.contains("volpiano") || name == "melody" && cantus.is_some() => Some(Dialect::Volpiano),
            _ => name.contains("gabc").then_some(Dialect::Gabc),
        };
        let is_melody = |at: usize| rank.is_some() && ranks[at] == rank;
        let melodies = (0..names.len()).filter(|&at| is_melody(at)).map(|at| (at, dialect(&plains[at]))).collect();

        let mut fields = Vec::new();
        let mut has_field = [false; Field::COUNT];
        // `raga_name` gives way to `raga`, where two columns named `raga` must agree.
        for is_own in [true, false] {
            for (at, name) in plains.iter().enumerate().filter(|&(at, _)| !is_melody(at)) {
                let stand_in = || STAND_INS.iter().find(|(other, _)| other == name).map(|&(_, field)| field);
                let field = if is_own { Field::own(name) } else { Field::named(name).or_else(stand_in) };
                if let Some(field) = field.filter(|&field| !field.is_melody() && (is_own || !has_field[field as usize]))
                {
                    fields.push((at, field));
                    has_field[field as usize] = true;
                }
            }
        }
        let mut keys: Vec<Key> = names.iter().map(|name| Key::of_field(name)).collect();
        let mut is_read: Vec<bool> = (0..names.len()).map(is_melody).collect();
        let is_other = |&at: &usize| !is_melody(at) && !names[at].is_empty() && plains[at] != "id";
        let others = (0..names.len()).filter(is_other).collect();
        for &(at, field) in &fields {
            is_read[at] = true;
            if field == Field::Title {
                keys[at] = Key::Title;
            }
        }
        Self {
            keys,
            fields,
            melodies,
            rank,
            texts: TEXTS.into_iter().filter_map(find).collect(),
            is_read,
            others,
            cantus,
            names,
        }
    }

    /// How many columns Pakad has a use for.
    pub fn known(&self) -> usize {
        self.fields.len() + self.melodies.len() + self.keys.iter().filter(|key| key.decides()).count()
    }
}
