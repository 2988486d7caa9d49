//! Learns labels from examples.
