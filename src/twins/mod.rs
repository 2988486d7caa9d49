//! Finds pieces that are the same or nearly so.
