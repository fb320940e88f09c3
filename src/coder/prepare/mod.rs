//! From a text as it was typed to what the networks read, clause by clause.

pub(super) mod clauses;
pub(super) mod cues;
pub(super) mod grades;
mod remarks;
pub(super) mod sides;

use super::{MAX_CHARS, Reason};
use crate::{
    system::System,
    text::{Cleaned, Span},
};
use std::ops::Range;

/// What identifies a text: two with the same key get the same entries from the engine, and so
/// share one decision. A text that cleaning would empty, or that is too long to read, is its own key.
pub fn key(system: &System, text: &str) -> String {
    let text = text.trim();
    let is_read = text.chars().nth(MAX_CHARS).is_none();
    let prepared = is_read.then(|| system.prepare(text).text());
    prepared.filter(|key| !key.is_empty()).unwrap_or_else(|| text.to_owned())
}

/// What a text states as so.
#[derive(Clone)]
pub(crate) struct Reading {
    /// What the networks read.
    pub text: Cleaned,
    /// The same before its abbreviations were spelled out, which the rules count in.
    pub typed: String,
    /// The parts of the original that were left out as not so.
    pub denied: Vec<Span>,
    /// The extras and steps that only those parts speak of. No answer's name should have one.
    pub absent: Vec<&'static str>,
    /// The first cue that puts a clause in doubt.
    pub cue: Option<Reason>,
}

impl Reading {
    /// All of a text, as when it is an entry's name.
    pub fn whole(system: &System, text: &str) -> Self {
        let (typed, denied) = (system.clean(text).text(), Vec::new());
        Self { text: system.prepare(text), typed, denied, absent: Vec::new(), cue: None }
    }

    /// A text without its asides, and without what it denies.
    pub fn stated(system: &System, text: &str) -> Self {
        let mut reading = Self::whole(system, text);
        reading.drop_asides(system);
        reading.drop_answered(system);
        let has_doubt = reading.drop_doubts(system);
        reading.follow_changes(system);
        reading.drop_absent(&system.cues);
        reading.drop_denied(system);
        reading.drop_foreign(system);
        reading.join_sides(system);
        if has_doubt && !reading.text.chars.is_empty() {
            reading.cue = Some(Reason::Doubtful);
        }
        if !reading.denied.is_empty() {
            if reading.text.chars.is_empty() {
                reading.cue.get_or_insert(Reason::Negated);
            }
            reading.denied = Span::merged(reading.denied);
            let typed = system.clean(text);
            let is_kept =
                |origin: &Span| reading.text.origins.iter().any(|kept| kept.contains(origin.start));
            let kept = typed.chars.iter().zip(&typed.origins).filter(|char| is_kept(char.1));
            let kept: String = kept.map(|char| char.0).collect();
            let parts = system.cues.extras.iter().chain(system.cues.dispensables.iter());
            reading.absent =
                parts.filter(|part| reading.typed.contains(part) && !kept.contains(part)).collect();
            reading.typed = kept;
        }
        reading
    }

    /// Drops each `全麻下` and `(局麻)`, so that it cannot change the answer.
    fn drop_asides(&mut self, system: &System) {
        let mut from = 0;
        while let Some(aside) = system.cues.asides.find(&self.text.chars[from..]) {
            let (chars, start, end) = (&self.text.chars, from + aside.start, from + aside.end);
            let framed = system.cues.aside_frames.iter().find_map(|(before, after)| {
                let [before, after] = [before, after].map(|side| Vec::from_iter(side.chars()));
                (chars[..start].ends_with(&before) && chars[end..].starts_with(&after))
                    .then(|| start - before.len()..end + after.len())
            });
            from = end;
            if let Some(range) = framed.filter(|range| range.len() < chars.len()) {
                from = range.start;
                self.text.replace(range, &[]);
            }
        }
    }

    /// Takes a range out of the text as not so.
    fn deny(&mut self, range: Range<usize>) {
        let (chars, origins) = (&self.text.chars, &self.text.origins);
        let last = range.clone().rfind(|at| chars[*at].is_alphanumeric()).unwrap_or(range.start);
        self.denied.push(Span::new(origins[range.start].start, origins[last].end));
        self.remove(range);
    }

    /// Takes a range out of the text, with the separator or the brackets that it leaves over.
    fn remove(&mut self, Range { mut start, mut end }: Range<usize>) {
        let chars = &self.text.chars;
        let (before, after) = (start.checked_sub(1).map(|at| chars[at]), chars.get(end));
        let is_mark = |char: char| !char.is_alphanumeric() && char != ')';
        match (before, after) {
            (Some('('), Some(')')) => (start, end) = (start - 1, end + 1),
            (None | Some('('), Some(after)) if is_mark(*after) && *after != '(' => end += 1,
            (Some(before), _) if is_mark(before) && after.is_none_or(|c| !c.is_alphanumeric()) => {
                start -= 1
            }
            _ => {}
        }
        self.text.replace(start..end, &[]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procedure::SYSTEM;
    use rand::prelude::*;

    #[test]
    fn keeps_what_was_done_now() {
        for (text, kept, cue) in [
            ("未行阑尾切除术", "", Some(Reason::Negated)),
            ("胆囊切除术（已取消）", "", Some(Reason::Negated)),
            ("胆囊切除术（未能完成）", "", Some(Reason::Negated)),
            ("胆囊切除术（未放引流）", "胆囊切除术", Some(Reason::Negated)),
            ("胆囊切除术，未探查胆道", "胆囊切除术", Some(Reason::Negated)),
            ("拒绝输血；脾切除术", "脾切除术", Some(Reason::Negated)),
            ("拟腹腔镜探查", "拟腹腔镜探查", Some(Reason::Planned)),
            ("剖宫产术后", "剖宫产术后", Some(Reason::Past)),
            ("骨折术后内固定取出", "骨折术后内固定取出", None),
            ("免疫治疗", "免疫治疗", None),
            ("模拟定位", "模拟定位", None),
            ("未破裂动脉瘤夹闭", "未破裂动脉瘤夹闭", None),
            ("未知来源肿物切除", "未知来源肿物切除", Some(Reason::Unsure)),
            ("在腰硬联合麻醉下行脾切除术（急诊）", "脾切除术(急诊)", None),
            ("气管插管全麻", "气管插管全麻", None),
            ("切口疝修补（未用补片）", "切口疝修补", None),
            ("无补片切口疝修补", "切口疝修补", None),
            ("拟行肾部分切除，术中改为肾切除+输血", "肾切除+输血", None),
            ("输血+胸腔镜未成功中转开胸肺叶切除", "输血+肺叶切除", None),
            ("腹腔镜下脾切除术（因出血中转开腹）+输血", "脾切除术+输血", None),
            ("腹腔镜脾切除术，术中转开腹", "脾切除术", None),
            ("腹腔镜脾切除+腹腔镜肝活检（中转开腹）", "脾切除+肝活检", None),
            ("腹腔镜脾切除术，未中转开腹", "腹腔镜脾切除术", None),
            ("阑尾切除+中转开腹脾切除", "阑尾切除+脾切除", Some(Reason::Unsure)),
            ("冠脉造影，后改行搭桥术", "搭桥术", Some(Reason::Unsure)),
            ("腹腔镜脾切除术（中转）", "脾切除术", None),
            ("胸腔镜中转肺叶切除术", "肺叶切除术", Some(Reason::Unsure)),
            ("腹腔镜脾切除术，术中转入icu", "腹腔镜脾切除术,术中转入icu", None),
            ("腹腔镜脾切除术+胸腔镜肺叶切除术（中转开胸）", "腹腔镜脾切除术+肺叶切除术", None),
            ("产钳助产失败改剖宫产", "剖宫产", Some(Reason::Unsure)),
            ("内膜剥脱术中转流", "内膜剥脱术中转流", None),
            ("腹腔镜脾切除术，必要时中转开腹", "腹腔镜脾切除术", None),
            ("腹腔镜脾切除备中转开腹", "腹腔镜脾切除", None),
            ("楔形切除，备肺叶切除", "楔形切除", Some(Reason::Planned)),
            ("闭合复位失败后改切开复位", "切开复位", None),
            ("尺骨切开复位（无内固定）", "尺骨切开复位", None),
            ("非机器人辅助肾切除", "肾切除", None),
            ("输血+腹腔镜左侧肾切除术+右肾切除+导尿", "输血+腹腔镜双侧肾切除术+导尿", None),
            ("左肾切除+右肾部分切除", "左肾切除+右肾部分切除", None),
            ("左肾部分切除+右肾切除", "左肾部分切除+右肾切除", None),
            ("左心导管检查+右心导管检查", "左心导管检查+右心导管检查", None),
            ("脾切除术后腹腔穿刺", "腹腔穿刺", Some(Reason::Past)),
            ("去年外院行脾切除术，今行腹腔穿刺", "今行腹腔穿刺", Some(Reason::Past)),
        ] {
            let reading = Reading::stated(&SYSTEM, text);
            assert_eq!((reading.text.text().as_str(), reading.cue), (kept, cue), "{text}");
        }
    }

    #[test]
    fn keeps_the_diagnoses_that_are_stated() {
        let (negated, doubtful) = (Some(Reason::Negated), Some(Reason::Doubtful));
        for (text, kept, cue) in [
            ("肺癌 骨转移(-)", "肺癌", negated),
            ("乳腺癌her2阴性", "乳腺癌", negated),
            ("糖尿病：无", "", negated),
            ("痛风；糖尿病 否", "痛风", negated),
            ("肺炎 排除", "", negated),
            ("肺结核、肺癌均已排除", "", negated),
            ("否认肝炎、结核，痛风", "痛风", negated),
            ("胃癌 淋巴结未见转移", "胃癌", negated),
            ("头颅CT未示出血", "", negated),
            ("不伴心衰", "", negated),
            ("乳腺癌（三阴性）", "乳腺癌(三阴性)", None),
            ("革兰阴性杆菌肺炎 无症状菌尿", "革兰阴性杆菌肺炎+无症状菌尿", None),
            ("心梗不可排除", "心梗", doubtful),
            ("尚不能除外心梗", "心梗", doubtful),
            ("肺炎或肺结核？", "肺炎+肺结核", doubtful),
            ("发热原因待查，否认结核", "发热", doubtful),
            ("疑肺癌", "疑肺癌", doubtful),
            ("疑病障碍", "疑病障碍", None),
            ("其父肝癌", "其父肝癌", Some(Reason::Unsure)),
            ("阑尾炎 阑尾切除术", "阑尾炎", None),
            ("髋关节置换术", "", Some(Reason::NotProcedure)),
        ] {
            let reading = Reading::stated(&crate::diagnosis::SYSTEM, text);
            assert_eq!((reading.text.text().as_str(), reading.cue), (kept, cue), "{text}");
        }
    }

    #[test]
    fn any_mixture_of_cues_keeps_its_offsets() {
        let words = [
            "未行",
            "改行",
            "中转开腹",
            "腹腔镜",
            "不用",
            "补片",
            "全麻",
            "下",
            "（",
            "）",
            "+",
            "，",
            "因",
            "LC",
            "脾切除术",
            " ",
            "术中",
            "切除术后",
            "拟行",
            "未中转",
            "(-)",
            "：无",
            "阴性",
            "？",
            "不排除",
            "排除",
            "、",
            "均",
            "淋巴结",
            "未见",
            "否认",
            "中转",
            "左",
            "右侧",
        ];
        let mut rng = StdRng::seed_from_u64(3);
        for _ in 0..20_000 {
            let text: String =
                (0..rng.random_range(0..9)).map(|_| *words.choose(&mut rng).unwrap()).collect();
            let reading = Reading::stated(crate::SYSTEMS.choose(&mut rng).unwrap(), &text);
            let spans = reading.text.origins.iter().chain(&reading.denied);
            assert!(spans.clone().all(|span| span.end <= text.chars().count()), "{text}");
            assert_eq!(reading.text.chars.len(), reading.text.origins.len());
        }
    }
}
