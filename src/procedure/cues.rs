//! Words that say a procedure was not done, is only planned, or lies in the past.

use super::{Reason, clauses};
use crate::text::{Cleaned, cue_words};
use std::ops::Range;

const DENIALS: &[&str] = &[
    cue_words::DENIALS,
    "未施 未执行 未完成 未成功 未手术 未切 未置 未放 未留置 未植入 尚未 并未 从未 \
     暂停手术 不能行 禁忌 无手术",
];
const PLANS: &[&str] = &[
    cue_words::PLANS,
    "拟行 拟于 拟在 拟做 拟予 拟施 拟择期 拟手术 拟进行 (拟) 计划行 计划于 计划做 \
     准备行 考虑 待定 待手术 打算 是否 ?",
];
const PAST: &[&str] = &[cue_words::PAST, "曾行 曾于 曾做 术后复查 术后状态 术后随访 术后改变"];
/// These count only at the start of a clause: elsewhere they are parts of words.
const OPENINGS: [(&str, Option<Reason>); 3] = [
    // Unspecified, immune, gasless, sutureless, and done electively.
    ("未特指 免疫 免气腹 免缝 择期行", None),
    ("未 不行 免 禁", Some(Reason::Negated)),
    ("拟 计划 准备 待 欲 择期 需 要求 申请", Some(Reason::Planned)),
];
const PAST_ENDINGS: &str = "术后 史 状态";

/// Nearly every way to write a procedure has one of these characters, and few diagnoses do.
const ACTIONS: &str = "术切除补置植查镜刺引缝扎吻换取造疗析滤注输检复固解扩封融碎剖刮拔插搭扫监测洗灌拆摘剥电激射超图影像吸通按麻牵产试训搏";

/// Whether `text` speaks of doing something. `脑脊液鼻漏` is much like a procedure's name, but does not.
pub fn names_an_action(text: &[char]) -> bool {
    text.iter().any(|char| ACTIONS.contains(*char) || char.is_ascii_alphabetic())
}

/// Where the first of the space-separated `words` stands in `clause`.
fn find(clause: &[char], words: &[&str]) -> Option<Range<usize>> {
    let found = words.iter().flat_map(|words| words.split(' ')).filter_map(|word| {
        let length = word.chars().count();
        let start =
            clause.windows(length).position(|window| window.iter().copied().eq(word.chars()))?;
        Some(start..start + length)
    });
    found.min_by_key(|range| range.start)
}

/// Why a clause does not state a procedure as done now, and from where on that holds.
fn cue(clause: &[char]) -> Option<(Reason, usize)> {
    if let Some(denial) = find(clause, DENIALS) {
        // `切除(未放引流)` denies what follows, but `切除(未做)` and `切除(患者拒绝手术)` what came before.
        let object: String =
            clause[denial.end..].iter().filter(|char| char.is_alphanumeric()).collect();
        let has_object = object.chars().count() > 1
            && !object.ends_with("手术")
            && find(&clause[denial.end..], &["进行 实施 施行 完成"]).is_none();
        return Some((Reason::Negated, if has_object { denial.start } else { 0 }));
    }
    let opening =
        OPENINGS.iter().find(|(words, _)| find(clause, &[words]).is_some_and(|at| at.start == 0));
    let ends_in_past =
        PAST_ENDINGS.split(' ').any(|word| String::from_iter(clause).ends_with(word));
    let reason = (opening.and_then(|opening| opening.1))
        .or(find(clause, PLANS).map(|_| Reason::Planned))
        .or((ends_in_past || find(clause, PAST).is_some()).then_some(Reason::Past));
    Some((reason?, 0))
}

/// Takes what is denied out of `text`. Returns the first cue of any clause.
pub fn drop_denied(text: &mut Cleaned) -> Option<Reason> {
    let mut first = None;
    for clause in clauses::split(&text.chars).into_iter().rev() {
        let Some((reason, from)) = cue(&text.chars[clause.clone()]) else { continue };
        first = Some(reason);
        if reason == Reason::Negated {
            let (mut start, mut end) = (clause.start + from, clause.end);
            // A separator or bracket beside it goes too.
            match from == 0 && end < text.chars.len() {
                true => end += 1,
                false => {
                    start -= usize::from(start > 0 && !text.chars[start - 1].is_alphanumeric())
                }
            }
            text.replace(start..end, &[]);
        }
    }
    first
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
            ("胆囊切除术（未能完成）", "", Some(Reason::Negated)),
            ("胆囊切除术（未放引流）", "胆囊切除术", Some(Reason::Negated)),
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
                (drop_denied(&mut cleaned), cleaned.text()),
                (reason, kept.to_owned()),
                "{text}"
            );
        }
    }
}
