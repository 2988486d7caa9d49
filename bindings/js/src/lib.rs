//! Pakad for JavaScript.
