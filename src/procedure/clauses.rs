//! The clauses of a mention: which were really done, and which entries account for them.

use super::Reason;
use crate::{
    catalog::{Catalog, EntryId},
    text::{Cleaned, Span},
};
use std::ops::Range;

const NEGATIONS: &[&str] = &[
    "未行",
    "未做",
    "未作",
    "未予",
    "未进行",
    "未实施",
    "未施",
    "未执行",
    "未能",
    "未完成",
    "未成功",
    "未再",
    "未手术",
    "未接受",
    "未切",
    "未置",
    "未放",
    "未留置",
    "未植入",
    "未曾",
    "尚未",
    "并未",
    "从未",
    "没有",
    "没做",
    "拒绝",
    "拒行",
    "取消",
    "放弃",
    "暂不",
    "暂缓",
    "暂停手术",
    "无需",
    "无须",
    "不需",
    "不予",
    "不做",
    "不宜",
    "不同意",
    "不考虑",
    "不建议",
    "不必",
    "不能行",
    "无法",
    "否认",
    "禁忌",
    "无手术",
];
/// These negate only at the start of a clause: elsewhere they are parts of words.
const NEGATING_OPENINGS: &[&str] = &["不行", "免", "禁"];
const PLANS: &[&str] = &[
    "拟行",
    "拟于",
    "拟在",
    "拟做",
    "拟予",
    "拟施",
    "拟择期",
    "拟手术",
    "拟进行",
    "(拟)",
    "计划行",
    "计划于",
    "计划做",
    "准备行",
    "建议",
    "考虑",
    "必要时",
    "待行",
    "待定",
    "待手术",
    "预约",
    "将行",
    "将于",
    "择日",
    "明日",
    "明天",
    "下周",
    "可行",
    "需行",
    "打算",
    "是否",
    "?",
];
const PLANNING_OPENINGS: &[&str] =
    &["拟", "计划", "准备", "待", "欲", "择期", "需", "要求", "申请"];
const HISTORY: &[&str] = &[
    "既往",
    "曾行",
    "曾于",
    "曾做",
    "年前",
    "月前",
    "术后复查",
    "术后状态",
    "术后随访",
    "术后改变",
];
const HISTORY_ENDINGS: &[&str] = &["术后", "史"];
/// An approach, closure or anaesthetic is part of an operation, and needs no entry of its own.
const INCIDENTAL: &[&str] =
    &["麻", "入路", "开腹", "剖腹", "开胸", "剖胸", "开颅", "关腹", "关胸", "顺利"];

/// Splits at `+` and at punctuation, outside brackets. A short part before a comma, as in
/// `中、下叶切除`, belongs with what follows.
pub fn split(chars: &[char]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, char) in chars.iter().enumerate() {
        match char {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' | '、' if at - start < 4 => {}
            '+' | ';' | '。' | ',' | '、' if depth == 0 => {
                clauses.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    clauses.push(start..chars.len());
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

/// Why a clause does not state a procedure as done now, if it does not.
fn cue(clause: &[char]) -> Option<Reason> {
    let text = String::from_iter(clause);
    let holds = |cues: &[&str]| cues.iter().any(|cue| text.contains(cue));
    let opens = |cues: &[&str]| cues.iter().any(|cue| text.starts_with(cue));
    // 未特指 (unspecified), 免疫 (immune), 免气腹 (gasless) and 择期行 (done electively) are no cues.
    let has_own_meaning = opens(&["未特指", "免疫", "免气腹", "免缝", "择期行"]);
    if holds(NEGATIONS) || !has_own_meaning && (opens(NEGATING_OPENINGS) || opens(&["未"])) {
        Some(Reason::Negated)
    } else if holds(PLANS) || !has_own_meaning && opens(PLANNING_OPENINGS) {
        Some(Reason::Planned)
    } else {
        (holds(HISTORY) || HISTORY_ENDINGS.iter().any(|cue| text.ends_with(cue)))
            .then_some(Reason::Past)
    }
}

/// Takes the negated clauses out of `text`. Returns the first cue of any clause.
pub fn drop_negated(text: &mut Cleaned) -> Option<Reason> {
    let mut first = None;
    for clause in split(&text.chars).into_iter().rev() {
        let found = cue(&text.chars[clause.clone()]);
        if found == Some(Reason::Negated) {
            // One of the separators beside it goes too.
            let is_last = clause.end == text.chars.len();
            let start = clause.start.saturating_sub(usize::from(is_last));
            text.replace(start..clause.end + usize::from(!is_last), &[]);
        }
        first = found.or(first);
    }
    first
}

/// A clause, with the entries that it gives when it is read alone.
pub struct Clause {
    pub range: Range<usize>,
    pub entries: Vec<EntryId>,
    pub probability: f32,
}

impl Clause {
    /// Whether one of `entries` names what this clause says, or is of the kind that it gives alone.
    pub fn is_covered(&self, text: &[char], catalog: &Catalog, entries: &[EntryId]) -> bool {
        let clause = &text[self.range.clone()];
        let group = |id: &EntryId| (catalog.code(*id).category(), catalog.code(*id).detail()[0]);
        let akin = self.entries.iter().any(|own| entries.iter().any(|id| group(id) == group(own)));
        let named =
            entries.iter().any(|id| catalog.index().coverage(clause, catalog.key(*id)) > 0.75);
        let spelled = String::from_iter(clause);
        let incidental = clause.len() <= 6 && INCIDENTAL.iter().any(|word| spelled.contains(word));
        akin || named || incidental
    }
}

/// For each entry, the parts of the original text that it accounts for: the characters of its name
/// in the clauses that go with it, and short gaps between them.
pub fn spans(text: &Cleaned, catalog: &Catalog, entries: &[EntryId]) -> Vec<Vec<Span>> {
    let clauses = split(&text.chars);
    let fit = |clause: &Range<usize>, id: &EntryId| {
        catalog.index().coverage(&text.chars[clause.clone()], catalog.key(*id))
    };
    let spans_of = |id: &EntryId| {
        let best = clauses.iter().map(|clause| fit(clause, id)).fold(0.0, f32::max);
        let own = clauses.iter().filter(|clause| {
            let own = fit(clause, id);
            own == best || own > 0.4 && entries.iter().all(|other| fit(clause, other) <= own)
        });
        let mut spans = Vec::new();
        for clause in own {
            let shared: Vec<_> =
                clause.clone().filter(|at| catalog.key(*id).contains(&text.chars[*at])).collect();
            let runs = shared.chunk_by(|a, b| b - a <= 3);
            spans.extend(runs.map(|run| {
                Span::new(text.origins[run[0]].start, text.origins[run[run.len() - 1]].end)
            }));
        }
        Span::merged(spans)
    };
    entries.iter().map(spans_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::clean;

    #[test]
    fn finds_what_was_not_done_now() {
        for (text, kept, reason) in [
            ("未行阑尾切除术", "", Some(Reason::Negated)),
            ("胆囊切除术（已取消）", "", Some(Reason::Negated)),
            ("胆囊切除术，未探查胆道", "胆囊切除术", Some(Reason::Negated)),
            ("拒绝输血；脾切除术", "脾切除术", Some(Reason::Negated)),
            ("拟腹腔镜探查", "拟腹腔镜探查", Some(Reason::Planned)),
            ("剖宫产术后", "剖宫产术后", Some(Reason::Past)),
            ("骨折术后内固定取出", "骨折术后内固定取出", None),
            ("免疫治疗", "免疫治疗", None),
            ("模拟定位", "模拟定位", None),
        ] {
            let mut cleaned = clean(text);
            assert_eq!(
                (drop_negated(&mut cleaned), cleaned.text()),
                (reason, kept.to_owned()),
                "{text}"
            );
        }
    }

    #[test]
    fn splits_outside_brackets_and_keeps_short_lists_whole() {
        let chars = clean("右中、下叶切除（楔形+缝合）+淋巴结清扫、引流").chars;
        let clauses: Vec<String> =
            split(&chars).into_iter().map(|c| chars[c].iter().collect()).collect();
        assert_eq!(clauses, ["右中、下叶切除(楔形+缝合)", "淋巴结清扫", "引流"]);
    }
}
