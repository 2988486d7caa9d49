//! `pakad segment`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::builder::RangedU64ValueParser;
use rayon::prelude::*;
use serde::Serialize;

use super::input::Input;
use super::{draw_staves, label, warn, write_json};
use crate::api::Columns;
use crate::draw::{self, Staff};
use crate::escape::terminal;
use crate::pipeline::{Kind, Output, progress, read_stored};
use crate::segment::{Fit, Options, Provenance, Segmenter};
use crate::{Boundary, Note, Piece, Representation, Tradition};

/// Divide melodies into the segments that recur in them
///
/// Trains a nested hierarchical Pitman-Yor model on the pieces, or loads one, and prints each piece's most probable
/// segments. A summary follows: the characteristic segments, the perplexity per segment and the bits per note.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakad segment antiphons.csv --epochs 50
  pakad segment corpus-src/public --per-class --summary
  pakad segment train.csv --per-class --save modes.seg --summary
  pakad segment test.csv --load modes.seg --json")]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    training: Training,
    /// Apply a saved model, and train none
    #[arg(long, value_name = "FILE", conflicts_with = "Training")]
    load: Option<PathBuf>,
    /// How many characteristic segments to list for each class
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// Write a chant's segments in Volpiano
    #[arg(long)]
    volpiano: bool,
    /// Also draw the segments in staff notation
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print only the summary
    #[arg(long)]
    summary: bool,
    /// Print one JSON object per piece, or one for the summary with --summary
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Training {
    /// How many times to resample each piece
    #[arg(long, value_name = "N", default_value_t = Options::default().epochs)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    epochs: usize,
    /// The same seed and pieces give the same result
    #[arg(long, value_name = "S", default_value_t = Options::default().seed)]
    seed: u64,
    /// The most notes in a segment
    #[arg(long, value_name = "N", default_value_t = Options::default().max_length)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=Options::LONGEST as u64))]
    max_length: usize,
    /// Train one model for each raga or mode, and name each piece's most likely one
    #[arg(long)]
    per_class: bool,
    /// What the model sees of the notes
    #[arg(long, value_enum, default_value_t)]
    representation: Representation,
    /// Save the model. It gives its melodies away, so no piece may be private
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The licence of pieces that name none, for the saved model to carry
    #[arg(long, value_name = "TEXT")]
    licence: Option<String>,
    /// Whom to credit for pieces that name no source
    #[arg(long, value_name = "TEXT")]
    credit: Option<String>,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    segments: Vec<String>,
    label: Option<&'a str>,
    class: Option<&'a str>,
    #[serde(flatten)]
    fit: Option<Fit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volpiano: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Columns::is_empty")]
    columns: Columns<'a>,
}

#[derive(Serialize)]
struct Summary<'a> {
    pieces: usize,
    /// Whether the figures are of the pieces that the model was trained on.
    trained_on: bool,
    #[serde(flatten)]
    fit: Fit,
    #[serde(flatten)]
    provenance: &'a Provenance,
    characteristic: Vec<Characteristic<'a>>,
}

#[derive(Serialize)]
struct Characteristic<'a> {
    class: Option<&'a str>,
    segment: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    volpiano: Option<String>,
    count: u64,
    elsewhere: u64,
}

pub(super) fn run(mut args: Args, out: &mut dyn Write) -> anyhow::Result<ExitCode> {
    let loaded = args.load.as_deref().map(load).transpose()?;
    let output =
        args.training.save.as_ref().map(|path| Output::new(path, Kind::SEGMENTER, args.input.sources())).transpose()?;
    let picture = args.svg.as_ref().map(|path| Output::new(path, Kind::STAVES, args.input.sources())).transpose()?;
    args.input.keep_columns = args.json || picture.is_some();
    let (pieces, code) = if output.is_some() { args.input.all_public() } else { args.input.all() }?;
    let Some(first) = pieces.first() else { return Ok(code) };
    let tradition = loaded.as_ref().map_or(first.melody().tradition, |(_, provenance)| provenance.tradition);
    for piece in &pieces {
        let (id, own) = (&piece.id, piece.melody().tradition);
        let other = if loaded.is_some() { "the model" } else { &first.id };
        ensure!(own == tradition, "{id} is {own}, but {other} is {tradition}: a model has one tradition");
    }
    ensure!(code == ExitCode::SUCCESS || args.training.save.is_none(), "nothing was saved, as a piece was not read");
    let (segmenter, provenance) = match loaded {
        Some(loaded) => loaded,
        None => args.training.run(&pieces, tradition, output.as_ref())?,
    };

    let representation = provenance.representation;
    let found: Vec<_> =
        pieces.par_iter().map(|piece| segmenter.segment(&piece.melody().symbols(representation))).collect();
    let staves = pieces.iter().zip(&found).map(|(piece, found)| Staff {
        piece,
        shown: 0..piece.melody().notes.len(),
        marked: found.ranges(piece.melody(), representation),
    });
    picture.map_or(Ok(()), |picture| draw_staves(&picture, staves))?;
    for (piece, found) in pieces.iter().zip(&found).filter(|_| !args.summary) {
        let in_volpiano = |at| draw::volpiano(&piece.melody().notes[at], tradition);
        let volpiano =
            args.volpiano.then(|| found.ranges(piece.melody(), representation).into_iter().map(in_volpiano).collect());
        let line = Line {
            id: &piece.id,
            segments: found.names(piece.melody(), representation),
            label: label(piece),
            class: found.class.map(|class| &segmenter.classes()[class][..]),
            fit: Fit::of([found]),
            volpiano: volpiano.flatten(),
            columns: Columns::of(piece),
        };
        if args.json {
            write_json(out, &line)?;
        } else {
            let class = line.class.map(|class| format!("  ({})", terminal(class))).unwrap_or_default();
            let segments =
                line.volpiano.map_or_else(|| line.segments.join(" | "), |it| format!("1---{}---4", it.join("-3-")));
            writeln!(out, "{}{class}\n  {segments}\n", terminal(line.id))?;
        }
    }
    let summary = Summary {
        pieces: pieces.len(),
        trained_on: args.load.is_none(),
        fit: Fit::of(&found).context("the pieces have no notes")?,
        provenance: &provenance,
        characteristic: characteristic(&segmenter, &provenance, args.top, args.volpiano),
    };
    match (args.json, args.summary) {
        (true, true) => write_json(out, &summary)?,
        (true, false) => {}
        (false, _) => summary.write(out)?,
    }
    Ok(code)
}

fn load(path: &Path) -> anyhow::Result<(Segmenter, Provenance)> {
    let read = || anyhow::Ok(Segmenter::from_bytes(&read_stored(path)?)?);
    read().with_context(|| format!("cannot load the segmenter model {}", path.display()))
}

impl Training {
    fn run(
        &self,
        pieces: &[Piece],
        tradition: Tradition,
        output: Option<&Output>,
    ) -> anyhow::Result<(Segmenter, Provenance)> {
        let used: Vec<_> = pieces.iter().filter(|piece| !self.per_class || piece.label.is_some()).collect();
        ensure!(!used.is_empty(), "--per-class needs pieces with a raga or a mode, and none has one");
        if used.len() < pieces.len() {
            warn(format_args!("segmented but not trained on, having no label: {}", pieces.len() - used.len()));
        }
        let melodies: Vec<_> = used.iter().map(|piece| piece.melody().symbols(self.representation)).collect();
        let labels = || used.iter().filter_map(|piece| label(piece)).map(str::to_owned).collect::<Vec<_>>();
        let classes = self.per_class.then(labels);
        let models = classes.as_ref().map_or(1, |classes| BTreeSet::from_iter(classes).len());
        let bar = progress("training", Some(self.epochs as u64 * models as u64));
        let options = Options { epochs: self.epochs, seed: self.seed, max_length: self.max_length };
        let segmenter = Segmenter::train(&melodies, classes.as_deref(), &options, &|| {
            bar.inc(1);
            ControlFlow::Continue(())
        })?;

        let distinct = |field: fn(&Piece) -> Option<&str>, otherwise: &Option<String>| {
            let otherwise = otherwise.as_deref().unwrap_or("not stated");
            let values: BTreeSet<_> = used.iter().map(|piece| field(piece).unwrap_or(otherwise)).collect();
            values.into_iter().map(str::to_owned).collect()
        };
        let provenance = Provenance {
            tradition,
            representation: self.representation,
            licences: distinct(|piece| piece.licence.as_deref(), &self.licence),
            credits: distinct(|piece| piece.source.as_deref(), &self.credit),
        };
        output.map_or(Ok(()), |output| output.write(&segmenter.to_bytes(&provenance)))?;
        Ok((segmenter, provenance))
    }
}

fn characteristic<'a>(
    segmenter: &'a Segmenter,
    provenance: &Provenance,
    top: usize,
    in_volpiano: bool,
) -> Vec<Characteristic<'a>> {
    let note = |&symbol: &u8| {
        let note = Note::new((symbol & 127) as i8 + Note::RANGE.start(), Boundary::None);
        Note { liquescent: symbol > 127, ..note }
    };
    let volpiano = |symbols: &[u8]| {
        // A symbol keeps no spelling, and Volpiano's only black keys are flats.
        let flat = |note: Note| Note { accidental: -i8::from(matches!(note.class(), 3 | 10)), ..note };
        let notes: Vec<Note> = symbols.iter().map(note).map(flat).collect();
        draw::volpiano(&notes, provenance.tradition)
            .filter(|_| in_volpiano && provenance.representation != Representation::Intervals)
    };
    let name = |&symbol: &u8| match provenance.representation {
        Representation::Intervals if symbol == 128 => "0".to_owned(),
        Representation::Intervals => format!("{:+}", i16::from(symbol) - 128),
        Representation::Pitches | Representation::Collapsed => {
            note(&symbol).name(provenance.tradition) + if symbol > 127 { "~" } else { "" }
        }
    };
    let by_class = segmenter.characteristic(top).into_iter().enumerate();
    let all = by_class.flat_map(|(class, segments)| segments.into_iter().map(move |segment| (class, segment)));
    all.map(|(class, segment)| Characteristic {
        class: segmenter.classes().get(class).map(String::as_str),
        segment: segment.symbols.iter().map(name).collect::<Vec<_>>().join(" "),
        volpiano: volpiano(&segment.symbols),
        count: segment.count,
        elsewhere: segment.elsewhere,
    })
    .collect()
}

impl Summary<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for segments in self.characteristic.chunk_by(|a, b| a.class == b.class) {
            match segments[0].class {
                Some(class) => writeln!(out, "Characteristic of {} (uses, uses elsewhere)", terminal(class))?,
                None => writeln!(out, "Characteristic segments (uses)")?,
            }
            for Characteristic { class, segment, volpiano, count, elsewhere } in segments {
                let segment = volpiano.as_ref().unwrap_or(segment);
                let elsewhere = class.map(|_| format!(" {elsewhere:6}")).unwrap_or_default();
                writeln!(out, "{count:6}{elsewhere}  {segment}")?;
            }
            writeln!(out)?;
        }
        let mut row = |name: &str, value: String| writeln!(out, "{name:<23} {}", terminal(&value));
        let caution = if self.trained_on { " (trained on, so new pieces will fit less well)" } else { "" };
        row("pieces", format!("{}{caution}", self.pieces))?;
        row("notes per segment", format!("{:.2}", self.fit.mean_length))?;
        row("perplexity per segment", format!("{:.2}", self.fit.perplexity))?;
        row("bits per note", format!("{:.3}", self.fit.bits_per_note))?;
        row("model's licences", self.provenance.licences.join("; "))?;
        row("model's credits", self.provenance.credits.join("; "))
    }
}
