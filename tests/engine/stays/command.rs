//! `guiyi check`, run as a user runs it.

use serde_json::{Value, json};
use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

fn check(table: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_guiyi"))
        .arg("check")
        .arg(table)
        .args(arguments)
        .output()
        .unwrap()
}

fn records(output: Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn each_stay_gets_a_record_and_a_hospitals_extension_is_no_fault_without_its_catalog() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("march.csv");
    let rows = "患者号,性别,主要诊断编码,主要手术名称,主要手术编码\n007,男,N40.x00,,74.1x01\n008,女,K80.101,腹腔镜下胆囊切除术,\n009,女,K35.800x001,,47.0100\n";
    fs::write(&table, rows).unwrap();
    let all =
        records(check(&table, &["--role", "患者号=id", "--no-check", "unsupported,missing_code"]));
    assert_eq!(
        (&all[0]["row"], &all[0]["id"], &all[0]["findings"][0]["rule"]),
        (&json!(2), &json!("007"), &json!("sex"))
    );
    assert_eq!(all[0]["findings"][0]["columns"], json!(["性别", "主要手术编码"]));
    assert_eq!(all[1]["procedures"][0]["code"], "51.23");
    assert_eq!(
        Vec::from_iter(all.iter().map(|one| one["findings"].as_array().unwrap().len())),
        [1, 1, 0]
    );
    assert_eq!(all[1]["findings"][0]["rule"], "uncoded");
    for (arguments, words) in [
        (["--no-check", "sexx"], "principal_order"),
        (["--role", "姓名=id"], "患者号"),
        (["--role", "A=name"], "doctor"),
    ] {
        let output = check(&table, &arguments);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(words),
            "{arguments:?}"
        );
    }
}

#[test]
fn normalize_too_leaves_each_row_of_a_mixed_text_its_own_code() {
    let rows = "手术名称,手术编码\n有创呼吸机辅助通气,96.71\n有创呼吸机辅助通气,96.72\n有创呼吸机辅助通气,\n";
    let catalog = guiyi::catalog::Catalog::builtin();
    let entry = catalog.entry(catalog.find_code("96.72").unwrap());
    let decision = json!({"text": "有创呼吸机辅助通气", "entries": [{"code": entry.code, "name": entry.name}], "catalog": ""});
    let decisions =
        json!({"format": "guiyi-decisions", "version": 2, "decisions": [decision]}).to_string();
    let files = [("a.csv", rows.as_bytes()), ("d.json", decisions.as_bytes())];
    let run = |format| {
        crate::normalize::run(&files, &["a.csv", "--decisions", "d.json", "--format", format], "").0
    };
    let all = records(run("jsonl"));
    assert_eq!(
        Vec::from_iter(all.iter().map(|one| &one["entities"][0]["code"])),
        ["96.71", "96.72", "96.72"]
    );
    assert!(String::from_utf8(run("csv").stdout).unwrap().contains(",96.71,96.71,"));
}
