//! Words that say something was not done, is only planned, or lies in the past.

use super::clauses;
use crate::{
    coder::Reason,
    system::{Cue, Cues, System},
    text::Cleaned,
};

/// Whether `text` has what nearly every text of the system has.
pub fn has_hallmark(cues: &Cues, text: &[char]) -> bool {
    let is_hallmark = |char: &char| cues.hallmarks.contains(*char) || char.is_ascii_alphabetic();
    cues.hallmarks.is_empty() || text.iter().any(is_hallmark)
}

/// Why a clause does not state something as so now, and from where on that holds.
fn cue(cues: &Cues, clause: &[char]) -> Option<(Cue, usize)> {
    if let Some(denial) = cues.denials.find(clause) {
        // `切除(未放引流)` denies what follows, but `切除(未做)` and `切除(患者拒绝手术)` what came before.
        let object: String =
            clause[denial.end..].iter().filter(|char| char.is_alphanumeric()).collect();
        let has_object = object.chars().count() > 1
            && !cues.stand_ins.iter().any(|word| object.ends_with(word))
            && cues.light_verbs.find(&clause[denial.end..]).is_none();
        return Some((Cue::Negated, if has_object { denial.start } else { 0 }));
    }
    let opening =
        cues.openings.iter().find(|(words, _)| words.find(clause).is_some_and(|at| at.start == 0));
    let ends_in_past =
        cues.past_endings.iter().any(|word| String::from_iter(clause).ends_with(word));
    let cue = (opening.and_then(|opening| opening.1))
        .or(cues.plans.find(clause).map(|_| Cue::Planned))
        .or((ends_in_past || cues.past.find(clause).is_some()).then_some(Cue::Past));
    Some((cue?, 0))
}

/// Takes what is denied out of `text`. Returns the first cue of any clause.
pub fn drop_denied(system: &System, text: &mut Cleaned) -> Option<Reason> {
    let mut first = None;
    for clause in clauses::split(system, &text.chars).into_iter().rev() {
        let Some((reason, from)) = cue(&system.cues, &text.chars[clause.clone()]) else { continue };
        first = Some(reason.into());
        if reason == Cue::Negated {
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
    use crate::procedure::SYSTEM;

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
            let mut cleaned = SYSTEM.clean(text);
            assert_eq!(
                (drop_denied(&SYSTEM, &mut cleaned), cleaned.text()),
                (reason, kept.to_owned()),
                "{text}"
            );
        }
    }
}
