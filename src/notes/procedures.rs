//! Gathers the places where a note names or tells a procedure, and what to code for each.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Layout,
    context::{self, Marks},
    flow::{PAUSES, since},
    headings::Kind,
    narrative::{self, Role, Telling},
    particulars::{self, Remarks},
    sections::{items, outside_brackets},
};
use crate::{procedure::SYSTEM, text::pattern};

/// Below this a span's edges are in doubt, and so is its code.
const SURE_FROM: f32 = 0.6;

/// How a place bears on the operations that the note names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bearing {
    /// It stands in the field for an operation's name.
    Title,
    /// It stands in an operation's description.
    Step,
    /// It may name the same operation as another place does.
    Name,
    /// It is told, and stands for itself.
    Telling,
}

pub(super) struct Place {
    pub range: Range<usize>,
    pub phrase: String,
    pub marks: Marks,
    pub bearing: Bearing,
    pub is_sure: bool,
}

struct Found {
    range: Range<usize>,
    telling: Option<&'static Telling>,
    is_sure: bool,
}

/// Places that do not overlap, by their starts.
#[derive(Default)]
struct Taken(BTreeMap<usize, Found>);

impl Taken {
    fn overlapping(&self, range: &Range<usize>) -> Option<&Found> {
        self.0
            .range(..range.end)
            .next_back()
            .map(|pair| pair.1)
            .filter(|other| other.range.end > range.start)
    }

    fn add(&mut self, range: Range<usize>, telling: Option<&'static Telling>, is_sure: bool) {
        if !range.is_empty() && self.overlapping(&range).is_none() {
            self.0.insert(range.start, Found { range, telling, is_sure });
        }
    }
}

/// The names in the fields that hold nothing else.
fn titles(Layout { flow, sections, .. }: &Layout) -> Vec<Range<usize>> {
    let fields =
        sections.0.iter().filter(|one| matches!(one.kind, Kind::Operations | Kind::Intended));
    let name = |item: Range<usize>| {
        let lead = pattern!(r"^(?:[\d\-/.年月日: ]{4,}|.*麻醉?下行?|.*[于诊日期未拟]行|行)+")
            .find(&flow.text[item.clone()]);
        let name = flow.trimmed(item.start + lead.map_or(0, |lead| lead.end())..item.end);
        let words = &flow.text[name.clone()];
        let is_remark = pattern!("^(?:无|暂无|未|同[上前术拟]|术[中后程者毕]|手术|过程|患者|见|详见)|麻醉?$|顺利|:|级手术|切口$|愈合").is_match(words);
        let is_name =
            words.contains(|c: char| SYSTEM.cues.hallmarks.contains(c) || c.is_ascii_alphabetic());
        // After a comma the story may go on.
        let is_name = is_name
            && (!flow.text[..item.start].ends_with(',')
                || pattern!(r"(?:[术)a-z]|切除|清扫|活检|引流|[植置]入|造影)$").is_match(words));
        (is_name && !is_remark
            || words.starts_with('无') && words.ends_with('术') && words.len() > 15)
            .then_some(name)
    };
    fields.flat_map(|field| items(flow, field.range.clone(), ",")).filter_map(name).collect()
}

/// The parts of a name that joins several.
fn parts(text: &str, name: Range<usize>) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), name.start);
    for (at, char) in outside_brackets(&text[name.clone()]).filter(|(_, c)| "+及并和".contains(*c))
    {
        parts.push(start..name.start + at);
        start = name.start + at + char.len_utf8();
    }
    parts.push(start..name.end);
    parts
}

fn gather(layout: &Layout, tagged: Vec<(Range<usize>, f32)>) -> Vec<Found> {
    let (flow, mut taken) = (&layout.flow, Taken::default());
    let may_hold = |range: &Range<usize>| {
        let section = layout.sections.at(range.start);
        range.end <= section.range.end && !matches!(section.kind, Kind::Diagnoses(_) | Kind::Field)
    };
    titles(layout).into_iter().for_each(|name| taken.add(name, None, true));
    for (name, probability) in tagged.into_iter().filter(|name| may_hold(&name.0)) {
        // The tagger may start too early, and a cue inside a name would go unread.
        let lead = pattern!(
            "^.*(?:建议|讨论|告知|交代|考虑|拒绝|同意|要求|选择|接受了?|完成|予以?|[遂改拟未]行)"
        )
        .find(&flow.text[name.clone()]);
        let name = name.start + lead.map_or(0, |lead| lead.end())..name.end;
        taken.add(name, None, probability >= SURE_FROM);
    }
    for (range, telling) in narrative::find(flow).into_iter().filter(|told| may_hold(&told.0)) {
        let clause = &flow.text[flow.widened(&range, &PAUSES)];
        let is_sure = pattern!("[行予输]|[植置]入|留置|完成|接受|娩").is_match(clause);
        let Some(name) = taken.overlapping(&range).filter(|other| other.telling.is_none()) else {
            taken.add(range, Some(telling), is_sure);
            continue;
        };
        // A name says more than the telling inside it, unless there is something to count.
        let (name, was_sure) = (name.range.clone(), name.is_sure);
        if matches!(telling.role, Role::Coronary | Role::Ventilation) {
            taken.0.remove(&name.start);
            let (own, others): (Vec<_>, _) = (parts(&flow.text, name).into_iter())
                .partition(|part| part.start < range.end && range.start < part.end);
            others.into_iter().for_each(|part| taken.add(part, None, was_sure));
            let whole = own
                .iter()
                .fold(range, |all, part| all.start.min(part.start)..all.end.max(part.end));
            taken.add(whole, Some(telling), true);
        } else if range.start <= name.start && name.end <= range.end && !telling.phrase.is_empty() {
            taken.0.remove(&name.start);
            taken.add(range, Some(telling), is_sure || was_sure);
        }
    }
    taken.0.into_values().collect()
}

/// The places of a note, in order. `tagged` has the names that the tagger found, with their probabilities.
pub(super) fn find(layout: &Layout, tagged: Vec<(Range<usize>, f32)>) -> Vec<Place> {
    let (flow, found) = (&layout.flow, gather(layout, tagged));
    let marks = context::marks(layout, &Vec::from_iter(found.iter().map(|one| one.range.clone())));
    let done = |role: Role| {
        let own = found.iter().zip(&marks).filter(|(one, marks)| {
            one.telling.is_some_and(|telling| telling.role == role) && marks.reason().is_none()
        });
        Vec::from_iter(own.map(|pair| pair.0.range.clone()))
    };
    let coronary = particulars::coronary(layout, &done(Role::Coronary));
    let hours = particulars::hours(layout, &done(Role::Ventilation));
    let hours = hours.map(|hours| format!("{hours}小时")).unwrap_or_default();
    let remarks = Remarks::new(layout);
    let place = |(Found { range, telling, is_sure }, marks): (Found, Marks)| {
        let telling = telling.filter(|telling| !telling.phrase.is_empty());
        let (written, is_done) = (flow.written(range.clone()), marks.reason().is_none());
        let phrase = match telling {
            Some(Telling { role: Role::Coronary, .. }) if is_done => coronary.clone(),
            Some(Telling { role: Role::Ventilation, phrase, .. }) if is_done => {
                format!("{phrase}{hours}")
            }
            Some(telling) => remarks
                .sited(telling.phrase, &flow.text[flow.widened(&range, &PAUSES)])
                .unwrap_or_else(|| remarks.complete(telling.phrase, telling.phrase)),
            None if is_done => {
                let name = remarks.complete(&written, &flow.text[range.clone()]);
                particulars::with_approach(flow, &range, name)
            }
            None => written,
        };
        let is_added =
            pattern!("加行|加做|另行").is_match(since(flow.before(range.start), &PAUSES));
        let bearing = match (layout.sections.at(range.start).kind, telling.map(|one| one.role)) {
            (_, Some(Role::Apart | Role::Coronary)) => Bearing::Telling,
            (Kind::Operations | Kind::Intended, _) => Bearing::Title,
            (Kind::Description, _) if !is_added => Bearing::Step,
            (_, Some(_)) => Bearing::Telling,
            (_, None) => Bearing::Name,
        };
        Place { range, phrase, marks, bearing, is_sure }
    };
    found.into_iter().zip(marks).map(place).collect()
}
