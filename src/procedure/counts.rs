//! The numbers that coding rules go by, read from a cleaned text.

use crate::{system::Counter, text::pattern};
use regex_lite::Regex;
use std::collections::BTreeSet;

pub(super) const COUNTERS: &[Counter] = &[
    Counter { name: "vessels", count: vessels },
    Counter { name: "stents", count: stents },
    Counter { name: "grafts", count: grafts },
    Counter { name: "vertebrae", count: vertebrae },
    Counter { name: "hours", count: hours },
];

/// Reads `12`, `两` or `十二`.
pub(crate) fn number(text: &str) -> Option<u32> {
    let digit = |text: &str| match text {
        "单" => Some(1),
        "两" | "双" => Some(2),
        _ => "一二三四五六七八九".chars().zip(1..).find(|d| text.chars().eq([d.0])).map(|d| d.1),
    };
    match text.split_once('十') {
        Some((tens, ones)) => Some(digit(tens).unwrap_or(1) * 10 + digit(ones).unwrap_or(0)),
        None => text.parse::<u16>().ok().map(u32::from).or_else(|| digit(text)),
    }
}

/// The number in each match of a pattern.
fn numbers(pattern: &Regex, text: &str) -> Vec<u32> {
    let matches = pattern.captures_iter(text);
    matches.filter_map(|found| number(found.iter().skip(1).flatten().next()?.as_str())).collect()
}

/// The right coronary and its branches, as [`coronaries`] numbers them.
const RIGHT: [usize; 3] = [4, 6, 7];

/// The distinct coronary arteries that a text names.
pub(crate) fn coronaries(text: &str) -> BTreeSet<(usize, &str)> {
    let names = pattern!(
        r"(左主干|\blm\b)|(前降支|\blad|\b[pmd]lad)|(回旋支?|旋支|\blcx)|(右侧?冠|\brca)|(中间支|\bramus)|(后降支|\bpda\b)|(左室后支|后侧支|\bpl[av]\b)|(第.对角支|对角支|\bd[12]\b|\bdiag)|(第.钝缘支|钝缘支|\bom[12]?\b)"
    );
    let artery = |found: regex_lite::Captures| {
        let (at, name) =
            found.iter().enumerate().skip(1).find_map(|(at, name)| Some((at, name?)))?;
        // Only diagonal and marginal branches come in several.
        Some((at, if at > 7 && name.as_str().contains(['2', '二']) { "second" } else { "" }))
    };
    names.captures_iter(text).filter_map(artery).collect()
}

/// The parts of a text that speak of treatment, not of imaging, access or what was found.
fn treated(text: &str) -> String {
    let is_aside = |part: &&str| {
        pattern!("造影|穿刺|入路").is_match(part)
            && !pattern!("支架|扩张|成形|取栓|ptca|pci").is_match(part)
    };
    text.split(['+', ',', ';']).filter(|part| !is_aside(part)).collect::<Vec<_>>().join(",")
}

fn vessels(text: &str) -> Option<u32> {
    let text = treated(text);
    let stated = numbers(pattern!("#[根支条]血管(?:$|[^的支病])|#支(?:$|[^血病架])"), &text)
        .into_iter()
        .max();
    let others = || {
        let text = pattern!("经.{0,3}[桡股肱]动脉|冠状动脉|动静脉").replace_all(&text, ",");
        // In `胫前、胫后、腓动脉`, the last word serves each.
        let text = pattern!("([^脉段左右术张形入])、").replace_all(&text, "${1}动脉、");
        let mut vessels = BTreeSet::new();
        let names =
            pattern!("(?:(双|两侧|左右|左|右)[^,左右双]{0,5}?)?([^,左右双侧、及和])[动静]脉");
        for found in names.captures_iter(&text) {
            let sides = match found.get(1).map_or("", |side| side.as_str()) {
                side @ ("" | "左" | "右") => vec![side],
                _ => vec!["左", "右"],
            };
            let name = found.get(2).map_or("", |name| name.as_str());
            vessels.extend(sides.into_iter().map(|side| (name, side)));
        }
        // A vessel that is named again without its side is the same one.
        let is_repeat = |(name, side): &(&str, &str)| {
            side.is_empty() && vessels.iter().any(|v| v.0 == *name && !v.1.is_empty())
        };
        let count = vessels.iter().filter(|vessel| !is_repeat(vessel)).count();
        count.max(usize::from(text.contains('瘘')))
    };
    let arteries = coronaries(&text);
    // The left coronary counts once, unless its branches are named.
    let is_left_whole = text.contains("左冠") && arteries.iter().all(|one| RIGHT.contains(&one.0));
    let named = match arteries.len() {
        0 => others(),
        count => count + usize::from(is_left_whole),
    };
    // One stent lies in one vessel.
    let by_stent = || (numbers(pattern!("#[枚个]"), &text) == [1]).then_some(1);
    stated.or(Some(named as u32).filter(|count| *count > 0)).or_else(by_stent)
}

pub(crate) fn stents(text: &str) -> Option<u32> {
    let others = pattern!(
        "(?:球囊|导丝|弹簧圈|滤器|保护伞)#[枚个根]|#[枚个根](?:药物)?(?:球囊|导丝|弹簧圈|滤器|保护伞)"
    );
    let counted = others.replace_all(text, "");
    let total = numbers(pattern!("共[^,+0-9一二两三四五六七八九]{0,8}#[枚个根]"), &counted).pop();
    let each = numbers(
        pattern!(
            "#[枚个]|#根[^血冠]{0,6}?支架|#根血管的?支架|支架[^+]{0,4}?#根(?:$|[^血])|(?:lad|lcx|rca|支|冠)[x×*]([1-9])|支架[^0-9]{0,4}[x×*]([1-9])(?:$|[^0-9.])|([单双])支架"
        ),
        &counted,
    );
    match each[..] {
        _ if total.is_some() => total,
        [] => None,
        [each] if text.contains('各') => Some(each * vessels(text).filter(|count| *count > 1)?),
        _ => Some(each.iter().sum()),
    }
}

/// The coronary arteries that get a graft from the aorta, which leaves out mammary arteries.
fn grafts(text: &str) -> Option<u32> {
    let mammary = pattern!("(?:[lr]?i[mt]a|乳内动脉|乳房内动脉|胸廓内动脉)[^,;、+]*");
    let (mammaries, rest) = (mammary.find_iter(text).count() as u32, mammary.replace_all(text, ""));
    let stated = numbers(pattern!("#[根支条](?:$|[^病])|[x×*]([1-9])"), &rest).into_iter().max();
    let has_vein = pattern!("svg|静脉|桡动脉").is_match(&rest);
    match (coronaries(&rest).len() as u32, stated) {
        (0, Some(stated)) if has_vein => Some(stated),
        (0, Some(stated)) => Some(stated.saturating_sub(mammaries)),
        (0, None) => (mammaries > 0 && !has_vein).then_some(0),
        (named, _) => Some(named),
    }
}

/// The vertebrae that some levels span: L4-S1 is three.
pub(crate) fn vertebrae(text: &str) -> Option<u32> {
    let levels = pattern!(
        r"(?:\b[ctls]|[颈胸腰骶]椎?)[0-9]+(?:[-~/、,至到.]?(?:[ctls]|[颈胸腰骶]椎?)?[0-9]+)*"
    );
    let mut spanned = BTreeSet::new();
    // Where the fusion has levels of its own, those of a decompression beside it do not count.
    let own = text
        .split(['+', ';'])
        .filter(|part| pattern!("融合|lif|acdf").is_match(part) && levels.is_match(part));
    let own = own.collect::<Vec<_>>().join("+");
    for run in levels.find_iter(if own.is_empty() { text } else { &own }) {
        let (mut region, mut last) = (0..0, None);
        for step in pattern!("([-~至到])?[^-~至到0-9ctls颈胸腰骶]?([ctls颈胸腰骶])?椎?([0-9]+)")
            .captures_iter(run.as_str())
        {
            region = match step.get(2).map(|letter| letter.as_str()) {
                Some("c" | "颈") => 0..7,
                Some("t" | "胸") => 7..19,
                Some("l" | "腰") => 19..24,
                Some(_) => 24..26,
                None => region,
            };
            // `L45` is two vertebrae, and `T12` one.
            let whole = number(&step[3]).filter(|level| *level <= region.len() as u32);
            let digits = || step[3].chars().filter_map(|digit| digit.to_digit(10)).collect();
            for level in whole.map_or_else(digits, |level| vec![level]) {
                let level = region.start + level;
                spanned.extend(
                    last.filter(|_| step.get(1).is_some()).map_or(0..0, |last| last..level),
                );
                spanned.insert(level);
                last = Some(level);
            }
        }
    }
    let segments = || numbers(pattern!("#个?(?:节段|间隙)"), text).pop().map(|count| count + 1);
    let stated = || numbers(pattern!("#[个节]椎[体骨]"), text).pop().filter(|count| *count > 1);
    match spanned.len() as u32 {
        // The vertebrae on either side of one that is taken out are fused to its graft.
        1 if pattern!("次全切|accf").is_match(text) => Some(3),
        0 | 1 => segments().or_else(stated).or(text.contains("寰枢").then_some(2)),
        count => Some(count),
    }
}

/// The longest stretch of invasive ventilation.
fn hours(text: &str) -> Option<u32> {
    let is_other = pattern!("无创|吸氧|氧疗|监[护测]|透析|住院|术后");
    text.split(['+', ',', ';']).filter(|part| !is_other.is_match(part)).filter_map(duration).max()
}

pub(crate) fn duration(text: &str) -> Option<u32> {
    let text = pattern!(r"([0-9])\.[0-9]+").replace_all(text, "$1");
    let sum =
        |pattern, unit: u32| numbers(pattern, &text).into_iter().map(move |count| count * unit);
    let parts = sum(pattern!(r"#个?多?余?(?:小时|hr?s?\b)"), 1)
        .chain(sum(pattern!(r"#余?(?:天|日(?:$|[^0-9])|d\b)"), 24).filter(|_| !text.contains('月')))
        .chain(sum(pattern!("#周"), 168));
    let total = parts.reduce(u32::saturating_add)?;
    let is_below = pattern!("小于[^等]|少于|不足|不到|未满|不满|<[^=]|以内|以下").is_match(&text);
    Some(total.saturating_sub(u32::from(is_below)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procedure::SYSTEM;

    #[test]
    fn counts_what_surgeons_write() {
        type Count = fn(&str) -> Option<u32>;
        let cases: &[(Count, &str, Option<u32>)] = &[
            (vessels, "冠脉支架植入", None),
            (vessels, "经右桡动脉冠状动脉支架植入", None),
            (vessels, "左主干-前降支、RCA支架植入", Some(3)),
            (vessels, "右冠造影+LAD支架植入", Some(1)),
            (vessels, "左侧颈内动脉球囊扩张+颈内动脉支架置入", Some(1)),
            (vessels, "双肾动脉支架置入", Some(2)),
            (vessels, "右股浅动脉、腘动脉球囊扩张", Some(2)),
            (vessels, "冠脉支架植入1枚", Some(1)),
            (stents, "支架植入", None),
            (stents, "回旋支植入支架两枚，药物球囊1个", Some(2)),
            (stents, "LAD 1枚，RCA 2枚", Some(3)),
            (stents, "LAD 1枚，RCA 2枚，共植入支架3枚", Some(3)),
            (stents, "前降支、回旋支各置入1枚支架", Some(2)),
            (stents, "右冠支架×3", Some(3)),
            (stents, "右冠支架3.0×18mm", None),
            (grafts, "CABG", None),
            (grafts, "搭桥（LIMA-LAD）", Some(0)),
            (grafts, "搭桥（LIMA-LAD，SVG-D1-OM-PDA）", Some(3)),
            (grafts, "三支病变冠脉搭桥4根", Some(4)),
            (vertebrae, "腰椎融合", None),
            (vertebrae, "L4/5融合", Some(2)),
            (vertebrae, "腰3-骶1融合", Some(4)),
            (vertebrae, "C3/4、C4/5、C5/6 ACDF", Some(4)),
            (vertebrae, "T10-L2融合", Some(5)),
            (vertebrae, "L2-S1减压+L45融合", Some(2)),
            (vertebrae, "双节段颈椎融合", Some(3)),
            (hours, "呼吸机辅助通气", None),
            (hours, "机械通气3天20小时", Some(92)),
            (hours, "呼吸机治疗[小于96小时]", Some(95)),
            (hours, "呼吸机治疗≥96h", Some(96)),
            (hours, "机械通气两周", Some(336)),
            (hours, "有创通气2天+无创通气100小时，再次有创通气60小时", Some(60)),
            (vessels, "单根血管操作+置入两根血管支架", Some(1)),
            (stents, "支架置入术+单根血管操作+置入两根血管支架", Some(2)),
            (stents, "支架植入（LAD×2，LCX×1）", Some(3)),
            (vessels, "左胫前、胫后、腓动脉球囊扩张", Some(3)),
        ];
        for (count, text, expected) in cases {
            assert_eq!(count(&SYSTEM.clean(text).text()), *expected, "{text}");
        }
    }
}
