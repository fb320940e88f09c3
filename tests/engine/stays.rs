//! Front pages: read as stays, checked, mended and written back.

mod command;
mod examples;
mod reading;

use guiyi::{
    catalog::{Catalog, Entry},
    coder::{Entity, Reason, Record, Status},
    review::{Checked, Checker, Decisions, Edit, Stamp, StayExport, Stays, Summary, Wording},
    stay::{Line, List, Origin, Part, completed},
    table,
};
use std::sync::Arc;

const CATALOG: &str = "I10.x00 高血压|K35.800 急性阑尾炎|K80.100 胆囊结石伴胆囊炎|K80.200 胆囊结石|K81.100 慢性胆囊炎|\
    I21.000 急性前壁心肌梗死|J96.000 急性呼吸衰竭|O80.000 头位顺产|Z37.000 单胎活产|Z47.000 取除内固定装置|\
    00.4000 单根血管操作|00.4100 两根血管操作|00.4500 置入一根血管支架|00.4600 置入两根血管支架|00.6600 冠状动脉球囊扩张术|\
    36.0700 药物洗脱冠状动脉支架置入|47.0100 腹腔镜下阑尾切除术|51.2200 胆囊切除术|51.2300 腹腔镜下胆囊切除术|\
    54.2100 腹腔镜检查|78.6103 锁骨内固定装置去除术|88.5600 冠状动脉造影|\
    96.7101 呼吸机治疗[小于96小时]|96.7201 呼吸机治疗[大于等于96小时]";

fn checker() -> Checker {
    let [diagnoses, procedures] = List::BOTH.map(|list| {
        let rows = CATALOG.split('|').filter_map(|row| row.split_once(' '));
        let own = rows.filter(|row| list.system().code(row.0).is_some());
        let entry = |(code, name): (&str, &str)| Entry {
            code: code.into(),
            name: name.into(),
            ..Entry::default()
        };
        Arc::new(Catalog::of(list.system(), own.map(entry).collect()).unwrap())
    });
    Checker::new(diagnoses, procedures)
}

fn read(text: &str) -> Stays {
    Stays::read(text.as_bytes()).unwrap()
}

fn codes(lines: &[Line]) -> String {
    Vec::from_iter(lines.iter().map(|line| line.code.as_str())).join(" ")
}

fn rules(stay: &Checked) -> Vec<&str> {
    stay.findings.iter().map(|finding| finding.rule.as_str()).collect()
}

fn record(text: &str, code: &str, status: Status, confirmed: bool) -> Record {
    let name = CATALOG.split('|').find_map(|row| row.strip_prefix(code)).unwrap().trim();
    let entities = vec![Entity { code: code.into(), name: name.into(), ..Entity::default() }];
    Record {
        status,
        confirmed,
        confidence: 1.0,
        entities,
        ..Record::no_match(text, Reason::Unsure)
    }
}

/// Takes the first fix of every finding, as one key would.
fn mend(stays: &Stays, checker: &mut Checker) -> Vec<Edit> {
    let mut all = Vec::new();
    for at in 0..stays.len() {
        while let Some(fix) =
            stays.checked(at, checker).findings.iter().find_map(|one| one.fixes.first())
        {
            let edits = checker.fix(&stays.page(at), fix, &Stamp::default());
            edits.iter().for_each(|edit| checker.apply(edit));
            all.extend(edits);
            assert!(all.len() < 50, "{fix:?} mends nothing");
        }
    }
    all
}

fn export<'a>(stays: &'a Stays, checker: &Checker, into_slots: bool) -> StayExport<'a> {
    let mut export = StayExport::new(stays, Wording::English, into_slots);
    (0..stays.len()).for_each(|at| export.add(at, &stays.checked(at, checker)));
    export
}

fn csv(export: &StayExport) -> String {
    let mut out = Vec::new();
    export.csv(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

const MONTH: &str = "\
病案号,科室,住院医师,性别,主要诊断,主要诊断编码,其他诊断1,其他诊断编码1,主要手术,主要手术编码,主要手术术者,其他手术1,其他手术编码1,其他手术术者1,其他手术2,其他手术编码2,其他手术3,其他手术编码3,其他手术4,其他手术编码4
0071001,心内科,王,男,急性前壁心肌梗死,I21.000,,,冠状动脉造影,88.5600,甲,药物洗脱冠状动脉支架置入,36.0700,乙,,,,,,
0071002,普外科,李,女,胆囊结石,K80.200,慢性胆囊炎,K81.100,腹腔镜检查,54.2100,丙,胆囊切除,51.2300,丁,,,,,,
0071003,产科,张,男,头位顺产,O80.000,,,,,,,,,,,,,,
0071004,普外科,李,男,急性阑尾炎,K35.800,,,阑尾切除术,47.0100,丁,,,,,,,,
";

#[test]
fn fixes_hold_for_one_stay_survive_a_file_and_go_into_the_slots() {
    let (stays, mut checker) = (read(MONTH), checker());
    let first = stays.checked(0, &checker);
    assert_eq!(
        rules(&first),
        ["principal_order", "missing_companion", "missing_companion", "missing_companion"]
    );
    assert_eq!(first.findings[0].columns, ["主要手术编码", "其他手术编码1"]);
    assert!(checker.wanted(stays.pages()).is_empty());
    let edits = mend(&stays, &mut checker);
    let file = Decisions::from_iter(edits.iter().filter_map(|edit| edit.after.clone())).to_file();
    assert!(!file.contains("7100") && edits.iter().all(|edit| !edit.subject().is_lesson()));
    let mut reloaded = self::checker();
    reloaded.set_decisions(&Decisions::from_file(file.as_bytes()).unwrap());
    assert_eq!(
        codes(&stays.checked(0, &reloaded).procedures),
        "36.0700 88.5600 00.6600 00.4000 00.4500"
    );
    let beside = csv(&export(&stays, &reloaded, false));
    assert!(
        beside.lines().zip(MONTH.lines()).skip(1).all(|(after, before)| after.starts_with(before))
    );
    let written = csv(&export(&stays, &reloaded, true));
    for row in [
        "0071001,心内科,王,男,急性前壁心肌梗死,I21.000,,,药物洗脱冠状动脉支架置入,36.0700,乙,冠状动脉造影,88.5600,甲,冠状动脉球囊扩张术,00.6600,单根血管操作,00.4000,置入一根血管支架,00.4500,0,",
        "0071002,普外科,李,女,胆囊结石伴胆囊炎,K80.100,,,胆囊切除,51.2300,丁,,,,,,,,,,0,",
        "0071003,产科,张,男,头位顺产,O80.000,单胎活产,Z37.000,,,,,,,,,,,,,1,sex,",
    ] {
        assert!(written.contains(row), "{row}\n{written}");
    }
    // An export reads like its source, and exporting it again replaces our columns.
    let again = read(&written);
    assert_eq!(csv(&export(&again, &self::checker(), true)).lines().next(), written.lines().next());
    assert_eq!(
        Vec::from_iter((0..4).map(|at| again.checked(at, &checker).findings.len())),
        [0, 0, 1, 0]
    );
    reloaded.reopen(&stays.page(0)).iter().for_each(|edit| reloaded.apply(edit));
    assert_eq!(stays.checked(0, &reloaded), first);
}

#[test]
fn a_dismissed_finding_leaves_the_summary_and_the_queries() {
    let (stays, mut checker) = (read(MONTH), checker());
    let summary = |checker: &Checker| {
        Summary::from_iter(&Vec::from_iter((0..4).map(|at| stays.checked(at, checker))))
    };
    let before = summary(&checker);
    assert_eq!(
        (before.total.faulty, before.departments["普外科"].faulty, before.rules["sex"].findings),
        (3, 1, 1)
    );
    assert_eq!((before.doctors["李"].stays, before.queries["张"][0].id.as_str()), (2, "0071003"));
    let sex = stays.checked(2, &checker).findings.remove(0);
    checker.apply(&checker.dismiss(&stays.page(2), &sex, &Stamp::default()));
    assert_eq!(stays.checked(2, &checker).dismissed[0].rule, "sex");
    assert!(summary(&checker).queries.values().flatten().all(|query| query.rule != "sex"));
}

#[test]
fn a_decision_on_a_mixed_text_leaves_each_row_its_own_code() {
    let stays = read(
        "病案号,主要手术,主要手术编码\n1,有创呼吸机辅助通气,96.7101\n2,有创呼吸机辅助通气,96.7201\n3,有创呼吸机辅助通气,\n4,LC,47.0100\n5,LA,51.2200\n",
    );
    let mut checker = checker();
    checker
        .learn(List::Procedures, &record("有创呼吸机辅助通气", "96.7201", Status::Confident, true));
    checker.learn(List::Procedures, &record("LC", "51.2300", Status::Confident, true));
    checker.learn(List::Procedures, &record("LA", "88.5600", Status::Review, false));
    let checked = Vec::from_iter((0..5).map(|at| stays.checked(at, &checker)));
    assert_eq!(
        Vec::from_iter(checked.iter().map(|stay| codes(&stay.procedures))),
        ["96.7101", "96.7201", "96.7201", "51.2300", "51.2200"]
    );
    assert!(checked.iter().all(|stay| stay.findings.is_empty()));
}

#[test]
fn the_diagnoses_settle_what_a_phrase_leaves_open() {
    let stays = read(
        "病案号,主要诊断,主要诊断编码,主要手术\n1,右锁骨骨折术后取内固定,Z47.000,内固定取出术\n",
    );
    let mut checker = checker();
    assert!(checker.wanted(stays.pages()).contains(&(List::Procedures, "锁骨内固定取出术".into())));
    checker
        .learn(List::Procedures, &record("锁骨内固定取出术", "78.6103", Status::Confident, false));
    let line = stays.checked(0, &checker).procedures.remove(0);
    assert_eq!(
        (&*line.code, &*line.text, line.origin),
        ("78.6103", "内固定取出术", Origin::Confident)
    );
    for (text, diagnoses, expected) in [
        ("骨折切开复位内固定术", "左胫腓骨骨折", Some("胫骨骨折切开复位内固定术")),
        ("腹腔镜下疝修补术", "右腹股沟斜疝", Some("腹腔镜下腹股沟斜疝修补术")),
        ("人工关节置换术", "股骨头坏死 高血压", Some("人工髋关节置换术")),
        ("股骨内固定取出术", "锁骨骨折术后", None),
        ("内固定取出术", "锁骨骨折术后 股骨骨折术后", None),
        ("内固定取出术", "高血压", None),
    ] {
        let lines =
            Vec::from_iter(diagnoses.split(' ').map(|text| Line::coded(Part::Diagnosis, "", text)));
        assert_eq!(completed(text, &lines).as_deref(), expected, "{text}");
    }
}

#[test]
fn a_workbook_keeps_its_own_sheets_and_gets_ours_once() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("三月").unwrap();
    for (row, line) in (0..).zip(MONTH.lines()) {
        sheet.write_row(row, 0, line.split(',')).unwrap();
    }
    workbook.add_worksheet().set_name("说明").unwrap().write(0, 0, "备注").unwrap();
    for (bytes, own) in [(workbook.save_to_buffer().unwrap(), 2), (MONTH.into(), 1)] {
        let (stays, mut checker) = (Stays::read(&bytes).unwrap(), checker());
        mend(&stays, &mut checker);
        let once = export(&stays, &checker, true).xlsx().unwrap();
        let sheets = table::read(&once).unwrap();
        assert_eq!(
            (sheets[0].cell(1, 0), sheets[0].cell(1, 9), sheets[0].cell(2, 7)),
            ("0071001", "36.0700", "")
        );
        assert_eq!(sheets[own].rows[1], ["All", "", "4", "1", "1", "0", "25.0%"]);
        assert_eq!(
            (sheets[own + 2].cell(1, 0), sheets[own + 3].cell(1, 4)),
            ("张", "冠状动脉造影")
        );
        let again = Stays::read(&once).unwrap();
        let twice = table::read(&export(&again, &self::checker(), true).xlsx().unwrap()).unwrap();
        assert_eq!(
            (twice.len(), &twice[0].rows[0], twice[own + 3].rows.len()),
            (own + 4, &sheets[0].rows[0], 1)
        );
    }
}

#[test]
fn a_long_export_keeps_each_result_with_its_stay() {
    const STAYS: usize = 900;
    let row = |at: usize| format!("{at},医师{},男,头位顺产,O80.000\n", at % 2);
    let rows: String = (0..STAYS).map(row).collect();
    let (stays, checker) =
        (read(&format!("病案号,住院医师,性别,主要诊断,主要诊断编码\n{rows}")), checker());
    let mut export = StayExport::new(&stays, Wording::English, false);
    for at in (0..STAYS).rev() {
        let mut stay = stays.checked(at, &checker);
        stay.findings.retain(|finding| finding.rule == "sex");
        stay.findings[0].message = format!("{at:0>200}");
        export.add(at, &stay);
    }
    let sheets = table::read(&export.xlsx().unwrap()).unwrap();
    // Each sheet's columns of the record number and of the message.
    for (sheet, id, message) in [(0, 0, 7), (2, 0, 6), (3, 2, 4)] {
        let rows = &sheets[sheet].rows[1..];
        assert_eq!(rows.len(), STAYS);
        assert!(rows.iter().all(|row| row[message].starts_with(&format!("{:0>200}", &row[id]))));
    }
    assert!(sheets[3].rows[1..].is_sorted_by_key(|row| row[0].to_owned()));
}

#[test]
fn in_long_form_an_added_code_gets_a_row() {
    let stays = read("病案号,性别,诊断序号,诊断名称,诊断编码\n007,女,1,头位顺产,O80.000\n");
    let mut checker = checker();
    mend(&stays, &mut checker);
    let written = csv(&export(&stays, &checker, true));
    assert!(written.contains("\n007,女,2,单胎活产,Z37.000,"), "{written}");
    assert_eq!(codes(&read(&written).checked(0, &self::checker()).diagnoses), "O80.000 Z37.000");
}

#[test]
fn a_blank_code_is_a_finding_only_where_the_table_is_coded() {
    let (titles, blank) = ("病案号,主要诊断,主要诊断编码\n", "1,阑尾发炎,\n");
    let mut checker = checker();
    checker.learn(List::Diagnoses, &record("阑尾发炎", "K35.800", Status::Confident, false));
    assert!(read(&format!("{titles}{blank}")).checked(0, &checker).findings.is_empty());
    let stays = read(&format!("{titles}{blank}2,高血压,I10.x00\n3,高血压,I10.x00\n"));
    assert_eq!(rules(&stays.checked(0, &checker)), ["uncoded"]);
    mend(&stays, &mut checker);
    assert!(csv(&export(&stays, &checker, true)).contains("\n1,阑尾发炎,K35.800,0,"));
}

#[test]
fn rows_of_every_kind_keep_their_dates_and_miss_their_causes() {
    let stays = read(
        "病案号,入院日期,类型,名称,编码,手术日期\n1,2025-03-02,主要诊断,急性阑尾炎,K35.800,\n1,2025-03-02,主要手术,冠状动脉造影,88.5600,2025-02-20\n1,2025-03-02,其他手术,阑尾切除术,47.0100,2025-03-03\n2,2025-03-02,主要诊断,骨折,S72.000,\n3,2025-03-02,损伤中毒,跌倒,W19.x00,\n",
    );
    let mut checker = checker();
    assert_eq!(rules(&stays.checked(0, &checker)), ["dates", "principal_order"]);
    assert!(rules(&stays.checked(1, &checker)).contains(&"missing_code"));
    let fix = stays.checked(0, &checker).findings.remove(1).fixes.remove(0);
    checker
        .fix(&stays.page(0), &fix, &Stamp::default())
        .iter()
        .for_each(|edit| checker.apply(edit));
    assert!(
        csv(&export(&stays, &checker, true)).contains("主要手术,阑尾切除术,47.0100,2025-03-03")
    );
}

#[test]
fn an_unsure_answer_is_no_fix() {
    let stays = read("病案号,主要手术,主要手术编码\n1,冠状动脉造影检查,47.0100\n");
    for (status, fixes) in [(Status::Review, 0), (Status::Confident, 1)] {
        let mut checker = checker();
        checker.learn(List::Procedures, &record("冠状动脉造影检查", "88.5600", status, false));
        assert_eq!(stays.checked(0, &checker).findings[0].fixes.len(), fixes);
    }
}
