//! Numbers and dates, and Excel's formats for them.

use super::Value;
use calamine::{ExcelDateTime, ExcelDateTimeType};
use std::fmt::Write;

pub(super) const DATE: &str = "yyyy-mm-dd";
pub(super) const DATE_TIME: &str = "yyyy-mm-dd hh:mm:ss";
pub(super) const DURATION: &str = "[h]:mm:ss";
const DAY_SECONDS: i64 = 86_400;
/// The serial number of 10000-01-01. Excel shows no date from there on.
const END_OF_DATES: f64 = 2_958_466.0;

/// The format that a workbook names by number alone. From 27 on they are those of Chinese Excel.
pub(super) fn builtin(id: u32) -> &'static str {
    match id {
        1 => "0",
        2 => "0.00",
        3 | 5 | 6 | 37 | 38 | 41 | 42 => "#,##0",
        4 | 7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00",
        9 => "0%",
        10 => "0.00%",
        11 | 48 => "0.00E+00",
        12 => "# ?/?",
        13 => "# ??/??",
        14 | 30 => "yyyy/m/d",
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 | 34 | 55 => "h:mm AM/PM",
        19 | 35 | 56 => "h:mm:ss AM/PM",
        20 | 32 => "h:mm",
        21 | 33 => "h:mm:ss",
        22 => "yyyy/m/d h:mm",
        27 | 36 | 50 | 52 | 57 => "yyyy\"年\"m\"月\"",
        28 | 29 | 51 | 53 | 54 | 58 => "m\"月\"d\"日\"",
        31 => "yyyy\"年\"m\"月\"d\"日\"",
        45 | 47 => "mm:ss",
        46 => DURATION,
        49 => "@",
        _ => "",
    }
}

/// A workbook's number. Old Macs count days from 1904.
pub(super) fn stored(value: f64, format: &str, is_1904: bool) -> Value<'_> {
    let is_day = is_1904 && value >= 1.0 && is_date(format) && !is_duration(format);
    Value::Number(if is_day { value + 1462.0 } else { value }, format)
}

/// The text of a cell with this number: as the format shows it where that carries meaning.
pub(super) fn shown(value: f64, format: &str) -> String {
    formatted(value, format).unwrap_or_else(|| match value.to_string() {
        short if short.len() <= 15 => short,
        // Excel shows 15 significant digits, which hides binary noise.
        _ => format!("{value:.14e}").parse().unwrap_or(value).to_string(),
    })
}

/// A date, or a number that its format pads with zeros.
pub(super) fn formatted(value: f64, format: &str) -> Option<String> {
    match format {
        "" => None,
        _ if is_date(format) => date_text(value, is_duration(format)),
        _ => zero_padded(value, format),
    }
}

/// The characters of a format's first section, each with whether it stands for itself.
fn symbols(format: &str) -> impl Iterator<Item = (char, bool)> {
    let (mut chars, mut is_quoted) = (format.chars(), false);
    std::iter::from_fn(move || {
        loop {
            match chars.next()? {
                '"' => is_quoted = !is_quoted,
                char if is_quoted => return Some((char, true)),
                '\\' | '!' => return Some((chars.next()?, true)),
                // Padding, then colours and locales.
                '_' | '*' => drop(chars.next()),
                '[' => drop(chars.find(|char| *char == ']')),
                ';' => return None,
                char => return Some((char, !char.is_ascii() || "- ()".contains(char))),
            }
        }
    })
}

pub(super) fn is_date(format: &str) -> bool {
    let has =
        |wanted: &str| symbols(format).any(|(char, literal)| !literal && wanted.contains(char));
    is_duration(format) || has("dmyhsDMYHS") && !has("#?") && !format.contains("Standard")
}

fn is_duration(format: &str) -> bool {
    format.contains('[')
        && ["[h]", "[hh]", "[m]", "[mm]", "[s]", "[ss]"]
            .iter()
            .any(|part| format.to_ascii_lowercase().contains(part))
}

/// The number as a format such as `0000`, `00.0000` or `"ZY"000000` shows it, unless that would
/// round it.
fn zero_padded(value: f64, format: &str) -> Option<String> {
    let pattern: String =
        symbols(format).filter(|symbol| !symbol.1).map(|symbol| symbol.0).collect();
    let (whole, decimals) = pattern.split_once('.').unwrap_or((&pattern, ""));
    let only_zeros = whole.bytes().chain(decimals.bytes()).all(|byte| byte == b'0');
    if !only_zeros || !(2..=32).contains(&pattern.len()) {
        return None;
    }
    let digits = format!("{value:0width$.places$}", width = pattern.len(), places = decimals.len());
    if digits.parse() != Ok(value) {
        return None;
    }
    // Letters and dashes are part of an identifier, but a unit beside an amount is not.
    if pattern.contains('.') || pattern.len() < 3 || value < 0.0 {
        return Some(digits);
    }
    let (excess, rest) = digits.split_at(digits.len() - pattern.len());
    let (mut excess, mut rest, mut text) = (excess, rest.chars(), String::new());
    for (char, is_literal) in symbols(format) {
        if !is_literal {
            text.push_str(std::mem::take(&mut excess));
        }
        text.push(if is_literal { char } else { rest.next()? });
    }
    Some(text.trim().to_owned())
}

fn date_text(serial: f64, is_duration: bool) -> Option<String> {
    let seconds = (serial * DAY_SECONDS as f64).round() as i64;
    let (days, time) = (seconds / DAY_SECONDS, seconds % DAY_SECONDS);
    if serial < 0.0 || days as f64 >= END_OF_DATES {
        return None;
    }
    let clock = |s: i64| format!("{:02}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
    if is_duration || days == 0 {
        return Some(clock(seconds));
    }
    let date = ExcelDateTime::new(days as f64, ExcelDateTimeType::DateTime, false);
    let (year, month, day, ..) = date.to_ymd_hms_milli();
    let mut text = format!("{year:04}-{month:02}-{day:02}");
    if time > 0 {
        write!(text, " {}", clock(time)).ok()?;
    }
    Some(text)
}

/// The serial number of a moment, given as year, month, day, hour, minute and second.
pub(crate) fn serial([year, month, day, hour, minute, second]: [u32; 6]) -> Option<f64> {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let lengths = [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let month = (month as usize).checked_sub(1)?;
    let is_day = (1900..10_000).contains(&year) && (1..=*lengths.get(month)?).contains(&day);
    if !is_day || hour > 23 || minute > 59 || second > 59 {
        return None;
    }
    let leap_days = |year: u32| year / 4 - year / 100 + year / 400;
    let years = 365 * (year - 1900) + leap_days(year - 1) - leap_days(1899);
    let days = years + lengths[..month].iter().sum::<u32>() + day;
    // Excel has a 29 February 1900.
    let days = days + u32::from(days >= 60);
    Some(f64::from(days) + f64::from(hour * 3600 + minute * 60 + second) / DAY_SECONDS as f64)
}

/// A moment in ISO 8601, in `format` if that is one for dates. Anything else stays text.
pub(super) fn iso<'a>(text: &'a str, format: &'a str) -> Value<'a> {
    let mut parts = [0; 6];
    for (part, digits) in parts.iter_mut().zip(text.split(['-', 'T', ':', '.', 'Z', '+'])) {
        *part = digits.parse().unwrap_or(0);
    }
    // A time of day alone is written on the day before the calendar starts.
    let is_time = parts[0] == 1899 && parts[1] == 12;
    let [.., hour, minute, second] = parts;
    let value = match is_time {
        true => serial([1900, 1, 1, hour, minute, second]).map(|serial| serial - 1.0),
        false => serial(parts),
    };
    match value {
        None => Value::Text(text),
        Some(value) if is_date(format) => Value::Number(value, format),
        Some(value) => Value::Number(value, default_format(value)),
    }
}

/// A format for a moment whose own is unknown.
pub(super) fn default_format(serial: f64) -> &'static str {
    match serial {
        ..1.0 => "hh:mm:ss",
        _ if serial.fract() == 0.0 => DATE,
        _ => DATE_TIME,
    }
}
