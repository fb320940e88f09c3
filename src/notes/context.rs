//! Marks procedures that were not done, are only planned, or lie in the past.
//!
//! A denial or a plan holds to the end of its clause, and the past to the end of its sentence, or
//! of its line under a heading such as 既往史.

use std::sync::LazyLock;

use super::features::plain;
use crate::coder::Reason;
use crate::text::{Span, cue_words};

/// How many characters after a mention may tell that it was refused.
const REFUSAL_REACH: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Denial,
    Plan,
    Past,
    History,
    Now,
    Done,
    Inert,
    Refusal,
}

/// Cue phrases, separated by spaces. Where several start at one character, the longest counts.
const CUES: [(Role, &str); 12] = [
    (Role::Denial, cue_words::DENIALS),
    (Role::Denial, "未施行 未及 不行 不能 不接受 无行 避免"),
    (Role::Plan, cue_words::PLANS),
    (Role::Plan, "拟 计划 择期 准备 为求 为进一步 欲行 要求 考虑行 定于 明晨 下月 将在 需要 返院"),
    (Role::Past, cue_words::PAST),
    (Role::Past, "曾 周前 年余前 月余前 年多前 多年 去年 前年 幼时 此前 以前 当地医院"),
    // A relative's operation is no more this stay's than an old one.
    (Role::Past, "其父 其母 父亲患 母亲患 父亲因 母亲因 父亲行 母亲行 兄患 姐患 弟患 妹患"),
    // Headings, under which every sentence of the line is past.
    (Role::History, "既往史 手术史: 既往手术 家族史"),
    // Bring the account back to this stay.
    (
        Role::Now,
        "本次 此次 这次 今日 今天 今晨 今予 今行 现予 现行 入院后 入科后 入我院 入我科 收入 现病史 手术名称 诊疗经过",
    ),
    // Tell that something was done after all.
    (Role::Done, "改行 遂行 转行 故行 仅行 已行 而行 后行 遂予 改为"),
    // Hold a cue's characters and mean something else.
    (Role::Inert, "模拟 术前准备 肠道准备 准备后 按计划 目前"),
    // Deny the procedure that was just named.
    (Role::Refusal, "拒绝 不同意 未同意 取消 未做 未行 未实施 未能实施 放弃 暂缓"),
];

static PHRASES: LazyLock<Vec<(Role, Vec<char>)>> = LazyLock::new(|| {
    let phrases = CUES
        .iter()
        .flat_map(|&(role, phrases)| phrases.split(' ').map(move |phrase| (role, plain(phrase))));
    phrases.collect()
});

/// What the words around a mention say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub negated: bool,
    pub planned: bool,
    pub past: bool,
}

impl Marks {
    pub fn reason(self) -> Option<Reason> {
        let marks = [
            (self.negated, Reason::Negated),
            (self.planned, Reason::Planned),
            (self.past, Reason::Past),
        ];
        marks.into_iter().find_map(|(is_set, reason)| is_set.then_some(reason))
    }
}

/// The cues in force at some point of a note.
#[derive(Default)]
struct Scope {
    marks: Marks,
    under_history: bool,
}

impl Scope {
    /// Reads the text between two mentions.
    fn read(&mut self, mut text: &[char]) {
        while let Some(&first) = text.first() {
            let fitting = PHRASES
                .iter()
                .filter(|(role, phrase)| *role != Role::Refusal && text.starts_with(phrase));
            let cue = fitting.max_by_key(|(_, phrase)| phrase.len());
            match (cue.map(|cue| cue.0), first) {
                (Some(Role::Denial), _) => self.marks.negated = true,
                (Some(Role::Plan), _) => self.marks.planned = true,
                (Some(Role::Past), _) => self.marks.past = true,
                (Some(Role::History), _) => self.under_history = true,
                (Some(Role::Now), _) => (self.marks.past, self.under_history) = (false, false),
                (Some(Role::Done), _) => self.marks.negated = false,
                (None, ',' | ';') => {
                    self.marks = Marks { past: self.marks.past, ..Marks::default() }
                }
                (None, '。' | '!' | '?') => self.marks = Marks::default(),
                (None, '\n') => *self = Self::default(),
                _ => {}
            }
            text = &text[cue.map_or(1, |(_, phrase)| phrase.len())..];
        }
    }
}

/// Whether `after`, the text up to the next mention, says that the procedure was turned down:
/// "…，但患者拒绝". A refusal with an object ("拒绝化疗") is about something else.
fn is_refused(after: &[char]) -> bool {
    let sentence = after.split_inclusive(|c| matches!(c, '。' | '\n')).next().unwrap_or_default();
    let mut clauses = sentence[..sentence.len().min(REFUSAL_REACH)].split(|c| !c.is_alphanumeric());
    clauses.any(|words| {
        let words = words.strip_suffix(&['手', '术']).unwrap_or(words);
        PHRASES.iter().any(|(role, phrase)| *role == Role::Refusal && words.ends_with(phrase))
    })
}

/// The marks of each of `spans`, which are in order, in a note of [`plain`] characters.
pub(super) fn marks(note: &[char], spans: &[Span]) -> Vec<Marks> {
    let mut scope = Scope::default();
    let mut read_to = 0;
    let mark = |(index, span): (usize, &Span)| {
        let before = &note[std::mem::replace(&mut read_to, span.end)..span.start];
        scope.read(before);
        // Up to the next mention's clause, whose denial is its own.
        let after = spans.get(index + 1).map_or(&note[span.end..], |next| {
            let between = &note[span.end..next.start];
            &between[..between
                .iter()
                .rposition(|c| matches!(c, ',' | ';' | '。' | '\n'))
                .map_or(0, |at| at + 1)]
        });
        let Marks { negated, planned, past } = scope.marks;
        Marks {
            negated: negated
                || before.ends_with(&['无'])
                || before.ends_with(&['未'])
                || is_refused(after),
            planned: planned && !negated,
            past: (!planned && (past || scope.under_history))
                || note[span.end..].starts_with(&['史']),
        }
    };
    spans.iter().enumerate().map(mark).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_reach_as_far_as_they_should() {
        // Each X is a mention. Its marks are n for negated, f for planned and p for past.
        for (note, expected) in [
            ("今日行X，术后未行化疗。", "-"),
            ("未行X及X，改行X", "n n -"),
            ("无法行X改行X", "n -"),
            ("行X，未行X", "- n"),
            ("拟明日行X。已行X", "f -"),
            ("建议行X，但患者拒绝。", "nf"),
            ("行X，患者拒绝化疗。", "-"),
            ("10年前因外伤，行X，本次行X", "p -"),
            ("既往史：高血压。2010年行X。\n行X", "p -"),
            ("否认X史", "np"),
            ("今日行X。父亲患胃癌，行X。", "- p"),
            ("完善术前准备后行X", "-"),
            ("拟手术名称：X\n手术名称：X", "f -"),
        ] {
            let starts = note.chars().enumerate().filter(|&(_, c)| c == 'X');
            let spans: Vec<Span> = starts.map(|(at, _)| Span::new(at, at + 1)).collect();
            let letters =
                marks(&plain(note), &spans).into_iter().map(|Marks { negated, planned, past }| {
                    let set = [(negated, 'n'), (planned, 'f'), (past, 'p')]
                        .into_iter()
                        .filter(|mark| mark.0);
                    Some(set.map(|mark| mark.1).collect::<String>())
                        .filter(|set| !set.is_empty())
                        .unwrap_or("-".into())
                });
            assert_eq!(letters.collect::<Vec<_>>().join(" "), expected, "{note}");
        }
    }
}
