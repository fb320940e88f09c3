//! Reviewing a coded table.
