//! Tests of diseases.
