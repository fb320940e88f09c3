//! A patient's sex, age and dates, read as hospitals write them.

use crate::{table::serial, text::clean_name};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const YEAR_DAYS: f64 = 365.25;
const MONTH_DAYS: f64 = YEAR_DAYS / 12.0;

/// The facts of a stay other than its codes, each as it was written. Any may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Patient {
    /// 男 or 女, 1 or 2, M or F.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sex: String,
    /// In years, or with units as in 1岁3月 and 5天.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub age: String,
    /// The date of birth, year first.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub born: String,
    /// The date of admission.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub admitted: String,
    /// The date of discharge.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub discharged: String,
    /// The length of stay, in days.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub days: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sex {
    Male,
    Female,
}

/// Why a cell gives no day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoDay {
    Blank,
    /// The calendar has no such day.
    Impossible,
    Unreadable,
}

impl Patient {
    pub(super) fn sex(&self) -> Option<Sex> {
        let cell = plain(&self.sex);
        match (cell.contains('男'), cell.contains('女'), cell.trim_start_matches('0')) {
            (true, false, _) | (_, _, "1" | "1.0" | "m" | "male") => Some(Sex::Male),
            (false, true, _) | (_, _, "2" | "2.0" | "f" | "female") => Some(Sex::Female),
            _ => None,
        }
    }

    /// The least and the most years that the written age allows.
    pub(super) fn stated_age(&self) -> Option<RangeInclusive<f64>> {
        let cell = plain(&self.age);
        let cell = cell.parse::<f64>().map_or(cell, |years| years.to_string());
        // Some systems write Y26, M3 and D5.
        let (prefix, mut rest) = cell.split_at(usize::from(cell.starts_with(['y', 'm', 'd'])));
        let (mut days, mut last) = (0.0, None);
        while !rest.is_empty() {
            let is_digit = |char: char| char.is_ascii_digit() || char == '.';
            let (number, after) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
            let (unit, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
            let length = match if unit.is_empty() { prefix } else { unit } {
                unit if unit.contains(['岁', 'y']) || unit.is_empty() => YEAR_DAYS,
                unit if unit.contains(['时', '分', 'h']) => 0.0,
                unit if unit.contains(['月', 'm']) => MONTH_DAYS,
                unit if unit.contains(['周', 'w']) => 7.0,
                unit if unit.contains(['天', '日', 'd']) => 1.0,
                _ => return None,
            };
            (days, last, rest) = (days + number.parse::<f64>().ok()? * length, Some(length), after);
        }
        Some(days / YEAR_DAYS..=(days + (last? - 1.0).max(0.0)) / YEAR_DAYS)
    }

    /// The days of admission and discharge, as a spreadsheet counts them.
    pub(crate) fn days_of_stay(&self) -> [Option<u32>; 2] {
        [&self.admitted, &self.discharged].map(|cell| day(cell).ok().map(|day| day as u32))
    }

    /// The years from birth to admission.
    pub(super) fn counted_age(&self) -> Option<f64> {
        Some((day(&self.admitted).ok()? - day(&self.born).ok()?) / YEAR_DAYS)
    }

    pub(super) fn age(&self) -> Option<RangeInclusive<f64>> {
        let counted = || self.counted_age().filter(|years| *years >= 0.0);
        self.stated_age().or_else(|| counted().map(|years| years..=years))
    }
}

fn plain(cell: &str) -> String {
    clean_name(cell).into_iter().collect()
}

/// The runs of digits in a cell.
fn numbers(cell: &str) -> Vec<String> {
    let mut folded = String::new();
    cell.chars().take(40).for_each(|char| crate::text::fold(char, |part| folded.push(part)));
    let runs = folded.split(|char: char| !char.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(str::to_owned).collect()
}

/// The two numbers before the year, and the year, of a date such as 03/04/2025. Which is the month
/// only the rest of a table can tell.
pub(crate) fn year_last(cell: &str) -> Option<[u32; 3]> {
    match &numbers(cell)[..] {
        [one, other, year, ..] if one.len() <= 2 && other.len() <= 2 && year.len() == 4 => {
            Some([one.parse().ok()?, other.parse().ok()?, year.parse().ok()?])
        }
        _ => None,
    }
}

/// The day in a cell, as a spreadsheet counts days. A time of day is passed over.
pub(super) fn day(cell: &str) -> Result<f64, NoDay> {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    let named = || {
        let cell = cell.to_ascii_lowercase();
        (1..).zip(MONTHS.split(' ')).find(|month| cell.contains(month.1)).map(|month| month.0)
    };
    let parts = match &numbers(cell)[..] {
        [] => return Err(NoDay::Blank),
        [day, year, ..] if day.len() <= 2 && year.len() == 4 => {
            [year.parse(), Ok(named().ok_or(NoDay::Unreadable)?), day.parse()]
        }
        [year, month, day, ..] if year.len() == 4 && month.len() <= 2 && day.len() <= 2 => {
            [year.parse(), month.parse(), day.parse()]
        }
        [run, ..] if matches!(run.len(), 8 | 12 | 14) => {
            [run[..4].parse(), run[4..6].parse(), run[6..8].parse()]
        }
        // A date that lost its format.
        [run] | [run, _] if run.len() == 5 => return run.parse().map_err(|_| NoDay::Unreadable),
        _ => return Err(NoDay::Unreadable),
    };
    match parts.map(Result::unwrap_or_default) {
        // Databases write these where there is no date.
        [0 | 1 | 1899 | 9999, ..] | [1900, 1, 1] => Err(NoDay::Blank),
        [year, month, day] => serial([year, month, day, 0, 0, 0]).ok_or(NoDay::Impossible),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;

    #[test]
    fn reads_days_in_every_spelling() {
        let spellings = "2025-03-04|2025/3/4 8:05|2025.3.4|2025年3月4日8时|20250304|20250304080500|4 Mar 2025|March 4, 2025|45720|45720.5|２０２５－０３－０４|2025-03-04T08:05:00";
        spellings.split('|').for_each(|cell| assert_eq!(day(cell), Ok(45720.0), "{cell}"));
        assert_eq!(day("2025-02-30"), Err(NoDay::Impossible));
        assert_eq!(day("03/04/2025"), Err(NoDay::Unreadable));
        assert_eq!([day("-"), day("1900-01-01")], [Err(NoDay::Blank); 2]);
    }

    #[test]
    fn reads_ages_with_their_units() {
        for (age, years) in [
            ("26", 26),
            ("26岁", 26),
            ("Y26", 26),
            ("26周岁", 26),
            ("1岁13月", 2),
            ("M3", 0),
            ("5天", 0),
            ("3小时", 0),
            ("30个月", 2),
        ] {
            let range = Patient { age: age.into(), ..Patient::default() }.age().unwrap();
            assert_eq!((*range.start() as u32, *range.end() as u32), (years, years), "{age}");
        }
    }

    #[test]
    fn no_cell_makes_it_panic() {
        let alphabet: Vec<char> = "0012590-/. 年月岁天ymd２".chars().collect();
        let mut rng = StdRng::seed_from_u64(17);
        for _ in 0..20_000 {
            let cell: String =
                (0..rng.random_range(0..15)).filter_map(|_| alphabet.choose(&mut rng)).collect();
            assert!(day(&cell).is_err() || year_last(&cell).is_none(), "{cell}");
            let age = Patient { age: cell, ..Patient::default() }.age();
            assert!(age.is_none_or(|age| age.start() <= age.end()));
        }
    }
}
