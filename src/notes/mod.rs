//! Procedures in whole clinical notes.
