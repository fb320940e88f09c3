//! What is wrong with a user's file, in both languages.

use crate::{Failure, FailureKind};
use guiyi::{
    catalog::{
        self,
        file::{self, Cause},
    },
    review::{DecisionsError, MappingError, Wording},
    rules,
    table::{self, Place},
};
use serde::{Deserialize, Serialize};

/// A message for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// In Chinese.
    pub chinese: String,
    /// In English.
    pub english: String,
}

impl Problem {
    /// A message in both languages.
    pub fn new(chinese: impl Into<String>, english: impl ToString) -> Self {
        Self { chinese: chinese.into(), english: english.to_string() }
    }

    /// Lines that can be had in either language.
    pub(super) fn lines(say: impl Fn(Wording) -> Vec<String>) -> Vec<Self> {
        let both = say(Wording::Chinese).into_iter().zip(say(Wording::English));
        both.map(|(chinese, english)| Self { chinese, english }).collect()
    }

    /// What was understood of a catalog file, line by line.
    pub(super) fn summary(summary: &file::Summary) -> Vec<Self> {
        let file::Summary { entries, codes, names, grey, .. } = summary;
        let level = if summary.has_levels {
            ("（最细的一级）", ", the finest level")
        } else {
            ("", "")
        };
        let list = |chinese: &str, english: &str, items: &[String]| {
            Self::new(
                format!("{chinese}：{}", items.join("、")),
                format!("{english}: {}", items.join(", ")),
            )
        };
        let lines = [
            Some(Self::new(format!("共 {entries} 条"), format!("{entries} entries"))),
            (summary.sheets.len() > 1).then(|| list("工作表", "sheets", &summary.sheets)),
            Some(Self::new(
                format!("编码列：{codes}{}", level.0),
                format!("codes: {codes}{}", level.1),
            )),
            Some(Self::new(format!("名称列：{names}"), format!("names: {names}"))),
            (!summary.details.is_empty())
                .then(|| list("随结果带出", "carried into results", &summary.details)),
            (*grey > 0).then(|| {
                Self::new(format!("其中灰码 {grey} 条"), format!("{grey} of them are grey"))
            }),
            Some(list("例如", "for example", &summary.sample)),
        ];
        lines.into_iter().flatten().collect()
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        let chinese = match failure.kind {
            FailureKind::Download | FailureKind::NeedsAsset => "程序没有下载完，请检查网络后重试",
            FailureKind::Damaged => "程序文件已损坏，请重新加载页面",
            FailureKind::Crashed => "处理时多次中止，可能是内存不足，请关闭其他标签页后重试",
            FailureKind::Refused | FailureKind::UnknownRequest => "无法完成这项操作",
        };
        Self::new(chinese, failure.message)
    }
}

impl From<table::Error> for Problem {
    fn from(error: table::Error) -> Self {
        let chinese = match &error {
            table::Error::Limit(amount, unit) => {
                let unit = match *unit {
                    "rows" => "行",
                    "columns" => "列",
                    "cells" => "个单元格",
                    "sheets" => "个工作表",
                    "tables within each other" => "层嵌套表格",
                    "MB once unpacked" => "MB（解压后）",
                    _ => "MB",
                };
                format!("文件超过 {amount} {unit}的上限，请拆分后再试")
            }
            table::Error::Password => "工作簿有密码，请另存一份不带密码的".into(),
            table::Error::Damaged(_) => "文件已损坏，或者不是 xlsx、xls、ods、dbf 文件".into(),
            table::Error::Binary => "这不是工作簿或文本文件，请另存为 xlsx 或 csv".into(),
            table::Error::Markup => "这是没有表格的网页或 XML，请用 Excel 打开后另存为 xlsx".into(),
            table::Error::Memo(field) => {
                format!("{field} 是备注字段，内容在另一个文件里；请另存为 xlsx")
            }
            table::Error::Excel(at, amount, unit) => {
                let what = match *unit {
                    "rows" => format!("工作表最多 {amount} 行"),
                    "columns" => format!("工作表最多 {amount} 列"),
                    _ => format!("单元格最多 {amount} 个字"),
                };
                format!("{}超出了 Excel 的限制（{what}），请导出 csv", place(at))
            }
            table::Error::Write(cause) => format!("无法写出表格（{cause}）"),
            other => other.to_string(),
        };
        Self::new(chinese, error)
    }
}

impl From<file::Error> for Problem {
    fn from(error: file::Error) -> Self {
        let describe = |fault: &file::Fault| {
            let cause = match &fault.cause {
                Cause::NoCode => "缺少编码".into(),
                Cause::BadCode(code, system) => format!("“{code}”不是 {system} 编码"),
                Cause::NoName(code) => format!("{code} 没有名称"),
                Cause::LongName => format!("名称超过 {} 个字", catalog::MAX_NAME_CHARS),
                Cause::LostZeros(code) => format!("{code} 被存成数字，丢了零；请把编码列设为文本"),
            };
            format!("{}：{cause}", place(&fault.place))
        };
        let chinese = match error {
            file::Error::Table(cause) => return cause.into(),
            file::Error::OtherSystem(ref cause) => other_system(cause),
            file::Error::NoColumns(system) => {
                format!(
                    "没有找到{}编码（如 {}）和名称这两列",
                    system.noun.chinese, system.syntax.example
                )
            }
            file::Error::Patients(Some(ref column)) => {
                format!("这是病案表，不是目录：它有 {column} 列")
            }
            file::Error::Patients(None) => "这是病案表，不是目录：多数行是重复的".into(),
            file::Error::GreyMisfit(known, all) => {
                format!(
                    "这份灰码表的 {all} 个编码里，当前目录只有 {known} 个；请先选择与它配套的目录"
                )
            }
            file::Error::NoGreyCodes(system) => format!("这份灰码表里没有 {system} 编码"),
            file::Error::MostlyGrey => "这个文件列出了目录的大部分编码，不是灰码表".into(),
            file::Error::Rows(ref faults) => {
                let named: Vec<_> = faults.iter().take(file::NAMED_ROWS).map(describe).collect();
                format!("有 {} 行无法读取。{}", faults.len(), named.join("；"))
            }
            file::Error::Entries(catalog::Error::TooLarge(_)) => {
                format!("目录超过 {} 条的上限", catalog::MAX_ENTRIES)
            }
            ref other => other.to_string(),
        };
        Self::new(chinese, error)
    }
}

impl From<MappingError> for Problem {
    fn from(error: MappingError) -> Self {
        let chinese = match error {
            MappingError::Table(cause) => return cause.into(),
            MappingError::OtherSystem(ref cause) => other_system(cause),
            MappingError::Code(ref at, ref code, system) => {
                format!("{}：“{code}”不是 {system} 编码", place(at))
            }
            MappingError::Misfit(ref own, ref other) => {
                format!(
                    "对照表与当前目录对不上：它的编码形如 {own}，目录的形如 {other}；请先选择与它配套的目录"
                )
            }
            _ => "没有找到临床版编码和医保版编码这两列".into(),
        };
        Self::new(chinese, error)
    }
}

impl From<rules::Error> for Problem {
    fn from(error: rules::Error) -> Self {
        let chinese = match error {
            rules::Error::Table(cause) => return cause.into(),
            rules::Error::Row(row, _) => {
                format!("第 {row} 行的规则无法读取，请核对它的名称、编码和动作")
            }
            _ => "没有找到规则。每行依次是名称、编码、文字和动作".into(),
        };
        Self::new(chinese, error)
    }
}

impl From<DecisionsError> for Problem {
    fn from(error: DecisionsError) -> Self {
        let chinese = match &error {
            DecisionsError::TooLarge => {
                format!("文件超过 {} MB 的上限", table::MAX_FILE_BYTES >> 20)
            }
            DecisionsError::Newer(_) => "这个文件来自更新的版本，请先升级归一".into(),
            _ => "这不是归一导出的确认记录，或者文件已损坏".into(),
        };
        Self::new(chinese, error)
    }
}

fn other_system(file::OtherSystem { found, wanted }: &file::OtherSystem) -> String {
    format!("这个文件里是{}编码，不是{}编码", found.noun.chinese, wanted.noun.chinese)
}

fn place(Place { sheet, row }: &Place) -> String {
    format!("{sheet}第 {row} 行")
}
