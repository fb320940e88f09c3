//! The grades, stages and types that a text states. As characters, `ii级` and `iii级` are nearly one.

const ROMAN: [&str; 6] = ["i", "ii", "iii", "iv", "v", "vi"];
const CHINESE: &str = "一二三四五六";

/// Each number that stands before one of `units`, with that unit.
fn grades<'a>(units: &'a str, text: &'a [char]) -> impl Iterator<Item = (char, usize)> + 'a {
    let number = |before: &[char]| {
        let run = |is_part: fn(&char) -> bool| {
            String::from_iter(
                &before[before.iter().rposition(|c| !is_part(c)).map_or(0, |at| at + 1)..],
            )
        };
        let roman = ROMAN.iter().position(|roman| *roman == run(|char| matches!(char, 'i' | 'v')));
        let chinese = || CHINESE.chars().position(|char| before.last() == Some(&char));
        run(char::is_ascii_digit).parse().ok().or(roman.or_else(chinese).map(|at| at + 1))
    };
    let marked = text.iter().enumerate().filter(|(_, char)| units.contains(**char));
    marked.filter_map(move |(at, unit)| Some((*unit, number(&text[..at])?)))
}

/// Whether a name has a grade of a kind that the text gives only other numbers for.
pub fn differ(units: &str, text: &[char], name: &[char]) -> bool {
    grades(units, name).any(|(unit, number)| {
        let stated = || grades(units, text).filter(|stated| stated.0 == unit);
        stated().next().is_some() && stated().all(|stated| stated.1 != number)
    })
}

#[cfg(test)]
mod tests {
    use crate::text::clean_name;

    #[test]
    fn numbers_count_in_any_script() {
        for (text, name, expected) in [
            ("压疮3期", "Ⅱ期压疮", true),
            ("压疮3期", "Ⅲ期压疮", false),
            ("二度I型", "二度Ⅱ型", true),
            ("孕40周", "孕30周", true),
            ("2型糖尿病，I型呼衰", "Ⅰ型呼吸衰竭", false),
            ("高血压", "高血压3级", false),
            ("急性期", "慢性肾脏病5期", false),
        ] {
            assert_eq!(
                super::differ("级期度型周", &clean_name(text), &clean_name(name)),
                expected,
                "{text}"
            );
        }
    }
}
