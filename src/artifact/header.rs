//! The header of a stored file: magic, format version, payload length and BLAKE3 hash.
//!
//! `build.rs` includes this file too, so it uses nothing else from the crate.

/// The bytes before the payload.
pub const HEADER: usize = 8 + 4 + 8 + 32;

/// A kind of stored file.
pub struct Format {
    /// Its first bytes.
    pub magic: [u8; 8],
    /// The version that is written, and the newest that is read.
    pub version: u32,
}

/// An artifact made by `build-corpus`.
pub const ARTIFACT: Format = Format { magic: *b"PAKADART", version: 2 };

/// Why a stored file could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// It is some other kind of file.
    WrongKind,
    /// A later release wrote it.
    Newer {
        /// Its format version.
        version: u32,
    },
    /// It is shorter than its header says.
    Truncated,
    /// Its bytes do not match its header.
    Damaged,
    /// Its hash is right, but its content makes no sense.
    Inconsistent(String),
}

impl std::fmt::Display for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::WrongKind => write!(f, "this is not the kind of Pakad file that was asked for"),
            Self::Newer { version } => write!(f, "the file has the newer format {version}: upgrade Pakad to open it"),
            Self::Truncated => write!(f, "the file is truncated: copy or build it again"),
            Self::Damaged => write!(f, "the file is damaged, as it does not match its hash: copy or build it again"),
            Self::Inconsistent(why) => write!(f, "the file is whole but inconsistent: {why}"),
        }
    }
}

impl std::error::Error for LoadError {}

impl Format {
    /// The file's version and its payload, once the header has vouched for them.
    pub fn payload<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), LoadError> {
        if !self.magic.starts_with(&bytes[..bytes.len().min(8)]) {
            return Err(LoadError::WrongKind);
        }
        let (header, payload) = bytes.split_at_checked(HEADER).ok_or(LoadError::Truncated)?;
        let version = u32::from_le_bytes(header[8..12].try_into().expect("four bytes"));
        let length = u64::from_le_bytes(header[12..20].try_into().expect("eight bytes"));
        if version > self.version {
            Err(LoadError::Newer { version })
        } else if length > payload.len() as u64 {
            Err(LoadError::Truncated)
        } else if version == 0
            || length != payload.len() as u64
            || hash(version, &header[..20], payload) != header[20..]
        {
            Err(LoadError::Damaged)
        } else {
            Ok((version, payload))
        }
    }
}

/// From format 2 on, the hash covers the magic, the version and the length too.
pub fn hash(version: u32, front: &[u8], payload: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(if version < 2 { &[] } else { front }).update(payload).finalize()
}
