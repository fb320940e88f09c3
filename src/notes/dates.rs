//! The dates in a note, and where each lies against the stay.

use std::ops::{Range, RangeInclusive};

use super::{
    flow::{Flow, PAUSES, first, last, since},
    headings::Kind,
    sections::Sections,
};
use crate::text::pattern;

/// With no date of admission, what lies this many days before the note's last date is past.
const LONGEST_STAY: i32 = 45;

#[derive(Clone, Debug)]
pub(super) struct Date {
    pub range: Range<usize>,
    /// The days that it may mean, counted from a fixed one: several for `2019年5月`.
    pub days: RangeInclusive<i32>,
    pub hour: Option<i32>,
}

impl Date {
    pub fn day(&self) -> Option<i32> {
        (self.days.start() == self.days.end()).then_some(*self.days.start())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    LongBefore,
    JustBefore,
    Within,
    After,
    Unknown,
}

pub(super) struct Calendar {
    /// In reading order.
    pub dates: Vec<Date>,
    pub admitted: Option<Date>,
    pub discharged: Option<Date>,
    /// The last day that the note tells of.
    latest: Option<i32>,
}

fn day_number(year: i32, month: i32, day: i32) -> i32 {
    // Years start in March here, so that the leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day
}

/// A date as it is written. One like `3-5` may as well be a dose.
struct Written {
    range: Range<usize>,
    parts: [Option<i32>; 3],
    hour: Option<i32>,
    is_terse: bool,
}

fn written(text: &str) -> Vec<Written> {
    let dates = pattern!(
        r"((?:19|20)\d\d) ?[-/.年] ?(\d\d?) ?(?:[-/.月] ?(\d\d?)[日号]?|月)?",
        r"(20\d\d)([01]\d)([0-3]\d)",
        r"((?:19|20)\d\d)()()[年)]",
        r"()(\d\d?)月(\d\d?)[日号]",
        r"()(\d\d?)[-/.](\d\d?)日?",
    );
    let read = |found: regex_lite::Captures| {
        let range = found.get(0)?.range();
        let (before, after) = (last(&text[..range.start], 1), first(&text[range.end..], 10));
        let mut groups = found.iter().skip(1).skip_while(Option::is_none);
        let parts: [Option<i32>; 3] =
            std::array::from_fn(|_| groups.next()??.as_str().parse().ok());
        let clock = pattern!(r"^ ?(?:[上下]午|凌晨|晚)? ?(\d\d?)[:时点]").captures(after);
        let hour = clock.and_then(|clock| {
            let hour: i32 = clock[1].parse().ok()?;
            Some(hour + if hour < 12 && clock[0].contains(['下', '晚']) { 12 } else { 0 })
        });
        let is_terse = parts[0].is_none() && !found[0].contains('月');
        let is_measure =
            pattern!(r"^ ?(?:[a-z%×*℃/.]|\d|[天周次个月年枚型级度岁分椎肋]|小时|单位)")
                .is_match(after);
        let is_valid = parts[1].is_none_or(|month| (1..=12).contains(&month))
            && parts[2].is_none_or(|day| (1..=31).contains(&day))
            && !before.contains(|c: char| c.is_ascii_digit())
            && !(is_terse && (is_measure && hour.is_none() || !"于至 ,。;:\n(".contains(before)));
        is_valid.then_some(Written { range, parts, hour, is_terse })
    };
    dates.captures_iter(text).filter_map(read).collect()
}

impl Written {
    /// The date, in the year that puts it nearest to the day `near` if it has none of its own.
    fn resolve(&self, near: i32) -> Date {
        let days = match self.parts {
            [Some(year), None, _] => day_number(year, 1, 1)..=day_number(year, 12, 31),
            [Some(year), Some(month), None] => {
                day_number(year, month, 1)..=day_number(year, month, 31)
            }
            [year, month, day] => {
                let about = (f64::from(near) / 365.2425) as i32;
                let years = year.map_or(about - 1..=about + 2, |year| year..=year);
                let days = years.map(|year| day_number(year, month.unwrap_or(1), day.unwrap_or(1)));
                // Notes look back further than ahead.
                let day = days.min_by_key(|day| (day - near + 60).abs()).unwrap_or(near);
                day..=day
            }
        };
        Date { range: self.range.clone(), days, hour: self.hour }
    }
}

impl Calendar {
    pub fn new(flow: &Flow, sections: &Sections) -> Self {
        let written = written(&flow.text);
        let kind = |range: &Range<usize>| sections.at(range.start).kind;
        let full = || written.iter().filter(|one| one.parts.iter().all(Option::is_some));
        let near = full().find(|one| kind(&one.range) == Kind::Admitted).or(full().next_back());
        let near = near.map_or(day_number(2001, 7, 1), |one| *one.resolve(0).days.start());
        let exact = written.iter().filter(|one| {
            !one.is_terse || matches!(kind(&one.range), Kind::Admitted | Kind::Discharged)
        });
        let exact: Vec<Date> =
            exact.map(|one| one.resolve(near)).filter(|date| date.day().is_some()).collect();
        let under = |wanted| exact.iter().filter(move |date| kind(&date.range) == wanted);

        let is_present = |date: &&Date| !matches!(kind(&date.range), Kind::History | Kind::Orders);
        let this_time = pattern!("本次|此次|再次入|今为|现为").find_iter(&flow.text).last();
        let is_admission = |date: &&Date| {
            let words = pattern!(
                r#"^(?:[^。,\n]{0,16}|[^。,"]{0,6}"[^"]*"[^。,]{0,3})(?:入院|收入|收住|入我[院科]|入住)(?:$|[^前])"#
            );
            let sentence_end = flow.widened(&date.range, &['。']).end;
            (words.is_match(flow.after(date.range.end))
                || flow.before(date.range.start).ends_with("入院"))
                && this_time.is_none_or(|words| {
                    words.start() < sentence_end || kind(&words.range()) == Kind::Course
                })
        };
        let told =
            || exact.iter().filter(is_present).filter(is_admission).max_by_key(|date| date.day());
        let admitted = under(Kind::Admitted).next().or_else(told).cloned();
        let is_discharge = |date: &&Date| {
            pattern!(r"^[^。,\n]{0,8}出院(?:$|[^后])").is_match(flow.after(date.range.end))
                && admitted.as_ref().is_some_and(|admitted| admitted.day() <= date.day())
        };
        // 住院日期：2024-03-01至2024-03-09
        let discharged = (under(Kind::Discharged).next().or(under(Kind::Admitted).nth(1)))
            .or_else(|| exact.iter().rfind(is_discharge))
            .cloned();
        let has_come = |date: &&Date| {
            !pattern!("拟|定于|预约|计划|建议|嘱|将|下次|预产期")
                .is_match(since(flow.before(date.range.start), &PAUSES))
        };
        let latest = exact.iter().filter(is_present).filter(has_come).filter_map(Date::day).max();

        let mut calendar = Self { dates: Vec::new(), admitted, discharged, latest };
        let dates = written.iter().map(|one| (one.is_terse, one.resolve(near)));
        let is_date = |(is_terse, date): &(bool, Date)| {
            !is_terse
                || calendar.place(date) == Place::Within && date.day() < Some(near + LONGEST_STAY)
        };
        calendar.dates = dates.filter(is_date).map(|pair| pair.1).collect();
        calendar
    }

    pub fn place(&self, date: &Date) -> Place {
        let (start, end) = (*date.days.start(), *date.days.end());
        let day = |date: &Option<Date>| date.as_ref().and_then(Date::day);
        match (day(&self.admitted), self.latest) {
            _ if day(&self.discharged).is_some_and(|discharged| start > discharged) => Place::After,
            (Some(admitted), _) if end < admitted - 30 => Place::LongBefore,
            (Some(admitted), _) if end < admitted => Place::JustBefore,
            (Some(admitted), _) if start >= admitted => Place::Within,
            // Nobody dates this stay's operation by its month or its year alone.
            _ if start != end => Place::LongBefore,
            (_, Some(latest)) if end < latest - LONGEST_STAY => Place::LongBefore,
            _ => Place::Unknown,
        }
    }

    /// The dates that start in a range.
    pub fn within(&self, range: Range<usize>) -> &[Date] {
        let index = |at| self.dates.partition_point(|date| date.range.start < at);
        &self.dates[index(range.start)..index(range.end)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_counted_across_months_and_leap_years() {
        assert_eq!(day_number(2024, 3, 1) - day_number(2024, 2, 28), 2);
        assert_eq!(day_number(2023, 3, 1) - day_number(2023, 2, 28), 1);
        assert_eq!(day_number(2024, 1, 2) - day_number(2023, 12, 28), 5);
    }
}
