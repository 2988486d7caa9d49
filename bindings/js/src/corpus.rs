//! The artifacts that an instance has been given so far.

use pakad::api::ErrorKind;
use pakad::{Identifier, Tradition};

use crate::host::{Need, Stop};

#[derive(Default)]
pub struct Corpus {
    /// The first artifact, which has adopted the others.
    identifier: Option<Identifier>,
    /// Whether the app names artifacts of its own, in place of the shipped ones.
    pub is_own: bool,
}

impl Corpus {
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        let loaded = Identifier::from_bytes(bytes)?;
        match &mut self.identifier {
            Some(first) if first.has(loaded.tradition()) => {
                return Err(Stop::failed(ErrorKind::Load, "two artifacts are of one tradition"));
            }
            Some(first) => first.adopt(loaded),
            None => self.identifier = Some(loaded),
        }
        Ok(())
    }

    /// The tradition that a request means if it names none.
    pub fn usual(&self) -> Result<Tradition, Stop> {
        match &self.identifier {
            _ if !self.is_own => Ok(Tradition::default()),
            Some(first) => Ok(first.tradition()),
            None => Err(Stop::Needs(Need::Own)),
        }
    }

    /// The identifier, once it has all that the command line's would have for this tradition.
    pub fn ready_for(&self, tradition: Tradition) -> Result<&Identifier, Stop> {
        self.usual()?;
        // An app's own table of ragas is not mixed with a shipped one. Chant has no table.
        let takes_shipped = !self.is_own || tradition == Tradition::Chant;
        let ready = self.identifier.as_ref().filter(|it| it.has(tradition) || !takes_shipped);
        ready.ok_or(Stop::Needs(Need::Shipped(tradition)))
    }

    /// The identifier of one tradition alone.
    pub fn of(&self, tradition: Option<Tradition>) -> Result<&Identifier, Stop> {
        let tradition = tradition.map_or_else(|| self.usual(), Ok)?;
        Ok(self.ready_for(tradition)?.of(tradition)?)
    }

    /// The identifier, with every table of ragas.
    pub fn with_tables(&self) -> Result<&Identifier, Stop> {
        self.ready_for(Tradition::Raga)?;
        self.ready_for(Tradition::Carnatic)
    }

    #[cfg(feature = "full")]
    pub fn replace(&mut self, identifier: Identifier) {
        self.identifier = Some(identifier);
    }
}
