//! `guiyi normalize`, run as a user runs it.

use crate::tables::rows;
use serde_json::Value;
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Output, Stdio},
};
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;

const EXPORT: &str =
    "三月手术\n病案号,手术名称,手术编码\n0012,腹腔镜下胆囊切除术,51.2200\n\n0013,-,\n";

/// Starts the command in a folder that holds `files`.
fn start(files: &[(&str, &[u8])], arguments: &[&str]) -> (Child, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_guiyi"));
    command.arg("normalize").args(arguments).current_dir(&folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    (command.spawn().unwrap(), folder)
}

pub fn run(
    files: &[(&str, &[u8])],
    arguments: &[&str],
    input: impl AsRef<[u8]>,
) -> (Output, TempDir) {
    let (mut child, folder) = start(files, arguments);
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    (child.wait_with_output().unwrap(), folder)
}

pub fn records(output: &Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn each_line_gives_one_record_in_order_from_a_pipe_or_a_list() {
    let overlong = "术".repeat(600);
    let lines = ["腹腔镜下胆囊切除术", "", "胃镜检查,活检", &overlong, "腹腔镜下胆囊切除术", ""];
    let text = lines.join("\n") + "\n";
    let piped = records(&run(&[], &[], &text).0);
    assert_eq!(piped.iter().map(|record| &record["text"]).collect::<Vec<_>>(), lines);
    assert_eq!(piped[0]["entities"][0]["code"], "51.23");
    assert_eq!(piped[1]["status"], "no_match");
    let gbk = encoding_rs::GBK.encode(&text).0;
    assert_eq!(records(&run(&[("list.txt", &gbk)], &["list.txt"], "").0), piped);
}

#[test]
fn a_line_is_answered_before_the_next_comes_and_a_closed_pipe_is_no_error() {
    let (mut child, _folder) = start(&[], &[]);
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    input.write_all("腹腔镜下胆囊切除术\n".as_bytes()).unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("51.23"));
    while input.write_all(b"\n").is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_table_comes_back_with_its_rows_and_an_audit() {
    let files = [("in.csv", &*encoding_rs::GBK.encode(EXPORT).0)];
    let listed = records(&run(&files, &["in.csv"], "").0);
    assert_eq!((listed.len(), &listed[0]["row"]), (2, &3.into()));
    assert_eq!(listed[0]["audit"][0], "disagrees");
    for name in ["out.csv", "out.xlsx"] {
        let (_, folder) = run(&files, &["in.csv", "-o", name], "");
        let rows = rows(&fs::read(folder.path().join(name)).unwrap());
        assert_eq!(rows[1][..5], ["病案号", "手术名称", "手术编码", "code", "name"]);
        assert_eq!(rows[2][..4], ["0012", "腹腔镜下胆囊切除术", "51.2200", "51.23"]);
        assert_eq!((rows[3].len(), rows[4][5].as_str()), (0, "no_match"));
    }
}

#[test]
fn an_ambiguous_table_names_its_columns_and_leaves_no_output() {
    let files = [("in.csv", "甲,乙\n阑尾切除术,腹腔镜下胆囊切除术\n".as_bytes())];
    let (output, folder) = run(&files, &["in.csv", "-o", "out.csv"], "");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("A (甲), B (乙). Choose with --column"), "{message}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    for column in ["乙", "b", "2"] {
        let chosen = records(&run(&files, &["in.csv", "--column", column], "").0);
        assert_eq!((chosen.len(), &chosen[0]["text"]), (1, &"腹腔镜下胆囊切除术".into()));
    }
}

#[test]
fn decisions_answer_their_text_and_those_that_do_not_fit_are_named() {
    let file = r#"{"format":"guiyi-decisions","version":1,"decisions":[
        {"text":"丙术","entries":[{"code":"51.23","name":"腹腔镜下胆囊切除术"}],"catalog":"other"},
        {"text":"甲术","entries":[{"code":"51.2300","name":"乙术"}],"catalog":"other"}]}"#;
    let (output, _) =
        run(&[("d.json", file.as_bytes())], &["--decisions", "d.json"], "甲术\n丙术\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("51.2300 is not in this catalog"));
    let records = records(&output);
    assert_eq!((records[0].get("confirmed"), &records[1]["confirmed"]), (None, &true.into()));
    assert_eq!(records[1]["entities"][0]["code"], "51.23");
}

#[test]
fn the_terminal_table_is_aligned_and_holds_no_control_character() {
    let input = "腹腔镜下胆囊切除术\n\x1b[2J 腹腔镜下胆囊切除术 LC\n";
    let text = String::from_utf8(run(&[], &["--format", "table"], input).0.stdout).unwrap();
    let offset = |line: &str| line.split_once("51.23").map(|(before, _)| before.width());
    let offsets: Vec<_> = text.lines().filter_map(offset).collect();
    assert_eq!(offsets, [text.find("CODE").unwrap(); 2]);
    assert!(!text.contains('\x1b'));
}

#[test]
fn notes_give_their_mentions_from_lines_or_from_a_table() {
    let note = "患者今日在全麻下行腹腔镜下胆囊切除术,术程顺利。";
    let piped = records(&run(&[], &["--notes"], format!("{note}\n\n")).0);
    let mention = &piped[0]["mentions"][0];
    assert_eq!((&mention["start"], &mention["end"]), (&9.into(), &18.into()));
    assert_eq!(mention["entities"][0]["code"], "51.23");
    let by_baseline = records(&run(&[], &["--notes", "--method", "bm25"], note).0);
    assert_eq!(mention["status"], "confident");
    assert_eq!(by_baseline[0]["mentions"][0]["status"], "review");
    assert_eq!(piped[1]["mentions"], serde_json::json!([]));
    let file = format!("病案号,小结\n0012,\"{note}\"\n");
    let (output, _) =
        run(&[("in.csv", file.as_bytes())], &["in.csv", "--notes", "--format=csv"], "");
    let rows = rows(&output.stdout);
    assert_eq!(rows[1][..7], ["0012", note, "腹腔镜下胆囊切除术", "9", "18", "", "51.23"]);
}

#[test]
fn an_overlong_note_is_refused_and_stops_no_other() {
    let input = "术".repeat(guiyi::notes::MAX_CHARS + 1) + "\n无\n";
    let (output, _) = run(&[("in.txt", input.as_bytes())], &["in.txt", "--notes"], "");
    assert_eq!((output.status.code(), output.stdout.lines().count()), (Some(1), 2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("note 1: the note has 100001"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let (output, _) = run(&[], &["-o", "/dev/full"], "阑尾切除术\n");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

fn message(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

#[test]
fn the_output_never_replaces_an_input() {
    let catalog = "51.2300 腹腔镜下胆囊切除术\n47.0100 阑尾切除术".as_bytes();
    let files = [
        ("in.csv", EXPORT.as_bytes()),
        ("c.csv", catalog),
        ("g.csv", b"47.0100"),
        ("m.csv", b"51.2300,51.2300"),
    ];
    for (name, bytes) in files {
        let arguments = format!("in.csv --catalog c.csv --grey g.csv --mapping m.csv -o ./{name}");
        let (output, folder) = run(&files, &arguments.split(' ').collect::<Vec<_>>(), "");
        assert!(message(&output).contains("is an input"), "{name}: {}", message(&output));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_leaves_no_file() {
    for signal in ["-INT", "-KILL"] {
        let (mut child, folder) = start(&[], &["-o", "out.csv"]);
        // More than a pipe holds, so the command has started on its output when this returns.
        let mut input = child.stdin.take().unwrap();
        input.write_all("脾切除术\n".repeat(20_000).as_bytes()).unwrap();
        Command::new("bash")
            .args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap();
        // A test run in the background inherits an ignored interrupt.
        std::thread::sleep(std::time::Duration::from_millis(200));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "{signal}");
    }
}

#[test]
fn standard_input_is_told_apart_as_a_file_is() {
    let (output, _) = run(&[], &[], b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01");
    assert!(output.stdout.is_empty() && message(&output).contains("neither a workbook nor text"));
    let listed = records(&run(&[], &[], include_bytes!("../../fuzz/seeds/table.dbf")).0);
    assert_eq!((listed.len(), &listed[0]["column"]), (2, &"SSJCZMC1".into()));
}

#[test]
fn the_command_says_what_it_understood_and_gives_no_grey_code() {
    let catalog =
        "编码,名称,类别\n51.2300,腹腔镜下胆囊切除术,手术\n51.2200,胆囊切除术,手术".as_bytes();
    let more = "51.2301 腹腔镜下残余胆囊切除术".as_bytes();
    let files =
        [("in.csv", EXPORT.as_bytes()), ("c.csv", catalog), ("d.txt", more), ("g.txt", b"51.2300")];
    let arguments = "in.csv --catalog c.csv --catalog d.txt --grey g.txt --format csv";
    let (output, _) = run(&files, &arguments.split(' ').collect::<Vec<_>>(), "");
    for line in [
        "c.csv: 2 entries, with codes from A (编码) and names from B (名称); also 类别",
        "g.txt: 1 grey codes",
        "codes B (手术名称); audits C (手术编码)",
    ] {
        assert!(message(&output).contains(line), "{}", message(&output));
    }
    let rows = rows(&output.stdout);
    assert_eq!(rows[1].last().unwrap(), "catalog_类别");
    assert_ne!(rows[2][3], "51.2300");
}

#[test]
fn a_note_stands_once_beside_its_mentions_and_must_fit_excel() {
    let note = "今日在全麻下行脾切除术，术程顺利。".repeat(3);
    let file = format!("病案号,小结\n0012,{note}\n");
    let (from_table, _) =
        run(&[("in.csv", file.as_bytes())], &["in.csv", "--notes", "--format=xlsx"], "");
    let (from_lines, _) = run(&[], &["--notes", "--format=csv"], &note);
    for (output, column) in [(from_table, 1), (from_lines, 0)] {
        let notes: Vec<_> =
            rows(&output.stdout).into_iter().skip(1).map(|row| row[column].clone()).collect();
        assert_eq!(notes, [&note, "", ""]);
    }
    let file = format!("{file}0013,{}", "好".repeat(40_000));
    let (output, _) =
        run(&[("in.csv", file.as_bytes())], &["in.csv", "--notes", "-o", "out.xlsx"], "");
    assert!(
        message(&output)
            .contains("row 3: a workbook holds no more than 32767 characters in a cell")
    );
}
