//! The words of procedure texts.

use crate::{
    system::{Clauses, Cue, Cues, Words},
    text::cue_words,
};

pub(super) const CUES: Cues = Cues {
    denials: Words(&[
        cue_words::DENIALS,
        "未施 未执行 未完成 未成功 未手术 未切 未置 未放 未留置 未植入 尚未 并未 从未 \
         暂停手术 不能行 禁忌 无手术 未探查 未缝 未清扫 未取 未松解 未结扎 未修补 未活检 未处理 \
         未重建 未造 未引流 未输 未插 未拔 未固定 未吻合 未摘 未使用",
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
        // These describe a lesion or a technique, or say that it was done electively.
        (
            Words(&[
                "未特指 未破裂 未闭 未降 未成熟 未分化 未愈 未萌 未足月 未婚 免疫 免气腹 免充气 免缝 \
                免打结 免钉 免扩 免管 免切口 免腹部 免穿刺 择期 计划生育 备皮 备血",
            ]),
            None,
        ),
        (Words(&["不行 禁 免行 免做 免予"]), Some(Cue::Negated)),
        (Words(&["未 免"]), Some(Cue::Doubtful)),
        (Words(&["拟 计划 准备 备 待 欲 需 要求 申请"]), Some(Cue::Planned)),
    ],
    past_endings: Words(&["术后 史 状态"]),
    withouts: Words(&[
        "不用 未用 不使用 未使用 不放 未放 不放置 未放置 未置 未置入 未植入 无 不伴 \
         非 不带 不加 未加 不植入 不置入 不行 不做",
    ]),
    extras: Words(&["补片 网片 疝片 假体 人工材料 骨水泥 移植物"]),
    dispensables: Words(&[
        "内固定 内固定术 人工晶体 人工晶状体 人工晶体植入 人工晶状体植入 人工晶体植入术 人工晶状体植入术 \
         人工晶体置入 人工晶状体置入 机器人 机器人辅助 达芬奇 导航 导航辅助",
    ]),
    replacements: Words(&["改行 改为 改做 转行 转而行 失败改 失败改为 失败后改 失败后改为"]),
    conversions: Words(&[
        "中转开腹 中转开胸 中转开放 中转开放手术 中转开腹手术 中转开胸手术 中转为开腹 中转为开放 中转剖腹 \
         转开腹 转开胸 转开放 转为开腹 转为开胸 转为开放 改开腹 改开胸 改为开腹 改行开腹 改为开胸",
    ]),
    short_conversions: Words(&["中转 中转手术"]),
    not_converted: "入流至送往诊移位院科体",
    coded_attempts: Words(&["产钳"]),
    cavities: "胸腹",
    non_conversions: Words(&[
        "未中转 无中转 未中转开腹 无中转开腹 未中转开胸 无中转开胸 未转开腹 未转开胸 未中转开放",
        "备开腹 备开胸 备中转 备中转开腹 备中转开胸 备中转开放 必要时中转 必要时中转开腹 必要时中转开胸 \
         必要时中转开放 必要时转开腹 必要时转开胸 必要时开腹 必要时开胸 可能中转开腹 可能中转开胸",
    ]),
    failures: Words(&["失败 未 困难 拟 计划 无法 不能 因 放弃"]),
    earlier: Words(&["切除术后 根治术后 切除后"]),
    abandoned: Words(&[
        "机器人 机器人辅助 达芬奇 腹腔镜 腹腔镜下 经腹腔镜 后腹腔镜 后腹腔镜下 胸腔镜 胸腔镜下 腔镜 腔镜下 单孔",
    ]),
    remarks: Words(&["( , 因 未成功 失败 困难"]),
    fillers: "行后下",
    asides: Words(&[
        "全麻 局麻 腰麻 表麻 静麻 硬麻 连硬麻 全身麻醉 局部麻醉 局部浸润麻醉 表面麻醉 静脉麻醉 静脉全麻 \
         硬膜外麻醉 连续硬膜外麻醉 椎管内麻醉 腰硬联合麻醉 腰硬麻醉 臂丛麻醉 臂丛神经阻滞麻醉 \
         神经阻滞麻醉 气管插管全麻 气管插管全身麻醉 插管全麻 全麻插管 静吸复合麻醉 喉罩全麻 基础麻醉",
    ]),
    aside_frames: &[("在", "下行"), ("在", "下"), ("", "下行"), ("(", ")"), ("", "下")],
    opposites: &[
        [Words(&["左心 左室 左房"]), Words(&["右心 右室 右房"])],
        [Words(&["左半"]), Words(&["右半"])],
        [Words(&["单侧 一侧"]), Words(&["双侧 两侧"])],
        [Words(&["置入 植入 放置 安装 安置"]), Words(&["取出 去除 拔除 取除 拆除"])],
        [Words(&["全切 全部切除"]), Words(&["部分切除 次全切 大部切除"])],
        [Words(&["开腹 开胸 剖腹 开放"]), Words(&["腹腔镜 胸腔镜"])],
        [Words(&["切开复位 开放性复位"]), Words(&["闭合复位 闭合性复位 手法复位"])],
        [Words(&["动脉"]), Words(&["静脉"])],
        [Words(&["上肢"]), Words(&["下肢"])],
        [Words(&["前路 前入路"]), Words(&["后路 后入路"])],
        [Words(&["生物瓣"]), Words(&["机械瓣"])],
        [Words(&["有创"]), Words(&["无创"])],
        [Words(&["药物洗脱支架 药物支架"]), Words(&["裸支架"])],
        [Words(&["永久"]), Words(&["临时 暂时"])],
        [Words(&["自体"]), Words(&["异体"])],
        [Words(&["直疝"]), Words(&["斜疝"])],
        [Words(&["内痔"]), Words(&["外痔"])],
        [Words(&["i型 i式 毕-i 毕i"]), Words(&["ii型 ii式 毕-ii 毕ii"])],
        [Words(&["一期"]), Words(&["二期"])],
        [Words(&["前壁"]), Words(&["后壁"])],
        [Words(&["近端"]), Words(&["远端"])],
        [Words(&["低位产钳"]), Words(&["中位产钳 高位产钳"])],
        [Words(&["脑室"]), Words(&["脑池"])],
    ],
    sides: [Words(&["左 左侧"]), Words(&["右 右侧"])],
    both_sides: "双侧",
    trimmings: Words(&["左侧 右侧 左眼 右眼 左耳 右耳 左 右 手术 术 下 经 ( )"]),
    residuals: Words(&["其他 其它 未特指"]),
    // `脑脊液鼻漏` is much like a procedure's name, but speaks of doing nothing.
    hallmarks: "术切除补置植查镜刺引缝扎吻换取造疗析滤注输检复固解扩封融碎剖刮拔插搭扫监测洗灌拆摘剥电激射超图影像吸通按麻牵产试训搏",
    markers: "镜",
    ..Cues::NONE
};

pub(super) const CLAUSES: Clauses = Clauses {
    separators: "+;。",
    weak_separators: ",、",
    // An approach, a closure or an anaesthetic is part of an operation.
    incidental: Words(&["麻 入路 开颅 关腹 关胸 锥颅 顺利"]),
    endings: "术",
    closers: "术除补查刺流合扎换疗析注检影入出解扫形建护测针灸痧罐拿",
    closing_words: Words(&[
        "置管 插管 拔管 开窗 导尿 除颤 复苏 复律 腰穿 胸穿 腹穿 骨穿 输血 清创 造瘘 造口 栓塞 消融 固定 \
         复位 移植 搭桥 止血 减压 扩张 碎石 取石 取栓 溶栓 通气 诊刮 清宫",
    ]),
    approaches: Words(&[
        "腹腔镜 后腹腔镜 胸腔镜 宫腔镜 关节镜 鼻内镜 胃镜 肠镜 结肠镜 膀胱镜 输尿管镜 支气管镜 \
         开腹 开胸",
    ]),
    own_approaches: Words(&["镜 剖腹 开放 阴式 经阴道 经皮 经腹 经尿道 穿刺 置管 插管"]),
    not_endings: ["手技", "中后前式者区野口"],
    ..Clauses::NONE
};
