//! Runs every check's examples.

use guiyi::{
    catalog::{Catalog, Entry},
    diagnosis,
    stay::{CHECKS, Checks, Line, List, Origin, Part, Recorded, Stay},
};
use std::sync::Arc;

/// A built-in catalog with two of a hospital's entries, the first of them grey.
fn extended(catalog: Catalog, own: [(&str, &str); 2]) -> Arc<Catalog> {
    let entry = |(code, name): (&str, &str)| Entry {
        code: code.into(),
        name: name.into(),
        ..Entry::default()
    };
    let entries = catalog.entries().iter().cloned().chain(own.map(entry)).collect();
    let catalog = Catalog::of(catalog.system(), entries).unwrap();
    catalog.with_grey([own[0].0]).into()
}

fn stay(example: &str, catalogs: &[Arc<Catalog>; 2]) -> Stay {
    let mut sections = example.split(';');
    let mut stay = Stay { parts: Part::ALL.into(), ..Stay::default() };
    for fact in sections.next().unwrap().split_whitespace() {
        let patient = &mut stay.patient;
        let (field, value) = match fact.split_once('=') {
            Some(("born", value)) => (&mut patient.born, value),
            Some((_, value)) => (&mut patient.days, value),
            None if fact.ends_with(['岁', '天']) => (&mut patient.age, fact),
            None if fact.chars().count() == 1 => (&mut patient.sex, fact),
            None if patient.admitted.is_empty() => (&mut patient.admitted, fact),
            None => (&mut patient.discharged, fact),
        };
        *field = value.into();
    }
    for (list, section) in List::BOTH.into_iter().zip(sections) {
        for (nth, item) in
            section.split(',').map(str::trim).filter(|item| !item.is_empty()).enumerate()
        {
            let (item, text) = item.split_once(' ').unwrap_or((item, ""));
            let (code, date) = item.split_once('@').unwrap_or((item, ""));
            let catalog = &catalogs[list as usize];
            let Recorded { code, entry, .. } = Recorded::of(catalog, code);
            let part = if nth == 0 { list.main_part() } else { Part::of(list, &code) };
            let mut line = Line::coded(part, &code, entry.map_or("", |id| &catalog.entry(id).name));
            (line.text, line.date) = (text.into(), date.into());
            if code == "某种写法" {
                line = Line { text: code, origin: Origin::Review, ..Line::default() };
            }
            stay.list_mut(list).push(line);
        }
    }
    stay
}

#[test]
fn each_check_faults_its_faulty_examples_and_no_sound_one_and_its_fixes_mend_them() {
    let catalogs = [
        extended(diagnosis::catalog(), [("Z37.000", "单一活产"), ("Z37.000x001", "单胎活产")]),
        extended(
            Catalog::builtin(),
            [("78.6100", "胸廓置入装置去除"), ("78.6103", "锁骨内固定装置去除术")],
        ),
    ];
    let mut checks = Checks::new(catalogs[0].clone(), catalogs[1].clone());
    let mut failures = Vec::new();
    for check in &CHECKS {
        let faults = |checks: &Checks, stay: &Stay| {
            let report = checks.run(stay);
            let all = if check.id == "uncoded" { report.hints } else { report.findings };
            Vec::from_iter(all.into_iter().filter(|finding| finding.rule == check.id))
        };
        assert!(!check.faulty.is_empty() && !check.sound.is_empty());
        for example in check.sound {
            let found = faults(&checks, &stay(example, &catalogs));
            failures.extend(found.iter().map(|one| format!("{example}: {}", one.message)));
        }
        for example in check.faulty {
            let faulty = stay(example, &catalogs);
            let found = faults(&checks, &faulty);
            failures.extend(found.is_empty().then(|| format!("{example}: passes {}", check.id)));
            for (finding, fix) in
                found.iter().flat_map(|one| one.fixes.iter().map(move |fix| (one, fix)))
            {
                let mut mended = faulty.clone();
                mended.apply(fix);
                let is_left = faults(&checks, &mended).contains(finding);
                failures.extend(
                    is_left.then(|| format!("{example}: {} does not mend it", fix.english)),
                );
            }
            checks.switch_off(&[check.id]).unwrap();
            assert!(faults(&checks, &faulty).is_empty());
            checks.switch_off(&[""; 0]).unwrap();
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn sound_stays_of_every_department_have_no_finding() {
    let catalogs = [diagnosis::catalog().into(), Catalog::builtin().into()];
    let checks = Checks::new(Arc::clone(&catalogs[0]), Arc::clone(&catalogs[1]));
    let faults = include_str!("sound.txt").lines().skip(1).flat_map(|example| {
        let findings = checks.run(&stay(example, &catalogs)).findings;
        findings.into_iter().map(move |one| format!("{example}: {}: {}", one.rule, one.message))
    });
    assert_eq!(faults.collect::<Vec<_>>().join("\n"), "");
}
