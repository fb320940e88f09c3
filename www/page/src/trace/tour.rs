//! The guided tour. Its examples are in each system's `tour.tsv`, where a test checks them against the weights.

use super::{run::Run, state::Tracer};
use crate::{
    i18n::{Phrase, is_english, t, tr},
    systems::profile,
    ui::focus,
};
use guiyi::{coder::Options, diagnosis, procedure, system::System};
use leptos::prelude::*;

struct Example {
    effect: &'static str,
    text: &'static str,
    codes: &'static str,
    gloss: &'static str,
}

fn examples(system: &System) -> impl Iterator<Item = Example> + use<> {
    profile(system).tour.lines().map(|row| {
        let cells: Vec<_> = row.split('\t').collect();
        Example { effect: cells[0], text: cells[1], codes: cells[2], gloss: cells[3] }
    })
}

fn example(system: &System, effect: &str) -> Example {
    examples(system).find(|example| example.effect == effect).expect("each effect has a row")
}

struct Stop {
    system: &'static System,
    effect: &'static str,
    /// The end of the id of the element to look at.
    target: &'static str,
    constrain: bool,
    step: fn(&Run) -> Option<usize>,
    title: Phrase,
    words: Phrase,
}

impl Stop {
    fn example(&self) -> Example {
        example(self.system, self.effect)
    }
}

static STOPS: [Stop; 8] = [
    Stop {
        system: &procedure::SYSTEM,
        effect: "several",
        target: "steps",
        constrain: true,
        step: |run| Some(run.trace.names.get(1)?.steps.start),
        title: t("一句话，几个条目", "One phrase, several entries"),
        words: t(
            "模型读入上面一行，写出下面一行：先写类目，再逐字写名称。写完一项，它自己决定是再写一项还是结束。连线表示它此刻在看原文的哪里。",
            "The model reads the top row and writes the bottom one: a category, then a name, character by character. After each name it decides whether another follows. The ribbons show where it is looking.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "several",
        target: "trie",
        constrain: true,
        step: |run| Some(run.trace.names.first()?.steps.start + 1),
        title: t("目录是一棵树", "The catalog is a tree"),
        words: t(
            "一个类目的全部名称按共同的开头合并成前缀树。写名称就是从树根走到一个终点。按 → 往前走，看剩下的名称越来越少。",
            "A category's names, merged where they start alike, form a trie. To write a name is to walk from its root to an end. Press → and watch the possible names dwindle.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "mask",
        target: "mask",
        constrain: true,
        step: |run| run.trace.steps.iter().position(|step| step.overruled),
        title: t("掩码挡住走不通的字", "The mask blocks dead ends"),
        words: t(
            "这一步模型最想写的字不在树上。掩码把这样的字全部归零，剩下的概率按比例放大。约束解码就是这么一件事。",
            "Here the model's favourite is not in the tree. The mask sets every such token to zero, and scales up what is left. That is all there is to constrained decoding.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "mask",
        target: "answers",
        constrain: false,
        step: |_| None,
        title: t("关掉约束", "Without the constraint"),
        words: t(
            "同一个模型，同一句话，只是没有掩码。它写出一个像模像样、目录里却不存在的名称，也就没有编码。",
            "The same model and text, with no mask. It writes a name that sounds right, but is in no catalog row and so has no code.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "rerank",
        target: "beam",
        constrain: true,
        step: |_| None,
        title: t("同时走几条路", "Several paths at once"),
        words: t(
            "眼前最好的字未必通向最好的名称，所以束搜索同时保留几条路，剪掉落后的。这一句有不止一条路走到了终点，而最高的那条是错的。",
            "The best next character need not lead to the best name, so the beam keeps several paths and prunes those that fall behind. Here more than one finishes, and the top one is wrong.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "rerank",
        target: "ranking",
        constrain: true,
        step: |_| None,
        title: t("再读一遍", "A second reading"),
        words: t(
            "重排器把原文和每个候选名称放在一起读，再打一次分。线条交叉的地方，就是它纠正了生成器。",
            "The re-ranker reads the text beside each candidate's name, and scores the pair. Where the lines cross, it has corrected the generator.",
        ),
    },
    Stop {
        system: &diagnosis::SYSTEM,
        effect: "several",
        target: "trie",
        constrain: true,
        step: |run| Some(run.trace.names.first()?.steps.start + 1),
        title: t("换一套编码", "Another classification"),
        words: t(
            "诊断用的是同一个解码器，只换了权重和目录。ICD-10 的类目是一个字母加一位数字，每个类目同样有一棵前缀树。",
            "Diagnoses go through the same decoder, with other weights and another catalog. A category of ICD-10 is a letter and a digit, and each has its own trie.",
        ),
    },
    Stop {
        system: &procedure::SYSTEM,
        effect: "several",
        target: "trie",
        constrain: true,
        step: |run| Some(run.trace.names.first()?.steps.start + 1),
        title: t("轮到你了", "Your turn"),
        words: t(
            "点树上任何一个圆圈里的字，强迫模型写它，看它怎样接着写完。不管怎么选，结果总是目录里的名称。",
            "Click any circled character in the tree to force it, and watch the model go on from there. Whatever you pick, it ends in a name of the catalog.",
        ),
    },
];

/// The text that the view opens with.
pub fn first_text(system: &System) -> &'static str {
    example(system, STOPS[0].effect).text
}

pub fn is_example(system: &System, text: &str) -> bool {
    examples(system).any(|example| example.text == text)
}

/// The step that a stop talks about.
pub fn step_at(stop: usize, run: &Run) -> Option<usize> {
    (STOPS[stop].step)(run)
}

/// Whether a stop talks about this figure.
pub fn shows(stop: usize, slug: &str) -> bool {
    STOPS[stop].target == slug
}

/// Goes to a stop, or ends the tour after the last.
pub fn go_to(tracer: Tracer, index: usize) {
    if tracer.tour.read_untracked().is_none() {
        tracer.before_tour.set_value(tracer.passage());
    }
    tracer.tour.set((index < STOPS.len()).then_some(index));
    match STOPS.get(index) {
        Some(stop) => {
            let options = Options { constrain: stop.constrain, ..Options::default() };
            tracer.start((stop.system, stop.example().text.to_owned()), options);
        }
        None => {
            tracer.start(tracer.before_tour.get_value(), Options::default());
            focus::hold("#trace-play");
        }
    }
}

pub fn guide(tracer: Tracer) -> AnyView {
    // Once for each stop, when its run has been drawn.
    Effect::new(move |shown: Option<Option<usize>>| {
        let (stop, shown) = (tracer.tour.get()?, shown.flatten());
        if tracer.busy.get() || shown == Some(stop) {
            return shown;
        }
        request_animation_frame(move || {
            let target = document().get_element_by_id(&format!("trace-{}", STOPS[stop].target));
            target.inspect(|target| target.scroll_into_view());
            // The guide is hidden until there are figures, and could not take the focus sooner.
            if !focus::is_within(".tr-guide") {
                focus::hold("#trace-tour-next");
            }
        });
        Some(stop)
    });
    let words = move || {
        let index = tracer.tour.get()?;
        let (stop, example) = (&STOPS[index], STOPS[index].example());
        let gloss = is_english().then(|| format!(" ({})", example.gloss));
        Some(view! {
            <h2>
                <span class="muted number">{format!("{}/{} ", index + 1, STOPS.len())}</span>
                {stop.title.get()}
                <span class="gloss">" · " <span lang="zh-CN">{example.text}</span> {gloss}</span>
            </h2>
            <p>{stop.words.get()}</p>
        })
    };
    let differs = move || {
        let example = STOPS[tracer.tour.get()?].example();
        let run = tracer.baseline.get().or(tracer.run.get()).filter(|_| !tracer.busy.get())?;
        // A row that gives only a category of three characters takes any code under it.
        let is_expected = |code: &str| {
            let category = code.split('.').next();
            example.codes.split(' ').any(|expected| expected == code || Some(expected) == category)
        };
        let agrees = run
            .trace
            .record
            .entities
            .iter()
            .filter(|entity| entity.rule.is_none())
            .all(|entity| is_expected(&entity.code));
        (!agrees && run.query.options == Options::default()).then(|| view! {
            <p id="trace-tour-differs" class="muted small">{tr(
                "导览按内置目录编写。用你的目录或决定，这个例子的结果不一样。",
                "The tour is written for the built-in catalog. With your catalog or decisions, this example goes differently.",
            )}</p>
        })
    };
    let stop = move || tracer.tour.get().unwrap_or_default();
    let is_last = move || stop() + 1 == STOPS.len();
    view! {
        <div class="tr-guide" role="group" aria-label=t("导览", "Tour") hidden=move || tracer.tour.read().is_none()>
            <div id="trace-tour-words" aria-live="polite">{words} {differs}</div>
            <div class="toolbar">
                <button id="trace-tour-close" class="button quiet small" on:click=move |_| go_to(tracer, STOPS.len())>
                    {t("退出", "Close")}
                </button>
                <button class="button small" id="trace-tour-back" aria-disabled=move || (stop() == 0).to_string()
                    on:click=move |_| go_to(tracer, stop().saturating_sub(1))>
                    {t("上一站", "Back")}
                </button>
                <button id="trace-tour-next" class="button primary small" on:click=move |_| go_to(tracer, stop() + 1)>
                    {move || if is_last() { tr("完成", "Done") } else { tr("下一站", "Next") }}
                </button>
            </div>
        </div>
    }
    .into_any()
}
