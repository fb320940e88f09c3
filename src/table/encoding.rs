//! Turning bytes into text.

use super::SAMPLE_BYTES;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, UTF_8};
use std::borrow::Cow;

/// Turns a text file's bytes into text. A damaged character becomes U+FFFD and spoils no other.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes).decode(bytes).0
}

/// The encoding of a text that starts with `bytes`, unless a byte-order mark says otherwise.
pub(crate) fn encoding(bytes: &[u8]) -> &'static Encoding {
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes)..];
    let sample = &rest[..rest.len().min(SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let guess = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    // One field that a database cut in mid-character makes the detector rule out the truth.
    let faults =
        |encoding: &&'static Encoding| encoding.decode(sample).0.matches('\u{fffd}').count();
    let guess = if guess.is_single_byte() { GB18030 } else { guess };
    [guess, UTF_8].into_iter().min_by_key(faults).unwrap_or(guess)
}
