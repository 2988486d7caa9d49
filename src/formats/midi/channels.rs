//! What a MIDI channel has been set to do: play drums, bend its notes, or carry one note at a time for MPE.

use midly::MidiMessage;

use crate::formats::score::Part;

/// Channel 10, counted from 1.
const DRUMS: usize = 9;
/// General MIDI 2's banks, which overrule the channel's number.
const DRUM_BANK: u8 = 120;
const MELODY_BANK: u8 = 121;
/// Registered parameters.
const BEND_RANGE: [u8; 2] = [0, 0];
const MPE_ZONE: [u8; 2] = [0, 6];
const NO_PARAMETER: [u8; 2] = [127, 127];

#[derive(Clone, Copy)]
struct Channel {
    bank: u8,
    parameter: [u8; 2],
    /// In cents.
    range: i32,
    /// From -8192 to 8191.
    bend: i32,
    /// The channel that manages its MPE zone.
    manager: Option<usize>,
}

pub(super) struct Channels {
    channels: [Channel; 16],
    /// Whether each note takes the next channel, as in MPE that a sequencer has saved without its zone.
    rotates: bool,
}

impl Channels {
    /// `strikes` are the time, the track and the channel of every note, in order.
    pub fn new(strikes: &[(i64, usize, usize)]) -> Self {
        let steps_on = |pair: &&[(i64, usize, usize)]| {
            let ((time, track, channel), next) = (pair[0], pair[1]);
            next.0 > time && next.1 == track && (next.2 == channel + 1 || next.2 <= 1 && channel >= 3)
        };
        let rotates = strikes.len() >= 4 && 4 * strikes.windows(2).filter(steps_on).count() >= 3 * (strikes.len() - 1);
        let channel = Channel { bank: 0, parameter: NO_PARAMETER, range: 200, bend: 0, manager: None };
        Self { channels: [channel; 16], rotates }
    }

    /// The part that a note on this track and channel belongs to, unless it is a drum.
    pub fn part(&self, track: usize, channel: usize) -> Option<Part> {
        let Channel { bank, manager, .. } = self.channels[channel];
        match manager {
            Some(manager) => Some((0, manager)),
            None if self.rotates => Some((track, 0)),
            None if bank == DRUM_BANK || channel == DRUMS && bank != MELODY_BANK => None,
            None => Some((track, channel)),
        }
    }

    /// How far the channel's notes are bent, in cents.
    pub fn cents(&self, channel: usize) -> i32 {
        let own = |channel: usize| self.channels[channel].bend * self.channels[channel].range / 8192;
        own(channel) + self.channels[channel].manager.filter(|&manager| manager != channel).map_or(0, own)
    }

    pub fn take(&mut self, number: usize, message: MidiMessage) {
        let channel = &mut self.channels[number];
        let (controller, value) = match message {
            MidiMessage::PitchBend { bend } => return channel.bend = bend.as_int().into(),
            MidiMessage::Controller { controller, value } => (controller.as_int(), value.as_int()),
            _ => return,
        };
        match (controller, channel.parameter) {
            (0, _) => channel.bank = value,
            (101, _) => channel.parameter[0] = value,
            (100, _) => channel.parameter[1] = value,
            (98 | 99, _) => channel.parameter = NO_PARAMETER,
            (121, _) => (channel.bend, channel.parameter) = (0, NO_PARAMETER),
            (6, BEND_RANGE) => {
                // The members of a zone share one range.
                let zone = channel.manager.filter(|&manager| manager != number);
                for (other, channel) in self.channels.iter_mut().enumerate() {
                    if other == number || zone.is_some() && channel.manager == zone && zone != Some(other) {
                        channel.range = 100 * i32::from(value);
                    }
                }
            }
            (38, BEND_RANGE) => channel.range = channel.range / 100 * 100 + i32::from(value.min(99)),
            (6, MPE_ZONE) if number == 0 || number == 15 => {
                for (other, channel) in self.channels.iter_mut().enumerate() {
                    if value > 0 && other.abs_diff(number) <= value.into() {
                        (channel.manager, channel.range) = (Some(number), if other == number { 200 } else { 4800 });
                    } else if channel.manager == Some(number) {
                        (channel.manager, channel.range) = (None, 200);
                    }
                }
            }
            _ => {}
        }
    }
}
