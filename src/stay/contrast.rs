//! Words that rule each other out: sites, levels, sides, grades and types.

use super::knowledge::{Codes, table};
use crate::text::clean_name;
use std::{cmp::Reverse, sync::LazyLock};

/// Some words, of which a true statement has those of only one member.
pub(super) struct Contrast {
    pub codes: Codes,
    /// Each word with its members, one bit for each. The longest comes first.
    words: Vec<(&'static str, u32)>,
    /// Where a stay has one member at most, the word that its entries share.
    pub only: Option<&'static str>,
}

pub(super) static CONTRASTS: LazyLock<Vec<Contrast>> = LazyLock::new(|| {
    let row = |[codes, members, only, about]: [&'static str; 4]| {
        let mut words = Vec::<(&str, u32)>::new();
        for (nth, member) in members.split('|').enumerate() {
            for word in member.split(' ') {
                let (word, bit) = word.strip_prefix('!').map_or((word, 1 << nth), |word| (word, 0));
                match words.iter_mut().find(|known| known.0 == word) {
                    Some(known) => known.1 |= bit,
                    None => words.push((word, bit)),
                }
            }
        }
        words.sort_by_key(|word| Reverse(word.0.len()));
        Contrast { codes: Codes::of(codes), words, only: (!only.is_empty()).then_some(about) }
    };
    table!("contrasts.tsv").map(row).collect()
});

impl Contrast {
    /// The members that some words name, one bit for each.
    pub fn members(&self, words: &str) -> u32 {
        let mut words = String::from_iter(clean_name(words));
        if words.contains('左') && words.contains('右') {
            words.push_str("双侧");
        }
        let (mut rest, mut members) = (words.as_str(), 0);
        while let Some(first) = rest.chars().next() {
            let word = self.words.iter().find(|word| rest.starts_with(word.0));
            members |= word.map_or(0, |word| word.1);
            rest = &rest[word.map_or(first.len_utf8(), |word| word.0.len())..];
        }
        members
    }
}

/// Whether a text names another site, level, side, grade or type than an entry does.
pub(super) fn is_contrary(code: &str, name: &str, text: &str) -> bool {
    CONTRASTS.iter().filter(|row| row.codes.hold(code)).any(|row| {
        let [said, named] = [text, name].map(|words| row.members(words));
        said != 0 && named != 0 && said & named == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_another_site_or_grade_from_a_wider_wording() {
        for (code, name, text, expected) in [
            ("80.5101", "颈椎间盘切除术", "L4/5髓核摘除", true),
            ("Z85.403", "宫颈恶性肿瘤个人史", "前列腺癌术后", true),
            ("D64.903", "重度贫血", "中度贫血", true),
            ("I50.9", "心功能III级", "心功能Ⅱ级", true),
            ("C34.1", "肺上叶恶性肿瘤", "右下肺腺癌", true),
            ("53.12", "双侧腹股沟斜疝修补术", "右腹股沟斜疝修补术", true),
            ("53.12", "双侧腹股沟斜疝修补术", "左、右腹股沟斜疝修补术", false),
            ("D64.903", "重度贫血", "中重度贫血", false),
            ("I50.9", "心功能Ⅱ--Ⅲ级", "心功能II级", false),
            ("C18.3", "结肠肝曲恶性肿瘤", "肝曲癌", false),
            ("C34.9", "肺恶性肿瘤", "肺癌脑转移", false),
            ("S32.0", "腰椎骨折", "胸腰椎骨折", false),
            ("N20.1", "输尿管结石", "结石伴肾积水", false),
        ] {
            assert_eq!(is_contrary(code, name, text), expected, "{name} {text}");
        }
    }
}
