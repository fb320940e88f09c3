//! Tokens, probabilities and steps in words.

use super::run::{Run, after_mask};
use crate::i18n::{Phrase, is_english, tf, tr};
use guiyi::{
    coder::{
        Entity,
        trace::{Meaning, Source, Step, Token},
    },
    system::{Category, System},
};

/// A token as it stands on a tile.
pub fn face(token: &Token) -> String {
    match token.meaning() {
        Meaning::Char(char) => char.into(),
        Meaning::Label(label) => label.into(),
        Meaning::End => tr("完", "end").into(),
    }
}

/// The class that tells labels and the end mark from characters.
pub fn face_class(token: &Token) -> &'static str {
    if token.char().is_some() { "char" } else { "sign" }
}

/// What a category holds.
pub fn category_name(system: &System, category: Category) -> &'static str {
    Phrase::from(system.categories.name(category)).get()
}

/// A category's label and name.
pub fn category_title(system: &System, category: Category) -> String {
    format!("{} {}", system.categories.label(category), category_name(system, category))
}

/// What the category holds that `token` is the label of.
pub fn label_name(system: &System, token: &Token) -> Option<&'static str> {
    let Meaning::Label(label) = token.meaning() else { return None };
    Some(category_name(system, system.categories.find(label)?))
}

/// A token as it stands in a sentence.
pub fn spoken(system: &System, token: &Token) -> String {
    match token.meaning() {
        Meaning::Char(char) => tf!("“{char}”", "\"{char}\""),
        Meaning::Label(label) => {
            let name = label_name(system, token).unwrap_or_default();
            tf!("类目 {label}（{name}）", "category {label} ({name})")
        }
        Meaning::End => tr("结束符", "the end mark").into(),
    }
}

/// A probability, with the digits that tell small ones apart. Only a certainty is 100%.
pub fn chance(probability: f32) -> String {
    match probability * 100.0 {
        100.0.. => "100%".to_owned(),
        99.5.. => ">99%".to_owned(),
        percent @ 0.95.. => format!("{percent:.0}%"),
        percent @ 0.095.. => format!("{percent:.1}%"),
        percent @ 0.01.. => format!("{percent:.2}%"),
        _ => "<0.01%".to_owned(),
    }
}

/// A candidate's share of the pool, which is never a certainty.
pub fn share(probability: f32) -> String {
    chance(probability.min(0.999))
}

/// A count with its noun.
pub fn name_count(count: usize) -> String {
    tf!("{count} 个名称{}", "{count} name{}", tr("", if count == 1 { "" } else { "s" }))
}

pub fn source_name(source: Source) -> &'static str {
    match source {
        Source::Beam => tr("生成", "generated"),
        Source::Retrieval => tr("检索", "retrieved"),
        Source::ExactName => tr("同名", "exact name"),
        Source::Decision => tr("已确认", "your decision"),
    }
}

/// An English name, for a reader who has chosen English.
pub fn gloss(english: &Option<String>) -> Option<&str> {
    english.as_deref().filter(|_| is_english())
}

/// An entity's code, or that it has none.
pub fn code_of(entity: &Entity) -> &str {
    if entity.code.is_empty() { tr("目录里没有", "Not in the catalog") } else { &entity.code }
}

/// The codes of an output, in its order.
pub fn codes_of(entities: &[Entity]) -> String {
    entities.iter().map(code_of).collect::<Vec<_>>().join(" + ")
}

/// Who decided a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Decider {
    Model,
    Trie,
    Mask,
    User,
}

impl Decider {
    pub const ALL: [Self; 4] = [Self::Model, Self::Trie, Self::Mask, Self::User];

    pub fn of(step: &Step) -> Self {
        match step {
            Step { given: true, .. } => Self::User,
            Step { overruled: true, .. } => Self::Mask,
            Step { forced: true, .. } => Self::Trie,
            _ => Self::Model,
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Model => "chosen",
            Self::Trie => "forced",
            Self::Mask => "overruled",
            Self::User => "given",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Model => tr("模型选择", "The model chose"),
            Self::Trie => tr("只有一条路", "The trie forced it"),
            Self::Mask => tr("掩码否决了模型", "The mask overruled"),
            Self::User => tr("由你指定", "You set it"),
        }
    }
}

/// What happened at a step, in a sentence or two.
pub fn narration(run: &Run, at: usize) -> String {
    let (step, spoken) = (&run.trace.steps[at], |token| spoken(run.system, token));
    let (token, own, count) = (spoken(&step.token), chance(step.probability), step.allowed.len());
    let after = chance(after_mask(step, step.probability));
    let first = match (Decider::of(step), step.masked.first()) {
        (Decider::User, _) => {
            tf!(
                "这一步被指定为{token}，模型自己给它 {own}。",
                "This step was set to {token}, which the model gives {own}."
            )
        }
        (Decider::Mask, Some(wish)) => {
            let (wish, odds) = (spoken(&wish.token), chance(wish.probability));
            tf!(
                "模型最想写{wish}（{odds}），但目录里没有这样的名称。屏蔽之后，{token}从 {own} 升到 {after}。",
                "The model wanted {wish} ({odds}), but the catalog has no such name. With that masked, {token} rises from {own} to {after}."
            )
        }
        (Decider::Trie, _) => tf!(
            "剩下的名称都以{token}继续，没有别的选择。模型自己给它 {own}。",
            "Every name that is left goes on with {token}, so there is no choice. The model itself gives it {own}."
        ),
        _ if !run.is_constrained() => tf!(
            "没有掩码，任何字都可以写。模型写了{token}（{own}）。",
            "With no mask, any token may come next. The model writes {token} ({own})."
        ),
        _ if step.token.meaning() == Meaning::End => tf!(
            "可以再写一项，也可以结束。模型选择结束（{after}）。",
            "Another entry could follow. The model stops here ({after})."
        ),
        _ if step.token.char().is_none() => tf!(
            "每一项先写类目。模型选了{token}，概率 {after}；接下来由这个类目的前缀树约束。",
            "Each entry starts with its category. The model picks {token}, at {after}. That category's trie now applies."
        ),
        _ => tf!(
            "前缀树允许 {count} 种写法，模型选了{token}（{after}）。",
            "The trie allows {count} tokens here, and the model picks {token} ({after})."
        ),
    };
    let better = step.likeliest.first().filter(|best| best.token != step.token && !step.given);
    let second = better.map(|best| {
        let best = spoken(&best.token);
        tf!(
            "单看这一步{best}更高，但那条路的总分更低。",
            " Here alone {best} is likelier, but it leads to a worse whole."
        )
    });
    first + &second.unwrap_or_default()
}
