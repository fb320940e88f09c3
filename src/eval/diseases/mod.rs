//! Scoring the disease pipeline.
