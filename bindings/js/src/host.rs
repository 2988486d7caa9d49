//! The two streams: bytes from JavaScript, and JSON messages back to it.

use std::io::{self, Read};

use pakad::api::{Error, ErrorKind};
use pakad::{LoadError, ReadError, Tradition};
use serde::Serialize;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Writes at most `length` bytes, and says how many.
    fn pull(address: *mut u8, length: usize) -> usize;
    /// Takes one message, and says whether more are wanted.
    fn push(address: *const u8, length: usize) -> u32;
}

pub struct Incoming;

impl Incoming {
    pub fn bytes() -> Vec<u8> {
        let mut bytes = Vec::new();
        Self.read_to_end(&mut bytes).expect("pulling cannot fail");
        bytes
    }

    pub fn text() -> String {
        String::from_utf8(Self::bytes()).expect("JavaScript encodes strings as UTF-8")
    }
}

impl Read for Incoming {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the host writes only inside the buffer.
        Ok(unsafe { pull(buffer.as_mut_ptr(), buffer.len()) })
    }
}

/// Sends `[kind, content]`.
pub fn send(kind: &str, content: impl Serialize) -> Result<(), Stop> {
    let message = serde_json::to_vec(&(kind, content)).expect("Pakad's replies are JSON");
    // SAFETY: the host only reads the message.
    if unsafe { push(message.as_ptr(), message.len()) } == 0 { Err(Stop::Enough) } else { Ok(()) }
}

pub fn value(value: impl Serialize) -> Result<(), Stop> {
    send("value", value)
}

/// What JavaScript must fetch before it asks again.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// The full module.
    #[cfg(not(feature = "full"))]
    Full,
    /// The app's own artifacts.
    Own,
    Shipped(Tradition),
}

/// Why a job ends early.
pub enum Stop {
    Failed(Box<Error>),
    Needs(Need),
    /// No more is wanted.
    Enough,
}

impl Stop {
    pub fn failed(kind: ErrorKind, message: impl ToString) -> Self {
        Error::new(kind, message).into()
    }

    pub fn send(self) {
        let _ = match self {
            Self::Failed(error) => send("failure", error),
            Self::Needs(need) => send("need", need),
            Self::Enough => Ok(()),
        };
    }
}

macro_rules! stops_at {
    ($($error:ty),*) => {$(
        impl From<$error> for Stop {
            fn from(error: $error) -> Self {
                Self::Failed(Box::new(error.into()))
            }
        }
    )*};
}

stops_at!(Error, LoadError, ReadError, serde_json::Error);
