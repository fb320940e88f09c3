//! The words of procedure texts, and of the tables that hold them.

use crate::{
    system::{Clauses, Cue, Cues, Titles, Words},
    text::cue_words,
};

pub(super) const CUES: Cues = Cues {
    denials: Words(&[
        cue_words::DENIALS,
        "未施 未执行 未完成 未成功 未手术 未切 未置 未放 未留置 未植入 尚未 并未 从未 \
         暂停手术 不能行 禁忌 无手术",
    ]),
    stand_ins: Words(&["手术"]),
    light_verbs: Words(&["进行 实施 施行 完成"]),
    plans: Words(&[
        cue_words::PLANS,
        "拟行 拟于 拟在 拟做 拟予 拟施 拟择期 拟手术 拟进行 (拟) 计划行 计划于 计划做 \
         准备行 考虑 待定 待手术 打算 是否 ?",
    ]),
    past: Words(&[cue_words::PAST, "曾行 曾于 曾做 术后复查 术后状态 术后随访 术后改变"]),
    openings: &[
        // Unspecified, immune, gasless, sutureless, and done electively.
        (Words(&["未特指 免疫 免气腹 免缝 择期行"]), None),
        (Words(&["未 不行 免 禁"]), Some(Cue::Negated)),
        (Words(&["拟 计划 准备 待 欲 择期 需 要求 申请"]), Some(Cue::Planned)),
    ],
    past_endings: Words(&["术后 史 状态"]),
    // `脑脊液鼻漏` is much like a procedure's name, but speaks of doing nothing.
    hallmarks: "术切除补置植查镜刺引缝扎吻换取造疗析滤注输检复固解扩封融碎剖刮拔插搭扫监测洗灌拆摘剥电激射超图影像吸通按麻牵产试训搏",
    markers: "镜",
};

pub(super) const CLAUSES: Clauses = Clauses {
    separators: "+;。",
    weak_separators: ",、",
    // An approach, a closure or an anaesthetic is part of an operation.
    incidental: Words(&["麻 入路 开腹 剖腹 开胸 剖胸 开颅 关腹 关胸 锥颅 镜探查 顺利"]),
};

pub(super) const TITLES: Titles = Titles {
    subjects: Words(&["手术 操作 术式 procedure operation surgery"]),
    others: Words(&["医师 医生 姓名 术者 助手 护士 麻醉 切口 级别 等级 部位 类别 类型 室 员 间"]),
    generic: Words(&["原始词 原文 文本 text mention input 术名"]),
    classification: "icd9",
    fields: &[
        ("c15x", "c14x"),
        ("c36x", "c35x"),
        ("ssjczmc", "ssjczbm"),
        ("oprnoprtname", "oprnoprtcode"),
    ],
    content: Words(&["术 切除 镜 置入 植入 造影 穿刺 活检 引流 缝合 置换 剖宫产 置管 透析"]),
};
