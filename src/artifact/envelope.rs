//! How artifacts and segmenter models are stored: a checked header, then bincode. Only this module knows bincode.

use bincode::config::standard;
use bincode::serde::{borrow_decode_from_slice, encode_to_vec};
use serde::{Deserialize, Serialize};

use super::header::{Format, LoadError, hash};

pub(crate) fn seal(format: &Format, value: &impl Serialize) -> Vec<u8> {
    let payload = encode_to_vec(value, standard()).expect("stored types have known lengths");
    let length = (payload.len() as u64).to_le_bytes();
    let front = [&format.magic[..], &format.version.to_le_bytes(), &length].concat();
    [&front[..], hash(format.version, &front, &payload).as_bytes(), &payload].concat()
}

/// A number below this is stored as that one byte, so a list of them can be decoded as bytes.
pub(super) const ONE_BYTE: usize = 251;

/// Decodes what [`Format::payload`] gave. The caller validates what comes back.
pub(crate) fn decode<'a, T: Deserialize<'a>>(payload: &'a [u8]) -> Result<T, LoadError> {
    match decode_front(payload)? {
        (value, []) => Ok(value),
        _ => Err(LoadError::Inconsistent("bytes are left over after its content".into())),
    }
}

/// The first value in a payload, and the bytes after it.
pub(super) fn decode_front<'a, T: Deserialize<'a>>(payload: &'a [u8]) -> Result<(T, &'a [u8]), LoadError> {
    // The limit bounds what a false length can allocate. It counts decoded width, up to eight times the
    // stored size, and must be a constant, so small files get a small one of their own.
    let decoded = if payload.len() <= 1 << 22 {
        borrow_decode_from_slice(payload, standard().with_limit::<{ 1 << 25 }>())
    } else {
        crate::beyond_answers();
        borrow_decode_from_slice(payload, standard().with_limit::<{ 1 << 30 }>())
    };
    let (value, used) = decoded.map_err(|_| LoadError::Inconsistent("its content cannot be decoded".into()))?;
    Ok((value, &payload[used..]))
}
