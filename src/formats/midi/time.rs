//! Bars and milliseconds, from a MIDI file's time signatures and tempi.

use std::collections::BTreeMap;

use midly::MetaMessage;

use crate::formats::score::{BEAT, SLACK};

pub(super) struct Clock {
    /// For each time signature: when it starts, its first bar's number, and the length of its bars.
    metres: Vec<(i64, i64, i64)>,
    /// For each tempo: when it starts, and the microseconds in a beat.
    tempi: Vec<(i64, i64)>,
}

impl Clock {
    /// The events must be in order.
    pub fn of<'a>(events: impl Iterator<Item = (i64, MetaMessage<'a>)>) -> Self {
        let (mut signatures, mut tempi) = (BTreeMap::new(), vec![(0, 500_000)]);
        for (time, event) in events {
            match event {
                MetaMessage::TimeSignature(count, power @ 0..=6, ..) if count > 0 => {
                    signatures.insert(time, (4 * BEAT * i64::from(count)) >> power);
                }
                MetaMessage::Tempo(beat) if beat > 0 => tempi.push((time, beat.as_int().into())),
                _ => {}
            }
        }
        let mut metres = vec![(0, 1, 4 * BEAT)];
        for (time, length) in signatures {
            let (since, bar, before) = metres[metres.len() - 1];
            metres.push((time, bar + (time - since + before - 1) / before, length));
        }
        Self { metres, tempi }
    }

    /// The bar that a note falls in, and its time in that bar, which is below zero if it is played early.
    pub fn place(&self, time: i64) -> (i64, i64) {
        let (since, bar, length) = self.metres[self.metres.partition_point(|metre| metre.0 <= time + SLACK) - 1];
        let bars = (time + SLACK - since) / length;
        (bar + bars, time - since - bars * length)
    }

    /// The length of so many milliseconds, at the tempo that holds at `time`.
    pub fn span(&self, time: i64, milliseconds: i64) -> i64 {
        1000 * milliseconds * BEAT / self.tempi[self.tempi.partition_point(|tempo| tempo.0 <= time) - 1].1
    }
}
