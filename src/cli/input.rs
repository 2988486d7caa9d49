//! The flags that name sources.
