//! How each data file is made from the files of its sources, of which there is at least one.

use crate::{eval::labelled::JsonRow, table};
use anyhow::{Context, Result, bail};
use std::{collections::HashSet, io::Read};

pub type Recipe = fn(&[Vec<u8>]) -> Result<Vec<u8>>;

pub fn whole(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    Ok(files[0].clone())
}

pub fn unzipped(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&files[0][..]).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Abstracts 1, 3, 5… of a gzipped PubTator file.
pub fn odd_abstracts(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let text = String::from_utf8(unzipped(files)?)?.replace('\r', "");
    Ok(String::from_iter(text.split_inclusive("\n\n").step_by(2)).into())
}

/// The header, and rows 1, 3, 5… of a workbook, as tab-separated text.
pub fn odd_rows(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let rows = first_sheet(&files[0])?;
    let kept = rows.iter().take(1).chain(rows.iter().skip(1).step_by(2));
    Ok(lines(kept.map(|row| row.join("\t"))))
}

/// Rows 1, 3, 5… of one of CHIP-CDN's files.
pub fn odd_records(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let rows: Vec<JsonRow> = serde_json::from_slice(&files[0])?;
    let indent = serde_json::ser::PrettyFormatter::with_indent(b" ");
    let mut writer = serde_json::Serializer::with_formatter(Vec::new(), indent);
    serde::Serializer::collect_seq(&mut writer, rows.iter().step_by(2))?;
    Ok(writer.into_inner())
}

/// The rows of the ConText kit whose lower-cased sentence has an even CRC-32.
pub fn even_sentences(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let is_even = |text: &str| crc32fast::hash(text.to_lowercase().as_bytes()).is_multiple_of(2);
    let text = String::from_utf8_lossy(&files[0]);
    Ok(lines(text.lines().filter(|row| row.split('\t').nth(3).is_some_and(is_even))))
}

/// The parts of a scanned book under one header, by the page that starts each row.
pub fn joined_pages(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut parts = files.iter().map(|file| str::from_utf8(file)).collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.lines().nth(1)?.split(',').next()?.parse::<u32>().ok());
    let header = parts[0].trim_start_matches('\u{feff}').lines().take(1);
    Ok(lines(header.chain(parts.iter().flat_map(|part| part.lines().skip(1)))))
}

/// CHIP 2021's rows at 0 and 1 modulo 5, less the texts of Yidu-N7K's test set.
pub fn chip_training(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let [chip, yidu_test, ..] = files else { bail!("a source is missing") };
    Ok(lines(chip_rows(chip, &[0, 1], &yidu_texts(&[yidu_test])?)?))
}

/// CHIP 2021's rows at 2 modulo 5, less the texts of its training rows and of all Yidu-N7K.
pub fn chip_test(files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let [chip, yidu @ ..] = files else { bail!("a source is missing") };
    let mut known = yidu_texts(&Vec::from_iter(yidu))?;
    known.extend(chip_rows(chip, &[0, 1], &known)?.into_iter().map(|row| text_of(row).to_owned()));
    Ok(lines(chip_rows(chip, &[2], &known)?))
}

fn chip_rows<'a>(
    chip: &'a [u8],
    fifths: &[usize],
    known: &HashSet<String>,
) -> Result<Vec<&'a str>> {
    let has_code = |row: &&str| {
        row.split('\t').nth(1).is_some_and(|code| code.starts_with(|c: char| c.is_ascii_digit()))
    };
    let rows = str::from_utf8(chip)?.trim_start_matches('\u{feff}').lines();
    // A header is no row.
    let rows = rows.skip_while(|row| !has_code(row)).enumerate();
    let kept = rows.filter(|(at, row)| fifths.contains(&(at % 5)) && !known.contains(text_of(row)));
    Ok(kept.map(|(_, row)| row).collect())
}

fn text_of(row: &str) -> &str {
    row.split('\t').next().unwrap_or_default().trim()
}

fn yidu_texts(workbooks: &[&Vec<u8>]) -> Result<HashSet<String>> {
    let mut texts = HashSet::new();
    for workbook in workbooks {
        let rows = first_sheet(workbook)?;
        texts.extend(rows.iter().filter_map(|row| Some(row.first()?.trim().to_owned())));
    }
    Ok(texts)
}

fn first_sheet(workbook: &[u8]) -> Result<Vec<Vec<String>>> {
    let sheet = table::read(workbook)?.into_iter().next().context("the workbook is empty")?;
    Ok(sheet.rows.iter().map(|row| row.iter().map(str::to_owned).collect()).collect())
}

fn lines(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    rows.into_iter().flat_map(|row| [row.as_ref().as_bytes(), b"\n"].concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    fn made(recipe: Recipe, files: &[&str]) -> String {
        let files = Vec::from_iter(files.iter().map(|&file| Vec::from(file)));
        String::from_utf8(recipe(&files).unwrap()).unwrap()
    }

    #[test]
    fn keeps_every_other_row_and_abstract() {
        assert_eq!(made(odd_rows, &["text,answer\na,1\nb,2\nc,3\n"]), "text\tanswer\na\t1\nc\t3\n");
        let records =
            ["a", "b", "c"].map(|t| format!(r#"{{"text":"{t}","normalized_result":"x"}}"#));
        let kept = made(odd_records, &[&format!("[{}]", records.join(","))]);
        assert_eq!(
            ["\"a\"", "\"b\"", "\"c\""].map(|text| kept.contains(text)),
            [true, false, true]
        );
        let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        zipped.write_all(b"1|t|a\n\n2|t|b\n\n3|t|c\n\n").unwrap();
        assert_eq!(odd_abstracts(&[zipped.finish().unwrap()]).unwrap(), b"1|t|a\n\n3|t|c\n\n");
    }

    #[test]
    fn halves_sentences_whatever_their_case() {
        // The CRC-32 of "a" is odd, and that of "d" even.
        let kit = "1\t \tx\tA\n2\t \tx\tD\r\n3\t \ty\td\n";
        assert_eq!(made(even_sentences, &[kit]), "2\t \tx\tD\n3\t \ty\td\n");
    }

    #[test]
    fn joins_a_book_in_the_order_of_its_pages() {
        let parts = ["page,term\n1000,b", "\u{feff}page,term\r\n999,a\r\n"];
        assert_eq!(made(joined_pages, &parts), "page,term\n999,a\n1000,b\n");
    }

    #[test]
    fn no_test_text_is_trained_on() {
        let texts = "a yidu-test b - - yidu-train c a - - d e yidu-train - - f g h".split(' ');
        let chip = String::from_iter(texts.map(|text| format!("{text}\t00.01\tname\n")));
        let files = [&chip, "text,answer\nyidu-test,x\n", "text,answer\nyidu-train,x\n"];
        let texts = |recipe| Vec::from_iter(made(recipe, &files).lines().map(text_of)).join(" ");
        assert_eq!(texts(chip_training), "a yidu-train c d e f g");
        assert_eq!(texts(chip_test), "b h");
    }
}
