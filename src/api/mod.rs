//! The requests, replies and error kinds that the command line, JavaScript and Python all use.
//!
//! Each option is declared once, and each reply has one shape. A request deserialises from its fields' names, and a
//! reply serialises as `--json` prints it.

mod error;
mod options;
mod piece;
mod ragas;
mod tally;
mod twins;

pub use crate::melody::Columns;
pub use error::{Error, ErrorKind};
pub(crate) use options::parsed;
pub use options::{IdentifyOptions, ReadOptions};
pub use piece::PieceReply;
pub use ragas::{ragas, unknown_name};
pub use tally::{Skipped, Tally};
pub use twins::twin_groups;
