//! What doctors write around a diagnosis.

use crate::train::data::noise::Surroundings;

#[rustfmt::skip]
pub const SURROUNDINGS: Surroundings = Surroundings {
    openings: &["考虑", "考虑为", "符合", "可疑", "提示", "不除外", "疑似", "1", "确诊", "合并", "伴", "新发"],
    closings: &[
        "待查", "?", "?", "可能", "可能性大", "待排", "不除外", "(?)", "原因待查", "复诊", "(左)", "(右侧)",
        "3天", "10余年", "(初诊)", "明确", "(好转)",
    ],
    separators: &[
        "", "", "", "", "", "", "", " ", " ", " ", ",", ",", ",", ";", ";", "、", "+", "伴", "伴", "并",
        "合并", "及", ".", "2", "/", "。",
    ],
    organs: &[("H0", "H5", "眼"), ("H6", "H9", "耳")],
    suffix: "",
};
