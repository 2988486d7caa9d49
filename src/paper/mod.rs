//! Reproduces Lanz and Hajič (2025).
