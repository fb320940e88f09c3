//! Picks out the diagnoses that a note ends on.

use std::ops::Range;

use super::{
    Layout,
    flow::Flow,
    headings::{Kind, Stage},
    sections::{items, outside_brackets},
    timeline::When,
};
use crate::{diagnosis::SYSTEM, text::pattern};

/// Splits an item that is itself a list. What only qualifies a name stays with it.
fn names(flow: &Flow, item: Range<usize>) -> Vec<Range<usize>> {
    let text = &flow.text[item.clone()];
    let mut ends: Vec<_> =
        outside_brackets(text).filter(|(_, c)| " ,、".contains(*c)).map(|(at, _)| at).collect();
    ends.push(text.len());
    let is_name = |words: &str| {
        let ending = pattern!(
            r"(?:[炎病症癌瘤疝痔征疡石肿折伤血塞死竭全常颤压窄阻孔染肉生化变裂出张液水胸毒痛痫喘障眼娠产后态史级期型疗移核疹瘘滞速缓]|\)|\?)$"
        );
        (words.chars().count() > 2 || pattern!("^.[炎癌]$|贫血|哮喘|腹水|休克").is_match(words))
            && ending.is_match(words)
            && !SYSTEM.clauses.is_qualifier(&Vec::from_iter(words.chars()))
    };
    let (mut names, mut start) = (Vec::<Range<usize>>::new(), 0);
    for end in ends {
        let part = flow.trimmed(item.start + start..item.start + end);
        start = end;
        let words = &flow.text[part.clone()];
        let goes_on = pattern!("^(?:伴|并|合并|非重症|重症$|killip|nyha|心功能|考虑|已?排除|已?除外|不除外|待|可能|未|无|累及)").is_match(words);
        match names.last_mut() {
            _ if part.is_empty() => {}
            Some(last) if goes_on || !is_name(words) || !is_name(&flow.text[last.clone()]) => {
                last.end = part.end
            }
            _ => names.push(part),
        }
    }
    names
}

fn listed(flow: &Flow, list: Range<usize>) -> Vec<Range<usize>> {
    let is_filler = pattern!(
        "^(?:无|暂无|略|同[上前]|同.{2,4}(?:诊断)?|见.{2,4}|治愈|好转|未愈|西医|中医.*|g\\dp\\d|孕\\d产\\d|[lr]o[atp])$"
    );
    let items = items(flow, list, "")
        .into_iter()
        .filter(|item| !is_filler.is_match(&flow.text[item.clone()]));
    items.flat_map(|item| names(flow, item)).collect()
}

/// The discharge diagnoses, or else those of the latest stage that has any, or else those that the
/// story gives.
pub(super) fn find(Layout { flow, sections, timeline, .. }: &Layout) -> Vec<Range<usize>> {
    let of = |stage| {
        Vec::from_iter(sections.of(Kind::Diagnoses(stage)).flat_map(|list| listed(flow, list)))
    };
    let stages =
        [Stage::Discharge, Stage::Final, Stage::Operation, Stage::Current, Stage::Admission];
    let latest =
        stages.into_iter().map(|stage| (stage, of(stage))).find(|found| !found.1.is_empty());
    let mut found = match latest {
        Some((Stage::Discharge, found)) => return found,
        Some((_, found)) => found,
        None => {
            let told = pattern!(
                r#"(?:诊断|确诊)(?:考虑)?[为是]?:?"?([^,。;\n"]{2,40})"#,
                r#"[以拟]"([^"\n]{2,40})"收"#,
                r"[诊院]以([^,。;\n]{2,30})收",
            );
            let told = told
                .captures_iter(&flow.text)
                .filter_map(|found| found.iter().skip(1).flatten().next());
            let told = told
                .filter(|words| !pattern!("^(?:明确|性|不|依据|及|后)").is_match(words.as_str()));
            let told = told.max_by_key(|words| timeline.at(words.start()) <= When::Unsaid);
            told.map_or(Vec::new(), |words| listed(flow, words.range()))
        }
    };
    found.extend(of(Stage::Added));
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, before| next.start < before.end);
    found
}

/// A diagnosis without the parity and the lie of the fetus, which have no codes.
pub(super) fn phrase(written: &str) -> String {
    let facts = pattern!(r"G\d+P\d+|孕\d+产\d+|[LR][OS][ATP]\b|[左右]枕[前横]位?|已产|已娩");
    match facts.replace_all(written, " ").trim() {
        "" => written.to_owned(),
        rest => rest.to_owned(),
    }
}

/// Whether a diagnosis that is open still names something certain, as 发热待查 does.
pub(super) fn is_complaint(folded: &str) -> bool {
    pattern!("待查|查因|待诊|(?:原因|性质|病因)待").is_match(folded)
}
