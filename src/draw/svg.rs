//! Stemless notes on a treble staff, with Sa on middle C. Every sign is a path, so no music font is needed.

use std::ops::Range;

use crate::melody::{Boundary, Piece};
use crate::notation::escape::markup;

const WIDTH: i32 = 900;
const MARGIN: i32 = 20;
/// From a line to the next space.
const STEP: i32 = 4;
/// The steps of the lowest line and the highest.
const LINES: (i32, i32) = (2, 10);
/// Marked stretches take these colours in turn.
const COLOURS: [&str; 2] = ["#b3261e", "#1558b0"];

/// Each is drawn from its own line or space. The clef's is the G line.
const SIGNS: &str = r#"<defs><g fill="none" stroke-linecap="round">
<path id="clef" fill="none" stroke-width="1.7" d="M-1 4C-6 1-3-5 2-5C10-5 11 8 1 8C-11 8-12-4-3-12C3-17 7-22 4-32C-1-29-2-23-1-17L4 13C5 20-3 20-4 16"/>
<path id="flat" fill="none" stroke-width="1.2" d="M-2-13V4C5-1 3-6-2-2"/>
<path id="sharp" fill="none" stroke-width="1.1" d="M-1.5-8V9M1.5-9V8M-4-2L4-4M-4 4L4 2"/>
</g></defs>"#;

/// Some notes of a piece, to be drawn under its id and title.
#[derive(Clone, Debug)]
pub struct Staff<'a> {
    /// The piece.
    pub piece: &'a Piece,
    /// The notes to draw.
    pub shown: Range<usize>,
    /// Stretches to colour and underline, such as a match or segments, in order.
    pub marked: Vec<Range<usize>>,
}

/// One picture of all the staves, each under the last. An accidental holds for its own note alone.
pub fn svg<'a>(staves: impl IntoIterator<Item = Staff<'a>>) -> String {
    let (mut body, mut y) = (String::new(), 0);
    staves.into_iter().for_each(|staff| staff.draw(&mut body, &mut y));
    let height = y + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"12\">\n<title>Pakad staves</title>\n{SIGNS}\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

/// Users' text, without the two characters that XML forbids and `markup` lets by.
fn text(words: &str) -> String {
    markup(words).replace(['\u{fffe}', '\u{ffff}'], "")
}

impl Staff<'_> {
    /// Adds it below `y`, and moves that down.
    fn draw(&self, out: &mut String, y: &mut i32) {
        let Piece { id, title, label, reading, .. } = self.piece;
        let (tradition, notes) = (reading.melody.tradition, &reading.melody.notes);
        let shown =
            self.shown.start.min(notes.len())..self.shown.end.clamp(self.shown.start.min(notes.len()), notes.len());
        let label = label.as_deref().map(|label| tradition.title(label));
        let caption: Vec<&str> =
            [Some(id.as_str()), title.as_deref(), label.as_deref()].into_iter().flatten().collect();
        *y += 26;
        let place = format!("notes {}-{}", shown.start + 1, shown.end);
        *out += &format!(
            "<text x=\"{MARGIN}\" y=\"{y}\" font-weight=\"bold\">{} · {place}</text>\n",
            text(&caption.join(" · "))
        );

        let places: Vec<_> = tradition.places(&notes[shown.clone()]).collect();
        let steps = || places.iter().map(|place| i32::from(place.step));
        let (low, high) = (steps().fold(-1, i32::min), steps().fold(LINES.1 + 1, i32::max));
        // A raga's swaras are named under the staff, where a chant has its words.
        let is_named = tradition.theory().facts().parent.is_some();
        let sung = |at: usize| reading.lyrics.sung_to(at..at + 1);
        let (mut x, mut free, mut zero, mut before) = (WIDTH, 0, 0, None);
        for (at, place) in shown.clone().zip(&places) {
            let (note, step) = (notes[at], i32::from(place.step));
            let is_new =
                |words: &&str| at == shown.start || !sung(at - 1).is_some_and(|last| std::ptr::eq(last, *words));
            let words = match is_named {
                true => Some(note.name(tradition)),
                false => sung(at).filter(is_new).map(String::from),
            };
            let mark = self.marked.partition_point(|marked| marked.end <= at);
            let mark = self.marked.get(mark).filter(|marked| marked.contains(&at)).map(|_| mark);
            let room = [11, 18, 16, 22, 30, 30, 34, 44][note.boundary as usize] + 9 * place.accidental().abs();
            x = (x + room).max(if words.is_some() { free } else { 0 });
            if x > WIDTH - 2 * MARGIN {
                zero = *y + 16 + STEP * high;
                *y = zero - STEP * low + 26;
                let lines: String = (LINES.0..=LINES.1)
                    .step_by(2)
                    .map(|line| format!("M{MARGIN} {}H{}", zero - STEP * line, WIDTH - MARGIN))
                    .collect();
                *out += &format!(
                    "<path d=\"{lines}\" stroke=\"#888\"/><use href=\"#clef\" x=\"{}\" y=\"{}\" stroke=\"black\"/>\n",
                    MARGIN + 14,
                    zero - 4 * STEP
                );
                (x, before) = (MARGIN + 52, None);
            } else if note.boundary >= Boundary::Vibhag {
                let dashes = if note.boundary == Boundary::Gap { " stroke-dasharray=\"2\"" } else { "" };
                *out += &format!(
                    "<path d=\"M{} {}v{}\" stroke=\"#888\"{dashes}/>",
                    x - room + 15,
                    zero - STEP * LINES.1,
                    8 * STEP
                );
            }
            let (colour, head) = (mark.map_or("black", |mark| COLOURS[mark % 2]), zero - STEP * step);
            for ledger in (step..LINES.0).chain(LINES.1 + 1..=step).filter(|ledger| ledger % 2 == 0) {
                *out += &format!("<path d=\"M{} {}h16\" stroke=\"#888\"/>", x - 8, zero - STEP * ledger);
            }
            for count in 1..=place.accidental().abs() {
                let sign = if place.accidental() < 0 { "flat" } else { "sharp" };
                *out +=
                    &format!("<use href=\"#{sign}\" x=\"{}\" y=\"{head}\" stroke=\"{colour}\"/>", x - 3 - 8 * count);
            }
            let size = if note.liquescent { "rx=\"3.4\" ry=\"2.4\"" } else { "rx=\"5\" ry=\"3.6\"" };
            *out += &format!("<ellipse {size} transform=\"translate({x} {head}) rotate(-20)\" fill=\"{colour}\"/>");
            if mark.is_some() {
                let from = before.filter(|&(same, _)| same == mark).map_or(x - 4, |(_, x)| x);
                *out += &format!("<path d=\"M{from} {}H{}\" stroke=\"{colour}\" stroke-width=\"2\"/>", *y - 17, x + 4);
            }
            if let Some(words) = words {
                *out += &format!("<text x=\"{}\" y=\"{}\" fill=\"{colour}\">{}</text>", x - 5, *y - 2, text(&words));
                free = x + 7 * words.chars().count() as i32 + 6;
            } else if before.is_none() {
                free = 0;
            }
            before = Some((mark, x));
            out.push('\n');
        }
    }
}
