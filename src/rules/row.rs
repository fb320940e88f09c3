//! One row of a table of rules: when it fits, and what it does.

use super::RuleTitle;
use crate::{
    system::{Counter, System},
    text::{clean_name, fold},
};
use std::ops::RangeInclusive;

/// Some codes: `36.06 36.07`, `41-57 !54.2`, or `*` for any. Each stands for all that start with it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Codes {
    included: Vec<RangeInclusive<u128>>,
    excluded: Vec<RangeInclusive<u128>>,
}

/// The bytes of a code that count. As one number, they compare at once with every range.
const LONGEST_CODE: usize = size_of::<u128>();

fn packed(code: &str, padding: u8) -> u128 {
    let mut bytes = [padding; LONGEST_CODE];
    bytes.iter_mut().zip(code.bytes()).for_each(|(own, byte)| *own = byte.to_ascii_lowercase());
    u128::from_be_bytes(bytes)
}

impl Codes {
    pub fn parse(system: &System, cell: &str) -> Result<Self, String> {
        let mut codes = Self::default();
        for word in cell.split([' ', ',', '、']).filter(|word| !word.is_empty()) {
            let (list, range) = match word.strip_prefix('!') {
                Some(range) => (&mut codes.excluded, range),
                None => (&mut codes.included, word),
            };
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            list.push(if range == "*" {
                0..=u128::MAX
            } else {
                packed(&code(system, first)?, 0)..=packed(&code(system, last)?, u8::MAX)
            });
        }
        if codes.included.is_empty() { Err("a list of codes is empty".into()) } else { Ok(codes) }
    }

    pub fn holds(&self, code: &str) -> bool {
        let code = packed(code, 0);
        let is_within = |range: &RangeInclusive<u128>| range.contains(&code);
        self.included.iter().any(is_within) && !self.excluded.iter().any(is_within)
    }
}

fn code(system: &System, word: &str) -> Result<String, String> {
    match system.code(word) {
        Some(_) => Ok(word.to_owned()),
        None => Err(format!("{word:?} is no code of {}", system.classification)),
    }
}

/// Something that a text must say.
#[derive(Clone, Debug)]
pub(super) enum Condition {
    /// One of these words or, if `is_wanted` is false, none.
    Words { words: Vec<String>, is_wanted: bool },
    /// A number in this range.
    Count(Counter, RangeInclusive<u32>),
}

impl Condition {
    /// Reads `机器人|达芬奇`, `!非体外`, `stents=2`, `vertebrae=4-8` or `hours=96-`.
    fn parse(system: &System, term: &str) -> Result<Self, String> {
        let Some((name, range)) = term.split_once('=') else {
            let words = term.trim_start_matches('!').split('|').filter(|word| !word.is_empty());
            let words = words.map(|word| clean_name(word).into_iter().collect()).collect();
            return Ok(Self::Words { words, is_wanted: !term.starts_with('!') });
        };
        let counters = system.conventions.counters;
        let counter = counters.iter().find(|counter| counter.name == name).ok_or_else(|| {
            let names: Vec<_> = counters.iter().map(|counter| counter.name).collect();
            format!("{name:?} cannot be counted; these can: {}", names.join(", "))
        })?;
        let (least, most) = range.split_once('-').unwrap_or((range, range));
        match (least.parse(), if most.is_empty() { Ok(u32::MAX) } else { most.parse() }) {
            (Ok(least), Ok(most)) => Ok(Self::Count(*counter, least..=most)),
            _ => Err(format!("{range:?} is no number, nor a range such as 4-8")),
        }
    }
}

/// An entry to add: `00.46`, or `00.48(四根以上)` for the one under that code with those words.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub code: String,
    pub words: Vec<char>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// The answer must have an entry of its own for each.
    pub codes: Vec<Codes>,
    pub conditions: Vec<Condition>,
    pub add: Option<Target>,
    pub omit: Option<Codes>,
    /// The words of its question, if it asks which of the rule's entries is meant.
    pub question: Option<RuleTitle>,
}

impl Row {
    /// Reads the cells of codes, text and action. `words` are those that stand beside them.
    pub fn parse(system: &System, cells: [&str; 3], words: RuleTitle) -> Result<Self, String> {
        let [codes, text, action] = cells.map(|cell| {
            let mut folded = String::new();
            cell.chars().for_each(|char| fold(char, |part| folded.push(part)));
            folded
        });
        let mut row = Self {
            codes: codes
                .split('+')
                .map(|list| Codes::parse(system, list))
                .collect::<Result<_, _>>()?,
            conditions: text
                .split_whitespace()
                .map(|term| Condition::parse(system, term))
                .collect::<Result<_, _>>()?,
            add: None,
            omit: None,
            question: None,
        };
        for step in action.split(';').map(str::trim) {
            match step.split_once(' ').unwrap_or((step, "")) {
                ("add" | "另编", target) if row.add.is_none() => {
                    let (target, words) = target.split_once('(').unwrap_or((target, ""));
                    let words = clean_name(words.trim_end_matches(')'));
                    row.add = Some(Target { code: code(system, target.trim())?, words });
                }
                ("omit" | "省略", codes) if row.omit.is_none() => {
                    row.omit = Some(Codes::parse(system, codes)?)
                }
                ("ask" | "询问", "") => row.question = Some(words.clone()),
                _ => {
                    return Err(format!(
                        "{step:?} is none of `add CODE`, `omit CODES` and `ask`, each once"
                    ));
                }
            }
        }
        Ok(row)
    }
}
