//! Walks sources.
