//! `cargo xtask generate`: large corpora of invented chants, for measuring speed and memory but never accuracy.
//!
//! Like real chant, they are pieced together from each mode's formulas, of which a few are common and most are rare,
//! and many are sung again with changes. The constants are fitted to aggregate figures alone (see docs/twins.md).

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Volpiano's letters, from the G below middle C upwards. A note here is an index into them.
const GAMUT: &[u8] = b"9abcdefghjklmnop";
/// The final and the reciting note of each mode.
const MODES: [(u8, u8); 8] = [(4, 8), (4, 6), (5, 10), (5, 8), (6, 10), (6, 8), (7, 11), (7, 10)];
/// The share of chants that repeat an earlier one, and the most of their notes that they change.
const REPEATS: f64 = 0.56;
const CHANGES: f64 = 0.22;

/// Writes invented chants as JSON Lines, for measuring speed and memory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask generate 100000 > chants.jsonl
  cargo xtask generate 100000 --near-copies 3 > copies.jsonl
  cargo xtask generate 10000 --near-copies 12 --exactly --notes 150 > edge.jsonl
  cargo xtask generate 1000 --notes 2000 --raga > long.jsonl")]
pub struct Args {
    /// How many chants to write
    count: usize,
    /// The same seed gives the same chants
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Make every chant a copy of one, with up to this many edits
    #[arg(long, value_name = "EDITS")]
    near_copies: Option<usize>,
    /// Give every copy all of those edits
    #[arg(long, requires = "near_copies")]
    exactly: bool,
    /// Make every chant this long and of one mode. Copies are of 100 notes by default.
    #[arg(long)]
    notes: Option<NonZeroUsize>,
    /// Write the notes as sargam, all labelled with one raga
    #[arg(long)]
    raga: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> io::Result<()> {
    let (&Args { count, seed, .. }, notes) = (args, args.notes.map(usize::from));
    let chants: Box<dyn Iterator<Item = _>> = match (args.near_copies, notes) {
        (Some(most), _) => {
            Box::new(copies(count, notes.unwrap_or(100), if args.exactly { most } else { 0 }..=most, seed))
        }
        (None, Some(notes)) => Box::new(of_length(count, notes, seed)),
        (None, None) => Box::new(chants(count, seed)),
    };
    if args.raga { write_as_raga(chants, out) } else { write(chants, out) }
}

/// Writes the notes of chants as JSON Lines of sargam, with C as Sa.
pub fn write_as_raga(chants: impl Iterator<Item = (u8, String)>, out: &mut dyn Write) -> io::Result<()> {
    const SWARAS: [&str; GAMUT.len()] =
        ["P,", "D,", "N,", "S", "R", "G", "m", "P", "D", "N", "S'", "R'", "G'", "m'", "P'", "D'"];
    for (number, (_, volpiano)) in chants.enumerate() {
        let swara = |letter| GAMUT.iter().position(|&it| it == letter).map(|note| SWARAS[note]);
        let notation = volpiano.bytes().filter_map(swara).collect::<Vec<_>>().join(" ");
        writeln!(out, r#"{{"id":"generated-{number}","raga":"Bilawal","dialect":"sargam","notation":"{notation}"}}"#)?;
    }
    out.flush()
}

/// Writes chants as JSON Lines.
pub fn write(chants: impl Iterator<Item = (u8, String)>, out: &mut dyn Write) -> io::Result<()> {
    for (number, (mode, volpiano)) in chants.enumerate() {
        writeln!(out, r#"{{"id":"generated-{number}","mode":"{mode}","volpiano":"{volpiano}"}}"#)?;
    }
    out.flush()
}

/// Chants, each as its mode (1 to 8) and its Volpiano. A smaller count gives the start of a larger one.
pub fn chants(count: usize, seed: u64) -> impl Iterator<Item = (u8, String)> {
    let mut random = Random::seed_from_u64(seed);
    // A chant is composed afresh from its seed whenever it is repeated, so no melody is kept.
    let mut repertoire: Vec<u64> = Vec::new();
    (0..count).map(move |_| {
        let repeats = !repertoire.is_empty() && random.random_bool(REPEATS);
        if !repeats {
            repertoire.push(random.random());
        }
        let chosen = if repeats { random.random_range(0..repertoire.len()) } else { repertoire.len() - 1 };
        let mut composer = Random::seed_from_u64(repertoire[chosen]);
        let mode = composer.random_range(1..=8);
        let genre = if composer.random_ratio(1, 3) { &RESPONSORY } else { &ANTIPHON };
        let len = genre.length(&mut composer);
        let mut notes = genre.compose(mode, len, seed, &mut composer);
        if repeats {
            let edits = (random.random_range(0.0..CHANGES) * len as f64) as usize;
            vary(&mut notes, edits, &mut random);
        }
        (mode, volpiano(&notes, &mut composer))
    })
}

/// Copies of one chant of 100 notes, each with up to `edits` edits of its own.
pub fn near_copies(count: usize, edits: usize, seed: u64) -> impl Iterator<Item = (u8, String)> {
    copies(count, 100, 0..=edits, seed)
}

/// Chants of one mode and one length, which share its formulas and little else.
pub fn of_length(count: usize, notes: usize, seed: u64) -> impl Iterator<Item = (u8, String)> {
    let mut random = Random::seed_from_u64(seed);
    (0..count).map(move |_| (1, volpiano(&RESPONSORY.compose(1, notes, seed, &mut random), &mut random)))
}

/// Copies of one chant, each with edits of its own.
pub fn copies(
    count: usize,
    notes: usize,
    edits: RangeInclusive<usize>,
    seed: u64,
) -> impl Iterator<Item = (u8, String)> {
    let mut random = Random::seed_from_u64(seed);
    let original = RESPONSORY.compose(1, notes, seed, &mut random);
    (0..count).map(move |_| {
        let mut notes = original.clone();
        vary(&mut notes, random.random_range(edits.clone()), &mut random);
        (1, volpiano(&notes, &mut random))
    })
}

struct Genre {
    /// Its lengths at these shares of its pieces, between which they are spread evenly.
    lengths: [(f64, f64); 7],
    /// The most notes in a formula.
    formula: usize,
    /// A formula's number has this many bits at least, and each further bit by a chance of `rarer`.
    common: u32,
    rarer: f64,
}

const ANTIPHON: Genre = Genre {
    lengths: [(0.0, 15.0), (0.1, 26.0), (0.5, 42.0), (0.75, 63.0), (0.9, 86.0), (0.99, 150.0), (1.0, 400.0)],
    formula: 8,
    common: 1,
    rarer: 0.8,
};

const RESPONSORY: Genre = Genre {
    lengths: [(0.0, 40.0), (0.1, 90.0), (0.5, 134.0), (0.75, 160.0), (0.9, 190.0), (0.99, 250.0), (1.0, 360.0)],
    formula: 14,
    common: 0,
    rarer: 0.78,
};

impl Genre {
    fn length(&self, random: &mut Random) -> usize {
        let share: f64 = random.random();
        let next = self.lengths.partition_point(|point| point.0 <= share);
        let (from, to) = (self.lengths[next - 1], self.lengths[next]);
        (from.1 + (to.1 - from.1) * (share - from.0) / (to.0 - from.0)) as usize
    }

    fn compose(&self, mode: u8, len: usize, seed: u64, random: &mut Random) -> Vec<u8> {
        let (last, reciting) = MODES[usize::from(mode - 1)];
        let (mut notes, mut note) = (Vec::with_capacity(len + self.formula), last);
        while notes.len() < len {
            let bits = (self.common..32).find(|_| !random.random_bool(self.rarer)).unwrap_or(32);
            // A formula is a walk of its own seed, from the note that the one before it ended on.
            let name = random.random_range(0..1u64 << bits) << 24
                | u64::from_le_bytes([mode, note, self.formula as u8, 0, 0, 0, 0, 0]);
            let mut walk = Random::seed_from_u64(name ^ seed.rotate_right(8));
            for _ in 0..walk.random_range(3..=self.formula) {
                note = step(note, (last + reciting) / 2, &mut walk);
                notes.push(note);
            }
        }
        notes.truncate(len - 1);
        notes.push(last);
        notes
    }
}

/// The next note: mostly the same or a neighbour, and the more likely to turn back the further it has strayed.
fn step(note: u8, centre: u8, random: &mut Random) -> u8 {
    const SIZES: [u8; 25] = [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3];
    let size = SIZES[random.random_range(0..SIZES.len())];
    let rises = random.random_range(-4..4) >= i32::from(note) - i32::from(centre);
    if rises { (note + size).min(GAMUT.len() as u8 - 1) } else { note.saturating_sub(size) }
}

/// Drops, adds or moves that many notes, as another manuscript might.
fn vary(notes: &mut Vec<u8>, edits: usize, random: &mut Random) {
    for _ in 0..edits {
        let at = random.random_range(0..notes.len());
        let neighbour =
            if random.random() { (notes[at] + 1).min(GAMUT.len() as u8 - 1) } else { notes[at].saturating_sub(1) };
        match random.random_range(0..4) {
            0 if notes.len() > 1 => _ = notes.remove(at),
            1 => notes.insert(at, notes[at]),
            _ => notes[at] = neighbour,
        }
    }
}

/// The notes in neumes, syllables and words, between a clef and a double bar.
fn volpiano(notes: &[u8], random: &mut Random) -> String {
    let mut text = String::from("1");
    for (at, &note) in notes.iter().enumerate() {
        text += if at == 0 { "---" } else { ["", "", "", "-", "--", "--", "---"][random.random_range(0..7)] };
        text.push(GAMUT[usize::from(note)].into());
    }
    text + "---4"
}

#[cfg(test)]
mod tests {
    use pakad::Melody;
    use pakad::notation::{Hints, read};

    use super::*;

    /// The share of the chants that are twins of an earlier one.
    fn twin_rate(chants: impl Iterator<Item = (u8, String)>) -> f64 {
        let melodies: Vec<Melody> = chants.map(|(_, text)| read(&text, &Hints::default()).unwrap().melody).collect();
        let twins = pakad::twins::pairs(&melodies.iter().collect::<Vec<_>>());
        twins.iter().map(|twin| twin.b).collect::<std::collections::BTreeSet<_>>().len() as f64 / melodies.len() as f64
    }

    #[test]
    fn the_seed_alone_decides_the_chants() {
        assert!(chants(50, 1).eq(chants(80, 1).take(50)));
        assert!(chants(50, 1).ne(chants(50, 2)));
    }

    #[test]
    fn chants_are_readable_and_have_twins() {
        let rate = twin_rate(chants(3000, 0));
        assert!((0.25..0.35).contains(&rate), "{rate}");
        assert_eq!(twin_rate(near_copies(100, 5, 0)), 0.99);
        assert!(twin_rate(copies(100, 150, 12..=12, 0)) < 0.5);
        assert_eq!(twin_rate(of_length(20, 2000, 0)), 0.0);
    }
}
