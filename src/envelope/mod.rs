//! How artifacts and segmenter models are stored: a checked header, then bincode. Only this module knows bincode.

mod header;

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
pub use header::LoadError;
pub(crate) use header::{ARTIFACT, Format};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn seal(format: &Format, value: &impl Serialize) -> Vec<u8> {
    let payload = encode_to_vec(value, standard()).expect("stored types have known lengths");
    let length = (payload.len() as u64).to_le_bytes();
    [&format.magic[..], &format.version.to_le_bytes(), &length, blake3::hash(&payload).as_bytes(), &payload].concat()
}

/// Checks the header and decodes. The caller validates what comes back.
pub(crate) fn open<T: DeserializeOwned>(format: &Format, bytes: &[u8]) -> Result<T, LoadError> {
    let payload = format.payload(bytes)?;
    // The limit bounds what a false length can allocate. It counts decoded width, up to eight times the
    // stored size, and must be a constant, so small files get a small one of their own.
    let decoded = if payload.len() <= 1 << 22 {
        decode_from_slice(payload, standard().with_limit::<{ 1 << 25 }>())
    } else {
        decode_from_slice(payload, standard().with_limit::<{ 1 << 30 }>())
    };
    match decoded {
        Ok((value, used)) if used == payload.len() => Ok(value),
        Ok(_) => Err(LoadError::Inconsistent("bytes are left over after its content".into())),
        Err(_) => Err(LoadError::Inconsistent("its content cannot be decoded".into())),
    }
}
