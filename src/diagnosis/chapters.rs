//! The chapters of ICD-10.

use super::MORPHOLOGY;
use crate::system::Chapter;

pub(super) const CHAPTERS: &[Chapter] = &[
    Chapter::new(["A0", "B9"], "传染病和寄生虫病", "Infectious and parasitic diseases"),
    Chapter::new(["C0", "D4"], "肿瘤", "Neoplasms"),
    Chapter::new(["D5", "D8"], "血液和免疫", "Blood and immunity"),
    Chapter::new(["E0", "E9"], "内分泌、营养和代谢", "Endocrine, nutritional and metabolic"),
    Chapter::new(["F0", "F9"], "精神和行为", "Mental and behavioural"),
    Chapter::new(["G0", "G9"], "神经系统", "Nervous system"),
    Chapter::new(["H0", "H5"], "眼", "Eye"),
    Chapter::new(["H6", "H9"], "耳", "Ear"),
    Chapter::new(["I0", "I9"], "循环系统", "Circulatory system"),
    Chapter::new(["J0", "J9"], "呼吸系统", "Respiratory system"),
    Chapter::new(["K0", "K9"], "消化系统", "Digestive system"),
    Chapter::new(["L0", "L9"], "皮肤", "Skin"),
    Chapter::new(["M0", "M9"], "肌肉骨骼系统", "Musculoskeletal system"),
    Chapter::new(["N0", "N9"], "泌尿生殖系统", "Genitourinary system"),
    Chapter::new(["O0", "O9"], "妊娠、分娩和产褥期", "Pregnancy and childbirth"),
    Chapter::new(["P0", "P9"], "围生期", "Perinatal conditions"),
    Chapter::new(["Q0", "Q9"], "先天性畸形", "Congenital anomalies"),
    Chapter::new(["R0", "R9"], "症状、体征和异常所见", "Symptoms and findings"),
    Chapter::new(["S0", "T9"], "损伤和中毒", "Injury and poisoning"),
    Chapter::new(["U0", "U8"], "特殊目的编码", "Special purposes"),
    Chapter::new(["V0", "Y9"], "外因", "External causes"),
    Chapter::new(["Z0", "Z9"], "健康状态和保健接触", "Health status and care"),
    Chapter::new([MORPHOLOGY, MORPHOLOGY], "肿瘤形态学", "Morphology of neoplasms"),
];
