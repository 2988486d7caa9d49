//! Reads the files that pieces come in.
