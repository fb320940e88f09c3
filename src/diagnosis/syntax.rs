//! The shapes of ICD-10 codes, in the classification and in hospitals' catalogs.

use crate::system::{FinalCodes, Parts, Syntax};
use std::sync::LazyLock;

pub(super) const SYNTAX: Syntax =
    Syntax { example: "K80.101", split, is_standard, length_in_text, style };

/// The label of the morphologies of neoplasms. Any other is a code's letter and first digit.
pub const MORPHOLOGY: &str = "M/";

fn is_standard(code: &str) -> bool {
    const COLUMNS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/diagnosis-codes.txt"));
    static CODES: LazyLock<FinalCodes> = LazyLock::new(|| FinalCodes::from_columns(COLUMNS));
    CODES.contains(code)
}

/// Whether a code is a morphology, as `M81400/3` is and `M81.400` is not.
pub fn is_morphology(code: &str) -> bool {
    morphology(code).is_some()
}

/// Reads `M81400/3` and its starts from `M814` on. The histology is its standard part.
fn morphology(code: &str) -> Option<Parts<'_>> {
    let (histology, behaviour) = code.split_once('/').unwrap_or((code, "0"));
    let [b'M' | b'm', b'8' | b'9', digits @ ..] = histology.as_bytes() else { return None };
    let is_shaped = (2..=6).contains(&digits.len())
        && digits.iter().all(u8::is_ascii_digit)
        && matches!(behaviour.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9']);
    let (standard, extension) = is_shaped.then(|| code.split_at(histology.len().min(5)))?;
    Some(Parts { label: MORPHOLOGY, group: &code[..4], standard, extension })
}

/// Reads `K80`, `K80.1`, `K80.101`, `I10.x00x002`, `C56xx02`, `E11.201+N08.3*` and a morphology.
fn split(code: &str) -> Option<Parts<'_>> {
    let [letter, b'0'..=b'9', b'0'..=b'9', tail @ ..] = code.as_bytes() else { return None };
    let length = match tail {
        _ if !letter.is_ascii_alphabetic() => return None,
        [b'0'..=b'9', ..] => return morphology(code),
        [b'.', b'0'..=b'9', ..] => "K80.1".len(),
        [b'.' | b'x' | b'X', b'x' | b'X', ..] | [b'.' | b'+' | b'*'] | [b'+', ..] | [] => 3,
        _ if code[3..].starts_with('†') => 3,
        _ => return None,
    };
    let (standard, rest) = code.split_at(length);
    let is_plain = |char: char| char.is_ascii_alphanumeric() || ".+†*/".contains(char);
    // `C56.x` and `B26.2+` only fill or mark a code of the classification.
    let is_filler = rest.chars().all(|char| ".xX+†*".contains(char));
    let extension = if is_filler { "" } else { rest };
    // A slash between two whole codes makes a list, and no code.
    let has_slash_only_before_behaviour = rest.split('/').skip(1).all(|after| after.len() == 1);
    (rest.chars().all(is_plain) && has_slash_only_before_behaviour).then(|| Parts {
        label: &code[..2],
        group: &code[..3],
        standard,
        extension,
    })
}

/// The length of a leading code such as `k80.101`, `c56xx02` or `m81400/3`. `t11.12` is vertebrae.
fn length_in_text(chars: &[char]) -> Option<usize> {
    let ['a'..='z', '0'..='9', '0'..='9', tail @ ..] = chars else { return None };
    let run = |part: &[char]| part.iter().take_while(|c| c.is_ascii_digit() || **c == 'x').count();
    let length = match tail {
        ['.', rest @ ..] if !matches!(run(rest), 0 | 2) => 1 + run(rest),
        ['x', 'x', '0'..='9', ..] => run(tail),
        _ if matches!(chars, ['m', '8' | '9', ..]) && run(tail) >= 2 => {
            matches!(tail[run(tail)..], ['/', '0'..='9', ..]).then(|| run(tail) + 2)?
        }
        _ => return None,
    };
    match tail.get(length) {
        Some('*' | '†') => Some(3 + length + 1),
        next => (!next.is_some_and(char::is_ascii_alphabetic)).then_some(3 + length),
    }
}

/// The families of catalogs, which name the same condition differently. One with morphologies
/// gives a tumour a second entry, and so is a family of its own.
enum Style {
    /// The classification's own codes, like the built-in catalog.
    Standard,
    /// Many codes like `K35.800x001`, as in 国家临床版 and 医保版.
    National,
    /// Codes like `K80.101` and `C56xx02`, as in 北京版.
    Regional,
    RegionalWithMorphology,
    NationalWithMorphology,
}

fn style(codes: &[Parts]) -> usize {
    let has_morphology = codes.iter().any(|code| code.label == MORPHOLOGY);
    let is_common = |fits: fn(&str) -> bool| {
        let sites = || codes.iter().filter(|code| code.label != MORPHOLOGY);
        sites().filter(|code| fits(code.extension)).count() * 10 > sites().count()
    };
    let is_national = is_common(|extension| extension.contains("00"));
    let style = match (is_national, has_morphology) {
        (true, true) => Style::NationalWithMorphology,
        (true, false) => Style::National,
        (false, true) => Style::RegionalWithMorphology,
        (false, false) if is_common(|extension| !extension.is_empty()) => Style::Regional,
        (false, false) => Style::Standard,
    };
    style as usize
}

#[cfg(test)]
mod tests {
    use crate::diagnosis::SYSTEM;
    use rand::prelude::*;

    #[test]
    fn cuts_codes_to_their_label_and_standard_part() {
        for (code, expected) in [
            ("K80.101", Some("K8 K80.1")),
            ("k80", Some("K8 K80")),
            ("I10.x00x002", Some("I1 I10")),
            ("C56xx02", Some("C5 C56")),
            ("E11.201+N08.3*", Some("E1 E11.2")),
            ("E11.201†N08.3*", Some("E1 E11.2")),
            ("I41*", Some("I4 I41")),
            ("M81400/3", Some("M/ M8140")),
            ("M8140/3", Some("M/ M8140")),
            ("M81.400", Some("M8 M81.4")),
            ("C88.100M97620/3", Some("C8 C88.1")),
            ("K80.1/K81.1", None),
            ("A12345", None),
            ("B12床", None),
            ("51.23", None),
            ("", None),
        ] {
            let label = SYSTEM.category_of(code).map(|category| SYSTEM.categories.label(category));
            let found = label.zip(SYSTEM.code(code)).map(|(label, code)| format!("{label} {code}"));
            assert_eq!(found.as_deref(), expected, "{code}");
        }
    }

    #[test]
    fn a_text_loses_its_codes_and_keeps_its_vertebrae() {
        for (text, expected) in [
            ("K80.101 胆囊结石", "胆囊结石"),
            ("糖尿病肾病(E11.201+N08.3*)", "糖尿病肾病"),
            ("腺癌 M81400/3", "腺癌"),
            ("T11.12骨折", "t11.12骨折"),
            ("1.2型糖尿病 2.维生素B12缺乏", "2型糖尿病+维生素b12缺乏"),
        ] {
            assert_eq!(SYSTEM.clean(text).text(), expected);
        }
    }

    #[test]
    fn any_code_starts_with_its_parts_and_every_category_has_its_chapter() {
        let alphabet: Vec<char> = "MK8819.x+†*/胆".chars().collect();
        let mut rng = StdRng::seed_from_u64(7);
        for _ in 0..100_000 {
            let code: String =
                (0..rng.random_range(0..9)).filter_map(|_| alphabet.choose(&mut rng)).collect();
            if let Some(parts) = (SYSTEM.syntax.split)(&code) {
                assert!(code.starts_with(parts.standard) && code.ends_with(parts.extension));
                assert!(parts.standard.starts_with(parts.group), "{code}");
            }
        }
        assert!(SYSTEM.categories.all().all(|category| SYSTEM.chapter_of(category).is_some()));
    }
}
