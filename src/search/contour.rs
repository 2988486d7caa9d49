//! A melody as `similar` sees it: degrees without octaves, and the breaks between its syllables and words.

use crate::melody::Boundary;

/// The symbols past the degrees, of which an octave has at most twelve.
const SYLLABLE: u8 = 12;
const WORD: u8 = 13;
const SYMBOLS: usize = 16;

/// Of a longer melody, only so many notes are compared, since the time grows with the square.
pub(super) const LONGEST: usize = 5000;

pub(super) struct Contour {
    /// How many degrees an octave has.
    octave: u8,
    degrees: Box<[u8]>,
    /// The degrees with the breaks among them. It is empty where the notation shows no syllables.
    sung: Box<[u8]>,
    /// How many notes each degree has, and its share of them in 255ths.
    counts: [u16; 12],
    shares: [u8; 12],
    mean: f32,
}

impl Contour {
    /// From each note's height in degrees, and the boundary before it.
    pub(super) fn new(notes: impl Iterator<Item = (i32, Boundary)>, octave: u8) -> Self {
        let (mut degrees, mut sung, mut counts, mut sum, mut breaks) = (Vec::new(), Vec::new(), [0; 12], 0, [false; 3]);
        for (height, before) in notes.take(LONGEST) {
            let degree = height.rem_euclid(octave.into()) as u8;
            // Scribes differ over notes far more than over where the syllables fall, so a break counts as several.
            let (kind, symbols): (_, &[u8]) = match before {
                Boundary::None | Boundary::Beat | Boundary::Neume => (Some(0), &[]),
                Boundary::Syllable => (Some(1), &[SYLLABLE; 2]),
                Boundary::Word => (Some(2), &[SYLLABLE, WORD, WORD, WORD]),
                _ if degrees.is_empty() => (None, &[]),
                _ => (None, &[SYLLABLE, WORD, WORD, WORD]),
            };
            kind.into_iter().for_each(|kind| breaks[kind] = true);
            sung.extend_from_slice(symbols);
            sung.push(degree);
            degrees.push(degree);
            counts[usize::from(degree)] += 1;
            sum += height;
        }
        // A melody that is typed with one separator throughout says nothing of its syllables.
        if breaks.iter().filter(|&&is_used| is_used).count() < 2 {
            sung.clear();
        }
        let all = degrees.len().max(1);
        let (shares, mean) = (counts.map(|count: u16| (255 * usize::from(count) / all) as u8), sum as f32 / all as f32);
        Self { octave, degrees: degrees.into(), sung: sung.into(), counts, shares, mean }
    }

    pub(super) fn len(&self) -> usize {
        self.degrees.len()
    }

    fn breaks(&self) -> usize {
        self.sung.len().saturating_sub(self.len())
    }

    /// Hashes of its runs of six intervals and of five words' lengths, which are the same at any pitch. Each is given once.
    pub(super) fn figures(&self) -> Vec<u32> {
        let interval = |from: u8, to: u8| if to >= from { to - from } else { to + self.octave - from };
        let mut figures = Vec::with_capacity(3 * self.len());
        // Each item has four bits, and a figure is the last few.
        let mut add = |kind: u64, length: usize, items: &mut dyn Iterator<Item = u8>| {
            let mut last = 0_u64;
            for (at, item) in items.enumerate() {
                last = (last << 4 | u64::from(item + 1)) & ((1 << (4 * length)) - 1);
                if at + 1 >= 3 {
                    figures.push(((last << 1 | kind).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32);
                }
            }
        };
        let moves = self.degrees.windows(2).map(|pair| interval(pair[0], pair[1]));
        add(0, 6, &mut moves.filter(|&step| step != 0));
        let words = self.sung.split(|&symbol| symbol == WORD).filter(|word| !word.is_empty());
        add(1, 5, &mut words.map(|word| word.iter().filter(|&&symbol| symbol == SYLLABLE).count().min(14) as u8));
        figures.sort_unstable();
        figures.dedup();
        figures
    }
}

/// One melody, made ready to be compared with many.
pub(super) struct Probe<'a> {
    contour: &'a Contour,
    degrees: Places,
    sung: Places,
    /// Its shares when it is raised by each number of degrees.
    raised: [[u8; 12]; 12],
}

impl<'a> Probe<'a> {
    pub(super) fn new(contour: &'a Contour) -> Self {
        let octave = usize::from(contour.octave);
        let mut raised = [[0; 12]; 12];
        for (shift, shares) in raised.iter_mut().enumerate().take(octave) {
            (0..octave).for_each(|degree| shares[(degree + shift) % octave] = contour.shares[degree]);
        }
        Self {
            contour,
            degrees: Places::new(&contour.degrees, octave),
            sung: Places::new(&contour.sung, octave),
            raised,
        }
    }

    /// The share of the two melodies that they have in common, in order, and by how many degrees the other lies higher.
    /// Only the `tries` transpositions are tried at which the two use their degrees most alike.
    /// A share below `least` may come out lower than it is.
    pub(super) fn compare(&self, other: &Contour, tries: usize, least: f32) -> (f32, i32) {
        let octave = usize::from(self.contour.octave);
        let mut shifts = [u32::MAX; 12];
        for (shift, shares) in self.raised[..octave].iter().enumerate() {
            let apart: u32 = shares.iter().zip(&other.shares).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
            shifts[shift] = apart << 4 | shift as u32;
        }
        let mut best = (-1.0, 0);
        for _ in 0..tries.min(octave) {
            let shift = (shifts.iter().min().unwrap_or(&0) & 15) as usize;
            shifts[shift] = u32::MAX;
            // They have no more of a degree in common than either has.
            let (moved, wrapped) = self.contour.counts[..octave].split_at(octave - shift);
            let most: usize = wrapped.iter().chain(moved).zip(other.counts).map(|(&a, b)| usize::from(a.min(b))).sum();
            let most = self.similarity(other, most, || most + self.contour.breaks().min(other.breaks()));
            if most <= best.0 || most < least {
                continue;
            }
            let notes = self.degrees.common(&other.degrees, shift);
            let similarity = self.similarity(other, notes, || self.sung.common(&other.sung, shift));
            if similarity > best.0 {
                best = (similarity, shift);
            }
        }
        let octaves = libm::roundf((other.mean - self.contour.mean - best.1 as f32) / octave as f32) as i32;
        (best.0, best.1 as i32 + octaves * octave as i32)
    }

    /// From how many notes the two have in common, and how many notes and breaks.
    fn similarity(&self, other: &Contour, notes: usize, sung: impl FnOnce() -> usize) -> f32 {
        let share =
            |common: usize, ours: &[u8], theirs: &[u8]| 2.0 * common as f32 / (ours.len() + theirs.len()).max(1) as f32;
        let notes = share(notes, &self.contour.degrees, &other.degrees);
        match self.contour.sung.is_empty() || other.sung.is_empty() {
            true => notes,
            // The same tune to other words must still come near.
            false => share(sung(), &self.contour.sung, &other.sung).max(notes * notes),
        }
    }
}

/// For each transposition and each symbol, a bit wherever the melody so transposed has it.
struct Places {
    words: usize,
    bits: Vec<u64>,
}

impl Places {
    fn new(symbols: &[u8], octave: usize) -> Self {
        let words = symbols.len().div_ceil(64);
        let mut bits = vec![0; octave * SYMBOLS * words];
        for (at, &symbol) in symbols.iter().enumerate() {
            bits[usize::from(symbol) * words + at / 64] |= 1 << (at % 64);
        }
        for shift in 1..octave {
            for symbol in 0..SYMBOLS {
                let raised = if symbol < octave { (symbol + shift) % octave } else { symbol };
                bits.copy_within(symbol * words..(symbol + 1) * words, (shift * SYMBOLS + raised) * words);
            }
        }
        Self { words, bits }
    }

    /// The length of the longest common subsequence, by Allison and Dix's bit-parallel method.
    fn common(&self, other: &[u8], shift: usize) -> usize {
        let bits = &self.bits[shift * SYMBOLS * self.words..][..SYMBOLS * self.words];
        #[inline(always)]
        fn run(bits: &[u64], other: &[u8], row: &mut [u64]) -> usize {
            for &symbol in other {
                let (places, mut carry) = (&bits[usize::from(symbol) * row.len()..][..row.len()], false);
                for (word, places) in row.iter_mut().zip(places) {
                    let sum;
                    (sum, carry) = word.carrying_add(*word & places, carry);
                    *word = sum | (*word & !places);
                }
            }
            row.iter().map(|word| word.count_zeros() as usize).sum()
        }
        // A row of a known length stays in registers.
        match self.words {
            1 => run(bits, other, &mut [u64::MAX; 1]),
            2 => run(bits, other, &mut [u64::MAX; 2]),
            3 => run(bits, other, &mut [u64::MAX; 3]),
            4 => run(bits, other, &mut [u64::MAX; 4]),
            words => run(bits, other, &mut vec![u64::MAX; words]),
        }
    }
}
