//! What is wrong with a user's file, in both languages.

use crate::Failure;
use guiyi::{
    catalog::{
        self,
        file::{self, Cause},
    },
    review::{DecisionsError, MappingError},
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
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        Self::new(format!("无法完成这项操作（{}）", failure.message), failure.message)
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
                    "MB once unpacked" => "MB（解压后）",
                    _ => "MB",
                };
                format!("文件超过 {amount} {unit}的上限，请拆分后再试")
            }
            table::Error::Password => "工作簿有密码，请另存一份不带密码的".into(),
            table::Error::Damaged(_) => "工作簿已损坏，或者不是 xlsx、xls、ods 文件".into(),
            table::Error::Binary => "这不是工作簿或文本文件，请另存为 xlsx 或 csv".into(),
            table::Error::Markup => "这其实是网页或 XML，请用 Excel 打开后另存为 xlsx".into(),
            table::Error::Quotes(line) => format!("第 {line} 行的引号没有闭合"),
            table::Error::Write(cause) => format!("无法写成工作簿（{cause}），请导出 csv"),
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
                Cause::BadCode(code) => format!("“{code}”不是 ICD-9-CM-3 编码"),
                Cause::NoName(code) => format!("{code} 没有名称"),
                Cause::LongName => format!("名称超过 {} 个字", catalog::MAX_NAME_CHARS),
                Cause::LostZeros(code) => format!("{code} 被存成数字，丢了零；请把编码列设为文本"),
            };
            format!("{}：{cause}", place(&fault.place))
        };
        let chinese = match error {
            file::Error::Table(cause) => return cause.into(),
            file::Error::NoColumns => "没有找到手术编码（如 51.2300）和名称这两列".into(),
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
            MappingError::Code(ref at, ref code) => {
                format!("{}：“{code}”不是 ICD-9-CM-3 编码", place(at))
            }
            _ => "没有找到临床版编码和医保版编码这两列".into(),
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

fn place(Place { sheet, row }: &Place) -> String {
    format!("{sheet}第 {row} 行")
}
