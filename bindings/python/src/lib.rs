//! Pakad for Python.
