//! The same stays in the shapes in which hospitals export them.

use super::{checker, codes, read, rules};
use guiyi::{
    review::{FrontPage, Role, Stays},
    table::Sheet,
};
use rand::prelude::*;

fn outline(stays: &Stays) -> Vec<String> {
    let checker = checker();
    let line = |at| {
        let stay = stays.checked(at, &checker);
        format!(
            "{} {}; {}; {}",
            stay.id,
            stay.patient.sex,
            codes(&stay.diagnoses),
            codes(&stay.procedures)
        )
    };
    (0..stays.len()).map(line).collect()
}

#[test]
fn every_shape_gives_the_same_stays() {
    let expected = ["01 男; K80.100 I10.x00; 51.2300 88.5600", "02 女; K35.800; 47.0100"];
    for table in [
        "三月出院病案\n\n住院号,性别,入院诊断,疾病编码,出院主要诊断,疾病编码,其他诊断,疾病编码,手术编码1,手术编码2\n01,男,腹痛,R10.400,,K80.100,高血压,I10.x00,51.23,88.56\n02,女,,,急性阑尾炎,k35.800,无,-,47.01,\n合计,2\n",
        "A48,A12C,C01C,C03C,C06x01C,C14x01C,C35x01C\n01,男,R10.400,K80.100,I10.x00,51.2300,88.5600\n02,女,,K35.800,,47.0100,\n",
        "P3,P5,P321,P324,P490,P4911\n01,男,K80.100,I10.x00,51.2300,88.5600\n02,女,K35.800,,47.0100,\n",
        "BAH,XB,JBDM,JBDM1,SSJCZBM1,SSJCZBM2\n01,男,K80.100,I10.x00,51.2300,88.5600\n02,女,K35.800,,47.0100,\n",
        "病案号,性别,出院诊断编码,手术编码\n01,男,K80.100;I10.x00,51.2300+88.5600\n02,女,K35.800,47.0100\n",
        "病案号,性别,诊断编码,手术编码\n01,男,K80.100,51.2300\n,,I10.x00,88.5600\n02,女,K35.800,47.0100\n",
        "病案号,性别,诊断编码,手术编码\n01,男,K80.100,51.2300\n01,男,K80.100,88.5600\n02,女,K35.800,47.0100\n01,男,I10.x00,51.2300\n01,男,I10.x00,88.5600\n",
        "病案号,性别,主要诊断编码,其他诊断编码,手术序号,手术编码\n01,男,K80.100,I10.x00,2,88.5600\n01,男,K80.100,I10.x00,1,51.2300\n02,女,K35.800,,1,47.0100\n",
        "病案号,性别,类型,名称,编码\n01,男,入院诊断,腹痛,R10.400\n01,男,其他诊断,高血压,I10.x00\n01,男,主要诊断,,K80.100\n01,男,主要手术,,51.2300\n01,男,其他手术,,88.5600\n02,女,主要诊断,,K35.800\n02,女,主要手术,,47.0100\n",
    ] {
        assert_eq!(outline(&read(table)), expected, "{table}");
    }
    let sheet = |text: &str| {
        Sheet::new(
            "",
            text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect(),
        )
    };
    let sheets = [
        "病案号,性别\n02,女\n01,男",
        "病案号,是否主要诊断,诊断编码\n01,否,I10.x00\n01,是,K80.100\n02,是,K35.800",
        "病案号,手术编码\n02,47.0100\n01,51.2300\n01,88.5600",
    ];
    assert_eq!(outline(&Stays::new(sheets.map(sheet).into())), expected);
}

#[test]
fn a_patients_admissions_stay_apart() {
    for table in [
        "病案号,主要诊断编码\n01,K35.800\n01,K35.800\n",
        "病案号,入院日期,诊断编码\n01,2025-01-02,K35.800\n01,2025-03-04,K35.800\n",
        "病案号,住院次数,诊断编码\n01,1,K35.800\n01,2,K35.800\n",
    ] {
        assert_eq!(outline(&read(table)), ["01 ; K35.800; "; 2], "{table}");
    }
}

#[test]
fn titles_of_every_style_find_their_slots() {
    for (titles, expected) in [
        (
            "住院号 出院主要诊断 疾病编码 入院病情 其他诊断 疾病编码 其他诊断 疾病编码",
            "id diagnosis_text diagnosis_code diagnosis_detail diagnosis_text2 diagnosis_code2 diagnosis_text3 diagnosis_code3",
        ),
        (
            "C03C C04N C07x01N C09C C12C C14x01C C16x01 C35x01C C37x01",
            "diagnosis_code diagnosis_text diagnosis_text2 morphology_code cause_code procedure_code procedure_date procedure_code2 procedure_date2",
        ),
        (
            "ZYZD QTZD1 SSJCZMC1 SSJCZMC2 H23 JBMM",
            "diagnosis_text diagnosis_text2 procedure_text procedure_text2 cause_code morphology_code",
        ),
        (
            "入院科室 出院科室 出院诊断名称1 出院诊断名称2 出院诊断编码1 出院诊断编码2 手术日期 手术及操作名称一 手术及操作名称二 手术费",
            "ignored department diagnosis_text diagnosis_text2 diagnosis_code diagnosis_code2 procedure_date procedure_text procedure_text2 ignored",
        ),
        (
            "主要诊断医保编码 主要手术ICD-9-CM-3编码 损伤、中毒的外部原因 疾病编码 病理诊断 疾病编码 病理号 姓名",
            "diagnosis_code procedure_code cause_text cause_code morphology_text morphology_code ignored ignored",
        ),
    ] {
        let stays = read(&titles.replace(' ', "\t"));
        let expected = Vec::from_iter(expected.split(' ').map(|name| Role::parse(name).unwrap()));
        assert_eq!(stays.sheets().next().unwrap().1, expected, "{titles}");
    }
}

#[test]
fn a_date_that_ends_in_its_year_is_read_only_where_the_table_shows_how() {
    let table = "病案号,入院日期,出院日期,主要诊断编码\n01,05/03/2025,02/04/2025,K35.800\n";
    let unclear = read(table).checked(0, &checker());
    assert!(unclear.findings.is_empty() && unclear.hints[0].message.contains("05/03/2025"));
    let with = |row: &str| read(&format!("{table}{row}")).checked(0, &checker());
    assert!(with("02,25/03/2025,,K35.800").findings.is_empty());
    assert_eq!(rules(&with("02,03/25/2025,,K35.800")), ["dates"]);
}

#[test]
fn a_short_code_is_a_fault_unless_a_spreadsheet_may_have_cut_it() {
    let table = "病案号,主要诊断编码,主要手术编码\n01,K35.800,47.01\n";
    assert!(read(table).checked(0, &checker()).findings.is_empty());
    let stays = read(&format!("{table}02,K80.1,51.2300"));
    assert!((0..2).all(|at| rules(&stays.checked(at, &checker())) == ["not_in_catalog"]));
}

#[test]
fn no_table_and_no_roles_make_it_panic() {
    let titles = [
        "病案号",
        "性别",
        "入院日期",
        "主要诊断",
        "诊断编码",
        "其他诊断编码1",
        "手术名称",
        "手术编码",
        "手术日期",
        "类型",
        "编码",
        "病理诊断编码",
        "术者",
    ];
    let cells = [
        "",
        "",
        "1",
        "男",
        "2025-03-04",
        "O80.000",
        "K80.200+K81.100",
        "36.0700",
        "54.21;51.23",
        "M81400/3",
        "手术",
        "内固定取出术",
        "×",
        "Z37.000",
        "é.1",
    ];
    let roles = [
        "id",
        "kind",
        "ignored",
        "procedure_code3",
        "diagnosis_text",
        "cause_code",
        "procedure_date",
    ]
    .map(|name| Role::parse(name).unwrap());
    let (mut rng, blank) = (StdRng::seed_from_u64(17), checker());
    for _ in 0..150 {
        let mut row = |words: &[&str]| {
            Vec::from_iter((0..6).map(|_| (*words.choose(&mut rng).unwrap()).to_owned()))
        };
        let mut stays = Stays::new(vec![Sheet::new(
            "",
            vec![row(&titles), row(&cells), row(&cells), row(&cells)],
        )]);
        stays.set_roles(&[(0, rng.random_range(0..7), *roles.choose(&mut rng).unwrap())]);
        let mut checker = blank.clone();
        super::mend(&stays, &mut checker);
        let written = super::csv(&super::export(&stays, &checker, true));
        assert!(stays.is_empty() || written.contains("guiyi_findings"));
        assert!(stays.pages().all(|page| page != FrontPage::default()));
    }
}
