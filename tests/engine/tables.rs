//! Reading tables.

use guiyi::{
    procedure::SYSTEM,
    review::Import,
    table::{self, CsvWriter, Error, Merge, Sheet, Value, Visibility},
};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use std::io::{Cursor, Read, Write};

const HTML: &[u8] = include_bytes!("../../fuzz/seeds/table.html");
const MHTML: &[u8] = include_bytes!("../../fuzz/seeds/table.mht");
const XML: &str = include_str!("../../fuzz/seeds/table.xml");
const DBF: &[u8] = include_bytes!("../../fuzz/seeds/table.dbf");

pub fn texts(sheet: &Sheet) -> Vec<Vec<String>> {
    sheet.rows.iter().map(|row| row.iter().map(str::to_owned).collect()).collect()
}

/// The cells of a file's first sheet.
pub fn rows(bytes: &[u8]) -> Vec<Vec<String>> {
    texts(&table::read(bytes).unwrap()[0])
}

/// The name and the text of each part of a zip archive.
pub fn parts(bytes: &[u8]) -> Vec<(String, String)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

pub fn zipped(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, bytes) in parts {
        archive
            .start_file(name.as_ref(), options.compression_method(zip::CompressionMethod::Stored))
            .unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An xlsx whose one sheet is this XML.
pub fn with_sheet(xml: &str) -> Vec<u8> {
    let mut parts = parts(&Workbook::new().save_to_buffer().unwrap());
    parts.iter_mut().find(|part| part.0.ends_with("sheet1.xml")).unwrap().1 = xml.to_owned();
    zipped(&parts)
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
    let cases: [(&str, &str, &[&[&str]]); 17] = [
        ("padding", "1,甲\0\0\n", &[&["1", "甲"]]),
        ("blank lines", "\n甲\r\n\r\n乙\n\n", &[&[], &["甲"], &[], &["乙"], &[]]),
        ("a comma in a list", "甲\n乙,丙\n丁", &[&["甲"], &["乙,丙"], &["丁"]]),
        ("a line break in a cell", "1,\"甲\n乙\"\n2,丙", &[&["1", "甲\n乙"], &["2", "丙"]]),
        ("an unclosed quote", "1,\"甲\n2,乙\n3,丙", &[&["1", "\"甲"], &["2", "乙"], &["3", "丙"]]),
        ("a quoted word", "1\t\"三明治\"法\n2\t乙", &[&["1", "\"三明治\"法"], &["2", "乙"]]),
        (
            "a stray mark beside a quoted cell",
            "1,\"甲,乙\",\"T\"管\n2,丙,丁",
            &[&["1", "甲,乙", "\"T\"管"], &["2", "丙", "丁"]],
        ),
        (
            "a stray mark before a quoted cell",
            "1,\"T管,\"甲,乙\"\n2,丙,丁",
            &[&["1", "\"T管", "甲,乙"], &["2", "丙", "丁"]],
        ),
        (
            "marks that are not doubled",
            "\"1\",\"甲\"T\"管,乙\"\n\"2\",\"丙\"",
            &[&["1", "甲\"T\"管,乙"], &["2", "丙"]],
        ),
        ("a tab after each cell", "1\t,甲\t\n2\t,乙\t", &[&["1", "甲"], &["2", "乙"]]),
        (
            "a tab in each quoted cell",
            "\"\t1\",\"\t甲\"\n\"\t2\",\"\t乙\"",
            &[&["1", "甲"], &["2", "乙"]],
        ),
        ("commas in each row of a tsv", "1\t甲,乙\n2\t丙,丁", &[&["1", "甲,乙"], &["2", "丙,丁"]]),
        (
            "a space after each separator",
            "1, \"甲\", 乙\n2, 丙, 丁",
            &[&["1", "甲", "乙"], &["2", "丙", "丁"]],
        ),
        (
            "stray marks in two rows",
            "号,名,注\n1,\"甲,a\n2,乙,5\"",
            &[&["号", "名", "注"], &["1", "\"甲", "a"], &["2", "乙", "5\""]],
        ),
        (
            "stray marks in one column",
            "号,名\n1,\"甲\n2,乙\"",
            &[&["号", "名"], &["1", "\"甲"], &["2", "乙\""]],
        ),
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
    sheet.write_number_with_format(1, 5, 123, &format("\"ZY\"000000")).unwrap();
    sheet.write_number_with_format(1, 6, 45_360.999_999_9, &format("yyyy-mm-dd hh:mm")).unwrap();
    sheet.write_number_with_format(1, 7, 20_240_309, &format("yyyy-mm-dd")).unwrap();
    sheet.write_number_with_format(1, 8, 1.5, &format("[h]:mm")).unwrap();
    sheet.write_number_with_format(1, 9, -2, &format("0\" days\";[Red]-0")).unwrap();
    let rows = rows(&workbook.save_to_buffer().unwrap());
    assert_eq!(
        rows[1].join(","),
        ",0012,01.2400,0.3,2024-03-09,ZY000123,2024-03-10,20240309,36:00:00,-2"
    );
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
    assert!(matches!(table::read(b"<HTML><p>Session expired"), Err(Error::Markup)));
    assert!(matches!(table::read(&XML.as_bytes()[..XML.len() - 20]), Err(Error::Damaged(_))));
    assert!(matches!(table::read(&DBF[..DBF.len() - 20]), Err(Error::Damaged(_))));
    let xml = |inside: &str| format!("<Workbook><Worksheet>{inside}</Worksheet></Workbook>");
    let far = |row: &str, cell: &str| {
        xml(&format!("<Row {row}><Cell {cell}><Data>a</Data></Cell></Row>"))
    };
    for (file, unit) in [
        (far("Index='4000000000'", ""), "rows"),
        (far("", "Index='4000000000'"), "columns"),
        (xml(&"<Worksheet/>".repeat(table::MAX_SHEETS)), "sheets"),
        ("<table>".to_owned() + &"<tr>".repeat(table::MAX_ROWS + 2), "rows"),
        ("<table><tr>".to_owned() + &"<td colspan=1000>".repeat(5), "columns"),
        ("<table><td>".repeat(100), "tables within each other"),
    ] {
        assert!(
            matches!(table::read(file.as_bytes()), Err(Error::Limit(_, own)) if own == unit),
            "{unit}"
        );
    }
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused_unopened() {
    let mut bytes = Workbook::new().save_to_buffer().unwrap();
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
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

#[test]
fn what_a_small_file_repeats_counts_against_the_limits() {
    let repeated = |rows: usize, columns: usize, text: &str| {
        open_document(&format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="string"
            table:number-columns-repeated="{columns}"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        ))
    };
    let long = "a".repeat(100_000);
    let merged = format!("<table><tr><td rowspan=9999>{long}{}", "<tr><td>a".repeat(9_999));
    for (file, unit) in [
        (repeated(90_000, 1_000, "a"), "cells"),
        (repeated(100, 100, &long), "MB of text"),
        (merged.into(), "MB of text"),
    ] {
        assert!(matches!(table::read(&file), Err(Error::Limit(_, own)) if own == unit), "{unit}");
    }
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

/// Workbooks with a merge, a hidden row, a hidden column and a hidden sheet.
fn hiding_workbooks() -> [(&'static str, Vec<u8>); 4] {
    let mut workbook = Workbook::new();
    let (sheet, id) = (workbook.add_worksheet(), Format::new().set_num_format("0000"));
    sheet
        .set_name("三月")
        .unwrap()
        .write_row(0, 0, ["病案号", "手术名称", "手术日期", "天数"])
        .unwrap();
    sheet
        .write_column_with_format(1, 0, [12, 13], &id)
        .unwrap()
        .write_column(1, 3, [3.0, 4.5])
        .unwrap();
    sheet.merge_range(1, 1, 2, 1, "阑尾切除术", &Format::new()).unwrap();
    sheet.write_number_with_format(1, 2, 45_360, &Format::new().set_num_format_index(14)).unwrap();
    sheet.set_row_hidden(2).unwrap().set_column_hidden(3).unwrap();
    workbook
        .add_worksheet()
        .set_name("名单")
        .unwrap()
        .set_hidden(true)
        .write(0, 0, "电话")
        .unwrap();
    [
        ("xlsx", workbook.save_to_buffer().unwrap()),
        ("xls", include_bytes!("workbooks/hidden.xls").into()),
        ("ods", include_bytes!("workbooks/hidden.ods").into()),
        ("xml", encoding_rs::GBK.encode(XML).0.into()),
    ]
}

#[test]
fn every_kind_of_workbook_says_what_it_hides_and_merges() {
    for (kind, bytes) in hiding_workbooks() {
        let [sheet, hidden] = &table::read(&bytes).unwrap()[..] else { panic!("{kind}") };
        assert_eq!(sheet.rows[1], ["0012", "阑尾切除术", "2024-03-09", "3"], "{kind}");
        assert_eq!(sheet.value(1, 0), Value::Number(12.0, "0000"), "{kind}");
        assert!(matches!(sheet.value(1, 2), Value::Number(45_360.0, _)), "{kind}");
        assert_eq!(sheet.merges(), [Merge { left: 1, top: 1, right: 1, bottom: 2 }], "{kind}");
        assert_eq!((sheet.cell(2, 1), sheet.cell_or_above(2, 1)), ("", "阑尾切除术"), "{kind}");
        assert_eq!(
            (&sheet.hidden_rows, &sheet.hidden_columns),
            (&[2].into(), &[3].into()),
            "{kind}"
        );
        assert_eq!((sheet.is_hidden(), hidden.visibility), (false, Visibility::Hidden), "{kind}");
    }
}

#[test]
fn a_web_page_reads_as_excel_lays_it_out() {
    let text = str::from_utf8(HTML).unwrap();
    for bytes in [HTML, &encoding_rs::GBK.encode(text).0, &HTML[text.find("<h1").unwrap()..]] {
        let sheet = table::read(bytes).unwrap().remove(0);
        let lines: Vec<_> = texts(&sheet).iter().map(|row| row.join("|")).collect();
        let expected = [
            "三月手术",
            "病案号|主要手术||电话|费用",
            "|编码|名称",
            "0012|47.0901|阑尾切除术|13800138000|1,234.50",
            "0013|||-|20",
            "0014|41.5x00|脾切除术\n& 引流||3.5",
        ];
        assert_eq!(lines, expected);
        assert_eq!(
            (sheet.cell_or_above(4, 2), sheet.value(3, 0)),
            ("阑尾切除术", Value::Text("0012"))
        );
        assert_eq!((sheet.hidden_rows, sheet.hidden_columns), ([4].into(), [3].into()));
    }
    assert_eq!(rows("号,记录\n1,<tr><td>甲".as_bytes())[1], ["1", "<tr><td>甲"]);
}

#[test]
fn what_a_web_page_hides_is_hidden_or_left_out() {
    let page = r#"<style>/* ids */ td.Secret, .x { display: none } @media print { .name { display: none } }</style>
        <table><tr><td class="name">张*<span style="display:none">张<span>三</span>丰</span>。<td class="a secret">证
        <td><input value="脾切除术"><input type=hidden value=7><td x:num="5.555">5.56</table>"#;
    let sheet = table::read(page.as_bytes()).unwrap().remove(0);
    assert_eq!(sheet.rows, [["张*。", "证", "脾切除术", "5.555"]]);
    assert_eq!(
        (sheet.value(0, 3), &sheet.hidden_columns),
        (Value::Number(5.555, "0.00"), &[1].into())
    );
}

#[test]
fn a_web_archive_gives_its_sheets_whatever_charset_it_names() {
    let [sheet, hidden] = &table::read(MHTML).unwrap()[..] else { panic!() };
    assert_eq!((&*sheet.name, &*hidden.name, hidden.is_hidden()), ("三月", "名单", true));
    assert_eq!(sheet.rows, [["病案号", "手术名称"], ["0012", "阑尾切除术"]]);
}

#[test]
fn a_dbf_keeps_its_types_and_its_long_numbers() {
    let sheet = table::read(DBF).unwrap().remove(0);
    assert_eq!(sheet.rows[0], ["BAH", "SSJCZMC1", "SSRQ", "ZFY", "SFZH"]);
    assert_eq!(
        sheet.rows[1],
        ["0012", "阑尾切除术", "2024-03-09", "1234.50", "110101199003077777"]
    );
    assert_eq!(sheet.value(1, 3), Value::Number(1234.5, "0.00"));
    assert_eq!(sheet.rows[2..], [["0014", "脾切除术", "00000000"]]);
}

#[test]
fn an_xlsx_is_read_whatever_it_says_of_its_size_and_places() {
    let sheet = r#"<x:worksheet xmlns:x="m"><x:dimension ref="A0:A1"/><x:sheetData>
        <x:row><x:c t="inlineStr"><x:is><x:t>甲_x000A_&amp;</x:t><x:rPh><x:t>jia</x:t></x:rPh></x:is></x:c>
        <x:c><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>
        <x:row r="3"><x:c r="B3" t="d"><x:v>2024-03-09T08:30:00</x:v></x:c><x:c t="b"><x:v>1</x:v></x:c></x:row>
        </x:sheetData></x:worksheet>"#;
    assert_eq!(
        rows(&with_sheet(sheet)),
        [&["甲\n&", "2"][..], &[], &["", "2024-03-09 08:30:00", "TRUE"]]
    );
}

/// An Excel 95 workbook with one cell.
fn excel_95(code_page: Option<u16>, text: &[u8]) -> Vec<u8> {
    let record = |kind: u16, data: &[u8]| {
        [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
    };
    let mut stream = record(0x809, &[0, 5, 5, 0, 0, 0, 0, 0]);
    stream.extend(code_page.iter().flat_map(|page| record(0x42, &page.to_le_bytes())));
    let sheet_start = stream.len() as u8 + 16;
    stream
        .extend([record(0x85, &[sheet_start, 0, 0, 0, 0, 0, 1, b'S']), record(0x0a, &[])].concat());
    let label = [&[0, 0, 0, 0, 0, 0, text.len() as u8, 0], text].concat();
    stream.extend(
        [record(0x809, &[0, 5, 16, 0, 0, 0, 0, 0]), record(0x204, &label), record(0x0a, &[])]
            .concat(),
    );
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Book").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn an_old_xls_gives_its_gbk_whatever_code_page_it_names() {
    for code_page in [None, Some(1252), Some(936)] {
        assert_eq!(
            rows(&excel_95(code_page, &encoding_rs::GBK.encode("脾切除术").0)),
            [["脾切除术"]]
        );
    }
    assert_eq!(rows(&excel_95(Some(1252), b"M\xe9ni\xe8re")), [["Ménière"]]);
}

#[test]
fn an_xls_that_miscounts_its_merges_is_refused() {
    let mut bytes = include_bytes!("workbooks/hidden.xls").to_vec();
    let record = bytes.windows(6).position(|start| start == [0xe5, 0, 10, 0, 1, 0]).unwrap();
    bytes[record + 4] = 2;
    assert!(matches!(table::read(&bytes), Err(Error::Damaged(_))));
}

/// Changes a few bytes, and favours the marks and the numbers that the formats are made of.
fn mutate(bytes: &mut Vec<u8>, rng: &mut StdRng) {
    let pieces: [&[u8]; 12] =
        [b"0", b"9", b"99999", b"4294967295", b"-", b"\"", b"<", b">", b"/", b"&", b"\0", b"\xff"];
    for _ in 0..rng.random_range(1..5) {
        let at = rng.random_range(0..bytes.len().max(1));
        let end = (at + rng.random_range(0..60)).min(bytes.len());
        let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(at);
        let piece = pieces.choose(rng).unwrap().iter().copied();
        match rng.random_range(0..6) {
            _ if bytes.is_empty() => {}
            0 | 1 => bytes[at] = rng.random(),
            2 => drop(bytes.splice(digit..digit + 1, piece)),
            3 => drop(bytes.splice(at..at + 1, piece)),
            4 => drop(bytes.drain(at..end)),
            _ => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        }
    }
}

/// `GUIYI_MUTATIONS` sets how many of each file are tried.
#[test]
fn a_mutated_file_is_refused_or_exported_and_never_panics() {
    let rounds = std::env::var("GUIYI_MUTATIONS").map_or(150, |count| count.parse().unwrap());
    let others = [
        HTML,
        MHTML,
        DBF,
        include_bytes!("../../fuzz/seeds/table.csv"),
        include_bytes!("workbooks/march.xlsb"),
    ];
    let (mut rng, mut exported) = (StdRng::seed_from_u64(14), 0);
    for seed in hiding_workbooks().map(|named| named.1).into_iter().chain(others.map(Vec::from)) {
        // An archive's checksums would refuse nearly every change to its own bytes.
        let mut inside = Vec::new();
        if let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(&seed)) {
            for index in 0..archive.len() {
                let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
                part.read_to_end(&mut bytes).unwrap();
                inside.push((part.name().unwrap().into_owned(), bytes));
            }
        }
        let is_read = |name: &str| {
            ["sheet", "workbook", "Strings", "content"].iter().any(|word| name.contains(word))
        };
        let read: Vec<_> = (0..inside.len()).filter(|at| is_read(&inside[*at].0)).collect();
        for _ in 0..rounds {
            let (mut bytes, mut inside) = (seed.clone(), inside.clone());
            match read.choose(&mut rng) {
                Some(at) => {
                    mutate(&mut inside[*at].1, &mut rng);
                    bytes = zipped(&inside);
                }
                None => mutate(&mut bytes, &mut rng),
            }
            if let Ok(import) = Import::read(&SYSTEM, &bytes) {
                exported += usize::from(crate::exports::try_both(&import));
            }
        }
    }
    assert!(exported > rounds, "{exported}");
}
