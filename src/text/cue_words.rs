//! The cues that mean the same in a mention and in a note, separated by spaces. Each reader adds
//! those that are safe only in its own kind of text.

/// Words that say that something was not done.
pub const DENIALS: &str = "未行 未做 未作 未予 未进行 未实施 未能 未再 未接受 未同意 未曾 没有 没做 拒绝 \
    拒行 取消 放弃 暂不 暂缓 无需 无须 不需 不予 不做 不宜 不愿 不同意 不考虑 不建议 \
    不必 不适合 无法 否认";

/// Words that say that it is only planned.
pub const PLANS: &str = "建议 必要时 待行 预约 将行 将于 择日 明日 明天 下周 可行 需行 为行";

/// Words that say that it lies in the past.
pub const PAST: &str = "既往 年前 月前 外院";
