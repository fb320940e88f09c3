//! Reading users' files and writing exports. Each request carries its file, so any worker will do.

use super::{Deflated, Problem, UseBulkDecisions, json_lines};
use crate::{Bytes, Failure, Request, State, SystemName};
use guiyi::{
    SYSTEMS,
    catalog::file,
    review::{Answer, Decisions, Export, Exports, Import, Role, Shape, Wording, Workspace},
    system::System,
    table::column_letters,
};
use serde::{Deserialize, Serialize};

/// The most distinct texts in the page's queues. Browsers limit how tall a list can be.
pub const MAX_TEXTS: usize = 300_000;

/// A column, for the user to choose.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ColumnOutline {
    /// Its position.
    pub position: usize,
    /// Its letters.
    pub letters: String,
    /// Its title.
    pub title: String,
    /// Its first values.
    pub sample: String,
    /// The name of the system that it is coded in, if it is.
    pub system: Option<String>,
    /// The position of the recorded codes that are audited against it.
    pub code: Option<usize>,
}

/// A sheet's columns that hold anything.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SheetOutline {
    /// The sheet's name.
    pub name: String,
    /// Whether the workbook hides it.
    pub is_hidden: bool,
    /// The columns.
    pub columns: Vec<ColumnOutline>,
}

/// What a table holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Every sheet.
    pub sheets: Vec<SheetOutline>,
    /// Whether it is clear which columns to code. If not, the table has no texts yet.
    pub is_clear: bool,
    /// Whether it has no texts, but codes that can be checked stay by stay.
    pub has_only_codes: bool,
    /// How many cells have text to code.
    pub cells: usize,
    /// What is coded, audited and passed over: a line for each sheet.
    pub coverage: Vec<Problem>,
    /// What a csv of the table loses or gives away.
    pub csv_cautions: Vec<Problem>,
    /// Why the table cannot be exported as xlsx.
    pub xlsx_refusal: Option<Problem>,
}

impl Outline {
    /// Whether a column is coded in `system`.
    pub fn has(&self, system: &System) -> bool {
        let mut columns = self.sheets.iter().flat_map(|sheet| &sheet.columns);
        self.is_clear && columns.any(|column| column.system.as_deref() == Some(system.name))
    }
}

/// The reply to [`OpenTable`].
#[derive(Serialize, Deserialize)]
pub struct OpenedTable {
    /// The columns.
    pub outline: Outline,
    /// The distinct texts of each of [`SYSTEMS`], as JSON Lines of `Group`.
    pub groups: Vec<Bytes>,
}

/// Reads a table and groups its texts.
#[derive(Serialize, Deserialize)]
pub struct OpenTable {
    /// The file.
    pub bytes: Bytes,
    /// The sheets and columns that the user chose, with their systems; none to have them found.
    pub columns: Vec<(usize, usize, SystemName)>,
    /// The sheet, the coded column and the column of its codes, where the user chose those.
    pub codes: Vec<(usize, usize, Option<usize>)>,
}

impl OpenTable {
    fn import(&self) -> Result<Import, Problem> {
        let mut import = Import::read_for(&SYSTEMS, &self.bytes)?;
        if !self.columns.is_empty() {
            let chosen =
                self.columns.iter().map(|&(sheet, column, system)| (sheet, column, system.0));
            import.choose_for(&Vec::from_iter(chosen));
        }
        self.codes.iter().for_each(|&(sheet, text, code)| import.pair(sheet, text, code));
        Ok(import)
    }

    fn open(&self) -> Result<OpenedTable, Problem> {
        let import = self.import()?;
        let is_clear = import.check().is_ok();
        let groups =
            SYSTEMS.map(|system| if is_clear { import.groups_of(system) } else { Vec::new() });
        if groups.iter().map(Vec::len).sum::<usize>() > MAX_TEXTS {
            return Err(Problem::new(
                format!("不同的写法超过 {MAX_TEXTS} 种的上限，请拆分文件或使用命令行"),
                format!(
                    "there are over {MAX_TEXTS} distinct texts; split the file or use the command"
                ),
            ));
        }
        if import.sheets().all(|(sheet, _)| sheet.width() == 0) {
            return Err(Problem::new("文件是空的", "the file is empty"));
        }
        let sheets = import.sheets().enumerate().map(|(at, (sheet, layout))| {
            let columns = (0..sheet.width()).filter_map(|position| {
                let rows = (layout.first_row()..sheet.rows.len()).take(200);
                let rows = rows.filter(|row| !sheet.hidden_rows.contains(row));
                let values = rows.map(|row| sheet.cell(row, position).trim());
                let values: Vec<_> = values.filter(|value| !value.is_empty()).take(3).collect();
                let (letters, title) = (column_letters(position), import.title(at, position));
                let coded = layout.columns.iter().find(|column| column.text == position);
                let (is_chosen, code) = (coded.is_some(), coded.and_then(|column| column.code));
                // What the workbook hides stays off the screen.
                let is_hidden = sheet.is_hidden() || sheet.hidden_columns.contains(&position);
                let sample =
                    values.join(" · ").chars().take(if is_hidden { 0 } else { 60 }).collect();
                (is_chosen || !values.is_empty() || title != letters).then_some(ColumnOutline {
                    position,
                    letters,
                    title,
                    sample,
                    system: coded.map(|column| column.system.name.to_owned()),
                    code,
                })
            });
            SheetOutline {
                name: sheet.name.clone(),
                is_hidden: sheet.is_hidden(),
                columns: columns.collect(),
            }
        });
        let cells = groups.iter().flatten().map(|group| group.count).sum();
        let outline = Outline {
            sheets: sheets.collect(),
            is_clear,
            has_only_codes: !is_clear && import.stays().check().is_ok(),
            cells,
            coverage: Problem::lines(|wording| import.coverage(wording)),
            csv_cautions: Problem::lines(|wording| import.csv_cautions(wording)),
            xlsx_refusal: import.check_xlsx().err().map(Problem::from),
        };
        Ok(OpenedTable {
            outline,
            groups: groups.into_iter().map(json_lines).collect::<Result<_, _>>()?,
        })
    }
}

impl Request for OpenTable {
    const NAME: &'static str = "open_table";
    const PATIENCE_SECONDS: u32 = 120;
    type Reply = Result<OpenedTable, Problem>;

    fn ignores(&self) -> Option<&'static str> {
        Some(UseBulkDecisions::NAME)
    }

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        Ok(self.open())
    }
}

/// Writes a table back with its answers.
#[derive(Serialize, Deserialize)]
pub struct ExportTable {
    /// The table.
    pub table: OpenTable,
    /// For each system that has columns, JSON Lines of a text and its `Answer`.
    pub answers: Vec<(SystemName, Deflated)>,
    /// The sheets and columns whose roles in a stay the user has set.
    pub roles: Vec<(usize, usize, Role)>,
    /// Whether to write CSV instead of a workbook.
    pub as_csv: bool,
    /// What a row stands for.
    pub shape: Shape,
    /// The language.
    pub wording: Wording,
}

impl ExportTable {
    /// `workspaces` are those of the answers' systems.
    fn write(self, workspaces: &[Workspace]) -> Result<Bytes, Problem> {
        let Self { table, answers, roles, as_csv, shape, wording } = self;
        let mut import = table.import()?;
        drop(table);
        let decisions = workspaces.iter().flat_map(|one| one.ledger().decisions().iter());
        import.use_fixes(&decisions.filter(|one| one.row.is_some()).cloned().collect(), &roles);
        let answers = answers.into_iter().map(|(_, lines)| {
            serde_json::Deserializer::from_reader(lines.reader())
                .into_iter::<(String, Answer)>()
                .collect()
        });
        let answers: Vec<_> = answers.collect::<Result<_, _>>().map_err(Failure::from)?;
        let exports = workspaces.iter().map(|workspace| Export {
            catalog: workspace.catalog(),
            mapping: workspace.mapping(),
            shape,
            wording,
        });
        let exports = Exports { parts: &Vec::from_iter(exports.zip(&answers)) };
        if !as_csv {
            return Ok(exports.xlsx(&import)?.into());
        }
        let mut bytes = Vec::new();
        exports.csv(&import, &mut bytes).map_err(Failure::from)?;
        Ok(bytes.into())
    }
}

impl Request for ExportTable {
    const NAME: &'static str = "export_table";
    const PATIENCE_SECONDS: u32 = 300;
    type Reply = Result<Bytes, Problem>;

    fn ignores(&self) -> Option<&'static str> {
        Some(UseBulkDecisions::NAME)
    }

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let workspaces = self.answers.iter().map(|(system, _)| state.workspace(*system).cloned());
        let workspaces = workspaces.collect::<Result<Vec<_>, _>>()?;
        Ok(self.write(&workspaces))
    }
}

/// Says, in both languages, what a catalog file holds, or why it is none.
#[derive(Serialize, Deserialize)]
pub struct ReadCatalog {
    /// The code system.
    pub system: SystemName,
    /// The file.
    pub bytes: Bytes,
}

impl Request for ReadCatalog {
    const NAME: &'static str = "read_catalog";
    type Reply = Result<Vec<Problem>, Problem>;

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        let read = file::read(self.system.0, &self.bytes);
        Ok(read.map(|(_, summary)| Problem::summary(&summary)).map_err(Problem::from))
    }
}

/// Reads a decisions file, and replies with JSON Lines of `Decision`.
#[derive(Serialize, Deserialize)]
pub struct ReadDecisions {
    /// The file.
    pub bytes: Bytes,
}

impl Request for ReadDecisions {
    const NAME: &'static str = "read_decisions";
    type Reply = Result<Bytes, Problem>;

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        let read = || Ok(json_lines(Decisions::from_file(&self.bytes)?.iter())?);
        Ok(read())
    }
}
