//! Reading and writing tables.

use guiyi::table::{self, CsvWriter, Error, XlsxWriter};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::io::{Cursor, Write};

fn rows(bytes: &[u8]) -> Vec<Vec<String>> {
    table::read(bytes).unwrap().remove(0).rows
}

#[test]
fn encodings_and_separators_give_the_same_cells() {
    let expected = [["病案号", "手术名称"], ["0012", "阑尾切除术"], ["0013", "腹腔镜胆囊切除术"]];
    for separator in [",", ";", "\t", "|"] {
        for newline in ["\n", "\r\n", "\r"] {
            let text = expected.map(|row| row.join(separator)).join(newline);
            let marked = format!("\u{feff}{text}{newline}");
            for bytes in [
                text.clone().into_bytes(),
                marked.clone().into_bytes(),
                encoding_rs::GBK.encode(&text).0.into_owned(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ] {
                assert_eq!(rows(&bytes), expected, "{separator:?} {newline:?}");
            }
        }
    }
}

#[test]
fn odd_text_keeps_its_rows() {
    let cases: [(&str, &str, &[&[&str]]); 8] = [
        ("padding", "1,甲\0\0\n", &[&["1", "甲"]]),
        ("blank lines", "\n甲\r\n\r\n乙\n\n", &[&[], &["甲"], &[], &["乙"], &[]]),
        ("a comma in a list", "甲\n乙,丙\n丁", &[&["甲"], &["乙,丙"], &["丁"]]),
        ("a line break in a cell", "1,\"甲\n乙\"\n2,丙", &[&["1", "甲\n乙"], &["2", "丙"]]),
        ("an unclosed quote", "1,\"甲\n2,乙\n3,丙", &[&["1", "\"甲"], &["2", "乙"], &["3", "丙"]]),
        ("a quoted word", "1\t\"三明治\"法\n2\t乙", &[&["1", "\"三明治\"法"], &["2", "乙"]]),
        ("a named separator", "sep=;\n1,5;甲", &[&["1,5", "甲"]]),
        ("guarded zeros", "=\"0012\",甲", &[&["0012", "甲"]]),
    ];
    for (name, text, expected) in cases {
        assert_eq!(rows(text.as_bytes()), expected, "{name}");
    }
}

#[test]
fn a_character_cut_in_half_spoils_only_its_cell() {
    for encoding in [encoding_rs::GBK, encoding_rs::UTF_8] {
        let mut bytes = encoding.encode("1,腹腔镜胆囊切除术").0.into_owned();
        bytes.pop();
        bytes.extend_from_slice(&encoding.encode("\n2,阑尾切除术\n3,甲状腺部分切除术\n").0);
        assert_eq!(rows(&bytes)[1], ["2", "阑尾切除术"], "{}", encoding.name());
    }
}

#[test]
fn workbook_cells_read_as_they_are_shown() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let format = |code| Format::new().set_num_format(code);
    sheet.write_number_with_format(1, 1, 12, &format("0000")).unwrap();
    sheet.write_number_with_format(1, 2, 1.24, &format("00.0000")).unwrap();
    sheet.write_number(1, 3, 0.1 + 0.2).unwrap();
    let date = ExcelDateTime::from_ymd(2024, 3, 9).unwrap();
    sheet.write_datetime_with_format(1, 4, date, &format("yyyy/m/d")).unwrap();
    let rows = rows(&workbook.save_to_buffer().unwrap());
    assert_eq!(rows, [&[][..], &["", "0012", "01.2400", "0.3", "2024-03-09"]]);
}

#[test]
fn files_past_a_limit_or_of_another_kind_are_refused() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_string(1_048_575, 16_383, "角").unwrap();
    let corner = workbook.save_to_buffer().unwrap();
    assert!(matches!(table::read(&corner), Err(Error::Limit(_, "rows"))));
    assert!(matches!(table::read(&corner[..corner.len() / 2]), Err(Error::Damaged(_))));
    let sparse = "a,".repeat(3_000) + &"\n".repeat(100_000);
    assert!(matches!(table::read(sparse.as_bytes()), Err(Error::Limit(_, "cells"))));
    let wide = "a,".repeat(table::MAX_COLUMNS + 1);
    assert!(matches!(table::read(wide.as_bytes()), Err(Error::Limit(_, "columns"))));
    assert!(matches!(table::read(b"\x89PNG\r\n\x1a\n\0\0"), Err(Error::Binary)));
    assert!(matches!(table::read(b"<HTML><table>"), Err(Error::Markup)));
    assert!(matches!(table::read("a\",\"b\n".repeat(9_999).as_bytes()), Err(Error::Quotes(_))));
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused_unopened() {
    let mut bytes = XlsxWriter::default().finish().unwrap();
    let listing = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[listing + 24..listing + 28].copy_from_slice(&(2u32 << 30).to_le_bytes());
    assert!(matches!(table::read(&bytes), Err(Error::Limit(_, "MB once unpacked"))));
}

#[test]
fn no_written_cell_is_a_formula() {
    let cells = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "-", "-3.5", "0012"];
    let mut bytes = Vec::new();
    CsvWriter::new(&mut bytes).unwrap().row(cells).unwrap();
    let expected = "\u{feff}'=1+1,'+cmd,'-2+3,'@SUM(A1),' =1,-,-3.5,0012\n";
    assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    let mut writer = XlsxWriter::default();
    writer.row(cells, |_| false).unwrap();
    assert_eq!(rows(&writer.finish().unwrap()), [cells]);
}

#[test]
fn written_csv_reads_back_and_noise_never_panics() {
    let mut rng = StdRng::seed_from_u64(5);
    let pieces = ["术", "a", "\"", ",", ";", "\n", "\r\n", " ", "𧿹", "0"];
    for _ in 0..300 {
        let mut noise = |most| -> String {
            (0..rng.random_range(1..most)).map(|_| *pieces.choose(&mut rng).unwrap()).collect()
        };
        let _ = table::read(noise(40).as_bytes());
        let table: Vec<Vec<_>> = (0..6).map(|_| (0..3).map(|_| noise(5)).collect()).collect();
        let mut bytes = Vec::new();
        let mut writer = CsvWriter::new(&mut bytes).unwrap();
        table.iter().for_each(|row| writer.row(row.iter().map(String::as_str)).unwrap());
        drop(writer);
        bytes.splice(..3, *b"sep=,\n");
        assert_eq!(rows(&bytes), table);
    }
}

#[test]
fn even_one_name_shows_its_encoding() {
    let catalog = guiyi::catalog::Catalog::builtin();
    let misread = catalog.entries().iter().map(|entry| entry.name.as_str()).filter(|name| {
        let gbk = encoding_rs::GB18030.encode(name).0;
        table::decode(&gbk) != *name || table::decode(name.as_bytes()) != *name
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}

/// An OpenDocument sheet, whose empty rows and cells run to the sheet's edges as LibreOffice's do.
fn open_document(rows: &str) -> Vec<u8> {
    let rest = r#"<table:table-row table:number-rows-repeated="1048000">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet>
        <table:table table:name="三月">{rows}{rest}</table:table>
        </office:spreadsheet></office:body></office:document-content>"#
    );
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn every_kind_of_workbook_gives_the_same_cells() {
    let expected =
        [["病案号", "手术名称", "手术日期", "天数"], ["0012", "阑尾切除术", "2024-03-09", "3"]];
    let text = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let ods = open_document(&format!(
        r#"<table:table-row>{}</table:table-row><table:table-row>{}{}{}{}</table:table-row>"#,
        expected[0].map(text).concat(),
        text("0012"),
        text("阑尾切除术"),
        r#"<table:table-cell office:value-type="date" office:date-value="2024-03-09T00:00:00"/>"#,
        r#"<table:table-cell office:value-type="float" office:value="3"/>"#,
    ));
    for (kind, bytes) in [
        ("xls", &include_bytes!("workbooks/march.xls")[..]),
        ("xlsb", include_bytes!("workbooks/march.xlsb")),
        ("ods", &ods),
    ] {
        let sheet = table::read(bytes).unwrap().remove(0);
        assert_eq!(sheet.name, "三月", "{kind}");
        assert_eq!(sheet.rows, expected, "{kind}");
    }
}
