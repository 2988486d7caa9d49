//! Segments melodies with a nested hierarchical Pitman-Yor model.
