//! Procedures that notes tell and seldom name, such as `输红细胞2U`. `kb/notes/narrative.tsv` has
//! the ways of telling each, and the phrase that is coded for it.

use std::{collections::BTreeMap, ops::Range, sync::LazyLock};

use regex_lite::Regex;

use super::flow::{Flow, PAUSES};
use crate::text::compile;

pub(super) const TABLE: &str = include_str!("../../kb/notes/narrative.tsv");

/// How a telling stands to the operation around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Inside an operation's description, it is a step of that operation.
    Step,
    /// It is coded even there.
    Apart,
    /// It is coded even there, with the vessels and stents of the whole stay.
    Coronary,
    /// It is a step there, and elsewhere is coded with its hours.
    Ventilation,
}

pub(super) struct Telling {
    pub phrase: &'static str,
    pub role: Role,
    words: Regex,
    /// Must fit the text within reach, up to the end of the words' clause.
    setting: Option<Regex>,
    /// Must not fit the words' clause.
    unless: Option<Regex>,
}

static TELLINGS: LazyLock<Vec<Telling>> = LazyLock::new(|| {
    let telling = |line: &'static str| {
        let mut cells = line.split('\t');
        let [phrase, _code, role, words, setting, unless] =
            std::array::from_fn(|_| cells.next().unwrap_or_default());
        let role = match role {
            "apart" => Role::Apart,
            "coronary" => Role::Coronary,
            "ventilation" => Role::Ventilation,
            _ => Role::Step,
        };
        let [setting, unless] =
            [setting, unless].map(|cell| (!cell.is_empty()).then(|| compile(cell)));
        Telling { phrase, role, words: compile(words), setting, unless }
    };
    TABLE.lines().filter(|line| !line.starts_with('#')).map(telling).collect()
});

/// The tellings in a note, in order. Of two that overlap, the earlier row counts.
pub(super) fn find(flow: &Flow) -> Vec<(Range<usize>, &'static Telling)> {
    let mut found = BTreeMap::<usize, (Range<usize>, &Telling)>::new();
    for telling in TELLINGS.iter() {
        for words in telling.words.captures_iter(&flow.text) {
            // A group named `it` narrows the mention to a part of the words.
            let Some(range) = words.name("it").or(words.get(0)).map(|words| words.range()) else {
                continue;
            };
            let clause = flow.widened(&range, &PAUSES);
            let is_free = found
                .range(..range.end)
                .next_back()
                .is_none_or(|other| other.1.0.end <= range.start);
            if is_free
                && telling
                    .setting
                    .as_ref()
                    .is_none_or(|setting| setting.is_match(flow.before(clause.end)))
                && telling.unless.as_ref().is_none_or(|unless| !unless.is_match(&flow.text[clause]))
            {
                found.insert(range.start, (range, telling));
            }
        }
    }
    found.into_values().collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        catalog::Catalog,
        coder::{Engine, Model},
    };

    #[test]
    fn each_phrase_gets_the_code_beside_it() {
        let engine = Engine::new(Model::bundled().unwrap(), Catalog::builtin());
        let rows = super::TABLE.lines().filter(|line| !line.starts_with('#'));
        let wrong = rows.filter_map(|row| {
            let cells: Vec<_> = row.split('\t').collect();
            let entities = engine.normalize(cells[0]).unwrap().entities;
            let is_right =
                cells[0].is_empty() || entities.iter().any(|one| one.code.starts_with(cells[1]));
            (!is_right).then(|| (cells[0], entities))
        });
        assert_eq!(Vec::from_iter(wrong), []);
    }
}
