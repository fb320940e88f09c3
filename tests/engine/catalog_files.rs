//! Tests of catalog_files.
