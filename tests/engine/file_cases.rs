//! The command on files in the shapes that hospitals send. They lie beside the data folder.

use crate::{
    normalize::{records, run},
    tables::{rows, texts},
};
use guiyi::table::{self, Visibility};
use serde_json::{Value, json};
use std::{fs, path::PathBuf, process::Output};

const THREE: [&str; 3] = ["腹腔镜下胆囊切除术", "腹腔镜下阑尾切除术", "甲状腺全部切除术"];

struct Cases(PathBuf);

fn cases() -> Option<Cases> {
    crate::data_file("../cases/files").and_then(|folder| folder.canonicalize().ok()).map(Cases)
}

impl Cases {
    /// Runs `guiyi normalize`. An argument that names one of the files stands for its path.
    fn run(&self, arguments: &str, input: &str) -> Output {
        let path = |word: &str| Some(self.0.join(word)).filter(|path| path.is_file());
        let words = arguments
            .split(' ')
            .map(|word| path(word).map_or(word.into(), |path| path.display().to_string()));
        run(&[], &words.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>(), input).0
    }

    /// The value at `pointer` in each record.
    fn each(&self, arguments: &str, input: &str, pointer: &str) -> Value {
        let records = records(&self.run(arguments, input));
        records.iter().map(|record| record.pointer(pointer).cloned().unwrap_or_default()).collect()
    }
}

#[test]
fn workbooks_come_back_whole() {
    let Some(cases) = cases() else { return };
    let before =
        table::read(&fs::read(cases.0.join("cell-types.xlsx")).unwrap()).unwrap().remove(0);
    for shape in ["input", "entry"] {
        let export = |name: &str| {
            table::read(&cases.run(&format!("{name} --format xlsx --row-per {shape}"), "").stdout)
                .unwrap()
        };
        let after = export("cell-types.xlsx").remove(0);
        for (row, column) in
            (0..before.rows.len()).flat_map(|row| (0..3).map(move |column| (row, column)))
        {
            assert_eq!(after.value(row, column), before.value(row, column), "{shape}");
        }
        let sheets = export("hidden.xlsx");
        let visibilities: Vec<_> = sheets.iter().map(|sheet| sheet.visibility).collect();
        assert_eq!(visibilities, [Visibility::Shown, Visibility::VeryHidden, Visibility::Hidden]);
        assert_eq!((&sheets[0].hidden_rows, &sheets[0].hidden_columns), (&[2].into(), &[1].into()));
        let notes =
            table::read(&cases.run("notes-two-sheets.xlsx --notes --format xlsx", "").stdout)
                .unwrap();
        assert_eq!((&*texts(&notes[1])[0][1], notes[1].cell(1, 1)), ("病案号", "2"));
    }
    let csv = cases.run("hidden.xlsx --format csv", "");
    assert_eq!(rows(&csv.stdout).len(), 5);
    assert!(
        String::from_utf8_lossy(&csv.stderr).contains("leaves out the hidden sheets: 名单, 旧")
    );
    let notes = rows(&cases.run("notes-two-sheets.xlsx --notes --format csv", "").stdout);
    assert_eq!(notes[3][..3], ["2", "", "患者今日在全麻下行阑尾切除术，术程顺利。"]);
    assert_eq!(rows(&cases.run("zeros.xls --format csv", "").stdout)[1][0], "00000123");
}

#[test]
fn nothing_is_skipped() {
    let Some(cases) = cases() else { return };
    assert_eq!(records(&cases.run("continued-sheets.xlsx", "")).len(), 59);
    assert_eq!(cases.each("merged-down.xlsx", "", "/entities/0/code")[1], "51.23");
    for name in ["header-mixed.xlsx", "header-grouped.xlsx"] {
        assert_eq!(
            cases.each(name, "", "/recorded"),
            json!(["51.2300", "54.5100", "47.0100", "06.4x00", "40.4100"])
        );
        assert_eq!(cases.each(name, "", "/column")[1], "其他手术名称");
    }
    for name in ["hqms-p.csv", "code-title.csv"] {
        assert_eq!(cases.each(name, "", "/audit")[0], json!(["disagrees"]), "{name}");
    }
    assert_eq!(cases.each("stray-quote.csv", "", "/text")[1], "\"T\"管引流术");
}

#[test]
fn every_format_gives_the_same_three_rows() {
    let Some(cases) = cases() else { return };
    let names = "tab-quoted.csv tab-after.csv html-style.xls html-mht.xls xml2003.xls n041.dbf \
        dimension-row0.xlsx biff5-1252.xls biff5-no-codepage.xls";
    for name in names.split(' ') {
        assert_eq!(cases.each(name, "", "/text"), json!(THREE), "{name}");
        assert_eq!(
            cases.each(name, "", "/recorded"),
            json!(["51.2300", "47.0100", "06.4x00"]),
            "{name}"
        );
    }
}

#[test]
fn catalogs_and_mappings_are_understood() {
    let Some(cases) = cases() else { return };
    for (catalog, text, code) in [
        ("catalog-levels.csv", "腹腔镜下残余胆囊切除术", "51.2301"),
        ("catalog-beijing.txt", "子宫下段横切口剖宫产", "74.1002"),
        ("catalog-five-digit.txt", "腹腔镜下胆囊切除术", "51.224"),
        ("catalog-padded.txt", "甲状腺全部切除术", "06.4 001"),
    ] {
        assert_eq!(
            cases.each(&format!("--catalog {catalog}"), text, "/entities/0/code"),
            json!([code])
        );
    }
    let audited = rows(&cases.run("recorded-beijing.csv --catalog catalog-beijing.txt --catalog catalog-padded.txt --format csv", "").stdout);
    assert_eq!(audited.iter().map(|row| &row[8]).collect::<Vec<_>>(), ["audit", "ok", "ok"]);
    let refused = cases.run("--mapping mapping.csv", THREE[0]);
    assert!(
        !refused.status.success()
            && String::from_utf8_lossy(&refused.stderr).contains("does not fit this catalog")
    );
    let clinical = [("c.txt", "37.8300x002 甲起搏器置入术".as_bytes())];
    let mapping = cases.0.join("mapping-titled.csv").display().to_string();
    let mapped = records(
        &run(&clinical, &["--catalog", "c.txt", "--mapping", &mapping], "甲起搏器置入术").0,
    );
    assert_eq!(mapped[0]["insurance"][0][0]["code"], "00.5000x004");
}

#[test]
fn decisions_answer_as_in_the_page() {
    let Some(cases) = cases() else { return };
    for (name, text) in
        [("decisions-brackets.json", "胆囊切除术(51.22)"), ("decisions-case.json", "LC术")]
    {
        assert_eq!(
            cases.each(&format!("--decisions {name}"), text, "/entities/0/code"),
            json!(["51.22"])
        );
    }
    let [bulk, alone] = ["--decisions decisions-bulk.json", "-"]
        .map(|arguments| records(&cases.run(arguments, "肝切除术")).remove(0));
    assert_eq!(bulk["confirmed"], true);
    if bulk["entities"][0]["code"] == alone["entities"][0]["code"] {
        assert_eq!(
            (&bulk["status"], &bulk["confidence"]),
            (&alone["status"], &alone["confidence"])
        );
    } else {
        assert_ne!(bulk["confidence"], 1.0);
    }
}
