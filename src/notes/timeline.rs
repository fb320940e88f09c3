//! When each part of a note takes place, by its section, its dates and its words of time.

use std::{ops::Range, sync::LazyLock};

use regex_lite::Regex;

use super::{
    dates::{Calendar, Place},
    flow::{Flow, first, last},
    headings::Kind,
    sections::Sections,
};
use crate::text::{compile, pattern};

/// The three kinds of past differ in what it takes to end them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum When {
    Later,
    Now,
    Unsaid,
    /// In the days that led up to the stay. Acting at once ends it.
    Lately,
    /// In another's care. Arriving here ends it.
    Elsewhere,
    /// Only a word for the present ends it.
    LongAgo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Section(Kind),
    Sentence {
        carries_on: bool,
    },
    Clause,
    Date(Place),
    /// Holds a cue's characters and means something else.
    Inert,
    Present,
    Arrival,
    AtOnce,
    /// Leads from a reason, which may be old, to what was done about it.
    Hence,
    /// A complaint's start, or a finding from elsewhere: what follows may well be this stay's.
    Onset,
    DaysAgo,
    Elsewhere,
    Clinic,
    Formerly,
    LongAgo,
}

const AMOUNT: &str = "[0-9一二两三四五六七八九十半数多几]+[余多+个]*";

/// Where several start at one character, the first counts. `~` is an amount.
const CUES: [(Event, &str); 12] = [
    (
        Event::Inert,
        "(?:平素|平时|既往)(?:身体)?(?:体健|健康|月经)|入院时|入院诊断|(?:术|化疗|治疗|出院)前~[天日周]|社区获得|门诊手术|门诊以|门诊拟|岁时?,",
    ),
    (
        Event::Present,
        "本次|此次|这次|今[日天晨晚予行为在因于来]|昨[日天晚]|现[予行为入拟收来于在]|入[院科]后|入院(?:当|第|次日)|\
         入(?:icu|ccu|我[院科]|病房)后|转入后|住院期间|住院第|收入院|收住|收入[我病]|收治",
    ),
    (
        Event::Onset,
        "平素|平时|~[年月周][余多半]?前[^,。行予术]{0,8}(?:出现|发现|诱因|开始|自觉|起)|\
         (?:外院|当地医院|院外|门诊)的?查?(?:[^,。行予术]{0,10}(?:示|考虑)|[胸腹头]?[部颅]?(?:ct|b超|彩超|超声|mr|x线|病理))",
    ),
    (
        Event::Elsewhere,
        "入院前|来院前|院前|外院|院外|当地|外地|他院|[县市区省镇某级家属民中心]医院|卫生院|诊所|~周[余多]?前|半月前|上周",
    ),
    (Event::Hence, "仅行|故"),
    (Event::Clinic, "门诊"),
    (Event::DaysAgo, "~(?:天|日|小时)[余多]?前"),
    (
        Event::LongAgo,
        "~[年月][余多半]?(?:以|之)?前|去年|前年|今年|上个?月|年初|幼[年时]|自幼|早年|年轻时|~岁时|[上前]一?次(?:住院|入院)?|上一?周期",
    ),
    (
        Event::LongAgo,
        "其[父母兄姐弟妹子女]|(?:父亲|母亲|哥哥|姐姐|弟弟|妹妹|[兄姐弟妹])(?:[患因行曾有于]|~岁)",
    ),
    (Event::Formerly, "既往|曾经?|此前|以前|以往|先前"),
    (
        Event::Arrival,
        "[来转至到入送诊][至到于往入]?[我本][院科]|入院|来诊|来院|到院|转入|转来|收入",
    ),
    (
        Event::AtOnce,
        "急诊[^科以]|急行|立即|随即|即刻|紧急|当[日天晚]|完善|排除[^,。]{0,4}禁忌|术前准备",
    ),
];

static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let groups = CUES.map(|(_, words)| format!("({})", words.replace('~', AMOUNT)));
    compile(&groups.join("|"))
});

fn cues(text: &str) -> impl Iterator<Item = (usize, Event)> {
    WORDS.captures_iter(text).filter_map(|found| {
        let group = found.iter().skip(1).position(|group| group.is_some())?;
        Some((found.get(0)?.start(), CUES[group].0))
    })
}

/// Whether some words put something in the past.
pub(super) fn looks_back(words: &str) -> bool {
    cues(words).any(|(_, event)| matches!(event, Event::Elsewhere | Event::LongAgo))
}

/// The time from each place on, in order.
pub(super) struct Timeline(Vec<(usize, When)>);

struct Reader {
    kind: Kind,
    /// What each sentence of the section starts from.
    base: When,
    when: When,
    /// What to go back to when the clause ends.
    after_clause: Option<When>,
}

impl Reader {
    /// `is_told_later` says that the stay's own story is still to come.
    fn read(&mut self, event: Event, is_told_later: bool) {
        let is_course = matches!(self.kind, Kind::Course | Kind::Description | Kind::Operations);
        let mut end_past = |up_to: When, when: When| {
            if self.when <= up_to && self.base != When::Later {
                self.when = when;
                if !is_told_later {
                    self.base = When::Unsaid;
                }
            }
        };
        match event {
            Event::Present => end_past(When::LongAgo, When::Now),
            Event::Date(Place::Within) => end_past(When::LongAgo, When::Now),
            Event::Arrival if is_told_later => {
                self.when = if self.when == When::Elsewhere { self.base } else { self.when }
            }
            Event::Arrival => end_past(When::Elsewhere, When::Unsaid),
            Event::AtOnce => end_past(When::Lately, When::Unsaid),
            Event::Section(kind) => {
                self.base = match kind {
                    Kind::Orders | Kind::Intended => When::Later,
                    Kind::History if is_told_later => When::LongAgo,
                    Kind::History | Kind::Background => When::Lately,
                    Kind::Untitled if is_told_later => When::Lately,
                    _ => When::Unsaid,
                };
                (self.kind, self.when, self.after_clause) = (kind, self.base, None);
            }
            Event::Sentence { carries_on } => {
                let before = self.after_clause.take().unwrap_or(self.when);
                self.when = if carries_on && before != When::Lately { before } else { self.base };
            }
            Event::Clause => self.when = self.after_clause.take().unwrap_or(self.when),
            Event::Hence if is_course && self.when == When::LongAgo => self.when = self.base,
            Event::Inert | Event::Hence => {}
            _ if self.base == When::Later => {}
            Event::Date(Place::After) => self.when = When::Later,
            Event::Date(Place::Unknown)
                if self.when == When::LongAgo && self.after_clause.is_none() && is_course =>
            {
                self.when = self.base
            }
            Event::Date(Place::Unknown) => {}
            Event::DaysAgo if is_course => {}
            Event::Formerly | Event::Onset | Event::Clinic if is_course => {
                self.after_clause.get_or_insert(self.when);
                self.when = When::Lately;
            }
            Event::Onset | Event::DaysAgo => self.when = self.when.max(When::Lately),
            Event::Elsewhere | Event::Clinic | Event::Date(Place::JustBefore) => {
                self.when = self.when.max(When::Elsewhere);
            }
            Event::Formerly | Event::LongAgo | Event::Date(Place::LongBefore) => {
                self.when = When::LongAgo
            }
        }
    }
}

impl Timeline {
    pub fn new(flow: &Flow, sections: &Sections, calendar: &Calendar) -> Self {
        let text = &flow.text;
        let mut events: Vec<(usize, Event)> = Vec::new();
        for (at, char) in text.char_indices().filter(|(_, c)| "。!\n,;".contains(*c)) {
            let next = first(&text[at + char.len_utf8()..], 4);
            let carries_on =
                pattern!("^(?:术后|[其此之随]后|后|期间|[同次]年|病理)").is_match(next);
            events.push((
                at,
                if ",;".contains(char) { Event::Clause } else { Event::Sentence { carries_on } },
            ));
        }
        events.extend(sections.0.iter().map(|one| (one.range.start, Event::Section(one.kind))));
        events.extend(
            calendar.dates.iter().map(|date| (date.range.start, Event::Date(calendar.place(date)))),
        );
        let is_inpatient = pattern!("入院|住院|收入|出院").is_match(text);
        let counts = |(at, event): &(usize, Event)| match event {
            _ if !sections.at(*at).range.contains(at) => false,
            Event::Clinic => is_inpatient,
            // 住院期间曾输血
            Event::Formerly if text[*at..].starts_with('曾') => {
                sections.at(*at).kind != Kind::Course
                    && !pattern!("期间|术[中后]").is_match(last(&text[..*at], 3))
            }
            _ => true,
        };
        events.extend(cues(text).filter(counts));
        events.sort_by_key(|event| event.0);

        // The state at discharge comes under such a heading too, but tells no story.
        let tells_story = |range: &Range<usize>| {
            !pattern!("出院时?情况|目前情况|结果").is_match(last(&text[..range.start], 8))
        };
        let course = sections.of(Kind::Course).find(tells_story).map(|range| range.start);
        let story = course.or_else(|| pattern!("入[院科]后").find(text).map(|words| words.start()));
        let mut reader = Reader {
            kind: Kind::Untitled,
            base: When::Unsaid,
            when: When::Unsaid,
            after_clause: None,
        };
        let read = |(at, event): (usize, Event)| {
            // Beside a heading for the course, untitled text may be the story's first part.
            let is_untitled = sections.at(at).kind == Kind::Untitled && course.is_some();
            let is_told_later = story.is_some_and(|story| at < story) && !is_untitled;
            reader.read(event, is_told_later);
            (at, reader.when)
        };
        Self(events.into_iter().map(read).collect())
    }

    pub fn at(&self, at: usize) -> When {
        let known = &self.0[..self.0.partition_point(|point| point.0 <= at)];
        known.last().map_or(When::Unsaid, |point| point.1)
    }
}
