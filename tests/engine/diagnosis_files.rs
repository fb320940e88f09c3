//! Catalogs, grey lists and mappings of ICD-10, as hospitals keep them.

use crate::imports::workbook;
use guiyi::{
    SYSTEMS,
    catalog::{
        Catalog,
        file::{self, CodeFile},
    },
    diagnosis::SYSTEM,
    procedure,
    review::{Bundled, Mapping, Workspaces},
};
use rand::prelude::*;

const CATALOG: &str = "A01.001+K77.0* 伤寒性肝炎\nC34.100 肺上叶恶性肿瘤\nC56xx02 卵巢癌\n\
    I10.x00x002 高血压\nK80.100 胆囊结石伴有其他胆囊炎\nK80.101 胆囊结石伴慢性胆囊炎\n";

fn read(file: impl AsRef<[u8]>) -> Catalog {
    Catalog::read(&SYSTEM, file.as_ref()).unwrap()
}

fn codes(catalog: &Catalog) -> Vec<&str> {
    catalog.entries().iter().map(|entry| entry.code.as_str()).collect()
}

#[test]
fn every_layout_gives_the_same_entries() {
    let expected = ["A01.001+K77.0*", "I10.x00x002"];
    for (layout, file) in [
        ("spaces", "A01.001+K77.0* 伤寒性肝炎\nI10.x00x002 高血压"),
        ("name first", "疾病名称,疾病编码\n伤寒性肝炎,A01.001+K77.0*\n高血压,I10.x00x002"),
        ("typed", "Ａ01.001＋K77.0＊\t伤寒性肝炎\nI10.×00×002\t高血压"),
        ("附加编码", "主要编码,附加编码,疾病名称\nA01.001+,K77.0*,伤寒性肝炎\nI10.x00x002,,高血压"),
        ("no dagger", "主要编码,疾病名称,星号编码\nA01.001,伤寒性肝炎,K77.0*\nI10.x00x002,高血压,"),
        ("no header", "A01.001†,K77.0*,伤寒性肝炎\nI10.x00x002,,高血压"),
        (
            "blocks",
            "A00-A09,肠道传染病\nA01.001+K77.0*,伤寒性肝炎\nI10～I15,高血压病\nI10.x00x002,高血压",
        ),
        ("a version", "版本,编码,名称\n2.0,A01.001+K77.0*,伤寒性肝炎\n2.0,I10.x00x002,高血压"),
        (
            "levels",
            "节代码范围,类目代码,类目名称,亚目代码,亚目名称,诊断代码,诊断名称\n\
             A00-A09,A01,伤寒和副伤寒,A01.0,伤寒,A01.001+K77.0*,伤寒性肝炎\n\
             I10-I15,I10,原发性高血压,I10.x,原发性高血压,I10.x00x002,高血压",
        ),
    ] {
        let catalog = read(file);
        assert_eq!(codes(&catalog), expected, "{layout}");
        assert_eq!(catalog.entries()[1].name, "高血压", "{layout}");
        assert!(catalog.entries()[1].details.is_empty(), "{layout}");
    }
}

#[test]
fn morphologies_come_from_a_sheet_or_a_column_of_their_own() {
    let sites = "编码,名称\nC22.000,肝细胞癌\nC34.100,肺上叶恶性肿瘤";
    let sheets = workbook(&[("疾病", sites), ("肿瘤形态学", "形态学编码,名称\n81400/3,腺癌")]);
    let column = "主要编码,附加编码,名称\nC22.000,M81700/3,肝细胞癌\nC34.100,,肺上叶恶性肿瘤\n,M81400/3,腺癌";
    for file in [&sheets[..], column.as_bytes()] {
        assert_eq!(codes(&read(file)), ["C22.000", "C34.100", "M81400/3"]);
    }
}

#[test]
fn one_file_may_serve_both_systems() {
    let diagnoses = "K35.800,急性阑尾炎\nK80.100,胆囊结石伴胆囊炎\n";
    let procedures = "47.0100,腹腔镜下阑尾切除术\n51.2300,腹腔镜下胆囊切除术\n";
    let sheets = workbook(&[("诊断", diagnoses), ("说明", "仅供内部使用"), ("手术", procedures)]);
    for bytes in [sheets, format!("编码,名称\n{diagnoses}{procedures}").into_bytes()] {
        let (file, mut workspaces) = (CodeFile::read(&bytes).unwrap(), Workspaces::new(Bundled));
        assert_eq!(file.systems(), SYSTEMS);
        let grey = CodeFile::read(b"K80.100\nK80.200\n51.2300\n51.2200\n").unwrap();
        for system in SYSTEMS {
            assert_eq!(workspaces.add_catalog(system, &file).unwrap().entries, 2);
            assert_eq!(workspaces.add_grey(system, &grey).unwrap(), 1);
        }
        assert_eq!(codes(workspaces.catalog(&SYSTEM)), ["K35.800", "K80.100"]);
        assert_eq!(codes(workspaces.catalog(&procedure::SYSTEM)), ["47.0100", "51.2300"]);
    }
}

#[test]
fn a_file_of_the_other_system_is_named_as_such() {
    let procedures = Catalog::builtin();
    for cause in [
        Catalog::from_file(CATALOG.as_bytes()).unwrap_err().to_string(),
        file::grey_codes(b"K80.100\n", &procedures).unwrap_err().to_string(),
        Mapping::read(b"K80.101 K80.100x001\n", &procedures).unwrap_err().to_string(),
    ] {
        assert_eq!(cause, "this file is for diagnoses (ICD-10), not for procedures (ICD-9-CM-3)");
    }
    let stray = Catalog::read(&SYSTEM, format!("{CATALOG}51.2300 胆囊切除术").as_bytes());
    assert_eq!(stray.unwrap_err().to_string(), "row 7: \"51.2300\" is no code of ICD-10");
}

#[test]
fn grey_lists_and_mappings_find_a_dagger_pair_however_they_write_it() {
    let catalog = read(CATALOG);
    for list in
        ["A01.001+K77.0*", "A01.001†K77.0*", "A01.001+", "主要编码,附加编码\nA01.001,K77.0*"]
    {
        let grey = file::grey_codes(list.as_bytes(), &catalog).unwrap();
        assert!(catalog.with_grey(grey.iter().map(String::as_str)).entries()[0].grey, "{list}");
    }
    for table in [
        "A01.001†K77.0*,伤寒肝炎,A01.002+K77.0*,伤寒性肝炎\nK80.101,胆囊结石,K80.101,胆囊结石",
        "临床版编码,附加编码,名称,医保版编码,医保附加编码,医保名称\n\
         A01.001+,K77.0*,伤寒肝炎,A01.002+,K77.0*,伤寒性肝炎\nK80.101,,胆囊结石,K80.101,,胆囊结石",
    ] {
        let mapping = Mapping::read(table.as_bytes(), &catalog).unwrap();
        let [target] = mapping.get("A01.001+K77.0*") else { panic!("{table}") };
        assert_eq!((&*target.code, &*target.name), ("A01.002+K77.0*", "伤寒性肝炎"), "{table}");
    }
}

#[test]
fn any_mix_of_cells_is_read_or_refused() {
    let cells =
        ["K80.1", "A01.001+", "K77.0*", "51.23", "2.0", "M8140/3", "†", "胆囊炎", "附加编码", ""];
    let (catalog, mut rng) = (read(CATALOG), StdRng::seed_from_u64(16));
    for _ in 0..500 {
        let mut text = String::new();
        for _ in 0..rng.random_range(0..16) {
            text.extend([
                *cells.choose(&mut rng).unwrap(),
                [",", ",", " ", "\n"].choose(&mut rng).unwrap(),
            ]);
        }
        let file = CodeFile::read(text.as_bytes()).unwrap();
        for system in SYSTEMS {
            if let Ok((own, _)) = file.catalog(system) {
                assert!(file.systems().contains(&system) && own.system() == system, "{text}");
            }
        }
        for code in file.grey_codes(&catalog).unwrap_or_default() {
            assert!(catalog.find_code(&code).is_some(), "{text}");
        }
        drop(Mapping::of_file(&file, &catalog));
    }
}

#[test]
fn published_catalogs_load_with_their_grey_list_and_mappings() {
    let Some(folder) = crate::data_file("icd10") else { return };
    let bytes = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let (insurance, national) =
        (read(bytes("insurance-2.0.dat")), read(bytes("national-clinical-2.0.dat")));
    let beijing = read(bytes("beijing-7.0-to-insurance.csv"));
    let sizes = [&insurance, &national, &beijing].map(|catalog| catalog.entries().len());
    assert_eq!(sizes, [33_307, 35_587, 24_528]);
    assert_eq!([&insurance, &national, &beijing].map(file::wants_grey), [true, false, false]);
    let grey = file::grey_codes(&bytes("insurance-2.0-grey.dat"), &insurance).unwrap();
    assert_eq!(grey.len(), 2_695);
    assert!(!file::wants_grey(&insurance.with_grey(grey.iter().map(String::as_str))));
    for (catalog, mapping, from) in [
        (&national, "clinical-to-insurance.dat", "A"),
        (&insurance, "clinical-to-insurance.dat", "B"),
        (&beijing, "beijing-7.0-to-insurance.csv", "A (北京临床版编码v7.0)"),
        (&insurance, "beijing-7.0-to-insurance.csv", "C (医保版编码v2.0)"),
    ] {
        assert_eq!(Mapping::read(&bytes(mapping), catalog).unwrap().direction().from, from);
    }
    let Some(path) = crate::data_file("chip-cdn/beijing-v601.xlsx") else { return };
    let older = read(std::fs::read(path).unwrap());
    assert!(older.entries().len() > 37_000 && older.find_code("M814000/3").is_some());
}
