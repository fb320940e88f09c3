//! What record exports call their columns.

use crate::text::clean_name;

/// What a title says of its column. The strings pair a column of names with its codes.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Title {
    Names(String),
    /// A title such as 手术, which may also head a column of yes and no.
    MaybeNames(String),
    Codes(String),
    Other,
}

/// Front-sheet field prefixes: that of the names, and that of their codes.
const FIELDS: [(&str, &str); 4] =
    [("c15x", "c14x"), ("c36x", "c35x"), ("ssjczmc", "ssjczbm"), ("oprnoprtname", "oprnoprtcode")];
const SUBJECTS: [&str; 6] = ["手术", "操作", "术式", "procedure", "operation", "surgery"];
const NAME_WORDS: [&str; 6] = ["名称", "描述", "原文", "名", "name", "description"];
const CODE_WORDS: [&str; 5] = ["编码", "代码", "码", "code", "icd"];
/// What may stand around a subject in a title that still means the procedure itself.
const FILLERS: &str = "主要其他它次第一二三四五六七八九十及与或和实施际原始临床方式记录的中文";
/// Words that make a title about something else.
const OTHER_WORDS: [&str; 16] = [
    "医师", "医生", "姓名", "术者", "助手", "护士", "麻醉", "切口", "级别", "等级", "部位", "类别",
    "类型", "室", "员", "间",
];
const GENERIC: [&str; 7] = ["原始词", "原文", "文本", "text", "mention", "input", "术名"];

/// A title without case, spaces, punctuation or full-width forms.
pub(super) fn plain(title: &str) -> String {
    clean_name(title).into_iter().filter(|char| char.is_alphanumeric()).collect()
}

pub(super) fn classify(title: &str) -> Title {
    if title.len() > 90 {
        return Title::Other;
    }
    let title = plain(title);
    // Our own result columns name their source column, and must not be coded again.
    if title.starts_with("归一") || title.starts_with("guiyi") {
        return Title::Other;
    }
    let number: String = title.chars().filter(char::is_ascii_digit).collect();
    for (names, codes) in FIELDS {
        let key = |rest: &str| format!("{names}{}", rest.trim_matches(|c: char| !c.is_numeric()));
        match (title.strip_prefix(names), title.strip_prefix(codes)) {
            (Some(rest), _) => return Title::Names(key(rest)),
            (_, Some(rest)) => return Title::Codes(key(rest)),
            _ => {}
        }
    }
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    if GENERIC.contains(&title.as_str()) {
        return Title::MaybeNames(title);
    }
    if title.starts_with("icd9") && !has(&NAME_WORDS) || CODE_WORDS.contains(&title.as_str()) {
        return Title::Codes(String::new());
    }
    if !has(&SUBJECTS) || has(&OTHER_WORDS) {
        return Title::Other;
    }
    let without = |text: &str, words: &[&str]| {
        words.iter().fold(text.to_owned(), |text, word| text.replace(word, ""))
    };
    let stem = without(&without(&without(&title, &SUBJECTS), &NAME_WORDS), &CODE_WORDS);
    let key = stem.replace(|c: char| c.is_ascii_digit() || "及与和".contains(c), "") + &number;
    let bare = title.trim_end_matches(|c: char| c.is_ascii_digit() || FILLERS.contains(c));
    if NAME_WORDS.iter().any(|word| bare.ends_with(word)) || title.ends_with("原文") {
        Title::Names(key)
    } else if has(&CODE_WORDS) {
        Title::Codes(key)
    } else if title.contains("名称") && !title.ends_with('表') {
        Title::Names(key)
    } else if stem.chars().all(|c| c.is_ascii_digit() || c == 's' || FILLERS.contains(c)) {
        Title::MaybeNames(key)
    } else {
        Title::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_pair_with_their_codes() {
        for (names, codes) in [
            ("手术名称", "手术编码"),
            ("手术及操作名称 2", "手术操作代码2"),
            ("其他手术操作名称（３）", "其他手术操作编码(3)"),
            ("C15x01N", "c14X01c"),
            ("C36x12N", "C35x12C"),
            ("SSJCZMC1", "ssjczbm1"),
            ("oprn_oprt_name", "OPRN_OPRT_CODE"),
            ("Procedure Name", "procedure_code"),
        ] {
            let Title::Names(key) = classify(names) else { panic!("{names}") };
            assert_eq!(classify(codes), Title::Codes(key), "{codes}");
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
            assert_eq!(classify(title), Title::Other, "{title}");
        }
    }
}
