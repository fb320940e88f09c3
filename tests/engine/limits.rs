//! The command at and past its limits, under caps on memory and processor time.

use guiyi::{catalog, notes, table};
use std::{
    fs,
    io::{Cursor, Write},
    process::{Command, Output},
};

/// Runs `guiyi ARGUMENTS` in a shell, beside a file named `input`. Going past a cap kills it.
///
/// The cap on time is many times what any of these needs, and far below what quadratic work would.
fn capped(megabytes: usize, arguments: &str, input: &[u8]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let script = format!("ulimit -v {} -t 60; exec \"$0\" {arguments}", megabytes << 10);
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_guiyi")]).current_dir(&folder);
    // Each thread reserves a stack, so the need would otherwise depend on the machine.
    shell.env("RAYON_NUM_THREADS", "2").output().unwrap()
}

/// A catalog of distinct made-up names, spread over the categories.
fn catalog_of(entries: usize) -> String {
    let character = |number: usize| char::from_u32(0x4e00 + number as u32).unwrap();
    let row = |at| {
        let (first, second) = (character(at % 500), character(at / 500));
        format!("{:02}.{:04} {first}{second}切除术\n", at % 100, at / 100)
    };
    (0..entries).map(row).collect()
}

/// A workbook with a part that says it is small, and unpacks to 64 MB.
fn understated_workbook() -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&vec![b' '; 64 << 20]).unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let listing = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[listing + 24..listing + 28].copy_from_slice(&100u32.to_le_bytes());
    bytes
}

#[test]
fn input_past_a_limit_is_refused_with_its_cause() {
    let cases: [(&str, Vec<u8>, &str); 8] = [
        ("normalize /dev/zero", vec![], "more than 200 MB"),
        ("normalize --catalog /dev/zero input", "脾切除".into(), "more than 200 MB"),
        ("normalize --decisions /dev/zero input", "脾切除".into(), "more than 200 MB"),
        ("normalize input", "术\n".repeat(table::MAX_ROWS + 1).into(), "more than 1000000 rows"),
        ("normalize input", understated_workbook(), "damaged"),
        ("normalize --notes <input", "术".repeat(notes::MAX_CHARS + 1).into(), "limit is 100000"),
        ("explain 脾切除 --catalog input", catalog_of(catalog::MAX_ENTRIES + 1).into(), "200000"),
        ("diseases input", "gout ".repeat(1 << 20).into(), "limit"),
    ];
    for (arguments, input, cause) in cases {
        let output = capped(1024, arguments, &input);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {message}");
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_line_larger_than_memory_is_refused_and_the_next_is_coded() {
    let lines = "<(head -c 600M /dev/zero | tr '\\0' a; echo; echo 脾切除)";
    let output = capped(512, &format!("normalize < {lines}"), b"");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let records: Vec<serde_json::Value> = (output.stdout.split(|byte| *byte == b'\n'))
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    assert_eq!(records[0]["reason"], "too_long");
    assert_eq!(records[1]["entities"][0]["code"], "41.5");
}

#[test]
fn a_wide_table_goes_to_xlsx_in_bounded_memory() {
    let row = format!("0012,脾切除术{}\n", ",1234.25,普外科,2024-03-09".repeat(66));
    let table = format!("病案号,手术名称{}\n{}", ",项目".repeat(198), row.repeat(20_000));
    let output = capped(800, "normalize input -o coded.xlsx", table.as_bytes());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn input_of_ten_times_the_usual_size_is_coded() {
    let table = format!("病案号,手术名称\n{}", "0012,脾切除术\n".repeat(500_000));
    let note = "今日在全麻下行脾切除术，术程顺利。".repeat(5_000);
    let cases = [
        ("normalize input --format csv", table, "41.5", 500_000),
        ("normalize --notes <input", note, "\"41.5\"", 5_000),
        ("normalize --catalog input <<<一一切除术", catalog_of(140_000), "\"00.0000\"", 1),
        ("diseases input", "She has gout. ".repeat(5_000), "D006073", 5_000),
    ];
    for (arguments, input, code, at_least) in cases {
        let output = capped(1024, arguments, input.as_bytes());
        assert!(output.status.success(), "{arguments}: {}", output.status);
        let found = String::from_utf8_lossy(&output.stdout).matches(code).count();
        assert!(found >= at_least, "{arguments}: {found}");
    }
}
