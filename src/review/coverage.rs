//! Telling the user what is coded, what is audited and what is passed over.

use super::{Import, Layout, Wording, columns::Finder, layout::Section};
use crate::table::Sheet;

/// The most columns or sheets that one line names.
const LISTED: usize = 12;

impl Import {
    /// One line for each sheet that holds anything.
    pub fn coverage(&self, wording: Wording) -> Vec<String> {
        let say = |english: String, chinese: String| pick(wording, english, chinese);
        let lines = self.sheets().filter(|(sheet, _)| sheet.width() > 0).map(|(sheet, layout)| {
            let parts = self.sheet_coverage(sheet, layout, wording).join(wording.say(["; ", "；"]));
            match &sheet.name {
                name if name.is_empty() => parts,
                name => say(format!("sheet {name}: {parts}"), format!("工作表“{name}”：{parts}")),
            }
        });
        lines.map(|line| line.replace(char::is_control, " ")).collect()
    }

    fn sheet_coverage(&self, sheet: &Sheet, layout: &Layout, wording: Wording) -> Vec<String> {
        let say = |english: String, chinese: String| pick(wording, english, chinese);
        let labels = |columns: &mut dyn Iterator<Item = usize>| {
            listed(
                columns.map(|column| Sheet::label(column, layout.header.title(column))).collect(),
                wording,
            )
        };
        if sheet.is_hidden() && layout.columns.is_empty() {
            return vec![
                wording.say(["passed over, since it is hidden", "是隐藏的，已跳过"]).into(),
            ];
        }
        let (noun, mut parts) = (self.noun(wording), Vec::new());
        if let Some(before) = layout.continues.map(|at| &self.sheets[at].name) {
            parts.push(say(format!("continues {before}"), format!("接续“{before}”")));
        }
        let coded = labels(&mut layout.columns.iter().map(|column| column.text));
        let audited = labels(&mut layout.columns.iter().filter_map(|column| column.code));
        let others = labels(&mut Finder::new(&self.sought, sheet).passed_over(layout).into_iter());
        if coded.is_empty() && others.is_empty() {
            parts.push(say(
                format!("passed over, since no column holds {noun} names"),
                format!("没有{noun}名称列，已跳过"),
            ));
        } else if coded.is_empty() {
            parts.push(say(
                format!("passed over, though {others} could be chosen"),
                format!("已跳过，可以选择 {others}"),
            ));
        } else {
            for system in &self.sought {
                let own = labels(&mut layout.columns_of(system).map(|column| column.text));
                parts.extend((!own.is_empty()).then(|| match self.sought.len() {
                    1 => say(format!("codes {own}"), format!("编码 {own}")),
                    _ => say(
                        format!("codes {own} as {}", system.name),
                        format!("按{}编码 {own}", system.noun.chinese),
                    ),
                }));
            }
            parts.push(match audited.is_empty() {
                true => wording.say(["audits no column", "没有要核查的编码列"]).into(),
                false => say(format!("audits {audited}"), format!("核查 {audited}")),
            });
            parts.extend(
                (!others.is_empty())
                    .then(|| say(format!("passes over {others}"), format!("跳过 {others}"))),
            );
            for Section { header, columns } in
                layout.sections.iter().filter(|section| section.columns.is_some()).take(LISTED)
            {
                let texts = columns
                    .iter()
                    .flatten()
                    .map(|column| Sheet::label(column.text, header.title(column.text)));
                let (row, coded) = (header.rows.start + 1, listed(texts.collect(), wording));
                parts.push(match coded.is_empty() {
                    true => say(
                        format!("passes over the table in row {row}"),
                        format!("跳过从第 {row} 行起的表"),
                    ),
                    false => say(
                        format!("codes {coded} under the header in row {row}"),
                        format!("第 {row} 行的表头之下编码 {coded}"),
                    ),
                });
            }
            let replaced = wording
                .say(["replaces the columns of an earlier export", "上次导出时添加的列会被替换"]);
            parts.extend((!layout.earlier.is_empty()).then(|| replaced.into()));
        }
        if let count @ 1.. = sheet.unsaved_formulas {
            parts.push(say(
                format!("reads formulas without a saved value as empty ({count}): open the file in Excel and save it"),
                format!("有 {count} 个公式没有保存结果，按空白读取：请用 Excel 打开并保存"),
            ));
        }
        parts
    }

    /// What a csv of this table loses or gives away.
    pub fn csv_cautions(&self, wording: Wording) -> Vec<String> {
        let say = |english: String, chinese: String| pick(wording, english, chinese);
        let names = |wanted: &dyn Fn(&Sheet, &Layout) -> bool| {
            let sheets =
                self.sheets().filter(|(sheet, layout)| sheet.width() > 0 && wanted(sheet, layout));
            listed(
                sheets.map(|(sheet, _)| sheet.name.replace(char::is_control, " ")).collect(),
                wording,
            )
        };
        let hidden = names(&|sheet, _| sheet.is_hidden());
        let uncoded = names(&|sheet, layout| !sheet.is_hidden() && layout.columns.is_empty());
        let written = || {
            self.sheets().filter(|(sheet, layout)| !sheet.is_hidden() && !layout.columns.is_empty())
        };
        let rows: usize = written().map(|(sheet, _)| sheet.hidden_rows.len()).sum();
        let columns: usize = written().map(|(sheet, _)| sheet.hidden_columns.len()).sum();
        let cautions = [
            (!hidden.is_empty()).then(|| say(format!("the csv leaves out the hidden sheets: {hidden}"), format!("csv 不含隐藏的工作表：{hidden}"))),
            (!uncoded.is_empty()).then(|| say(format!("the csv leaves out the sheets that were not coded: {uncoded}"), format!("csv 不含没有编码的工作表：{uncoded}"))),
            (rows + columns > 0).then(|| say(
                format!("a csv cannot hide anything, so it shows the hidden rows ({rows}) and columns ({columns}); xlsx keeps them hidden"),
                format!("csv 无法隐藏内容，原表隐藏的 {rows} 行和 {columns} 列会显示出来；xlsx 会保持隐藏"),
            )),
        ];
        cautions.into_iter().flatten().collect()
    }
}

fn pick(wording: Wording, english: String, chinese: String) -> String {
    if wording == Wording::Chinese { chinese } else { english }
}

fn listed(mut names: Vec<String>, wording: Wording) -> String {
    let count = names.len();
    names.truncate(LISTED);
    let names = names.join(wording.say([", ", "、"]));
    match count {
        ..=LISTED => names,
        _ => pick(
            wording,
            format!("{names} and {} more", count - LISTED),
            format!("{names} 等 {count} 个"),
        ),
    }
}
