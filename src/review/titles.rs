//! What a column's title, or one of its cells, says of it.

use crate::{
    system::{System, Words},
    text::clean_name,
};

/// What a title says of its column. The strings pair a column of names with its codes.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Title {
    Names(String),
    /// A title such as 手术, which may also head a column of yes and no.
    MaybeNames(String),
    Codes(String),
    /// A title such as ICD编码1, which may head the codes of anything.
    MaybeCodes,
    Other,
}

const NAME_WORDS: Words = Words(&["名称 描述 原文 名 name description"]);
const CODE_WORDS: Words = Words(&["编码 代码 码 code icd"]);
/// What may stand around a subject in a title that still means the thing itself.
const FILLERS: &str = "主要其他它次第一二三四五六七八九十及与或和实施际原始临床方式记录的中文";
/// What the title of a column of identifiers has, unless it is one of amounts.
const IDENTIFIERS: Words = Words(&["号 码 编 诊断 证 卡 电话 手机 code icd phone zip"]);
const IDENTIFIER_ENDINGS: Words = Words(&["id no mrn bah zyh bm dm"]);
const AMOUNTS: Words = Words(&["费 金额 价 数 序号"]);
/// The record number in the old and the new HQMS interface.
const IDENTIFIER_FIELDS: Words = Words(&["p3 a48"]);
/// A longer cell is no title.
const TITLE_BYTES: usize = 90;

/// A title without case, spaces, punctuation or full-width forms.
pub(super) fn plain(title: &str) -> String {
    let title = if title.len() > 4 * TITLE_BYTES { "" } else { title };
    clean_name(title).into_iter().filter(|char| char.is_alphanumeric()).collect()
}

fn has(text: &str, words: Words) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn is_one_of(text: &str, words: Words) -> bool {
    words.iter().any(|word| text == word)
}

pub(super) fn classify(system: &System, title: &str) -> Title {
    let (titles, is_long, title) = (&system.titles, title.len() > TITLE_BYTES, plain(title));
    // Our own result columns name their source column, and must not be coded again.
    if is_long || title.starts_with("归一") || title.starts_with("guiyi") {
        return Title::Other;
    } else if let Some(field) = field(system, &title) {
        return field;
    } else if is_one_of(&title, titles.generic) {
        return Title::MaybeNames(title);
    }
    // The classification's digits number no column.
    let full_name = plain(system.classification);
    let names_classification = title.contains(titles.classification);
    let title = title.replace(&full_name, "icd").replace(titles.classification, "icd");
    if has(&title, titles.others) {
        return Title::Other;
    } else if !has(&title, titles.subjects) && (!names_classification || has(&title, NAME_WORDS)) {
        return if has(&title, CODE_WORDS) { Title::MaybeCodes } else { Title::Other };
    }
    let words = [titles.subjects, NAME_WORDS, CODE_WORDS].into_iter().flat_map(Words::iter);
    let stem = words.fold(title.clone(), |text, word| text.replace(word, ""));
    let number: String = title.chars().filter(char::is_ascii_digit).collect();
    let is_qualified = has(&stem, titles.qualifiers);
    let rest = titles.qualifiers.iter().fold(stem.clone(), |text, word| text.replace(word, ""));
    let key = stem.replace(|c: char| c.is_ascii_digit() || "及与和".contains(c), "") + &number;
    let bare = title.trim_end_matches(|c: char| c.is_ascii_digit() || FILLERS.contains(c));
    if NAME_WORDS.iter().any(|word| bare.ends_with(word)) || title.ends_with("原文") {
        Title::Names(key)
    } else if has(&title, CODE_WORDS) {
        Title::Codes(key)
    } else if title.contains("名称") && !title.ends_with('表') {
        Title::Names(key)
    } else if rest.chars().all(|c| c.is_ascii_digit() || c == 's' || FILLERS.contains(c)) {
        if is_qualified { Title::Names(key) } else { Title::MaybeNames(key) }
    } else {
        Title::Other
    }
}

/// The surest reading of a title in any of the systems.
pub(super) fn classify_any(systems: &[&System], title: &str) -> Title {
    let rank = |title: &Title| match title {
        Title::Names(_) => 0,
        Title::Codes(_) => 1,
        Title::MaybeNames(_) => 2,
        Title::MaybeCodes => 3,
        Title::Other => 4,
    };
    systems.iter().map(|system| classify(system, title)).min_by_key(rank).unwrap_or(Title::Other)
}

/// What a plain title is, if it is a front-page field.
fn field(system: &System, title: &str) -> Option<Title> {
    let whole = system.titles.whole_fields.iter().find_map(|&(names, codes)| {
        let as_names = (title == names).then(|| Title::Names(names.into()));
        as_names.or_else(|| (title == codes).then(|| Title::Codes(names.into())))
    });
    let numbered = |&(names, codes): &(&str, &str)| {
        let key = |prefix: &str| {
            // A number may follow, with a letter for its type. More letters make another field.
            let rest = title.strip_prefix(prefix)?;
            let is_field = rest.chars().filter(char::is_ascii_alphabetic).count() < 2;
            is_field.then(|| format!("{names}{}", rest.trim_matches(|c: char| !c.is_numeric())))
        };
        key(names).map(Title::Names).or_else(|| key(codes).map(Title::Codes))
    };
    whole.or_else(|| system.titles.fields.iter().find_map(numbered))
}

/// Whether two titles speak of different ones of a stay's things, as 入院诊断 and 病理诊断编码 do.
pub(super) fn are_unrelated(system: &System, one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|title| {
        let title = plain(title);
        Vec::from_iter(system.titles.qualifiers.iter().filter(|word| title.contains(word)))
    });
    !one.is_empty() && !other.is_empty() && one.iter().all(|word| !other.contains(word))
}

/// Whether a title is only 编码, 名称 or the like, and leaves the rest to the title above it.
pub(super) fn is_bare(title: &str) -> bool {
    let title = plain(title);
    let title = title.trim_end_matches(|char: char| char.is_ascii_digit());
    let rest =
        title.trim_start_matches("icd").trim_start_matches(|char: char| char.is_ascii_digit());
    is_one_of(title, CODE_WORDS) || is_one_of(rest, NAME_WORDS) || is_one_of(rest, CODE_WORDS)
}

/// Whether a title says which of several columns it is, as 其他操作 and 手术2 do.
pub(super) fn is_numbered(title: &str) -> bool {
    has(title, Words(&["主要 其他 其它 次要 第"])) || plain(title).ends_with(char::is_numeric)
}

/// Whether a title is that of a fee or a count.
pub(super) fn is_amount(title: &str) -> bool {
    has(title, AMOUNTS)
}

/// Whether digits under this title name something, and count nothing.
pub(super) fn is_identifier(title: &str) -> bool {
    let title = plain(title);
    let stem = title.trim_end_matches(|char: char| char.is_ascii_digit());
    let is_marked =
        has(&title, IDENTIFIERS) || IDENTIFIER_ENDINGS.iter().any(|end| stem.ends_with(end));
    is_marked && !is_amount(&title) && !stem.ends_with("paid")
        || is_one_of(&title, IDENTIFIER_FIELDS)
}

/// Whether a cell reads like one of the system's texts, and not like a title or a remark on one.
pub(super) fn reads_like_text(system: &System, cell: &str) -> bool {
    let (titles, cell) = (&system.titles, cell.trim());
    let is_title =
        |subject| cell.starts_with(subject) || cell.ends_with(subject) && cell.chars().count() <= 4;
    has(cell, titles.content) && !has(cell, titles.asides) && !titles.subjects.iter().any(is_title)
}

/// Whether a cell is empty, or a dash, which means none.
pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(|char| char.is_whitespace() || "-－—–―/\u{200b}\u{feff}".contains(char))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{diagnosis, procedure::SYSTEM};

    #[test]
    fn names_pair_with_their_codes() {
        for (names, codes) in [
            ("手术名称", "手术编码"),
            ("手术及操作名称 2", "手术操作代码2"),
            ("其他手术操作名称（３）", "其他手术操作编码(3)"),
            ("手术名称", "手术ICD-9编码"),
            ("手术名称2", "手术ICD-9-CM-3编码2"),
            ("P492", "P490"),
            ("C15x01N", "c14X01c"),
            ("C36x12N", "C35x12C"),
            ("SSJCZMC1", "ssjczbm1"),
            ("oprn_oprt_name", "OPRN_OPRT_CODE"),
            ("Procedure Name", "procedure_code"),
        ] {
            let Title::Names(key) = classify(&SYSTEM, names) else { panic!("{names}") };
            assert_eq!(classify(&SYSTEM, codes), Title::Codes(key), "{codes}");
        }
    }

    #[test]
    fn diagnoses_pair_with_their_codes() {
        for (names, codes) in [
            ("主要诊断", "主要诊断编码"),
            ("主诊断名称", "主诊断代码"),
            ("出院诊断名称1", "出院诊断编码1"),
            ("其他诊断（２）", "其他诊断2疾病编码"),
            ("门（急）诊诊断", "门(急)诊诊断ICD-10"),
            ("损伤、中毒的外部原因", "损伤、中毒的外部原因编码"),
            ("病理诊断", "病理诊断编码"),
            ("疾病名称", "ICD-10"),
            ("C04N", "C03C"),
            ("C07x12N", "c06X12c"),
            ("P3292", "P3291"),
            ("ZYZD", "JBDM"),
            ("QTZD3", "JBDM3"),
            ("QTZD_MC3", "QTZD_BM3"),
            ("diag_name", "DIAG_CODE"),
            ("Principal Diagnosis", "principal_diagnosis_code"),
        ] {
            let Title::Names(key) = classify(&diagnosis::SYSTEM, names) else { panic!("{names}") };
            assert_eq!(classify(&diagnosis::SYSTEM, codes), Title::Codes(key), "{codes}");
            assert_eq!(classify(&SYSTEM, names), Title::Other, "{names}");
        }
    }

    #[test]
    fn the_titles_around_diagnoses_are_neither_names_nor_values() {
        let titles = "入院病情 主要诊断入院病情 其他诊断出院情况1 诊断类型名称 诊断日期 主诊医师 诊断代码计数 \
            病理号 病案号 中医诊断名称 诊断性操作名称 手术名称 疾病诊断相关分组名称 门诊与出院诊断符合 \
            是否院内感染 颅脑损伤患者昏迷时间 病理诊断费 C08x01C RYBQ1 QTZD_RYBQ1 maindiag_flag";
        for title in titles.split(' ') {
            assert_eq!(classify(&diagnosis::SYSTEM, title), Title::Other, "{title}");
        }
        for cell in ["入院病情", "病理号", "肿瘤科", "心血管病一区病房", "是否院内感染"]
        {
            assert!(!reads_like_text(&diagnosis::SYSTEM, cell), "{cell}");
        }
    }

    #[test]
    fn neighbouring_titles_are_not_names() {
        for title in [
            "手术日期",
            "手术医师姓名",
            "手术级别名称",
            "手术室名称",
            "是否手术",
            "诊断名称",
            "三月手术名称统计表",
            "归一名称 (手术名称2)",
            "腹腔镜手术",
        ] {
            assert_eq!(classify(&SYSTEM, title), Title::Other, "{title}");
        }
    }
}
