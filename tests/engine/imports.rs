//! Finding what to code and what to audit.

use guiyi::{
    procedure::SYSTEM,
    review::{ColumnError, Import, Wording},
    table::column_letters,
};
use rust_xlsxwriter::{Format, Workbook};

fn read(file: &str) -> Import {
    Import::read(&SYSTEM, file.as_bytes()).unwrap()
}

/// A workbook of named sheets, each given as csv. A cell is merged into the one above it where it
/// is `^`, and into the one on its left where it is `<`. A name that starts with `.` is hidden.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for (name, text) in sheets {
        let sheet =
            workbook.add_worksheet().set_name(*name).unwrap().set_hidden(name.starts_with('.'));
        let rows: Vec<Vec<_>> = text.lines().map(|row| row.split(',').collect()).collect();
        for (row, cells) in rows.iter().enumerate() {
            for (column, cell) in
                cells.iter().enumerate().filter(|cell| !["^", "<", ""].contains(cell.1))
            {
                let down =
                    rows[row + 1..].iter().take_while(|row| row.get(column) == Some(&"^")).count();
                let across = cells[column + 1..].iter().take_while(|cell| **cell == "<").count();
                let (row, column) = (row as u32, column as u16);
                match cell.strip_prefix('#') {
                    Some(number) => sheet.write_number(row, column, number.parse::<f64>().unwrap()),
                    None if down + across == 0 => sheet.write_string(row, column, *cell),
                    None => sheet.merge_range(
                        row,
                        column,
                        row + down as u32,
                        column + across as u16,
                        cell,
                        &Format::new(),
                    ),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// Each sheet's coded columns, each with its audited one: `C:B E:D`.
fn pairs(import: &Import) -> Vec<String> {
    let sheets = import.sheets().map(|(_, layout)| {
        let pairs = layout.columns.iter().map(|column| {
            format!(
                "{}:{}",
                column_letters(column.text),
                column.code.map(column_letters).unwrap_or_default()
            )
        });
        pairs.collect::<Vec<_>>().join(" ")
    });
    sheets.collect()
}

#[test]
fn finds_the_procedure_columns() {
    for (case, file, expected) in [
        ("a title above", "手术名称一览\n\n号,手术名称\n1,甲术", &["甲术"][..]),
        (
            "several",
            "C14x01C,C15x01N,C35x01C,C36x01N\n1,甲术,2,乙术\n3,丙术,-,-",
            &["甲术", "乙术", "丙术"],
        ),
        ("two header rows", "号,C15x01N\n序号,主要手术操作名称\n1,甲术", &["甲术"]),
        ("a repeated header", "号,手术名称\n1,甲术\n号,手术名称\n2,乙术", &["甲术", "乙术"]),
        ("a column of yes and no", "手术,术式\n是,甲切除术\n否,", &["甲切除术"]),
        ("an unknown title", "号,内容,诊断\n1,甲切除术,胆囊炎", &["甲切除术"]),
        ("no header", "0012\t甲切除术\n0013\t乙切除术", &["甲切除术", "乙切除术"]),
        ("a list with commas", "甲切除术,乙切除术\n丙术,丁术", &["甲切除术,乙切除术", "丙术,丁术"]),
        (
            "a titled list with commas",
            "手术名称\n甲术,乙术\n丙术,丁术",
            &["甲术,乙术", "丙术,丁术"],
        ),
        ("a list with a bare word", "甲术\n手术\n乙术", &["甲术", "手术", "乙术"]),
    ] {
        let import = read(file);
        assert_eq!(import.check(), Ok(()), "{case}");
        let texts: Vec<_> = import.groups().into_iter().map(|group| group.text).collect();
        assert_eq!(texts, expected, "{case}");
    }
    let import = read("号,诊断\n1,胆囊炎");
    let cause = "found no column of procedure names; there are diagnosis names in B (诊断)";
    assert_eq!(import.check().unwrap_err().to_string(), cause);
    let missing = ColumnError::NotFound("procedure".into(), "A (号), B (科室)".into());
    assert_eq!(read("号,科室\n1,外科").check(), Err(missing));
}

#[test]
fn rules_and_units_get_no_record_and_a_patient_without_a_procedure_does() {
    let file = "```\n号,年龄,手术名称\n,(岁),-\n---,---,---\n1,40,甲术\n2,(不详),\n```";
    let import = read(file);
    assert_eq!(import.cells().map(|cell| cell.text).collect::<Vec<_>>(), ["甲术", ""]);
}

#[test]
fn codes_pair_by_title_position_and_content() {
    for (case, file, expected) in [
        ("the classification in a title", "号,手术名称,手术ICD-9编码\n1,甲术,47.0901", "B:C"),
        ("old fields", "P3,P490,P492\nA1,47.0100,甲术", "C:B"),
        ("numbered", "ICD编码1,手术名称1,ICD编码2,手术名称2\n47.01,甲术,51.23,乙术", "B:A D:C"),
        ("one left empty", "ICD编码1,手术名称1,ICD编码2,手术名称2\n47.01,甲术,,", "B:A D:"),
        ("a diagnosis's codes", "ICD编码,手术名称,编码\nK80.1,甲术,51.2300", "B:C"),
        ("a fee is no code", "号,手术名称,费用,F9\n1,甲术,35.50,51.23", "B:"),
        ("unknown fields", "F1,F2,F3,F4\n47.0100,甲切除术,51.2300,乙切除术", "B:A D:C"),
        ("no titles", "0012\t甲切除术\t47.0100\n0013\t乙切除术\t51.2300", "B:C"),
        (
            "groups in a csv",
            "号,诊断,,主要手术,\n,编码,名称,编码,名称\n1,K35.8,阑尾炎,47.01,甲术",
            "E:D",
        ),
    ] {
        let import = read(file);
        assert_eq!((import.check(), pairs(&import)), (Ok(()), vec![expected.to_owned()]), "{case}");
    }
    let mut import = read("甲码,乙码,手术名称\n47.0100,51.2300,甲术");
    for (name, expected) in [("甲码", "C:A"), ("b", "C:B"), ("none", "C:")] {
        import.pair_named(&[name.to_owned()]).unwrap();
        assert_eq!(pairs(&import), [expected]);
    }
    assert!(matches!(import.pair_named(&["A".into(), "B".into()]), Err(ColumnError::Unpaired(_))));
}

#[test]
fn headers_of_two_rows_and_cells_merged_down_are_read() {
    let rows = "A1,51.2300,甲术,54.5100,乙术\nA2,^,^,,";
    for header in [
        "病案号,主要手术,<,其他手术,<\n^,编码,名称,编码,名称",
        "病案号,主要手术编码,主要手术名称,其他手术,<\n^,^,^,编码,名称",
        "三月报表,<,<,<,<\n病案号,手术情况,<,<,<\n^,主要手术,<,其他手术,<\n^,编码,名称,编码,名称",
        "病案号,主要,<,其他,<\n^,手术编码,手术名称,手术编码,手术名称",
    ] {
        let import =
            Import::read(&SYSTEM, &workbook(&[("三月", &format!("{header}\n{rows}"))])).unwrap();
        assert_eq!(pairs(&import), ["C:B E:D"], "{header}");
        let cells: Vec<_> = import.cells().map(|cell| (cell.text, cell.recorded)).collect();
        assert_eq!(
            cells,
            [("甲术", "51.2300"), ("乙术", "54.5100"), ("甲术", "51.2300")],
            "{header}"
        );
    }
}

#[test]
fn every_sheet_is_coded_or_named_as_passed_over() {
    let file = workbook(&[
        ("说明", "本表由手术室填写"),
        ("一", "号,手术名称,手术编码,拟行术式\n1,甲术,47.01,甲切除术"),
        ("二", "A2,乙切除术,51.23\nA3,LC,51.23"),
        ("日间", "号,项目\n4,丙切除术"),
        ("两列", "甲,乙\n丁切除术,戊切除术"),
        (".旧", "号,手术名称\n5,己术"),
    ]);
    let import = Import::read(&SYSTEM, &file).unwrap();
    assert_eq!(
        import.cells().map(|cell| cell.text).collect::<Vec<_>>(),
        ["甲术", "乙切除术", "LC", "丙切除术"]
    );
    let expected = [
        "sheet 说明: passed over, since no column holds procedure names",
        "sheet 一: codes B (手术名称); audits C (手术编码); passes over D (拟行术式)",
        "sheet 二: continues 一; codes B (手术名称); audits C (手术编码)",
        "sheet 日间: codes B (项目); audits no column",
        "sheet 两列: passed over, though A (甲), B (乙) could be chosen",
        "sheet .旧: passed over, since it is hidden",
    ];
    assert_eq!(import.coverage(Wording::English), expected);
    assert_eq!(import.coverage(Wording::Chinese)[5], "工作表“.旧”：是隐藏的，已跳过");
}

#[test]
fn a_second_table_is_read_under_its_own_header_and_remarks_get_no_record() {
    let import = read(
        "号,费用,手术名称,其他操作\n1,5,甲术,导尿\n小计,5,1,\n二病区\n号,手术名称,费用\n2,乙术,6\n\
         号,费用,手术名称,其他操作\n小计,7,丙术,\n3,,,\n制表人：张三,,,",
    );
    let cells: Vec<_> = import.cells().map(|cell| (cell.text, import.title_of(cell))).collect();
    let expected = [
        ("甲术", "手术名称"),
        ("导尿", "其他操作"),
        ("乙术", "手术名称"),
        ("丙术", "手术名称"),
        ("", "手术名称"),
    ];
    assert_eq!(cells, expected.map(|(text, title)| (text, title.to_owned())));
    assert!(
        import.coverage(Wording::English)[0]
            .ends_with("codes B (手术名称) under the header in row 5")
    );
}

#[test]
fn formulas_that_were_never_computed_are_named() {
    let cells = "<c t='str'><v>手术名称</v></c><c><f>1+1</f><v/></c><c t='str'><f>A9</f><v/></c>";
    let file = crate::tables::with_sheet(&format!(
        "<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    ));
    let coverage = Import::read(&SYSTEM, &file).unwrap().coverage(Wording::English);
    assert!(coverage[0].contains("formulas without a saved value as empty (1)"), "{coverage:?}");
}
