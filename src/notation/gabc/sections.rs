//! Divides a score into the chant, its verses and its psalm tone, by the rubrics and by how the text is set.

use super::syllable::{Rubric, letters};
use crate::Note;
use crate::notation::psalmody::{Setting, extend};
use crate::notation::{Lyrics, Section, SectionKind};

/// The notes from one double bar or rubric to the next.
struct Strain {
    start: usize,
    /// What announced it, or nothing for an ending that was cut.
    rubric: Option<Rubric>,
}

#[derive(Default)]
pub(super) struct Strains {
    strains: Vec<Strain>,
    /// The rubric since the last note. It often stands over the bar before its verse.
    rubric: Rubric,
    is_open: bool,
}

impl Strains {
    pub fn announce(&mut self, rubric: Rubric) {
        self.rubric = self.rubric.max(rubric);
    }

    pub fn double_bar(&mut self) {
        self.is_open = false;
    }

    /// Takes a syllable that starts on a note.
    pub fn sing(&mut self, note: usize) {
        let rubric = std::mem::take(&mut self.rubric);
        if !self.is_open || rubric > Rubric::Number {
            self.strains.push(Strain { start: note, rubric: Some(rubric) });
        }
        self.is_open = true;
    }

    /// Takes the notes from `start` on as an ending, and says whether that is a new one.
    pub fn cut(&mut self, start: usize) -> bool {
        while self.strains.pop_if(|strain| strain.start >= start && strain.rubric.is_some()).is_some() {}
        let is_new = self.strains.last().is_none_or(|last| last.start < start);
        if is_new {
            self.strains.push(Strain { start, rubric: None });
        }
        self.is_open = false;
        is_new
    }

    pub fn sections(&self, notes: &[Note], lyrics: &Lyrics) -> Vec<Section> {
        use SectionKind::{Chant, Ending, PsalmTone, Verse};
        let mut sections = Vec::new();
        let (mut before, mut is_recitative) = (Chant, false);
        for (index, strain) in self.strains.iter().enumerate() {
            let range = strain.start..self.strains.get(index + 1).map_or(notes.len(), |next| next.start);
            let Some(rubric) = strain.rubric else {
                extend(&mut sections, Ending, range);
                continue;
            };
            let setting = Setting::of(&notes[range.clone()]);
            let text = lyrics.sung_to(range.clone()).unwrap_or_default();
            let opens = |words: &str| letters(text).take(words.len()).eq(words.chars());
            let is_doxology = opens("gloriapatri") || opens("sicuterat");
            // A chant that recites throughout, such as a Credo, has no psalm tone to set apart.
            is_recitative |= range.start == 0 && setting.may_recite();
            before = match (rubric, before) {
                _ if range.start == 0 => Chant,
                (Rubric::Chant, _) => Chant,
                (Rubric::Psalm, _) if !setting.is_florid() || setting.syllables < 8 => PsalmTone,
                (_, PsalmTone) if is_doxology => PsalmTone,
                (_, Verse) if is_doxology => Verse,
                (Rubric::Verse, _) | (Rubric::Number, PsalmTone) if setting.may_recite() => PsalmTone,
                (Rubric::Psalm | Rubric::Verse, _) | (Rubric::Number, Verse) => Verse,
                _ if setting.recites() && (is_doxology || before == PsalmTone) => PsalmTone,
                _ if setting.recites() && setting.syllables >= 16 && !is_recitative && setting.is_plain() => PsalmTone,
                _ => Chant,
            };
            extend(&mut sections, before, range);
        }
        if sections.len() == 1 {
            sections.clear();
        }
        sections
    }
}
