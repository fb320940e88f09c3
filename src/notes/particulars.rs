//! What the coding rules need to know of a procedure, and a note tells somewhere else: stents,
//! vessels, hours, implants.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Layout,
    dates::Date,
    flow::{Flow, PAUSES, STOPS, first, last, since, until},
    headings::Kind,
    timeline::When,
};
use crate::{
    procedure::counts,
    stay::{self, Line, Part},
    text::pattern,
};

/// The most stretches of ventilation that are measured.
const MOST_STRETCHES: usize = 16;

/// One phrase for all that was done to the coronary arteries at `places`.
pub(super) fn coronary(Layout { flow, .. }: &Layout, places: &[Range<usize>]) -> String {
    let mut clauses: Vec<_> = places.iter().map(|place| flow.widened(place, &PAUSES)).collect();
    clauses.dedup();
    let (mut stents, mut total, mut vessels) = (BTreeMap::new(), None, Vec::new());
    let (mut has_stent, mut has_balloon, mut is_bare, mut last_end) = (false, false, false, 0);
    for clause in clauses {
        let words = &flow.text[clause.clone()];
        let own = counts::coronaries(words);
        // Else it is the artery that was last said to be narrow.
        let is_sound = pattern!(r"通畅|正常|未见|无明显|无狭窄|轻度|(?:^|\D)[1-6]\d%");
        let earlier =
            flow.before(clause.start).rsplit(PAUSES).filter(|part| !is_sound.is_match(part));
        let mut sets = [own.clone()]
            .into_iter()
            .chain(earlier.map(counts::coronaries))
            .filter(|set| !set.is_empty());
        let is_each = pattern!("各|分别").is_match(words);
        let mut named = sets.next().unwrap_or_default();
        if is_each && own.is_empty() {
            named.extend(sets.flatten());
        }
        let named = Vec::from_iter(named);
        let is_stent = pattern!(r"支架|des\b").is_match(words);
        has_stent |= is_stent;
        has_balloon |= pattern!("球囊|ptca|dcb").is_match(words);
        is_bare |= pattern!("裸|bms").is_match(words);
        let sizes = pattern!(r"\d\.\d+ ?(?:mm)? ?[x×*] ?\d\d").find_iter(words).count() as u32;
        let next = until(flow.after(clause.end).trim_start_matches(','), &PAUSES);
        let counted = match pattern!("#[枚个]").captures_iter(words).collect::<Vec<_>>().as_slice()
        {
            [one] if is_each && !words.contains('共') => {
                counts::number(&one[1]).map(|each| each * named.len().max(1) as u32)
            }
            _ => counts::stents(words),
        };
        let stated = counted.or(Some(sizes).filter(|sizes| *sizes > 0));
        if pattern!("^共[^球]*#[枚个]").is_match(next) {
            total = counts::stents(next);
        }
        // A bare `PCI` is of the arteries that the rest names.
        if is_stent && stated.is_some() || !own.is_empty() || words.contains("球囊") {
            vessels.extend(named.iter().copied());
        }
        match stated.filter(|_| is_stent) {
            Some(count) if words.contains('共') && own.len() != 1 => total = Some(count),
            Some(count) => {
                // The same stents are often told twice, but not in one sentence.
                let is_more = pattern!("再|另|又").is_match(words)
                    || last_end > 0
                        && !flow.text[last_end.min(clause.start)..clause.start].contains(STOPS);
                let known: &mut u32 = stents.entry(named).or_default();
                *known = if is_more { known.saturating_add(count) } else { count.max(*known) };
                last_end = clause.end;
            }
            None => {}
        }
    }
    vessels.sort_unstable();
    vessels.dedup();
    let sum = stents.values().copied().reduce(u32::saturating_add);
    let name = match (has_balloon && !has_stent, is_bare) {
        (true, _) => "冠状动脉球囊扩张成形术",
        (_, true) => "冠状动脉裸支架置入",
        _ => "药物洗脱冠状动脉支架置入",
    };
    let vessels = (!vessels.is_empty()).then(|| format!("{}根血管", vessels.len()));
    with_remarks(name, vessels.into_iter().chain(total.or(sum).map(|count| format!("共{count}枚"))))
}

fn with_remarks(name: &str, remarks: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(remarks).join("，") {
        remarks if remarks.is_empty() => name.to_owned(),
        remarks => format!("{name}（{remarks}）"),
    }
}

/// How long the invasive ventilation lasted that is told at `places`.
pub(super) fn hours(layout: &Layout, places: &[Range<usize>]) -> Option<u32> {
    let flow = &layout.flow;
    let stated = places.iter().filter_map(|place| {
        let sum =
            pattern!("^[^,。;\n]*(?:,(?:共|累计|总|持续|历时|[^,。;]{0,6}时[间长])[^,。;\n]*)?");
        let words = sum.find(flow.after(place.end))?.as_str();
        match layout.calendar.within(place.end..place.end + words.len()) {
            [from, to] => hours_between(from, to),
            _ => counts::duration(until(words, &['第', '于'])),
        }
    });
    stated.max().or_else(|| {
        let stretches = Vec::from_iter(
            places.iter().take(MOST_STRETCHES).map(|place| hours_until_weaning(layout, place)),
        );
        // A stretch of unknown length may be the longest.
        stretches.iter().max().copied()?.filter(|hours| *hours >= 96 || !stretches.contains(&None))
    })
}

fn hours_between(from: &Date, to: &Date) -> Option<u32> {
    let days = to.day()? - from.day()?;
    match to.hour.zip(from.hour) {
        Some((to, from)) => u32::try_from(days * 24 + to - from).ok(),
        None => hours_of(days),
    }
}

/// Four days by the calendar may be either side of 96 hours.
fn hours_of(days: i32) -> Option<u32> {
    u32::try_from(days * 24).ok().filter(|_| days != 4)
}

fn hours_until_weaning(layout: &Layout, start: &Range<usize>) -> Option<u32> {
    let Layout { flow, calendar, .. } = layout;
    let weanings =
        pattern!("脱机|撤机|[脱撤停][离除用]?(?:有创)?呼吸机|拔管|拔除(?:经口)?气管|死亡");
    let is_achieved = |end: &Range<usize>| {
        !pattern!("未|无法|不能|困难|失败|难以|风险|试")
            .is_match(&flow.text[flow.widened(end, &PAUSES)])
    };
    let ends = weanings.find_iter(&flow.text).map(|end| end.range());
    let end = ends.filter(|end| end.start >= start.end).find(is_achieved)?;
    let lead = since(&flow.text[start.end..end.start], &STOPS);
    if let Some(later) = pattern!("#个?(?:小时|天|日|周|h)后").find_iter(lead).last() {
        return counts::duration(later.as_str());
    }
    let exact = |range| calendar.within(range).iter().rfind(|date: &&Date| date.day().is_some());
    let to = exact(end.start - lead.len()..end.start);
    let to = to.or(calendar.discharged.as_ref().filter(|_| &flow.text[end.clone()] == "死亡"));
    match to {
        Some(to) => {
            let section = layout.sections.at(start.start).range.start;
            let from = exact(section..start.start).or(calendar.admitted.as_ref())?;
            hours_between(from, to)
        }
        None if pattern!("当[日天晚]|次[日晨]").is_match(lead) => hours_of(1),
        None => {
            let nth = |text| counts::number(&pattern!("第#[天日]").captures_iter(text).last()?[1]);
            let began = nth(since(flow.before(start.start), &STOPS)).unwrap_or(1);
            hours_of(nth(lead)? as i32 - began as i32)
        }
    }
}

/// A name with the approach that stands before it (胃镜下行…), or the conversion that follows it.
pub(super) fn with_approach(flow: &Flow, place: &Range<usize>, name: String) -> String {
    let scope = pattern!(
        "((?:[胃肠内喉]|(?:腹|胸|宫)腔|关节|膀胱|输尿管|支气管|鼻内)镜)(?:直视|辅助)?下[行予]?$"
    );
    let name = match scope.captures(last(flow.before(place.start), 10)) {
        Some(scope) if !name.contains('镜') => format!("{}下{name}", &scope[1]),
        _ => name,
    };
    let conversion =
        pattern!("(?:^|[^未无])(中转开[腹胸放])").captures(until(flow.after(place.end), &STOPS));
    match conversion.filter(|_| name.contains("腔镜") && !name.contains("探查")) {
        Some(conversion) => with_remarks(&name, [conversion[1].to_owned()]),
        None => name,
    }
}

/// What a note says of this stay's operations, beyond their names.
pub(super) struct Remarks {
    story: String,
    diagnoses: String,
}

impl Remarks {
    pub fn new(Layout { flow, sections, timeline, .. }: &Layout) -> Self {
        let (mut story, mut diagnoses, mut at) = (String::new(), String::new(), 0);
        for clause in flow.text.split_inclusive(PAUSES) {
            at += clause.len();
            let inside = at - last(clause, 2).len();
            match sections.at(inside).kind {
                Kind::Diagnoses(_) => diagnoses += clause,
                _ if pattern!("未|非体外|不停跳|无需|备").is_match(clause) => {}
                _ if matches!(timeline.at(inside), When::Now | When::Unsaid) => story += clause,
                _ => {}
            }
        }
        Self { story, diagnoses }
    }

    /// A name that leaves its site open, with the one that `words` or else the diagnoses name.
    pub fn sited(&self, name: &str, words: &str) -> Option<String> {
        let sited = |text| stay::completed(name, &[Line::coded(Part::Diagnosis, "", text)]);
        sited(words).or_else(|| sited(last(&self.diagnoses, 400)))
    }

    /// An operation's name, with what the rules need and it does not say. `folded` is the same name.
    pub fn complete(&self, name: &str, folded: &str) -> String {
        let story = first(&self.story, 4_000);
        let diagnoses = last(&self.diagnoses, 400);
        let mut remarks: Vec<String> = Vec::new();
        let mut add = |wanted: &regex_lite::Regex, text: &str| {
            let found = wanted.find(text).filter(|_| !wanted.is_match(folded));
            remarks.extend(found.map(|found| found.as_str().to_uppercase()));
        };
        if pattern!("融合|lif|acdf|accf").is_match(folded)
            && pattern!("椎|[颈腰]|lif|acdf|accf").is_match(folded)
        {
            let levels = pattern!(r"(?:\b[ctl]|[颈胸腰])\d+(?:[-/~、](?:[ctls]|[颈胸腰骶])?\d+)+");
            if counts::vertebrae(folded).is_none() {
                add(levels, if levels.is_match(diagnoses) { diagnoses } else { story });
            }
            add(pattern!("(?:peek|钛合金)?(?:椎间)?融合器|cage|钛笼"), story);
        } else if pattern!("髋.*置换|tha").is_match(folded) {
            add(pattern!("陶瓷[对-]陶瓷|陶瓷内衬|聚乙烯"), story);
            if story.contains("聚乙烯") {
                add(pattern!("陶瓷|金属"), story);
            }
        } else if pattern!("瓣|间隔|旁路|搭桥|cabg|主动脉.*置换|心房|法洛").is_match(folded)
            && !pattern!("皮瓣|骨瓣|经导管|经皮|封堵|消融").is_match(folded)
        {
            add(pattern!("体外循环"), story);
            if pattern!("旁路|搭桥|cabg").is_match(folded) && counts::coronaries(folded).is_empty()
            {
                let grafts = pattern!("(?:[lr]ima|svg|乳内动脉|胸廓内动脉|大隐静脉)[^,。;)]{0,30}");
                let grafts = grafts.find_iter(story).map(|graft| graft.as_str());
                remarks.extend(
                    grafts
                        .filter(|graft| !counts::coronaries(graft).is_empty())
                        .take(6)
                        .map(str::to_uppercase),
                );
            }
        } else if pattern!("[动静]脉.*支架").is_match(folded) && !folded.contains("主动脉")
        {
            let told = story
                .split(PAUSES)
                .filter(|clause| clause.contains("支架"))
                .find_map(counts::stents);
            remarks.extend(
                told.filter(|_| counts::stents(folded).is_none()).map(|count| format!("{count}枚")),
            );
        } else if pattern!("^[^+卵]*输卵管切除术?$").is_match(folded)
            && pattern!("(?:输卵管[^,;]{0,5}|异位)妊娠|宫外孕").is_match(diagnoses)
        {
            return name.replacen("切除", "切除伴输卵管妊娠去除", 1);
        } else if let Some(sited) = self.sited(name, "") {
            return sited;
        } else if pattern!("腹股沟疝").is_match(folded) {
            let kind = pattern!("[斜直]疝").find(diagnoses);
            return kind.map_or(name.to_owned(), |kind| name.replacen('疝', kind.as_str(), 1));
        }
        with_remarks(name, remarks)
    }
}
