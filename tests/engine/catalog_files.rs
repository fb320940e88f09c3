//! Catalog files as hospitals keep them.

use guiyi::{catalog::Catalog, table::XlsxWriter};

fn pairs(catalog: &Catalog) -> Vec<(&str, &str)> {
    catalog.entries().iter().map(|entry| (entry.code.as_str(), entry.name.as_str())).collect()
}

/// A workbook whose cells are numbers where they start with `#`.
fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let mut writer = XlsxWriter::default();
    for (name, rows) in sheets {
        writer.sheet(name);
        for row in *rows {
            let cells = row.iter().map(|cell| cell.trim_start_matches('#'));
            writer.row(cells, |column| row[column].starts_with('#')).unwrap();
        }
    }
    writer.finish().unwrap()
}

#[test]
fn every_layout_gives_the_same_entries() {
    let expected = [("01.2400", "开颅术,其他"), ("22.4200x005", "Draf Ⅱa型手术")];
    for (layout, file) in [
        ("tabs", "01.2400\t开颅术,其他\n22.4200x005\tDraf Ⅱa型手术\n"),
        ("spaces", "01.2400 开颅术,其他\r\n22.4200x005  Draf Ⅱa型手术"),
        ("quotes", "编码,名称\n01.2400,\"开颅术,其他\"\n22.4200x005,Draf Ⅱa型手术\n"),
        ("name first", "名称;编码\n开颅术,其他;01.2400\nDraf Ⅱa型手术;22.4200x005\n"),
        ("serials", "序号|编码|名称\n10|01.2400|开颅术,其他\n11|22.4200x005|Draf Ⅱa型手术\n"),
        ("title", "目录\n\n编码\t名称\n01.2400\t开颅术,其他\n\n22.4200x005\tDraf Ⅱa型手术\n制表"),
        ("lost zeros", "1.24\t开颅术,其他\n22.4200x005\tDraf Ⅱa型手术\n"),
        ("padding", " 01.2400 \t 开颅术,其他\n'22.4200x005\tDraf Ⅱa型手术\u{a0}\n"),
    ] {
        let catalog =
            Catalog::from_file(file.as_bytes()).unwrap_or_else(|e| panic!("{layout}: {e}"));
        assert_eq!(pairs(&catalog), expected, "{layout}");
    }
}

#[test]
fn only_codes_stored_as_numbers_get_zeros_back() {
    let rows: &[&[&str]] = &[&["#0.01", "甲术"], &["47.01", "乙术"], &["51.2301", "丙术"]];
    let catalog = Catalog::from_file(&workbook(&[("目录", rows)])).unwrap();
    assert_eq!(pairs(&catalog), [("00.0100", "甲术"), ("47.01", "乙术"), ("51.2301", "丙术")]);
    let rows: &[&[&str]] = &[&["#51.1", "造影术"], &["#74.1", "剖宫产"]];
    let catalog = Catalog::from_file(&workbook(&[("目录", rows)])).unwrap();
    assert_eq!(pairs(&catalog), [("51.10", "造影术"), ("74.1", "剖宫产")]);
}

#[test]
fn sheets_are_merged_and_hints_reach_the_entries_below_their_code() {
    let first: &[&[&str]] = &[
        &["主要编码", "附加编码", "手术名称"],
        &["13.4100", "", "白内障超声乳化术"],
        &["", "00.3100", "计算机辅助手术"],
    ];
    let hints: &[&[&str]] = &[
        &["主要编码", "手术名称", "另编码", "另编码手术名称"],
        &["13.4", "囊外摘除术", "13.71", "晶体置入"],
        &["", "", "14.74", "玻璃体切除"],
    ];
    let second: &[&[&str]] = &[&["51.2300", "腹腔镜下胆囊切除术"]];
    let file =
        workbook(&[("说明", &[&["内部使用"]]), ("一", first), ("另编码", hints), ("二", second)]);
    let catalog = Catalog::from_file(&file).unwrap();
    let codes: Vec<_> = pairs(&catalog).into_iter().map(|pair| pair.0).collect();
    assert_eq!(codes, ["00.3100", "13.4100", "51.2300"]);
    assert_eq!(catalog.entries()[1].code_also.as_deref(), Some("13.71 晶体置入；14.74 玻璃体切除"));
}

#[test]
fn a_bad_file_is_refused_with_its_rows_and_the_cause() {
    for (file, message) in [
        ("", "found no column"),
        ("01.24\t手术\n47.01\t手术\n51.22\t手术\n51.23\t手术", "found no column"),
        ("K80.1\t胆囊结石\n", "found no column"),
        ("51.23\t甲术\nK80.1\t胆囊结石\n", "row 2: \"K80.1\" is not an ICD-9-CM-3 code"),
        ("51.23\t甲术\n\n47.01\t\n", "row 3: 47.01 has no name"),
        ("51.23\t甲术\n\t乙术\n", "row 2: the code is missing"),
        ("1.2\t开颅术\n1.2\t颅骨切开术\n1.2101\t引流术\n", "row 1: 01.2000 was saved as a number"),
    ] {
        let error = Catalog::from_file(file.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{file:?}: {error}");
    }
}

#[test]
fn published_catalogs_are_read_whole() {
    for (file, count, code, name) in [
        ("yidu-n7k/code.txt", 9_867, "19.4x01", "鼓室成形术,I型"),
        ("catalogs/insurance-2.0.dat", 13_686, "22.4200x005", "Draf Ⅱa型手术"),
        ("catalogs/national-clinical-1.xlsx", 12_698, "00.3100", "CT/CTA的计算机辅助外科手术"),
    ] {
        let Some(path) = crate::data_file(file) else { continue };
        let catalog = Catalog::from_file(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(catalog.entries().len(), count, "{file}");
        assert_eq!(catalog.entry(catalog.find_code(code).unwrap()).name, name);
        assert!(catalog.entries().iter().all(|entry| entry.english.is_none()), "{file}");
    }
}
