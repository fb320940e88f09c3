//! The chapters of ICD-9-CM-3.

use crate::system::Chapter;

pub(super) const CHAPTERS: &[Chapter] = &[
    Chapter::new(["00", "00"], "其他操作和介入", "Other procedures and interventions"),
    Chapter::new(["01", "05"], "神经系统", "Nervous system"),
    Chapter::new(["06", "07"], "内分泌系统", "Endocrine system"),
    Chapter::new(["08", "16"], "眼", "Eye"),
    Chapter::new(
        ["17", "17"],
        "其他诊断性和治疗性操作",
        "Other diagnostic and therapeutic procedures",
    ),
    Chapter::new(["18", "20"], "耳", "Ear"),
    Chapter::new(["21", "29"], "鼻、口、咽", "Nose, mouth and pharynx"),
    Chapter::new(["30", "34"], "呼吸系统", "Respiratory system"),
    Chapter::new(["35", "39"], "心血管系统", "Cardiovascular system"),
    Chapter::new(["40", "41"], "造血和淋巴系统", "Blood and lymphatic system"),
    Chapter::new(["42", "54"], "消化系统", "Digestive system"),
    Chapter::new(["55", "59"], "泌尿系统", "Urinary system"),
    Chapter::new(["60", "64"], "男性生殖器官", "Male genital organs"),
    Chapter::new(["65", "71"], "女性生殖器官", "Female genital organs"),
    Chapter::new(["72", "75"], "产科", "Obstetrics"),
    Chapter::new(["76", "84"], "肌肉骨骼系统", "Musculoskeletal system"),
    Chapter::new(["85", "86"], "皮肤和乳房", "Skin and breast"),
    Chapter::new(["87", "99"], "各种诊断性和治疗性操作", "Miscellaneous procedures"),
];
