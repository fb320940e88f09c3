//! The headings of notes, and what each says of the text under it.

use std::{ops::Range, sync::LazyLock};

use regex_lite::Regex;

use super::flow::{first, last};
use crate::text::{compile, pattern};

/// What a part of a note is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Text under no heading.
    Untitled,
    Admitted,
    Discharged,
    /// What led to the admission.
    Background,
    /// The patient's earlier life, and the family.
    History,
    /// Examinations, which belong to whatever is being told.
    Findings,
    /// What happened in the stay.
    Course,
    /// The names of the operations that were done.
    Operations,
    /// The names of those that were meant to be.
    Intended,
    /// How an operation went, step by step.
    Description,
    /// What is to be done.
    Orders,
    Diagnoses(Stage),
    /// A short field that names no procedure, such as the anaesthetic.
    Field,
}

/// When diagnoses were made. A later stage replaces an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Part of whichever list came before: 西医诊断.
    Same,
    /// Added to whichever list holds: 补充诊断.
    Added,
    Admission,
    Current,
    Operation,
    Final,
    Discharge,
}

const HEADINGS: [(Kind, &str); 18] = [
    (
        Kind::Admitted,
        "入院日期 入院时间 住院日期 住院时间 入科日期 入科时间 住院起止日期 入出院日期 入院",
    ),
    (Kind::Discharged, "出院日期 出院时间 死亡时间 死亡日期 转院日期 出院"),
    (
        Kind::Background,
        "主诉 现病史 入院情况 入院时情况 入院病情 病史摘要 病历摘要 简要病史 简要病情 病史 病例特点 入院原因 \
         入院时主要症状及体征 入院时病情 入科情况 病情摘要 病史简介 入院摘要 发病经过",
    ),
    (
        Kind::History,
        "既往史 过去史 既往病史 既往手术史 既往手术 既往治疗 既往治疗史 既往 手术史 手术外伤史 外伤手术史 手术及外伤史 \
         个人史 家族史 婚育史 月经史 月经婚育史 孕产史 生育史 输血史 过敏史 出生史 治疗史 外院治疗 外院诊治 院外治疗 pmh",
    ),
    (
        Kind::Findings,
        "查体 体格检查 入院查体 专科情况 专科检查 辅助检查 辅检 检查结果 主要检查 实验室检查",
    ),
    (
        Kind::Course,
        "诊疗经过 诊治经过 治疗经过 住院经过 住院诊疗经过 住院治疗经过 诊疗过程 治疗过程 住院过程 住院情况 治疗情况 \
         诊疗情况 病程与治疗结果 病程及治疗情况 病程记录 病程 抢救经过 抢救过程 抢救措施 分娩经过 产程经过 分娩情况 \
         产时情况 分娩方式 手术情况 出院情况 出院时情况 目前情况 转出情况 术后情况 术后经过 术后处理 治疗结果 \
         本次治疗 主要治疗 入院后 处理 处置 治疗 经过",
    ),
    (
        Kind::Operations,
        "手术名称 手术方式 术式 实施手术 已施手术 已行手术 实际手术 施行手术 所行手术 实施手术名称 已实施手术 实际术式 \
         实际手术名称 手术及操作 手术操作 手术及操作名称 手术操作名称 操作名称 主要手术 其他手术 主要操作 本次手术 \
         治疗名称 检查名称 手术/操作 手术 操作",
    ),
    (
        Kind::Intended,
        "拟施手术 拟行手术 拟手术名称 拟施手术名称 拟行手术名称 拟手术方式 拟定手术 拟行术式 拟定术式 计划手术 \
         拟实施手术 拟手术 术前拟行 原定手术 预定手术 手术方案 替代方案 备选方案",
    ),
    (
        Kind::Description,
        "手术经过 手术过程 手术步骤 手术简要经过 简要手术经过 手术经过及处理 操作经过 操作过程 操作步骤 术中所见 \
         术中情况 术中经过 术中发现 手术所见 手术描述",
    ),
    (
        Kind::Orders,
        "出院医嘱 出院指导 出院建议 出院带药 出院注意事项 出院后注意事项 出院计划 出院后用药及建议 注意事项 随访计划 \
         随访建议 随访 随诊 复诊 诊疗计划 治疗计划 后续治疗 后续计划 后续治疗计划 下一步计划 下一步治疗 下一步 健康指导 \
         康复指导 术后计划 医嘱 建议 计划",
    ),
    (
        Kind::Diagnoses(Stage::Same),
        "西医诊断 西医 主要诊断 其他诊断 其它诊断 次要诊断 主诊断 合并症 并发症诊断",
    ),
    (Kind::Diagnoses(Stage::Added), "补充诊断"),
    (
        Kind::Diagnoses(Stage::Admission),
        "入院诊断 初步诊断 术前诊断 入科诊断 转入诊断 门诊诊断 入院西医诊断",
    ),
    (Kind::Diagnoses(Stage::Current), "目前诊断 当前诊断 临床诊断 转出诊断 诊断 印象"),
    (Kind::Diagnoses(Stage::Operation), "术后诊断 术中诊断 产后诊断 手术后诊断 术中及术后诊断"),
    (Kind::Diagnoses(Stage::Final), "最后诊断 最终诊断 修正诊断 确定诊断 更正诊断"),
    (
        Kind::Diagnoses(Stage::Discharge),
        "出院诊断 死亡诊断 出院西医诊断 出院时诊断 离院诊断 转院诊断",
    ),
    (
        Kind::Field,
        "麻醉方式 麻醉方法 麻醉 手术者 术者 手术医师 主刀医师 主刀 助手 麻醉医师 手术日期 手术时间 操作日期 操作时间 \
         中医诊断 中医 病理诊断 术后病理 病理结果 病理报告 病理回报 病理 鉴别诊断 诊断依据 死亡原因 手术指征 医师签名 住院医师 主治医师 签名 \
         记录时间 记录日期 住院天数 切口愈合 姓名 性别 年龄 科别 科室 床号 住院号 体位 标本",
    ),
];

/// Any heading's words, the longest first. Forms space them out: `手 术 名 称`.
static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let mut words: Vec<&str> = HEADINGS.iter().flat_map(|(_, words)| words.split(' ')).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let spaced = |word: &str| Vec::from_iter(word.chars().map(String::from)).join(" {0,2}");
    compile(&Vec::from_iter(words.into_iter().map(spaced)).join("|"))
});

pub(super) struct Heading {
    pub kind: Kind,
    /// With its brackets or its colon.
    pub range: Range<usize>,
}

/// The heading whose words stand at `words`, if they are one there.
fn heading(text: &str, words: Range<usize>) -> Option<Heading> {
    let word = text[words.clone()].replace(' ', "");
    let kind = HEADINGS.iter().find(|(_, list)| list.split(' ').any(|own| own == word))?.0;
    let (before, after) = (last(&text[..words.start], 8), first(&text[words.end..], 16));
    let opening = pattern!(r"(?:^|\n)[ *■●◆]*(?:\(?[一二三四五六七八九十\d]+[、.)] *)?$");
    let opens_line = opening.is_match(before);
    let stands_apart = !before.ends_with(char::is_alphabetic);
    let is_long = word.chars().count() > 3;
    let is_bracketed = before.ends_with('(');
    // These are plain enough without a colon.
    let is_field = is_long && matches!(kind, Kind::Diagnoses(stage) if stage > Stage::Same)
        || pattern!("^(?:.*名称|麻醉方[式法]|[拟已实][施行]手术|[入出]院(?:日期|时间))$")
            .is_match(&word);
    let colon = pattern!(r"^\** *(?:\([^()\n]{1,10}\))? *:").find(after);
    let closing = match colon {
        _ if is_bracketed
            && after.starts_with(')')
            && (is_long
                || opening.is_match(&before[..before.len() - 1])
                || word.ends_with(['史', '诉', '断'])) =>
        {
            pattern!(r"^\) *:?").find(after)
        }
        Some(_) if stands_apart || is_long || word.ends_with('史') => colon,
        _ if opens_line
            && (word.chars().count() > 2 || word == "主诉")
            && after.starts_with([' ', '\n', '|']) =>
        {
            pattern!(r"^ *\|?").find(after)
        }
        _ if is_long && before.ends_with(' ') && after.starts_with(' ') => {
            pattern!("^ *").find(after)
        }
        _ if is_field
            && stands_apart
            && !pattern!("^(?:明确|不|及|与|和|相|符|一致|证明|依据|的|、|,)").is_match(after) =>
        {
            pattern!("^[为是]?").find(after)
        }
        _ => None,
    }?;
    // Its number is part of it, and so is the 眼部 of 眼部手术史.
    let own =
        pattern!(r"(?:^|[\n。 ])(\(?[一二三四五六七八九十]+[、)] *\(?|[^\x00-\x7f。、]{1,3})$")
            .captures(before);
    let own = own.filter(|own| word.ends_with('史') || !own[1].ends_with(char::is_alphabetic));
    let start = words.start - own.map_or(usize::from(is_bracketed), |own| own[1].len());
    Some(Heading { kind, range: start..words.end + closing.end() })
}

/// The headings of a text, in order.
pub(super) fn find(text: &str) -> impl Iterator<Item = Heading> {
    let mut end = 0;
    let all = WORDS.find_iter(text).filter_map(|words| heading(text, words.range()));
    all.filter(move |one| {
        one.range.start >= end && {
            end = one.range.end;
            true
        }
    })
}

/// Whether a line starts with a heading.
pub(super) fn opens(line: &str) -> bool {
    let start = format!("{}\n", first(line, 24));
    find(&start)
        .next()
        .is_some_and(|heading| !start[..heading.range.start].contains(char::is_alphabetic))
}

/// Whether a heading starts in `line` and ends in `next`.
pub(super) fn is_split(line: &str, next: &str) -> bool {
    let (joined, at) = (format!("{line}{next}"), line.len());
    let is_whole = |heading: &Heading| joined[heading.range.clone()].ends_with([':', ')']);
    find(&joined)
        .any(|heading| heading.range.start < at && at < heading.range.end && is_whole(&heading))
}

/// Whether some words tell a story, as no item of a list does.
pub(super) fn is_prose(words: &str) -> bool {
    pattern!(
        "患者|患儿|给予|予以|建议|嘱|入院|出院|收入|住院|完善|顺利|安返|医师|签名|记录|查房",
        r"(?:^|[ ,于下诊日期遂即并拟未后故\d])[行予][^性为走]",
    )
    .is_match(words)
}
