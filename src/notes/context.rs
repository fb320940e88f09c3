//! Marks procedures that were not done, are only planned, or lie in the past.
//!
//! The [timeline](super::timeline) says when. The words on either side of a mention say the rest.

use std::ops::Range;

use super::{
    Layout,
    dates::Place,
    flow::{PAUSES, STOPS, first, last, since, until},
    headings::Kind,
    timeline::{When, looks_back},
};
use crate::{
    coder::Reason,
    text::{cue_words::DENIALS, pattern},
};

/// Stands for each byte of another mention, so that no word of its name is taken for a cue.
const OTHER: &str = "@";

/// What the words around a mention say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub negated: bool,
    pub planned: bool,
    pub past: bool,
}

impl Marks {
    pub fn reason(self) -> Option<Reason> {
        let marks = [
            (self.negated, Reason::Negated),
            (self.planned, Reason::Planned),
            (self.past, Reason::Past),
        ];
        marks.into_iter().find_map(|(is_set, reason)| is_set.then_some(reason))
    }
}

/// The words around one mention, within its section.
struct Around<'a> {
    /// Its sentence up to it.
    sentence: &'a str,
    /// Its clause up to it, with the one before if this only adds to that: 建议@，或…
    lead: &'a str,
    /// What follows it, past the others of its list.
    tail: &'a str,
}

/// What follows the last match of a pattern.
fn past_last<'a>(pattern: &regex_lite::Regex, text: &'a str) -> Option<&'a str> {
    pattern.find_iter(text).last().map(|found| &text[found.end()..])
}

impl<'a> Around<'a> {
    fn new(before: &'a str, after: &'a str) -> Self {
        let sentence = since(before, &STOPS);
        let mut lead = since(sentence, &PAUSES);
        if pattern!("^(?:或|及|以及|亦|也)").is_match(lead) && lead.len() < sentence.len() {
            let earlier = &sentence[..sentence.len() - lead.len() - 1];
            lead = &sentence[earlier.len() - since(earlier, &PAUSES).len()..];
        }
        let list = pattern!(
            r#"^"?(?:(?:手术|治疗|检查|术)?"?(?:[、+/及与和或]|以及)"?@+)*(?:手术|治疗|检查|术)?"?"#
        );
        Self { sentence, lead, tail: &after[list.find(after).map_or(0, |list| list.end())..] }
    }

    /// The rest of the sentence, short of the clause of the next mention.
    fn own_tail(&self) -> &'a str {
        let rest = until(self.tail, &STOPS);
        rest.split_once(OTHER)
            .map_or(rest, |(own, _)| &own[..own.len() - since(own, &PAUSES).len()])
    }

    fn is_denied(&self) -> bool {
        let denials = pattern!(
            "不[能予行做用再作]耐受|无法耐受|难以耐受|不能耐受",
            &DENIALS.replace(' ', "|"),
            "未施行|未输|未取|未放|未置|未植|未留|未插|未给|未采|未及|未达|未见|未用|未使用|未发现|不行|不能|不接受|不具备|不支持|不主张|不推荐|无行|避免|免于|免行|停止|停用|暂停|推迟|排除",
        );
        let denied = past_last(denials, self.lead).is_some_and(|between| {
            let fillers = pattern!("^(?:[^行予]{0,8}[下其]|[再需要常规继续急诊同一二期接受立即马上额外另实施进一步给]*)[行予]");
            let object = fillers.replace(between, "");
            // Another verb starts another statement: 因无法进食行…, 为避免窒息行…
            !pattern!("[行予遂故而仅改后]|术中").is_match(&object.replace("或行", "").replace("及行", ""))
        });
        denied || pattern!("(?:[未无免非]|不)(?:明确|明显|绝对|急诊|再次?|需|曾|经|作|另)?(?:@+(?:术|治疗)?[、及或和与])*$").is_match(self.lead)
    }

    /// Whether what follows says that it was turned down or given up. A refusal with an object of
    /// its own (拒绝化疗) is about something else.
    fn is_refused(&self) -> bool {
        let refusal = pattern!(
            r"(?:拒绝|不同意|未同意|不接受|不愿意?|取消|放弃|暂缓|推迟|延期|暂停|不考虑|未做|未行|未予|未用|未[能予]?(?:实施|进行|完成|施行)|不能耐受|不需要|无必要|无指征)(?:该|此|上述|接受|行)?(?:手术|治疗|检查|操作|有创操作)?(?:$|[,;)并])"
        );
        let failure = pattern!("^[^,]{0,3},?[但因均]?(?:失败|未成功|未果)");
        let tail = self.own_tail();
        let change =
            pattern!("^[^@]*(?:改行|改为|改做|中转)[^,@]*@").is_match(until(self.tail, &STOPS));
        let is_tried = pattern!("拟|试|计划|原定|准备").is_match(self.lead)
            || pattern!("^[^@]*中转").is_match(self.tail);
        refusal.is_match(first(tail, 40)) && !pattern!("顺利|术后|术毕").is_match(tail)
            || failure.is_match(tail)
            || change && is_tried
            || pattern!("^的?(?:指征|适应[证症])(?:不|尚不)|^的?禁忌").is_match(tail)
                && !self.lead.contains(['无', '除', '未'])
    }

    /// Whether it is only spoken of: its risks, its consent form, the time before it.
    fn is_topic(&self) -> bool {
        pattern!(
            "^的?(?:前|禁忌|指征|适应|风险|同意书|知情|相关|计划|准备|必要|利弊|可能|机会|条件|费用|标准|时机|事宜|评估|宣教|室|科|中心|待|备用|方案待|意愿|困难|部位|处[无皮敷]|瘢痕|标本|留作)"
        )
        .is_match(self.tail)
    }

    fn is_conditional(&self) -> bool {
        let condition = pattern!(
            "若|如果|假如|一旦|倘|如[^下期上常前愿图]|如$|必要时|否则|无效[再则时]|酌情|视[^,]{0,8}(?:情况|结果|而定)|嘱|出院后|下一步"
        );
        let ended = pattern!(
            "遂|于是|最终|结果|随后|[^则再]于[0-9]|今日",
            ",[^则可需]*(?:同意|签|次日|当[日天]|麻醉?下)"
        );
        let part = since(self.sentence, &[';']);
        past_last(condition, part).is_some_and(|rest| !ended.is_match(rest))
    }

    fn is_proposed(&self) -> bool {
        let plans = pattern!(
            "(?:^|[^模])拟|(?:^|[^按照])计划|定于|原定|预约|打算|欲|将[行于在]|待[^产查]|待$|择日|明[日天晨早]|下[周月次]|下个月|下一(?:周期|疗程)|日后|以后|届时|今后|远期",
            "考虑(?:行|予|再|$)|可(?:行|予|考虑|再|选|于|在|至|能|$)|(?:^|[^情因无不])需(?:要|行|再|进|予|$)|准备(?:行|$)|备$|应(?:行|尽|$)",
            "告知|交代|交待|(?:家属|患者|其)(?:讨论|商议|商量|沟通)$|谈及|介绍|询问|咨询|评估$|登记|是否[^,]{0,2}$|术后#[-~0-9]*个?[周月](?:左右|内|开始|起)|返院|回当地|转上级|定期|个月后|[0-9半一两三]+[月年]后|[周天]后(?:来院|门诊|复查)",
        );
        let done = pattern!("改行|遂|已行|故[行予]|同意后|签[字署]|(?:风险|病情|家属|事项|利弊)后");
        let advice = past_last(
            pattern!("建议|推荐|(?:意见|方案|计划)[:为是]"),
            since(self.sentence, &[';']),
        );
        let is_followed = pattern!(
            ",[^@]*(?:同意|遂|故|于[0-9]|[0-9]日|签|予|急诊|当[日天]|次日|麻醉?下|转入|后行|选择)"
        );
        let is_aim = pattern!("为|要求").is_match(self.lead)
            && pattern!("^[^,。]{0,8}(?:,[^,。]{0,14})?(?:入院|来院|收入|收住|就诊|来诊|[来入]我[院科]|住院)").is_match(self.tail);
        let is_wish = pattern!("要求|希望").is_match(self.lead)
            && !pattern!("应|因|按|根据|遵|尊重").is_match(self.lead);
        past_last(plans, self.lead).is_some_and(|rest| !done.is_match(rest))
            || advice.is_some_and(|rest| !is_followed.is_match(rest))
            || is_aim
            || is_wish && !self.has_aftermath()
    }

    /// Whether the story goes on as after something that was done.
    fn has_aftermath(&self) -> bool {
        pattern!("^[^@。]*。?[^@。]{0,6}(?:术中|术后|术毕|术程|顺利|安返)").is_match(self.tail)
    }

    fn went_well(&self) -> bool {
        pattern!("顺利|术毕|安返|已实施|已完成").is_match(self.own_tail())
            || pattern!("^[^@。]*。(?:手术|术程|过程|术中)[^,。]{0,2}顺利").is_match(self.tail)
    }

    /// Whether, in a mother's note, it was done to her child.
    fn is_newborns(&self, name: &str) -> bool {
        let rest = past_last(pattern!("新生儿|婴儿|早产儿"), self.sentence);
        rest.is_some_and(|rest| !pattern!("产妇|患者|出血|胎盘|宫").is_match(rest))
            && !pattern!("产|娩|宫|会阴|侧切|胎|卵").is_match(name)
    }

    /// Whether it names a state that the patient has been in for long: …史, …术后3年.
    fn is_old(&self, kind: Kind) -> bool {
        let has_verb = pattern!("[行予做受施经]").is_match(self.lead)
            // 侧切后胎吸助产 tells one step after another.
            || pattern!("^后(?:@|[行予再即经顺娩])").is_match(self.tail);
        let is_recent = pattern!("^术?后(?:第|当|首|次日|#(?:天|日|小时|h|d)|返|安返|转入|入icu)")
            .is_match(self.tail);
        pattern!(
            "^病?史|^术?后(?:#|半|数|多)[余多个+]*[年月]|^#[余多+]*年|^术?后(?:状态|改变|复发|复查)"
        )
        .is_match(self.tail)
            && !(has_verb && self.tail.contains("后复查"))
            || self.tail.starts_with('后')
                && !has_verb
                && !is_recent
                && (kind != Kind::Course
                    || pattern!("^后(?:$|[,。;)\n]|骨髓抑制)").is_match(self.tail)
                        && pattern!("[为系呈示]|考虑").is_match(self.lead))
            || last(self.lead, 1) == "原"
    }
}

/// The marks of each of `mentions`, which are in order and do not overlap.
pub(super) fn marks(layout: &Layout, mentions: &[Range<usize>]) -> Vec<Marks> {
    let Layout { flow, sections, calendar, timeline } = layout;
    let mut masked = flow.text.clone();
    for mention in mentions {
        masked.replace_range(mention.clone(), &OTHER.repeat(mention.len()));
    }
    // A record that names only the intended operation, and then describes it, is of that one.
    let is_as_intended = sections.of(Kind::Operations).next().is_none()
        && sections
            .of(Kind::Description)
            .next()
            .is_some_and(|steps| !pattern!("改行|改为|中转|放弃").is_match(&flow.text[steps]));
    let is_mothers = !flow.text.contains("患儿")
        && pattern!(r"产妇|停经|孕\d产|g\dp\d|宫口|会阴|活产|行[^,。]{0,12}剖宫产")
            .is_match(&flow.text);
    // What is written before an operation names it just as its record does.
    let documents = pattern!(
        "(?m)^[^\n,。]{0,20}术前(?:小结|讨论)",
        "(?:手术|操作|病程|出院)(?:记录|小结)|术后首次|(?:诊疗|治疗|住院)经过"
    );
    let documents = Vec::from_iter(documents.find_iter(&flow.text));
    let is_preoperative = |at: usize| {
        let earlier = &documents[..documents.partition_point(|title| title.start() < at)];
        earlier.last().is_some_and(|title| title.as_str().contains("术前"))
    };
    let mark = |mention: &Range<usize>| {
        let section = sections.at(mention.start);
        let before = last(&masked[section.range.start..mention.start], 200);
        let after = first(&masked[mention.end..section.range.end.max(mention.end)], 200);
        let around = Around::new(before, after);
        let when = match timeline.at(mention.start) {
            _ if section.kind == Kind::Intended && is_as_intended => When::Unsaid,
            When::Unsaid if is_preoperative(mention.start) => When::Later,
            _ if is_mothers && around.is_newborns(&flow.text[mention.clone()]) => When::Elsewhere,
            when => when,
        };
        // 胆囊切除术（2018年）, 胃镜已在外院做过
        let remark =
            pattern!(r"^(?: ?\([^)]*|,?[已系是]?[于在][^,。;@]*| ?(?:19|20)\d\d[^,。;@]*)")
                .find(after);
        let is_dated_back = remark.is_some_and(|remark| {
            let dates = calendar.within(mention.end..mention.end + remark.end());
            let is_before =
                |date| matches!(calendar.place(date), Place::LongBefore | Place::JustBefore);
            !remark.as_str().starts_with(',')
                && (looks_back(remark.as_str()) || dates.iter().any(is_before))
        });
        let is_elective = pattern!("择期|限期|二期").is_match(around.lead)
            && !around.has_aftermath()
            && !pattern!("麻醉?下|[0-9]日").is_match(around.lead)
            && when != When::Now;
        let negated = around.is_denied() && !around.tail.starts_with("禁忌") || around.is_refused();
        let is_open = around.is_conditional() || around.is_topic();
        let is_meant = around.is_proposed() || is_elective;
        let was_done = around.went_well() || around.lead.contains('待') && around.has_aftermath();
        let planned = when == When::Later || is_open || is_meant && !was_done;
        let is_history = section.kind == Kind::History && when != When::Now;
        let is_old = around.is_old(section.kind) || is_dated_back;
        Marks {
            negated,
            planned: planned && (is_meant || !negated) && !is_old,
            past: is_old || when > When::Unsaid && (!planned || is_history),
        }
    };
    mentions.iter().map(mark).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_reach_as_far_as_they_should() {
        // Each X is a mention. Its marks are n for negated, f for planned and p for past.
        for (note, expected) in [
            ("今日行X，术后未行化疗。", "-"),
            ("未行X及X，改行X", "n n -"),
            ("无法行X改行X", "n -"),
            ("行X，未行X", "- n"),
            ("拟明日行X。已行X", "f -"),
            ("建议行X，但患者拒绝。", "nf"),
            ("行X，患者拒绝化疗。", "-"),
            ("10年前因外伤，行X，本次行X", "p -"),
            ("既往史：高血压。2010年行X。\n行X", "p -"),
            ("否认X史", "np"),
            ("今日行X。父亲患胃癌，行X。", "- p"),
            ("完善术前准备后行X", "-"),
            ("拟手术名称：X\n手术名称：X", "f -"),
            ("既往史：\n高血压\nX\n诊疗经过：行X", "p -"),
            ("入院前3个月因腹痛行X", "p"),
            ("出院医嘱：\n1.行X", "f"),
            ("若病理阳性，则行X", "f"),
            ("X暂不考虑", "n"),
            ("择期行X，手术顺利。择期行X。", "- f"),
            ("告知风险后行X。待血压平稳后行X，术后好。", "- -"),
            ("如不手术有风险，家属同意，急诊行X。术后4周开始X", "- f"),
            ("诊疗经过：因2019年已行X，仅行X", "p -"),
            ("产妇行X。新生儿窒息，予X、X。", "- p p"),
            ("患儿为新生儿，予X", "-"),
            ("讨论意见：先行X，再行X。", "f f"),
            ("术前小结\n手术名称：X\n手术记录\n手术名称：X", "f -"),
            ("因产程延长，X后X", "- -"),
            ("平素规律X，本次行X", "p -"),
            ("既往体健，因腹痛入院，行X", "-"),
            ("应患者要求行X", "-"),
            ("为避免窒息行X", "-"),
            ("因无法进食行X", "-"),
            ("为行X入院。", "f"),
            ("外院B超示结石，遂来我院，急诊行X", "-"),
            ("外院急诊行X，转入我院后行X", "p -"),
            ("3年前来我院，急诊行X。术后行X。", "p p"),
            ("术中未\n行X", "n"),
            (
                "入院日期：2024-01-02 出院日期：2024-01-09\n12月20日行X，1月3日行X，2月1日行X",
                "p - f",
            ),
            ("2019年5月行X", "p"),
            ("X（2018年）。X后5年。X后第2天。", "p p -"),
            ("拟行X，因粘连中转开腹行X", "nf -"),
            ("已告知X及X的风险。无X指征。", "f f n"),
        ] {
            let layout = Layout::new(note);
            let mentions: Vec<_> =
                layout.flow.text.match_indices('x').map(|(at, _)| at..at + 1).collect();
            let letters =
                marks(&layout, &mentions).into_iter().map(|Marks { negated, planned, past }| {
                    let set = [(negated, 'n'), (planned, 'f'), (past, 'p')]
                        .into_iter()
                        .filter(|mark| mark.0);
                    Some(set.map(|mark| mark.1).collect::<String>())
                        .filter(|set| !set.is_empty())
                        .unwrap_or("-".into())
                });
            assert_eq!(letters.collect::<Vec<_>>().join(" "), expected, "{note}");
        }
    }
}
