//! Giving a table back with its results.

use crate::{
    imports::workbook,
    tables::{parts, rows, texts, with_sheet},
};
use calamine::{Data, Reader};
use guiyi::{
    catalog::Catalog,
    coder::{Reason, Record, Status},
    procedure::SYSTEM,
    review::{Answer, Coded, Export, Import, Mapping, Shape, Wording},
    table::{self, Value},
};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rust_xlsxwriter::{Format, Formula, Note, Table, TableColumn, Workbook};
use rustc_hash::FxHashMap;
use std::{io::Cursor, sync::LazyLock};

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog::from_file("01.2400 开颅术\n47.0100 阑尾切除术\n51.2300 胆囊切除术".as_bytes()).unwrap()
});

fn export(shape: Shape) -> Export<'static> {
    Export { catalog: &CATALOG, mapping: None, shape, wording: Wording::English }
}

/// 甲术 has two entries, the second from a rule, and 乙术 one. Other texts are not coded.
fn answers() -> FxHashMap<String, Answer> {
    let coded = |at: usize| Coded::new(&CATALOG.entries()[at].code, &CATALOG.entries()[at].name);
    let too_long = Answer::from(&Record::no_match("", Reason::TooLong));
    let unsure =
        Answer { status: Status::Review, confidence: 0.5, reason: None, ..too_long.clone() };
    let rules = vec![("47.0100".into(), "also".into())];
    let answers = [
        ("甲术", Answer { entries: vec![coded(0), coded(1)], rules, ..unsure.clone() }),
        ("乙术", Answer { entries: vec![coded(2)], ..unsure }),
        ("长术", too_long),
    ];
    answers.into_iter().map(|(text, answer)| (text.into(), answer)).collect()
}

fn import(bytes: &[u8]) -> Import {
    Import::read(&SYSTEM, bytes).unwrap()
}

fn xlsx(bytes: &[u8], shape: Shape) -> Vec<u8> {
    export(shape).xlsx(&import(bytes), &answers()).unwrap()
}

fn csv(export: Export, bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    export.csv(&import(bytes), &answers(), &mut out).unwrap();
    out
}

fn lines(bytes: &[u8]) -> Vec<String> {
    rows(bytes).iter().map(|row| row.join(",")).collect()
}

/// Exports in every way, and says whether a workbook came of it. One that does must be readable.
pub fn try_both(import: &Import) -> bool {
    let written = [Shape::Input, Shape::Entry].map(|shape| {
        export(shape).csv(import, &answers(), std::io::sink()).unwrap();
        let Ok(book) = export(shape).xlsx(import, &answers()) else { return false };
        assert!(!matches!(table::read(&book), Err(table::Error::Damaged(_))));
        true
    });
    written == [true; 2]
}

#[test]
fn results_stand_beside_their_rows_in_either_shape() {
    let file = workbook(&[
        ("说明", "仅供内部使用"),
        ("三月", "号,手术名称1,手术名称2\n0012,甲术,乙术\n=1+1,丙术,-\n3,长术"),
    ]);
    let mapping = Mapping::read(b"01.2400 01.2401", &CATALOG).unwrap();
    let chinese =
        Export { mapping: Some(&mapping), wording: Wording::Chinese, ..export(Shape::Input) };
    let sheets = table::read(&chinese.xlsx(&import(&file), &answers()).unwrap()).unwrap();
    assert_eq!(sheets[0].rows, [["仅供内部使用"]]);
    let rows = texts(&sheets[1]);
    assert_eq!(rows[0][3], "归一编码 (手术名称1)");
    let expected =
        "0012,甲术,乙术,01.2400|47.0100,开颅术|阑尾切除术,01.2401|,待复核,0.5,否,,|also,51.2300";
    assert_eq!(rows[1][..12].join(","), expected);
    assert_eq!(rows[2].join(","), "=1+1,丙术,-,,,,未编码,,否");
    let expected = [
        "0012,甲术,乙术,手术名称1,01.2400,开颅术,review,0.500,no",
        "0012,甲术,乙术,手术名称1,47.0100,阑尾切除术,review,0.500,no,,also",
        "0012,甲术,乙术,手术名称2,51.2300,胆囊切除术,review,0.500,no",
        "'=1+1,丙术,-,手术名称1,,,not_coded,,no",
        "3,长术,,手术名称1,,,no_match,0.000,no,too_long",
    ];
    assert_eq!(lines(&csv(export(Shape::Entry), &file))[1..], expected);
}

#[test]
fn a_row_that_a_correction_spoke_for_says_so() {
    let record = Record { learned: true, ..Record::no_match("甲术", Reason::Unsure) };
    let answers = [(record.text.clone(), Answer::from(&record))].into_iter().collect();
    let book = export(Shape::Input).xlsx(&import("手术名称\n甲术".as_bytes()), &answers).unwrap();
    assert_eq!(rows(&book)[1][6], "unsure|learned");
}

#[test]
fn a_catalogs_other_columns_are_exported() {
    let catalog =
        Catalog::from_file("编码,名称,级别\n01.2400,开颅术,4\n47.0100,阑尾切除术,2".as_bytes())
            .unwrap();
    let export = Export { catalog: &catalog, ..export(Shape::Input) };
    let once = csv(export, "手术名称\n甲术".as_bytes());
    assert_eq!(rows(&once).iter().map(|row| &row[8]).collect::<Vec<_>>(), ["catalog_级别", "4|2"]);
    assert_eq!(csv(export, &once), once);
}

#[test]
fn an_xlsx_comes_back_with_nothing_else_changed() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet
        .write_row_with_format(0, 0, ["号", "手术名称", "费用"], &Format::new().set_bold())
        .unwrap();
    sheet.write_column(1, 0, [1, 2, 3]).unwrap().write(3, 1, "乙术").unwrap();
    sheet.merge_range(1, 1, 2, 1, "甲术", &Format::new()).unwrap();
    sheet.write_formula(1, 3, Formula::new("A2&\"<\"").set_result("")).unwrap();
    sheet
        .write_blank(1, 5, &Format::new().set_bold())
        .unwrap()
        .write_blank(1, 30, &Format::new().set_bold())
        .unwrap();
    sheet.insert_note(1, 0, &Note::new("批注")).unwrap().autofilter(0, 0, 3, 3).unwrap();
    sheet
        .set_row_hidden(2)
        .unwrap()
        .set_column_width(1, 50)
        .unwrap()
        .set_column_range_hidden(3, 16_383)
        .unwrap();
    book.add_worksheet().set_very_hidden(true).write(0, 0, "电话").unwrap();
    let before = book.save_to_buffer().unwrap();
    let after = xlsx(&before, Shape::Input);
    for ((name, old), (_, new)) in parts(&before).iter().zip(parts(&after)) {
        if !name.ends_with("/sheet1.xml") {
            assert_eq!(*old, new, "{name}");
            continue;
        }
        let cells = old.split("<c ").skip(1).map(|cell| cell.split("</row>").next().unwrap());
        let lost: Vec<_> = cells.filter(|cell| !new.contains(cell)).collect();
        assert!(matches!(lost[..], [blank] if blank.starts_with("r=\"F2\"")), "{lost:?}");
        for kept in [
            "<autoFilter ref=\"A1:K4\"",
            "<mergeCell ref=\"B2:B3\"",
            "width=\"50.",
            "<legacyDrawing",
            "min=\"12\" max=\"16384\"",
        ] {
            assert!(new.contains(kept), "{kept}: {new}");
        }
    }
    let sheet = table::read(&after).unwrap().remove(0);
    assert_eq!(
        (sheet.cell(0, 4), sheet.cell(2, 4), sheet.cell(3, 4)),
        ("code", "01.2400|47.0100", "51.2300")
    );
    assert_eq!((sheet.hidden_rows, sheet.hidden_columns), ([2].into(), [3].into()));
}

#[test]
fn our_columns_join_an_excel_table_so_that_sorting_takes_them_along() {
    let mut book = Workbook::new();
    let columns = ["号", "手术名称"].map(|title| TableColumn::new().set_header(title));
    book.add_worksheet()
        .write(1, 1, "乙术")
        .unwrap()
        .add_table(0, 0, 1, 1, &Table::new().set_columns(&columns))
        .unwrap();
    let once = xlsx(&book.save_to_buffer().unwrap(), Shape::Input);
    let twice = Export { wording: Wording::Chinese, ..export(Shape::Input) }
        .xlsx(&import(&once), &answers())
        .unwrap();
    for (bytes, last) in [(once, "rule"), (twice, "归一规则")] {
        let table =
            parts(&bytes).into_iter().find(|part| part.0.ends_with("table1.xml")).unwrap().1;
        assert_eq!(
            (table.matches("ref=\"A1:I2\"").count(), table.matches("<tableColumn ").count()),
            (2, 9)
        );
        assert!(table.contains(&format!("name=\"{last}\"")), "{table}");
    }
}

#[test]
fn a_sheet_without_places_or_out_of_order_is_exported_too() {
    let row = |number: &str, text: &str| {
        format!("<x:row {number}><x:c t='str'><x:v>{text}</x:v></x:c><x:c/><x:c/></x:row>")
    };
    for rows in
        [row("", "手术名称") + &row("", "乙术"), row("r='2'", "乙术") + &row("r='1'", "手术名称")]
    {
        let file = with_sheet(&format!(
            "<x:worksheet xmlns:x='m'><x:sheetData>{rows}</x:sheetData></x:worksheet>"
        ));
        assert_eq!(lines(&xlsx(&file, Shape::Input))[1], "乙术,51.2300,胆囊切除术,review,0.5,no");
    }
}

#[test]
fn exporting_an_export_replaces_our_columns() {
    for sheets in [
        &[("一", "号,手术名称,手术编码\n1,甲术,51.23\n2,长术"), ("二", "3,甲切除术,51.23")][..],
        &[("一", "code,手术名称,归一名称\n1,甲术,自己的")],
        &[("一", "号,主要手术,<,其他手术,<\n^,编码,名称,编码,名称\n1,51.23,甲术,,乙术")],
        &[("一", "甲术\n乙术\n长术")],
        &[("一", "1,甲切除术,51.2300\n2,甲术,01.2400")],
    ] {
        let (file, plain) = (workbook(sheets), export(Shape::Input));
        let all = |bytes: &[u8]| table::read(bytes).unwrap().iter().map(texts).collect::<Vec<_>>();
        let once = xlsx(&file, Shape::Input);
        let chinese =
            Export { wording: Wording::Chinese, ..plain }.xlsx(&import(&once), &answers()).unwrap();
        assert_eq!(all(&xlsx(&chinese, Shape::Input)), all(&once), "{sheets:?}");
        assert_eq!(lines(&csv(plain, &once)), lines(&csv(plain, &file)), "{sheets:?}");
        assert_eq!(lines(&csv(plain, &csv(plain, &file))), lines(&csv(plain, &file)), "{sheets:?}");
    }
    let annotated =
        "手术名称,code,name,意见,status,confidence,confirmed,备注\n乙术,1,2,好,review,0.1,no,留着";
    let expected = [
        "手术名称,code,name,意见,status,confidence,confirmed,备注,reason,rule",
        "乙术,51.2300,胆囊切除术,好,review,0.5,no,留着",
    ];
    assert_eq!(lines(&xlsx(annotated.as_bytes(), Shape::Input)), expected);
}

#[test]
fn an_export_of_entries_is_not_multiplied_by_the_next() {
    let once = xlsx("号,手术名称\n1,甲术\n1,甲术\n2,乙术\n2,乙术".as_bytes(), Shape::Entry);
    assert_eq!((lines(&once).len(), lines(&xlsx(&once, Shape::Entry))), (7, lines(&once)));
}

#[test]
fn amounts_with_signs_are_numbers_and_are_not_copied_down_a_merge() {
    let page = "<table><tr><td>手术名称<td>费用<td>比例<td>另<td>日期\
        <tr><td rowspan=2>乙术<td rowspan=2>¥1,200.50<td>7.1%<td>54.5100<td>2024.3.9<tr><td>8%";
    let sheet = table::read(&xlsx(page.as_bytes(), Shape::Entry)).unwrap().remove(0);
    let expected = [
        Value::Number(1200.5, "\"¥\"#,##0.00"),
        Value::Number(0.071, "0.0%"),
        Value::Text("54.5100"),
        Value::Number(45_360.0, "yyyy\\.m\\.d"),
    ];
    assert_eq!([1, 2, 3, 4].map(|column| sheet.value(1, column)), expected);
    assert_eq!((sheet.cell(2, 0), sheet.cell(2, 1)), ("乙术", ""));
}

#[test]
fn a_csv_has_each_cell_under_its_title_and_no_hidden_sheet() {
    let file = workbook(&[
        ("一", "号,手术名称\n1,甲切除术"),
        ("二", "2,乙切除术"),
        ("三", "手术名称,科室,号\n丙术,普外,3"),
        (".旧", "号,手术名称\n4,丁术"),
    ]);
    let own: Vec<_> =
        rows(&csv(export(Shape::Input), &file)).iter().map(|row| row[..4].join(",")).collect();
    assert_eq!(own, ["号,手术名称,科室,code", "1,甲切除术,,", "2,乙切除术,,", "3,丙术,普外,"]);
    assert_eq!(
        import(&file).csv_cautions(Wording::English),
        ["the csv leaves out the hidden sheets: .旧"]
    );
}

#[test]
fn a_csv_gets_numbers_and_dates_and_its_identifiers_stay_text() {
    let file = "病案号,F1,F2,手术编码,手术名称,费用,手术日期\n\
        12,0012,13800138000,51.2300,乙术,\"1,234.50\",2024/3/9 8:05\n\
        13,13,5,47.01,乙术,-3,2024-02-30";
    let sheet = table::read(&xlsx(file.as_bytes(), Shape::Input)).unwrap().remove(0);
    assert!(
        (1..3).all(|row| (0..5).all(|column| matches!(sheet.value(row, column), Value::Text(_))))
    );
    assert_eq!(
        (sheet.value(1, 5), sheet.value(2, 5)),
        (Value::Number(1234.5, "#,##0.00"), Value::Number(-3.0, ""))
    );
    assert!(matches!(sheet.value(1, 6), Value::Number(_, "yyyy/m/d h:mm")));
    assert_eq!(
        (sheet.cell(1, 6), sheet.value(2, 6)),
        ("2024-03-09 08:05:00", Value::Text("2024-02-30"))
    );
}

#[test]
fn what_was_hidden_stays_hidden_in_a_new_workbook() {
    let old = include_bytes!("workbooks/hidden.xls");
    for (shape, merges) in [(Shape::Input, 1), (Shape::Entry, 0)] {
        let [sheet, hidden] = &table::read(&xlsx(old, shape)).unwrap()[..] else { panic!() };
        assert_eq!((&sheet.hidden_rows, &sheet.hidden_columns), (&[2].into(), &[3].into()));
        assert_eq!((hidden.is_hidden(), sheet.merges().len()), (true, merges));
        assert_eq!(
            (sheet.value(1, 0), sheet.cell_or_above(2, 1)),
            (Value::Number(12.0, "0000"), "阑尾切除术")
        );
    }
}

#[test]
fn excels_limits_are_checked_before_any_answer() {
    let long = import(format!("手术名称,记录\n甲术,\n乙术,{}", "𠮷".repeat(16_384)).as_bytes());
    let refusal = export(Shape::Input).check_xlsx(&long).unwrap_err().to_string();
    assert!(
        refusal.starts_with("row 3: a workbook holds no more than 32767 characters"),
        "{refusal}"
    );
    let tall = import(format!("手术名称1,手术名称2\n{}", "a,b\n".repeat(530_000)).as_bytes());
    assert!(export(Shape::Input).check_xlsx(&tall).is_ok());
    let refusal = export(Shape::Entry).check_xlsx(&tall).unwrap_err().to_string();
    assert!(
        refusal.starts_with("row 524289: a workbook holds no more than 1048576 rows"),
        "{refusal}"
    );
}

/// Another library reads both files, so that no fault of our reader hides one of our writer.
#[test]
fn an_export_holds_every_input_cell_with_its_type() {
    let pieces =
        ["术", "a", "0012", "=1+1", " ", "\n", "\r", "<&>\"", "_x0041_", "\u{1}", "𠮷", "1.5"];
    let formats = [
        "General",
        "0.00",
        "000000",
        "#,##0.00_ ;[Red]-0",
        "0.0%",
        "yyyy\"年\"m\"月\"d\"日\"",
        "[h]:mm",
    ];
    let grid = |bytes: &[u8]| {
        calamine::Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range("Sheet1").unwrap()
    };
    let mut rng = StdRng::seed_from_u64(14);
    for _ in 0..40 {
        let (mut book, height, width) =
            (Workbook::new(), rng.random_range(2..12), rng.random_range(2..8));
        let sheet = book.add_worksheet();
        sheet
            .write_row(
                0,
                0,
                (0..width).map(|at| if at == 0 { "手术名称".into() } else { format!("列{at}") }),
            )
            .unwrap();
        let names: Vec<_> =
            (1..height).map(|_| *["甲术", "乙术", "丙术"].choose(&mut rng).unwrap()).collect();
        sheet.write_column(1, 0, names.clone()).unwrap();
        for (row, column) in (1..height).flat_map(|row| (1..width).map(move |column| (row, column)))
        {
            let format = Format::new().set_num_format(*formats.choose(&mut rng).unwrap());
            let text: String =
                (0..rng.random_range(1..4)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
            let number = rng.random_range(-0.1..1.0) * 10f64.powi(rng.random_range(-8..20));
            match rng.random_range(0..5) {
                0 => sheet.write_string(row, column, text),
                1 => sheet.write_number_with_format(row, column, number, &format),
                2 => sheet.write_number_with_format(row, column, number.round(), &format),
                3 => sheet.write_boolean(row, column, number > 1.0),
                _ => continue,
            }
            .unwrap();
        }
        let file = book.save_to_buffer().unwrap();
        for shape in [Shape::Input, Shape::Entry] {
            let written = xlsx(&file, shape);
            let (before, after) = (grid(&file), grid(&written));
            let [ours_before, ours_after] =
                [&file, &written].map(|bytes| table::read(bytes).unwrap().remove(0));
            let copies = |row: usize| {
                if shape == Shape::Entry && names[row - 1] == "甲术" { 2 } else { 1 }
            };
            let sources = (1..height as usize).flat_map(|row| vec![row; copies(row)]);
            for (line, row) in (1..).zip(sources) {
                for column in 0..usize::from(width) {
                    assert_eq!(
                        after.get((line, column)),
                        before.get((row, column)).or(Some(&Data::Empty))
                    );
                    assert_eq!(ours_after.value(line, column), ours_before.value(row, column));
                }
            }
        }
    }
}
