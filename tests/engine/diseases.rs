//! The disease pipeline, through the library and through `guiyi diseases`.

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use guiyi::disease::{self, AmbiguousTerm, Mention, Recognizer, Rule, Source, pubtator};
use rand::{Rng, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

static RECOGNIZER: LazyLock<Recognizer> = LazyLock::new(|| Recognizer::bundled().unwrap());

fn mentions(text: &str) -> Vec<Mention> {
    RECOGNIZER.annotate(text).unwrap().mentions
}

/// Checks texts written with their answers: `[words=ids]`, then `!` if negated, `?` if uncertain,
/// `^` if family and `<` if historical.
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
            let marks = [mention.negated, mention.uncertain, mention.family, mention.historical];
            let flags: String =
                "!?^<".chars().zip(marks).filter_map(|(sign, is)| is.then_some(sign)).collect();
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
            "CT shows [diverticulosis=D004240] and a [lung nodule=D003074].",
            "He has a [concussion=D001924] and a [rotator cuff tear=D000070636].",
            "He had a [cough=D003371] and [prostate cancer=D011471].",
        ],
    );
}

#[test]
fn a_plain_name_is_drug_induced_only_if_a_drug_is_its_cause() {
    assert_marked(
        &RECOGNIZER,
        &[
            "[Viral infection=D014777] caused [hepatitis=D006505].",
            "She has [hepatitis=D006505] and takes aspirin.",
            "He takes metformin. He has [allergies=D006967] in spring.",
            "[Allergies=D006967] are more common in city children.",
            "She had an [allergic reaction=D006967] at dinner.",
            "Wool triggers her [allergy=D006967].",
            "He has an [allergy=D004342] to penicillin.",
            "Isoniazid caused [hepatitis=D056486].",
            "She developed [hepatitis=D056486] after taking isoniazid.",
            "Interferon was given for [hepatitis=D006505].",
            "[Hepatitis=D006505] was treated with interferon.",
            "A man with [hepatitis=D006505] on lamivudine.",
            "Her [hepatitis=D006505] responded to prednisone.",
            "Aspirin was not the cause of her [hepatitis=D006505].",
            "He has [akathisia=D011595].",
            "Haloperidol-induced [akathisia=D017109] was scored.",
            "The infant had several [malformations=D000013].",
            "The crash caused [liver injury=D008107].",
            "Acetaminophen caused [liver injury=D056486].",
            "[Hepatotoxicity=D056486] was seen.",
            "He has [psychosis=D011618].",
            "He has [parkinsonism=D020734].",
            "She has [dyskinesia=D020820].",
            "Levodopa-induced [dyskinesia=D004409] was scored.",
            "He has [hepatitis C=D006526].",
            "She has [tardive dyskinesia=D000071057].",
        ],
    );
}

#[test]
fn a_name_is_found_whole() {
    assert_marked(
        &RECOGNIZER,
        &[
            "We compared [type 1 diabetes=D003922] and [type 2 diabetes=D003924].",
            "[Hepatitis B=D006509] and [hepatitis C=D006526] were common.",
            "Patients had [type 1 and type 2 diabetes=D003922|D003924].",
            "Donepezil was given to adults with [mild cognitive impairment=D060825].",
            "Preterm infants often develop [intraventricular hemorrhage=D000074042].",
            "She has [generalized anxiety disorder=D001008].",
            "He has [major depressive disorder=D003865].",
            "She has [diabetes insipidus=D003919].",
            "He has [severe acute respiratory syndrome=D045169].",
            "She has [chronic fatigue syndrome=D015673].",
            "He has [benign paroxysmal positional vertigo=D065635].",
            "She has [triple-negative breast cancer=D064726].",
            "He has [acute coronary syndrome=D054058].",
            "She has [gestational diabetes=D016640].",
            "He has [essential hypertension=D000075222].",
            "He has [non-small cell lung cancer=D002289].",
            "She has [rosacea=D012393], [malaise=D005221] and [hypomagnesemia=D008275].",
            "He has [hepatitis B and C=D006509|D006526].",
            "He had [renal failure=D051437] and [hypertension=D006973].",
        ],
    );
}

#[test]
fn typing_errors_are_mended() {
    assert_marked(
        &RECOGNIZER,
        &[
            "A girl with [Chron's disease=D003424] was admitted.",
            "A man with [Alzeimer's disease=D000544] was admitted.",
            "He has [Parkinsen's disease=D010300].",
            "He has [Hodgekin's lymphoma=D006689].",
            "She was admitted with [pnuemonia=D011014].",
            "She has [Guillian-Barre syndrome=D020275].",
            "He has [diabetis=D003920] and [asthama=D001249].",
            "He has [hypertention=D006973] and [athsma=D001249].",
            "[Chronic disease=D002908] is common.",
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
            "She was given analgesia.",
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
            "There was no change in her [asthma=D001249].",
            "Her father had [gout=D006073^].",
            "Her father had [gout=D006073^], and she has [asthma=D001249].",
            "There is [gout=D006073^] in her father.",
            "No family history of [asthma=D001249!^<].",
            "Family history:\n- [gout=D006073^<]\n- [asthma=D001249^<]\nAssessment: [pneumonia=D011014]",
            "His mother reports [fever=D005334] since Monday.",
        ],
    );
}

#[test]
fn a_denial_covers_what_it_denies_and_no_more() {
    assert_marked(
        &RECOGNIZER,
        &[
            "ROS: Negative for [fever=D005334!].",
            "ROS: negative for [fever=D005334!], positive for [headache=D006261].",
            "ROS: negative for [fever=D005334!], [cough=D003371!] and [nausea=D009325!]; positive for [headache=D006261].",
            "Denies:\n- [fever=D005334!]\n- [vomiting=D014839!]",
            "Denies:\n1. [Fever=D005334!]\n2. [Vomiting=D014839!]\n[Asthma=D001249] is stable.",
            "The patient denies the following:\n\n• [fever=D005334!]\n• severe [headache=D006261!]\n\nReports:\n• [cough=D003371]",
            "Negative for:\n[fever=D005334!]\n[cough=D003371!]\nAssessment: [asthma=D001249]",
            "Denies: [fever=D005334!], [cough=D003371!]\n[Asthma=D001249]",
            "Denies:\n- [fever=D005334!]\nShe has [asthma=D001249].",
            "No evidence of:\n* [pneumonia=D011014!]\n* [pneumothorax=D011030!]",
            "Pertinent negatives: [fever=D005334!], [cough=D003371!]",
            "There is no evidence of\n[pneumonia=D011014!].",
            "She denies [fever=D005334!],\n[cough=D003371!] or [nausea=D009325!].",
            "She denies [fever=D005334!]\nor [cough=D003371!].",
            "Patient denies\n[chest pain=D002637!].",
            "He denies any recent\n[fever=D005334!].",
            "There is no sign of\r\n[Parkinson's disease=D010300!].",
            "No [fever=D005334!]\n[Cough=D003371] for three days",
            "He has no [fever=D005334!].[Vomiting=D014839] began last night.",
            "No [DVT=D020246!].He has [gout=D006073].",
            "The patient with no response to therapy developed [sepsis=D018805].",
            "A man with no known contacts developed [tuberculosis=D014376].",
            "He is not taking insulin for [diabetes=D003920].",
            "She is not on any medication for [hypertension=D006973].",
            "No treatment was given for the [pneumonia=D011014].",
            "He is not compliant with his [asthma=D001249] inhaler.",
            "He does not smoke, takes metformin for [diabetes=D003920].",
            "No alcohol use, has [gout=D006073].",
            "He could not walk because of [gout=D006073].",
            "Aspirin did not relieve the [headache=D006261].",
            "Patients without [diabetes=D003920!] developed [hypertension=D006973].",
            "No patient with [asthma=D001249] developed [pneumonia=D011014!].",
            "Patients with [asthma=D001249] did not develop [pneumonia=D011014!].",
            "[Seizures=D012640!] did not occur.",
            "No [fever=D005334!], [cough=D003371] persists.",
            "No [pain=D010146!] from his [gout=D006073].",
            "No tenderness to palpation, [rash=D005076!] or [edema=D004487!].",
            "She has [asthma=D001249] and [pneumonia=D011014!] was ruled out.",
            "She has never had a [seizure=D012640!].",
            "He was not [hypotensive=D007022!].",
            "She denies having [chest pain=D002637!].",
            "The scan was not consistent with [appendicitis=D001064!].",
            "No findings to suggest [pneumonia=D011014!].",
            "[Fever=D005334!]: negative\n[Cough=D003371]: positive",
            "Denies any change in vision, [headache=D006261!] or [nausea=D009325!].",
            "Denies [chest pain=D002637!] after meals, or [nausea=D009325!].",
            "No evidence on this scan of [pneumonia=D011014!].",
            "No evidence of sustained [ventricular tachycardia=D017180!].",
            "Her [fever=D005334!<] has resolved, and her [cough=D003371] has not resolved.",
            "Without treatment, [hypertension=D006973] leads to [stroke=D020521].",
            "Without a vaccine, [measles=D008457] spreads.",
            "No appetite, and severe [nausea=D009325].",
            "No [fever=D005334!], [cough=D003371!], and [nausea=D009325!].",
            "He remains [seizure=D012640!]-free.",
        ],
    );
}

#[test]
fn an_undefined_acronym_takes_the_sense_of_its_field() {
    assert_marked(
        &RECOGNIZER,
        &[
            "PMH: [DM=D003920<], [HTN=D006973<], [afib=D001281<], [RA=D001172<], [MS=D009103<]",
            "pt with [dm2=D003924], [htn=D006973] and [chf=D006333]",
            "The mutation in [DM=D009223] lies in a gene on chromosome 19.",
            "No [PE=D011655!]. Denies [CP=D002637!] or [sob=D004417!].",
            "PE: lungs clear, 98% on RA, no [wheeze=D012135!].",
            "She has [ESRD=D007676] on HD.",
            "The mitral valve shows severe [MS=D008946].",
            "Tia and Ami came with MS Contin.",
            "The APC gene was sequenced.",
            "The WAS protein binds actin.",
        ],
    );
}

#[test]
fn a_list_shares_its_words_and_a_name_holds_no_verb() {
    assert_marked(
        &RECOGNIZER,
        &[
            "[Acute and chronic kidney disease=D058186|D051436] were studied.",
            "[Hypo- and hyperthyroidism=D007037|D006980] were common.",
            "He had [hyper- or hypokalemia=D006947|D007008].",
            "A virus caused [hepatitis=D006505].",
        ],
    );
}

#[test]
fn a_diseases_word_may_mean_something_else() {
    assert_marked(
        &RECOGNIZER,
        &[
            "The ECG shows ST depression and ST-segment depression, and she has [depression=D003866].",
            "Stroke volume fell after the [stroke=D020521].",
            "No [ischemic or hemorrhagic stroke=D000083242|D000083302!].",
            "Dr. Parkinson saw her for [gout=D006073].",
            "She was treated for [breast and ovarian cancer=D001943|D010051].",
            "BRCA1 mutations in these families cause [breast and ovarian cancer=D061325].",
        ],
    );
}

#[test]
fn the_signs_of_a_list_all_look_one_way() {
    assert_marked(
        &RECOGNIZER,
        &[
            "(+) [cough=D003371] (-) [fever=D005334!] (+) [myalgia=D063806]",
            "[nausea=D009325!] (-) [vomiting=D014839] (+)",
            "[nausea=D009325] (+) [vomiting=D014839!] (-) [diarrhea=D003967!] (-)",
            "ROS: (+) [nausea=D009325] (-) [vomiting=D014839!]",
            "[cough=D003371!] (-) [fever=D005334] (+) [myalgia=D063806!] (-)",
        ],
    );
}

#[test]
fn a_name_gets_its_present_heading() {
    assert_marked(
        &RECOGNIZER,
        &[
            "He had an [ischemic stroke=D000083242] and [hyperthermia=D000084462].",
            "She has [lymphadenopathy=D000072281] and [anosmia=D000086582].",
        ],
    );
}

#[test]
fn denials_are_read_as_reports_write_them() {
    assert_marked(
        &RECOGNIZER,
        &[
            "w/o [fever=D005334!], c/o [headache=D006261]",
            "No c/o [headache=D006261!].",
            "No known [drug allergies=D004342!], [hypertension=D006973], [gout=D006073].",
            "No known [diabetes=D003920!], [hypertension=D006973!] or [gout=D006073!].",
            "No one with [cancer=D009369] was excluded.",
            "Patients with [cancer=D009369] or [gout=D006073] were excluded.",
            "In those with [fever=D005334], [malaria=D008288!] was excluded.",
            "-[fever=D005334!], +[cough=D003371]",
            "ROS: +[cough=D003371], -[fever=D005334!], -[nausea=D009325!]",
            "-[fever=D005334]\n-[cough=D003371]",
            "Suspected [pneumonia=D011014] was confirmed.",
            "Suspected [pneumonia=D011014!] was ruled out.",
            "No opacity in the lungs to suggest [pneumonia=D011014!].",
            "No [aortic stenosis=D001024!], mild [mitral regurgitation=D008944].",
            "The [pneumothorax=D011030!] at the left apex has resolved.",
            "A [pneumothorax=D011030!] could not be identified.",
            "A negative stress test for [ischemia=D007511!].",
            "She has a [cough=D003371] (no [fever=D005334!]) and [headache=D006261].",
            "No change in vision or [headache=D006261!].",
            "He denies that he has [asthma=D001249!].",
        ],
    );
}

/// The file's head explains it. A phrase that is no mention has no mark to check.
#[test]
fn denials_are_read_in_every_kind_of_report() {
    let (mut phrases, mut found, mut wrong) = (0, 0, Vec::new());
    for line in include_str!("denials.txt").lines().filter(|line| !line.starts_with('#')) {
        let mentions = mentions(&line.replace(['[', '!', ']'], ""));
        let mut end = 0;
        for (at, part) in line.split(['[', ']']).enumerate() {
            let start = end;
            end += part.trim_end_matches('!').len();
            if at % 2 == 1 {
                let mention = mentions.iter().find(|found| found.start < end && start < found.end);
                (phrases, found) = (phrases + 1, found + usize::from(mention.is_some()));
                let is_wrong = mention.is_some_and(|found| found.negated != part.ends_with('!'));
                wrong.extend(is_wrong.then_some(line));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(100 * found >= 95 * phrases, "{found} of {phrases} phrases found");
}

#[test]
fn a_notes_forms_and_everyday_words_are_read() {
    assert_marked(
        &RECOGNIZER,
        &[
            "Past medical history is significant for [gout=D006073<].",
            "The history is consistent with [gout=D006073].",
            "**Family History**\n- [Gout=D006073^<]\n**Past Medical History**\n- [Asthma=D001249<]",
            "☐ [Asthma=D001249!] ☑ [Diabetes=D003920] ☐ [Epilepsy=D004827!]",
            "[Asthma=D001249!] ☐ [Gout=D006073] ☑",
            "☐ monitor [anemia=D000740]\n☐ [Diabetes=D003920] education",
            "☑ No ☐ Yes [Gout=D006073!]\n☑ Yes ☐ No [Asthma=D001249]",
            "[Gout=D006073!]: ☐ Yes ☑ No\n[Asthma=D001249] Yes ☑ No ☐",
            "## Past Medical History\n- [Gout=D006073<]\n## History of Present Illness\n[Fever=D005334]",
            "History is significant for 3 days of [fever=D005334].",
            "[Dyspnea=D004417] likely due to [asthma=D001249?].",
            "Unclear whether her [gout=D006073] is controlled.",
            "We favor treating the [cellulitis=D002481]. Follow up with PCP.",
            "He has [cirrhosis=D008103].",
            "He denies [nausea=D009325!], [vomiting=D014839!].",
            "She had [nausea=D009325], [vomiting=D014839] and [abdominal pain=D015746].",
            "He had [hepatitis=D006505<] a year ago.",
            "Glasgow Coma Scale 15.",
            "Echo: mild [MR=D008944], trace [TR=D014262].",
        ],
    );
}

#[test]
fn doubts_are_marked() {
    assert_marked(
        &RECOGNIZER,
        &[
            "It is not possible to rule out [meningitis=D008581?].",
            "We cannot rule out [sepsis=D018805?].",
            "[Sepsis=D018805?] cannot be excluded.",
            "[Meningitis=D008581?] has not been ruled out.",
            "Possible [pneumonia=D011014?], [gout=D006073].",
            "She may have [asthma=D001249?].",
            "[Appendicitis=D001064?] is suspected.",
            "[Pneumonia=D011014?] vs [bronchitis=D001991?].",
            "R/O [tuberculosis=D014376?]",
            "Differential diagnosis:\n- [gout=D006073?]\n- [cellulitis=D002481?]",
            "Aspirin may cause [bleeding=D006470].",
            "Call if you have [fever=D005334?].",
            "Seek medical attention for [fever=D005334?], [cough=D003371?] or [vomiting=D014839?].",
            "[Anemia=D000740], likely due to [gastritis=D005756?].",
            "[Fever=D005334], possibly caused by [gout=D006073?].",
            "It is unclear whether she has [asthma=D001249?].",
            "Differential:\n1) [gout=D006073?]\n2) [cellulitis=D002481?]",
        ],
    );
}

#[test]
fn the_past_is_marked() {
    assert_marked(
        &RECOGNIZER,
        &[
            "History of [gout=D006073<] and [asthma=D001249<], presents with [fever=D005334].",
            "PMH: [HTN=D006973<], [COPD=D029424<]\nAssessment: [pneumonia=D011014]",
            "Past medical history:\n1. [Gout=D006073<]\n2. [Asthma=D001249<]\n\n[Fever=D005334] began today.",
            "She had [pneumonia=D011014<] two years ago.",
            "He had a [stroke=D020521<] in 2019.",
            "A 3-day history of [fever=D005334].",
            "History of present illness: [cough=D003371] for a week.",
            "No history of [seizures=D012640!<].",
        ],
    );
}

#[test]
fn a_relative_has_only_what_is_said_of_them() {
    assert_marked(
        &RECOGNIZER,
        &[
            "Family history: negative. [Gout=D006073] flared last week.",
            "Family history: noncontributory.\n[Gout=D006073] flared last week.",
            "Family history: none\n[Asthma=D001249]",
            "Family history is unremarkable. [Gout=D006073] flared.",
            "Family history: [diabetes=D003920^<]. [Gout=D006073] flared last week.",
            "Family history:\nMother: [asthma=D001249^<]\nFather - [gout=D006073^<]\nPlan: treat the [migraine=D008881]",
            "Family history: negative for [cancer=D009369!^<].",
            "If his dad does not answer, treat the [migraine=D008881] at home.",
            "She lives with her daughter and has [asthma=D001249].",
            "Her mother, a smoker, died of [lung cancer=D008175^].",
            "Her sister was diagnosed with [lupus=D008180^].",
            "His father does not have [gout=D006073!^].",
            "[Asthma=D001249^] runs in the family.",
            "His mother called about his [fever=D005334].",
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
    let pieces = "gout|renal|and|hepatic|failure|(|)|AF|HF|atrial fibrillation|no|:|?|.|,|/|-|'s|’|😷|é|e\u{301}|İ|ß|患|\n|\r\n|father|syndrome|denies|history|possible|Chron|+|hepatitis B|ﬁbrosis|\u{feff}";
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
    let mut pack = std::fs::read(concat!(env!("OUT_DIR"), "/diseases.pack")).unwrap();
    assert!(pack.len() < 3_000_000);
    let fetched = Recognizer::from_pack(&pack).unwrap();
    assert_eq!(fetched.annotate("No gout.").unwrap().mentions, mentions("No gout."));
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
    // As Excel saves them on a Western and on a Chinese Windows.
    let western = b"term,id\nM\xe9ni\xe8re attack,W\nGuillain\x96Barr\xe9 relapse,G\n";
    recognizer.import(western).unwrap();
    recognizer.import(b"\xca\xf5\xd3\xef,\xb1\xe0\xc2\xeb\nwibbles,C\n").unwrap();
    assert_marked(&recognizer, &["A [Ménière attack=W] and [wibbles=C] followed."]);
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
fn the_longest_term_wins_and_signs_and_brackets_count() {
    let mut recognizer = Recognizer::bundled().unwrap();
    let terms = "term\tid\nHER2+ breast cancer\tPOS\nHER2- breast cancer\tNEG\nlung cancer\tLUNG\n\
        diabetes\tDM\nleg ulcer (venous)\tLEG\n(pre)eclampsia\tPRE\nS. aureus infection\tSA\n\
        wobbles\tW1\nWobbles\tW2\nwobbles at night\tW3\nZED\tZ\n";
    recognizer.import(terms.as_bytes()).unwrap();
    assert_marked(
        &recognizer,
        &[
            "She has [HER2+ breast cancer=POS], not [HER2- breast cancer=NEG!].",
            "[HER2-ve breast cancer=NEG] and [HER2+ve breast cancer=POS] were compared.",
            "[HER2-negative breast cancer=NEG] and [breast cancer=D001943] were compared.",
            "He has [non-small cell lung cancer=D002289], and she has [lung cancer=LUNG].",
            "He had [lung and prostate cancer=LUNG|D011471].",
            "He has [diabetes insipidus=D003919], and she has [diabetes=DM].",
            "A [leg ulcer (venous)=LEG] and [(pre)eclampsia=PRE] were seen.",
            "An [S. aureus infection=SA] followed.",
            "He has [wobbles=W1|W2] and [wobbles at night=W3].",
            "[ZED=Z] is no zed.",
        ],
    );
    let ambiguous = [AmbiguousTerm { term: "wobbles".into(), ids: vec!["W1".into(), "W2".into()] }];
    assert_eq!(recognizer.ambiguous_terms(), ambiguous);
    assert_eq!(disease::count_terms(terms.as_bytes()).unwrap().ambiguous, ambiguous);
}

#[test]
fn an_exact_name_is_linked_with_confidence() {
    for name in ["hepatitis", "allergy", "psychosis", "parkinsonism", "gout", "tardive dyskinesia"]
    {
        let link = &mentions(&format!("She has {name}."))[0].links[0];
        assert!(link.confidence > 0.8, "{link:?}");
    }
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
fn the_command_keeps_chemicals_and_relations() {
    let (passages, relation) =
        ("7|t|Gout after aspirin.\n7|a|No fever.\n", "7\tCID\tD001241\tD006073\n");
    let chemical = "7\t11\t18\taspirin\tChemical\tD001241\n";
    let input = format!("{passages}7\t0\t4\tGout\tSpecificDisease\tD1\n{chemical}{relation}");
    let expected = format!(
        "{passages}7\t0\t4\tGout\tDisease\tD006073\n{chemical}7\t23\t28\tfever\tDisease\tD005334\n{relation}\n"
    );
    let output = run(&["--format", "pubtator"], input.as_bytes());
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
}

#[test]
fn the_command_warns_of_a_term_with_two_ids() {
    let mut terms = tempfile::NamedTempFile::new().unwrap();
    terms.write_all(b"term,id\nwobbles,W1\nwobbles,W2\n").unwrap();
    let output =
        run(&["--format", "csv", "--terms", terms.path().to_str().unwrap()], b"No wobbles.");
    assert!(String::from_utf8_lossy(&output.stderr).contains("\"wobbles\" has several ids"));
    let table = String::from_utf8_lossy(&output.stdout);
    assert!(
        table
            .ends_with("3,10,wobbles,true,false,W2,wobbles,exact,wobbles,user,0.5,false,false,1\n"),
        "{table}"
    );
}

/// The model was trained on these abstracts, so this only shows that it is whole.
#[test]
fn the_development_sets_are_read_well() {
    for name in ["bc5cdr/CDR_DevelopmentSet.PubTator.txt", "ncbi-disease/dev.txt"] {
        let Some(path) = crate::data_file(name) else { return };
        let scores = guiyi::eval::diseases::score_file(&path).unwrap();
        assert!(scores.mentions.f1() >= 88.0 && scores.mesh_concepts.f1() >= 88.0, "{scores}");
    }
}

#[test]
fn negation_holds_on_the_rows_that_it_was_tuned_on() {
    let Some(path) = crate::data_file("negex/half.txt") else { return };
    let [tuned, _] = guiyi::eval::diseases::score_marks(path.ancestors().nth(2).unwrap()).unwrap();
    assert!(tuned.negation.f1() >= 97.0, "{tuned}");
}
