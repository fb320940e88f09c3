//! A linear-chain CRF with BIESO tags.
