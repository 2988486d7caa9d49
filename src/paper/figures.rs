//! Draws the figures as SVG.

use super::corpus::{Chant, Genre};
use super::profile::BINS;
use super::splits::MANUSCRIPT;
use super::{Curves, Profile, Score, cut, figure_segments};
use crate::{Note, escape};

// These two stay apart for readers with any common colour blindness.
const ORANGE: &str = "#c85200";
const BLUE: &str = "#0072b2";
const WIDTH: f64 = 960.0;
const MARGIN: f64 = 50.0;

#[derive(Default)]
struct Drawing(Vec<String>);

impl Drawing {
    fn text(&mut self, (x, y): (f64, f64), style: &str, text: &str) {
        self.0.push(format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#, escape::markup(text)));
    }

    fn line(&mut self, points: impl IntoIterator<Item = (f64, f64)>, style: &str) {
        let points: Vec<String> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.0.push(format!(r#"<polyline points="{}" fill="none" {style}/>"#, points.join(" ")));
    }

    /// Adds the data's credit below `bottom`.
    fn finish(mut self, title: &str, bottom: f64) -> String {
        let credit = format!("{MANUSCRIPT}, from the Cantus Database through CantusCorpus (CC BY-NC-SA 4.0)");
        self.text((MARGIN, bottom + 20.0), r#"font-size="11" fill="dimgray""#, &credit);
        let height = bottom + 34.0;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" \
             font-size=\"13\">\n<title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
            self.0.join("\n")
        )
    }
}

/// A panel for each genre and measure. `None` without curves.
pub(crate) fn figure_1(curves: &[Curves]) -> Option<String> {
    curves.first()?;
    type Measure = fn(&Profile) -> &[f64];
    let measures: [(&str, Measure, f64, &str); 2] = [
        ("notes per segment", |profile| &profile.length, 1.0, ORANGE),
        ("segments that only one mode uses, %", |profile| &profile.unique, 10.0, BLUE),
    ];
    let (width, height, pitch) = (WIDTH / 2.0 - 1.5 * MARGIN, 170.0, 240.0);
    let mut drawing = Drawing::default();
    for (row, (name, measure, step, colour)) in measures.into_iter().enumerate() {
        // Both genres share a scale, which starts at zero.
        let peak = curves.iter().flat_map(|curves| measure(&curves.profile)).copied().fold(step, f64::max);
        let steps = (peak / step).ceil();
        for genre in Genre::ALL {
            let (left, top) = (MARGIN + (width + MARGIN) * f64::from(genre as u8), 40.0 + pitch * row as f64);
            let at = |along: f64, value: f64| (left + width * along, top + height * (1.0 - value / (steps * step)));
            drawing.text((left, top - 14.0), r#"font-weight="bold""#, &format!("In {genre}: {name}"));
            for value in (0..=steps as u32).map(|tick| f64::from(tick) * step) {
                drawing.line([at(0.0, value), at(1.0, value)], r#"stroke="gainsboro""#);
                drawing.text((left - 8.0, at(0.0, value).1 + 4.0), r#"text-anchor="end""#, &value.to_string());
            }
            for (along, anchor, label) in
                [(0.0, "start", "first note"), (0.5, "middle", "halfway"), (1.0, "end", "last note")]
            {
                drawing.text((at(along, 0.0).0, top + height + 18.0), &format!(r#"text-anchor="{anchor}""#), label);
            }
            for curves in curves.iter().filter(|curves| curves.genre == genre) {
                let values = measure(&curves.profile).iter().enumerate();
                let points = values.map(|(bin, &value)| at(bin as f64 / (BINS - 1) as f64, value));
                drawing.line(points, &stroke(curves.published, colour));
            }
        }
    }
    let (mut left, bottom) = (MARGIN, 2.0 * pitch + 16.0);
    for (published, name) in [(false, "Pakad's segmentations"), (true, "The authors' segmentations")] {
        if curves.iter().any(|curves| curves.published == published) {
            drawing.line([(left, bottom - 4.0), (left + 30.0, bottom - 4.0)], &stroke(published, "black"));
            drawing.text((left + 38.0, bottom), "", name);
            left += 220.0;
        }
    }
    Some(drawing.finish("Segment length and modal uniqueness along a chant", bottom))
}

fn stroke(published: bool, colour: &str) -> String {
    let weight = if published { r#"stroke-dasharray="4 3""# } else { r#"stroke-width="2""# };
    format!(r#"stroke="{colour}" {weight}"#)
}

/// As in the paper's Figure 2: a test responsory with segments of the usual length, and the one with the longest.
pub(crate) fn segmented_melodies(scores: &[Score]) -> Option<String> {
    let mut chants: Vec<_> = figure_segments(scores, Genre::Responsories).next()?.chants.iter().collect();
    let mean_length = |(chant, lengths): &(&Chant, Vec<usize>)| chant.melody.notes.len() as f64 / lengths.len() as f64;
    chants.sort_by(|a, b| mean_length(a).total_cmp(&mean_length(b)));
    let (mut drawing, mut top) = (Drawing::default(), 10.0);
    for (kind, example) in [("Typical", chants[chants.len() / 2]), ("Most formulaic", chants[chants.len() - 1])] {
        let (chant, lengths) = example;
        let title =
            format!("{kind}: {} (mode {}, {:.1} notes per segment)", chant.incipit, chant.mode, mean_length(example));
        drawing.text((MARGIN, top + 20.0), r#"font-weight="bold""#, &title);
        top = staves(&mut drawing, &cut(&chant.melody.notes, lengths), top + 30.0);
    }
    Some(drawing.finish("Two responsories, segmented", top))
}

/// Draws segments on treble staves, in alternating colours with a bracket under each. Gives the bottom.
fn staves(drawing: &mut Drawing, segments: &[Vec<Note>], mut top: f64) -> f64 {
    const STEP: f64 = 4.0;
    const ADVANCE: f64 = 14.0;
    const SYSTEM: f64 = 96.0;
    let mut x = f64::INFINITY;
    for (segment, colour) in segments.iter().zip([BLUE, ORANGE].into_iter().cycle()) {
        let places = segment.len() + segment.iter().filter(|note| note.accidental != 0).count();
        let width = ADVANCE * places as f64;
        let new_staff = x + width > WIDTH - MARGIN;
        if new_staff {
            (x, top) = (MARGIN + 2.0 * ADVANCE, top + SYSTEM);
        }
        // Steps count from middle C, so the staff's lines are 2 to 10.
        let y = |step: i8| top - 36.0 - STEP * f64::from(step);
        let rule =
            |drawing: &mut Drawing, step, from, to| drawing.line([(from, y(step)), (to, y(step))], r#"stroke="gray""#);
        if new_staff {
            (2..=10).step_by(2).for_each(|step| rule(drawing, step, MARGIN, WIDTH - MARGIN));
            // The clef is a letter, as in the manuscripts, which needs no music font.
            drawing.text((MARGIN + 2.0, y(4) + 6.0), r#"font-size="17" font-family="serif" font-weight="bold""#, "G");
        }
        let (from, to) = (x - 5.0, x + width - ADVANCE + 5.0);
        drawing.line([(from, y(-5)), (from, y(-6)), (to, y(-6)), (to, y(-5))], &stroke(false, colour));
        for note in segment {
            let natural = note.pitch - note.accidental;
            let step = 7 * natural.div_euclid(12) + (natural.rem_euclid(12) + 1) / 2;
            if note.accidental != 0 {
                drawing.text((x - 2.0, y(step) + 3.0), &format!(r#"fill="{colour}""#), "♭");
                x += ADVANCE;
            }
            (step..=0)
                .chain(12..=step)
                .filter(|step| step % 2 == 0)
                .for_each(|step| rule(drawing, step, x - 8.0, x + 8.0));
            let size = if note.liquescent { 0.7 } else { 1.0 };
            let (cy, rx, ry) = (y(step), 5.0 * size, 3.8 * size);
            drawing.0.push(format!(r#"<ellipse cx="{x:.1}" cy="{cy:.1}" rx="{rx:.1}" ry="{ry:.1}" fill="{colour}"/>"#));
            x += ADVANCE;
        }
        x += ADVANCE / 2.0;
    }
    top
}
