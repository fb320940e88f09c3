//! The disease pipeline, through the library and through `guiyi diseases`.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use guiyi::disease::{self, Mention, Recognizer, Rule, Source, pubtator};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

static RECOGNIZER: LazyLock<Recognizer> = LazyLock::new(|| Recognizer::bundled().unwrap());

fn mentions(text: &str) -> Vec<Mention> {
    RECOGNIZER.annotate(text).unwrap().mentions
}

/// Checks texts written with their answers: `[words=ids]`, then `!` if negated and `^` if family.
fn assert_marked(recognizer: &Recognizer, cases: &[&str]) {
    let mut wrong = Vec::new();
    for &case in cases {
        let pieces =
            case.split('[').map(|piece| match (piece.split_once('='), piece.split_once(']')) {
                (Some((words, _)), Some((_, rest))) => format!("{words}{rest}"),
                _ => piece.into(),
            });
        let text: Vec<char> = pieces.collect::<String>().chars().collect();
        let (mut marked, mut copied) = (String::new(), 0);
        for mention in recognizer.annotate(&String::from_iter(&text)).unwrap().mentions {
            let flags = "!".repeat(mention.negated.into()) + &"^".repeat(mention.family.into());
            marked.extend(&text[copied..mention.start]);
            marked += &format!("[{}={}{flags}]", mention.text, mention.ids.join("|"));
            copied = mention.end;
        }
        marked.extend(&text[copied..]);
        wrong.extend((marked != case).then_some(marked));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn names_are_linked_however_they_are_written() {
    assert_marked(
        &RECOGNIZER,
        &[
            "Two women had [breast cancer=D001943].",
            "A child with [Wilm's tumor=D009396] was seen.",
            "MRI showed [posterior reversible encephalopathy=D054038].",
            "😷 The note says “[gout=D006073]” twice.",
            "[CHRONIC KIDNEY DISEASE=D051436] AND [GOUT=D006073]",
            "She has [Sjögren’s syndrome=D012859] and [iron deficiency anaemia=D018798].",
            "[Aniridia=D015783] and [alkaptonuria=D000474] were mapped.",
            "[asthma=D001249]\n[gout=D006073]\r\n[psoriasis=D011565]",
            "He had [renal and hepatic failure=D051437|D017093].",
            "He had [lung and prostate cancer=D008175|D011471].",
            "[Prader-Willi and Angelman syndromes=D011218|D017204] were studied.",
            "He had a [cough=D003371] and [prostate cancer=D011471].",
        ],
    );
}

#[test]
fn a_plain_name_is_not_narrowed_without_cause() {
    assert_marked(
        &RECOGNIZER,
        &[
            "He has [hepatitis C=D006526].",
            "She has [dyskinesia=D020820].",
            "Levodopa-induced [dyskinesia=D004409] was scored.",
        ],
    );
}

#[test]
fn a_documents_own_abbreviations_come_first() {
    assert_marked(
        &RECOGNIZER,
        &[
            "[AF=D001281] ([atrial fibrillation=D001281]) was treated. [AF=D001281] recurred.",
            "She developed [heart failure=D006333] ([HF=D006333]) after [renal failure=D051437] ([RF=D051437]).",
            "[Myotonic dystrophy=D009223] ([DM=D009223]) is common. [DM=D009223] patients were seen.",
            "The emergency department (ED) was full, and the ED closed.",
            "Advanced life support (ALS) was given. ALS was stopped.",
            "Patients with [ALS=D000690] responded after 5 ms.",
        ],
    );
}

#[test]
fn drugs_units_and_tests_are_no_diseases() {
    assert_marked(
        &RECOGNIZER,
        &[
            "She was given dostarlimab.",
            "Tumor necrosis factor and hepatitis B vaccine were given with 5 mg aspirin.",
            "MRI, CT and ECG were done in the ICU. Hearing aids help all.",
        ],
    );
}

#[test]
fn denials_and_relatives_are_marked() {
    assert_marked(
        &RECOGNIZER,
        &[
            "He reports no [headache=D006261!].",
            "[Asthma=D001249!]: No",
            "[Asthma=D001249]: yes\n[Gout=D006073!]: no\n[Psoriasis=D011565]: yes",
            "[Asthma=D001249!]? No. [Gout=D006073]? Yes.",
            "Denies [chest pain=D002637!], [fever=D005334!] or [nausea=D009325!], but has [asthma=D001249].",
            "No [fever=D005334!]. [Asthma=D001249] is stable.",
            "She doesn't have [asthma=D001249!].",
            "He does not smoke and has [asthma=D001249].",
            "[Pneumonia=D011014!] and [sepsis=D018805!] were ruled out.",
            "We cannot rule out [sepsis=D018805].",
            "There was no change in her [asthma=D001249].",
            "Her father had [gout=D006073^].",
            "Her father had [gout=D006073^], and she has [asthma=D001249].",
            "There is [gout=D006073^] in her father.",
            "No family history of [asthma=D001249!^].",
            "Family history:\n- [gout=D006073^]\n- [asthma=D001249^]\nAssessment: [pneumonia=D011014]",
            "His mother reports [fever=D005334] since Monday.",
        ],
    );
}

#[test]
fn a_link_gives_its_reason() {
    let found = mentions("She had a heart attack (HA).");
    let link = &found[1].links[0];
    assert_eq!(found[1].long_form.as_deref(), Some("heart attack"));
    assert_eq!(
        (&*link.name, link.rule, link.source),
        ("Myocardial Infarction", Rule::Exact, Source::Lexicon)
    );
    assert_eq!(link.synonym, "heart attack");
}

#[test]
fn offsets_hold_in_any_text() {
    let pieces = "gout|renal|and|hepatic|failure|(|)|AF|HF|atrial fibrillation|no|:|?|.|,|/|-|'s|’|😷|é|e\u{301}|İ|ß|患|\n|\r\n|father|syndrome|ﬁbrosis|\u{feff}";
    let pieces: Vec<&str> = pieces.split('|').collect();
    let mut random = StdRng::seed_from_u64(1);
    let mut total = 0;
    for _ in 0..1500 {
        let draw = |_| {
            [*pieces.choose(&mut random).unwrap(), if random.random_bool(0.7) { " " } else { "" }]
                .concat()
        };
        let text: String = (0..24).map(draw).collect();
        let characters: Vec<char> = text.chars().collect();
        let mut last_end = 0;
        for mention in mentions(&text) {
            assert!(last_end <= mention.start && mention.start < mention.end, "{text:?}");
            assert_eq!(String::from_iter(&characters[mention.start..mention.end]), mention.text);
            (last_end, total) = (mention.end, total + 1);
        }
    }
    assert!(total > 500);
}

#[test]
fn overlong_text_and_damaged_packs_are_refused() {
    let text = "a".repeat(disease::MAX_DOCUMENT_BYTES + 1);
    assert!(matches!(RECOGNIZER.annotate(&text), Err(disease::Error::TooLong(_))));
    let mut pack = Recognizer::bundled_pack().to_vec();
    assert!(pack.len() < 5_000_000);
    assert!(Recognizer::from_pack(&pack[..pack.len() / 2]).is_err());
    pack[1000] ^= 1;
    assert!(Recognizer::from_pack(&pack).is_err());
}

#[test]
fn own_terms_and_medic_extend_the_vocabulary() {
    let mut recognizer = Recognizer::bundled().unwrap();
    assert_eq!(
        recognizer
            .import(b"Our terms\n\nID;Term\nmesh:d003920;the sugars\nLOCAL-1;gout\n")
            .unwrap(),
        2
    );
    assert_eq!(recognizer.import(b"wobbly knees\tD007593\n").unwrap(), 1);
    let medic = "# DiseaseName\tDiseaseID\tTreeNumbers\tSynonyms\n#\nZorblat Syndrome\tMESH:C999999\tC16\tZorblat Anomaly\nOther\tOMIM:1\t\t\n";
    assert_eq!(recognizer.import(medic.as_bytes()).unwrap(), 2);
    assert_marked(
        &recognizer,
        &[
            "He has the [sugars=D003920], [gout=LOCAL-1] and [wobbly knees=D007593].",
            "A boy with [Zorblat syndrome=C999999] was seen.",
        ],
    );
    let mut refusal = |file: &[u8]| recognizer.import(file).unwrap_err().to_string();
    assert_eq!(refusal(b"term,id\ngout,D006073\nasthma,\n"), "line 3: the id is missing");
    assert!(refusal(b"just words\n").contains("`term` and `id`"));
}

#[test]
fn malformed_pubtator_is_reported_with_its_line() {
    for (file, message) in [
        ("1|t|Gout\n1|a|Text\nstray words", "line 3: expected"),
        ("1|t|Gout\n\n2|a|Text", "line 3: this line does not follow"),
        ("1|t|Gout\n1|a|Text\n1|a|More", "line 3: record 1 has a second abstract"),
        ("1|t|Gout\n1\t0\tx\tGout\tDisease\tD006073", "line 2: the offsets `0` and `x`"),
        ("1|t|Gout\n1\t0\t9\tGout\tDisease\tD006073", "line 2: the offsets 0 to 9"),
    ] {
        let error = pubtator::parse(file).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn cut_pubtator_files_parse_or_are_refused() {
    let file = "7|t|Gout é\n7|a|No asthma.\n7\t0\t4\tGout\tDisease\tMESH:D006073\n7\tCID\tD1\tD2\n";
    assert_eq!(pubtator::parse(file).unwrap()[0].annotations[0].ids, ["D006073"]);
    for (end, _) in file.char_indices() {
        for article in pubtator::parse(&file[..end]).unwrap_or_default() {
            assert!(
                article.annotations.iter().all(|found| found.end <= article.text().chars().count())
            );
        }
    }
}

fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_guiyi"));
    command
        .arg("diseases")
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn the_command_reads_plain_text_as_one_document() {
    let record: Value =
        serde_json::from_slice(&run(&[], b"He has Crohn\x92s disease.\nNo gout.\n").stdout)
            .unwrap();
    let found = &record["mentions"];
    assert_eq!(
        (&found[0]["text"], &found[0]["id"]),
        (&json!("Crohn’s disease"), &json!("D003424"))
    );
    assert_eq!((&found[1]["start"], &found[1]["negated"]), (&json!(27), &json!(true)));

    let refused = run(&[], b"%PDF-1.7");
    assert!(!refused.status.success());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("not plain text"));
}

#[test]
fn the_command_writes_pubtator_that_it_reads_back() {
    let input = "\u{feff}7|t|A case of gout.\r\n7|a|He had renal and hepatic failure.\r\n";
    let expected = "7|t|A case of gout.\n7|a|He had renal and hepatic failure.\n7\t10\t14\tgout\tDisease\tD006073\n\
        7\t23\t48\trenal and hepatic failure\tDisease\tD051437|D017093\n\n";
    for input in [input, expected, &expected.replace('\n', "\r")] {
        let output = run(&["--input-format", "pubtator", "--format", "pubtator"], input.as_bytes());
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    }
}

#[test]
fn the_test_half_meets_its_targets() {
    let Some(path) = crate::data_file("bc5cdr/CDR_TestHalf.PubTator.txt") else { return };
    let scores = guiyi::eval::diseases::score_file(&path).unwrap();
    assert!(scores.mentions.f1() >= 84.0 && scores.concepts.f1() >= 85.0, "{scores:?}");
}
