//! What the pickle of a public piece holds. Old pickles must keep loading, so a new field needs a default.

use std::ops::Range;

use pakad::notation::{Lyrics, Notice, Reading, Role, Section};
use pakad::{Caveat, Melody, Note, Piece, Tradition};
use serde::{Deserialize, Serialize};

const CAVEATS: [Caveat; 5] =
    [Caveat::Transposed, Caveat::Special, Caveat::Doubtful, Caveat::Several, Caveat::Unrecognised];

#[derive(Serialize, Deserialize)]
struct Pickled {
    id: String,
    title: Option<String>,
    label: Option<String>,
    /// A place in [`CAVEATS`].
    caveat: Option<usize>,
    genre: Option<String>,
    ending: Option<String>,
    tonic_known: bool,
    licence: Option<String>,
    source: Option<String>,
    row: Option<usize>,
    #[serde(default)]
    columns: Vec<(String, String)>,
    reading: PickledReading,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PickledReading {
    tradition: Tradition,
    notes: Vec<Note>,
    dialect: String,
    lacks_octaves: bool,
    spans: Vec<Range<u32>>,
    places: Vec<(u32, u32)>,
    passed_over: Vec<usize>,
    roles: Vec<(usize, Role)>,
    notices: Vec<Notice>,
    sections: Vec<Section>,
    lyrics: Lyrics,
    alternative: Option<Box<Self>>,
}

pub fn write(piece: &Piece) -> String {
    let Piece { id, title, label, caveat, genre, ending, tonic_known, licence, source, row, columns, reading, .. } =
        piece.clone();
    let (caveat, reading) = (CAVEATS.iter().position(|&known| Some(known) == caveat), PickledReading::of(reading));
    let pickled =
        Pickled { id, title, label, caveat, genre, ending, tonic_known, licence, source, row, columns, reading };
    serde_json::to_string(&pickled).expect("a piece is JSON")
}

pub fn read(json: &str) -> Result<Piece, String> {
    let Pickled { id, title, label, caveat, genre, ending, tonic_known, licence, source, row, columns, reading } =
        serde_json::from_str(json).map_err(|error| error.to_string())?;
    let caveat = caveat.and_then(|place| CAVEATS.get(place).copied());
    let piece = Piece::new(id, reading.reading()?);
    Ok(Piece { title, label, caveat, genre, ending, tonic_known, licence, source, row, columns, ..piece })
}

impl PickledReading {
    fn of(reading: Reading) -> Self {
        let Reading {
            melody,
            dialect,
            lacks_octaves,
            spans,
            places,
            passed_over,
            roles,
            notices,
            sections,
            lyrics,
            alternative,
        } = reading;
        let (Melody { tradition, notes }, dialect) = (melody, dialect.to_string());
        let alternative = alternative.map(|other| Box::new(Self::of(*other)));
        Self {
            tradition,
            notes,
            dialect,
            lacks_octaves,
            spans,
            places,
            passed_over,
            roles,
            notices,
            sections,
            lyrics,
            alternative,
        }
    }

    fn reading(self) -> Result<Reading, String> {
        let Self {
            tradition,
            notes,
            dialect,
            lacks_octaves,
            spans,
            places,
            passed_over,
            roles,
            notices,
            sections,
            lyrics,
            alternative,
        } = self;
        let (melody, dialect) = (Melody { tradition, notes }, dialect.parse()?);
        let alternative = alternative.map(|other| other.reading().map(Box::new)).transpose()?;
        Ok(Reading {
            melody,
            dialect,
            lacks_octaves,
            spans,
            places,
            passed_over,
            roles,
            notices,
            sections,
            lyrics,
            alternative,
        })
    }
}
