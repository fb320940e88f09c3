//! Tables of diagnoses and procedures, from their columns to the command's output.

use crate::{
    imports::workbook,
    normalize::{records, run},
    tables::rows,
};
use guiyi::{
    SYSTEMS, diagnosis,
    review::{Answer, Answers, Export, Import, Shape, Wording},
    system::System,
    table::column_letters,
};
use serde_json::{Value, json};
use std::{fs, process::Output};

const DIAGNOSES: &str = "I10.x00x002 高血压\nK35.800 急性阑尾炎\nK80.100 胆囊结石伴胆囊炎\n";
const PROCEDURES: &str = "47.0100 腹腔镜下阑尾切除术\n51.2300 腹腔镜下胆囊切除术\n";
const STAYS: &str = "病案号,手术名称,主要诊断,主要诊断编码,入院病情,其他诊断1\n\
    0012,腹腔镜下阑尾切除术,急性阑尾炎,K35.800,有,高血压\n0013,,高血压,K80.1,有,\n";
const CATALOGS: &str = "--catalog diagnoses.txt --catalog procedures.txt";
const BOTH: &str = "--system procedures --system diagnoses";

/// Each coded column as its system's initial, its letter and that of its codes.
fn found(systems: &[&'static System], file: &str) -> String {
    let import = Import::read_for(systems, file.as_bytes()).unwrap();
    assert_eq!(import.check(), Ok(()), "{file}");
    let columns = import.sheets().flat_map(|(_, layout)| &layout.columns).map(|column| {
        let code = column.code.map(column_letters).unwrap_or_default();
        format!("{}{}:{code}", &column.system.name[..1], column_letters(column.text))
    });
    columns.collect::<Vec<_>>().join(" ")
}

#[test]
fn each_column_goes_to_its_system_and_finds_its_codes() {
    for (file, expected) in [
        (STAYS, "pB: dC:D dF:"),
        (
            "C03C,C04N,F05,C06x01C,C07x01N,C14x01C,C15x01N\nI10,高血压,1,,,47.01,LA",
            "dB:A dE:D pG:F",
        ),
        (
            "ZYZD,JBDM,RYBQ,QTZD1,JBDM1,RYBQ1,SSJCZBM1,SSJCZMC1\nCOPD,J44.900,1,,,,,",
            "dA:B dD:E pH:G",
        ),
        ("P3,P321,P322,P323,P490,P492\nA1,K35.800,阑尾炎,1,47.0100,甲术", "dC:B pF:E"),
        ("mdtrt_id,diag_type,diag_code,diag_name,maindiag_flag\n1,1,I10.x00,高血压,1", "dD:C"),
        ("号,诊断类型,诊断名称,诊断编码,出院情况\n1,出院诊断,头晕,R42.x00,好转", "dC:D"),
        (
            "门(急)诊诊断,疾病编码,主要诊断,疾病编码,入院病情,病理诊断,疾病编码,病理号\n\
             腹痛,R10.400,胃癌,C16.900,有,腺癌,M81400/3,B12",
            "dA:B dC:D dF:G",
        ),
        ("入院诊断,科室,病理诊断编码\n胃癌,肿瘤科,M81400/3", "dA:"),
        ("主要诊断,主要诊断名称\nK35.800,急性阑尾炎", "dB:A"),
        ("号,主要诊断,,主要手术,\n,编码,名称,编码,名称\n1,K35.8,阑尾炎,47.01,甲术", "dC:B pE:D"),
        ("0012\t肿瘤科\t肺癌\tC34.900\t肺癌根治术\t32.4900", "dC:D pE:F"),
    ] {
        assert_eq!(found(&SYSTEMS, file), expected, "{file}");
        let own = expected.split(' ').filter(|column| column.starts_with('d'));
        assert_eq!(found(&[&diagnosis::SYSTEM], file), own.collect::<Vec<_>>().join(" "), "{file}");
    }
}

#[test]
fn a_reason_reads_rightly_for_a_diagnosis() {
    use guiyi::coder::{Reason, Record};
    let import = Import::read(&diagnosis::SYSTEM, "诊断\n阿司匹林\n否认高血压".as_bytes()).unwrap();
    let answers: Answers = [("阿司匹林", Reason::NotProcedure), ("否认高血压", Reason::Negated)]
        .map(|(text, reason)| (text.to_owned(), Answer::from(&Record::no_match(text, reason))))
        .into_iter()
        .collect();
    let catalog = &diagnosis::catalog();
    for (wording, expected) in [
        (Wording::English, ["not_diagnosis", "negated"]),
        (Wording::Chinese, ["不像诊断", "已否认或排除"]),
    ] {
        let (export, mut csv) =
            (Export { catalog, mapping: None, shape: Shape::Input, wording }, Vec::new());
        export.csv(&import, &answers, &mut csv).unwrap();
        let rows = rows(&csv);
        assert_eq!([&rows[1][6], &rows[2][6]], expected);
    }
}

/// Runs `guiyi normalize` beside the catalogs and `more` files. Gives the file `out.xlsx` too.
fn normalize(arguments: &str, more: &[(&str, &[u8])], input: &str) -> (Output, Vec<u8>) {
    let own = [("diagnoses.txt", DIAGNOSES), ("procedures.txt", PROCEDURES), ("stays.csv", STAYS)];
    let files = [&own.map(|(name, text)| (name, text.as_bytes()))[..], more].concat();
    let (output, folder) = run(&files, &Vec::from_iter(arguments.split_whitespace()), input);
    (output, fs::read(folder.path().join("out.xlsx")).unwrap_or_default())
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn first_code(record: &Value) -> &str {
    record["entities"][0]["code"].as_str().unwrap_or_default()
}

/// The cells under a title, from the top.
fn under(table: &[Vec<String>], title: &str) -> Vec<String> {
    let column = table[0].iter().position(|own| own == title).expect(title);
    table[1..].iter().map(|row| row.get(column).cloned().unwrap_or_default()).collect()
}

#[test]
fn lines_are_coded_in_the_chosen_system() {
    let coded = records(&normalize("--system diagnoses", &[], "不稳定性心绞痛\n").0);
    assert_eq!(first_code(&coded[0]), "I20.0");
    for (system, text, code) in
        [("诊断", "高血压", "I10.x00x002"), ("Procedures", "腹腔镜下胆囊切除术", "51.2300")]
    {
        let output = normalize(&format!("--system {system} {CATALOGS}"), &[], text).0;
        assert_eq!(first_code(&records(&output)[0]), code);
        assert!(said(&output).contains("not used, since it is for"));
    }
}

#[test]
fn one_output_holds_both_systems() {
    let mapping = [("mapping.txt", &b"K35.800 K35.800x001\nK80.100 K80.101\n"[..])];
    let options = format!("stays.csv {BOTH} {CATALOGS} --mapping mapping.txt");
    let listed = records(&normalize(&options, &mapping, "").0);
    let line = |one: &Value| format!("{} {} {}", one["row"], one["system"], first_code(one));
    let expected = [
        r#"2 "procedures" 47.0100"#,
        r#"2 "diagnoses" K35.800"#,
        r#"2 "diagnoses" I10.x00x002"#,
        r#"3 "procedures" "#,
        r#"3 "diagnoses" I10.x00x002"#,
    ];
    assert_eq!(listed.iter().map(line).collect::<Vec<_>>(), expected);
    assert_eq!(
        (&listed[0]["insurance"], &listed[1]["insurance"][0][0]["code"]),
        (&json!(null), &json!("K35.800x001"))
    );
    assert_eq!((&listed[1]["audit"], &listed[4]["audit"]), (&json!(null), &json!(["disagrees"])));
    let piped = normalize(&options.replace("stays.csv", ""), &mapping, STAYS).0;
    assert_eq!(records(&piped), listed);

    let wide = rows(&normalize(&format!("{options} -o out.xlsx"), &mapping, "").1);
    assert_eq!(under(&wide, "病案号"), ["0012", "0013"]);
    assert_eq!(under(&wide, "guiyi_code (手术名称)"), ["47.0100", ""]);
    assert_eq!(under(&wide, "guiyi_insurance_code (主要诊断)"), ["K35.800x001", ""]);
    assert_eq!(under(&wide, "guiyi_code (其他诊断1)"), ["I10.x00x002", ""]);
    let long =
        rows(&normalize(&format!("{options} --format csv --row-per entry"), &mapping, "").0.stdout);
    assert_eq!(under(&long, "guiyi_column")[..3], ["手术名称", "主要诊断", "其他诊断1"]);
    assert_eq!(under(&long, "guiyi_code")[..3], ["47.0100", "K35.800", "I10.x00x002"]);
    assert_eq!(under(&long, "guiyi_insurance_code")[..3], ["", "K35.800x001", ""]);
}

#[test]
fn coding_one_system_keeps_the_results_of_the_other_and_replaces_its_own() {
    let code = |system: &str, file: &[u8]| {
        let options = format!("in.xlsx -o out.xlsx {CATALOGS} --system {system}");
        normalize(&options, &[("in.xlsx", file)], "").1
    };
    let first = code("procedures", &workbook(&[("三月", STAYS)]));
    let second = code("diagnoses", &first);
    assert_eq!(under(&rows(&second), "code"), ["47.0100", ""]);
    assert_eq!(under(&rows(&second), "guiyi_code (主要诊断)"), ["K35.800", "I10.x00x002"]);
    for system in ["diagnoses", "procedures"] {
        assert_eq!(rows(&code(system, &second)), rows(&second), "{system}");
    }
}

#[test]
fn a_later_table_may_order_the_systems_otherwise() {
    let file = "号,手术名称,诊断名称\n1,腹腔镜下胆囊切除术,高血压\n号,诊断名称,手术名称\n2,急性阑尾炎,腹腔镜下阑尾切除术\n";
    let options = format!("in.csv --format csv {BOTH} {CATALOGS}");
    let table = rows(&normalize(&options, &[("in.csv", file.as_bytes())], "").0.stdout);
    assert_eq!(under(&table, "guiyi_code (手术名称)"), ["51.2300", "", "47.0100"]);
    assert_eq!(under(&table, "guiyi_code (诊断名称)"), ["I10.x00x002", "", "K35.800"]);
}

#[test]
fn one_decisions_file_and_each_rule_serve_their_own_system() {
    let decision = |system: &str, code: &str, name: &str| json!({"system": system, "text": "阑尾", "catalog": "", "entries": [{"code": code, "name": name}]});
    let decisions: guiyi::review::Decisions = [
        decision("diagnoses", "K35.800", "急性阑尾炎"),
        decision("procedures", "47.0100", "腹腔镜下阑尾切除术"),
    ]
    .map(|one| serde_json::from_value::<guiyi::review::Decision>(one).unwrap().into())
    .into_iter()
    .collect();
    let decisions = decisions.to_file();
    let files = [
        ("decisions.json", AsRef::<[u8]>::as_ref(&decisions)),
        ("rules.csv", b"pressure,K80.1,,add I10\n"),
        ("in.csv", "诊断名称,手术名称\n阑尾,阑尾\n胆囊结石伴胆囊炎,\n".as_bytes()),
    ];
    let options = format!("in.csv {BOTH} {CATALOGS} --decisions decisions.json --rules rules.csv");
    let listed = records(&normalize(&options, &files, "").0);
    assert_eq!([first_code(&listed[0]), first_code(&listed[1])], ["K35.800", "47.0100"]);
    assert!(listed[0]["confirmed"] == true && listed[1]["confirmed"] == true);
    assert_eq!(listed[2]["entities"][1]["rule"], "pressure");
    let without = normalize(&format!("{options} --no-rule pressure --no-rule robot"), &files, "").0;
    assert_eq!(records(&without)[2]["entities"].as_array().unwrap().len(), 1);
}

#[test]
fn a_slip_between_the_systems_is_refused_with_its_cause() {
    let files = [
        ("only.csv", "出院诊断\n高血压\n".as_bytes()),
        ("rules.csv", b"pressure,K80.1,,add I10\n"),
        ("weights.gguf", guiyi::procedure::Model::BUNDLED),
    ];
    for (arguments, cause) in [
        (
            "--catalog diagnoses.txt",
            "this file is for diagnoses (ICD-10), and procedures are being",
        ),
        ("--system diagnoses --grey procedures.txt", "procedures.txt: this file is for procedures"),
        ("--system diagnoses --model weights.gguf", "weights.gguf: this file is for procedures"),
        ("--rules rules.csv", "rules.csv: this file is for diagnoses"),
        ("only.csv", "there are diagnosis names in A (出院诊断). Give --system diagnoses"),
        (BOTH, "give one --system"),
        ("--system drugs", "possible values: procedures, diagnoses"),
    ] {
        let output = normalize(arguments, &files, "高血压\n").0;
        assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
        assert!(said(&output).contains(cause), "{arguments}: {}", said(&output));
    }
}
