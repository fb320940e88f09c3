//! Catalog search for people.
