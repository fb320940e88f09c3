//! What record exports call their procedure columns.

use crate::system::{Titles, Words};

pub(super) const TITLES: Titles = Titles {
    subjects: Words(&["手术 操作 术式 procedure operation surgery"]),
    others: Words(&["医师 医生 姓名 术者 助手 护士 麻醉 切口 级别 等级 部位 类别 类型 室 员 间"]),
    qualifiers: Words(&[]),
    generic: Words(&["原始词 原文 文本 text mention input 术名"]),
    classification: "icd9",
    fields: &[
        ("c15x", "c14x"),
        ("c36x", "c35x"),
        ("ssjczmc", "ssjczbm"),
        ("oprnoprtname", "oprnoprtcode"),
    ],
    // The older HQMS interface.
    whole_fields: &[
        ("p492", "p490"),
        ("p4913", "p4911"),
        ("p4924", "p4922"),
        ("p4535", "p4533"),
        ("p4546", "p4544"),
        ("p45004", "p45002"),
        ("p45016", "p45014"),
        ("p45028", "p45026"),
        ("p45040", "p45038"),
        ("p45052", "p45050"),
    ],
    content: Words(&["术 切除 镜 置入 植入 造影 穿刺 活检 引流 缝合 置换 剖宫产 置管 透析"]),
    asides: Words(&["术后 术前 术者 手术室"]),
};
