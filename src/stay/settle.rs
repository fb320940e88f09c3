//! What the diagnoses settle of a procedure whose text leaves its site open.

use super::{Line, Part, knowledge::table};
use crate::text::clean_name;

/// What a text may have beside the phrase, and still name no site.
const SITELESS: &str = "左右双侧行术手下经后的式人工全半镜腹腔胸开放内固定装置物钢板螺钉髓针骨折切除无张力补片激光钬电药洗脱皮路前微创改良性+,()";

/// The text of a procedure with its site, if it names none and the diagnoses name exactly one:
/// 内固定取出术 beside 右锁骨骨折术后 is 锁骨内固定取出术.
pub fn completed(text: &str, diagnoses: &[Line]) -> Option<String> {
    static ROWS: std::sync::LazyLock<Vec<[&str; 2]>> =
        std::sync::LazyLock::new(|| table!("settled.tsv").collect());
    let (phrase, sites) = ROWS.iter().find_map(|[phrases, sites]| {
        Some((phrases.split(' ').find(|phrase| text.contains(phrase))?, sites))
    })?;
    if !clean_name(&text.replace(phrase, "")).iter().all(|char| SITELESS.contains(*char)) {
        return None;
    }
    let named_in = |lines: &[Line]| {
        let mut sites = sites.split(' ').filter(|site| {
            let lines = lines.iter().filter(|line| line.part == Part::Diagnosis);
            // A code's name may list bones that the text does not mean.
            let mut texts =
                lines.map(|line| if line.text.is_empty() { &line.name } else { &line.text });
            texts.any(|text| site.split('=').any(|word| text.contains(word)))
        });
        let first = sites.next()?.split('=').next()?;
        // 腹股沟斜疝 is also 腹股沟, and 胫腓骨 is first of all 胫骨.
        let is_same = |other: &str| {
            let other = other.split('=').next().unwrap_or_default();
            first.contains(other)
                || lines.iter().any(|line| line.text.contains("胫腓骨")) && other.starts_with('腓')
        };
        sites.all(is_same).then_some(first)
    };
    let site = named_in(diagnoses)?;
    let at = text.find(phrase)?;
    let start = text[..at].trim_end_matches("骨折").len();
    let site = site.strip_suffix(|char| phrase.starts_with(char)).unwrap_or(site);
    Some(format!("{}{site}{}", &text[..start], &text[at..]))
}
