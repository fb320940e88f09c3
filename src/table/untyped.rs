//! Giving types to the cells of a csv or a web page, so that a workbook can sum and sort them.

use super::{Sheet, Value, number};

/// A longer run of digits is an identifier, such as a telephone number.
const WHOLE_DIGITS: usize = 10;
/// Excel keeps no more.
const DIGITS: usize = 15;
const PLAIN: &str = "0.000000000000000";
const GROUPED: &str = "#,##0.000000000000000";
const YUAN: &str = "\"¥\"#,##0.000000000000000";
const PERCENTS: [&str; 4] = ["0%", "0.0%", "0.00%", "0.000%"];

/// What the untyped cells of one column may turn into. Each keeps the look that it had.
#[derive(Clone, Copy)]
pub(crate) struct Typing {
    has_numbers: bool,
}

impl Typing {
    /// For a column of amounts.
    pub const NUMBERS: Self = Self { has_numbers: true };
    /// For a column of identifiers.
    pub const NO_NUMBERS: Self = Self { has_numbers: false };

    /// Judges each column by its cells from row `top` down. One padded or long run of digits shows
    /// that its neighbours are identifiers too.
    pub fn of_columns(sheet: &Sheet, top: usize) -> Vec<Self> {
        // How far numbers outnumber other cells with digits; `None` once one is an identifier.
        let mut leads = vec![Some(0isize); sheet.width()];
        for row in top..sheet.rows.len() {
            for (column, lead) in leads.iter_mut().enumerate().take(sheet.rows[row].len()) {
                let (Some(count), Value::Untyped(text)) = (*lead, sheet.value(row, column)) else {
                    continue;
                };
                *lead = match amount(text.trim()) {
                    Some(_) => Some(count + 1),
                    None if is_identifier(text.trim()) => None,
                    None => Some(count - isize::from(text.contains(|c: char| c.is_ascii_digit()))),
                };
            }
        }
        leads.iter().map(|lead| Self { has_numbers: lead.is_some_and(|lead| lead > 0) }).collect()
    }

    /// Whether a cell is a number that could be summed, or looks like one.
    pub fn is_amount(value: Value) -> bool {
        matches!(Self::NUMBERS.apply(value), Value::Number(_, format) if !number::is_date(format))
    }

    pub fn apply(self, value: Value) -> Value {
        let Value::Untyped(text) = value else { return value };
        let number = self.has_numbers.then(|| amount(text.trim())).flatten();
        number.or_else(|| date(text.trim())).unwrap_or(Value::Text(text))
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_identifier(text: &str) -> bool {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, "0"));
    is_digits(whole) && is_digits(decimals) && is_padded_or_long(whole)
}

fn is_padded_or_long(whole: &str) -> bool {
    whole.len() > 1 && whole.starts_with('0') || whole.len() > WHOLE_DIGITS
}

/// A number, a sum in yuan or a percentage.
fn amount(text: &str) -> Option<Value<'static>> {
    let (yuan, percent) = (text.strip_prefix(['¥', '￥']), text.strip_suffix('%'));
    let digits = yuan.or(percent).unwrap_or(text).trim();
    let Value::Number(value, format) = figure(digits)? else { return None };
    let places = format.split_once('.').map_or(0, |parts| parts.1.len());
    Some(match (yuan, percent) {
        (Some(_), _) => {
            Value::Number(value, YUAN[..YUAN.len() - DIGITS + places].trim_end_matches('.'))
        }
        (_, Some(_)) => Value::Number(
            format!("{value}e-2").parse().ok()?,
            PERCENTS[places.min(PERCENTS.len() - 1)],
        ),
        _ => Value::Number(value, format),
    })
}

/// `-12`, `1234.50`, `1,234.50`, or `.5` as Oracle writes it.
fn figure(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, decimals) = match unsigned.split_once('.') {
        Some((whole, decimals)) if is_digits(decimals) => (whole, decimals),
        Some(_) => return None,
        None => (unsigned, ""),
    };
    let is_grouped = whole.contains(',');
    let is_whole = match whole.split_once(',') {
        Some((first, rest)) => {
            is_digits(first)
                && first.len() <= 3
                && !first.starts_with('0')
                && rest.split(',').all(|group| group.len() == 3 && is_digits(group))
        }
        None => (is_digits(whole) || whole.is_empty()) && !is_padded_or_long(whole),
    };
    // Past that, digits are a program's binary noise, which the general format hides.
    let is_noisy = whole.len() + decimals.len() > DIGITS;
    if !is_whole || whole.len() > DIGITS || decimals.len() > DIGITS + 5 {
        return None;
    }
    let all = if is_grouped { GROUPED } else { PLAIN };
    let format = match decimals.len() {
        _ if is_noisy => "",
        0 if is_grouped => "#,##0",
        0 => "",
        places => &all[..all.len() - DIGITS + places],
    };
    let value = if is_grouped { text.replace(',', "").parse() } else { text.parse() };
    Some(Value::Number(value.ok()?, format))
}

/// A date with its year first, which cannot be misread, and perhaps a time.
fn date(text: &str) -> Option<Value<'static>> {
    if !is_digits(text.get(..4)?) || text.len() > 24 {
        return None;
    }
    // Databases add a fraction of zero to the seconds.
    let text = text.strip_suffix(".0").or(text.strip_suffix(".000")).unwrap_or(text);
    let marks: String = text.chars().filter(|char| !char.is_ascii_digit()).collect();
    let (format, count) = match marks.as_str() {
        "--" => (number::DATE, 3),
        "-- :" => ("yyyy-mm-dd hh:mm", 5),
        "-- ::" | "--T::" => (number::DATE_TIME, 6),
        ".." => ("yyyy\\.m\\.d", 3),
        "//" => ("yyyy/m/d", 3),
        "// :" => ("yyyy/m/d h:mm", 5),
        "// ::" => ("yyyy/m/d h:mm:ss", 6),
        "年月日" if text.ends_with('日') => ("yyyy\"年\"m\"月\"d\"日\"", 3),
        _ => return None,
    };
    let mut parts = [0; 6];
    let numbers = text.split(|char: char| !char.is_ascii_digit()).take(count);
    for (at, digits) in numbers.enumerate() {
        parts[at] = digits.parse().ok().filter(|_| at == 0 || digits.len() <= 2)?;
    }
    Some(Value::Number(number::serial(parts)?, format))
}
