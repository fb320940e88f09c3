//! The chapters of ICD-9-CM-3.

use crate::system::{Bilingual, Chapter};

const fn chapter(
    labels: [&'static str; 2],
    chinese: &'static str,
    english: &'static str,
) -> Chapter {
    Chapter { first: labels[0], last: labels[1], title: Bilingual { chinese, english } }
}

pub(super) const CHAPTERS: &[Chapter] = &[
    chapter(["00", "00"], "其他操作和介入", "Other procedures and interventions"),
    chapter(["01", "05"], "神经系统", "Nervous system"),
    chapter(["06", "07"], "内分泌系统", "Endocrine system"),
    chapter(["08", "16"], "眼", "Eye"),
    chapter(["17", "17"], "其他诊断性和治疗性操作", "Other diagnostic and therapeutic procedures"),
    chapter(["18", "20"], "耳", "Ear"),
    chapter(["21", "29"], "鼻、口、咽", "Nose, mouth and pharynx"),
    chapter(["30", "34"], "呼吸系统", "Respiratory system"),
    chapter(["35", "39"], "心血管系统", "Cardiovascular system"),
    chapter(["40", "41"], "造血和淋巴系统", "Blood and lymphatic system"),
    chapter(["42", "54"], "消化系统", "Digestive system"),
    chapter(["55", "59"], "泌尿系统", "Urinary system"),
    chapter(["60", "64"], "男性生殖器官", "Male genital organs"),
    chapter(["65", "71"], "女性生殖器官", "Female genital organs"),
    chapter(["72", "75"], "产科", "Obstetrics"),
    chapter(["76", "84"], "肌肉骨骼系统", "Musculoskeletal system"),
    chapter(["85", "86"], "皮肤和乳房", "Skin and breast"),
    chapter(["87", "99"], "各种诊断性和治疗性操作", "Miscellaneous procedures"),
];
