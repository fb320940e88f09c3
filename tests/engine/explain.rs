//! Traces, trie outlines and `guiyi explain`.

use guiyi::{
    catalog::{
        Catalog, Trie,
        outline::{Focus, Outline},
    },
    procedure::{
        Engine, Error, Model, Options, SYSTEM, Trace,
        trace::{Fate, Token},
    },
    system::Category,
};
use rand::prelude::*;
use std::{collections::BTreeSet, process::Command, sync::LazyLock};

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(Model::bundled().unwrap(), Catalog::builtin()));

const TEXTS: [&str; 7] =
    ["输尿管镜检查+扩张+置双J管术", "LC", "剖腹探查术", "未行阑尾切除", "高血压", "𧿹趾截除", "-"];

fn explain(text: &str, options: Options) -> Trace {
    ENGINE.explain(text, &options).unwrap()
}

fn tokens(trace: &Trace) -> Vec<String> {
    trace.steps.iter().map(|step| step.token.to_string()).collect()
}

#[test]
fn a_traced_run_gives_the_plain_answer_under_every_switch() {
    let default = Options::default;
    for options in [
        default(),
        Options { constrain: false, beam: 2, ..default() },
        Options { refine: true, rerank: false, beam: 1, ..default() },
    ] {
        for text in TEXTS {
            let plain = ENGINE.normalize_with(text, &options).unwrap();
            assert_eq!(explain(text, options.clone()).record, plain, "{options:?}");
        }
    }
}

#[test]
fn each_step_allows_what_the_trie_allows() {
    let catalog = ENGINE.catalog();
    let labels = (0..100).map(|category| Token::from(format!("<{category:02}>")));
    let between_names: BTreeSet<_> = labels.chain([Token::end()]).collect();
    for text in TEXTS {
        let (mut place, mut written) = (None::<(&Trie, _)>, Vec::new());
        for step in explain(text, Options::default()).steps {
            let (mut expected, mut ended) = (BTreeSet::new(), None);
            if let Some((trie, node)) = place {
                let open = trie
                    .children(node)
                    .filter(|(_, child)| trie.below(*child).iter().any(|id| !written.contains(id)));
                expected.extend(open.map(|(char, _)| Token::from(char)));
                ended = trie.entry(node).filter(|id| !written.contains(id));
            }
            if place.is_none() || ended.is_some() {
                expected.extend(between_names.clone());
            }
            assert_eq!(BTreeSet::from_iter(step.allowed.clone()), expected, "{text}");
            assert!(expected.contains(&step.token));
            assert!(step.masked.iter().all(|masked| !expected.contains(&masked.token)));
            assert_eq!(step.forced, expected.len() == 1);
            place = match (step.token.parse(), place) {
                (Ok(char), Some((trie, node))) => Some((trie, trie.child(node, char).unwrap())),
                _ => {
                    written.extend(ended);
                    step.category.map(|category| (catalog.trie(category), Trie::ROOT))
                }
            };
        }
    }
}

#[test]
fn the_steps_are_the_best_path_of_the_beam() {
    let trace = explain(TEXTS[0], Options::default());
    let best: Vec<_> = trace.beam.iter().filter(|node| node.best).collect();
    assert_eq!(Vec::from_iter(best.iter().map(|node| node.token.to_string())), tokens(&trace));
    let score = best.last().unwrap().score;
    let from_steps: f32 = trace.steps.iter().map(|step| step.probability.ln()).sum();
    assert!((score - from_steps).abs() < 1e-3);
    assert!(trace.beam.iter().all(|node| node.fate != Fate::Finished || node.score <= score));
    assert!(trace.steps.iter().all(|step| step.attention.len() == trace.input.len()));
}

#[test]
fn decoding_goes_on_from_any_allowed_token_and_refuses_others() {
    let mut rng = StdRng::seed_from_u64(4);
    let mut trace = explain("胆囊切除", Options::default());
    for _ in 0..8 {
        let at = rng.random_range(0..trace.steps.len());
        let mut prefix = tokens(&trace)[..at].to_vec();
        prefix.push(trace.steps[at].allowed.choose(&mut rng).unwrap().to_string());
        trace = explain("胆囊切除", Options { prefix: prefix.clone(), ..Options::default() });
        assert!(tokens(&trace).starts_with(&prefix));
        assert_eq!(trace.steps.iter().filter(|step| step.given).count(), prefix.len());
        assert_eq!(tokens(&trace).last().unwrap(), "<end>");
    }
    let options = Options { prefix: vec!["<51>".into(), "猫".into()], ..Options::default() };
    let refusal = ENGINE.explain("胆囊切除", &options);
    assert!(matches!(refusal, Err(Error::Prefix(token)) if token == "猫"));
}

#[test]
fn an_outline_starts_with_its_path_and_counts_every_name() {
    let (catalog, mut rng) = (Catalog::builtin(), StdRng::seed_from_u64(9));
    for id in catalog.ids().choose_multiple(&mut rng, 300) {
        let (category, name) = (catalog.category_of(id), catalog.key(id));
        let (prefix, path) = name.split_at(rng.random_range(0..=name.len().min(4)));
        let focus = Focus { room: rng.random_range(1..10), path, favourites: &[] };
        let outline = Outline::new(&catalog, category, prefix, focus).unwrap();
        let names = catalog.category(category).map(|id| catalog.key(id));
        let rests: BTreeSet<_> = names.filter_map(|name| name.strip_prefix(prefix)).collect();
        assert_eq!(outline.names, rests.len());
        assert_eq!(outline.lines.len(), focus.room.min(rests.len()));
        assert_eq!(outline.lines[0].rest, String::from_iter(path));
        let shown: BTreeSet<_> = outline.lines.iter().map(|l| l.rest.chars().next()).collect();
        let (counted, omitted): (Vec<_>, Vec<_>) =
            rests.iter().map(|rest| rest.first().copied()).partition(|next| shown.contains(next));
        assert_eq!(outline.lines.iter().map(|line| 1 + line.more).sum::<usize>(), counted.len());
        assert_eq!(outline.omitted_branches, BTreeSet::from_iter(omitted).len());
    }
    let focus = Focus { room: 8, path: &[], favourites: &[] };
    assert_eq!(Outline::new(&catalog, Category(51), &['猫'], focus), None);
}

#[test]
fn every_category_has_its_names() {
    assert_eq!(SYSTEM.categories.all().len(), 100);
    let appendix = SYSTEM.categories.name(SYSTEM.categories.find("47").unwrap());
    assert_eq!((appendix.chinese, appendix.english), ("阑尾", "Appendix"));
}

fn command(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_guiyi")).arg("explain").args(arguments).output();
    let output = output.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn the_command_prints_the_trace_of_the_users_catalog_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let catalog = folder.path().join("catalog.csv");
    std::fs::write(&catalog, "编码,名称\n51.2200,胆囊切除术\n51.2100,胆囊部分切除术\n").unwrap();
    let catalog = catalog.to_str().unwrap();
    let json = command(&["切胆", "--catalog", catalog, "--format", "json", "--force", "<51>胆"]);
    let trace: Trace = serde_json::from_str(&json.unwrap()).unwrap();
    assert_eq!(trace.steps[0].allowed, ["<51>", "<end>"]);
    assert_eq!(trace.steps[3].allowed, ["切", "部"]);
    assert!(!trace.steps[3].masked.is_empty());
}

#[test]
fn the_command_prints_tables_without_control_characters() {
    let text = command(&["\u{1b}[2J胆囊切除", "--force", "<51>胆囊切除术<end>"]).unwrap();
    for part in ["51.22 胆囊切除术", "Gallbladder", "given", "<51>胆囊切除术<end>", "Candidates"]
    {
        assert!(text.contains(part), "{part} is missing from\n{text}");
    }
    assert!(!text.contains('\u{1b}'));
    assert!(command(&[""]).unwrap().contains("no match (empty)"));
    assert!(command(&["胆囊切除", "--force", "<51>猫"]).unwrap_err().contains("not allowed"));
}
