//! Finding a catalog's columns by what they hold, since many catalogs have no header.

use super::{
    codes::{code_in, is_dotted_code},
    grey,
};
use crate::{
    system::{System, Words},
    table::Sheet,
    text::clean_name,
};
use rustc_hash::FxHashSet;

/// How many rows decide what a column holds.
const SAMPLE_ROWS: usize = 2_000;
/// The most other columns that results carry. Each is a column of every export.
const DETAILS: usize = 8;
/// Those that coders ask for, which go first.
const WANTED: Words = Words(&["类别 级别 等级 选项 属性"]);
/// Those that serve only to keep or search the catalog.
const CLERICAL: Words = Words(&[
    "序号 行号 排序 版本 拼音 简码 助记 五笔 首拼 创建 修改 更新 操作员 操作人 章 类目 亚目 细目 \
     节代码 节编码 节名称",
]);
const SPELLINGS: Words = Words(&["拼音 简码 助记 五笔 首拼"]);
/// What a list of patients has, and a catalog does not.
const PATIENTS: Words = Words(&[
    "病案号 病历号 住院号 门诊号 就诊号 患者 病人 身份证 住院次数 入院日期 入院时间 出院日期 \
     出院时间 入院科 出院科 手术日期 主刀 术者 patient",
]);
const PATIENT_FIELDS: Words = Words(&["姓名 年龄 bah zyh xm p3 a48 mrn"]);

/// A column of codes, with that of their names.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub code: usize,
    pub name: usize,
}

/// Where a sheet keeps what.
pub(super) struct Columns<'a> {
    pub system: &'static System,
    pub sheet: &'a Sheet,
    header: Option<usize>,
    /// The first row of entries.
    pub start: usize,
    /// The finest first. A row's entry is that of the first one that it fills.
    pub levels: Vec<Level>,
    pub has_levels: bool,
    /// The column with the second half of dagger pairs.
    pub extra_code: Option<usize>,
    pub english: Option<usize>,
    pub code_also: Vec<usize>,
    pub grey: Option<usize>,
    pub details: Vec<usize>,
}

impl<'a> Columns<'a> {
    pub fn find(system: &'static System, sheet: &'a Sheet) -> Option<Self> {
        let is_code = |cell: &str| is_dotted_code(system, cell);
        let dotted = sheet.rows.iter().position(|row| row.iter().any(is_code))?;
        let step = (sheet.rows.len() - dotted).div_ceil(SAMPLE_ROWS);
        let sample = Sample { sheet, rows: (dotted..sheet.rows.len()).step_by(step).collect() };
        let width = sheet.width();
        let above: Vec<_> =
            (0..dotted).rev().filter(|row| sheet.rows[*row].len() > 1).take(3).collect();
        let titled = |column: &usize, words: Words| {
            above.iter().any(|row| has(sheet.cell(*row, *column), words))
        };
        let code_also: Vec<_> =
            (0..width).filter(|c| titled(c, Words(&["另编码 codealso"]))).collect();
        // 附加编码 holds the code of a row that can never be the principal one, or an asterisk code.
        let is_extra = |column: &usize| {
            titled(column, Words(&["附加 星号"])) && !titled(column, Words(&["名称"]))
        };
        let has_asterisks = |column: &usize| {
            let codes = || sample.cells(*column).filter(|cell| is_code(cell));
            let starred =
                codes().filter(|code| code.trim().ends_with('*') && !code.contains(['+', '†']));
            *column > 0 && starred.count() * 2 > codes().count()
        };
        let extra_code = (0..width).find(is_extra).or_else(|| (0..width).find(has_asterisks));
        let grey = (0..width).find(|column| titled(column, grey::NAMES));
        let grey =
            grey.or_else(|| (0..width).find(|column| sample.cells(*column).any(grey::is_mark)));
        let is_free = |column: &usize| {
            !code_also.contains(column) && ![extra_code, grey].contains(&Some(*column))
        };
        let free: Vec<_> = (0..width).filter(is_free).collect();
        let (main, codes) = sample.most_varied(&free, is_code)?;
        let mut ladder = sample.ladder(system, main, &free);
        let has_levels = ladder.len() > 1;
        let code = ladder[0];

        let (left, right) = free.split_at(free.partition_point(|column| *column < code));
        let beside: Vec<_> = right.iter().chain(left.iter().rev()).copied().collect();
        let is_words = |cell: &str| cell.is_ascii() && cell.contains(['a', 'e', 'i', 'o', 'y']);
        let english = sample.most_varied(&beside, is_words);
        let english =
            english.filter(|(column, count)| count * 2 > codes && !titled(column, SPELLINGS));
        let chinese = sample.most_varied(&beside, has_chinese);
        let name = chinese.filter(|(_, count)| count * 2 > codes || codes < 4).or(english)?.0;
        let is_named = |column: &usize| *column < width && sample.cells(*column).any(has_chinese);
        // Each level's names stand on the same side of its codes.
        let side = [1, -1]
            .into_iter()
            .find(|side| ladder.iter().all(|code| is_named(&code.wrapping_add_signed(*side))));
        let mut levels = match side.filter(|_| has_levels) {
            Some(side) => ladder
                .iter()
                .map(|&code| Level { code, name: code.wrapping_add_signed(side) })
                .collect(),
            None => vec![Level { code, name }],
        };
        let name = levels[0].name;
        levels.splice(1..1, extra_code.map(|code| Level { code, name }));
        let english = english.map(|found| found.0).filter(|english| *english != name);

        // Category headings such as `00` come before the first code with a point.
        let start = (0..dotted)
            .find(|row| code_in(system, sheet.cell(*row, code)).is_some())
            .unwrap_or(dotted);
        let header = (0..start).rev().find(|row| {
            [code, name].iter().all(|c| !sheet.cell_or_above(*row, *c).trim().is_empty())
        });
        let mut columns = Self {
            system,
            sheet,
            header,
            start,
            levels,
            has_levels,
            extra_code,
            english,
            code_also: code_also.clone(),
            grey,
            details: Vec::new(),
        };
        ladder.extend(columns.levels.iter().map(|level| level.name).chain(english));
        let is_detail = |column: &usize| {
            let title = columns.title(*column);
            !ladder.contains(column)
                && !title.is_empty()
                && !has(title, CLERICAL)
                && !title.eq_ignore_ascii_case("id")
        };
        let mut details: Vec<_> = free.iter().copied().filter(is_detail).collect();
        details.retain(|column| {
            (start..sheet.rows.len()).any(|row| !sheet.cell(row, *column).trim().is_empty())
        });
        details.sort_by_key(|column| !has(columns.title(*column), WANTED));
        details.truncate(DETAILS);
        details.sort_unstable();
        columns.details = details;
        Some(columns)
    }

    pub fn finest(&self) -> Level {
        self.levels[0]
    }

    pub fn title(&self, column: usize) -> &'a str {
        self.header.map_or("", |row| self.sheet.cell_or_above(row, column).trim())
    }

    pub fn label(&self, column: usize) -> String {
        Sheet::label(column, self.title(column))
    }

    /// A column that only a list of patients would have.
    pub fn patient_column(&self) -> Option<String> {
        let is_field =
            |title: &str| PATIENT_FIELDS.iter().any(|field| title.eq_ignore_ascii_case(field));
        // A catalog may give the sex of some entries, but under a title.
        let is_sex = |column: usize| {
            let mut rows = (self.start..self.sheet.rows.len()).take(SAMPLE_ROWS);
            self.title(column).is_empty()
                && rows.all(|row| ["男", "女"].contains(&self.sheet.cell(row, column).trim()))
        };
        let is_patients = |column: &usize| {
            has(self.title(*column), PATIENTS) || is_field(self.title(*column)) || is_sex(*column)
        };
        (0..self.sheet.width()).find(is_patients).map(|column| self.label(column))
    }
}

/// Rows from all over a sheet.
struct Sample<'a> {
    sheet: &'a Sheet,
    rows: Vec<usize>,
}

impl Sample<'_> {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| self.sheet.cell_or_above(*row, column))
    }

    /// The first of the columns that are about as varied as the most varied one, counting the
    /// cells that fit, and that count.
    fn most_varied(
        &self,
        columns: &[usize],
        fits: impl Fn(&str) -> bool,
    ) -> Option<(usize, usize)> {
        let distinct =
            |column| self.cells(column).filter(|cell| fits(cell)).collect::<FxHashSet<_>>().len();
        let counts: Vec<_> = columns.iter().map(|column| (*column, distinct(*column))).collect();
        let most = counts.iter().map(|count| count.1).max().filter(|most| *most > 0)?;
        counts.into_iter().find(|count| count.1 * 10 >= most * 8)
    }

    /// The columns of the same codes as `main` at other levels, and `main`, the finest first.
    fn ladder(&self, system: &System, main: usize, columns: &[usize]) -> Vec<usize> {
        let codes = |column| -> Vec<_> {
            let code = |cell| code_in(system, cell).filter(|code| code.contains('.'));
            self.cells(column).map(code).collect()
        };
        let own = codes(main);
        let rung = |column: &usize| {
            let other = codes(*column);
            let pairs =
                own.iter().zip(&other).filter_map(|(own, other)| own.as_ref().zip(other.as_ref()));
            let (mut all, mut nested, mut longer) = (0, 0, 0);
            for (own, other) in pairs {
                all += 1;
                nested +=
                    usize::from(own != other && (own.starts_with(other) || other.starts_with(own)));
                longer += other.len() as isize - own.len() as isize;
            }
            // Two catalogs side by side mostly agree, or differ in their last digits.
            (*column == main || nested * 2 > all)
                .then(|| (-longer * 100 / all.max(1) as isize, *column))
        };
        let mut rungs: Vec<_> = columns.iter().filter_map(rung).collect();
        rungs.sort_unstable();
        rungs.into_iter().map(|rung| rung.1).collect()
    }
}

fn has_chinese(cell: &str) -> bool {
    cell.chars().any(|char| ('一'..='鿿').contains(&char))
}

/// Whether a cell is a title with one of the words.
fn has(cell: &str, words: Words) -> bool {
    let title: String =
        if cell.len() <= 60 { clean_name(cell).into_iter().collect() } else { String::new() };
    title.chars().count() <= 12 && words.iter().any(|word| title.contains(word))
}
