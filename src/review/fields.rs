//! The columns that an export adds, and the words in them.

use super::Finding;
use crate::{
    coder::{Reason, Status},
    diagnosis,
    system::System,
};
use serde::{Deserialize, Serialize};

/// The language of the added titles and values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wording {
    /// The words of the JSON records.
    #[default]
    English,
    /// Chinese.
    Chinese,
}

/// A word in English and in Chinese.
pub(super) type Word = [&'static str; 2];

impl Wording {
    pub(super) fn say(self, word: Word) -> &'static str {
        word[self as usize]
    }
}

/// What starts a title that could clash with the table's own.
pub(super) const PREFIX: Word = ["guiyi_", "归一"];
pub(super) const SOURCE: Word = ["column", "来源列"];
pub(super) const CODE: Word = ["code", "编码"];
pub(super) const NAME: Word = ["name", "名称"];
pub(super) const INSURANCE_CODE: Word = ["insurance_code", "医保编码"];
pub(super) const CLINICAL_CODE: Word = ["clinical_code", "临床版编码"];
pub(super) const STATUS: Word = ["status", "状态"];
pub(super) const CONFIDENCE: Word = ["confidence", "置信度"];
pub(super) const CONFIRMED: Word = ["confirmed", "人工确认"];
pub(super) const AUDIT: Word = ["audit", "原编码核查"];
pub(super) const REASON: Word = ["reason", "原因"];
pub(super) const RULE: Word = ["rule", "规则"];
/// What starts the title of one of the catalog's other columns.
pub(super) const DETAIL: Word = ["catalog_", "目录"];
/// Where a note has a mention, and what it says of it.
pub(super) const MENTION: [&str; 4] = ["mention", "start", "end", "context"];

/// A longer cell is a note, which is not copied into each of its row's lines.
pub(super) const REPEATED_BYTES: usize = 2_000;

/// Stands among the reasons where a correction of a similar text spoke for the answer.
pub(super) const LEARNED: Word = ["learned", "参考更正"];
pub(super) const YES: Word = ["yes", "是"];
pub(super) const NO: Word = ["no", "否"];

pub(super) fn status(status: Option<Status>) -> Word {
    match status {
        Some(Status::Confident) => ["confident", "可信"],
        Some(Status::Review) => ["review", "待复核"],
        Some(Status::NoMatch) => ["no_match", "无编码"],
        None => ["not_coded", "未编码"],
    }
}

pub(super) fn finding(finding: Option<Finding>) -> Word {
    match finding {
        None => ["ok", "一致"],
        Some(Finding::NotInCatalog) => ["not_in_catalog", "目录中没有"],
        Some(Finding::Heading) => ["heading", "非末级编码"],
        Some(Finding::Grey) => ["grey", "灰码"],
        Some(Finding::Disagrees) => ["disagrees", "与文本不符"],
    }
}

pub(super) const REASONS: [(Reason, Word); 13] = [
    (Reason::Empty, ["empty", "空白"]),
    (Reason::TooLong, ["too_long", "文本过长，未读取"]),
    (Reason::NotProcedure, ["not_procedure", "不像手术操作"]),
    (Reason::Negated, ["negated", "未实施"]),
    (Reason::Planned, ["planned", "仅为计划"]),
    (Reason::Past, ["past", "既往手术"]),
    (Reason::UncoveredClause, ["uncovered_clause", "有一部分没有编码"]),
    (Reason::Heading, ["heading", "非末级编码"]),
    (Reason::NeedsDetail, ["needs_detail", "缺少规则所需的信息"]),
    (Reason::Contradicted, ["contradicted", "与原文有矛盾"]),
    (Reason::Doubtful, ["doubtful", "疑似诊断"]),
    (Reason::Unexplained, ["unexplained", "有未对应的词"]),
    (Reason::Unsure, ["unsure", "把握不足"]),
];

/// Those that read otherwise for a diagnosis.
pub(super) const DIAGNOSIS_REASONS: [(Reason, Word); 4] = [
    (Reason::NotProcedure, ["not_diagnosis", "不像诊断"]),
    (Reason::Negated, ["negated", "已否认或排除"]),
    (Reason::Planned, ["planned", "尚未确诊"]),
    (Reason::Past, ["past", "既往疾病"]),
];

pub(super) fn reason(system: &System, reason: Reason) -> Word {
    let own = if *system == diagnosis::SYSTEM { &DIAGNOSIS_REASONS[..] } else { &[] };
    own.iter().chain(&REASONS).find(|known| known.0 == reason).map_or(["", ""], |known| known.1)
}
