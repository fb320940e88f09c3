//! Divides a note into sections, and its lists into items.

use std::ops::Range;

use super::{
    flow::{Flow, first, is_numbered, last, until},
    headings::{self, Heading, Kind, Stage, is_prose},
};
use crate::text::pattern;

#[derive(Clone, Debug)]
pub(super) struct Section {
    pub kind: Kind,
    /// Without the heading.
    pub range: Range<usize>,
}

/// A note's sections, in order. The first starts where the note does.
pub(super) struct Sections(pub Vec<Section>);

impl Kind {
    fn is_short(self) -> bool {
        use Kind::*;
        matches!(self, Admitted | Discharged | Operations | Intended | Diagnoses(_) | Field)
    }
}

/// How much of `text` a field or a list takes, before the story goes on without a heading.
fn own_length(kind: Kind, text: &str) -> usize {
    let is_list = matches!(kind, Kind::Operations | Kind::Intended | Kind::Diagnoses(_));
    let (mut length, mut is_empty) = (0, true);
    for piece in text.split_inclusive(['。', '\n']) {
        let is_blank = !piece.contains(char::is_alphanumeric);
        let is_label = pattern!(r"^ *[^ ,:(\d]{2,8}:").is_match(piece);
        let is_item = text[..length].ends_with('\n') && !is_prose(piece) && !is_label;
        if !(is_empty || is_blank || is_list && (is_numbered(piece) || is_item)) {
            break;
        }
        if !matches!(kind, Kind::Operations | Kind::Intended) {
            let clauses = outside_brackets(piece).filter(|(_, c)| ",;".contains(*c));
            let mut starts = clauses.map(|(at, _)| at + 1);
            let is_story = |at: &usize| {
                let clause = until(first(&piece[*at..], 40), &[',', ';', '(']);
                is_prose(clause) && !is_numbered(clause)
            };
            if let Some(start) = starts.find(is_story) {
                return length + start;
            }
        }
        length += piece.len();
        is_empty &= is_blank;
    }
    length
}

/// The characters of `text` that no bracket encloses. A bracket left open ends with its line.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    text.char_indices().filter(move |(_, char)| {
        let was_outside = depth == 0;
        depth = match char {
            '(' => depth + 1,
            ')' => depth.saturating_sub(1),
            '\n' => 0,
            _ => depth,
        };
        was_outside || *char == '\n'
    })
}

impl Sections {
    pub fn new(text: &str) -> Self {
        let mut headings: Vec<Heading> = headings::find(text).collect();
        // A new entry or document starts afresh.
        let entries = pattern!(
            r"(?m)^ *(?:[\d\-/.年月日]{8,11} *\d\d?:\d\d|[^\n,。:]{0,24}(?:记录单?|小结) *$)"
        );
        let starts = entries.find_iter(text).map(|entry| entry.start());
        let starts: Vec<_> = starts
            .filter(|at| {
                let index = headings.partition_point(|heading| heading.range.start <= *at);
                let is_value = |own: &Heading| {
                    own.range.end > *at || text[own.range.end..*at].trim_start().is_empty()
                };
                !headings[..index].last().is_some_and(is_value)
            })
            .collect();
        headings
            .extend(starts.into_iter().map(|at| Heading { kind: Kind::Untitled, range: at..at }));
        headings.sort_by_key(|heading| heading.range.start);
        let last_course = headings.iter().rposition(|heading| heading.kind == Kind::Course);

        let end_of = |index: usize| headings.get(index).map_or(text.len(), |next| next.range.start);
        let mut sections = vec![Section { kind: Kind::Untitled, range: 0..end_of(0) }];
        let (mut story, mut stage) = (Kind::Untitled, Stage::Current);
        for (index, heading) in headings.iter().enumerate() {
            let (start, end) = (heading.range.end, end_of(index + 1));
            let is_inline = !last(&text[..heading.range.start], 1).contains('\n');
            // A heading of two characters, such as 治疗, may only label a part of another's text.
            let words = &text[heading.range.clone()];
            let is_minor = words.chars().filter(|c| c.is_alphabetic()).count() == 2;
            let follows_name =
                || sections.iter().rev().take(4).any(|one| one.kind == Kind::Operations);
            let kind = match (heading.kind, story) {
                (Kind::Untitled, Kind::Course) => Kind::Course,
                (Kind::Findings, Kind::History) => Kind::Background,
                (Kind::Findings, _) => story,
                (Kind::Course, Kind::Orders | Kind::Description) if is_minor => story,
                (Kind::Operations, Kind::History | Kind::Orders) if is_minor && is_inline => story,
                (Kind::Course, _) if is_minor && words.contains("经过") && follows_name() => {
                    Kind::Description
                }
                (Kind::Diagnoses(Stage::Same), _) => Kind::Diagnoses(stage),
                (kind, _) => kind,
            };
            let goes_on = last_course.is_some_and(|course| course > index);
            let (length, rest) = match kind {
                Kind::Operations if story != Kind::Course => {
                    let length = own_length(kind, &text[start..end]);
                    let is_described = pattern!("卧|消毒|铺[巾单]|麻醉(?:满意|成功|生效)")
                        .is_match(first(&text[start + length..end], 40));
                    (length, if is_described { Kind::Description } else { Kind::Untitled })
                }
                Kind::Description => match pattern!("[。\n]术后(?:第|[予给转返0-9])")
                    .find(&text[start..end])
                {
                    Some(after) => (after.start(), Kind::Course),
                    None => (end - start, kind),
                },
                Kind::Diagnoses(_) if story != Kind::Course => {
                    (own_length(kind, &text[start..end]), Kind::Untitled)
                }
                _ if kind.is_short() => (own_length(kind, &text[start..end]), story),
                // With no heading to end it, a history that starts beside its own takes one line.
                Kind::History if !goes_on => (history_length(&text[start..end]), Kind::Untitled),
                // Advice in the middle of a story, as from a consultation, is one sentence.
                Kind::Orders if is_inline && is_minor && story != kind => {
                    (own_length(Kind::Intended, &text[start..end]), story)
                }
                _ => (end - start, kind),
            };
            if let Kind::Diagnoses(own) = kind {
                stage = own;
            }
            story = rest;
            sections.push(Section { kind, range: start..start + length });
            sections.extend(
                (start + length < end).then(|| Section { kind: rest, range: start + length..end }),
            );
        }
        Self(sections)
    }

    /// The section that a place lies in, or whose end it follows.
    pub fn at(&self, at: usize) -> &Section {
        &self.0[self.0.partition_point(|section| section.range.start <= at) - 1]
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().filter(move |section| section.kind == kind).map(|one| one.range.clone())
    }
}

fn history_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let own = lines.next().unwrap_or_default();
    if own.trim().is_empty() {
        return text.len();
    }
    own.len() + lines.take_while(|line| is_numbered(line)).map(str::len).sum::<usize>()
}

/// The items of a list, without their numbers. `separators` end one too, outside brackets.
pub(super) fn items(flow: &Flow, list: Range<usize>, separators: &str) -> Vec<Range<usize>> {
    let text = &flow.text[list.clone()];
    let (mut items, mut start, mut expected) = (Vec::new(), 0, 1);
    for (at, char) in outside_brackets(text) {
        if at < start {
            continue;
        }
        let (before, rest) = (&text[start..at], first(&text[at..], 8));
        let is_first = before.trim_start().is_empty();
        let numbered =
            pattern!(r"^(?:\((\d\d?)\)|(\d\d?) ?[.、):,])").captures(rest).filter(|found| {
                let number =
                    found.get(1).or(found.get(2)).and_then(|number| number.as_str().parse().ok());
                let after = &rest[found[0].len()..];
                // `腰4、5` and `2.5cm` are no items, but `3.2型糖尿病` and `2.21三体` are.
                let is_measure = pattern!(r"^\d+(?:[a-z%/、.-]|椎|肋|趾|指|$)").is_match(after)
                    || before
                        .ends_with(|c: char| c.is_ascii_digit() || "第腰颈胸骶ltc/-+".contains(c))
                        && after.starts_with(|c: char| c.is_ascii_digit());
                !is_measure
                    && (is_first
                        || number == Some(expected) && expected > 1
                        || before.ends_with(' ') && after.starts_with(char::is_alphabetic))
            });
        let length = match numbered {
            Some(found) => {
                let digits = found[0].trim_matches(|c: char| !c.is_ascii_digit());
                expected = digits.parse().unwrap_or(0) + 1;
                found[0].len()
            }
            None if "①;。\n|".contains(char) || separators.contains(char) => char.len_utf8(),
            None => continue,
        };
        items.push(start..at);
        start = at + length;
    }
    items.push(start..text.len());
    let items =
        items.into_iter().map(|item| flow.trimmed(list.start + item.start..list.start + item.end));
    items.filter(|item| flow.text[item.clone()].contains(char::is_alphabetic)).collect()
}
