//! Finds the lines of notes that describe a raga, though nothing on the line itself says so.

use super::{Line, Page};
use crate::notation::Role;
use crate::notation::sargam::lexer::Tally;
use crate::notation::sargam::script::TICK;
use crate::notation::sargam::words::Class;

impl Page {
    /// Whether a line only runs up or down through five degrees or more, or up and back.
    pub fn is_scale(&self, line: &Line) -> bool {
        let tally = &line.tally;
        if tally.degrees.count_ones() < 5 || tally.notes > 18 || tally.holds > 1 || tally.bars > 2 {
            return false;
        }
        let steps = self.degrees(line).zip(self.degrees(line).skip(1)).filter(|(from, to)| from != to);
        let mut rises: Vec<_> = steps.map(|(from, to)| (7 + to - from) % 7 <= 3).collect();
        rises.dedup();
        rises.len() <= 1 + usize::from(tally.notes >= 10)
    }

    pub fn theory_marks_octaves(&self) -> bool {
        let theory = self.lines.iter().filter(|line| line.role == Role::Theory);
        theory.flat_map(|line| self.swaras_of(line)).any(|swara| swara.octave.is_some() || swara.after[TICK] > 0)
    }

    /// Whether a line is laid out as a composition is, in bars or over lyrics.
    fn is_composed(&self, bytes: &[u8], index: usize) -> bool {
        let line = &self.lines[index];
        let inner = bytes[line.body.clone()].trim_ascii();
        let inner = &inner[..inner.iter().rposition(|byte| !b"| ".contains(byte)).unwrap_or(0)];
        line.tally.bars > 0 && inner.contains(&b'|') || self.lyrics_beside(bytes, index, true).is_some()
    }

    /// Gives the notes under a heading such as `Pakad` to that heading.
    pub(super) fn follow_headings(&mut self, bytes: &[u8]) {
        let mut heading: Option<usize> = None;
        for index in 0..self.lines.len() {
            let line = &self.lines[index];
            if !line.sounds() {
                let describes =
                    line.said.is_theory() || line.said.is_fact() && line.said.unknown == 0 && !line.said.has_verb;
                heading = (describes && !line.has_notes && line.is_bare(bytes)).then_some(index);
                continue;
            }
            let Some(first) = heading else { continue };
            let (said, above) = (self.lines[first].said, &self.lines[index - 1]);
            let is_next = index == first + 1;
            let is_attached = line.number == above.number + 1;
            let is_plain = !self.is_composed(bytes, index);
            let belongs = !line.said.is_section()
                && match said.topic {
                    Some(Class::Phrases) if !said.has_verb => {
                        is_plain && (is_next || is_attached)
                            || is_next && self.lyrics_beside(bytes, index, true).is_none()
                    }
                    Some(Class::Scale) if is_next && !said.has_verb => self.lyrics_beside(bytes, index, true).is_none(),
                    Some(Class::Scale) if !is_next => is_plain && said.known > 1 && index == first + 2,
                    Some(Class::Fact) => is_plain && (line.labelled || is_next && line.tally.notes <= 8),
                    _ => is_plain && is_next,
                };
            if belongs {
                let line = &mut self.lines[index];
                (line.role, line.said.topic) = (Role::Theory, said.topic);
            } else {
                heading = None;
            }
        }
    }

    /// Settles the roles that depend on where the one composition of this page starts.
    pub fn find_melody(&mut self, bytes: &[u8]) {
        if self.lines.len() > 1 {
            self.pass_over_prose();
            self.pass_over_description(bytes);
            self.pass_over_grace_rows(bytes);
        }
    }

    /// Makes the theory the melody, if there is nothing else. Words that are beside no notes are then no lyrics.
    pub fn settle(&mut self) {
        let tiers: [fn(&Line) -> bool; 2] = [|line| line.said.is_theory(), |line| !line.said.is_fact()];
        for is_wanted in tiers {
            if !self.lines.iter().any(Line::sounds) {
                let theory = self.lines.iter_mut().filter(|line| line.role == Role::Theory && line.has_notes);
                theory.filter(|line| is_wanted(line)).for_each(|line| line.role = Role::Notes);
            }
        }
        let sounds = |line: Option<&Line>| {
            line.is_some_and(|line| matches!(line.role, Role::Notes | Role::Tala | Role::Strokes))
        };
        for index in 0..self.lines.len() {
            let is_beside_notes =
                sounds(index.checked_sub(1).map(|it| &self.lines[it])) || sounds(self.lines.get(index + 1));
            let line = &mut self.lines[index];
            if line.role == Role::Lyrics && !line.labelled && !is_beside_notes {
                line.role = Role::Other;
            }
        }
    }

    /// A legend or a byline may be half swaras. It has words or a label, and lies apart from the notes.
    fn pass_over_prose(&mut self) {
        let is_sure = |line: &Line| line.sounds() && line.tally.is_clean();
        if !self.lines.iter().any(is_sure) {
            return;
        }
        for index in 0..self.lines.len() {
            let (line, around) = (&self.lines[index], index.saturating_sub(1)..self.lines.len().min(index + 2));
            let Tally { sound, wordy, stray, .. } = line.tally;
            let is_near = |other: &Line| is_sure(other) && other.number.abs_diff(line.number) == 1;
            let is_doubtful = line.sounds() && !line.said.is_section() && 4 * (wordy + stray) >= sound.max(1);
            if is_doubtful && (wordy > 0 || line.labelled) && !self.lines[around].iter().any(is_near) {
                self.lines[index].role = Role::Other;
            }
        }
    }

    fn pass_over_description(&mut self, bytes: &[u8]) {
        let lines = &self.lines;
        let Some(last) = lines.iter().rposition(Line::sounds) else { return };
        let is_loose =
            |index: usize| lines[index].sounds() && !lines[index].said.is_section() && !self.is_composed(bytes, index);
        let announces = |line: &Line| match line.role {
            Role::Tala => line.tally.wordy + line.tally.stray > 3 || line.said.has_form,
            Role::Title => line.said.has_form,
            _ => line.said.is_section() && matches!(line.role, Role::Section | Role::Notes),
        };
        let describes = |line: &Line| line.role == Role::Theory || line.role == Role::Other && line.said.has_verb;
        let described = lines.iter().position(describes);
        let from = described.unwrap_or(0);
        let start = (from..=last).find(|&index| announces(&lines[index]) || lines[index].sounds() && !is_loose(index));
        let has_bare_notes = lines.iter().any(|line| line.sounds() && (!line.labelled || line.said.is_section()));
        let notes_from =
            |start: usize| lines[start..].iter().filter(|line| line.sounds()).map(|line| line.tally.notes).sum::<u32>();
        // Whatever comes between the description and an announced start is more description, unless it is the most.
        let is_announced = start.is_some_and(|start| {
            let line = &lines[start];
            let is_late = line.said.topic == Some(Class::Section)
                || line.role == Role::Tala
                    && start > 0
                    && lines[start - 1].sounds()
                    && !line.said.has_form
                    && lines[start - 1].number + 1 == line.number;
            announces(line) && !is_late && 3 * notes_from(start) >= notes_from(from)
        });

        let mut theory = Vec::new();
        for index in (0..lines.len()).filter(|&index| is_loose(index)) {
            let (line, is_early) = (&lines[index], start.is_some_and(|start| index < start));
            let above = index
                .checked_sub(1)
                .filter(|&above| lines[above].role == Role::Theory || theory.last() == Some(&above));
            let is_attached = above.is_some_and(|above| lines[above].number + 1 == line.number);
            let below = lines.get(index + 1);
            let is_named = line.labelled && !bytes[line.span.start..line.body.start].iter().any(u8::is_ascii_digit);
            let is_theory = if is_named && has_bare_notes {
                self.is_scale(line)
                    || is_early && is_announced
                    || line.said.has_verb
                    || above.is_some() && line.said.topic != Some(Class::Row)
            } else {
                // A long line of theory that was wrapped.
                let goes_on = below.is_some_and(|below| below.role == Role::Theory && below.number == line.number + 1);
                let ends = below.is_some_and(|below| !below.sounds() || below.number > line.number + 1);
                is_attached && (goes_on && is_early || ends && is_early && start != Some(index + 1))
                    || is_early && self.is_scale(line) && (above.is_some() || is_announced)
            };
            if is_theory || is_early && is_announced && described.is_some_and(|first| first < index) {
                theory.push(index);
            }
        }
        theory.into_iter().for_each(|index| self.lines[index].role = Role::Theory);
    }

    /// In text taken from a book, the grace notes above a row come out as a sparse row of their own.
    fn pass_over_grace_rows(&mut self, bytes: &[u8]) {
        for index in 1..self.lines.len() {
            let [line, below] = &self.lines[index - 1..=index] else { continue };
            let Tally { notes, holds, bars, .. } = line.tally;
            if line.sounds()
                && below.sounds()
                && holds + bars == 0
                && 3 * notes <= below.tally.sound + below.tally.holds
            {
                let body = &bytes[line.body.clone()];
                let is_indented = line.span.start > 0 && matches!(bytes[line.span.start - 1], b' ' | b'\t');
                let is_sparse = body.windows(3).all(|it| it[1] != b' ' || it[0] == b' ' || it[2] == b' ');
                let is_above = line.number + 1 == below.number && !line.labelled;
                if is_above
                    && is_sparse
                    && (is_indented || notes > 1)
                    && self.lyrics_beside(bytes, index, true).is_some()
                {
                    self.lines[index - 1].role = Role::Other;
                }
            }
        }
    }
}
