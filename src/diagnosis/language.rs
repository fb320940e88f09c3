//! The words of diagnosis texts.

use crate::system::{Clauses, Cue, Cues, Words};

pub(super) const CUES: Cues = Cues {
    denials: Words(&[
        "否认 排除 已排除 除外 已除外 未见 未发现 未查见 未检出 未提示 未示 从未 未有 不考虑 暂不考虑 不支持 没有 并无 \
         无明显 无明确 未患 不是 不存在 不成立 依据不足 证据不足",
    ]),
    stand_ins: Words(&["诊断 证据 依据"]),
    openings: &[
        // These are part of a condition's name.
        (
            Words(&[
                "无症状 无菌 无力 无痛 无名 无尿 无脑 无精 无汗 无晶 无功能 无性 无丙种 无黄疸 无色 无虹膜 \
                 无眼 无耳 无肛 无脾 无肾 无手 无足 无指 无趾 无肢 无臂 无甲 无舌 无牙 无毛 无睾 无子宫 无阴 \
                 无乳 无排卵 无月经 无先兆 无神经 无脉 无动 无反应 无纤维 无胃酸 无抽搐 无意识 无分泌 无明显诱因 \
                 无脊髓 无抑制 无巨核 无包膜 无顶 无肌病 无羊水 无毒 无机 无嗅 无咽 无丙球 无下颌 无β 无胆色 无心 \
                 无张力 无表型",
            ]),
            None,
        ),
        (Words(&["疑病 疑难"]), None),
        (Words(&["无"]), Some(Cue::Negated)),
        (Words(&["疑"]), Some(Cue::Suspected)),
        // A relative's condition has a code of its own, which a person must confirm.
        (
            Words(&[
                "父 母亲 母患 母有 其父 其母 其兄 其姐 其弟 其妹 其子 其女 兄 姐 弟 妹 家属 家人 配偶",
            ]),
            Some(Cue::Doubtful),
        ),
    ],
    doubts: Words(&[
        "? 或 或者 还是 vs 待查 原因待查 性质待查 病因待查 查因 待排 待排除 待除外 待诊 待定 性质待定 待确诊 待明确 待鉴别 \
         待病理 待复查 待确认 待证实 可能 可能性 可能性大 可能大 可疑 高度可疑 疑似 疑诊 疑为 怀疑 高度怀疑 拟诊 \
         似有 考虑为 考虑 首先考虑 倾向于 警惕 是否",
        "不排除 不除外 不能排除 不能除外 尚不能排除 尚不能除外 不可排除 不可除外 不好排除 不易排除 未排除 未除外 \
         尚未排除 未能排除 未能除外 不能完全排除 不能完全除外 不完全排除 不完全除外 难排除 难除外 很难排除 \
         难以排除 难以除外 无法排除 无法除外 需排除 需除外 需要排除 建议排除 建议除外",
    ]),
    list_marks: "、",
    all_marks: Words(&["均 都 皆"]),
    absences: Words(&["(-) (无) (否) (阴性) :无 :否 :阴性 +无 +否 +阴性 阴性"]),
    not_absences: Words(&["三阴性 rh阴性 rh(-) 血型阴性 e抗原阴性 hbeag阴性"]),
    looked_at: Words(&["淋巴结 切缘 ct mri 彩超 b超 超声 胸片 x线 胃镜 肠镜 检查 病理 心电图"]),
    withouts: Words(&["无 未 不伴 不伴有 未伴 未合并 不合并"]),
    extras: Words(&[
        "转移 远处转移 淋巴结转移 复发 出血 穿孔 梗阻 坏疽 嵌顿 感染 积水 昏迷 休克 心衰 心力衰竭 腹膜炎 \
         胆囊炎 胆管炎 并发症 癌变 恶变",
    ]),
    asides: Words(&[
        "出院诊断 入院诊断 初步诊断 主要诊断 其他诊断 临床诊断 西医诊断 门诊诊断 病理诊断 诊断",
    ]),
    aside_frames: &[("", ":"), ("", "+")],
    opposites: &[
        [Words(&["低级别"]), Words(&["高级别"])],
        [Words(&["1型糖尿病 i型糖尿病"]), Words(&["2型糖尿病 ii型糖尿病"])],
        [Words(&["急性"]), Words(&["慢性 陈旧"])],
        [Words(&["良性"]), Words(&["恶性 癌"])],
        [Words(&["左"]), Words(&["右"])],
        [Words(&["单侧"]), Words(&["双侧"])],
        [Words(&["轻度"]), Words(&["重度"])],
        [Words(&["动脉"]), Words(&["静脉"])],
        [Words(&["上肢"]), Words(&["下肢"])],
        [Words(&["上叶"]), Words(&["下叶"])],
        [Words(&["近端"]), Words(&["远端"])],
        [Words(&["前壁"]), Words(&["下壁"])],
        [Words(&["直疝"]), Words(&["斜疝"])],
        [Words(&["内痔"]), Words(&["外痔"])],
        [Words(&["原发"]), Words(&["继发"])],
        [Words(&["先天"]), Words(&["后天 获得性"])],
        [Words(&["亢进 甲亢"]), Words(&["减退 甲减"])],
        [Words(&["高钾 高钠 高钙 高镁 高磷"]), Words(&["低钾 低钠 低钙 低镁 低磷"])],
        [Words(&["过多 增多"]), Words(&["过少 减少"])],
        [Words(&["过速"]), Words(&["过缓"])],
        [Words(&["房性"]), Words(&["室性"])],
        [Words(&["酸中毒"]), Words(&["碱中毒"])],
        [Words(&["开角"]), Words(&["闭角"])],
        [Words(&["硬膜外"]), Words(&["硬膜下"])],
        [Words(&["st段抬高"]), Words(&["非st段抬高"])],
        [Words(&["稳定"]), Words(&["不稳定"])],
        [Words(&["萎缩性"]), Words(&["非萎缩性"])],
        [Words(&["霍奇金"]), Words(&["非霍奇金"])],
        [Words(&["小细胞"]), Words(&["非小细胞"])],
        [Words(&["阵发"]), Words(&["持续 永久"])],
    ],
    grades: "级期度型周",
    foreign_marks: Words(&[
        "术 切除 切开 切排 引流 活检 置入 植入 修补 缝合 造影 镜检 镜下 穿刺 碎石 置换 成形 结扎 清创 搭桥 \
         注射液 胶囊 缓释片 肠溶片 口服液 mg",
    ]),
    own_marks: Words(&[
        "术后 术前 术中 手术期 史 状态 除后 入后 换后 流后 刺后 石后 影后 检后 合后 示 镜下血尿 造影剂",
    ]),
    trimmings: Words(&[
        "左侧 右侧 双侧 左眼 右眼 双眼 左 右 其他和 未特指的 未特指 性 症 的 ( ) ,",
    ]),
    residuals: Words(&["其他 其它 未特指"]),
    headings_are_wordings: true,
    ..Cues::NONE
};

pub(super) const CLAUSES: Clauses = Clauses {
    separators: "+;。?,、",
    run_together: true,
    joiners: "伴并合及和与有左右侧",
    openers: "性型侧左右双的并伴及和与第度",
    qualifiers: Words(&[
        "级 期 型 度 组 分 区 段 周 天 年 月 余 岁 次 枚 轻 中 重 高 低 极 很 危 左 右 双 侧 眼 一 二 三 四 \
         急性 慢性 加重 发作 活动 稳定 缓解 恢复 代偿 失 多发 单发 术后 分化 待查 原因 性质 可能 可能性大 待排 \
         排除 除外 已",
    ]),
    ..Clauses::NONE
};
