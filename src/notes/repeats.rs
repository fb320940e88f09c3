//! Tells which mentions only repeat or describe an operation that another names.

use super::{Mention, procedures::Bearing};
use crate::{coder::Record, procedure::SYSTEM};

/// A mention is compared with no more than so many others, which no real note reaches.
const MOST_OPERATIONS: usize = 64;

/// The characters of a name that tell it from others.
fn gist(record: &Record) -> Vec<char> {
    let mut chars = SYSTEM.prepare(&record.text).chars;
    chars.retain(|char| char.is_alphanumeric() && !"术手侧下经的".contains(*char));
    chars
}

/// Whether `record` says no more than `fuller` does.
fn repeats(record: &Record, fuller: &Record, is_title: bool) -> bool {
    let (own, other) = (gist(record), gist(fuller));
    let is_akin = |digits: usize| {
        let mut written = record.entities.iter().filter(|entity| entity.rule.is_none());
        let has = |code: &str| {
            fuller.entities.iter().any(|one| one.code.get(..digits) == code.get(..digits))
        };
        written.all(|entity| has(&entity.code))
    };
    let shared = own.iter().filter(|char| other.contains(char)).count();
    let sides = [('左', '右'), ('右', '左')];
    let is_other_side = sides
        .iter()
        .any(|(one, two)| own.contains(one) && other.contains(two) && !other.contains(one));
    // `12.3` is a group of operations on one organ, and `12` the organ.
    let is_vague = record.text.ends_with("手术") && own.len() <= 3;
    is_vague
        || !is_other_side
            && (shared == own.len() && (is_akin(2) || own.len() > 3) || is_title && is_akin(4))
}

/// Sets each mention's `part_of`. The field for an operation's name outranks the story, and a
/// fuller name a shorter one.
pub(super) fn link(mentions: &mut [Mention], bearings: &[Bearing]) {
    let is_coded =
        |at: &usize| mentions[*at].is_of_stay() && !mentions[*at].record.entities.is_empty();
    let mut order: Vec<usize> = (0..mentions.len()).filter(is_coded).collect();
    order.retain(|at| bearings[*at] != Bearing::Telling);
    order.sort_by_key(|at| {
        let length = std::cmp::Reverse(mentions[*at].end - mentions[*at].start);
        (bearings[*at] != Bearing::Title, bearings[*at] == Bearing::Step, length)
    });
    let mut operations: Vec<usize> = Vec::new();
    for at in order {
        let known = || operations.iter().copied().take(MOST_OPERATIONS);
        let is_repeat = |other: &usize| {
            repeats(
                &mentions[at].record,
                &mentions[*other].record,
                bearings[*other] == Bearing::Title,
            )
        };
        let named = || known().filter(|other| bearings[*other] != Bearing::Step);
        let whole = match bearings[at] {
            Bearing::Title => None,
            Bearing::Step => known().find(is_repeat).or(named().filter(|other| *other < at).max()),
            _ => known().find(is_repeat),
        };
        mentions[at].part_of = whole;
        operations.extend(whole.is_none().then_some(at));
    }
}
