//! Catalog files as hospitals keep them.

use guiyi::{
    catalog::{Catalog, file},
    procedure::{Reason, Record, SYSTEM},
    review::{Mapping, MappingError, audit},
};

fn read(text: &str) -> Catalog {
    Catalog::from_file(text.as_bytes()).unwrap()
}

fn pairs(catalog: &Catalog) -> Vec<(&str, &str)> {
    catalog.entries().iter().map(|entry| (entry.code.as_str(), entry.name.as_str())).collect()
}

/// A workbook whose cells are numbers where they start with `#`.
fn workbook(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let texts: Vec<String> = sheets
        .iter()
        .map(|sheet| sheet.1.iter().map(|row| row.join(",") + "\n").collect())
        .collect();
    crate::imports::workbook(
        &sheets.iter().zip(&texts).map(|(sheet, text)| (sheet.0, &**text)).collect::<Vec<_>>(),
    )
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
        ("K80.1\t胆囊结石\n", "this file is for diagnoses (ICD-10)"),
        ("甲\t乙\n", "found no column of ICD-9-CM-3 codes"),
        ("51.23\t甲术\nK80.1\t胆囊结石\n", "row 2: \"K80.1\" is no code of ICD-9-CM-3"),
        (
            "病案号,手术编码,手术名称\n1,51.23,甲术",
            "a table of patients, not a catalog: it has the column A (病案号)",
        ),
        (&"51.23\t甲术\n47.01\t乙术\n".repeat(9), "a table of patients"),
        ("A1,男,51.23,甲术\nA2,女,47.01,乙术", "a table of patients"),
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
        ("catalogs/insurance-1.0.csv", 12_997, "66.4x01", "经阴道单侧输卵管切除术"),
        ("catalogs/insurance-1.0.csv", 12_997, "00.0101", "头部血管治疗性超声"),
        ("catalogs/beijing-6.01.csv", 7_153, "01.6 001", "颅骨病损切除术"),
        ("catalogs/beijing-8.0.dat", 9_932, "81.62002", "2-3块椎骨融合"),
        ("catalogs/national-clinical-2.0.dat", 12_849, "30.2906", "喉裂开术"),
        ("catalogs/national-clinical-3.0.dat", 13_734, "27.5908", "口内重建术"),
        ("catalogs/national-clinical-3.0-classes.csv", 13_653, "99.9901", "水蛭疗法"),
        ("catalogs/national-clinical-1.xlsx", 12_698, "00.3100", "CT/CTA的计算机辅助外科手术"),
    ] {
        let Some(path) = crate::data_file(file) else { continue };
        let catalog = Catalog::from_file(&std::fs::read(path).unwrap()).unwrap();
        assert_eq!(catalog.entries().len(), count, "{file}");
        assert_eq!(catalog.entry(catalog.find_code(code).unwrap()).name, name);
        assert!(catalog.entries().iter().all(|entry| entry.english.is_none()), "{file}");
        assert!(file::wants_grey(&catalog) == file.contains("insurance"), "{file}");
    }
}

#[test]
fn the_finest_level_is_taken_and_the_summary_says_so() {
    let text = "亚目代码,亚目名称,细目代码,细目名称,条目代码,条目名称,类别
        51.2,甲,51.23,乙术,51.2300,丙术,手术
        51.2,甲,51.23,乙术,51.2301,丁术,
        74.1,戊,74.1x00,己术,,,手术";
    let (catalog, summary) = file::read(&SYSTEM, text.as_bytes()).unwrap();
    assert_eq!(pairs(&catalog), [("51.2300", "丙术"), ("51.2301", "丁术"), ("74.1x00", "己术")]);
    let expected = "3 entries, with codes from E (条目代码), the finest level, and names from F (条目名称); \
        also 类别; for example 51.2300 丙术, 51.2301 丁术, 74.1x00 己术";
    assert_eq!(summary.to_string(), expected);
}

#[test]
fn vendors_codes_are_read_and_audited_as_they_are_spelled() {
    let codes = ["06.4 001", "17.972E0", "51.224", "51.23001", "74.1002"];
    for gap in [" ", ",", "\t"] {
        let catalog = read(
            &codes
                .iter()
                .zip("甲乙丙丁戊".chars())
                .map(|(code, name)| format!("{code}{gap}{name}术\n"))
                .collect::<String>(),
        );
        assert!(pairs(&catalog).iter().map(|pair| pair.0).eq(codes), "{gap:?}");
        let checks =
            audit(&catalog, &codes.join(" "), "", &(&Record::no_match("", Reason::Empty)).into());
        assert_eq!(checks.iter().map(|check| check.1).collect::<Vec<_>>(), [None; 5]);
    }
    let lost = read("6.4001,甲术\n51.2301,乙术\n51.23001,丙术\n47.01001,丁术\n47.01002,戊术");
    assert_eq!(
        pairs(&lost).iter().map(|pair| pair.0).collect::<Vec<_>>(),
        ["06.4001", "47.01001", "47.01002", "51.23001", "51.23010"]
    );
}

#[test]
fn other_columns_are_carried_and_a_grey_column_or_list_marks_its_codes() {
    let greys =
        |catalog: &Catalog| catalog.entries().iter().map(|entry| entry.grey).collect::<Vec<_>>();
    let text = "序号,编码,名称,拼音码,手术级别,是否灰码\n1,47.0100,甲术,JS,3,是\n2,47.0101,乙术,YS,,否\n3,51.2300,丙术,BS,4,";
    let catalog = read(text);
    assert_eq!(greys(&catalog), [true, false, false]);
    let details: Vec<_> =
        catalog.entries()[0].details.iter().map(|one| (&*one.title, &*one.value)).collect();
    assert_eq!((details, catalog.entries()[1].details.len()), (vec![("手术级别", "3")], 0));
    assert_eq!(greys(&read("编码,名称,备注\n47.0100,甲术,灰码\n47.0101,乙术,新增")), [true, false]);
    for list in [
        text,
        "\u{feff}47.0100\r\n",
        "灰码,灰码名称\n47.0100,腹腔镜下阑尾切除术",
        "47.01",
        "47.0100 甲术",
    ] {
        assert_eq!(file::grey_codes(list.as_bytes(), &catalog).unwrap(), ["47.0100"], "{list}");
    }
    assert!(matches!(file::grey_codes(b"51.2200", &catalog), Err(file::Error::GreyMisfit(0, 1))));
    assert!(matches!(
        file::grey_codes(b"47.0100\n47.0101\n51.2300", &catalog),
        Err(file::Error::MostlyGrey)
    ));
    assert!(matches!(file::grey_codes(b"junk", &catalog), Err(file::Error::NoGreyCodes(_))));
    let merged = file::merged(vec![read("47.0100 丁术"), catalog]).unwrap();
    assert_eq!(pairs(&merged), [("47.0100", "丁术"), ("47.0101", "乙术"), ("51.2300", "丙术")]);
}

#[test]
fn a_mapping_is_read_from_the_side_that_fits() {
    let clinical = read("01.2400 开颅术\n51.2300 胆囊切除术");
    let titled =
        "医保版与临床版对照表,\n医保版编码,临床版编码\n01.2400x009,01.2400\n51.2300,51.2300";
    for file in [
        titled,
        "01.2400 01.2400x009\n51.2300 51.2300",
        "01.2400x009 01.2400\n51.2300 51.2300",
        "医保编码,名称,临床版编码\n01.2400x009,开颅术,01.2400\n51.2300,胆囊切除术,51.2300",
        "1.24\t01.2400x009\n51.23\t51.23",
    ] {
        let mapping = Mapping::read(file.as_bytes(), &clinical).unwrap();
        assert_eq!(mapping.get("01.2400")[0].code, "01.2400x009", "{file}");
        assert_eq!(mapping.get("51.2300")[0].code, "51.2300", "{file}");
        assert!(!mapping.direction().gives_clinical, "{file}");
    }
    let back = Mapping::read(titled.as_bytes(), &read("01.2400x009 开颅术")).unwrap();
    assert_eq!(
        (&*back.get("01.2400x009")[0].code, back.direction().gives_clinical),
        ("01.2400", true)
    );
    assert_eq!(
        back.direction().to_string(),
        "maps the catalog's codes in column A (医保版编码) to column B (临床版编码)"
    );
    assert!(matches!(
        Mapping::read(titled.as_bytes(), &Catalog::builtin()),
        Err(MappingError::Misfit(..))
    ));
    assert!(matches!(
        Mapping::read("51.23 胆囊".as_bytes(), &clinical),
        Err(MappingError::NoColumns(_))
    ));
}

#[test]
fn published_mappings_and_grey_lists_fit_their_catalogs() {
    let Some(folder) = crate::data_file("catalogs") else { return };
    let bytes = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let catalog = |name: &str| Catalog::from_file(&bytes(name)).unwrap();
    for (name, mapping, from) in [
        ("national-clinical-2.0.dat", "clinical-to-insurance.dat", "A"),
        ("national-clinical-3.0.dat", "clinical-to-insurance.dat", "A"),
        ("insurance-2.0.dat", "clinical-to-insurance.dat", "B"),
        ("beijing-8.0.dat", "beijing-8.0-to-insurance.csv", "A (北京临床版编码v8.0)"),
    ] {
        assert_eq!(
            Mapping::read(&bytes(mapping), &catalog(name)).unwrap().direction().from,
            from,
            "{name}"
        );
    }
    let grey = bytes("insurance-2.0-grey.dat");
    assert_eq!(file::grey_codes(&grey, &catalog("insurance-2.0.dat")).unwrap().len(), 2_241);
    assert!(matches!(
        file::grey_codes(&grey, &Catalog::builtin()),
        Err(file::Error::GreyMisfit(0, 2_241))
    ));
}
