//! What record exports call their diagnosis columns.

use crate::system::{Titles, Words};

pub(super) const TITLES: Titles = Titles {
    subjects: Words(&["诊断 疾病 病名 diagnosis diagnoses"]),
    others: Words(&["医师 医生 姓名 类别 类型 病情 符合 依据 转归 情况 中医 证候 性操作"]),
    generic: Words(&["原始词 原文 文本 text mention input"]),
    classification: "icd10",
    fields: &[("c07x", "c06x"), ("qtzd", "jbdm"), ("diagname", "diagcode")],
    whole_fields: &[("c04n", "c03c"), ("zyzd", "jbdm"), ("p322", "p321")],
    content: Words(&["病 炎 癌 瘤 症 综合征 骨折 结石 损伤 感染 高血压 梗死 贫血 妊娠 衰竭"]),
    asides: Words(&["病区 病房 病案 病历 病人"]),
};
