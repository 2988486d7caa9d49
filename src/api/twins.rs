//! Twins without their pairs, of which many copies of one piece make millions.

use crate::melody::Piece;

/// Each piece's group, numbered from 0 in order of first appearance. Twins share a group, and so do twins of twins.
pub fn twin_groups<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> Vec<u32> {
    crate::twins::groups(&pieces.into_iter().map(Piece::melody).collect::<Vec<_>>())
}
