//! From an artifact's bytes to a model. Nothing in them is trusted.

use std::sync::Arc;

use super::{ARTIFACT, BOUNDARIES, CURRENCIES, Credit, LoadError, envelope, v1, v2};
use crate::melody::{Note, Tradition};
use crate::model::formulas::Formulas;
use crate::model::profiles::Profile;
use crate::model::{Example, Label, Learned, MAX_LABELS, Model, Recipe, Repertoire, Swaras, TuningFile};

/// The model, its credits and the file's format version.
pub(crate) fn read(bytes: &[u8]) -> Result<(Model, Vec<Credit>, u32), LoadError> {
    let (version, payload) = ARTIFACT.payload(bytes)?;
    let palette = || envelope::decode_front::<v2::Front>(payload).map(|((.., palette), _)| palette);
    let (model, credits) = match version {
        1 => {
            crate::beyond_answers();
            whole((envelope::decode::<v1::Artifact>(payload)?.migrate(), &[]))
        }
        // A large corpus of chants answers a tenth sooner if its notes are not decoded one by one.
        _ if palette()?.len() <= envelope::ONE_BYTE => whole(envelope::decode_front::<v2::Artifact<&[u8]>>(payload)?),
        _ => whole(envelope::decode_front::<v2::Artifact>(payload)?),
    }?;
    Ok((model, credits, version))
}

/// From an artifact and the bytes that follow it.
fn whole<Place: Copy + Into<u32>>(
    (mut stored, rest): (v2::Artifact<impl AsRef<[Place]>>, &[u8]),
) -> Result<(Model, Vec<Credit>), LoadError> {
    let repertoire = (!rest.is_empty()).then(|| envelope::decode(rest)).transpose()?;
    let credit = |(source, licence, pieces)| Credit { source, licence, pieces: pieces as usize };
    let credits = std::mem::take(&mut stored.credits).into_iter().map(credit).collect();
    Ok((unpack(stored, repertoire).map_err(LoadError::Inconsistent)?, credits))
}

fn unpack<Place: Copy + Into<u32>, Notes: AsRef<[Place]>>(
    stored: v2::Artifact<Notes>,
    taught: Option<v2::Repertoire>,
) -> Result<Model, String> {
    let tradition: Tradition = stored.tradition.parse()?;
    // A knob that a later release added is passed over.
    let tuning = TuningFile(Arc::new(stored.tuning.into_iter().collect()));
    tuning.check()?;
    let palette = stored.palette.iter().map(note).collect::<Option<Vec<_>>>().ok_or("a note is out of range")?;
    if stored.labels.len() > MAX_LABELS {
        return Err(format!("it may have {MAX_LABELS} labels at most"));
    }
    let labels = match stored.labels.into_iter().map(|it| label(it, &palette)).collect::<Result<Vec<_>, _>>()? {
        none if none.is_empty() => tradition.theory().built_in().ok_or("it has no labels")?,
        labels => labels,
    };
    if !labels.is_sorted_by_key(|label| &label.name) {
        return Err("its labels are out of order".into());
    }
    if let Some(fault) = labels.iter().find_map(|label| tradition.theory().faults(label).pop()) {
        return Err(fault);
    }
    let (examples, count) = (stored.examples, labels.len());
    if !examples.is_sorted_by_key(|it| it.0)
        || examples.iter().any(|it| it.0 >= count as u64 || it.2.as_ref().is_empty())
    {
        return Err("an example is empty, or its label is unknown or out of order".into());
    }
    let example = |(label, composed, notes): v2::Example<Notes>| {
        Ok(Example { label: label as usize, composed, notes: line(notes.as_ref(), &palette)? })
    };
    let examples = examples.into_iter().map(example).collect::<Result<_, String>>()?;
    let learned = stored.learned.map(|stored| learned(stored, count)).transpose()?;
    let profiles: Option<Vec<Profile>> = stored.profiles.map(|all| all.into_iter().map(profile).collect());
    if profiles.as_ref().is_some_and(|profiles| profiles.len() != count) {
        return Err("the profiles do not match the labels".into());
    }
    let repertoire = taught.map(|stored| repertoire(stored, count).map(Arc::new)).transpose()?;
    let recipe = Recipe { repertoire, ..Recipe::new(tradition, labels, &tuning) };
    if recipe.repertoire.is_some() && recipe.profiles().is_none() {
        return Err("a repertoire needs labels with profiles".into());
    }
    Ok(Model { recipe, examples, learned, profiles })
}

fn learned((schema, stored): (u32, v2::Weights), labels: usize) -> Result<Learned, &'static str> {
    let v2::Weights { gaps, idf, weights, step, intercepts } = stored;
    Learned { schema, gaps, idf, weights, step, intercepts, vocabulary: Default::default() }.checked(labels)
}

fn repertoire(stored: v2::Repertoire, labels: usize) -> Result<Repertoire, &'static str> {
    let v2::Repertoire { learned: weights, lengths, symbols, counts, mut marks } = stored;
    let formulas = Formulas::checked(lengths, symbols, counts, labels).ok_or("the formulas are out of order")?;
    (1..marks.len()).for_each(|at| marks[at] = marks[at].saturating_add(marks[at - 1]));
    Ok(Repertoire { learned: learned(weights, labels)?, formulas, marks })
}

fn note(&v2::Note { pitch, accidental, length, grace, liquescent, boundary }: &v2::Note) -> Option<Note> {
    let note = Note { pitch, accidental, length, grace, liquescent, boundary: *BOUNDARIES.get(boundary as usize)? };
    (Note::RANGE.contains(&pitch) && Note::RANGE.contains(&grace.unwrap_or(0))).then_some(note)
}

fn line<Line: FromIterator<Note>>(packed: &[impl Copy + Into<u32>], palette: &[Note]) -> Result<Line, String> {
    if packed.iter().map(|&place| place.into()).max().is_some_and(|place| place as usize >= palette.len()) {
        return Err("a melody has a note that is not in the palette".into());
    }
    Ok(packed.iter().map(|&place| palette[place.into() as usize]).collect())
}

fn label(stored: v2::Label, palette: &[Note]) -> Result<Label, String> {
    let lines = |lines: Vec<v2::Packed>| lines.into_iter().map(|it| line(&it, palette)).collect::<Result<_, _>>();
    let [vadi, samvadi, resting, weak, forbidden] = stored.swaras.map(Swaras);
    Ok(Label {
        name: stored.name,
        aliases: stored.aliases,
        facts: stored.facts.into_iter().collect(),
        currency: *CURRENCIES.get(stored.currency as usize).ok_or("a currency is unknown")?,
        vadi,
        samvadi,
        resting,
        weak,
        forbidden,
        aroh: line(&stored.aroh, palette)?,
        avroh: line(&stored.avroh, palette)?,
        phrases: lines(stored.phrases)?,
        chalan: lines(stored.chalan)?,
        profile: stored.profile.map(|stored| Box::new(profile(*stored))),
    })
}

fn profile(v2::Profile { home, share, aspects }: v2::Profile) -> Profile {
    Profile { home, share, aspects }
}
