//! What record exports call their diagnosis columns.

use crate::system::{Titles, Words};

pub(super) const TITLES: Titles = Titles {
    // A longer word stands before one that it holds.
    subjects: Words(&[
        "诊断 疾病 病名 主诊 次诊 外部原因 外因 死亡原因 死因 并发症 合并症 diagnosis diagnoses",
    ]),
    others: Words(&[
        "医师 医生 姓名 人员 护士 科室 科别 机构 医院 单位 类别 类型 病情 符合 依据 转归 情况 结果 疗效 中医 \
         证候 证型 主病 主证 操作 术式 手术名 手术编 手术代 组 病种 drg dip 类目 亚目 章 计数 序号 标志 标识 \
         是否 有无 费 type date flag",
    ]),
    qualifiers: Words(&[
        "主要 其他 其它 次要 第一 出院 入院 门急诊 门诊 急诊 初步 最后 最终 补充 修正 确定 术前 术后 西医 \
         临床 病理 损伤 中毒 根本 principal primary secondary main other discharge admission admitting",
    ]),
    generic: Words(&["原始词 原文 文本 text mention input"]),
    classification: "icd10",
    fields: &[
        // HQMS.
        ("c07x", "c06x"),
        // 卫统 4 表, and its spellings in hospitals' own systems.
        ("qtzd", "jbdm"),
        ("qtzdmc", "qtzdbm"),
        ("qtzdmc", "qtzddm"),
        ("zdmc", "zdbm"),
        ("zdmc", "zddm"),
        // 医保结算清单.
        ("diagname", "diagcode"),
        ("disename", "disecode"),
    ],
    whole_fields: &[
        // HQMS: outpatient, admission, principal, pathology and external cause.
        ("c02n", "c01c"),
        ("f03n", "f02c"),
        ("c04n", "c03c"),
        ("c10n", "c09c"),
        ("c13n", "c12c"),
        // The older HQMS interface, in the same order, with the other diagnoses after the principal.
        ("p281", "p28"),
        ("p301", "p30"),
        ("p322", "p321"),
        ("p325", "p324"),
        ("p328", "p327"),
        ("p3292", "p3291"),
        ("p3295", "p3294"),
        ("p3298", "p3297"),
        ("p3282", "p3281"),
        ("p3285", "p3284"),
        ("p3288", "p3287"),
        ("p3272", "p3271"),
        ("p3275", "p3274"),
        ("p352", "p351"),
        ("p354", "p353"),
        ("p356", "p355"),
        ("p362", "p361"),
        ("p364", "p363"),
        ("p366", "p365"),
        // 卫统 4 表.
        ("mzzd", "jbbm"),
        ("zyzd", "jbdm"),
        ("zyzdmc", "zyzdbm"),
        ("zyzdmc", "zyzddm"),
        ("blzd", "jbmm"),
        ("wbyy", "h23"),
        // 医保结算清单.
        ("otpwmdise", "wmdisecode"),
        ("maindiagname", "maindiagcode"),
        ("dscgmaindiagname", "dscgmaindiagcode"),
    ],
    content: Words(&[
        "病 炎 癌 瘤 症 综合征 骨折 结石 伤 感染 高血压 梗 贫血 出血 妊娠 衰 疝 痔 息肉 囊肿 溃疡 障 硬化 狭窄 \
         增生 突出 积液 结节 结核 中毒 不全 紊乱 痛 晕 哮喘 房颤 术后",
    ]),
    // Departments, and the titles around a front page's diagnoses.
    asides: Words(&[
        "病区 病房 病室 病床 病案 病历 病人 病情 病种 病例 病理号 科 医院 中心 监护 是否 有无 时间 日期 费 \
         编码 代码 分期",
    ]),
};
